// What setup makes of four primitives: their outlines in subpixels, and the pixels that those may cover.
import { Float4, Int4 } from '../../compiler/wasm/index.ts';
import { SUBPIXEL_BITS, SUBPIXELS } from '../../core/layouts/records.ts';
import type { Settings4, Vertex4 } from '../common/geometry-lanes.ts';

export type Corner = readonly [x: Int4, y: Int4];

export interface Shape {
  /** Three or four, clockwise. */
  readonly corners: readonly Corner[];
  /** The three that values are interpolated between. */
  readonly vertices: readonly Vertex4[];
  readonly frontFacing: Int4;
  readonly depthOffset: Float4;
  /** The lanes that have nothing to draw. */
  readonly dropped: Int4;
}

/** A point's or a line's shape, which always faces the front. */
export function flatShape(corners: readonly Corner[], start: Vertex4, end: Vertex4, dropped: Int4): Shape {
  return { corners, vertices: [start, end, end], frontFacing: Int4.of(-1), depthOffset: Float4.of(0), dropped };
}

/** The parallelogram that reaches from a line as far as `toLeft` on its left and on its right. */
export function parallelogram(start: Corner, end: Corner, toLeft: Corner): Corner[] {
  const onLeft = ([x, y]: Corner): Corner => [x.add(toLeft[0]), y.add(toLeft[1])];
  const onRight = ([x, y]: Corner): Corner => [x.sub(toLeft[0]), y.sub(toLeft[1])];
  // Going out on the line's left and coming back on its right is clockwise.
  return [onLeft(start), onLeft(end), onRight(end), onRight(start)];
}

/**
 * Left, bottom, right and top of the pixels that may be drawn and have a sample within the corners' extent.
 * This is the fill rule for upright and level edges: left and bottom are inside.
 */
export function boundsOf(corners: readonly Corner[], settings: Settings4): Int4[] {
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const [minX, minY] = [xs, ys].map((values) => values.reduce((a, b) => a.min(b)));
  const [maxX, maxY] = [xs, ys].map((values) => values.reduce((a, b) => a.max(b)));
  const [reach, topEdgeOwns] = [settings.int('sampleReach'), settings.int('topEdgeOwns')];
  /** The first pixel whose centre is at or past a snapped coordinate plus a margin. */
  const firstPixel = (snapped: Int4, margin: Int4): Int4 => snapped.add(margin.add(SUBPIXELS - 1)).shr(SUBPIXEL_BITS);
  return [
    firstPixel(minX, reach.neg()).max(settings.int('left')),
    firstPixel(minY, topEdgeOwns.sub(reach)).max(settings.int('bottom')),
    firstPixel(maxX, reach).min(settings.int('right')),
    firstPixel(maxY, topEdgeOwns.add(reach)).min(settings.int('top')),
  ];
}
