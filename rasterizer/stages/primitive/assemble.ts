// Primitive assembly: turns a run of vertex indices into points, lines or triangles (OpenGL ES 3.0, section 2.7.1).
import { GL } from '../../core/formats/enums.ts';
import type { PrimitiveKind } from '../../core/layouts/records.ts';

const { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = GL;

/** By the value of their enums. */
export const MODES = [
  'POINTS',
  'LINES',
  'LINE_LOOP',
  'LINE_STRIP',
  'TRIANGLES',
  'TRIANGLE_STRIP',
  'TRIANGLE_FAN',
] as const;

export const VERTICES_PER_PRIMITIVE: Readonly<Record<PrimitiveKind, number>> = { point: 1, line: 2, triangle: 3 };

export function primitiveKind(mode: number): PrimitiveKind {
  return mode === POINTS ? 'point' : mode <= LINE_STRIP ? 'line' : 'triangle';
}

/** Whether each primitive has vertices of its own. */
export function isList(mode: number): boolean {
  return mode === TRIANGLES || mode === LINES || mode === POINTS;
}

export interface VertexRun {
  readonly mode: number;
  /** Null stands for 0, 1, 2 and so on. */
  readonly indices: ArrayLike<number> | null;
  /** Where the run starts among the indices. */
  readonly first: number;
  readonly count: number;
  /** The index that ends one strip, fan, loop or list and starts another; -1 for none. */
  readonly restartIndex: number;
  /** Whether it is known that no index is that one, which only saves time. */
  readonly hasNoRestarts?: boolean;
}

/**
 * Hands out the primitives of a run, as many at a time as the caller has room for.
 * The last vertex of each is its provoking vertex. An unfinished primitive is dropped; a degenerate one is kept.
 */
export class Assembler {
  private position = 0;
  /** Vertices since the start or the last restart. */
  private length = 0;
  private firstIndex = 0;
  private beforePrevious = 0;
  private previous = 0;

  constructor(private readonly run: VertexRun) {}

  get done(): boolean {
    return this.position > this.run.count;
  }

  /** Writes the vertex indices of the next primitives, one primitive after another, and returns how many indices. */
  next(out: Uint32Array): number {
    const { mode, hasNoRestarts = false } = this.run;
    return isList(mode) && hasNoRestarts ? this.copy(out) : this.walk(out);
  }

  /** A list with no restarts is its own primitives. */
  private copy(out: Uint32Array): number {
    const { mode, indices, first, count } = this.run;
    const size = VERTICES_PER_PRIMITIVE[primitiveKind(mode)];
    const start = first + this.position;
    const room = Math.min(count - this.position, out.length);
    const written = room - (room % size);
    if (indices === null) for (let i = 0; i < written; i++) out[i] = start + i;
    else for (let i = 0; i < written; i++) out[i] = indices[start + i];
    this.position += written;
    if (this.position + size > count) this.position = count + 1;
    return written;
  }

  private walk(out: Uint32Array): number {
    const { mode, indices, first, count, restartIndex } = this.run;
    let { position, length, firstIndex, beforePrevious, previous } = this;
    let written = 0;
    // One step past the last vertex ends the run just as a restart does.
    for (; position <= count && written + 3 <= out.length; position++) {
      const index = position === count ? restartIndex : indices === null ? first + position : indices[first + position];
      if (index === restartIndex) {
        if (mode === LINE_LOOP && length >= 2) {
          out[written++] = previous;
          out[written++] = firstIndex;
        }
        length = 0;
        continue;
      }
      if (length++ === 0) firstIndex = index;

      if (mode === TRIANGLES) {
        if (length === 3) {
          out[written++] = beforePrevious;
          out[written++] = previous;
          out[written++] = index;
          length = 0;
        }
      } else if (mode === TRIANGLE_STRIP) {
        if (length >= 3) {
          // Every second triangle swaps its first two vertices, so that the whole strip has one winding.
          const swap = length % 2 === 0;
          out[written++] = swap ? previous : beforePrevious;
          out[written++] = swap ? beforePrevious : previous;
          out[written++] = index;
        }
      } else if (mode === TRIANGLE_FAN) {
        if (length >= 3) {
          out[written++] = firstIndex;
          out[written++] = previous;
          out[written++] = index;
        }
      } else if (mode === POINTS) {
        out[written++] = index;
      } else if (length >= 2) {
        out[written++] = previous;
        out[written++] = index;
        if (mode === LINES) length = 0;
      }
      beforePrevious = previous;
      previous = index;
    }
    this.position = position;
    this.length = length;
    this.firstIndex = firstIndex;
    this.beforePrevious = beforePrevious;
    this.previous = previous;
    return written;
  }
}
