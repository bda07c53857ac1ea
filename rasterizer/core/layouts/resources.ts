// Buffers and images: blocks of the heap that TypeScript and generated code both read.
import type { PixelFormat } from '../formats/formats.ts';

/** A block of the heap, aligned to 64 bytes. At least 16 bytes after its end may be read. */
export interface Resource {
  /** It changes when the device compacts the heap, which it does only between calls. */
  address: number;
  readonly size: number;
  /** The queue's flush count when queued work last read or wrote this block. Only the device touches it. */
  lastUse: number;
}

/**
 * One level of a texture (one face of it, for a cube map), a renderbuffer or a drawing buffer.
 * Sample `s` of texel (x, y, z) is at `address + z * slicePitch + s * samplePitch + y * rowPitch + x * format.bytes`.
 * Row 0 is the bottom one. Width and height are padded to even numbers, so that a 2x2 quad can always be loaded.
 */
export interface Image extends Resource {
  readonly format: PixelFormat;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  /** 1 or 4. */
  readonly samples: number;
  readonly rowPitch: number;
  readonly samplePitch: number;
  readonly slicePitch: number;
}

/** The heap cannot hold a resource. Nothing has changed. */
export class OutOfMemoryError extends Error {}

/** The heap has the room, but in pieces. The resource may fit once the device has compacted it. */
export class FragmentationError extends OutOfMemoryError {}

/** The device cannot go on, as after an endless shader loop. The message gives the reason. */
export class DeviceLostError extends Error {}
