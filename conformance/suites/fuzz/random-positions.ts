// Random vertex positions: anywhere, on the places where rounding decides, and across the clip planes.

import { COMPONENT_TYPES, type AttributeArray } from '../kit/attributes.ts';
import { toClip } from '../kit/painter.ts';
import { times, type Random } from '../kit/random.ts';

/** Each moves a window coordinate to a nearby place of its kind. */
const GRIDS = {
  free: (coordinate: number): number => coordinate,
  pixelCentres: (coordinate: number): number => Math.floor(coordinate) + 0.5,
  quarterPixels: (coordinate: number): number => Math.round(coordinate * 4) / 4,
  /** Halfway between two of the 256 subpixel positions, beside a pixel centre. */
  subpixelTies: (coordinate: number): number =>
    Math.floor(coordinate) + 0.5 + (Math.floor((coordinate % 1) * 4) - 1.5) / 256,
};

/** Positions in clip coordinates, for a viewport of the given size. */
export function randomPositions(
  random: Random,
  count: number,
  width: number,
  height: number,
  triangles: boolean,
  mayBeCompact = true,
): AttributeArray {
  const kind = random.weighted({ window: 14, clipSpace: 5, compact: mayBeCompact ? 2 : 0 });
  if (kind === 'clipSpace') return { values: times(count, () => clipSpaceVertex(random).map(Math.fround)) };
  if (kind === 'compact') return compactPositions(random, count);

  // Lines in real scenes seldom end on ties, and triangles in 2D scenes often do.
  const grid = random.weighted({ free: triangles ? 6 : 36, pixelCentres: 1, quarterPixels: 1, subpixelTies: 1 });
  const overhang = random.pick([0, 0, 0.1, 0.5]);
  const perspective = random.chance(0.5);
  const levelDepth = random.chance(0.15) ? random.pick([0.25, 0.5, 0.75]) : undefined;
  // The chance that a vertex stays close to the one before, which makes slivers and tiny primitives.
  const closeness = random.pick([0, 0, 0, 0.3]);
  let [x, y] = [width / 2, height / 2];
  const values = times(count, () => {
    const close = random.chance(closeness);
    x = close ? x + random.between(-1.5, 1.5) : width * random.between(-overhang, 1 + overhang);
    y = close ? y + random.between(-1.5, 1.5) : height * random.between(-overhang, 1 + overhang);
    const depth = levelDepth ?? random.between(-overhang / 2, 1 + overhang / 2);
    // A power of two divides out exactly, so a tie stays a tie.
    const w = !perspective ? 1 : grid === 'free' ? random.between(0.3, 4) : random.pick([0.5, 1, 2, 4]);
    return toClip([GRIDS[grid](x), GRIDS[grid](y), depth, w], width, height).map(Math.fround);
  });
  return { values: perspective ? values : values.map((vertex) => vertex.slice(0, 3)) };
}

function clipSpaceVertex(random: Random): number[] {
  const place = random.weighted({ inFront: 14, behind: 3, atInfinity: 1, onAPlane: 1, farOut: 1 });
  const w = random.between(0.2, 3);
  const reach = place === 'farOut' ? 50 : 1.4;
  const vertex = [...times(3, () => random.between(-reach, reach) * w), w];
  if (place === 'behind') vertex[3] = -w / 2;
  if (place === 'atInfinity') vertex[3] = 0;
  if (place === 'onAPlane') vertex[random.integer(0, 2)] = random.pick([-w, w]);
  return vertex;
}

/** Positions in the small formats that meshes are shipped in. */
function compactPositions(random: Random, count: number): AttributeArray {
  const type = random.pick(['BYTE', 'SHORT', 'HALF_FLOAT']);
  const [low, high] = COMPONENT_TYPES[type].range;
  const size = random.integer(2, 3);
  const component = (): number =>
    type === 'HALF_FLOAT' ? Math.fround(random.between(low, high)) : random.integer(low, high);
  return { type, normalized: true, values: times(count, () => times(size, component)) };
}

/** A mild distortion with some perspective, which keeps most of the clip volume in view. */
export function randomMatrix(random: Random): number[] {
  return times(16, (entry) => Math.fround((entry % 5 === 0 ? 1 : 0) + random.between(-0.25, 0.25)));
}
