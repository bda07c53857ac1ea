// Macro definition and expansion, which follow C++ without `#` and `##` (GLSL ES 3.00, section 3.5).
import { COMPILER_LIMITS, type Diagnostics, fail, failAtLimit } from '../diagnostics.ts';
import { makeToken, spell, type Token } from '../lexer.ts';

interface Macro {
  /** Undefined for a macro that takes no parentheses. */
  readonly parameters: ReadonlyMap<string, number> | undefined;
  readonly body: readonly Token[];
  readonly predefined: boolean;
  expanding: boolean;
}

function spelling(macro: Macro): string {
  return JSON.stringify([macro.parameters === undefined ? null : [...macro.parameters.keys()], spell(macro.body)]);
}

export class Macros {
  readonly byName = new Map<string, Macro>();
  /** Macros that could not be defined or expanded. Their names stay in the text, and cause no further error. */
  readonly invalidNames = new Set<string>();
  readonly diagnostics: Diagnostics;
  private tokensLeft = COMPILER_LIMITS.expansionTokens;

  constructor(diagnostics: Diagnostics) {
    this.diagnostics = diagnostics;
  }

  predefine(name: string, value: number): void {
    const body = [makeToken('number', String(value), 0)];
    this.byName.set(name, { parameters: undefined, body, predefined: true, expanding: false });
  }

  /** Takes the tokens after `#define`. */
  define(tokens: readonly Token[], line: number): void {
    try {
      this.readDefinition(tokens, line);
    } catch (error) {
      this.diagnostics.recover(error);
      if (tokens.at(0)?.kind === 'word') this.invalidNames.add(tokens[0].text);
    }
  }

  private readDefinition(tokens: readonly Token[], line: number): void {
    const name = this.changeableName(tokens, line);
    if (name.startsWith('GL_') || name === 'defined') fail(line, name, 'this macro name is reserved');
    let parameters: Map<string, number> | undefined;
    let at = 1;
    if (tokens.at(1)?.text === '(' && !tokens[1].followsSpace) {
      parameters = new Map();
      if (tokens.at(2)?.text === ')') at++;
      else {
        do {
          const parameter = tokens.at(at + 1);
          if (parameter?.kind !== 'word') fail(line, name, 'expected the name of a macro parameter');
          if (parameters.has(parameter.text)) fail(line, parameter.text, 'duplicate macro parameter');
          parameters.set(parameter.text, parameters.size);
          at += 2;
        } while (tokens.at(at)?.text === ',');
      }
      if (tokens.at(at++)?.text !== ')') fail(line, name, "expected ')' after the macro's parameters");
    }
    const macro = { parameters, body: tokens.slice(at), predefined: false, expanding: false };
    const earlier = this.byName.get(name);
    if (earlier === undefined) this.byName.set(name, macro);
    else if (spelling(earlier) !== spelling(macro)) fail(line, name, 'macro redefined differently');
  }

  /** Takes the tokens after `#undef`. */
  undefine(tokens: readonly Token[], line: number): void {
    this.byName.delete(this.changeableName(tokens, line));
    if (tokens.length > 1) fail(line, tokens[1].text, 'unexpected token after #undef');
  }

  refuseArguments({ line, text }: Token, wanted: number, given: number): void {
    this.diagnostics.report(line, text, `the macro takes ${wanted} arguments, not ${given}`);
    this.invalidNames.add(text);
  }

  /** Counts work against the limit, since a few nested macros can produce billions of tokens. */
  countTokens(tokens: number, use: Token): void {
    this.tokensLeft -= tokens;
    if (this.tokensLeft < 0) {
      failAtLimit(use.line, use.text, `macro expansion passes the limit of ${COMPILER_LIMITS.expansionTokens} tokens`);
    }
  }

  private changeableName(tokens: readonly Token[], line: number): string {
    const name = tokens.at(0);
    if (name?.kind !== 'word') fail(line, name?.text ?? '#', 'expected a macro name');
    if (this.byName.get(name.text)?.predefined) fail(line, name.text, 'a predefined macro cannot be changed');
    return name.text;
  }
}

/** Reads tokens from a source and expands the macros among them. */
export class Expander {
  /** The source string number that `__FILE__` gives. */
  file = 0;
  private readonly macros: Macros;
  private readonly source: () => Token;
  private readonly depth: number;
  /** The expansions being read, innermost last, each with its remaining tokens in reverse. */
  private readonly open: { macro: Macro; rest: Token[] }[] = [];
  private lookahead: Token | undefined;

  constructor(macros: Macros, source: () => Token, depth = 0) {
    this.macros = macros;
    this.source = source;
    this.depth = depth;
  }

  /** An expander of a list of tokens, such as a directive's operands or a macro's argument. */
  over(tokens: readonly Token[], line: number, depth = 0): Expander {
    let at = 0;
    const end = makeToken('end', '', line);
    const expander = new Expander(this.macros, () => tokens[at++] ?? end, depth);
    expander.file = this.file;
    return expander;
  }

  /** Whether the last token read came from a macro. */
  get inExpansion(): boolean {
    return this.open.length > 0;
  }

  nextUnexpanded(): Token {
    const { lookahead, open } = this;
    if (lookahead !== undefined) {
      this.lookahead = undefined;
      return lookahead;
    }
    while (open.length > 0) {
      const { macro, rest } = open[open.length - 1];
      const token = rest.pop();
      if (token !== undefined) return token;
      macro.expanding = false;
      open.pop();
    }
    return this.source();
  }

  next(): Token {
    for (;;) {
      const token = this.nextUnexpanded();
      const macro = token.kind === 'word' && !token.frozen ? this.macros.byName.get(token.text) : undefined;
      if (macro === undefined) return token;
      if (macro.expanding) return { ...token, frozen: true };
      if (token.text === '__LINE__')
        return makeToken('number', String(this.macros.diagnostics.numberOf(token.line)), token.line);
      if (token.text === '__FILE__') return makeToken('number', String(this.file), token.line);
      if (macro.parameters === undefined) {
        this.substitute(macro, token, [], token.line);
        continue;
      }
      const following = this.nextUnexpanded();
      if (following.text !== '(') {
        this.lookahead = following;
        return token;
      }
      const { args, line } = this.readArguments(token, macro.parameters.size);
      if (args.length !== macro.parameters.size) {
        this.macros.refuseArguments(token, macro.parameters.size, args.length);
        return { ...token, frozen: true };
      }
      if (this.depth >= COMPILER_LIMITS.nesting) {
        failAtLimit(token.line, token.text, `macros nest deeper than the limit of ${COMPILER_LIMITS.nesting}`);
      }
      const expanded = args.map((argument) => this.over(argument, line, this.depth + 1).remaining());
      this.substitute(macro, token, expanded, line);
    }
  }

  /** Appends to `tokens`, which keeps what was read if an error is thrown. */
  remaining(tokens: Token[] = []): Token[] {
    for (let token = this.next(); token.kind !== 'end'; token = this.next()) tokens.push(token);
    return tokens;
  }

  /** Ends the expansions that an error has left open, so that their macros can be used again. */
  abandon(): void {
    for (const { macro } of this.open) macro.expanding = false;
  }

  private readArguments(use: Token, count: number): { args: Token[][]; line: number } {
    const args: Token[][] = [[]];
    for (let parentheses = 0; ;) {
      const token = this.nextUnexpanded();
      this.macros.countTokens(1, use);
      if (token.kind === 'end') fail(use.line, use.text, "the macro's arguments are never closed");
      if (token.text === '(') parentheses++;
      if (token.text === ')' && parentheses-- === 0) {
        const isEmpty = count === 0 && args.length === 1 && args[0].length === 0;
        return { args: isEmpty ? [] : args, line: token.line };
      }
      if (token.text === ',' && parentheses === 0) args.push([]);
      else
        args[args.length - 1].push(this.macros.byName.get(token.text)?.expanding ? { ...token, frozen: true } : token);
    }
  }

  private substitute(macro: Macro, use: Token, args: readonly Token[][], line: number): void {
    const result: Token[] = [];
    for (const token of macro.body) {
      const parameter = macro.parameters?.get(token.text);
      const replacement = parameter === undefined ? [token] : args[parameter];
      this.macros.countTokens(Math.max(replacement.length, 1), use);
      for (const { kind, text, frozen } of replacement) {
        result.push({ kind, text, line, startsLine: false, followsSpace: true, frozen });
      }
    }
    macro.expanding = true;
    this.open.push({ macro, rest: result.reverse() });
  }
}
