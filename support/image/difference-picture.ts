// Shows where two images differ: a picture of the difference, written beside the two.
import pixelmatch from 'pixelmatch';
import { BYTES_PER_PIXEL, type Image, isSameSize } from './image.ts';
import { IGNORED, TOLERATED } from './overlooked.ts';
import { writePng } from './png.ts';

type Rgb = [number, number, number];

const DARKER: Rgb = [255, 0, 0];
const LIGHTER: Rgb = [0, 0, 255];
const HIDDEN: Rgb = [255, 0, 255];
const OVERLOOKED: Record<number, Rgb | undefined> = { [IGNORED]: [255, 232, 150], [TOLERATED]: [170, 225, 170] };

/**
 * A faded grey copy of `expected`, with every pixel that differs at full strength, however small the difference: red
 * where `actual` is darker, blue where it is lighter, and magenta where the eye cannot tell, as under alpha 0.
 * Of the `overlooked` pixels, those that are ignored are pale yellow, and those within the tolerance pale green.
 */
export function differencePicture(actual: Image, expected: Image, overlooked?: Image): Image {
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
    const mark = overlooked && OVERLOOKED[overlooked.data[at]];
    if (mark !== undefined) data.set(mark, at);
    else if (pixel !== afterPixels[index] && data[at] === data[at + 2]) data.set(HIDDEN, at);
  });
  return { width, height, data };
}

/** Depth as greys, in which `actual` is darker wherever it is nearer, however slightly. */
function depthAsGreys(actual: Image, expected: Image): [actual: Image, expected: Image] {
  const [after, before] = [actual, expected].map((image) => ({ ...image, data: new Uint8Array(image.data) }));
  const [afterWords, beforeWords] = [after, before].map(({ data }) => new DataView(data.buffer));
  for (let at = 0; at < before.data.length; at += BYTES_PER_PIXEL) {
    const direction = Math.sign(afterWords.getUint32(at) - beforeWords.getUint32(at));
    const grey = Math.min(Math.max(before.data[at], 1), 254);
    before.data.fill(grey, at, at + 3);
    after.data.fill(grey + direction, at, at + 3);
  }
  return [after, before];
}

/**
 * Writes `STEM.ours.png`, `STEM.reference.png` and, if they have one size, `STEM.difference.png`. Returns their paths.
 * `isDepth` is for depth as `imageOf` packs it.
 */
export function writeComparison(stem: string, ours: Image, reference: Image, isDepth = false): string[] {
  const pictures: Record<string, Image> = { ours, reference };
  if (isSameSize(ours, reference)) {
    const [actual, expected] = isDepth ? depthAsGreys(ours, reference) : [ours, reference];
    pictures.difference = differencePicture(actual, expected);
  }
  return Object.entries(pictures).map(([role, image]) => {
    const path = `${stem}.${role}.png`;
    writePng(path, image);
    return path;
  });
}
