// What each kind of context does for its canvas.
import type { Bitmap, ReadOptions } from '../../images/bitmap.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Renderer {
  /** What `getContext` returns. */
  readonly context: object;
  /** Called whenever a side is set, even to the value that it has. */
  resize(width: number, height: number): void;
  /** What a script gets that reads the canvas now. */
  read(options?: ReadOptions): Bitmap;
  /** Makes the picture transparent, and leaves the context's state as it is. */
  clear(): void;
}
