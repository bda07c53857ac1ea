// Matches the vertex shader's outputs with the fragment shader's inputs, and packs those that are needed.
import type { Diagnostics } from '../diagnostics.ts';
import type { Limits } from '../options.ts';
import type { Varyings } from '../program.ts';
import type { Shader, Variable } from '../tree.ts';
import { builtIn, byName, declared, sameType } from './interface.ts';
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
  if (!fitsInVectors([...readers.keys()], limits.maxVaryingVectors)) {
    diagnostics.reportLinkError(`the varyings do not fit in ${limits.maxVaryingVectors} vectors`);
  }
  for (const output of captured) if (!readers.has(output)) readers.set(output, output);

  const offsets = new Map<Variable, number>();
  const counts = { smooth: 0, centroid: 0, flat: 0 };
  for (const group of ['smooth', 'centroid', 'flat'] as const) {
    for (const [output, input] of readers) {
      if (group !== (input.interpolation === 'flat' ? 'flat' : input.centroid ? 'centroid' : 'smooth')) continue;
      const offset = counts.smooth + counts.centroid + counts.flat;
      offsets.set(output, offset).set(input, offset);
      counts[group] += output.type.components;
    }
  }
  return { ...counts, offsets };
}
