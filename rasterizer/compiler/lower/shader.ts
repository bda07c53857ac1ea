// Lowers a whole shader: reads its inputs, runs its global declarations and `main`, and collects its outputs.
import type { BuiltInInput } from '../environment.ts';
import { componentBases, type NumericType, type Variable } from '../glsl/index.ts';
import type { Graph } from '../ir/graph.ts';
import type { Node } from '../ir/node.ts';
import { range } from './linear-algebra.ts';
import type { Lowering } from './lower.ts';
import { keepPackedBits } from './packed-bits.ts';

export interface ShaderGraph {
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
    if (variable.builtIn && first === undefined)
      return graph.make('builtIn', [], { name: name as BuiltInInput, component });
    if (first === undefined) return graph.zero;
    if (stage === 'fragment') return graph.make('input', [], first + component);
    const { rows } = type as NumericType;
    return graph.make('input', [], 4 * (first + Math.floor(component / rows)) + (component % rows));
  });
}

export function lowerShader(lowering: Lowering): ShaderGraph {
  const { graph, places, program, stage } = lowering;
  const shader = program[stage];
  const variables = shader.interface.filter((variable) => shader.active.has(variable));
  for (const variable of variables) {
    // A path that leaves gl_SampleMask unwritten keeps every sample.
    if (variable.name === 'gl_SampleMask') places.declare(variable, [graph.true]);
    else if (variable.storage === 'out') places.declare(variable);
    else if (variable.storage === 'in' || variable.builtIn) places.declare(variable, readInput(lowering, variable));
  }
  lowering.run(shader.globals);
  lowering.call(shader.main, []);

  const outputs = new Map<Variable, number>();
  const captures = stage === 'vertex' && program.transformFeedback.varyings.length > 0;
  const floats: number[] = [];
  for (const variable of variables) {
    if (variable.storage !== 'out') continue;
    if (stage === 'vertex' && !variable.builtIn && !program.varyings.offsets.has(variable)) continue;
    const values = places.read(places.of(variable));
    outputs.set(variable, graph.outputs.length);
    if (captures)
      componentBases(variable.type).forEach((base, i) => base === 'float' && floats.push(graph.outputs.length + i));
    graph.outputs.push(...values);
  }
  const packed = keepPackedBits(
    graph,
    floats.map((at) => graph.outputs[at]),
  );
  graph.countWork(0);
  return { graph, outputs, captured: floats.filter((at) => !packed.includes(graph.outputs[at])) };
}
