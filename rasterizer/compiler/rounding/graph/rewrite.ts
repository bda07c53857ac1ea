// Applies a table of rules to a graph, in the order in which the reference would.
import { type Bindings, build, type Formula } from '../../ir/formula.ts';
import type { Graph } from '../../ir/graph.ts';
import { forEachNode, type Kind, type Node } from '../../ir/node.ts';
import { findJoins } from './branches.ts';
import { RuleTable } from './rule-table.ts';
import type { RuleGroup } from './rules.ts';

const tables = new Map<readonly RuleGroup[], RuleTable>();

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

/** The nodes that name each node, by its id. */
type Users = (Node[] | undefined)[];

function noteUses(users: Users, nodes: readonly Node[]): void {
  for (let i = 0; i < nodes.length; i++) {
    const { args } = nodes[i];
    for (let at = 0; at < args.length; at++) {
      const { id } = args[at].current;
      if (users[id]?.push(nodes[i]) === undefined) users[id] = [nodes[i]];
    }
  }
}

/** One pass from the last node to the first, then over the users of what changed. Returns whether anything did. */
export function rewrite(graph: Graph, groups: readonly RuleGroup[]): boolean {
  const table = tables.get(groups) ?? new RuleTable(groups);
  tables.set(groups, table);
  const replacer = new Replacer(graph);
  const joins = findJoins(graph);
  const isJoin = (node: Node): boolean => joins.has(node);
  const isJoinOrExact = (node: Node): boolean => node.exact || joins.has(node);
  const nodes: Node[] = [];
  forEachNode(graph.body, (node) => table.replaces(node.kind) && nodes.push(node));
  // The last pass changes nothing, and so never needs these.
  let users: Users | undefined;

  const queue = nodes.toReversed();
  for (let next = 0; next < queue.length; next++) {
    const node = queue[next];
    if (node.replacement !== null) continue;
    const rules = table.candidates(node);
    for (let at = 0; at < rules.length; at++) {
      const rule = rules[at];
      const bindings = rule.pattern.match(node, rule.exact ? isJoin : isJoinOrExact);
      if (bindings === undefined) continue;
      if (users === undefined) noteUses((users = new Array(graph.size)), nodes);
      replacer.replace(node, rule.replacement, bindings);
      for (const user of users[node.id] ?? []) queue.push(user);
      noteUses(users, graph.cursor);
      break;
    }
  }
  replacer.finish();
  return replacer.changed;
}
