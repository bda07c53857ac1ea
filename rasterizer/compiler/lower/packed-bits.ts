// Keeps the bits of an integer that a shader carries in a float, as in `floatBitsToUint(uintBitsToFloat(x))`.
//
// Processors differ in the NaNs that they make, so a float passes through `canonical` wherever its bits show. That would
// spoil an integer whose bits happen to be those of a NaN. Where such an integer may arrive with no arithmetic on the
// way, this pass moves `canonical` back to the real floats that can arrive in its place.
import type { Graph } from '../ir/graph.ts';
import { type MemoryVariable, forEachNode, type Node } from '../ir/node.ts';

/** A node, or a variable in memory, which holds whatever is stored in it. */
type Carrier = Node | MemoryVariable;

/** The places among a node's arguments of the values that it passes on unchanged. */
const PASSED_ON: Partial<Record<Node['kind'], readonly number[]>> = { select: [1, 2], carried: [0, 1], store: [1] };

class Copies {
  /** For each carrier, those that it takes its value from, and those that take theirs from it. */
  readonly sources = new Map<Carrier, Carrier[]>();
  readonly targets = new Map<Carrier, Carrier[]>();

  constructor(body: readonly Node[]) {
    forEachNode(body, (node) => {
      for (const at of PASSED_ON[node.kind] ?? []) this.add(node.args[at], node);
      if (node.kind === 'store') this.add(node, node.detail as MemoryVariable);
      if (node.kind === 'load') this.add(node.detail as MemoryVariable, node);
    });
  }

  private add(source: Carrier, target: Carrier): void {
    if (this.sources.get(target)?.push(source) === undefined) this.sources.set(target, [source]);
    if (this.targets.get(source)?.push(target) === undefined) this.targets.set(source, [target]);
  }
}

/** Makes the floats that `copiers` pass on canonical, each right after the node that computes it. */
function protectFloats(graph: Graph, copiers: readonly Node[], packed: ReadonlySet<Carrier>): void {
  const users = new Map<Node, (readonly [Node, number])[]>();
  for (const node of copiers) {
    for (const at of PASSED_ON[node.kind] ?? []) {
      const float = node.args[at];
      if (!packed.has(float) && users.get(float)?.push([node, at]) === undefined) users.set(float, [[node, at]]);
    }
  }
  function rebuild(body: readonly Node[]): Node[] {
    const result: Node[] = [];
    for (const node of body) {
      result.push(node);
      node.body &&= rebuild(node.body);
      graph.cursor = result;
      for (const [user, at] of users.get(node) ?? []) user.args[at] = graph.op('canonical', node);
    }
    return result;
  }
  graph.cursor = graph.body = rebuild(graph.body);
}

/**
 * Run it straight after lowering. `stored` are further floats whose bits will show. It returns those of them that need
 * no `canonical` any more.
 */
export function keepPackedBits(graph: Graph, stored: readonly Node[]): Node[] {
  const { integers } = graph;
  if (integers.size === 0) return [];
  const { sources, targets } = new Copies(graph.body);
  // A set's iterator also meets what is added on the way.
  const packed = new Set<Carrier>(integers);
  for (const carrier of packed) for (const target of targets.get(carrier) ?? []) packed.add(target);

  const kept = stored.filter((node) => packed.has(node));
  const shown = new Set<Carrier>(kept);
  forEachNode(graph.body, (node) => {
    if (node.kind === 'canonical' && packed.has(node.args[0])) shown.add((node.replacement = node.args[0]));
  });
  const copiers: Node[] = [];
  for (const carrier of shown) {
    const isNode = 'kind' in carrier;
    if (isNode && integers.has(carrier)) continue;
    if (isNode) copiers.push(carrier);
    // A load may give what any of its variable's stores put there.
    for (const source of sources.get(carrier) ?? []) if (!isNode || packed.has(source)) shown.add(source);
  }
  protectFloats(graph, copiers, packed);
  return kept;
}
