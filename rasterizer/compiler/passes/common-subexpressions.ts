// The passes that change no result: folding constants, sharing equal operations, dropping dead ones, and finding
// the values that are the same in all four lanes.
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Kind, type Node } from '../ir/node.ts';
import { COMMUTATIVE } from '../ir/operations.ts';

/** Kept even when nothing uses them. A loop must stay to be reported if it is endless. */
const EFFECTS: ReadonlySet<Kind> = new Set(['store', 'clear', 'discard', 'loop']);
const UNSHARED: ReadonlySet<Kind> = new Set([...EFFECTS, 'load', 'alive', 'carried', 'table']);
const PER_LANE: ReadonlySet<Kind> = new Set(['input', 'builtIn', 'texture', 'load', 'alive']);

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
function share(graph: Graph): boolean {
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

/** Gives each effect one use, and lists it. All other nodes get none. */
function resetUses(body: readonly Node[], region: Node | null, effects: Node[]): void {
  for (let at = 0; at < body.length; at++) {
    const node = body[at];
    node.region = region;
    node.uses = EFFECTS.has(node.kind) ? 1 : 0;
    if (node.uses > 0) effects.push(node);
    if (node.body !== null) resetUses(node.body, node, effects);
  }
}

function dropUnused(body: Node[]): void {
  let kept = 0;
  for (let at = 0; at < body.length; at++) {
    const node = body[at];
    if (node.uses === 0) continue;
    body[kept++] = node;
    if (node.body !== null) dropUnused(node.body);
  }
  body.length = kept;
}

/** Drops what no output or effect needs, and counts the uses of the rest. */
function sweep(graph: Graph): void {
  const pending: Node[] = [];
  const use = (node: Node): void => {
    if (node.uses++ === 0) pending.push(node);
  };
  resetUses(graph.body, null, pending);
  graph.outputs.forEach(use);
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    for (let i = 0; i < node.args.length; i++) use(node.args[i]);
    if (node.region !== null) use(node.region);
  }
  dropUnused(graph.body);
}

export function tidy(graph: Graph): void {
  while (share(graph));
  sweep(graph);
}

export function findVariation(graph: Graph): void {
  let changed = true;
  forEachNode(graph.body, (node) => (node.varies = PER_LANE.has(node.kind)));
  while (changed) {
    changed = false;
    forEachNode(graph.body, (node) => {
      if (node.varies || !node.args.some((arg) => arg.varies)) return;
      node.varies = changed = true;
    });
  }
}
