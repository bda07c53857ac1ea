// GLSL lets a compiler regroup arithmetic and approximate functions (GLSL ES 3.00, sections 5.11 and 4.5.1), and a last
// bit now and then decides a pixel. This folder makes shaders round as they do on the reference, where Mesa compiles
// them. Each file copies one thing that Mesa does. The order decides the result, so it is Mesa's too:
//
//   1. expressions/   Whole sums and products are regrouped, while they are still of vectors and matrices.
//   2. functions/     Built-in functions become scalar operations, by Mesa's formulas.
//   3. graph/         Scalar operations are rewritten, until no rule fits.
//   4. approximations.ts   emit/ takes the code for `sin`, `cos`, `exp2`, `log2` and `pow` from here.
//
// The first two run on each expression as lowering reaches it. They depend on which values are constants, and that is
// known only once the calls and branches before it are lowered.
import type { Program, Stage } from '../glsl/index.ts';
import type { Graph } from '../ir/graph.ts';
import { BUILT_INS } from '../lower/built-ins.ts';
import type { Definitions } from '../lower/library.ts';
import { lowerShader, type ShaderGraph } from '../lower/shader.ts';
import { cleanUp } from '../passes/clean-up.ts';
import { dropLoopMasks } from '../passes/loop-masks.ts';
import { balance } from './expressions/balance.ts';
import { gatherConstants } from './expressions/gather-constants.ts';
import { mergeInlined } from './expressions/inlining.ts';
import { multiplyVectorFirst } from './expressions/matrix-products.ts';
import { RegroupingLowering } from './expressions/regrouping-lowering.ts';
import { type Regroup, rewriteBottomUp } from './expressions/term.ts';
import { foldWholeCalls } from './functions/constant-arguments.ts';
import { FORMULAS } from './functions/formulas.ts';
import { INVERSE_TRIGONOMETRY } from './functions/inverse-trigonometry.ts';
import { SUM_ORDER } from './functions/sum-order.ts';
import { expandMixes } from './graph/mix.ts';
import { rewrite } from './graph/rewrite.ts';
import { LATE_RULES, RULES } from './graph/rules.ts';
import { unrollLoops } from './graph/unroll.ts';
import { forwardVaryings } from './graph/varyings.ts';
import { markExact } from './invariance.ts';

// 1. By now literals.ts, powers.ts and substitution.ts have made the term's operands.

const regroupOnce: Regroup = (library, term, isAssigned) =>
  rewriteBottomUp(library, balance(library, term, isAssigned), [multiplyVectorFirst, gatherConstants]);

/** Mesa regroups each function alone, inlines the calls, and regroups again. */
const regroup: Regroup = (library, term, isAssigned) => {
  const merged = mergeInlined(library, regroupOnce(library, term, isAssigned), regroupOnce);
  return regroupOnce(library, merged, isAssigned);
};

// 2. A later definition of a function takes the place of an earlier one.

const TABLES = [BUILT_INS, SUM_ORDER, FORMULAS, INVERSE_TRIGONOMETRY];
const FUNCTIONS: Definitions = foldWholeCalls(
  TABLES.reduce((all, { scalar, vector }) => ({
    scalar: { ...all.scalar, ...scalar },
    vector: { ...all.vector, ...vector },
  })),
);

// 3.

/** Rounds times nodes. Real shaders settle well within it, and stopping early changes only last bits. */
const MAX_WORK = 600_000;

function optimize(graph: Graph): void {
  cleanUp(graph);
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
      cleanUp(graph);
    }
  }
}

export type LoweringArguments = ConstructorParameters<typeof RegroupingLowering>;

/** For a stage that is to be lowered with probes. */
export type Lowerings = Partial<Record<Stage, (...args: LoweringArguments) => RegroupingLowering>>;

export function lowerAndOptimize(program: Program, lowerings: Lowerings): Record<Stage, ShaderGraph> {
  const lower = (stage: Stage): ShaderGraph => {
    const args: LoweringArguments = [program, stage, FUNCTIONS, regroup];
    return lowerShader(lowerings[stage]?.(...args) ?? new RegroupingLowering(...args));
  };
  const [vertex, fragment] = [lower('vertex'), lower('fragment')];
  for (const shader of [vertex, fragment]) {
    markExact(shader);
    optimize(shader.graph);
  }
  if (forwardVaryings(program, vertex, fragment.graph)) optimize(fragment.graph);
  for (const { graph } of [vertex, fragment]) if (rewrite(graph, LATE_RULES)) cleanUp(graph);
  return { vertex, fragment };
}
