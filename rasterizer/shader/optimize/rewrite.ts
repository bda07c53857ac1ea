// Applies a table of rules to a graph, in the order in which the reference would.
import { type Bindings, build, type Formula, parseFormula } from '../graph/formula.ts';
import type { Graph } from '../graph/graph.ts';
import { forEachNode, type Kind, type Node } from '../graph/node.ts';
import { findJoins } from './branches.ts';
import { Pattern } from './pattern.ts';
import type { RuleGroup } from './rules.ts';

interface Rule {
  readonly pattern: Pattern;
  readonly replacement: Formula;
  readonly exact: boolean;
}

const indexes = new Map<readonly RuleGroup[], Map<string, Rule[]>>();

/** By the operation that they replace. */
function indexOf(groups: readonly RuleGroup[]): Map<string, Rule[]> {
  const index = indexes.get(groups) ?? new Map<string, Rule[]>();
  if (index.size > 0) return index;
  for (const { rules, exact = false } of groups) {
    for (const [left, replacement] of rules.map((rule) => rule.map(parseFormula))) {
      const pattern = new Pattern(left);
      index.set(pattern.kind!, [...(index.get(pattern.kind!) ?? []), { pattern, replacement, exact }]);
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

  replace(node: Node, formula: Formula, bindings: Bindings): Node {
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
  const isJoin = (node: Node): boolean => joins.has(node);
  const isJoinOrExact = (node: Node): boolean => node.exact || joins.has(node);
  const users = new Map<Node, Node[]>();
  const noteUses = (node: Node): void => {
    for (let at = 0; at < node.args.length; at++) {
      const { current } = node.args[at];
      if (users.get(current)?.push(node) === undefined) users.set(current, [node]);
    }
  };
  const queue: Node[] = [];
  forEachNode(graph.body, (node) => {
    if (!index.has(node.kind)) return;
    queue.push(node);
    noteUses(node);
  });

  for (const node of queue.reverse()) {
    if (node.replacement !== null) continue;
    const rules = index.get(node.kind) ?? [];
    for (let at = 0; at < rules.length; at++) {
      const rule = rules[at];
      const bindings = rule.pattern.match(node, rule.exact ? isJoin : isJoinOrExact);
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
