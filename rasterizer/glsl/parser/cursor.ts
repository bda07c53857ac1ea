// The parser's place in the list of tokens.
import { COMPILER_LIMITS, fail } from '../diagnostics.ts';
import type { Token } from '../lexer.ts';
import type { LanguageVersion } from '../tree.ts';
import { WORD_CLASSES } from './keywords.ts';

export class Cursor {
  readonly version: LanguageVersion;
  token: Token;
  private readonly tokens: readonly Token[];
  private readonly words: ReadonlyMap<string, string>;
  private at = 0;
  private depth = 0;

  constructor(tokens: readonly Token[], version: LanguageVersion) {
    this.tokens = tokens;
    this.version = version;
    this.words = WORD_CLASSES[version];
    this.token = tokens[0];
  }

  peek(ahead: number): Token {
    return this.tokens[Math.min(this.at + ahead, this.tokens.length - 1)];
  }

  advance(): Token {
    const taken = this.token;
    if (taken.kind !== 'end') this.token = this.tokens[++this.at];
    return taken;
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

  isName(token = this.token): boolean {
    return token.kind === 'word' && !this.words.has(token.text);
  }

  isKeyword(): boolean {
    return this.words.get(this.token.text) === 'keyword';
  }

  isTypeKeyword(): boolean {
    return this.words.get(this.token.text) === 'type';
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
      if (kind === 'end' || open > COMPILER_LIMITS.nesting || (text === ']' && --open === 0)) return ahead + 1;
    }
  }

  unexpected(wanted: string): never {
    const { kind, text, line } = this.token;
    if (kind === 'invalid') fail(line, text, 'invalid character');
    if (this.words.get(text) === 'reserved') fail(line, text, 'reserved word');
    return fail(line, kind === 'end' ? 'end of source' : text, `syntax error, expected ${wanted}`);
  }

  /** Parses something that may contain itself, within the limit on nesting. */
  nested<Result>(parse: (cursor: Cursor) => Result): Result {
    if (++this.depth > COMPILER_LIMITS.nesting) {
      fail(this.token.line, this.token.text, `nested deeper than the limit of ${COMPILER_LIMITS.nesting}`);
    }
    const result = parse(this);
    this.depth--;
    return result;
  }
}
