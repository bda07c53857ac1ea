// How far one side may stray from the ideal. Any implementation gets what the specification grants; exact-gl is also
// held to the choices that it claims to make.
import type { Rules } from '../../rasterizer/index.ts';
import type { Capabilities } from '../../scene/recording/recording.ts';

export type Interval = [low: number, high: number];

export const ANYTHING: Interval = [-Infinity, Infinity];

export const clamp = (value: number, range: Interval): number => Math.min(Math.max(value, range[0]), range[1]);

/** To the range of a depth or a colour. */
export const clamped = (range: Interval): Interval => [clamp(range[0], [0, 1]), clamp(range[1], [0, 1])];

export function hull(...values: number[]): Interval {
  const range: Interval = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    range[0] = Math.min(range[0], values[at]);
    range[1] = Math.max(range[1], values[at]);
  }
  return range;
}

export const perhapsClamped = (range: Interval): Interval => hull(...range, ...clamped(range));

export const product = (a: Interval, b: Interval): Interval => hull(a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]);

export const isWithin = (value: number, range: Interval): boolean => value >= range[0] && value <= range[1];

export const widened = (range: Interval, by: number): Interval =>
  Number.isNaN(by) ? ANYTHING : [range[0] - by, range[1] + by];

/** Channel by channel. */
export const hullOf = (colors: Interval[][]): Interval[] =>
  colors.reduce((all, color) =>
    all.map((range, at) => [Math.min(range[0], color[at][0]), Math.max(range[1], color[at][1])]),
  );

const short = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(5)));

export const spelled = (values: (number | Interval)[]): string =>
  values.map((value) => [...new Set([value].flat().map(short))].join('..')).join(',');

/** Of every multisampled image. */
export const SAMPLES = 4;

/** Thrown for whatever the checker cannot judge. The message says why. */
export class Unjudged extends Error {
  override name = 'Unjudged';
}

export interface Tolerances {
  subpixelBits: number;
  /** The relative error of a calculation in floating point. */
  precision: number;
  lineWidths: Interval;
  pointSizes: Interval;
  /** Whether it is a driver that loses the first pixel of some steep lines. */
  losesFirstPixel: boolean;
  /** Only exact-gl has these. It also rounds to nearest wherever the specification allows either neighbour. */
  rules?: Rules;
}

/** The least that the specification asks for (SUBPIXEL_BITS in table 6.28, and section 2.1.1). */
const LEAST_SUBPIXEL_BITS = 4;
export const LEAST_PRECISION = 1e-5;
/** Sixteen roundings of a float32. */
export const OWN_PRECISION = 2 ** -20;

/** `rules` must be given only for exact-gl, and `subpixelBits` only if it was measured. */
export function tolerancesOf(
  driver: string,
  limits: Capabilities['limits'],
  { rules, subpixelBits = rules?.subpixelBits }: { rules?: Rules; subpixelBits?: number },
): Tolerances {
  return {
    subpixelBits: subpixelBits ?? LEAST_SUBPIXEL_BITS,
    precision: rules === undefined ? LEAST_PRECISION : OWN_PRECISION,
    lineWidths: limits.ALIASED_LINE_WIDTH_RANGE as Interval,
    pointSizes: limits.ALIASED_POINT_SIZE_RANGE as Interval,
    losesFirstPixel: driver.includes('llvmpipe'),
    rules,
  };
}
