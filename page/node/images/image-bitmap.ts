// `ImageBitmap`: decoded pixels that never change.
import { CLONE, type Cloneable, TRANSFER, type Transferable } from '../realm/cloneable.ts';
import type { Realm } from '../realm/realm.ts';
import { type Bitmap, IMAGE_SOURCE, type ImageSource } from '../../images/bitmap.ts';

export class ImageBitmap implements Cloneable, Transferable {
  readonly #realm: Realm;
  /** Gone once it is closed or transferred. */
  #bitmap: Bitmap | undefined;
  #inDisplayP3: (() => Bitmap) | undefined;

  /** `bitmap` is in sRGB. `inDisplayP3` makes it again, for a source that may have colours beyond that. */
  constructor(realm: Realm, bitmap: Bitmap, inDisplayP3?: () => Bitmap) {
    this.#realm = realm;
    this.#bitmap = bitmap;
    this.#inDisplayP3 = inDisplayP3;
  }

  get width(): number {
    return this.#bitmap?.width ?? 0;
  }

  get height(): number {
    return this.#bitmap?.height ?? 0;
  }

  close(): void {
    this.#bitmap = this.#inDisplayP3 = undefined;
  }

  [IMAGE_SOURCE](): ImageSource {
    return {
      kind: 'bitmap',
      read: (options) =>
        (options?.colorSpace === 'display-p3' ? this.#inDisplayP3?.() : undefined) ?? this.#pixels('InvalidStateError'),
    };
  }

  [CLONE](target: Realm): object {
    return target.create(ImageBitmap, this.#pixels('DataCloneError'), this.#inDisplayP3);
  }

  [TRANSFER](target: Realm): object {
    const moved = this[CLONE](target);
    this.close();
    return moved;
  }

  #pixels(errorName: string): Bitmap {
    if (this.#bitmap === undefined) throw this.#realm.error(errorName, 'The ImageBitmap is closed or detached.');
    return this.#bitmap;
  }
}
