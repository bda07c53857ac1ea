// Source text to preprocessing tokens (GLSL ES 3.00, sections 3.1 to 3.3). Comments and line continuations end here.
import { COMPILER_LIMITS, fail } from './diagnostics.ts';

export interface Token {
  /** An `invalid` character is an error only if it survives preprocessing. */
  readonly kind: 'word' | 'number' | 'symbol' | 'invalid' | 'end';
  readonly text: string;
  line: number;
  readonly startsLine: boolean;
  readonly followsSpace: boolean;
  /** Met inside the expansion of the macro that it names, and so never expanded. */
  readonly frozen: boolean;
}

const PATTERNS = {
  word: /\w+/y,
  // As in C, a number takes in whatever letters follow it. The parser says whether it is well formed.
  number: /0[xX][\w.]*|(?:[eE][+-]|[\w.]){1,2048}/y,
  symbol: /<<=?|>>=?|\+\+|--|&&|\|\||\^\^|[-+*/%<>=!&|^]=?|[()[\]{}.,;:?~#]/y,
};

export function makeToken(kind: Token['kind'], text: string, line: number): Token {
  return { kind, text, line, startsLine: kind === 'end', followsSpace: true, frozen: false };
}

export function spell(tokens: readonly Token[]): string {
  return tokens.map((token, i) => (i > 0 && token.followsSpace ? ' ' : '') + token.text).join('');
}

/** Removes each backslash and newline pair, and lists where in the result they were. */
function joinContinuedLines(source: string): { text: string; joints: number[] } {
  const pieces = source
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .split('\\\n');
  let length = 0;
  return { text: pieces.join(''), joints: pieces.slice(0, -1).map((piece) => (length += piece.length)) };
}

const isDigit = (char: string | undefined): boolean => char !== undefined && char >= '0' && char <= '9';
const isLetter = (char: string): boolean =>
  (char >= 'a' && char <= 'z') || (char >= 'A' && char <= 'Z') || char === '_';

/** The last token is always of kind `end`. */
export function tokenize(source: string): Token[] {
  if (source.length > COMPILER_LIMITS.sourceCharacters) {
    fail(1, 'source', `longer than the limit of ${COMPILER_LIMITS.sourceCharacters} characters`);
  }
  const { text, joints } = joinContinuedLines(source);
  const tokens: Token[] = [];
  let line = 1;
  let joint = 0;
  let startsLine = true;
  let followsSpace = false;
  for (let at = 0; at < text.length;) {
    for (; joint < joints.length && joints[joint] <= at; joint++) line++;
    const char = text[at];
    if (char === '\n') {
      line++;
      at++;
      startsLine = followsSpace = true;
    } else if (char === ' ' || char === '\t' || char === '\v' || char === '\f') {
      at++;
      followsSpace = true;
    } else if (char === '/' && text[at + 1] === '/') {
      const end = text.indexOf('\n', at);
      at = end < 0 ? text.length : end;
    } else if (char === '/' && text[at + 1] === '*') {
      const end = text.indexOf('*/', at + 2);
      if (end < 0) fail(line, '/*', 'this comment is never closed');
      for (; at < end + 2; at++) if (text[at] === '\n') line++;
      followsSpace = true;
    } else {
      const isNumber = isDigit(char) || (char === '.' && isDigit(text[at + 1]));
      const kind = isNumber ? 'number' : isLetter(char) ? 'word' : 'symbol';
      const pattern = PATTERNS[kind];
      pattern.lastIndex = at;
      const valid = pattern.test(text);
      const end = valid ? pattern.lastIndex : at + 1;
      tokens.push({
        kind: valid ? kind : 'invalid',
        text: text.slice(at, end),
        line,
        startsLine,
        followsSpace,
        frozen: false,
      });
      at = end;
      startsLine = followsSpace = false;
    }
  }
  tokens.push(makeToken('end', '', line));
  return tokens;
}

/** The value of a decimal, octal or hexadecimal literal, or undefined if the text is not one. */
export function integerValue(text: string): number | undefined {
  const digits = /^(?:([1-9]\d*)|(0[0-7]*)|0[xX]([\da-fA-F]+))[uU]?$/.exec(text);
  if (digits === null) return undefined;
  const [, decimal, octal, hexadecimal] = digits as (string | undefined)[];
  return parseInt(hexadecimal ?? text, decimal !== undefined ? 10 : octal !== undefined ? 8 : 16);
}
