// Gets the result of `createImageBitmap` without returning to the event loop, in Firefox.
//
// Firefox resolves that promise in a task, and runs such tasks while a synchronous request waits. Resolving a promise
// with an object reads the object's `then`, so a getter of that name sees the bitmap.
import { makeBitmap, requestNow, type Size } from '../natives.ts';

/** The page's own bitmaps may arrive meanwhile. Ours is known by having this many more columns and rows. */
export const MARGIN = { width: 7, height: 3 };

/** A request that the page's policy forbids is reported as a violation, so it is made only once. */
let allowsEmptyRequest = true;

/** Not premultiplied, and with `MARGIN` to the right and below. `size` is in the image's own pixels. */
export function decodeNow(image: HTMLImageElement, size: Size, convertColors: boolean): ImageBitmap | undefined {
  const [width, height] = [size.width + MARGIN.width, size.height + MARGIN.height];
  let found: ImageBitmap | undefined;
  const note = (bitmap: ImageBitmap): void => {
    if (bitmap.width === width && bitmap.height === height) found = bitmap;
  };
  Object.defineProperty(ImageBitmap.prototype, 'then', {
    get(this: ImageBitmap) {
      return note(this);
    },
    configurable: true,
  });
  try {
    const options = { premultiplyAlpha: 'none', colorSpaceConversion: convertColors ? 'default' : 'none' };
    makeBitmap(image, 0, 0, width, height, options).catch(() => {});
    allowsEmptyRequest &&= requestNow('data:,') !== undefined;
    if (found === undefined) requestNow(image.currentSrc, image.crossOrigin === 'use-credentials');
  } finally {
    Reflect.deleteProperty(ImageBitmap.prototype, 'then');
  }
  return found;
}
