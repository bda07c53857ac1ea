// What a format may store for a value (sections 2.1.2 to 2.1.6 and 4.1.8). Colours are as a shader sees them.
import type { Format } from '../script/formats.ts';
import { ANYTHING, clamp, hull, type Interval } from '../tolerances.ts';

/** In steps, for the rounding of a float32 that stands for a whole step, or for half of one. */
const MARGIN = 2 ** -10;
/** In steps. The conversions to and from sRGB are made with approximations, which differ between CPUs. */
const SRGB_ERROR = 0.5;

export const toSrgb = (linear: number): number =>
  linear < 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
export const fromSrgb = (encoded: number): number =>
  encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;

export const isEncoded = ({ kind }: Format, channel: number): boolean => kind === 'srgb' && channel < 3;

/** The distance between the values that a channel can hold, near one. */
export function stepAt(format: Format, channel: number, value: number): number {
  const { kind, bits } = format;
  const size = bits[channel] ?? 8;
  if (isEncoded(format, channel)) return fromSrgb(toSrgb(Math.max(value, 0)) + 1 / 255) - Math.max(value, 0);
  if (kind === 'int' || kind === 'uint') return 1;
  if (kind !== 'float') return 1 / (2 ** (kind === 'snorm' ? size - 1 : size) - 1);
  return 2 ** (Math.max(size === 23 ? -126 : -14, Math.floor(Math.log2(Math.abs(value)))) - size);
}

/** Clamps as a format does on the way in. */
export const saturated = ({ kind }: Format, [low, high]: Interval): Interval =>
  kind === 'unorm' || kind === 'srgb' ? [clamp(low, [0, 1]), clamp(high, [0, 1])] : [low, high];

const inSteps = ([low, high]: Interval, steps: number, distance: number): Interval => [
  Math.max(0, Math.ceil(low * steps - distance)) / steps,
  Math.min(steps, Math.floor(high * steps + distance)) / steps,
];

function storedFloat(format: Format, channel: number, [low, high]: Interval): Interval {
  const bits = format.bits[channel];
  const rounded = (value: number, round: (steps: number) => number): number => {
    const step = stepAt(format, channel, value);
    return Number.isFinite(value) ? round(value / step) * step : value;
  };
  // The small floats have no sign, and any may lose its denormals, and either overflow or stop at its largest.
  const largest = (2 - 2 ** -bits) * 2 ** (bits === 23 ? 127 : 15);
  const ends = [rounded(low, Math.floor), rounded(high, Math.ceil)].map((end) => (bits < 10 ? Math.max(end, 0) : end));
  return hull(
    ...ends.flatMap((end) => {
      if (Math.abs(end) > largest) return [Math.sign(end) * largest, end * Infinity];
      return Math.abs(end) < 2 ** -14 ? [end, 0] : [end];
    }),
  );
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
