// The numbered binding points of UNIFORM_BUFFER and TRANSFORM_FEEDBACK_BUFFER (OpenGL ES 3.0, section 2.10.1.1).
import type { Device } from '../../device/index.ts';
import type { WebGLBuffer } from './buffer.ts';
import { swapReference } from './object.ts';

export class IndexedBinding {
  buffer: WebGLBuffer | null = null;
  offset = 0;
  /** 0 stands for the whole buffer, whatever its size becomes. */
  size = 0;

  /** The bytes of the range that lie inside the buffer now. */
  get available(): number {
    const rest = Math.max((this.buffer?.size ?? 0) - this.offset, 0);
    return this.size === 0 ? rest : Math.min(this.size, rest);
  }

  set(device: Device, buffer: WebGLBuffer | null, offset = 0, size = 0): void {
    this.buffer = swapReference(device, this.buffer, buffer);
    this.offset = offset;
    this.size = size;
  }
}

export class IndexedBindings {
  readonly points: readonly IndexedBinding[];

  constructor(count: number) {
    this.points = Array.from({ length: count }, () => new IndexedBinding());
  }

  has(buffer: WebGLBuffer): boolean {
    for (const point of this.points) if (point.buffer === buffer) return true;
    return false;
  }

  /** Unbinds the buffers that `matches` picks. */
  detach(device: Device, matches: (buffer: WebGLBuffer | null) => boolean): void {
    for (const point of this.points) if (matches(point.buffer)) point.set(device, null);
  }
}
