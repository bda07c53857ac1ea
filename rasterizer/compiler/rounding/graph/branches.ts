// Mesa turns a short `if` into plain selects, since a branch would cost more. It keeps a longer one as a branch, which
// no rule sees through. Here every `if` ends in selects, so this finds those that the rules must leave alone.
//
//   if (b < a) a = b;   is a select, and so becomes   a = min(a, b);
import type { Graph } from '../../ir/graph.ts';
import { forEachNode, type Kind, type Node } from '../../ir/node.ts';
import { OPERATIONS } from '../../ir/operations.ts';

const MAX_SHORT_OPERATIONS = 8;
const FREE: ReadonlySet<Kind> = new Set([
  'neg',
  'abs',
  'ineg',
  'iabs',
  'and',
  'or',
  'not',
  'uniform',
  'guard',
  'aside',
]);

function isShort(body: readonly Node[]): boolean {
  let operations = 0;
  const fits = ({ kind, body: inner }: Node): boolean => {
    operations += FREE.has(kind) ? 0 : kind in OPERATIONS ? 1 : Infinity;
    return operations <= MAX_SHORT_OPERATIONS && (inner === null || inner.every(fits));
  };
  return body.every(fits);
}

/** The selects that join the paths of a branch or loop which Mesa keeps. */
export function findJoins(graph: Graph): ReadonlySet<Node> {
  const joins = new Set<Node>();
  const behindBranch = new Set<Node>();
  function visit(body: readonly Node[]): void {
    for (const node of body) {
      if (node.kind === 'select' && node.args.slice(1).some((arg) => behindBranch.has(arg))) joins.add(node);
      if (node.body === null) continue;
      visit(node.body);
      if (node.kind === 'loop' || !isShort(node.body)) forEachNode(node.body, (inner) => behindBranch.add(inner));
    }
  }
  visit(graph.body);
  return joins;
}
