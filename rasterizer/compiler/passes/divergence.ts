// Divergence analysis: marks each value that may differ between the four lanes. The others can be computed just once.
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Kind } from '../ir/node.ts';

const PER_LANE: ReadonlySet<Kind> = new Set(['input', 'interpolate', 'builtIn', 'texture', 'load', 'alive']);

export function findDivergence(graph: Graph): void {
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
