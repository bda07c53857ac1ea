// Transform feedback: copies outputs of the vertex shader into buffers, primitive by primitive, before clipping
// (OpenGL ES 3.0, section 2.15).
import type { Program } from '../shader/index.ts';
import type { BufferRange } from '../state/draw.ts';
import { VERTEX } from '../state/records.ts';

const SOURCES = { varying: VERTEX.size, gl_Position: VERTEX.clip, gl_PointSize: VERTEX.pointSize };

export class Feedback {
  /** Vertices written so far by this draw. */
  private written = 0;

  constructor(
    private readonly layout: Program['transformFeedback'],
    private readonly ranges: readonly BufferRange[],
  ) {}

  /** Appends the vertices `records[slots[i]]`, for each `i` below `count`. */
  capture(i32: Int32Array, slots: Uint32Array, records: Int32Array, count: number): void {
    for (const { source, offset, components, buffer, bufferOffset } of this.layout.varyings) {
      const stride = this.layout.strides[buffer];
      const range = this.ranges[buffer];
      const from = (SOURCES[source] >> 2) + offset;
      let to = ((range.buffer.address + range.offset) >> 2) + this.written * stride + bufferOffset;
      for (let i = 0; i < count; i++, to += stride) {
        const vertex = records[slots[i]] + from;
        for (let component = 0; component < components; component++) i32[to + component] = i32[vertex + component];
      }
    }
    this.written += count;
  }
}
