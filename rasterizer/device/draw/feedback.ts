// Transform feedback: copies outputs of the vertex shader into buffers, primitive by primitive, before clipping
// (OpenGL ES 3.0, section 2.15).
import type { Program } from '../../compiler/index.ts';
import type { BufferRange } from '../../core/descriptions/draw.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { VERTICES_PER_PRIMITIVE } from '../../stages/primitive/assemble.ts';
import { vertexAt } from '../../stages/primitive/geometry-routines.ts';
import type { Batch } from '../scheduling/jobs.ts';

const SOURCES = { varying: VERTEX.size, gl_Position: VERTEX.clip, gl_PointSize: VERTEX.pointSize };

export class Feedback {
  /** Vertices written so far by this draw. */
  private written = 0;

  constructor(
    private readonly layout: Program['transformFeedback'],
    private readonly ranges: readonly BufferRange[],
  ) {}

  /** Appends the corners of a batch whose vertices are shaded. */
  capture(i32: Int32Array, batch: Batch): void {
    const { primitives, instances, settings } = batch;
    const corners = primitives * VERTICES_PER_PRIMITIVE[settings.kind];
    for (const { source, offset, components, buffer, bufferOffset } of this.layout.varyings) {
      const stride = this.layout.strides[buffer];
      const range = this.ranges[buffer];
      let to = ((range.buffer.address + range.offset) >> 2) + this.written * stride + bufferOffset;
      for (let instance = 0; instance < instances; instance++) {
        for (let corner = 0; corner < corners; corner++, to += stride) {
          const from = vertexAt(i32, batch, instance, corner) + (SOURCES[source] >> 2) + offset;
          for (let component = 0; component < components; component++) i32[to + component] = i32[from + component];
        }
      }
    }
    this.written += corners * instances;
  }
}
