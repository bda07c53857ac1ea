// GLSL to four-lane SIMD code. glsl/ makes a typed tree of the source. lower/ gives its meaning as a graph of scalar
// operations, which ir/ defines. passes/ makes the graph smaller, and emit/ builds it into a routine with wasm/.
// rounding/ holds all that makes the last bits of results equal to Mesa's, and can be skipped on a first reading.
import { MAX_DRAW_BUFFERS } from '../core/layouts/limits.ts';
import { compileProgram } from './compile.ts';
import { costOf, fitsWaves } from './emit/cost.ts';
import { emitGraph } from './emit/emit.ts';
import type { FragmentOutputs, Invocations, Program, ShaderEnvironment, VertexOutputs } from './environment.ts';
import type { Stage, Variable } from './glsl/index.ts';
import { forEachNode, type InterpolationCall } from './ir/node.ts';
import { type Float4, Int4 } from './wasm/index.ts';

export type * from './environment.ts';
export { compileProgram };
export { iterationBound } from './emit/iteration-bound.ts';
export { SHADER_LIMITS, ShaderTooLarge } from './limits.ts';

interface Emitted {
  readonly written: ReadonlyMap<Variable, Int4[]>;
  readonly discarded: Int4;
  builtIn(name: string): Float4[] | undefined;
}

function emitStage(program: Program, stage: Stage, invocations: Invocations): Emitted {
  const shader = compileProgram(program)[stage];
  const { outputs, discarded } = emitGraph(shader.graph, invocations);
  const written = new Map(
    [...shader.outputs].map(([variable, at]) => [variable, outputs.slice(at, at + variable.type.components)]),
  );
  const builtIn = (name: string): Float4[] | undefined =>
    [...written].find(([variable]) => variable.name === name)?.[1].map((value) => value.asFloat4());
  return { written, discarded, builtIn };
}

export function emitVertexShader(program: Program, environment: ShaderEnvironment): VertexOutputs {
  const { written, builtIn } = emitStage(program, 'vertex', { environment, covered: Int4.of(-1) });
  const { smooth, noperspective, flat, offsets } = program.varyings;
  const varyings = new Array<Int4>(smooth + noperspective + flat).fill(Int4.of(0));
  for (const [variable, values] of written) {
    const offset = offsets.get(variable);
    if (offset !== undefined) varyings.splice(offset, values.length, ...values);
  }
  const position = builtIn('gl_Position') ?? new Array<Float4>(4).fill(Int4.of(0).asFloat4());
  return { position, pointSize: builtIn('gl_PointSize')?.[0], varyings };
}

const padded = (components: Int4[]): Int4[] => [0, 1, 2, 3].map((at) => components.at(at) ?? Int4.of(0));

function fragmentOutputs(program: Program, { written, discarded, builtIn }: Emitted): FragmentOutputs {
  const colors = new Array<Int4[] | undefined>(MAX_DRAW_BUFFERS).fill(undefined);
  for (const { variable, type, location, size, broadcast } of program.outputs) {
    // An output that the shader never names leaves its pixels alone, as on the reference.
    if (!program.fragment.staticallyUsed.has(variable)) continue;
    const values = written.get(variable) ?? [];
    for (let element = 0; element < size; element++) {
      colors[location + element] = padded(values.slice(element * type.rows, (element + 1) * type.rows));
    }
    if (broadcast) colors.fill(colors[location]);
  }
  const second = program.secondaryOutput && (written.get(program.secondaryOutput.variable) ?? []);
  return {
    colors,
    secondary: second && padded(second),
    depth: builtIn('gl_FragDepth')?.[0],
    sampleMask: builtIn('gl_SampleMask')?.[0].asInt4(),
    discarded,
  };
}

export function emitFragmentShader(program: Program, invocations: Invocations): FragmentOutputs {
  return fragmentOutputs(program, emitStage(program, 'fragment', invocations));
}

/** The places in the list of varyings that the fragment shader reads. */
export function varyingsRead(program: Program): Set<number> {
  const read = new Set<number>();
  forEachNode(compileProgram(program).fragment.graph.body, ({ kind, detail }) => {
    if (kind === 'input') read.add(detail as number);
    if (kind === 'interpolate') read.add((detail as InterpolationCall).index);
  });
  return read;
}

/** Roughly how many instructions the fragment shader has, and whether it may run in waves. */
export function fragmentShaderSize(program: Program): { cost: number; fitsWaves: boolean } {
  const { body } = compileProgram(program).fragment.graph;
  return { cost: costOf(body), fitsWaves: fitsWaves(body) };
}
