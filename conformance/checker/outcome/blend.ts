// Conversion to 8 bits (section 2.1.6) and blending (section 4.1.7), on intervals. Colours are in steps, from 0 to 255.
import { clamp, hull, type Interval } from '../latitude.ts';
import type { State } from '../script/state.ts';

/** The whole numbers that may be stored for the values in an interval. */
export type Rounding = (values: Interval) => Interval;

const within =
  (distance: number): Rounding =>
  ([low, high]) => [Math.ceil(low - distance), Math.floor(high + distance)];

/** The margin is for the rounding of a float32 that stands for a whole step, or for half of one. */
const MARGIN = 2 ** -10;
export const TO_NEAREST = within(0.5 + MARGIN);
export const TO_EITHER_NEIGHBOUR = within(1 - MARGIN);

const STEPS: Interval = [0, 255];

const saturated = ([low, high]: Interval): Interval => [clamp(low, STEPS), clamp(high, STEPS)];
const inverse = ([low, high]: Interval): Interval => [255 - high, 255 - low];
const both = (pick: typeof Math.min, a: Interval, b: Interval): Interval => [pick(a[0], b[0]), pick(a[1], b[1])];

/** From the range 0 to 1. */
export const inSteps = ([low, high]: Interval): Interval => saturated([low * 255, high * 255]);

/** The blend factor that stands for a colour, or for its alpha. */
function factorOf(name: string, channel: number, colors: Record<string, Interval[]>): Interval {
  if (name === 'ZERO' || name === 'ONE') return hull(name === 'ONE' ? 255 : 0);
  if (name === 'SRC_ALPHA_SATURATE') {
    return channel === 3 ? hull(255) : both(Math.min, colors.SRC[3], inverse(colors.DST[3]));
  }
  const [, oneMinus, color, part] = /^(ONE_MINUS_)?(SRC|DST|CONSTANT)_(COLOR|ALPHA)$/.exec(name)!;
  const factor = colors[color][part === 'ALPHA' ? 3 : channel];
  return oneMinus ? inverse(factor) : factor;
}

/** Any operand and either product may have been rounded to the buffer's precision, or not. */
export function blend(source: Interval[], destination: Interval[], state: State, round: Rounding): Interval[] {
  const perhapsRounded = (values: Interval): Interval => hull(...values, ...saturated(round(values)));
  const colors = {
    SRC: source.map(perhapsRounded),
    DST: destination,
    CONSTANT: state.blendColor.map((value) => perhapsRounded(inSteps(hull(value)))),
  };
  return source.map((_, channel) => {
    const half = Number(channel === 3);
    const operands = [colors.SRC[channel], destination[channel]];
    const equation = state.blendEquationSeparate[half];
    if (equation === 'MIN' || equation === 'MAX') {
      return round(both(equation === 'MIN' ? Math.min : Math.max, operands[0], operands[1]));
    }
    const [first, second] = operands.map(([low, high], at) => {
      const factor = factorOf(state.blendFuncSeparate[2 * half + at], channel, colors);
      return perhapsRounded([(low * factor[0]) / 255, (high * factor[1]) / 255]);
    });
    if (equation === 'FUNC_ADD') return saturated(round([first[0] + second[0], first[1] + second[1]]));
    const [from, taken] = equation === 'FUNC_SUBTRACT' ? [first, second] : [second, first];
    return saturated(round([from[0] - taken[1], from[1] - taken[0]]));
  });
}
