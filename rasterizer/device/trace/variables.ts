// Gives the words of vertex records and probes the names and types that the shaders gave them.
import type { Program, Type } from '../../compiler/glsl/index.ts';
import type { DistancePlane, Plane, Position, TracedVertex, Variables } from '../../core/descriptions/trace.ts';
import { MAX_DISTANCES } from '../../core/layouts/limits.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { float32Value } from '../../core/numbers/small-floats.ts';
import { PLANES } from '../../stages/primitive/clip.ts';
import { FIRST_DISTANCE_BIT } from '../../stages/primitive/distances.ts';
import type { ProbeResult } from './probe-block.ts';

type Words = (index: number) => number;

/** A copy of a vertex record, and the index that it was shaded for. */
export interface ShadedVertex {
  readonly index: number;
  readonly words: Int32Array;
}

function valuesOf(type: Type, words: Words, first: number): number[] {
  if (type.kind === 'struct') return type.fields.flatMap((field) => valuesOf(field.type, words, first + field.offset));
  if (type.kind === 'array') {
    const { element, length } = type;
    return Array.from({ length }, (_, i) => valuesOf(element, words, first + i * element.components)).flat();
  }
  const base = type.kind === 'numeric' ? type.base : 'int';
  return Array.from({ length: type.components }, (_, i) => words(first + i)).map((bits) =>
    base === 'float' ? float32Value(bits) : base === 'uint' ? bits >>> 0 : bits,
  );
}

export function varyingsOf({ varyings }: Program, words: Words): Variables {
  return Object.fromEntries([...varyings.offsets].map(([{ name, type }, at]) => [name, valuesOf(type, words, at)]));
}

/** `words` has four components for each location that the program uses, in the order of the locations. */
export function attributesOf({ attributes }: Program, locations: readonly number[], words: Words): Variables {
  const sorted = locations.toSorted((a, b) => a - b);
  return Object.fromEntries(
    attributes.map(({ name, type, location }) => {
      const word: Words = (i) => words(4 * sorted.indexOf(location + Math.floor(i / type.rows)) + (i % type.rows));
      return [name, valuesOf(type, word, 0)];
    }),
  );
}

export function outputsOf(
  { outputs, secondaryOutput: second, flags }: Program,
  probed: ProbeResult,
  run: number,
): Variables {
  const named: Variables = {};
  for (const { name, type, location, size } of outputs) {
    for (let i = 0; i < size; i++) {
      const values = valuesOf(type, (at) => probed.shaderValue(run, 'colors', at), 4 * (location + i));
      named[size > 1 ? `${name}[${i}]` : name] = values;
    }
  }
  if (second !== undefined)
    named[second.name] = valuesOf(second.type, (at) => probed.shaderValue(run, 'secondary', at), 0);
  if (flags.writesFragDepth) named.gl_FragDepth = [float32Value(probed.shaderValue(run, 'fragDepth'))];
  if (flags.writesSampleMask) named.gl_SampleMask = [probed.shaderValue(run, 'sampleMask')];
  return named;
}

/** The elements of an array of distances whose bits are set. */
export function distancesIn(array: 'Clip' | 'Cull', bits: number): DistancePlane[] {
  const all = Array.from({ length: MAX_DISTANCES }, (_, i): DistancePlane => `gl_${array}Distance[${i}]`);
  return all.filter((_, bit) => (bits & (1 << bit)) !== 0);
}

export function planesIn(outcode: number): Plane[] {
  const sides = PLANES.filter((_, bit) => (outcode & (1 << bit)) !== 0).map(({ name }) => name);
  return [...sides, ...distancesIn('Clip', outcode >> FIRST_DISTANCE_BIT)];
}

function floats(words: Int32Array, field: number, length: number): number[] {
  return Array.from({ length }, (_, i) => float32Value(words[(field >> 2) + i]));
}

export function positionOf(words: Int32Array): Position {
  const outcode = words[VERTEX.outcode >> 2];
  const window = outcode === 0 ? floats(words, VERTEX.window, 3) : null;
  return { clip: floats(words, VERTEX.clip, 4), window, outside: planesIn(outcode) };
}

export function vertexOf(program: Program, { index, words }: ShadedVertex, isPoint: boolean): TracedVertex {
  return {
    index,
    ...positionOf(words),
    ...(isPoint ? { pointSize: floats(words, VERTEX.pointSize, 1)[0] } : {}),
    varyings: varyingsOf(program, (i) => words[(VERTEX.size >> 2) + i]),
  };
}
