// Blending of 8-bit colours (OpenGL ES 3.0, section 4.1.7). Each product is rounded to 8 bits on its own.
import type { BlendState } from '../state/draw.ts';
import { GL } from '../state/enums.ts';
import { type Byte16, Short8 } from '../wasm/index.ts';
import { type ColorPairs, mergeHalves } from './color-pairs.ts';

/** An equation and its two factors, as GL enums. */
interface BlendFunction {
  readonly equation: number;
  readonly source: number;
  readonly destination: number;
}

export interface BlendKey {
  readonly rgb: BlendFunction;
  readonly alpha: BlendFunction;
}

export interface BlendInputs {
  readonly source: ColorPairs;
  readonly destination: ColorPairs;
  readonly constant: ColorPairs;
}

/** What factors come to in a buffer with no alpha, whose alpha reads as 1. */
const OPAQUE_FACTORS: Readonly<Record<number, number | undefined>> = {
  [GL.DST_ALPHA]: GL.ONE,
  [GL.ONE_MINUS_DST_ALPHA]: GL.ZERO,
  [GL.SRC_ALPHA_SATURATE]: GL.ZERO,
};

function blendFunction(equation: number, source: number, destination: number): BlendFunction {
  const ignoresFactors = equation === GL.MIN || equation === GL.MAX;
  return ignoresFactors ? { equation, source: GL.ONE, destination: GL.ONE } : { equation, source, destination };
}

export function blendKey(state: BlendState, hasAlpha: boolean): BlendKey {
  const { equationRgb, sourceRgb, destinationRgb } = state;
  if (hasAlpha) {
    return {
      rgb: blendFunction(equationRgb, sourceRgb, destinationRgb),
      alpha: blendFunction(state.equationAlpha, state.sourceAlpha, state.destinationAlpha),
    };
  }
  const source = OPAQUE_FACTORS[sourceRgb] ?? sourceRgb;
  const rgb = blendFunction(equationRgb, source, OPAQUE_FACTORS[destinationRgb] ?? destinationRgb);
  return { rgb, alpha: rgb };
}

const everywhere = (value: Short8): ColorPairs => [value, value];
const alphaOf = ([, greenAlpha]: ColorPairs): ColorPairs => everywhere(greenAlpha.shuffle([1, 1, 3, 3, 5, 5, 7, 7]));
const oneMinus = (color: ColorPairs): ColorPairs => color.map((pair) => pair.xor(0xff));

/** Table 4.2 of the specification. */
const FACTORS: Readonly<Record<number, (inputs: BlendInputs) => ColorPairs>> = {
  [GL.ZERO]: () => everywhere(Short8.of(0)),
  [GL.ONE]: () => everywhere(Short8.of(0xff)),
  [GL.SRC_COLOR]: ({ source }) => source,
  [GL.ONE_MINUS_SRC_COLOR]: ({ source }) => oneMinus(source),
  [GL.DST_COLOR]: ({ destination }) => destination,
  [GL.ONE_MINUS_DST_COLOR]: ({ destination }) => oneMinus(destination),
  [GL.SRC_ALPHA]: ({ source }) => alphaOf(source),
  [GL.ONE_MINUS_SRC_ALPHA]: ({ source }) => oneMinus(alphaOf(source)),
  [GL.DST_ALPHA]: ({ destination }) => alphaOf(destination),
  [GL.ONE_MINUS_DST_ALPHA]: ({ destination }) => oneMinus(alphaOf(destination)),
  [GL.CONSTANT_COLOR]: ({ constant }) => constant,
  [GL.ONE_MINUS_CONSTANT_COLOR]: ({ constant }) => oneMinus(constant),
  [GL.CONSTANT_ALPHA]: ({ constant }) => alphaOf(constant),
  [GL.ONE_MINUS_CONSTANT_ALPHA]: ({ constant }) => oneMinus(alphaOf(constant)),
  [GL.SRC_ALPHA_SATURATE]: ({ source, destination }) => {
    const saturated = alphaOf(source)[0].minUnsigned(oneMinus(alphaOf(destination))[0]);
    return [saturated, mergeHalves(saturated, Short8.of(0xff))];
  },
};

/** Table 4.1. The high byte of each 16-bit lane is zero and stays so. */
const EQUATIONS: Readonly<Record<number, (source: Byte16, destination: Byte16) => Byte16>> = {
  [GL.FUNC_ADD]: (source, destination) => source.addSaturated(destination),
  [GL.FUNC_SUBTRACT]: (source, destination) => source.subSaturated(destination),
  [GL.FUNC_REVERSE_SUBTRACT]: (source, destination) => destination.subSaturated(source),
  [GL.MIN]: (source, destination) => source.min(destination),
  [GL.MAX]: (source, destination) => source.max(destination),
};

/** `value * factor / 255`, where the reference takes 1/255 to be 257/65536 and rounds half up. */
function multiply(value: Short8, factor: Short8): Short8 {
  const known = factor.asInt4().known;
  if (known === 0) return factor;
  if (known === 0x00ff00ff) return value;
  const product = value.mul(factor);
  return product.add(product.shrUnsigned(8)).add(0x80).shrUnsigned(8);
}

export function blend({ rgb, alpha }: BlendKey, inputs: BlendInputs): ColorPairs {
  const weighted = (side: 'source' | 'destination'): Byte16[] => {
    const [redBlue, green] = FACTORS[rgb[side]](inputs);
    const factors = [redBlue, mergeHalves(green, FACTORS[alpha[side]](inputs)[1])];
    return inputs[side].map((pair, index) => multiply(pair, factors[index]).asByte16());
  };
  const [source, destination] = [weighted('source'), weighted('destination')];
  const join = ({ equation }: BlendFunction, pair: number): Short8 =>
    EQUATIONS[equation](source[pair], destination[pair]).asShort8();
  return [join(rgb, 0), mergeHalves(join(rgb, 1), join(alpha, 1))];
}
