// What the WebGL layer hands to the device for a copy between images (OpenGL ES 3.0, section 4.3.3).
import type { Attachment, Rectangle } from './draw.ts';

/** In texels. */
export interface Box extends Readonly<Rectangle> {
  readonly z: number;
  readonly depth: number;
}

/** A copy that the WebGL layer makes itself, through the device's `read` and `write`. */
export interface CopyDescription {
  readonly source: Attachment;
  readonly destination: Attachment;
  /** What it reads, and where the corner of that goes. */
  readonly area: Rectangle;
  readonly to: readonly [x: number, y: number];
  /** Whether every texel of the destination is written. */
  readonly isWhole: boolean;
  /** It may be called after the WebGL call has returned, so it must not look at the context's state. */
  run(): void;
}

/** Two opposite corners, as `blitFramebuffer` takes them. They may be in any order, and outside the image. */
export interface Corners {
  readonly x0: number;
  readonly y0: number;
  readonly x1: number;
  readonly y1: number;
}

/**
 * Pixels whose source lies outside its image are left alone. A source with four samples is resolved,
 * and must have the destination's format and rectangle.
 */
export interface BlitDescription {
  readonly source: Attachment;
  /** It has one sample a pixel, and is not the source. */
  readonly destination: Attachment;
  readonly from: Corners;
  readonly to: Corners;
  readonly scissor: Rectangle | null;
  readonly linear: boolean;
  /** Colours are converted to the destination's format, through linear values for sRGB. Otherwise the formats agree. */
  readonly aspect: 'color' | 'depth' | 'stencil' | 'depth-stencil';
}
