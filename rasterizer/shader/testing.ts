// For tests: runs a fragment shader by itself, with no rasterizer around it.
import { compileShader, linkProgram, type Program, type Shader, type Stage } from '../glsl/index.ts';
import { buildRoutine, createMemory, instantiate, Int, Int4, Pointer, transpose, type Vector } from '../wasm/index.ts';
import { emitFragmentShader, type Sampler } from './index.ts';

/** Each invocation has the inputs `a`, `b` and `c`, of four floats each, and the output `o`. */
export const VERTEX = `#version 300 es
layout(location = 0) in vec4 inA; layout(location = 1) in vec4 inB; layout(location = 2) in vec4 inC;
flat out vec4 a, b, c;
void main() { a = inA; b = inB; c = inC; gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }`;

export const fragmentSource = (code: string): string => `#version 300 es
precision highp float; precision highp int;
flat in vec4 a, b, c; out vec4 o;
${code.includes('main(') ? code : `void main() { ${code} }`}`;

const INPUT_FLOATS = 12;
/** Byte addresses. */
const [ENDLESS, UNIFORMS, BLOCK, INPUTS, OUTPUTS, DISCARDS, SCRATCH] = [0, 1, 2, 3, 4, 5, 6].map((page) => page << 16);
const memory = createMemory(160);

export interface Setting {
  readonly vertex?: string;
  /** The words of the default block, and of every uniform block. */
  readonly uniforms?: readonly number[];
  readonly block?: readonly number[];
  readonly covered?: readonly [number, number, number, number];
  readonly sampler?: (slot: number) => Sampler;
}

export interface Result {
  /** Four floats for each invocation. */
  readonly floats: number[][];
  readonly bits: number[][];
  readonly discarded: boolean[];
  readonly endless: boolean;
}

export function linked(vertex: string, fragment: string): Program {
  const compile = (stage: Stage, source: string): Shader => {
    const { shader, log } = compileShader(stage, source, { webgl: 2 });
    if (shader === undefined) throw new Error(log);
    return shader;
  };
  const { program, log } = linkProgram(compile('vertex', vertex), compile('fragment', fragment));
  if (program === undefined) throw new Error(log);
  return program;
}

/** `code` is the body of `main`, or holds it. Each row of `inputs` is one invocation, and four rows are a quad. */
export function run(code: string, inputs: readonly (readonly number[])[], setting: Setting = {}): Result {
  const program = linked(setting.vertex ?? VERTEX, code.startsWith('#version') ? code : fragmentSource(code));
  const inputAt = new Map<number, number>();
  for (const [{ name }, offset] of program.varyings.offsets)
    for (const i of [0, 1, 2, 3]) inputAt.set(offset + i, 'abc'.indexOf(name) * 4 + i);

  const module = buildRoutine('shader', (quad) => {
    let free = SCRATCH;
    const rows = Int4.of(0, 1, 2, 3)
      .add(quad.shl(2).splat())
      .mul(INPUT_FLOATS * 4);
    const environment = {
      uniforms: Pointer.toConstant(Int.of(UNIFORMS)),
      uniformBlock: () => Pointer.toConstant(Int.of(BLOCK)),
      sampler: setting.sampler as (slot: number) => Sampler,
      input: (index: number) => Pointer.toConstant(Int.of(INPUTS + 4 * (inputAt.get(index) as number))).gather(rows),
      builtIn: () => Int4.of(0),
      allocate: (bytes: number) => Pointer.to(Int.of((free += bytes) - bytes)),
      reportEndlessLoop: () => Pointer.to(Int.of(ENDLESS)).store(Int.of(1)),
    };
    const { colors, discarded } = emitFragmentShader(
      program,
      environment,
      Int4.of(...(setting.covered ?? [1, 1, 1, 1])).ne(0),
    );
    transpose(colors[0] as Vector[]).forEach((color, lane) =>
      Pointer.to(quad.shl(6))
        .at(OUTPUTS + 16 * lane)
        .store(color),
    );
    Pointer.to(quad.shl(4)).at(DISCARDS).store(discarded);
  });

  const [floats, words] = [new Float32Array(memory.buffer), new Uint32Array(memory.buffer)];
  words.fill(0, 0, SCRATCH / 4).fill(0xdeadbeef, SCRATCH / 4, SCRATCH / 2);
  floats.set(setting.uniforms ?? [], UNIFORMS / 4);
  floats.set(setting.block ?? [], BLOCK / 4);
  inputs.forEach((row, i) => floats.set(row, INPUTS / 4 + i * INPUT_FLOATS));
  const routine = instantiate(module, memory);
  for (let quad = 0; quad * 4 < inputs.length; quad++) routine(quad);
  const outputs = (view: Float32Array | Uint32Array): number[][] =>
    inputs.map((_, i) => [...view.subarray(OUTPUTS / 4 + 4 * i, OUTPUTS / 4 + 4 * i + 4)]);
  return {
    floats: outputs(floats),
    bits: outputs(words),
    discarded: inputs.map((_, i) => words[DISCARDS / 4 + i] !== 0),
    endless: words[ENDLESS] !== 0,
  };
}
