// Blending (section 4.1.7), on intervals.
import type { Format } from '../script/formats.ts';
import type { State } from '../script/state.ts';
import { hull, product, widened, type Interval } from '../tolerances.ts';
import { isEncoded, loaded, saturated, stored } from './rounding.ts';

const inverse = (a: Interval): Interval => [1 - a[1], 1 - a[0]];
const both = (pick: typeof Math.min, a: Interval, b: Interval): Interval => [pick(a[0], b[0]), pick(a[1], b[1])];

type Operands = Record<string, Interval[]>;
type Factor = (channel: number, colors: Operands) => Interval;

/** The blend factor that stands for a colour, or for its alpha. */
function factorOf(name: string): Factor {
  if (name === 'ZERO' || name === 'ONE') return () => hull(Number(name === 'ONE'));
  if (name === 'SRC_ALPHA_SATURATE') {
    return (channel, { SRC, DST }) => (channel === 3 ? hull(1) : both(Math.min, SRC[3], inverse(DST[3])));
  }
  const [, oneMinus, color, part] = /^(ONE_MINUS_)?(SRC|DST|CONSTANT)_(COLOR|ALPHA)$/.exec(name)!;
  return (channel, colors) => {
    const factor = colors[color][part === 'ALPHA' ? 3 : channel];
    return oneMinus ? inverse(factor) : factor;
  };
}

/** A product of bytes may be scaled by 257/65536 in place of 1/255. */
const PRODUCT_ERROR = 2 ** -16;

export type Blend = (source: Interval[], destination: Interval[]) => Interval[];

/** Any operand and either product may have been rounded to the buffer's precision, or not. The sum has yet to be. */
export function blendOf(state: State, format: Format, isOwn: boolean): Blend {
  // One channel is blended by interpolating, which rounds down.
  const isNearest = isOwn && format.bits.length > 1;
  // A channel that the buffer lacks, or has few bits of, is as precise as its best; a small float has a sign here.
  const bits = Math.max(...format.bits, format.kind === 'float' ? 10 : 8);
  const working: Format = { ...format, kind: format.kind === 'float' ? 'float' : 'unorm', bits: [bits] };
  const perhapsRounded = (given: Interval, channel: number): Interval => {
    const values = saturated(format, given);
    if (isEncoded(format, channel)) return values;
    const rounded = stored(working, 0, values, isNearest);
    return [Math.min(values[0], rounded[0]), Math.max(values[1], rounded[1])];
  };
  const [factors, constant] = [
    state.blendFuncSeparate.map(factorOf),
    state.blendColor.map((value, at) => perhapsRounded(hull(value), at)),
  ];
  const termOf = (operand: Interval, factor: Factor, channel: number, colors: Operands): Interval =>
    perhapsRounded(
      widened(product(operand, factor(channel, colors)), format.kind === 'float' ? 0 : PRODUCT_ERROR),
      channel,
    );

  return (source, destination) => {
    const colors = {
      SRC: source.map(perhapsRounded),
      DST: destination.map((values, at) => loaded(format, at, values)),
      CONSTANT: constant,
    };
    return colors.SRC.map((incoming, channel) => {
      const half = Number(channel === 3);
      const equation = state.blendEquationSeparate[half];
      if (equation === 'MIN' || equation === 'MAX')
        return both(equation === 'MIN' ? Math.min : Math.max, incoming, colors.DST[channel]);
      const first = termOf(incoming, factors[2 * half], channel, colors);
      const second = termOf(colors.DST[channel], factors[2 * half + 1], channel, colors);
      if (equation === 'FUNC_ADD') return [first[0] + second[0], first[1] + second[1]];
      return equation === 'FUNC_SUBTRACT'
        ? [first[0] - second[1], first[1] - second[0]]
        : [second[0] - first[1], second[1] - first[0]];
    });
  };
}
