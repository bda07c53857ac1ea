// A shader as a list of the lexer's tokens, which can be searched, edited and written out again.
//
// The preprocessor is not run. That is left to the implementation that compiles the result, so directives stay in the
// list, and so does the code of every branch of an `#if`. Comments and line continuations are gone.
import { Diagnostics } from '../../rasterizer/compiler/glsl/diagnostics.ts';
import { Lexer, type Token as LexerToken } from '../../rasterizer/compiler/glsl/lexer.ts';

export interface Token extends Pick<LexerToken, 'kind' | 'text'> {
  /** What goes before it: nothing, a space, or the line breaks that keep its line's number. */
  readonly space: string;
  /** The index of the `#` that starts the directive that it is in. */
  readonly directive: number | undefined;
  /** How many parentheses, brackets and braces are around it. A directive counts only its own. */
  readonly depth: number;
}

export type Tokens = readonly Token[];

/** Puts `text` in place of the tokens from `start` up to `end`. Without `end`, it replaces one token. */
export interface Edit {
  start: number;
  end?: number;
  text: string;
}

const OPENING = new Set('([{');
const CLOSING = new Set(')]}');

/** Follows the depth of brackets through `#if`, whose branches are alternatives: each starts where the first did. */
class Nesting {
  depth = 0;
  readonly #conditionals: { start: number; change: number }[] = [];

  directive(name: string): void {
    if (['if', 'ifdef', 'ifndef'].includes(name)) this.#conditionals.push({ start: this.depth, change: 0 });
    const open = this.#conditionals.at(-1);
    if (open === undefined || !['elif', 'else', 'endif'].includes(name)) return;
    if (Math.abs(this.depth - open.start) > Math.abs(open.change)) open.change = this.depth - open.start;
    this.depth = open.start;
    if (name === 'endif') this.depth += this.#conditionals.pop()!.change;
  }

  /** The depth of the next token. A bracket is outside what it encloses. */
  next(text: string): number {
    if (CLOSING.has(text)) return --this.depth;
    return OPENING.has(text) ? this.depth++ : this.depth;
  }
}

function readTokens(lexer: Lexer): Token[] {
  const tokens: Token[] = [];
  const code = new Nesting();
  let [nesting, line] = [code, 1];
  let directive: number | undefined;
  for (let token = lexer.next(); token.kind !== 'end'; token = lexer.next()) {
    const { kind, text } = token;
    let space = token.followsSpace ? ' ' : '';
    if (token.startsLine) {
      [space, line] = ['\n'.repeat(token.line - line), token.line];
      [directive, nesting] = text === '#' ? [tokens.length, new Nesting()] : [undefined, code];
    } else if (directive === tokens.length - 1) code.directive(text);
    tokens.push({ kind, text, space, directive, depth: nesting.next(text) });
  }
  return tokens;
}

/** A source that the lexer refuses, for a comment that is never closed, stays one token for the compiler to refuse. */
export function tokenize(source: string): Tokens {
  const whole: Token = { kind: 'invalid', text: source, space: '', directive: undefined, depth: 0 };
  return new Diagnostics().run(() => readTokens(new Lexer(source))) ?? [whole];
}

/** The text ends with a line break, as a directive must. */
export const spell = (tokens: Tokens): string => `${tokens.map(({ space, text }) => space + text).join('')}\n`;

/** The edits may come in any order, but must not overlap. */
export function applyEdits(tokens: Tokens, edits: Edit[]): Tokens {
  if (edits.length === 0) return tokens;
  const pieces = tokens.map(({ space, text }) => space + text);
  for (const { start, end = start + 1, text } of edits) {
    pieces.fill('', start, end);
    pieces[start] = tokens[start].space + text;
  }
  return tokenize(pieces.join(''));
}

/** Replaces each identifier and keyword that the table has. */
export function rename(tokens: Tokens, table: Record<string, string>): Tokens {
  const edits = tokens.flatMap(({ kind, text }, start) =>
    kind === 'word' && Object.hasOwn(table, text) ? [{ start, text: table[text] }] : [],
  );
  return applyEdits(tokens, edits);
}

export const indicesOf = (tokens: Tokens, ...texts: string[]): number[] =>
  [...tokens.keys()].filter((at) => texts.includes(tokens[at].text));

export const mentions = (tokens: Tokens, ...texts: string[]): boolean =>
  tokens.some(({ text }) => texts.includes(text));

/** Whether the tokens from `start` on are these. */
export const matchesAt = (tokens: Tokens, start: number, ...texts: string[]): boolean =>
  texts.every((text, offset) => tokens[start + offset]?.text === text);

/** The index of the bracket that closes the one at `opening`. One in a macro must be closed in that macro. */
export function closingOf(tokens: Tokens, opening: number): number | undefined {
  const { directive, depth } = tokens[opening];
  for (let at = opening + 1; at < tokens.length; at++) {
    if (tokens[at].directive === directive && tokens[at].depth <= depth && CLOSING.has(tokens[at].text)) return at;
  }
  return undefined;
}
