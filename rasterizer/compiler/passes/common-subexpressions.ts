// Common subexpression elimination, by value numbering: a node gives way to an earlier one with the same value.
// That is also its constant, if its operands have become constants, and a loop's first value, if no pass changes it.
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Kind, type Node, SIDE_EFFECTS } from '../ir/node.ts';
import { COMMUTATIVE } from '../ir/operations.ts';

const UNSHARED: ReadonlySet<Kind> = new Set([...SIDE_EFFECTS, 'load', 'alive', 'carried', 'table', 'aside']);

function updateArgs({ args }: Node): void {
  for (let i = 0; i < args.length; i++) args[i] = args[i].current;
}

/** Equal operations have equal hashes. */
function hashOf({ kind, args, detail }: Node): number {
  let hash = kind.charCodeAt(kind.length - 1) + (typeof detail === 'number' ? 31 * detail : 0);
  for (let i = 0; i < args.length; i++) hash += Math.imul(args[i].id, 2654435761) ^ (args[i].id >> 3);
  return hash & 0x3fffffff;
}

function isSame(a: Node, b: Node): boolean {
  if (a.kind !== b.kind || a.args.length !== b.args.length) return false;
  if (a.detail !== b.detail && JSON.stringify(a.detail) !== JSON.stringify(b.detail)) return false;
  if (a.args[0] === b.args[1] && a.args[1] === b.args[0] && COMMUTATIVE.has(a.kind)) return true;
  for (let i = 0; i < a.args.length; i++) if (a.args[i] !== b.args[i]) return false;
  return true;
}

/** Returns whether another pass may find more. */
export function shareSubexpressions(graph: Graph): boolean {
  /** By their hashes. One whose place is taken goes to the next, and the last to come is the first to leave. */
  const available = new Map<number, Node>();
  let again = false;

  /** Copies what remains of `body` to `kept`. What it makes available is listed in `keys`. */
  function visit(body: readonly Node[], guardMask: Node, kept: Node[], keys: number[]): Node[] {
    for (let at = 0; at < body.length; at++) {
      const node = body[at];
      if (node.replacement !== null) continue;
      updateArgs(node);
      if (node.body !== null) {
        const mask = node.kind === 'guard' ? node.args[0] : undefined;
        if (mask === graph.zero) forEachNode(node.body, (inner) => (inner.replacement ??= graph.zero));
        else if (mask === graph.true || mask === guardMask) visit(node.body, guardMask, kept, keys);
        else kept.push(visitRegion(node, mask ?? guardMask));
        continue;
      }
      let equal = graph.simplify(node.kind, node.args, node.detail);
      if (equal === undefined && !UNSHARED.has(node.kind)) {
        let key = hashOf(node);
        while ((equal = available.get(key)) !== undefined && !isSame(equal, node)) key++;
        if (equal === undefined) available.set(keys[keys.push(key) - 1], node);
        else equal.exact ||= node.exact;
      }
      if (equal === undefined) kept.push(node);
      else node.replacement = equal;
    }
    return kept;
  }

  function visitRegion(region: Node, guardMask: Node): Node {
    const keys: number[] = [];
    region.body = visit(region.body as Node[], guardMask, [], keys);
    for (const key of keys) available.delete(key);
    updateArgs(region);
    for (const node of region.body) {
      if (node.kind !== 'carried') continue;
      updateArgs(node);
      const [first, next] = node.args;
      if (next !== node && next !== first) continue;
      node.replacement = first;
      again = true;
    }
    return region;
  }

  graph.body = visit(graph.body, graph.true, [], []);
  graph.outputs = graph.outputs.map((output) => output.current);
  return again;
}
