// Source text to preprocessing tokens (GLSL ES 3.00, sections 3.1 to 3.3, 3.6 and 3.7). Comments and line continuations end here.
import { COMPILER_LIMITS, fail, failAtLimit } from './diagnostics.ts';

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

const WORD = /\w+/y;
/** As in C, a number takes in whatever letters follow it. The parser says whether it is well formed. */
const NUMBER = /0[xX][\w.]*|(?:[eE][+-]|[\w.]){1,2048}/y;
const SYMBOL = /<<=?|>>=?|\+\+|--|&&|\|\||\^\^|[-+*/%<>=!&|^]=?|[()[\]{}.,;:?~#]/y;
const REST_OF_LINE = /[^\n]*/y;
const PLAIN_TEXT = /[^\n/]*/y;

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

const isDigit = (char: string): boolean => char >= '0' && char <= '9';
const isLetter = (char: string): boolean =>
  (char >= 'a' && char <= 'z') || (char >= 'A' && char <= 'Z') || char === '_';

/** Makes tokens only as they are asked for, since most of a library's shader lies in groups that `#if` leaves out. */
export class Lexer {
  private readonly text: string;
  private readonly joints: number[];
  private at = 0;
  /** Without the joints, which are counted apart. */
  private line = 1;
  private joint = 0;
  private startsLine = true;

  constructor(source: string) {
    if (source.length > COMPILER_LIMITS.sourceCharacters) {
      failAtLimit(1, 'source', `longer than the limit of ${COMPILER_LIMITS.sourceCharacters} characters`);
    }
    ({ text: this.text, joints: this.joints } = joinContinuedLines(source));
  }

  /** Past the last token come those of kind `end`. */
  next(): Token {
    const followsSpace = this.skipSpace();
    const { text, at, startsLine } = this;
    const line = this.lineNumber();
    if (at === text.length) return makeToken('end', '', line);
    const char = text.charAt(at);
    const isNumber = isDigit(char) || (char === '.' && isDigit(text.charAt(at + 1)));
    const kind = isNumber ? 'number' : isLetter(char) ? 'word' : 'symbol';
    const pattern = isNumber ? NUMBER : kind === 'word' ? WORD : SYMBOL;
    pattern.lastIndex = at;
    const valid = pattern.test(text);
    this.at = valid ? pattern.lastIndex : at + 1;
    this.startsLine = false;
    return {
      kind: valid ? kind : 'invalid',
      text: text.slice(at, this.at),
      line,
      startsLine,
      followsSpace,
      frozen: false,
    };
  }

  /** Passes over the rest of the line, but stops where a comment may start. */
  skipAhead(): void {
    this.skipMatch(PLAIN_TEXT);
  }

  private skipMatch(pattern: RegExp): void {
    pattern.lastIndex = this.at;
    pattern.test(this.text);
    this.at = pattern.lastIndex;
  }

  private lineNumber(): number {
    const { joints } = this;
    while (this.joint < joints.length && joints[this.joint] <= this.at) this.joint++;
    return this.line + this.joint;
  }

  /** Comments too. Returns whether there was any. */
  private skipSpace(): boolean {
    const { text, at: start } = this;
    while (this.at < text.length) {
      const char = text.charAt(this.at);
      if (char === ' ' || char === '\t' || char === '\v' || char === '\f') this.at++;
      else if (char === '\n') {
        this.at++;
        this.line++;
        this.startsLine = true;
      } else if (char !== '/' || !this.skipComment()) break;
    }
    return this.at > start;
  }

  private skipComment(): boolean {
    const { text, at } = this;
    if (text.startsWith('//', at)) this.skipMatch(REST_OF_LINE);
    else if (text.startsWith('/*', at)) {
      const end = text.indexOf('*/', at + 2);
      if (end < 0) fail(this.lineNumber(), '/*', 'this comment is never closed');
      for (; this.at < end + 2; this.at++) if (text[this.at] === '\n') this.line++;
    }
    return this.at > at;
  }
}

/** The value of a decimal, octal or hexadecimal literal, or undefined if the text is not one. */
export function integerValue(text: string): number | undefined {
  const digits = /^(?:([1-9]\d*)|(0[0-7]*)|0[xX]([\da-fA-F]+))[uU]?$/.exec(text);
  if (digits === null) return undefined;
  const [, decimal, octal, hexadecimal] = digits as (string | undefined)[];
  return parseInt(hexadecimal ?? text, decimal !== undefined ? 10 : octal !== undefined ? 8 : 16);
}
