// A segment of the heap that setup fills: primitive records from its start, and clipped vertices from its end.
import type { HeapViews } from '../../core/layouts/layout.ts';
import { PRIMITIVE, SUBPIXEL_BITS, SUBPIXELS } from '../../core/layouts/records.ts';
import { MAX_CORNERS, MAX_NEW_VERTICES, type VertexStore } from './clip.ts';
import type { Bounds, GeometrySettings } from './settings.ts';

const RECORD = PRIMITIVE.size >> 2;
const BOUNDS = PRIMITIVE.bounds >> 2;
const CORNERS_X = PRIMITIVE.cornersX >> 2;
const CORNERS_Y = PRIMITIVE.cornersY >> 2;
const VERTICES = PRIMITIVE.vertices >> 2;
const PROVOKING = PRIMITIVE.provoking >> 2;
const DRAW = PRIMITIVE.draw >> 2;
const FRONT_FACING = PRIMITIVE.frontFacing >> 2;

/** The first pixel whose sample is at or past a snapped coordinate. */
function firstPixel(snapped: number): number {
  return (snapped + SUBPIXELS - 1) >> SUBPIXEL_BITS;
}

/** Positions and sizes are in words of the heap. */
export class PrimitiveBuffer implements VertexStore {
  /** Just past the last primitive. */
  end: number;
  private lowestVertex: number;

  // Of the draw that is being set up.
  drawAddress = 0;
  vertexWords = 0;
  interpolated = 0;
  /** The most vertices that setup can add to those that clipping makes of one primitive. */
  spareVertices = 0;
  /** While tracing: hears of the corners that clipping has left of a line or a triangle. */
  onClipped: ((corners: Int32Array, count: number) => void) | null = null;

  constructor(
    readonly views: HeapViews,
    readonly start: number,
    words: number,
  ) {
    this.end = start;
    this.lowestVertex = start + words;
  }

  /** Whether the worst that clipping can make of one more primitive would not fit. */
  get isFull(): boolean {
    return (
      this.lowestVertex - this.end < MAX_CORNERS * RECORD + (MAX_NEW_VERTICES + this.spareVertices) * this.vertexWords
    );
  }

  newVertex(): number {
    return (this.lowestVertex -= this.vertexWords);
  }

  /**
   * Adds a primitive with the given extent in subpixels, and returns its record; or -1 if no sample that may be drawn
   * lies in that extent. This is the fill rule for upright and level edges: left and bottom are inside.
   */
  add(settings: GeometrySettings, minX: number, minY: number, maxX: number, maxY: number): number {
    const { region, topEdgeOwns, sampleReach } = settings;
    const left = Math.max(firstPixel(minX - sampleReach), region.left);
    const right = Math.min(firstPixel(maxX + sampleReach), region.right);
    const bottom = Math.max(firstPixel(minY - sampleReach + topEdgeOwns), region.bottom);
    const top = Math.min(firstPixel(maxY + sampleReach + topEdgeOwns), region.top);
    return left < right && bottom < top ? this.append(left, bottom, right, top) : -1;
  }

  /** Adds the parallelogram that reaches from a line as far as (leftX, leftY) on its left and on its right. */
  addParallelogram(
    settings: GeometrySettings,
    x0: number,
    y0: number,
    x1: number,
    y1: number,
    leftX: number,
    leftY: number,
  ): number {
    const padX = Math.abs(leftX);
    const padY = Math.abs(leftY);
    const record = this.add(
      settings,
      Math.min(x0, x1) - padX,
      Math.min(y0, y1) - padY,
      Math.max(x0, x1) + padX,
      Math.max(y0, y1) + padY,
    );
    if (record < 0) return record;
    // Going out on the line's left and coming back on its right is clockwise.
    this.setCorner(record, 0, x0 + leftX, y0 + leftY);
    this.setCorner(record, 1, x1 + leftX, y1 + leftY);
    this.setCorner(record, 2, x1 - leftX, y1 - leftY);
    this.setCorner(record, 3, x0 - leftX, y0 - leftY);
    return record;
  }

  /** Adds a rectangle of whole pixels. */
  addRectangle({ left, bottom, right, top }: Bounds): void {
    const record = this.append(left, bottom, right, top);
    this.setRectangle(record, left * SUBPIXELS, bottom * SUBPIXELS, right * SUBPIXELS, top * SUBPIXELS);
  }

  setCorner(record: number, corner: number, x: number, y: number): void {
    const { i32 } = this.views;
    i32[record + CORNERS_X + corner] = x;
    i32[record + CORNERS_Y + corner] = y;
  }

  setRectangle(record: number, minX: number, minY: number, maxX: number, maxY: number): void {
    this.setCorner(record, 0, minX, minY);
    this.setCorner(record, 1, minX, maxY);
    this.setCorner(record, 2, maxX, maxY);
    this.setCorner(record, 3, maxX, minY);
  }

  setVertices(record: number, a: number, b: number, c: number, provoking: number, frontFacing: boolean): void {
    const { i32 } = this.views;
    i32[record + VERTICES] = a << 2;
    i32[record + VERTICES + 1] = b << 2;
    i32[record + VERTICES + 2] = c << 2;
    i32[record + PROVOKING] = provoking << 2;
    i32[record + FRONT_FACING] = frontFacing ? -1 : 0;
  }

  private append(left: number, bottom: number, right: number, top: number): number {
    const { i32 } = this.views;
    const record = this.end;
    this.end = record + RECORD;
    i32[record + BOUNDS] = left;
    i32[record + BOUNDS + 1] = bottom;
    i32[record + BOUNDS + 2] = right;
    i32[record + BOUNDS + 3] = top;
    i32[record + DRAW] = this.drawAddress;
    return record;
  }
}
