// Turns the two shaders of a program into optimised graphs, once, however many routines they are built into.
import { planCalls } from './emit/cost.ts';
import type { Program, Stage } from './glsl/index.ts';
import { SHADER_LIMITS, ShaderTooLarge } from './limits.ts';
import type { ShaderGraph } from './lower/shader.ts';
import { shortenCarriedValues } from './passes/carried-values.ts';
import { findDivergence } from './passes/divergence.ts';
import { lowerAndOptimize, type Lowerings } from './rounding/order.ts';

/** It comes after the rewrites, so that capturing changes no rounding. Colours get this as they are written. */
function makeNaNsCanonical({ graph, captured }: ShaderGraph): void {
  graph.cursor = graph.body;
  for (const at of captured) graph.outputs[at] = graph.op('canonical', graph.outputs[at]);
}

const compiled = new WeakMap<Program, Record<Stage, ShaderGraph>>();

/** Throws `ShaderTooLarge` if either shader is past a limit. */
export function compileProgram(program: Program, lowerings: Lowerings = {}): Record<Stage, ShaderGraph> {
  let stages = compiled.get(program);
  if (stages !== undefined) return stages;
  stages = lowerAndOptimize(program, lowerings);
  makeNaNsCanonical(stages.vertex);
  const graphs = [stages.vertex.graph, stages.fragment.graph];
  graphs.forEach(findDivergence);
  graphs.forEach(shortenCarriedValues);
  const limit = SHADER_LIMITS.instructions;
  if (graphs.some(({ body }) => planCalls(body).size > limit)) throw new ShaderTooLarge(limit, 'instructions');
  compiled.set(program, stages);
  return stages;
}
