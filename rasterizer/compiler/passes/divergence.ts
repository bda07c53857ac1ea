// Divergence analysis: marks each value that may differ between the four lanes. The others can be computed just once.
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Kind, type Node, takesDerivatives } from '../ir/node.ts';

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

/** GLSL leaves such a derivative undefined. Here it sees what the lanes outside the branch happen to hold. */
export function hasDivergentDerivative(body: readonly Node[], isDivergent = false): boolean {
  return body.some((node) => {
    if (node.body === null) return isDivergent && takesDerivatives(node);
    const [mask] = node.args;
    return hasDivergentDerivative(node.body, isDivergent || (mask.varies && mask.kind !== 'alive'));
  });
}
