// Blending (section 4.1.7), on intervals.
import type { Format } from '../script/formats.ts';
import type { State } from '../script/state.ts';
import { hull, widened, type Interval } from '../tolerances.ts';
import { isEncoded, loaded, saturated, stored } from './rounding.ts';

const inverse = ([low, high]: Interval): Interval => [1 - high, 1 - low];
const both = (pick: typeof Math.min, a: Interval, b: Interval): Interval => [pick(a[0], b[0]), pick(a[1], b[1])];
const product = (a: Interval, b: Interval): Interval => hull(a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]);

/** The blend factor that stands for a colour, or for its alpha. */
function factorOf(name: string, channel: number, colors: Record<string, Interval[]>): Interval {
  if (name === 'ZERO' || name === 'ONE') return hull(Number(name === 'ONE'));
  if (name === 'SRC_ALPHA_SATURATE') {
    return channel === 3 ? hull(1) : both(Math.min, colors.SRC[3], inverse(colors.DST[3]));
  }
  const [, oneMinus, color, part] = /^(ONE_MINUS_)?(SRC|DST|CONSTANT)_(COLOR|ALPHA)$/.exec(name)!;
  const factor = colors[color][part === 'ALPHA' ? 3 : channel];
  return oneMinus ? inverse(factor) : factor;
}

/** A product of bytes may be scaled by 257/65536 in place of 1/255. */
const PRODUCT_ERROR = 2 ** -16;

const BYTES: Format = { kind: 'unorm', bits: [8, 8, 8, 8] };

/** Any operand and either product may have been rounded to the buffer's precision, or not. The sum has yet to be. */
export function blend(
  source: Interval[],
  destination: Interval[],
  state: State,
  format: Format,
  isOwn: boolean,
): Interval[] {
  // One channel is blended by interpolating, which rounds down.
  const isNearest = isOwn && format.bits.length > 1;
  const perhapsRounded = (given: Interval, channel: number): Interval => {
    const values = saturated(format, given);
    // A channel that the buffer lacks, or has few bits of, is as precise as its best; a small float has a sign here.
    const bits = Math.max(...format.bits);
    const working =
      format.kind === 'float'
        ? { ...format, bits: [Math.max(bits, 10)] }
        : bits > 8
          ? { ...format, bits: [bits] }
          : BYTES;
    return isEncoded(format, channel) ? values : hull(...values, ...stored(working, 0, values, isNearest));
  };
  const colors = {
    SRC: source.map(perhapsRounded),
    DST: destination.map((values, channel) => loaded(format, channel, values)),
    CONSTANT: state.blendColor.map((value, channel) => perhapsRounded(hull(value), channel)),
  };
  return source.map((_, channel) => {
    const half = Number(channel === 3);
    const operands = [colors.SRC[channel], colors.DST[channel]];
    const equation = state.blendEquationSeparate[half];
    if (equation === 'MIN' || equation === 'MAX') {
      return both(equation === 'MIN' ? Math.min : Math.max, operands[0], operands[1]);
    }
    const [first, second] = operands.map((operand, at) =>
      perhapsRounded(
        widened(
          product(operand, factorOf(state.blendFuncSeparate[2 * half + at], channel, colors)),
          format.kind === 'float' ? 0 : PRODUCT_ERROR,
        ),
        channel,
      ),
    );
    if (equation === 'FUNC_ADD') return [first[0] + second[0], first[1] + second[1]];
    const [from, taken] = equation === 'FUNC_SUBTRACT' ? [first, second] : [second, first];
    return [from[0] - taken[1], from[1] - taken[0]];
  });
}
