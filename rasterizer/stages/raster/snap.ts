// Snapping: window coordinates become whole numbers of subpixels, so that coverage is exact arithmetic.
// Half a pixel comes off, which puts the centre of pixel n at exactly n * 256.
import { Float4, type Int4 } from '../../compiler/wasm/index.ts';
import type { Settings4 } from '../common/geometry-lanes.ts';

/** How triangles snap: halves go to the even neighbour. */
export function snapToEven(coordinate: Float4, settings: Settings4): Int4 {
  const scaled = coordinate.sub(settings.float('earlyShift')).mul(settings.float('gridPerPixel'));
  return scaled.round().toIntOrLowest().shl(settings.gridShift).sub(settings.int('lateShift'));
}

/** How a point's size snaps: halves go away from zero, unless the rules say otherwise. */
export function snapLength(length: Float4, settings: Settings4): Int4 {
  const scaled = length.mul(settings.float('gridPerPixel'));
  const pushedAway = scaled.add(scaled.ge(0).select(Float4.of(0.5), Float4.of(-0.5)));
  return settings.mask('tiesToEven').select(scaled.round(), pushedAway).toIntOrLowest().shl(settings.gridShift);
}

/** How points and lines snap. */
export function snapAway(coordinate: Float4, settings: Settings4): Int4 {
  return snapLength(coordinate.sub(settings.float('earlyShift')), settings).sub(settings.int('lateShift'));
}
