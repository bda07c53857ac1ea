// The context "bitmaprenderer", which shows an `ImageBitmap`.
import { type Bitmap, imageSourceOf, transparentBitmap } from '../../images/bitmap.ts';
import type { Realm } from '../realm/realm.ts';
import type { Renderer, Size } from './renderer.ts';

export class ImageBitmapRenderingContext {
  readonly #realm: Realm;
  readonly #canvas: object;
  readonly #show: (bitmap: Bitmap | null) => void;

  constructor(realm: Realm, canvas: object, show: (bitmap: Bitmap | null) => void) {
    this.#realm = realm;
    this.#canvas = canvas;
    this.#show = show;
  }

  get canvas(): object {
    return this.#canvas;
  }

  transferFromImageBitmap(image: ImageBitmap | null): void {
    if (image === null) return this.#show(null);
    const source = imageSourceOf(image);
    if (source?.kind !== 'bitmap') {
      throw this.#realm.error('TypeError', 'transferFromImageBitmap needs an ImageBitmap or null.');
    }
    this.#show(source.read());
    image.close();
  }
}

/** The bitmap keeps its own size, whatever the canvas's is. */
export function createBitmapRenderer(realm: Realm, canvas: object, firstSize: Size): Renderer {
  let size = firstSize;
  let shown: Bitmap | null = null;
  return {
    context: realm.create(ImageBitmapRenderingContext, canvas, (bitmap) => (shown = bitmap)),
    resize: (width, height) => (size = { width, height }),
    read: () => shown ?? transparentBitmap(size),
    clear: () => (shown = null),
  };
}
