// Applies a table of rules to a graph, in the order in which Mesa would.
import type { Graph } from '../../ir/graph.ts';
import { forEachNode, type Node } from '../../ir/node.ts';
import { Replacer } from '../../ir/replacer.ts';
import { findJoins } from './branches.ts';
import { RuleTable } from './rule-table.ts';
import type { RuleGroup } from './rules.ts';

const tables = new Map<readonly RuleGroup[], RuleTable>();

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
