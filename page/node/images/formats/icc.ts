// Tells whether an ICC profile is sRGB's. Editors put one into most files, and it changes no pixel.
import { hasText } from './format.ts';

const TAG_TABLE = 128;
const TAG_BYTES = 12;

/** As XYZ, with D50 as white. */
const SRGB_PRIMARIES = { r: [0.4361, 0.2225, 0.0139], g: [0.3851, 0.7169, 0.0971], b: [0.1431, 0.0606, 0.7141] };
/** The exponent, the scale and offset under it, then the slope and the end of the linear part. */
const SRGB_PARAMETERS = [2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045];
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
  return Object.entries(SRGB_PRIMARIES).every(
    ([color, xyz]) => hasNumbers(tagIn(profile, `${color}XYZ`), 8, xyz) && isSrgbCurve(tagIn(profile, `${color}TRC`)),
  );
}
