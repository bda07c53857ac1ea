// Snapping: window coordinates become whole numbers of subpixels, so that coverage is exact arithmetic.
// Half a pixel comes off, which puts the centre of pixel n at exactly n * 256.
import type { GeometrySettings } from '../primitive/settings.ts';

const { fround } = Math;

/** A double this large has no fraction bits, so adding it rounds to the nearest integer, halves to even. */
const ROUNDING_BIAS = 6755399441055744;

/** How triangles snap: halves go to the even neighbour. */
export function snapToEven(coordinate: number, settings: GeometrySettings): number {
  const scaled = fround(coordinate - settings.earlyShift) * settings.gridPerPixel;
  return ((scaled + ROUNDING_BIAS - ROUNDING_BIAS) << settings.gridShift) - settings.lateShift;
}

/** How a point's size snaps: halves go away from zero, unless the rules say otherwise. */
export function snapLength(length: number, settings: GeometrySettings): number {
  const scaled = length * settings.gridPerPixel;
  if (settings.tiesToEven) return (scaled + ROUNDING_BIAS - ROUNDING_BIAS) << settings.gridShift;
  return fround(scaled >= 0 ? scaled + 0.5 : scaled - 0.5) << settings.gridShift;
}

/** How points and lines snap. */
export function snapAway(coordinate: number, settings: GeometrySettings): number {
  return snapLength(fround(coordinate - settings.earlyShift), settings) - settings.lateShift;
}
