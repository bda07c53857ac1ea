// A segment of the heap that setup fills: primitive records from its start, and clipped vertices from its end.
import type { HeapViews } from '../../core/layouts/layout.ts';
import { PRIMITIVE, SUBPIXELS } from '../../core/layouts/records.ts';
import { MAX_CORNERS, MAX_NEW_VERTICES, type VertexStore } from './clip.ts';
import type { GeometryRoutines } from './geometry-routines.ts';
import type { Bounds } from './settings.ts';

const RECORD = PRIMITIVE.size >> 2;

/** Positions and sizes are in words of the heap. */
export class PrimitiveBuffer implements VertexStore {
  readonly views: HeapViews;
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

  /** `routines` are those of the thread that fills it. */
  constructor(
    readonly routines: GeometryRoutines,
    readonly start: number,
    words: number,
  ) {
    this.views = routines.views;
    this.end = start;
    this.lowestVertex = start + words;
  }

  /** How many more primitives fit, even if clipping makes the worst of the last one. */
  get room(): number {
    const worst = MAX_CORNERS * RECORD + (MAX_NEW_VERTICES + this.spareVertices) * this.vertexWords;
    return Math.floor((this.lowestVertex - this.end - worst) / RECORD) + 1;
  }

  get isFull(): boolean {
    return this.room <= 0;
  }

  newVertex(): number {
    return (this.lowestVertex -= this.vertexWords);
  }

  /** Adds a rectangle of whole pixels. */
  addRectangle({ left, bottom, right, top }: Bounds): void {
    const { i32 } = this.views;
    const [x0, y0, x1, y1] = [left, bottom, right, top].map((pixel) => pixel * SUBPIXELS);
    i32.set([x0, x0, x1, x1], this.end + (PRIMITIVE.cornersX >> 2));
    i32.set([y0, y1, y1, y0], this.end + (PRIMITIVE.cornersY >> 2));
    i32.set([left, bottom, right, top], this.end + (PRIMITIVE.bounds >> 2));
    i32[this.end + (PRIMITIVE.draw >> 2)] = this.drawAddress;
    this.end += RECORD;
  }
}
