// Shaders with probes, for the debugger. A probe must not change how anything rounds, and Mesa's rules look at how often
// a value is used and at how long a branch or a loop is. So probes, and whatever only they need, are set aside while the
// shader is optimised, and put back afterwards. The result is the very graph that draws, with more nodes between its own.
import { compileProgram } from '../compile.ts';
import type { Program, Stage } from '../glsl/index.ts';
import type { Graph } from '../ir/graph.ts';
import { forEachNode, type Node } from '../ir/node.ts';
import { findDivergence } from '../passes/divergence.ts';
import type { Lowerings } from '../rounding/order.ts';
import type { Site } from './sites.ts';
import { StepLowering } from './step-lowering.ts';
import { VariableLowering, type VariableWatch } from './variable-lowering.ts';

export type { Site } from './sites.ts';
export { MOST_COMPONENTS } from './step-lowering.ts';
export { NoSuchVariable, type VariableWatch } from './variable-lowering.ts';

/** Puts what was set aside back in its place, as far as a probe needs it. */
function restoreAside(graph: Graph): void {
  const placed = new Set<Node>();
  const opened = (body: readonly Node[], isAside: boolean, into: Node[] = []): Node[] => {
    for (const node of body) {
      if (node.kind === 'aside') opened(node.detail as Node[], true, into);
      // Nothing in a guard that was set aside has an effect, so it can run in any case.
      else if (isAside && node.body !== null) opened(node.body, true, into);
      else if (node.replacement === null) {
        node.isAside = isAside;
        node.body &&= opened(node.body, false);
        placed.add(node);
        into.push(node);
      }
    }
    return into;
  };
  graph.body = opened(graph.body, false);

  // A set's iterator also meets what is added on the way.
  const needed = new Set([...placed].filter(({ kind }) => kind === 'probe'));
  for (const { args, isAside } of needed) {
    if (!isAside) continue;
    args.forEach(({ current }, at) => {
      // A branch that no lane can take has been removed, with all that it made.
      needed.add((args[at] = placed.has(current) || current.known !== undefined ? current : graph.zero));
    });
  }
  const kept = (body: Node[]): Node[] => body.filter((node) => !node.isAside || needed.has(node));
  graph.body = kept(graph.body);
  forEachNode(graph.body, (node) => (node.body &&= kept(node.body)));
  findDivergence(graph);
}

/** Gives a copy of the program, whose routines have the probes of one stage's lowering. */
function probedCopy(program: Program, stage: Stage, lowering: Lowerings[Stage]): Program {
  const copy = { ...program };
  restoreAside(compileProgram(copy, { [stage]: lowering })[stage].graph);
  return copy;
}

/** With a probe at every step of one stage. */
export function withStepProbes(program: Program, stage: Stage): { program: Program; sites: readonly Site[] } {
  const sites: Site[] = [];
  return { program: probedCopy(program, stage, (...args) => new StepLowering(sites, ...args)), sites };
}

/** With probes on one variable of the fragment shader, which has so many components. Throws `NoSuchVariable`. */
export function withVariableProbes(program: Program, watch: VariableWatch): { program: Program; components: number } {
  let lowering!: VariableLowering;
  const probed = probedCopy(program, 'fragment', (...args) => (lowering = new VariableLowering(watch, ...args)));
  return { program: probed, components: lowering.componentsFound() };
}
