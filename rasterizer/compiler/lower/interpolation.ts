// interpolateAtCentroid, interpolateAtSample and interpolateAtOffset (OES_shader_multisample_interpolation).
import type { Program, Variable } from '../glsl/index.ts';
import type { Graph } from '../ir/graph.ts';
import type { InterpolationCall, Values } from '../ir/node.ts';
import { range } from './linear-algebra.ts';

const PLACES: Record<string, InterpolationCall['at'] | undefined> = {
  interpolateAtCentroid: 'centroid',
  interpolateAtSample: 'sample',
  interpolateAtOffset: 'offset',
};

export const isInterpolation = (name: string): boolean => name in PLACES;

/** A whole input, taken at another place. `where` is the sample or the offset. Parts that go unused are dead code. */
export function interpolate(graph: Graph, program: Program, name: string, input: Variable, where: Values): Values {
  const first = program.varyings.offsets.get(input) as number;
  const at = PLACES[name] as InterpolationCall['at'];
  return range(input.type.components).map((i) => graph.make('interpolate', [...where], { index: first + i, at }));
}
