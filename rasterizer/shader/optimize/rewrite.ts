// Applies a table of rules to a graph, in the order in which the reference would.
import { bitsToFloat } from '../../wasm/index.ts';
import { build, type Formula, parseFormula } from '../graph/formula.ts';
import type { Graph } from '../graph/graph.ts';
import { forEachNode, type Kind, type Node } from '../graph/node.ts';
import { COMMUTATIVE } from '../graph/operations.ts';
import { findJoins } from './branches.ts';
import type { RuleGroup } from './rules.ts';

type Call = Extract<Formula, { form: 'call' }>;

interface Rule {
  readonly pattern: Formula;
  readonly replacement: Formula;
  readonly exact: boolean;
  /** Two for each operation of the pattern whose operands can be swapped, multiplied. */
  readonly orders: number;
}

function isProduct(node: Node): boolean {
  while (node.kind === 'neg') node = node.args[0].current;
  return node.kind === 'mul';
}

/** Looks only a few operations deep. */
function isNonNegative({ kind, args, known }: Node, depth = 4): boolean {
  const holds = (arg: Node): boolean => depth > 0 && isNonNegative(arg.current, depth - 1);
  if (known !== undefined) return known >= 0;
  if (kind === 'mul' && args[0].current === args[1].current) return true;
  if (kind === 'max') return args.some(holds);
  if (kind === 'add' || kind === 'mul' || kind === 'min') return args.every(holds);
  if (kind === 'rcp') return holds(args[0]);
  return ['abs', 'exp2', 'sqrt', 'rsqrt', 'boolToFloat'].includes(kind);
}

const CONDITIONS: Partial<Record<string, (node: Node) => boolean>> = {
  once: (node) => node.uses === 1,
  product: isProduct,
  nonNegative: isNonNegative,
  nonProduct: (node) => !isProduct(node),
};

function countOrders(pattern: Formula): number {
  if (pattern.form !== 'call') return 1;
  return pattern.args.reduce((orders, arg) => orders * countOrders(arg), COMMUTATIVE.has(pattern.name) ? 2 : 1);
}

function withoutConditions(pattern: Formula): Formula {
  return pattern.form === 'call' && pattern.name in CONDITIONS ? withoutConditions(pattern.args[0]) : pattern;
}

/** A quick test, two levels deep, that spares most nodes the search through every order. */
function mayMatch(pattern: Formula, { args }: Node): boolean {
  return (withoutConditions(pattern) as Call).args.every((part) => {
    const inner = withoutConditions(part);
    const wanted = inner.form === 'call' ? inner.name : inner.form === 'number' ? 'constant' : undefined;
    return wanted === undefined || args.some((arg) => arg.current.kind === wanted);
  });
}

function match(
  { pattern, exact, orders }: Rule,
  root: Node,
  joins: ReadonlySet<Node>,
): Record<string, Node> | undefined {
  let bindings: Record<string, Node> = {};
  let swaps = 0;
  function fits(part: Formula, node: Node): boolean {
    const { known } = node;
    if (part.form === 'number') return known !== undefined && bitsToFloat(known) === part.value;
    if (part.form === 'name') {
      if ((known === undefined ? 'KL' : 'xy').includes(part.name)) return false;
      return (bindings[part.name] ??= node) === node;
    }
    const condition = CONDITIONS[part.name];
    if (condition !== undefined) return condition(node) && fits(part.args[0], node);
    if (node.kind !== part.name || (node.exact && !exact) || joins.has(node)) return false;
    let swap = 0;
    if (COMMUTATIVE.has(part.name)) [swap, swaps] = [swaps & 1, swaps >> 1];
    return part.args.every((arg, i) => fits(arg, node.args[i ^ swap].current));
  }
  for (let order = 0; order < orders; order++) {
    bindings = {};
    swaps = order;
    if (fits(pattern, root)) return bindings;
  }
  return undefined;
}

const indexes = new Map<readonly RuleGroup[], Map<string, Rule[]>>();

/** By the operation that they replace. */
function indexOf(groups: readonly RuleGroup[]): Map<string, Rule[]> {
  const index = indexes.get(groups) ?? new Map<string, Rule[]>();
  if (index.size > 0) return index;
  for (const { rules, exact = false } of groups) {
    for (const [pattern, replacement] of rules.map((rule) => rule.map(parseFormula))) {
      const { name } = withoutConditions(pattern) as Call;
      index.set(name, [...(index.get(name) ?? []), { pattern, replacement, exact, orders: countOrders(pattern) }]);
    }
  }
  indexes.set(groups, index);
  return index;
}

/** Replaces nodes with formulas, keeping the counts of uses. A replaced node's operands stay until the next tidying. */
export class Replacer {
  private readonly inserted = new Map<Node, Node[]>();

  constructor(private readonly graph: Graph) {}

  get changed(): boolean {
    return this.inserted.size > 0;
  }

  replace(node: Node, formula: Formula, bindings: Record<string, Node>): Node {
    const { graph } = this;
    this.inserted.set(node, (graph.cursor = []));
    graph.exact = node.exact;
    const result = build(graph, formula, bindings, (kind, args) => {
      for (const arg of args) arg.uses++;
      return graph.append(kind as Kind, args);
    });
    graph.exact = false;
    for (const arg of node.args) arg.current.uses--;
    result.uses += node.uses;
    return (node.replacement = result);
  }

  /** Puts the new nodes where the old ones were. */
  finish(): void {
    const expand = (body: readonly Node[], into: Node[] = []): Node[] => {
      for (const node of body) {
        const inserted = this.inserted.get(node);
        if (inserted === undefined) into.push(node);
        else expand(inserted, into);
        node.body &&= expand(node.body);
      }
      return into;
    };
    if (this.changed) this.graph.body = expand(this.graph.body);
  }
}

/** One pass from the last node to the first, then over the users of what changed. Returns whether anything did. */
export function rewrite(graph: Graph, groups: readonly RuleGroup[]): boolean {
  const index = indexOf(groups);
  const replacer = new Replacer(graph);
  const joins = findJoins(graph);
  const users = new Map<Node, Node[]>();
  const noteUses = (node: Node): void => {
    for (const { current } of node.args) if (users.get(current)?.push(node) === undefined) users.set(current, [node]);
  };
  const queue: Node[] = [];
  forEachNode(graph.body, (node) => {
    if (!index.has(node.kind)) return;
    queue.push(node);
    noteUses(node);
  });

  for (const node of queue.reverse()) {
    if (node.replacement !== null) continue;
    for (const rule of index.get(node.kind) ?? []) {
      const bindings = mayMatch(rule.pattern, node) ? match(rule, node, joins) : undefined;
      if (bindings === undefined) continue;
      replacer.replace(node, rule.replacement, bindings);
      for (const user of users.get(node) ?? []) queue.push(user);
      for (const user of graph.cursor) noteUses(user);
      break;
    }
  }
  replacer.finish();
  return replacer.changed;
}
