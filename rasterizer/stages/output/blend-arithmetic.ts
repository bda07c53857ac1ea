// The kinds of number that the reference blends in: bytes, 16-bit fractions, signed fractions and floats.
import { Float4, Int4, Short8, type Vector } from '../../compiler/wasm/index.ts';
import type { Rules } from '../../core/descriptions/rules.ts';
import { lerpBytes, mergeHalves } from '../common/color-pairs.ts';

/** A colour is a list of `Part`: four channels, or two pairs of them. Fixed-point sums and differences saturate. */
export interface Arithmetic<Part extends Vector> {
  readonly isFloat: boolean;
  readonly one: Part;
  /** A part that holds the colour's alpha throughout. */
  alphaOf(color: readonly Part[]): Part;
  /** The red, green and blue of one colour with the alpha of another. */
  withAlpha(rgb: readonly Part[], alpha: readonly Part[]): readonly Part[];
  oneMinus(part: Part): Part;
  multiply(part: Part, factor: Part): Part;
  add(a: Part, b: Part): Part;
  subtract(a: Part, b: Part): Part;
  min(a: Part, b: Part): Part;
  max(a: Part, b: Part): Part;
  lerp?(from: Part, to: Part, weight: Part): Part;
}

/** Spares the work where the factor is known to be 0 or 1. */
function product<Part extends Vector>(one: Part, multiply: (a: Part, b: Part) => Part): (a: Part, b: Part) => Part {
  return (part, factor) => {
    if (factor.asInt4().known === 0) return factor;
    return factor.node === one.node ? part : multiply(part, factor);
  };
}

const BY_CHANNEL = {
  alphaOf: <Part>(color: readonly Part[]): Part => color[3],
  withAlpha: <Part>(rgb: readonly Part[], alpha: readonly Part[]): Part[] => rgb.with(3, alpha[3]),
};

export type ByteRules = Pick<Rules, 'lerpTies' | 'exactBlendProducts'>;

/** For colour pairs. The high byte of each 16-bit lane is zero and stays so. */
export function byteArithmetic({ lerpTies, exactBlendProducts }: ByteRules): Arithmetic<Short8> {
  const one = Short8.of(0xff);
  return {
    isFloat: false,
    one,
    alphaOf: ([, greenAlpha]) => greenAlpha.shuffle([1, 1, 3, 3, 5, 5, 7, 7]),
    withAlpha: ([redBlue, green], [, alpha]) => [redBlue, mergeHalves(green, alpha)],
    oneMinus: (part) => part.xor(one),
    // The reference takes 1/255 to be 257/65536, and rounds half up. Adding the half first makes that exact.
    multiply: product(one, (a, b) => {
      const rounded = a.mul(b).add(0x80);
      return rounded.add((exactBlendProducts ? rounded : a.mul(b)).shrUnsigned(8)).shrUnsigned(8);
    }),
    add: (a, b) => a.asByte16().addSaturated(b.asByte16()).asShort8(),
    subtract: (a, b) => a.asByte16().subSaturated(b.asByte16()).asShort8(),
    min: (a, b) => a.minUnsigned(b),
    max: (a, b) => a.maxUnsigned(b),
    lerp: (from, to, weight) => lerpBytes(from, to, weight.add(weight.shrUnsigned(7)), lerpTies),
  };
}

/** Each lane holds a fraction of 65535. */
export function wordArithmetic(): Arithmetic<Int4> {
  const one = Int4.of(0xffff);
  return {
    ...BY_CHANNEL,
    isFloat: false,
    one,
    oneMinus: (part) => part.xor(one),
    multiply: product(one, (a, b) => a.mul(b).add(a.mul(b).shrUnsigned(16)).add(0x8000).shrUnsigned(16)),
    add: (a, b) => a.add(b).min(one),
    subtract: (a, b) => a.sub(b).max(0),
    min: (a, b) => a.min(b),
    max: (a, b) => a.max(b),
    lerp: (from, to, weight) =>
      from
        .add(
          to
            .sub(from)
            .mul(weight.add(weight.shrUnsigned(15)))
            .shrUnsigned(16),
        )
        .and(one),
  };
}

/**
 * For the formats of EXT_render_snorm: each lane holds a signed fraction of so many bits. One minus such a number can
 * reach 2. Where a factor is of that kind, the reference works in wider numbers, and multiplies even by 1.
 */
export function signedArithmetic(bits: number, hasInverseFactor: boolean): Arithmetic<Int4> {
  const shift = bits - 1;
  const one = Int4.of((1 << shift) - 1);
  const half = 1 << (shift - 1);
  const saturate = (value: Int4): Int4 => value.min(one).max(-1 << shift);
  const multiply = (a: Int4, b: Int4): Int4 => {
    const sum = a.mul(b).add(a.mul(b).shr(shift));
    return sum.add(sum.lt(0).select(Int4.of(-half), Int4.of(half))).shr(shift);
  };
  return {
    ...BY_CHANNEL,
    isFloat: false,
    one,
    oneMinus: (part) => one.sub(part),
    multiply: hasInverseFactor ? multiply : product(one, multiply),
    add: (a, b) => saturate(a.add(b)),
    subtract: (a, b) => saturate(a.sub(b)),
    min: (a, b) => a.min(b),
    max: (a, b) => a.max(b),
  };
}

export function floatArithmetic(): Arithmetic<Float4> {
  const one = Float4.of(1);
  return {
    ...BY_CHANNEL,
    isFloat: true,
    one,
    oneMinus: (part) => one.sub(part),
    multiply: product(one, (a, b) => a.mul(b)),
    add: (a, b) => a.add(b),
    subtract: (a, b) => a.sub(b),
    min: (a, b) => a.min(b),
    max: (a, b) => a.max(b),
    lerp: (from, to, weight) => weight.fusedMulAdd(to.sub(from), from),
  };
}
