// Finds and replaces the calls of functions, in a shader's code and in the bodies of its macros.
import { directivesOf } from './directives.ts';
import { closingOf, tokenize, type Tokens } from './tokens.ts';

/** Whether the token is a name that is called, and not one that a prototype, a definition or a `#define` declares. */
function isCall(tokens: Tokens, at: number): boolean {
  const [{ kind, directive, depth }, before, after] = [tokens[at], tokens[at - 1], tokens[at + 1]];
  if (kind !== 'word' || after?.text !== '(' || after.directive !== directive) return false;
  if (directive !== undefined) return at > directive + 2;
  const followsType = before?.directive === undefined && (before?.kind === 'word' || before?.text === ']');
  return depth > 0 || !followsType;
}

/** The indices of the called names, each with its function's name. A macro that is just that name counts as it. */
function findCalls(tokens: Tokens, names: RegExp): Map<number, string> {
  const aliases = new Map<string, string>();
  for (const { texts } of directivesOf(tokens).reverse()) {
    if (texts.length === 3 && texts[0] === 'define' && names.test(texts[2])) aliases.set(texts[1], texts[2]);
  }
  const calls = new Map<number, string>();
  tokens.forEach(({ text }, at) => {
    const name = aliases.get(text) ?? text;
    if (isCall(tokens, at) && names.test(name)) calls.set(at, name);
  });
  return calls;
}

export const hasCalls = (tokens: Tokens, names: RegExp): boolean => findCalls(tokens, names).size > 0;

/** Replaces each call of a function whose name matches by what `rewrite` makes of it, the innermost first. */
export function rewriteCalls(tokens: Tokens, names: RegExp, rewrite: (name: string, args: string[]) => string): Tokens {
  const calls = findCalls(tokens, names);

  /** The text from `start` up to `end`, with its calls replaced. */
  function textOf(start: number, end: number): string {
    let text = '';
    for (let at = start; at < end; at++) {
      const closing = calls.has(at) ? closingOf(tokens, at + 1) : undefined;
      text += tokens[at].space;
      text += closing === undefined ? tokens[at].text : rewrite(calls.get(at)!, argumentsOf(at + 1, closing));
      at = closing ?? at;
    }
    return text;
  }

  function argumentsOf(opening: number, closing: number): string[] {
    const { depth, directive } = tokens[opening];
    const args: string[] = [];
    for (let [start, at] = [opening + 1, opening + 1]; at <= closing; at++) {
      const token = tokens[at];
      if (at < closing && !(token.text === ',' && token.depth === depth + 1 && token.directive === directive)) continue;
      // An argument may end with a directive, which needs the line break after it.
      args.push(textOf(start, at) + token.space);
      start = at + 1;
    }
    return args;
  }

  return tokenize(textOf(0, tokens.length));
}
