// The budget of loop iterations, which ends a shader that would never end by itself.
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Node } from '../ir/node.ts';
import { SHADER_LIMITS } from '../limits.ts';
import { Int, Variable, when } from '../wasm/index.ts';
import { iterationsOfPass } from './cost.ts';
import { longLoops } from './iteration-bound.ts';
import type { Lanes } from './lanes.ts';

export class Budget {
  private readonly isLong: (loop: Node) => boolean;
  /** Null if all loops are shown to end well within the budget. */
  private iterations: Variable<Int> | null = null;

  constructor(
    graph: Graph,
    private readonly lanes: Lanes,
  ) {
    this.isLong = longLoops(graph, SHADER_LIMITS.helperIterations);
    forEachNode(graph.body, (node) => {
      if (node.kind === 'loop' && this.isLong(node)) this.iterations ??= new Variable(Int.of(0));
    });
  }

  /** Counts a pass of a loop, and gives whether to make the next one that is `wanted`. */
  allows(loop: Node, wanted: Int): Int {
    const { lanes, iterations } = this;
    const [goesOn] = loop.args;
    if (iterations === null) return wanted;
    iterations.value = iterations.value.add(iterationsOfPass(loop.body as Node[]));
    // The fewer things a loop's end depends on, the more of the loop a wave can share.
    if (!goesOn.varies && !this.isLong(loop)) return wanted;
    const hasRealLanes = goesOn.varies ? lanes.valueOf(goesOn).and(lanes.alive).any() : 1;
    const again = new Variable(wanted);
    when(iterations.value.ge(SHADER_LIMITS.helperIterations), () => {
      again.value = wanted.ne(0).and(hasRealLanes);
      when(again.value.and(iterations.value.ge(SHADER_LIMITS.loopIterations)), () => {
        again.value = Int.of(0);
        lanes.invocations.environment.reportEndlessLoop();
      });
    });
    return again.value;
  }
}
