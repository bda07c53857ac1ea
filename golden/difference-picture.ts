// Shows where two images differ: a picture of the difference, written beside the two.
import pixelmatch from 'pixelmatch';
import { BYTES_PER_PIXEL, type Image } from './image.ts';
import { writePng } from './png.ts';

type Rgb = [number, number, number];

const DARKER: Rgb = [255, 0, 0];
const LIGHTER: Rgb = [0, 0, 255];
const HIDDEN: Rgb = [255, 0, 255];

/**
 * A faded grey copy of `expected`, with every pixel that differs at full strength, however small the difference: red
 * where `actual` is darker, blue where it is lighter, and magenta where the eye cannot tell, as under alpha 0.
 */
export function differencePicture(actual: Image, expected: Image): Image {
  const { width, height } = expected;
  const data = new Uint8Array(expected.data.length);
  // pixelmatch reads whole pixels, so it needs arrays that start at a multiple of four bytes.
  const [before, after] = [expected, actual].map((image) => new Uint8Array(image.data));
  const options = { threshold: 0, includeAA: true, alpha: 0.25, diffColor: LIGHTER, diffColorAlt: DARKER };
  pixelmatch(before, after, data, width, height, options);

  // It measures what can be seen, and leaves the other differences grey.
  const [beforePixels, afterPixels] = [before, after].map((bytes) => new Uint32Array(bytes.buffer));
  beforePixels.forEach((pixel, index) => {
    const at = index * BYTES_PER_PIXEL;
    if (pixel !== afterPixels[index] && data[at] === data[at + 2]) data.set(HIDDEN, at);
  });
  return { width, height, data };
}

/** Writes `STEM.ours.png`, `STEM.reference.png` and `STEM.difference.png`, and returns their paths. */
export function writeComparison(stem: string, ours: Image, reference: Image): string[] {
  return Object.entries({ ours, reference, difference: differencePicture(ours, reference) }).map(([role, image]) => {
    const path = `${stem}.${role}.png`;
    writePng(path, image);
    return path;
  });
}
