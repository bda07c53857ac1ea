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
  readonly needs: readonly string[];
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

/** The kinds of node that a pattern wants among the operands. */
function operandKinds(pattern: Formula): string[] {
  return (withoutConditions(pattern) as Call).args
    .map(withoutConditions)
    .flatMap((part) =>
      part.form === 'call' ? [part.name] : part.form === 'number' || 'KL'.includes(part.name) ? ['constant'] : [],
    );
}

/** A quick test that spares most nodes the search through every order. */
function mayMatch({ needs }: Rule, { args }: Node): boolean {
  for (let need = 0; need < needs.length; need++) {
    let arg = 0;
    while (arg < args.length && args[arg].current.kind !== needs[need]) arg++;
    if (arg === args.length) return false;
  }
  return true;
}

/** One try of a rule, with the operands of its commutative operations in one order. */
class Attempt {
  readonly bindings = new Map<string, Node>();

  constructor(
    private readonly exact: boolean,
    private readonly joins: ReadonlySet<Node>,
    /** One bit for each commutative operation. */
    private swaps: number,
  ) {}

  fits(part: Formula, node: Node): boolean {
    if (part.form === 'number') return node.known !== undefined && bitsToFloat(node.known) === part.value;
    if (part.form === 'name') {
      if ((node.known === undefined ? 'KL' : 'xy').includes(part.name)) return false;
      if (!this.bindings.has(part.name)) this.bindings.set(part.name, node);
      return this.bindings.get(part.name) === node;
    }
    if (node.kind !== part.name) return CONDITIONS[part.name]?.(node) === true && this.fits(part.args[0], node);
    if ((node.exact && !this.exact) || this.joins.has(node)) return false;
    let swap = 0;
    if (COMMUTATIVE.has(part.name)) {
      swap = this.swaps & 1;
      this.swaps >>= 1;
    }
    for (let i = 0; i < part.args.length; i++) if (!this.fits(part.args[i], node.args[i ^ swap].current)) return false;
    return true;
  }
}

function match(
  { pattern, exact, orders }: Rule,
  root: Node,
  joins: ReadonlySet<Node>,
): Record<string, Node> | undefined {
  for (let order = 0; order < orders; order++) {
    const attempt = new Attempt(exact, joins, order);
    if (attempt.fits(pattern, root)) return Object.fromEntries(attempt.bindings);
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
      index.set(name, [
        ...(index.get(name) ?? []),
        { pattern, replacement, exact, orders: countOrders(pattern), needs: operandKinds(pattern) },
      ]);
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
      const bindings = mayMatch(rule, node) ? match(rule, node, joins) : undefined;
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
