// Bounds on what the fragment shader is given in each lane: its varyings and its built-in inputs.
import type { Variable } from '../../../rasterizer/compiler/glsl/index.ts';
import type { Leeway, Reach } from '../leeway.ts';
import type { CoverageMap, Primitive } from '../samples/candidates.ts';
import {
  depthAt,
  interpolate,
  inverseWAt,
  type Mixture,
  mixtureAt,
  pointCoordAt,
  unsharedReach,
} from '../samples/interpolation.ts';
import { UNSHARED } from '../shader/derivatives.ts';
import { blank, type Lanes, type Value } from '../shader/lanes.ts';
import { hull, type Interval, perhapsClamped } from '../tolerances.ts';
import type { Varyings } from '../vertices/table.ts';

/** A primitive at a pixel, which it need not cover. */
export interface Lane {
  primitive: Primitive;
  coverageMap: CoverageMap;
  x: number;
  y: number;
}

/** Each is given the pixel's centre. */
const BUILT_IN: Record<string, (lane: Lane, x: number, y: number, leeway: Leeway) => Interval[]> = {
  gl_FragCoord: ({ primitive, coverageMap }, x, y, { reach, precision }) => [
    hull(x),
    hull(y),
    // With multisampling it may be that of a sample.
    perhapsClamped(
      depthAt(primitive, x, y, primitive.reach[coverageMap.isMultisampled ? 'pixel' : reach], coverageMap),
    ),
    inverseWAt(primitive, x, y, primitive.reach[reach], precision),
  ],
  gl_FrontFacing: ({ primitive: { isFront } }) => [isFront === undefined ? [0, 1] : hull(Number(isFront))],
  gl_PointCoord: ({ primitive }, x, y, { reach }) => pointCoordAt(primitive, x, y, primitive.reach[reach]),
};

function builtInOf({ name, type }: Variable, lanes: Lane[], leeway: Leeway): Value {
  const value = Array.from({ length: type.components }, () => blank(2 * lanes.length));
  lanes.forEach((lane, at) =>
    BUILT_IN[name](lane, lane.x + 0.5, lane.y + 0.5, leeway).forEach(([low, high], component) => {
      [value[component][2 * at], value[component][2 * at + 1]] = [low, high];
    }),
  );
  return value;
}

/** `ends` has, for each lane and each of its primitive's vertices, both ends of each of the varying's scalars. */
function interpolated(ends: number[][][], component: number, mixtures: (Mixture | undefined)[]): Lanes {
  const lanes = blank(2 * ends.length);
  mixtures.forEach((mixture, lane) => {
    if (mixture === undefined) lanes[2 * lane] = lanes[2 * lane + 1] = NaN;
    else interpolate(mixture, ends[lane], 2 * component, lanes, 2 * lane);
  });
  return lanes;
}

export function inputsOf(
  lanes: Lane[],
  varyings: ReadonlyMap<number, Varyings>,
  leeway: Leeway,
): (variable: Variable) => Value {
  const vertices = lanes.map(({ primitive }) => primitive.vertices.map(({ cell }) => varyings.get(cell)!));
  const known: Partial<Record<Reach | 'unshared', (Mixture | undefined)[]>> = {};
  const mixturesBy = (kind: keyof typeof known): (Mixture | undefined)[] =>
    (known[kind] ??= lanes.map(({ primitive, coverageMap, x, y }) => {
      const reach =
        kind === 'unshared'
          ? unsharedReach(primitive, x + 0.5, y + 0.5, primitive.reach[leeway.reach])
          : primitive.reach[kind];
      return mixtureAt(primitive, x + 0.5, y + 0.5, reach, leeway.precision, coverageMap.extent);
    }));

  return (variable) => {
    if (variable.builtIn) return builtInOf(variable, lanes, leeway);
    const { name, type, interpolation, sampling } = variable;
    // WebGL starts a varying that the vertex shader does not write at zero.
    const zeros = blank(2 * type.components).fill(0);
    const ends = vertices.map((corners) => corners.map((corner) => corner.get(name) ?? zeros));
    const isCentroid = sampling === 'centroid' && lanes[0].coverageMap.isMultisampled;
    return Array.from({ length: type.components }, (_, component) => {
      if (interpolation === 'flat')
        return blank(2 * lanes.length).map((_, at) => ends[at >> 1].at(-1)![2 * component + (at & 1)]);
      const scalar = interpolated(ends, component, mixturesBy(isCentroid ? 'pixel' : leeway.reach));
      if (!isCentroid && leeway.reach !== 'rounding')
        UNSHARED.set(scalar, () => interpolated(ends, component, mixturesBy('unshared')));
      return scalar;
    });
  };
}
