// How far one side may stray from the ideal. Any implementation gets what the specification grants; exact-gl is also
// held to the choices that it claims to make.
import type { Rules } from '../../rasterizer/index.ts';
import type { Capabilities } from '../../scene/recording/recording.ts';
import type { Violation } from '../validate/verdict.ts';

export type Interval = [low: number, high: number];

export const ANYTHING: Interval = [-Infinity, Infinity];

export const clamp = (value: number, [low, high]: Interval): number => Math.min(Math.max(value, low), high);

export const hull = (...values: number[]): Interval => [Math.min(...values), Math.max(...values)];

export const isWithin = (value: number, [low, high]: Interval): boolean => value >= low && value <= high;

export const widened = ([low, high]: Interval, by: number): Interval =>
  Number.isNaN(by) ? ANYTHING : [low - by, high + by];

/** Channel by channel. */
export const hullOf = (colors: Interval[][]): Interval[] =>
  colors.reduce((all, color) =>
    all.map(([low, high], at) => [Math.min(low, color[at][0]), Math.max(high, color[at][1])]),
  );

const short = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(5)));

export const spelled = (values: (number | Interval)[]): string =>
  values.map((value) => [...new Set([value].flat().map(short))].join('..')).join(',');

/** Something that a side did and may not. */
export type Finding = Omit<Violation, 'side'>;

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
const OWN_PRECISION = 2 ** -20;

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
