// The notation of the tables of built-in functions and rewrites: infix float arithmetic, with calls for other operations.
import type { Graph } from './graph.ts';
import type { Kind, Node } from './node.ts';
import { OPERATIONS } from './operations.ts';

export type Formula =
  | { readonly form: 'number'; readonly value: number }
  | { readonly form: 'name'; readonly name: string }
  | { readonly form: 'call'; readonly name: string; readonly args: readonly Formula[] };

/** From the loosest to the tightest. */
const INFIX: Partial<Record<string, string>>[] = [
  { '<': 'lt', '>=': 'ge', '==': 'eq', '!=': 'ne' },
  { '+': 'add', '-': 'sub' },
  { '*': 'mul', '/': 'div' },
];

/** Each operation's name as one string for all formulas, which the engine then compares by address. */
const NAMES = new Map(Object.keys(OPERATIONS).map((name) => [name, name]));

const parsed = new Map<string, Formula>();

export function parseFormula(text: string): Formula {
  const known = parsed.get(text);
  if (known !== undefined) return known;
  const tokens = (text.match(/[\w.]+|[>=!]=|\S/g) as string[]).reverse();
  const peek = (): string => tokens.at(-1) ?? '';

  function infix(level: number): Formula {
    if (level === INFIX.length) return operand();
    let left = infix(level + 1);
    for (let name; (name = INFIX[level][peek()]) !== undefined;) {
      tokens.pop();
      left = { form: 'call', name, args: [left, infix(level + 1)] };
    }
    return left;
  }
  function list(): Formula[] {
    const items = [infix(0)];
    while (tokens.pop() === ',') items.push(infix(0));
    return items;
  }
  function operand(): Formula {
    const token = tokens.pop() as string;
    if (token === '(') return list()[0];
    if (token === '-') {
      const inner = operand();
      return inner.form === 'number'
        ? { form: 'number', value: -inner.value }
        : { form: 'call', name: 'neg', args: [inner] };
    }
    if (!Number.isNaN(Number(token))) return { form: 'number', value: Number(token) };
    if (peek() !== '(') return { form: 'name', name: token };
    tokens.pop();
    return { form: 'call', name: NAMES.get(token) ?? token, args: list() };
  }

  const formula = infix(0);
  parsed.set(text, formula);
  return formula;
}

export type Bindings = Readonly<Record<string, Node>>;

/** Makes the nodes of a formula. `call` makes each operation. */
export function build(
  graph: Graph,
  formula: Formula,
  bindings: Bindings,
  call = (name: string, args: Node[]): Node => graph.make(name as Kind, args),
): Node {
  if (formula.form === 'number') return graph.float(formula.value);
  if (formula.form === 'name') return bindings[formula.name];
  const args: Node[] = [];
  for (let i = 0; i < formula.args.length; i++) args.push(build(graph, formula.args[i], bindings, call));
  return call(formula.name, args);
}
