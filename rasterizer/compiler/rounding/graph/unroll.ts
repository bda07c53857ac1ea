// Mesa unrolls short loops. The counter is then a constant in each copy, so functions of it are folded to the nearest
// float and not approximated, and the rules see across iterations.
//
//   for (int i = 1; i < 3; i++) s += x * sin(float(i));   becomes   s += x * 0.84147096; s += x * 0.9092974;
import type { Graph } from '../../ir/graph.ts';
import { forEachNode, type Kind, type Node } from '../../ir/node.ts';

const MAX_ITERATIONS = 32;
/** Operations in one pass, times iterations. */
const MAX_UNROLLED_SIZE = 832;
/** What only masks and addresses need. Mesa has branches and variables in their place. */
const UNCOUNTED: ReadonlySet<Kind> = new Set(['guard', 'carried', 'part', 'and', 'or', 'not', 'uniform']);

function nodesOf(loop: Node): Node[] {
  const nodes: Node[] = [];
  forEachNode(loop.body as Node[], (node) => node.kind !== 'aside' && nodes.push(node));
  return nodes;
}

/** Those of a loop's nodes that decide whether it goes on. */
function controlOf(loop: Node, nodes: readonly Node[]): Node[] {
  const inside = new Set(nodes);
  // A set's iterator also meets what is added on the way.
  const needed = new Set(loop.args);
  for (const node of needed) if (inside.has(node)) for (const arg of node.args) needed.add(arg);
  return nodes.filter((node) => needed.has(node));
}

/** The most passes that a loop can make, if constants show it to be few. A `for` loop's last pass only tests. */
function countPasses(graph: Graph, loop: Node, nodes: readonly Node[]): number | undefined {
  const carried = nodes.filter(({ kind }) => kind === 'carried');
  let starts = carried.map(({ args }) => args[0]);
  for (let passes = 1; passes <= MAX_ITERATIONS + 1; passes++) {
    const constants = new Map(carried.map((node, i) => [node, starts[i].known === undefined ? node : starts[i]]));
    const valueOf = (node: Node): Node => constants.get(node) ?? node;
    for (const node of nodes) {
      if (!node.args.some((arg) => valueOf(arg) !== arg)) continue;
      const value = graph.simplify(node.kind, node.args.map(valueOf), node.detail);
      if (value?.known !== undefined) constants.set(node, value);
    }
    if (valueOf(loop.args[0]) === graph.zero) return passes;
    starts = carried.map(({ args }) => valueOf(args[1]));
  }
  return undefined;
}

/** Nothing unless the loop is an innermost one, and short. */
function passesToUnroll(graph: Graph, loop: Node): number | undefined {
  const nodes = nodesOf(loop);
  const size = nodes.filter(({ kind }) => !UNCOUNTED.has(kind)).length;
  if (size > MAX_UNROLLED_SIZE || nodes.some(({ kind }) => kind === 'loop')) return undefined;
  const passes = countPasses(graph, loop, controlOf(loop, nodes));
  const fits =
    passes !== undefined && size * (passes - 1) <= MAX_UNROLLED_SIZE && graph.hasRoomFor(nodes.length * passes);
  return fits ? passes : undefined;
}

/** Appends one copy of the body for each pass. */
function unroll(graph: Graph, loop: Node, passes: number): void {
  const carried = (loop.body as Node[])
    .flatMap((node) => (node.kind === 'aside' ? (node.detail as Node[]) : node))
    .filter(({ kind }) => kind === 'carried');
  const copies = new Map<Node, Node>();
  const copyOf = (node: Node): Node => copies.get(node.current) ?? node.current;
  function copy(body: readonly Node[]): void {
    for (const node of body) {
      if (node.kind === 'aside') graph.aside(() => copy(node.detail as Node[]));
      if (node.kind === 'carried' || node.kind === 'aside') continue;
      graph.exact = node.exact;
      if (node.body === null) {
        copies.set(node, graph.make(node.kind, node.args.map(copyOf), node.detail));
        continue;
      }
      const { cursor } = graph;
      graph.open('guard', node.args.map(copyOf));
      copy(node.body);
      graph.cursor = cursor;
    }
  }
  for (let pass = 0; pass < passes; pass++) {
    carried.map(({ args }) => copyOf(args[pass === 0 ? 0 : 1])).forEach((start, i) => copies.set(carried[i], start));
    copy(loop.body as Node[]);
  }
  graph.exact = false;
  for (const [node, last] of copies) node.replacement = last;
}

/** Returns whether any loop was unrolled. A loop that holds another waits for a later round. */
export function unrollLoops(graph: Graph): boolean {
  let changed = false;
  function visit(body: readonly Node[]): Node[] {
    const result: Node[] = [];
    for (const node of body) {
      const passes = node.kind === 'loop' ? passesToUnroll(graph, node) : undefined;
      if (passes !== undefined) {
        graph.cursor = result;
        unroll(graph, node, passes);
        changed = true;
      } else {
        node.body &&= visit(node.body);
        result.push(node);
      }
    }
    return result;
  }
  graph.body = visit(graph.body);
  return changed;
}
