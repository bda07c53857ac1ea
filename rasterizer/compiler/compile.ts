// Turns the two shaders of a program into optimised graphs, once, however many routines they are built into.
import { planCalls } from './emit/cost.ts';
import type { BuiltInInput } from './environment.ts';
import { componentBases, type NumericType, type Program, type Shader, type Variable } from './glsl/index.ts';
import type { Graph } from './ir/graph.ts';
import { DEFAULT_BLOCK, type Node } from './ir/node.ts';
import { SHADER_LIMITS, ShaderTooLarge } from './limits.ts';
import { markExact } from './rounding/invariance.ts';
import { range } from './lower/linear-algebra.ts';
import { Lowering } from './lower/lower.ts';
import { keepPackedBits } from './lower/packed-bits.ts';
import { findVariation } from './passes/common-subexpressions.ts';
import { finish, optimize } from './rounding/order.ts';

export interface CompiledShader {
  readonly graph: Graph;
  /** Where each output variable starts among the graph's outputs. */
  readonly outputs: ReadonlyMap<Variable, number>;
  /** Which of the graph's outputs are floats that transform feedback stores, where the bits of a NaN would show. */
  readonly captured: readonly number[];
}

function readInput({ graph, program, stage }: Lowering, variable: Variable): Node[] {
  const { type, name } = variable;
  const first =
    stage === 'vertex'
      ? program.attributes.find((attribute) => attribute.variable === variable)?.location
      : program.varyings.offsets.get(variable);
  return range(type.components).map((component) => {
    if (variable.builtIn) return graph.make('builtIn', [], { name: name as BuiltInInput, component });
    if (first === undefined) return graph.zero;
    if (stage === 'fragment') return graph.make('input', [], first + component);
    const { rows } = type as NumericType;
    return graph.make('input', [], 4 * (first + Math.floor(component / rows)) + (component % rows));
  });
}

function lower(program: Program, shader: Shader): CompiledShader {
  const lowering = new Lowering(program, shader.stage);
  const { graph, places } = lowering;
  const variables = shader.interface.filter((variable) => shader.active.has(variable));
  for (const variable of variables) {
    if (variable.storage === 'out') places.declare(variable);
    else if (variable.storage === 'in' || variable.builtIn) places.declare(variable, readInput(lowering, variable));
  }
  lowering.run(shader.globals);
  lowering.call(shader.main, []);

  const outputs = new Map<Variable, number>();
  const captures = shader.stage === 'vertex' && program.transformFeedback.varyings.length > 0;
  const floats: number[] = [];
  for (const variable of variables) {
    if (variable.storage !== 'out') continue;
    if (shader.stage === 'vertex' && !variable.builtIn && !program.varyings.offsets.has(variable)) continue;
    const values = places.read(places.of(variable));
    if (variable.invariant) markExact(values);
    outputs.set(variable, graph.outputs.length);
    if (captures)
      componentBases(variable.type).forEach((base, i) => base === 'float' && floats.push(graph.outputs.length + i));
    graph.outputs.push(...values);
  }
  const packed = keepPackedBits(
    graph,
    floats.map((at) => graph.outputs[at]),
  );
  graph.spend(0);
  return { graph, outputs, captured: floats.filter((at) => !packed.includes(graph.outputs[at])) };
}

/**
 * A varying that is a constant or a plain uniform is not interpolated, which would round it. Of varyings with the same
 * value, the fragment shader reads only one.
 */
function forwardVaryings(program: Program, vertex: CompiledShader, fragment: Graph): boolean {
  const inputs = new Map(fragment.body.filter(({ kind }) => kind === 'input').map((node) => [node.detail, node]));
  const { smooth, centroid } = program.varyings;
  const firstWithValue = new Map<string, Node>();
  const forwarded: Node[] = (fragment.cursor = []);
  for (const [variable, start] of vertex.outputs) {
    const offset = program.varyings.offsets.get(variable);
    const { type } = variable;
    if (offset === undefined || type.kind !== 'numeric' || type.columns > 1) continue;
    for (const component of range(type.components)) {
      const input = inputs.get(offset + component);
      const value = vertex.graph.outputs[start + component];
      if (input === undefined) continue;
      const key = `${value.id} ${offset < smooth} ${offset < smooth + centroid}`;
      const word = value.kind === 'uniform' ? value.args[0].known : undefined;
      if (value.known !== undefined) input.replacement = fragment.bits(value.known);
      else if (word !== undefined && value.detail === DEFAULT_BLOCK)
        input.replacement = fragment.make('uniform', [fragment.bits(word)], value.detail);
      else input.replacement = firstWithValue.get(key) ?? null;
      if (input.replacement === null) firstWithValue.set(key, input);
    }
  }
  fragment.body = [...forwarded, ...fragment.body];
  return [...inputs.values()].some(({ replacement }) => replacement !== null);
}

/** It comes after the rewrites, so that capturing changes no rounding. Colours get this as they are written. */
function makeNaNsCanonical({ graph, captured }: CompiledShader): void {
  graph.cursor = graph.body;
  for (const at of captured) graph.outputs[at] = graph.op('canonical', graph.outputs[at]);
}

const compiled = new WeakMap<Program, Record<Shader['stage'], CompiledShader>>();

/** Throws `ShaderTooLarge` if either shader is past a limit. */
export function compileProgram(program: Program): Record<Shader['stage'], CompiledShader> {
  let stages = compiled.get(program);
  if (stages !== undefined) return stages;
  stages = { vertex: lower(program, program.vertex), fragment: lower(program, program.fragment) };
  const graphs = [stages.vertex.graph, stages.fragment.graph];
  graphs.forEach(optimize);
  if (forwardVaryings(program, stages.vertex, stages.fragment.graph)) optimize(stages.fragment.graph);
  graphs.forEach(finish);
  makeNaNsCanonical(stages.vertex);
  graphs.forEach(findVariation);
  const limit = SHADER_LIMITS.instructions;
  if (graphs.some(({ body }) => planCalls(body).size > limit)) throw new ShaderTooLarge(limit, 'instructions');
  compiled.set(program, stages);
  return stages;
}
