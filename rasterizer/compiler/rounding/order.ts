// The order of the passes, which is the reference's, because it decides how a shader rounds.
import type { Graph } from '../ir/graph.ts';
import { tidy } from '../passes/common-subexpressions.ts';
import { dropLoopMasks, unrollLoops } from './graph/unroll.ts';
import { expandMixes } from './graph/mix.ts';
import { rewrite } from './graph/rewrite.ts';
import { LATE_RULES, RULES } from './graph/rules.ts';

/** Rounds times nodes. Real shaders settle well within it, and stopping early changes only last bits. */
const MAX_WORK = 600_000;

export function optimize(graph: Graph): void {
  tidy(graph);
  for (let round = 0, changed = true; changed && round * graph.size < MAX_WORK; round++) {
    changed = false;
    const passes = [
      () => rewrite(graph, RULES),
      () => round === 0 && expandMixes(graph),
      () => unrollLoops(graph),
      () => dropLoopMasks(graph),
    ];
    for (const pass of passes) {
      if (!pass()) continue;
      changed = true;
      tidy(graph);
    }
  }
}

export function finish(graph: Graph): void {
  if (rewrite(graph, LATE_RULES)) tidy(graph);
}
