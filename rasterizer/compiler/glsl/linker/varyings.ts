// Matches the vertex shader's outputs with the fragment shader's inputs, and packs those that are needed.
import type { Diagnostics } from '../diagnostics.ts';
import type { Limits } from '../options.ts';
import type { VaryingRange, Varyings } from '../program.ts';
import { DISTANCE_ARRAYS, type Sampling, type Shader, type Variable } from '../tree.ts';
import { builtIn, byName, declared, distanceArrays, sameType } from './interface.ts';
import { fitsInVectors } from './packing.ts';

/** In GLSL ES 1.00 each of these inputs may be invariant only if its output is (section 4.6.4). */
const INVARIANCE_SOURCES = { gl_FragCoord: 'gl_Position', gl_PointCoord: 'gl_PointSize' };

function checkMatch(output: Variable, input: Variable, version: number, diagnostics: Diagnostics): void {
  const differs = (what: string): void =>
    diagnostics.reportLinkError(`varying '${input.name}' has a different ${what} in each shader`);
  if (!sameType(output.type, input.type, false)) differs('type');
  else if (output.interpolation !== input.interpolation) differs('interpolation');
  if (version === 100 && output.invariant !== input.invariant) differs('invariance');
}

/** The vertex shader's distances, which clipping needs, each with the input that reads it or else with itself. */
function matchDistances(vertex: Shader, fragment: Shader, diagnostics: Diagnostics): Map<Variable, Variable> {
  const readers = new Map(distanceArrays(vertex).map((output) => [output, output]));
  for (const input of distanceArrays(fragment)) {
    const output = builtIn(vertex, input.name);
    const [written, read] = [output?.type.components ?? 0, input.type.components];
    if (output !== undefined && written === read) readers.set(output, input);
    else {
      const sizes = `${written} in the vertex shader and ${read} in the fragment shader`;
      diagnostics.reportLinkError(`the size of ${input.name} is ${sizes}; redeclare it with one size in both`);
    }
  }
  return readers;
}

/** The input's qualifiers decide, since the output's `centroid` and `sample` may differ from them. */
function layOut(vertex: Shader, readers: ReadonlyMap<Variable, Variable>): Varyings {
  const offsets = new Map<Variable, number>();
  const counts = { smooth: 0, noperspective: 0, flat: 0 };
  const sampling: Sampling[] = [];
  for (const interpolation of ['smooth', 'noperspective', 'flat'] as const) {
    for (const [output, input] of readers) {
      if (input.interpolation !== interpolation) continue;
      const offset = counts.smooth + counts.noperspective + counts.flat;
      offsets.set(output, offset).set(input, offset);
      counts[interpolation] += output.type.components;
      while (sampling.length < counts.smooth + counts.noperspective) sampling.push(input.sampling);
    }
  }
  const rangeOf = (name: string): VaryingRange => {
    const output = builtIn(vertex, name);
    return { offset: (output && offsets.get(output)) ?? 0, count: output?.type.components ?? 0 };
  };
  const [clipDistances, cullDistances] = DISTANCE_ARRAYS.map(rangeOf);
  return { ...counts, sampling, clipDistances, cullDistances, offsets };
}

export function linkVaryings(
  vertex: Shader,
  fragment: Shader,
  captured: readonly Variable[],
  limits: Limits,
  diagnostics: Diagnostics,
): Varyings {
  for (const [input, output] of Object.entries(INVARIANCE_SOURCES)) {
    if (builtIn(fragment, input)?.invariant && !builtIn(vertex, output)?.invariant) {
      diagnostics.reportLinkError(`${input} can be invariant only if ${output} is`);
    }
  }
  const outputs = byName(declared(vertex, 'out'));
  /** Each output that is needed, with the input that reads it, or with itself if it is only captured. */
  const readers = new Map<Variable, Variable>();
  for (const input of declared(fragment, 'in')) {
    const output = outputs.get(input.name);
    if (output !== undefined) {
      checkMatch(output, input, vertex.version, diagnostics);
      if (fragment.active.has(input)) readers.set(output, input);
    } else if (fragment.staticallyUsed.has(input))
      diagnostics.reportLinkError(`varying '${input.name}' is not declared in the vertex shader`);
  }
  const distances = matchDistances(vertex, fragment, diagnostics);
  const distanceCount = [...distances.keys()].reduce((sum, { type }) => sum + type.components, 0);
  const vectors = limits.maxVaryingVectors - Math.ceil(distanceCount / 4);
  if (!fitsInVectors([...readers.keys()], vectors)) {
    diagnostics.reportLinkError(`the varyings do not fit in ${vectors} vectors`);
  }
  for (const [output, input] of distances) readers.set(output, input);
  for (const output of captured) if (!readers.has(output)) readers.set(output, output);
  return layOut(vertex, readers);
}
