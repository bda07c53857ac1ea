// The builder's typed values. Each method records one Wasm operation and returns its result; nothing runs yet.
// Vectors are 128 bits, and the `as...` methods read the same bits as another type, at no cost.
import { hasInstruction } from '../engine/features.ts';
import { bitsToFloat, floatToBits, type OperationName } from '../instructions.ts';
import type { Node } from '../ir.ts';
import { recorder } from './recorder.ts';
import { uniformBits } from './simplify.ts';

export abstract class Value {
  constructor(readonly node: Node) {}

  /** Another node as a value of this type. */
  with(node: Node): this {
    return new (this.constructor as new (node: Node) => this)(node);
  }

  /** This type's constant for a JavaScript number, in every lane. */
  protected abstract literal(value: number): Node;

  protected apply(name: OperationName, other?: Value | number): Node {
    if (other === undefined) return recorder().operation(name, [this.node]);
    return recorder().operation(name, [this.node, typeof other === 'number' ? this.literal(other) : other.node]);
  }

  protected same(name: OperationName, other?: Value | number): this {
    return this.with(this.apply(name, other));
  }

  /** `other` on the left and this value on the right. */
  protected reversed(name: OperationName, other: Value | number): Node {
    return recorder().operation(name, [typeof other === 'number' ? this.literal(other) : other.node, this.node]);
  }
}

/** One 32-bit integer: an address, a counter, or a condition, which holds when it is not 0. */
// prettier-ignore
export class Int extends Value {
  static of(value: Int | number): Int {
    return typeof value === 'number' ? new Int(recorder().constant([value | 0])) : value;
  }
  protected literal(value: number): Node { return Int.of(value).node; }
  /** The value, if it is known while building. */
  get known(): number | undefined { return this.node.constant?.[0]; }

  add(other: Int | number): Int { return this.same('i32.add', other); }
  sub(other: Int | number): Int { return this.same('i32.sub', other); }
  mul(other: Int | number): Int { return this.same('i32.mul', other); }
  /** Division traps on a zero divisor and may be moved out of any condition, so make the divisor itself safe. */
  divUnsigned(other: Int | number): Int { return this.same('i32.div_u', other); }
  and(other: Int | number): Int { return this.same('i32.and', other); }
  or(other: Int | number): Int { return this.same('i32.or', other); }
  xor(other: Int | number): Int { return this.same('i32.xor', other); }
  shl(count: Int | number): Int { return this.same('i32.shl', count); }
  shr(count: Int | number): Int { return this.same('i32.shr_s', count); }
  countTrailingZeros(): Int { return this.same('i32.ctz'); }
  countOnes(): Int { return this.same('i32.popcnt'); }
  isZero(): Int { return this.same('i32.eqz'); }
  eq(other: Int | number): Int { return this.same('i32.eq', other); }
  ne(other: Int | number): Int { return this.same('i32.ne', other); }
  lt(other: Int | number): Int { return this.same('i32.lt_s', other); }
  le(other: Int | number): Int { return this.same('i32.le_s', other); }
  gt(other: Int | number): Int { return new Int(this.reversed('i32.lt_s', other)); }
  ge(other: Int | number): Int { return new Int(this.reversed('i32.le_s', other)); }
  min(other: Int | number): Int { return this.lt(other).select(this, other); }
  max(other: Int | number): Int { return this.gt(other).select(this, other); }
  select(ifTrue: Int | number, ifFalse: Int | number): Int {
    return new Int(recorder().operation('select', [Int.of(ifTrue).node, Int.of(ifFalse).node, this.node]));
  }
  splat(): Int4 {
    const { instruction, pinnedIn, operands, offset } = this.node;
    const isConstantLoad = instruction?.name === 'i32.load' && pinnedIn === null;
    return new Int4(isConstantLoad ? recorder().operation('v128.load32_splat', operands, undefined, offset) : this.apply('i32x4.splat'));
  }
}

function bytesOfLanes(lanes: readonly number[]): number[] {
  const size = 16 / lanes.length;
  const bytes: number[] = [];
  for (let at = 0; at < 16; at++) bytes.push(lanes[Math.floor(at / size)] * size + (at % size));
  return bytes;
}

const shuffled = (a: Node, b: Node, bytes: readonly number[]): Node =>
  recorder().operation('i8x16.shuffle', [a, b], bytes);

const isComplement = ({ node }: Value): boolean => node.instruction?.name === 'v128.not';

// prettier-ignore
export abstract class Vector extends Value {
  asInt4(): Int4 { return new Int4(this.node); }
  asFloat4(): Float4 { return new Float4(this.node); }
  asDouble2(): Double2 { return new Double2(this.node); }
  asShort8(): Short8 { return new Short8(this.node); }
  asByte16(): Byte16 { return new Byte16(this.node); }

  and(other: Vector | number): this {
    // x86 has no instruction for `not`, and one for `andnot`.
    if (typeof other !== 'number' && isComplement(other)) return this.andNot(other.not());
    if (typeof other !== 'number' && isComplement(this)) return this.with(other.andNot(this.not()).node);
    return this.same('v128.and', other);
  }
  andNot(other: Vector | number): this { return this.same('v128.andnot', other); }
  or(other: Vector | number): this { return this.same('v128.or', other); }
  xor(other: Vector | number): this { return this.same('v128.xor', other); }
  not(): this { return this.same('v128.not'); }

  /**
   * Picks lanes from this vector and then `other`, numbered in one run. The number of picks sets the lane size:
   * 2 for 64 bits, 4 for 32, 8 for 16, 16 for bytes.
   */
  shuffle(lanes: readonly number[], other: Vector = this): this {
    return this.with(shuffled(this.node, other.node, bytesOfLanes(lanes)));
  }
}

/** Four 32-bit integers. A comparison gives a *mask*: all ones in the lanes where it holds, and zero elsewhere. */
// prettier-ignore
export class Int4 extends Vector {
  static of(x: number, y = x, z = x, w = x): Int4 {
    return new Int4(recorder().constant([x | 0, y | 0, z | 0, w | 0]));
  }
  protected literal(value: number): Node { return Int4.of(value).node; }
  /** The value, if it is known while building and the same in every lane. */
  get known(): number | undefined {
    return uniformBits(this.node);
  }

  add(other: Int4 | number): Int4 { return this.same('i32x4.add', other); }
  sub(other: Int4 | number): Int4 { return this.same('i32x4.sub', other); }
  mul(other: Int4 | number): Int4 { return this.same('i32x4.mul', other); }
  neg(): Int4 { return this.same('i32x4.neg'); }
  abs(): Int4 { return this.same('i32x4.abs'); }
  min(other: Int4 | number): Int4 { return this.same('i32x4.min_s', other); }
  max(other: Int4 | number): Int4 { return this.same('i32x4.max_s', other); }
  minUnsigned(other: Int4 | number): Int4 { return this.same('i32x4.min_u', other); }
  maxUnsigned(other: Int4 | number): Int4 { return this.same('i32x4.max_u', other); }
  shl(count: Int | number): Int4 { return this.same('i32x4.shl', Int.of(count)); }
  shr(count: Int | number): Int4 { return this.same('i32x4.shr_s', Int.of(count)); }
  shrUnsigned(count: Int | number): Int4 { return this.same('i32x4.shr_u', Int.of(count)); }
  eq(other: Int4 | number): Int4 { return this.same('i32x4.eq', other); }
  ne(other: Int4 | number): Int4 { return this.same('i32x4.ne', other); }
  lt(other: Int4 | number): Int4 { return this.same('i32x4.lt_s', other); }
  le(other: Int4 | number): Int4 { return this.same('i32x4.le_s', other); }
  gt(other: Int4 | number): Int4 { return new Int4(this.reversed('i32x4.lt_s', other)); }
  ge(other: Int4 | number): Int4 { return new Int4(this.reversed('i32x4.le_s', other)); }
  ltUnsigned(other: Int4 | number): Int4 { return this.same('i32x4.lt_u', other); }
  leUnsigned(other: Int4 | number): Int4 { return this.same('i32x4.le_u', other); }

  /** As a mask: takes `ifSet` in its lanes and `ifClear` in the others. */
  select<T extends Vector>(ifSet: T, ifClear: T): T {
    const isQuick = hasInstruction('i32x4.relaxed_laneselect');
    return this.choose(isQuick ? 'i32x4.relaxed_laneselect' : 'v128.bitselect', ifSet, ifClear);
  }
  /** The same for each bit by itself. */
  selectBits<T extends Vector>(ifSet: T, ifClear: T): T { return this.choose('v128.bitselect', ifSet, ifClear); }
  private choose<T extends Vector>(name: OperationName, ifSet: T, ifClear: T): T {
    if (uniformBits(ifClear.node) === 0) return ifSet.and(this);
    if (uniformBits(ifSet.node) === 0) return ifClear.andNot(this);
    if (uniformBits(ifSet.node) === -1) return ifClear.or(this);
    if (isComplement(this)) return this.not().choose(name, ifClear, ifSet);
    return ifSet.with(recorder().operation(name, [ifSet.node, ifClear.node, this.node]));
  }
  any(): Int { return new Int(this.apply('v128.any_true')); }
  all(): Int { return new Int(this.apply('i32x4.all_true')); }
  /** The sign of lane n in bit n. */
  signBits(): Int { return new Int(this.apply('i32x4.bitmask')); }
  lane(index: number): Int { return new Int(recorder().operation('i32x4.extract_lane', [this.node], [index])); }
  withLane(index: number, value: Int): Int4 {
    return new Int4(recorder().operation('i32x4.replace_lane', [this.node, value.node], [index]));
  }

  toFloat(): Float4 { return new Float4(this.apply('f32x4.convert_i32x4_s')); }
  toFloatUnsigned(): Float4 { return new Float4(this.apply('f32x4.convert_i32x4_u')); }
  /** Lanes 0 and 1. */
  toDouble(): Double2 { return new Double2(this.apply('f64x2.convert_low_i32x4_s')); }
  toDoubleUnsigned(): Double2 { return new Double2(this.apply('f64x2.convert_low_i32x4_u')); }
}

/** Adding this leaves a float no fraction bits, so the sum's low bits are the nearest integer. */
const ROUNDING_BIAS = 0xc00000;
const SIGN_BIT = 0x80000000;

/** Four float32 numbers. */
// prettier-ignore
export class Float4 extends Vector {
  static of(x: number, y = x, z = x, w = x): Float4 {
    return new Float4(recorder().constant([floatToBits(x), floatToBits(y), floatToBits(z), floatToBits(w)]));
  }
  protected literal(value: number): Node { return Float4.of(value).node; }
  /** The value, if it is known while building and the same in every lane. */
  get known(): number | undefined {
    const bits = uniformBits(this.node);
    return bits === undefined ? undefined : bitsToFloat(bits);
  }

  add(other: Float4 | number): Float4 { return this.same('f32x4.add', other); }
  sub(other: Float4 | number): Float4 { return this.same('f32x4.sub', other); }
  mul(other: Float4 | number): Float4 { return this.same('f32x4.mul', other); }
  div(other: Float4 | number): Float4 { return this.same('f32x4.div', other); }
  reciprocal(): Float4 { return new Float4(this.reversed('f32x4.div', 1)); }
  // For Wasm's own `neg` and `abs`, V8 makes the mask anew at each use.
  neg(): Float4 { return this.xor(Int4.of(SIGN_BIT)); }
  abs(): Float4 { return this.and(Int4.of(~SIGN_BIT)); }
  sqrt(): Float4 { return this.same('f32x4.sqrt'); }
  floor(): Float4 { return this.same('f32x4.floor'); }
  ceil(): Float4 { return this.same('f32x4.ceil'); }
  trunc(): Float4 { return this.same('f32x4.trunc'); }
  /** Halves go to the even neighbour. */
  round(): Float4 { return this.same('f32x4.nearest'); }
  /** `this < other ? this : other`, so a NaN on either side gives `other`. */
  min(other: Float4 | number): Float4 { return new Float4(this.reversed('f32x4.pmin', other)); }
  /** `this > other ? this : other`, so a NaN on either side gives `other`. */
  max(other: Float4 | number): Float4 { return new Float4(this.reversed('f32x4.pmax', other)); }
  /** A NaN gives `low`. */
  clamp(low: Float4 | number, high: Float4 | number): Float4 { return this.max(low).min(high); }
  eq(other: Float4 | number): Int4 { return new Int4(this.apply('f32x4.eq', other)); }
  ne(other: Float4 | number): Int4 { return new Int4(this.apply('f32x4.ne', other)); }
  lt(other: Float4 | number): Int4 { return new Int4(this.apply('f32x4.lt', other)); }
  le(other: Float4 | number): Int4 { return new Int4(this.apply('f32x4.le', other)); }
  gt(other: Float4 | number): Int4 { return new Int4(this.reversed('f32x4.lt', other)); }
  ge(other: Float4 | number): Int4 { return new Int4(this.reversed('f32x4.le', other)); }

  /** Gives every NaN the same bits. The sign and payload of any other NaN depend on the processor and the engine. */
  canonical(): Float4 { return this.eq(this).select<Float4>(this, Float4.of(NaN)); }

  /** `this * factor + addend`, rounded once. */
  fusedMulAdd(factor: Float4 | number, addend: Float4 | number): Float4 {
    const [b, c] = [factor, addend].map((value) => (typeof value === 'number' ? Float4.of(value) : value));
    if (!hasInstruction('f32x4.relaxed_madd')) return fusedByDoubles(this, b, c);
    return new Float4(recorder().operation('f32x4.relaxed_madd', [this.node, b.node, c.node]));
  }

  /** Truncates as x86 does: a NaN, or anything out of range, gives the lowest integer. */
  toIntOrLowest(): Int4 {
    if (hasInstruction('i32x4.relaxed_trunc_f32x4_s') && this.known === undefined)
      return new Int4(this.apply('i32x4.relaxed_trunc_f32x4_s'));
    return this.lt(0x80000000).select(this.toInt(), Int4.of(SIGN_BIT));
  }
  /** For a whole number of a magnitude up to 2^22. A NaN gives any integer. */
  wholeToInt(): Int4 {
    return hasInstruction('i32x4.relaxed_trunc_f32x4_s') ? this.toIntOrLowest() : this.roundSmallToInt();
  }
  /** Truncates and saturates; a NaN gives 0. */
  toInt(): Int4 { return new Int4(this.apply('i32x4.trunc_sat_f32x4_s')); }
  /**
   * Rounds half to even, faster than `round().toInt()`, but only for magnitudes up to 2^22, and for no NaN.
   * The integer `plus` is added at no cost.
   */
  roundSmallToInt(plus = 0): Int4 { return this.add(ROUNDING_BIAS).asInt4().sub(floatToBits(ROUNDING_BIAS) - plus); }
  /** Lanes 0 and 1. */
  low(): Double2 { return new Double2(this.apply('f64x2.promote_low_f32x4')); }
}

/**
 * A fused multiply-add in plain Wasm. The product of two floats is an exact double. Rounding the sum to the nearest
 * double could land on a tie between two floats, and lose which side it came from. So an inexact sum is *rounded to
 * odd*, to the neighbour whose last bit is 1, which no tie has (Boldo and Melquiond, 2008).
 */
export function fusedByDoubles(a: Float4, b: Float4, c: Float4): Float4 {
  const [low, high] = [0, 1].map((half) => {
    const [x, y, addend] = [a, b, c].map((four) => (half === 0 ? four : four.shuffle([1, 1])).low());
    const product = x.mul(y);
    const sum = product.add(addend);
    // One of these two is what the sum lost, and the other is 0 or has the same sign.
    const lost = product.sub(sum).add(addend).add(addend.sub(sum).add(product));
    const direction = lost.mul(sum);
    const [roundedOutward, roundedInward] = [direction.lt(0), Double2.of(0).lt(direction)];
    const truncated = sum.addToBits(roundedOutward);
    return truncated.or(roundedOutward.or(roundedInward).and(Int4.of(1, 0, 1, 0))).toFloat();
  });
  return low.shuffle([0, 2], high);
}

const doubles = new Float64Array(2);
const doubleWords = new Int32Array(doubles.buffer);

/** Two float64 numbers. */
// prettier-ignore
export class Double2 extends Vector {
  static of(x: number, y = x): Double2 {
    doubles[0] = x;
    doubles[1] = y;
    return new Double2(recorder().constant([doubleWords[0], doubleWords[1], doubleWords[2], doubleWords[3]]));
  }
  protected literal(value: number): Node { return Double2.of(value).node; }

  add(other: Double2 | number): Double2 { return this.same('f64x2.add', other); }
  sub(other: Double2 | number): Double2 { return this.same('f64x2.sub', other); }
  mul(other: Double2 | number): Double2 { return this.same('f64x2.mul', other); }
  div(other: Double2 | number): Double2 { return this.same('f64x2.div', other); }
  /** A NaN on either side gives `other`. */
  min(other: Double2 | number): Double2 { return new Double2(this.reversed('f64x2.pmin', other)); }
  max(other: Double2 | number): Double2 { return new Double2(this.reversed('f64x2.pmax', other)); }
  lt(other: Double2 | number): Int4 { return new Int4(this.apply('f64x2.lt', other)); }
  /** As two 64-bit integers. Adding a mask gives the next double towards zero. */
  addToBits(other: Int4): Double2 { return this.same('i64x2.add', other); }
  /** Into lanes 0 and 1; the others are zero. */
  toFloat(): Float4 { return new Float4(this.apply('f32x4.demote_f64x2_zero')); }
  toInt(): Int4 { return new Int4(this.apply('i32x4.trunc_sat_f64x2_s_zero')); }
  toIntUnsigned(): Int4 { return new Int4(this.apply('i32x4.trunc_sat_f64x2_u_zero')); }
}

/** Eight 16-bit integers. */
// prettier-ignore
export class Short8 extends Vector {
  static of(value: number): Short8 { return Int4.of((value & 0xffff) * 0x10001).asShort8(); }
  protected literal(value: number): Node { return Short8.of(value).node; }

  add(other: Short8 | number): Short8 { return this.same('i16x8.add', other); }
  sub(other: Short8 | number): Short8 { return this.same('i16x8.sub', other); }
  mul(other: Short8 | number): Short8 { return this.same('i16x8.mul', other); }
  minUnsigned(other: Short8 | number): Short8 { return this.same('i16x8.min_u', other); }
  maxUnsigned(other: Short8 | number): Short8 { return this.same('i16x8.max_u', other); }
  shl(count: number): Short8 { return this.same('i16x8.shl', Int.of(count)); }
  shrUnsigned(count: number): Short8 { return this.same('i16x8.shr_u', Int.of(count)); }
  /** `(this * other + 2^14) >> 15`, of signed numbers that are not both -2^15. Null unless that is one instruction. */
  mulFraction(other: Short8): Short8 | null {
    return hasInstruction('i16x8.relaxed_q15mulr_s') ? this.same('i16x8.relaxed_q15mulr_s', other) : null;
  }
  /** The sum of two products of signed numbers in each 32-bit lane. */
  dot(other: Short8): Int4 { return new Int4(this.apply('i32x4.dot_i16x8_s', other)); }
  /** Lanes 0 to 3, unsigned. */
  low(): Int4 { return new Int4(this.apply('i32x4.extend_low_i16x8_u')); }
}

/** Sixteen unsigned bytes. */
// prettier-ignore
export class Byte16 extends Vector {
  static of(value: number): Byte16 { return Int4.of((value & 0xff) * 0x1010101).asByte16(); }
  protected literal(value: number): Node { return Byte16.of(value).node; }

  addSaturated(other: Byte16): Byte16 { return this.same('i8x16.add_sat_u', other); }
  subSaturated(other: Byte16): Byte16 { return this.same('i8x16.sub_sat_u', other); }
  /** For bytes below 128. */
  lt(other: Byte16): Int4 { return new Int4(this.apply('i8x16.lt_s', other)); }
  /** Lanes 0 to 7. */
  low(): Short8 { return new Short8(this.apply('i16x8.extend_low_i8x16_u')); }
}

/** Swaps the rows and columns of a 4x4 matrix of 32-bit lanes. */
export function transpose<T extends Vector>([a, b, c, d]: readonly T[]): T[] {
  const [ab01, cd01] = [a.shuffle([0, 4, 1, 5], b), c.shuffle([0, 4, 1, 5], d)];
  const [ab23, cd23] = [a.shuffle([2, 6, 3, 7], b), c.shuffle([2, 6, 3, 7], d)];
  return [
    ab01.shuffle([0, 2], cd01),
    ab01.shuffle([1, 3], cd01),
    ab23.shuffle([0, 2], cd23),
    ab23.shuffle([1, 3], cd23),
  ];
}
