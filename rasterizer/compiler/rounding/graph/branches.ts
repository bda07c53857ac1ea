// The reference turns a short `if` into plain selects, and keeps a longer one as a branch that no rule sees through.
import type { Graph } from '../../ir/graph.ts';
import { forEachNode, type Kind, type Node } from '../../ir/node.ts';
import { OPERATIONS } from '../../ir/operations.ts';

const MAX_SHORT_OPERATIONS = 8;
const FREE: ReadonlySet<Kind> = new Set(['neg', 'abs', 'ineg', 'iabs', 'and', 'or', 'not', 'uniform', 'guard']);

function isShort(body: readonly Node[]): boolean {
  let operations = 0;
  const fits = ({ kind, body: inner }: Node): boolean => {
    operations += FREE.has(kind) ? 0 : kind in OPERATIONS ? 1 : Infinity;
    return operations <= MAX_SHORT_OPERATIONS && (inner === null || inner.every(fits));
  };
  return body.every(fits);
}

/** The selects that join the paths of a branch or loop which the reference keeps. */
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
