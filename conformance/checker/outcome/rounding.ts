// What a format may store for a value (sections 2.1.2 to 2.1.6 and 4.1.8). Colours are as a shader sees them.
import type { Format } from '../script/formats.ts';
import { ANYTHING, clamp, clamped, hull, type Interval } from '../tolerances.ts';

/** In steps, for the rounding of a float32 that stands for a whole step, or for half of one. */
const MARGIN = 2 ** -10;
/** In steps. The conversions to and from sRGB are made with approximations, which differ between CPUs. */
const SRGB_ERROR = 0.5;

export const toSrgb = (linear: number): number =>
  linear < 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
export const fromSrgb = (encoded: number): number =>
  encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;

export const isEncoded = ({ kind }: Format, channel: number): boolean => kind === 'srgb' && channel < 3;

const FLOAT = new Float32Array(1);
const FLOAT_BITS = new Int32Array(FLOAT.buffer);
/** From the least float32 on. */
const POWERS = Array.from({ length: 280 }, (_, at) => 2 ** (at - 150));

/** The distance between the values that a channel can hold, near one. */
export function stepAt(format: Format, channel: number, value: number): number {
  const { kind, bits } = format;
  const size = bits[channel] ?? 8;
  if (isEncoded(format, channel)) return fromSrgb(toSrgb(Math.max(value, 0)) + 1 / 255) - Math.max(value, 0);
  if (kind === 'int' || kind === 'uint') return 1;
  if (kind !== 'float') return 1 / (2 ** (kind === 'snorm' ? size - 1 : size) - 1);
  FLOAT[0] = value;
  return POWERS[Math.max(size === 23 ? 1 : 113, (FLOAT_BITS[0] >> 23) & 255) - size + 23];
}

/** Clamps as a format does on the way in. */
export const saturated = ({ kind }: Format, values: Interval): Interval =>
  kind === 'unorm' || kind === 'srgb' ? clamped(values) : values;

const inSteps = (values: Interval, steps: number, distance: number): Interval => [
  Math.max(0, Math.ceil(values[0] * steps - distance)) / steps,
  Math.min(steps, Math.floor(values[1] * steps + distance)) / steps,
];

/** The least that a float may be stored as. It may lose its denormals, and either overflow or stop at its largest. */
function leastStored(format: Format, channel: number, value: number): number {
  const bits = format.bits[channel];
  const largest = (2 - 2 ** -bits) * 2 ** (bits === 23 ? 127 : 15);
  if (Math.abs(value) > largest) return value < 0 ? -Infinity : largest;
  if (value >= 0 && value < 2 ** -14) return 0;
  const step = stepAt(format, channel, value);
  return Math.floor(value / step) * step;
}

function storedFloat(format: Format, channel: number, values: Interval): Interval {
  // The small floats have no sign.
  const floor = format.bits[channel] < 10 ? 0 : -Infinity;
  return [
    Math.max(floor, leastStored(format, channel, values[0])),
    Math.max(floor, -leastStored(format, channel, -values[1])),
  ];
}

/** The values that a channel may hold for those in an interval. exact-gl rounds a byte to nearest. */
export function stored(format: Format, channel: number, values: Interval, isOwn: boolean): Interval {
  const { kind } = format;
  const bits = format.bits.at(channel);
  if (bits === undefined) return hull(Number(channel === 3));
  if (kind === 'float') return storedFloat(format, channel, values);
  if (kind === 'int' || kind === 'uint') {
    const [least, limit] = kind === 'int' ? [-(2 ** (bits - 1)), 2 ** (bits - 1)] : [0, 2 ** bits];
    return values[0] >= least && values[1] < limit ? values : ANYTHING;
  }
  const fractions = saturated(format, values);
  if (isEncoded(format, channel)) {
    return inSteps(fractions.map(toSrgb) as Interval, 255, 0.5 + SRGB_ERROR).map(fromSrgb) as Interval;
  }
  if (bits === 8) return inSteps(fractions, 255, isOwn ? 0.5 + MARGIN : 1 - MARGIN);
  // A channel of fewer bits may be rounded to a byte first.
  return inSteps(bits < 8 ? inSteps(fractions, 255, 1 - MARGIN) : fractions, 2 ** bits - 1, 1 - MARGIN);
}

/** What blending or filtering may take a stored value for. */
export function loaded(format: Format, channel: number, values: Interval): Interval {
  if (format.bits.at(channel) === undefined || format.kind === 'float') return values;
  if (!isEncoded(format, channel))
    return format.bits[channel] < 8 ? hull(...values, ...inSteps(values, 255, 1)) : values;
  return values.map((end, at) =>
    clamp(fromSrgb(toSrgb(end) + (at === 0 ? -SRGB_ERROR : SRGB_ERROR) / 255), [0, 1]),
  ) as Interval;
}
