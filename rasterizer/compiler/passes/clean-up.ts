// The passes that follow every change to a graph. Like all in this folder, they change no result.
import type { Graph } from '../ir/graph.ts';
import { shareSubexpressions } from './common-subexpressions.ts';
import { removeDeadCode } from './dead-code.ts';

export function cleanUp(graph: Graph): void {
  while (shareSubexpressions(graph));
  removeDeadCode(graph);
}
