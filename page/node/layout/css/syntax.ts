// Groups the tokens of CSS into rules, declarations and terms, and recovers from mistakes as CSS Syntax 3 says.
// The parsers of the DOM libraries are not used: they drop nested rules and newer values.
import { tokenize, tokenTypes as Token } from 'css-tree/tokenizer';
import { ident, string, url } from 'css-tree/utils';

export interface Declaration {
  readonly name: string;
  readonly value: string;
  readonly isImportant: boolean;
}

export interface Block {
  declarations: Declaration[];
  rules: Rule[];
}

export interface Rule extends Block {
  /** Such as `media`. It is empty for a style rule. */
  readonly atName: string;
  /** The selectors, or what follows the at-rule's name. */
  prelude: string;
  readonly hasBlock: boolean;
}

/** A component of a value. */
export interface Term {
  readonly type: 'ident' | 'number' | 'string' | 'url' | 'function' | 'block' | 'other';
  /** As it was written. */
  readonly text: string;
  /** Where `text` is in the source. */
  readonly start: number;
  /** An identifier or a function's name in lower case, the contents of a string or URL, or else the first token. */
  readonly name: string;
  readonly value: number;
  /** In lower case. It is `%` for a percentage and empty for a plain number. */
  readonly unit: string;
  /** What is between the brackets. */
  readonly terms: Term[];
}

const CLOSERS: Record<number, number | undefined> = {
  [Token.Function]: Token.RightParenthesis,
  [Token.LeftParenthesis]: Token.RightParenthesis,
  [Token.LeftSquareBracket]: Token.RightSquareBracket,
  [Token.LeftCurlyBracket]: Token.RightCurlyBracket,
};
const SKIPPED = [Token.WhiteSpace, Token.Comment, Token.CDO, Token.CDC];
const NUMBER = /^[+-]?\d*\.?\d+(?:e[+-]?\d+)?/i;

class Parser {
  readonly #source: string;
  readonly #types: number[] = [];
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  /** For an opening bracket, the index of the one that closes it. For any other token, its own. */
  readonly #lasts: number[] = [];

  constructor(source: string) {
    this.#source = source;
    const open: number[] = [];
    tokenize(source, (type, start, end) => {
      if (SKIPPED.includes(type)) return;
      const index = this.#types.push(type) - 1;
      this.#starts.push(start);
      this.#ends.push(end);
      this.#lasts.push(index);
      if (CLOSERS[type] !== undefined) open.push(index);
      else if (open.length > 0 && CLOSERS[this.#types[open.at(-1)!]] === type) this.#lasts[open.pop()!] = index;
    });
    for (const index of open) this.#lasts[index] = this.#types.length;
  }

  block(isNested: boolean, from = 0, to = this.#types.length): Block {
    const block: Block = { declarations: [], rules: [] };
    let { declarations } = block;
    for (let at = from; at < to;) {
      const isAtRule = this.#types[at] === Token.AtKeyword;
      const mayHoldBlock = isNested && this.#source.startsWith('--', this.#starts[at]);
      let end = at;
      while (end < to) {
        if (this.#types[end] === Token.Semicolon && (isNested || isAtRule)) break;
        if (this.#types[end] === Token.LeftCurlyBracket && !mayHoldBlock) break;
        end = this.#lasts[end] + 1;
      }
      const hasBlock = end < to && this.#types[end] === Token.LeftCurlyBracket;
      if (hasBlock || isAtRule) {
        block.rules.push(this.#rule(at, end, hasBlock, isNested));
      } else if (isNested && this.#types[at] === Token.Ident && this.#types[at + 1] === Token.Colon) {
        // Declarations that follow a nested rule keep their place after it.
        if (block.rules.length > 0 && block.rules.at(-1)!.declarations !== declarations) {
          declarations = [];
          block.rules.push({ atName: '', prelude: '&', hasBlock: true, declarations, rules: [] });
        }
        declarations.push(this.#declaration(at, Math.min(end, to)));
      }
      at = (hasBlock ? this.#lasts[end] : end) + 1;
    }
    return block;
  }

  terms(from = 0, to = this.#types.length): Term[] {
    const terms: Term[] = [];
    for (let at = from; at < to; at = this.#lasts[at] + 1) {
      const token = this.#text(at, at + 1);
      const text = this.#text(at, this.#lasts[at] + 1);
      const inner = this.terms(at + 1, this.#lasts[at]);
      terms.push({
        type: 'other',
        text,
        start: this.#starts[at],
        name: token,
        value: 0,
        unit: '',
        terms: inner,
        ...read(this.#types[at], token),
      });
    }
    return terms;
  }

  #rule(at: number, end: number, hasBlock: boolean, isNested: boolean): Rule {
    const isAtRule = this.#types[at] === Token.AtKeyword;
    const atName = isAtRule
      ? this.#text(at, at + 1)
          .slice(1)
          .toLowerCase()
      : '';
    const holdsRules = /^(media|supports|layer|container|scope|(-webkit-)?keyframes)$/.test(atName);
    const block = this.block(isNested || !holdsRules, end + 1, hasBlock ? this.#lasts[end] : end);
    const prelude = this.#text(isAtRule ? at + 1 : at, end).replace(/\/\*.*?\*\//gs, '');
    return { atName, prelude, hasBlock, ...block };
  }

  #declaration(at: number, end: number): Declaration {
    const name = this.#text(at, at + 1);
    const isImportant = end - at >= 4 && /^!\s*important$/i.test(this.#text(end - 2, end));
    const value = this.#text(at + 2, isImportant ? end - 2 : end);
    return { name: name.startsWith('--') ? name : name.toLowerCase(), value, isImportant };
  }

  #text(from: number, to: number): string {
    return from < to ? this.#source.slice(this.#starts[from] ?? this.#source.length, this.#ends[to - 1]) : '';
  }
}

function read(type: number, token: string): Partial<Term> {
  switch (type) {
    case Token.Ident:
      return { type: 'ident', name: ident.decode(token).toLowerCase() };
    case Token.String:
      return { type: 'string', name: string.decode(token) };
    case Token.Url:
      return { type: 'url', name: url.decode(token) };
    case Token.Function:
      return { type: 'function', name: token.slice(0, -1).toLowerCase() };
    case Token.Number:
    case Token.Percentage:
    case Token.Dimension:
      return { type: 'number', value: parseFloat(token), unit: token.replace(NUMBER, '').toLowerCase() };
    default:
      return CLOSERS[type] === undefined ? {} : { type: 'block' };
  }
}

export function parseRules(source: string): Rule[] {
  return new Parser(source).block(false).rules;
}

export function parseDeclarations(source: string): Declaration[] {
  return new Parser(source).block(true).declarations;
}

export function parseTerms(source: string): Term[] {
  return new Parser(source).terms();
}

/** The runs of terms between separators, such as commas. */
export function splitTerms(terms: Term[], separator: string): Term[][] {
  const runs: Term[][] = [[]];
  for (const term of terms) {
    if (term.type === 'other' && term.name === separator) runs.push([]);
    else runs.at(-1)!.push(term);
  }
  return runs;
}

export function textOf(terms: Term[]): string {
  return terms.map(({ text }, index) => (index === 0 || text === ',' ? text : ` ${text}`)).join('');
}

export function declarationsText(declarations: Declaration[]): string {
  return declarations
    .map(({ name, value, isImportant }) => `${name}: ${value}${isImportant ? ' !important' : ''};`)
    .join(' ');
}

/** The items of a list with commas, as they were written. */
export function splitList(source: string): string[] {
  const commas = parseTerms(source).filter(({ text }) => text === ',');
  return [undefined, ...commas].map((comma, at) => source.slice((comma?.start ?? -1) + 1, commas[at]?.start).trim());
}
