// Four 8-bit colours in two vectors of 16-bit lanes, which leaves each channel room for a product.
// Fixed-point filtering and blending both work on this form. It takes no shuffle to get into it or out of it.
import { type Float4, type Int4, Short8, type Vector } from '../../compiler/wasm/index.ts';
import type { Rules } from '../../core/descriptions/rules.ts';
import { unormToFloat } from './channels.ts';

/** Red and blue, then green and alpha. Each 32-bit lane is one pixel's pair, with the first channel in its low half. */
export type ColorPairs = readonly Short8[];

/** From four RGBA8 texels. */
export function splitTexels(texels: Int4): ColorPairs {
  return [texels.asShort8().and(0xff), texels.asShort8().shrUnsigned(8)];
}

export function joinTexels([redBlue, greenAlpha]: ColorPairs): Int4 {
  return redBlue.or(greenAlpha.shl(8)).asInt4();
}

/** The low half of each 32-bit lane from `first`, and the high half from `second`. */
export function mergeHalves(first: Short8, second: Short8): Short8 {
  return first.node === second.node ? first : first.shuffle([0, 9, 2, 11, 4, 13, 6, 15], second);
}

/** `weight` is that of `to`, out of 256. The step from `from` is rounded half up, or half to even. */
export function lerpBytes(from: Short8, to: Short8, weight: Short8, ties: Rules['lerpTies']): Short8 {
  // Both factors are negated, since 256 * 128 is too large for a signed number.
  const step = ties === 'up' ? from.sub(to).mulFraction(weight.mul(-128)) : null;
  if (step !== null) return from.add(step);
  const sum = from.mul(Short8.of(256).sub(weight)).add(to.mul(weight));
  if (ties === 'even') return sum.add(sum.shrUnsigned(8).xor(from).and(1)).add(127).shrUnsigned(8);
  return sum.add(128).shrUnsigned(8);
}

/** The bytes that floats were made from. A texel that a shader passes on unchanged never has to become a float. */
const origins = new WeakMap<Vector['node'], { pair: Short8; half: number }>();

/** Red, green, blue and alpha. */
export function pairsToFloats(pairs: ColorPairs): Float4[] {
  return [0, 1].flatMap((half) =>
    pairs.map((pair) => {
      const value = unormToFloat(half === 0 ? pair.asInt4().and(0xffff) : pair.asInt4().shrUnsigned(16), 8);
      origins.set(value.node, { pair, half });
      return value;
    }),
  );
}

/** Adding this leaves a float no fraction bits, so the sum's low half is the nearest integer, ties to even. */
const ROUNDING_BIAS = 0x800000;

/** The channel as a byte, in the given half of each lane. The other half is garbage. */
function toByte(channel: Vector, half: number): Short8 {
  const origin = origins.get(channel.node);
  if (origin?.half === half) return origin.pair;
  const rounded = channel.asFloat4().clamp(0, 1).mul(255).add(ROUNDING_BIAS).asInt4();
  return rounded.shl(16 * half).asShort8();
}

/** Clamps to [0, 1] and rounds to 8 bits. A NaN gives 0. */
export function floatsToPairs([red, green, blue, alpha]: readonly Vector[]): ColorPairs {
  return [mergeHalves(toByte(red, 0), toByte(blue, 1)), mergeHalves(toByte(green, 0), toByte(alpha, 1))];
}
