// The differences that a user has asked to overlook. There are none by default.
import pixelmatch from 'pixelmatch';
import { z } from 'zod';
import { compareImages, type ImageDifference, type Rgba } from '../../support/image/compare.ts';
import { BYTES_PER_PIXEL, type Image, isSameSize } from '../../support/image/image.ts';
import { IGNORED, TOLERATED } from '../../support/image/overlooked.ts';
import { describeIssue } from '../../support/messages.ts';

/** In pixels from the bottom left, as for `gl.scissor`. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Tolerance {
  /** By how many levels a channel may differ: one limit for all, or one each for red, green, blue and alpha. */
  channel?: number | Rgba;
  /** Parts of the picture that are not compared. */
  ignore?: Region[];
  /** Overlooks what pixelmatch does at this threshold, from 0 to 1. Its own default is 0.1. */
  perceptual?: number;
  /** How many pixels may still differ after the other three. */
  pixels?: number;
}

const level = z.int().min(0).max(255);
const count = z.int().min(0);
const schema = z.strictObject({
  channel: z
    .union([level, z.tuple([level, level, level, level])], 'must be one or four levels from 0 to 255')
    .optional(),
  ignore: z.array(z.strictObject({ x: count, y: count, width: count, height: count })).optional(),
  perceptual: z.number().min(0).max(1).optional(),
  pixels: count.optional(),
});

/** A limit of NaN would pass every picture, and a misspelt one would be dropped in silence. */
export function checkTolerance(tolerance: Tolerance): void {
  const { error } = schema.safeParse(tolerance);
  if (error !== undefined) throw new Error(`The tolerance is wrong. ${describeIssue(error)}.`);
}

export function describeTolerance({ channel, ignore = [], perceptual, pixels }: Tolerance): string {
  const parts = [
    ...(channel === undefined ? [] : [`channels within ${String(channel)}`]),
    ...ignore.map(({ x, y, width, height }) => `ignoring ${width}x${height} at ${x},${y}`),
    ...(perceptual === undefined ? [] : [`perceptual at ${perceptual}`]),
    ...(pixels === undefined ? [] : [`a budget of ${pixels} in differing pixels`]),
  ];
  return parts.length === 0 ? 'exact' : parts.join('; ');
}

/** The options of `exact-gl golden` that ask for it. */
export function toleranceOptions({ channel, ignore = [], perceptual, pixels }: Tolerance): string[] {
  const option = (name: string, value: string | number | Rgba | undefined): string[] =>
    value === undefined ? [] : [name, String(value)];
  return [
    ...option('--tolerance', channel),
    ...ignore.flatMap(({ x, y, width, height }) => option('--ignore', [x, y, width, height])),
    ...option('--perceptual', perceptual?.toLocaleString('en', { maximumSignificantDigits: 21 })),
    ...option('--max-pixels', pixels),
  ];
}

/** Opaque at the pixels that pixelmatch counts, and transparent elsewhere. */
function visibleDifferences(actual: Image, expected: Image, threshold: number): Uint8Array {
  const mask = new Uint8Array(actual.data.length);
  const [after, before] = [actual, expected].map(({ data }) => new Uint8Array(data));
  pixelmatch(before, after, mask, actual.width, actual.height, { threshold, diffMask: true });
  return mask;
}

/** A picture of the marks in overlooked.ts. Undefined if the tolerance overlooks nothing by its nature. */
export function overlookedPixels(actual: Image, expected: Image, tolerance: Tolerance): Image | undefined {
  const { channel = 0, ignore = [], perceptual } = tolerance;
  if (channel === 0 && ignore.length === 0 && perceptual === undefined) return undefined;
  const { width, height } = actual;
  const limits = typeof channel === 'number' ? [channel, channel, channel, channel] : channel;
  const visible = perceptual === undefined ? undefined : visibleDifferences(actual, expected, perceptual);
  const data = new Uint8Array(actual.data.length);
  for (let at = 0; at < data.length; at += BYTES_PER_PIXEL) {
    let [isEqual, isClose] = [true, true];
    for (let c = 0; c < BYTES_PER_PIXEL; c++) {
      const gap = Math.abs(actual.data[at + c] - expected.data[at + c]);
      isEqual &&= gap === 0;
      isClose &&= gap <= limits[c];
    }
    if (!isEqual && (isClose || visible?.[at + 3] === 0)) data[at] = TOLERATED;
  }
  for (const region of ignore) {
    for (let y = region.y; y < Math.min(region.y + region.height, height); y++) {
      for (let x = region.x; x < Math.min(region.x + region.width, width); x++) {
        data[(y * width + x) * BYTES_PER_PIXEL] = IGNORED;
      }
    }
  }
  return { width, height, data };
}

/** The pixels that still differ once the overlooked ones are left out. The budget is left over. */
export function differenceBeyond(
  actual: Image,
  expected: Image,
  overlooked: Image | undefined,
): ImageDifference | null {
  if (overlooked === undefined) return compareImages(actual, expected);
  // Each overlooked pixel takes the baseline's value.
  const data = new Uint8Array(actual.data);
  for (let at = 0; at < data.length; at += BYTES_PER_PIXEL) {
    if (overlooked.data[at] === 0) continue;
    for (let c = 0; c < BYTES_PER_PIXEL; c++) data[at + c] = expected.data[at + c];
  }
  return compareImages({ ...actual, data }, expected);
}

export function isWithinTolerance(a: Image, b: Image, tolerance: Tolerance): boolean {
  if (!isSameSize(a, b)) return false;
  return (differenceBeyond(a, b, overlookedPixels(a, b, tolerance))?.pixels ?? 0) <= (tolerance.pixels ?? 0);
}
