// The parser's place in the list of tokens.
import { COMPILER_LIMITS, type Diagnostics, fail, failAtLimit } from '../diagnostics.ts';
import type { Token } from '../lexer.ts';
import type { Preprocessed } from '../preprocessor/preprocess.ts';
import type { LanguageVersion } from '../tree.ts';
import { wordClasses } from './keywords.ts';

export class Cursor {
  readonly version: LanguageVersion;
  readonly diagnostics: Diagnostics;
  readonly tokens: readonly Token[];
  readonly isTruncated: boolean;
  /** Words that an error has been reported for, such as a keyword used as a name. Each use would be another. */
  readonly misusedWords: Set<string>;
  token: Token;
  /** The index of `token`. */
  at = 0;
  depth = 0;
  /** Where the tokens that were last skipped after a syntax error end. */
  skippedTo: number | undefined;
  skippedTokens = 0;
  private countedBraces: number | undefined;
  private readonly words: ReadonlyMap<string, string>;

  constructor({ tokens, version, extensions, isTruncated, invalidNames }: Preprocessed, diagnostics: Diagnostics) {
    this.diagnostics = diagnostics;
    this.isTruncated = isTruncated;
    this.misusedWords = new Set(invalidNames);
    this.tokens = tokens;
    this.version = version;
    this.words = wordClasses(version, extensions);
    this.token = tokens[0];
  }

  /** How many more braces close than open, in the whole source. Only a syntax error needs to know. */
  get excessBraces(): number {
    return (this.countedBraces ??= this.tokens.reduce(
      (excess, { text }) => excess + Number(text === '}') - Number(text === '{'),
      0,
    ));
  }

  peek(ahead: number): Token {
    return this.tokens[Math.min(this.at + ahead, this.tokens.length - 1)];
  }

  advance(): Token {
    const taken = this.token;
    if (taken.kind !== 'end') this.token = this.tokens[++this.at];
    return taken;
  }

  moveTo(at: number, depth: number): void {
    this.at = at;
    this.depth = depth;
    this.token = this.tokens[at];
  }

  is(text: string): boolean {
    return this.token.text === text;
  }

  accept(text: string): boolean {
    const found = this.is(text);
    if (found) this.advance();
    return found;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.unexpected(`'${text}'`);
  }

  /** Takes the semicolon that ends a statement. If it is missing at the end of a line, the parser goes on without. */
  endStatement(): void {
    if (this.accept(';')) return;
    const { kind, text, line } = this.token;
    const last = this.peek(-1);
    const startsStatement = kind === 'word' && line > last.line && !this.isReserved();
    const isClear = (startsStatement || text === '}') && this.excessBraces === 0 && !this.misusedWords.has(last.text);
    if (!isClear) this.unexpected("';'");
    this.diagnostics.report(line, text, "syntax error, expected ';'");
  }

  isName(token = this.token): boolean {
    return token.kind === 'word' && !this.words.has(token.text);
  }

  isKeyword(): boolean {
    return this.words.get(this.token.text) === 'keyword';
  }

  isTypeKeyword(): boolean {
    return this.words.get(this.token.text) === 'type';
  }

  isReserved(): boolean {
    return this.words.get(this.token.text) === 'reserved';
  }

  name(): string {
    return this.isName() ? this.advance().text : this.unexpected('a name');
  }

  /** How far ahead the token after the brackets is, if brackets open `ahead` tokens from here; else `ahead`. */
  pastBrackets(ahead: number): number {
    if (this.peek(ahead).text !== '[') return ahead;
    for (let open = 0; ; ahead++) {
      const { kind, text } = this.peek(ahead);
      if (text === '[') open++;
      // Brackets that are never closed would be followed to the end of the source, once for each such error.
      const isUnclosed = kind === 'end' || text === ';' || text === '{' || text === '}';
      if (isUnclosed) return ahead;
      if (open > COMPILER_LIMITS.nesting || (text === ']' && --open === 0)) return ahead + 1;
    }
  }

  unexpected(wanted: string): never {
    const { kind, text, line } = this.token;
    if (kind === 'invalid') fail(line, text, 'invalid character');
    if (this.isReserved()) fail(line, text, 'reserved word');
    return fail(line, kind === 'end' ? 'end of source' : text, `syntax error, expected ${wanted}`);
  }

  /** Parses something that may contain itself, within the limit on nesting. */
  nested<Result>(parse: (cursor: Cursor) => Result): Result {
    if (++this.depth > COMPILER_LIMITS.nesting) {
      failAtLimit(this.token.line, this.token.text, `nested deeper than the limit of ${COMPILER_LIMITS.nesting}`);
    }
    const result = parse(this);
    this.depth--;
    return result;
  }
}
