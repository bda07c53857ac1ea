// ICC profiles: it recognizes sRGB's, which editors put into most files, and writes those of a few named spaces.
import { hasText } from './format.ts';

const TAG_TABLE = 128;
const TAG_BYTES = 12;

/** Red, green and blue as XYZ with D50 as white, by their number in ITU-T H.273: sRGB, BT.2020 and Display P3. */
const PRIMARIES: Record<number, number[][] | undefined> = {
  1: [
    [0.436066, 0.222488, 0.013916],
    [0.385147, 0.716873, 0.097076],
    [0.143066, 0.060608, 0.714096],
  ],
  9: [
    [0.673459, 0.279033, -0.001931],
    [0.165661, 0.675338, 0.029979],
    [0.1251, 0.045629, 0.797162],
  ],
  12: [
    [0.515102, 0.241182, -0.001049],
    [0.291965, 0.692236, 0.041882],
    [0.157153, 0.066582, 0.784378],
  ],
};
/** The exponent, the scale and offset under it, then the slope and the end of the linear part. */
const SRGB_PARAMETERS = [2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045];
const power = (exponent: number): number[] => [exponent, 1, 0, 0, 0];
const VIDEO = power(2.4);
/** By their number in H.273. */
const CURVES: Record<number, number[] | undefined> = {
  1: VIDEO,
  4: power(2.2),
  5: power(2.8),
  6: VIDEO,
  8: power(1),
  13: SRGB_PARAMETERS,
  14: VIDEO,
  15: VIDEO,
};
const D50 = [0.9642, 1, 0.8249];
/** Levels, and the light that they stand for. */
const SRGB_CURVE = [
  [0.04, 0.0031],
  [0.2, 0.0331],
  [0.4, 0.1329],
  [0.6, 0.3185],
  [0.8, 0.6038],
];
/** The profiles in use round differently. */
const TOLERANCE = 0.001;

const isNear = (value: number, expected: number): boolean => Math.abs(value - expected) < TOLERANCE;

function tagIn(profile: Buffer, name: string): Buffer | undefined {
  const end = Math.min(profile.length, TAG_TABLE + 4 + TAG_BYTES * profile.readUInt32BE(TAG_TABLE));
  for (let at = TAG_TABLE + 4; at + TAG_BYTES <= end; at += TAG_BYTES) {
    if (hasText(profile, at, name)) return profile.subarray(profile.readUInt32BE(at + 4));
  }
  return undefined;
}

/** The numbers have 16 bits of fraction. */
function hasNumbers(tag: Buffer | undefined, start: number, expected: number[]): boolean {
  if (tag === undefined || tag.length < start + 4 * expected.length) return false;
  return expected.every((value, index) => isNear(tag.readInt32BE(start + 4 * index) / 0x10000, value));
}

/** A curve is a formula or a table. */
function isSrgbCurve(tag: Buffer | undefined): boolean {
  if (tag === undefined || tag.length < 12) return false;
  if (hasText(tag, 0, 'para')) return tag.readUInt16BE(8) === 3 && hasNumbers(tag, 12, SRGB_PARAMETERS);
  const count = tag.readUInt32BE(8);
  if (count < 2 || tag.length < 12 + 2 * count) return false;
  const entry = (index: number): number => tag.readUInt16BE(12 + 2 * index) / 0xffff;
  return SRGB_CURVE.every(([level, light]) => {
    const place = level * (count - 1);
    const below = Math.floor(place);
    return isNear(entry(below) + (place - below) * (entry(below + 1) - entry(below)), light);
  });
}

export function isSrgbProfile(profile: Buffer): boolean {
  if (profile.length < TAG_TABLE + 4) return false;
  return [...'rgb'].every(
    (color, index) =>
      hasNumbers(tagIn(profile, `${color}XYZ`), 8, PRIMARIES[1]![index]) && isSrgbCurve(tagIn(profile, `${color}TRC`)),
  );
}

function bytesOf(prefix: string, numbers: number[], scale = 0x10000): Buffer {
  const bytes = Buffer.alloc(4 * numbers.length);
  numbers.forEach((value, index) => bytes.writeInt32BE(Math.round(value * scale), 4 * index));
  return Buffer.concat([Buffer.from(prefix, 'latin1'), bytes]);
}

/** Undefined for a space that is not listed, such as one of high dynamic range. */
export function profileOf(primariesNumber: number, curveNumber: number): Buffer | undefined {
  const [primaries, curve] = [PRIMARIES[primariesNumber], CURVES[curveNumber]];
  if (primaries === undefined || curve === undefined) return undefined;
  const tags = [...'rgb'].flatMap((color, index) => [
    { name: `${color}XYZ`, data: bytesOf('XYZ \0\0\0\0', primaries[index]) },
    { name: `${color}TRC`, data: bytesOf('para\0\0\0\0\0\x03\0\0', curve) },
  ]);
  let end = TAG_TABLE + 4 + TAG_BYTES * tags.length;
  const table = tags.map(({ name, data }) => bytesOf(name, [(end += data.length) - data.length, data.length], 1));
  const header = Buffer.alloc(TAG_TABLE + 4);
  header.writeUInt32BE(end);
  // Version 4, a display, from RGB to XYZ. Then the signature and the white.
  header.write('\x04\0\0\0mntrRGB XYZ ', 8);
  header.write('acsp', 36);
  bytesOf('', D50).copy(header, 68);
  header.writeUInt32BE(tags.length, TAG_TABLE);
  return Buffer.concat([header, ...table, ...tags.map(({ data }) => data)]);
}
