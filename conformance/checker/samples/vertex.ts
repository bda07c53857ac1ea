// A shaded vertex, with its place in the window.
import { POSITION_SIZE } from '../vertices/table.ts';
import { type Box, PIXEL, type Position, positionOf, toWindow, type WindowPoint } from './exact.ts';

export class Vertex {
  /** In its draw's table. */
  readonly cell: number;
  /** The middle of the bounds on gl_Position, and how far from that each component may be. */
  readonly clip: number[] = [];
  readonly error: number[] = [];
  /** The specification leaves the result open if the position is not finite. */
  readonly isFinite: boolean;
  /** Whether it is certain to be on the far plane. */
  readonly isFar: boolean;
  /** Bit n is set if it is outside plane n. The last two planes are near and far. */
  readonly outcode: number = 0;
  /** Present if the vertex is inside the clip volume. */
  readonly window: WindowPoint | undefined;
  /** How far the error moves it in the window, in parts of a pixel, times its w. */
  readonly drift: number;
  readonly pointSize: number;
  readonly sizeError: number;
  #position: Position | undefined;
  #place: string | undefined;

  constructor(positions: Float64Array, cell: number, viewport: Box) {
    const ends = positions.subarray(POSITION_SIZE * cell, POSITION_SIZE * (cell + 1));
    [this.cell, this.isFar] = [cell, ends[4] > ends[5]];
    for (const axis of [0, 1, this.isFar ? 3 : 2, 3]) {
      const middle = Math.fround((ends[2 * axis] + ends[2 * axis + 1]) / 2);
      this.clip.push(middle);
      this.error.push(Math.max(middle - ends[2 * axis], ends[2 * axis + 1] - middle));
    }
    [this.pointSize, this.sizeError] = [(ends[8] + ends[9]) / 2, (ends[9] - ends[8]) / 2];
    const [[x, y, , w], [left, bottom, width, height], { error }] = [this.clip, viewport, this];
    this.isFinite = this.clip.every(Number.isFinite);
    for (let plane = 0; plane < 6; plane++)
      if (w + (plane & 1 ? -1 : 1) * this.clip[plane >> 1] < 0) this.outcode |= 1 << plane;
    this.drift = (Math.max((error[0] + error[3]) * width, (error[1] + error[3]) * height) * PIXEL) / 2;
    if (!this.isFinite || this.outcode !== 0 || w <= 2 * error[3] || this.isNearDepthLimit) return;
    const along = (value: number, start: number, extent: number): number =>
      Math.floor((start + ((value / w + 1) * extent) / 2) * PIXEL);
    this.window =
      this.drift === 0
        ? toWindow(this.position, viewport)
        : { x: along(x, left, width), y: along(y, bottom, height), w, isExact: false };
  }

  /** How far the error may move it towards or away from the near or the far plane, in clip coordinates. */
  get depthError(): number {
    return this.isFar ? 0 : this.error[2] + this.error[3];
  }

  /** Whether it may be beyond the near or the far plane. */
  get isNearDepthLimit(): boolean {
    return Math.abs(this.clip[2]) + this.depthError > this.clip[3];
  }

  /** `clip`, exactly. */
  get position(): Position {
    return (this.#position ??= positionOf(this.clip));
  }

  /** The same for vertices at one position. */
  get place(): string {
    return (this.#place ??= String(this.clip));
  }
}
