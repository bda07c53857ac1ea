// `ImageBitmap`: decoded pixels that never change.
import { CLONE, type Cloneable, TRANSFER, type Transferable } from '../realm/cloneable.ts';
import type { Realm } from '../realm/realm.ts';
import { type Bitmap, IMAGE_SOURCE, type ImageSource } from '../../images/bitmap.ts';

export class ImageBitmap implements Cloneable, Transferable {
  readonly #realm: Realm;
  /** Gone once it is closed or transferred. */
  #bitmap: Bitmap | undefined;

  constructor(realm: Realm, bitmap: Bitmap) {
    this.#realm = realm;
    this.#bitmap = bitmap;
  }

  get width(): number {
    return this.#bitmap?.width ?? 0;
  }

  get height(): number {
    return this.#bitmap?.height ?? 0;
  }

  close(): void {
    this.#bitmap = undefined;
  }

  [IMAGE_SOURCE](): ImageSource {
    return { kind: 'bitmap', read: () => this.#pixels('InvalidStateError') };
  }

  [CLONE](target: Realm): object {
    return target.create(ImageBitmap, this.#pixels('DataCloneError'));
  }

  [TRANSFER](target: Realm): object {
    const moved = this[CLONE](target);
    this.#bitmap = undefined;
    return moved;
  }

  #pixels(errorName: string): Bitmap {
    if (this.#bitmap === undefined) throw this.#realm.error(errorName, 'The ImageBitmap is closed or detached.');
    return this.#bitmap;
  }
}
