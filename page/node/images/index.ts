// Installs the images that windows and workers both have.
import type { Realm } from '../realm/realm.ts';
import { createImageBitmap } from './create-image-bitmap.ts';
import { ImageBitmap } from './image-bitmap.ts';
import { ImageData } from './image-data.ts';

export function installImages(realm: Realm): void {
  realm.defineClasses({ ImageData });
  realm.defineClasses({ ImageBitmap }, { sealed: true });
  realm.define({
    createImageBitmap: (source: unknown, ...rest: unknown[]) => createImageBitmap(realm, source, ...rest),
  });
}
