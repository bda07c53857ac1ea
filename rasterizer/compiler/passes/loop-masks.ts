// When all lanes leave a loop together, its mask of active lanes is full in every pass, and the selects on it can go.
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Node } from '../ir/node.ts';
import { findDivergence } from './divergence.ts';

/** Returns whether any mask was dropped. */
export function dropLoopMasks(graph: Graph): boolean {
  let changed = false;
  const loops: Node[] = [];
  forEachNode(graph.body, (node) => node.kind === 'loop' && loops.push(node));
  if (loops.length > 0) findDivergence(graph);
  for (const loop of loops) {
    const [again] = loop.args;
    for (const node of loop.body as Node[]) {
      if (node.kind !== 'carried' || node.varies || node.args[0] !== graph.true) continue;
      if (again !== node.args[1] && !(again.kind === 'and' && again.args.includes(node.args[1]))) continue;
      node.replacement = graph.true;
      changed = true;
    }
  }
  return changed;
}
