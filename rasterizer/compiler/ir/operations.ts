// The scalar operations that every shader is made of: what each costs, its value for constants, and its SIMD code.
// A value is 32 bits with no type. A boolean is all ones or zero.
import { roundHalfEven } from '../../core/numbers/small-floats.ts';
import * as elementary from '../glsl/constants/elementary.ts';
import { floatToHalf, halfToFloat } from '../half.ts';
import { bitsToFloat, Float4, floatToBits, type Int4, type Vector } from '../wasm/index.ts';
import { cosine, cosineOfSmall, exp2, log2, power, sine, sineOfSmall } from '../rounding/approximations.ts';
import { divide, remainder, shiftLanes, truncateToSigned, truncateToUint } from '../emit/integers.ts';

export interface Operation {
  /** Roughly, in instructions. */
  readonly cost: number;
  readonly emit: (...args: Int4[]) => Vector;
  /** Quicker code, which gives the same value in the lanes where it `holds`. */
  readonly shortcut?: (x: Float4) => { value: Float4; holds: Int4 };
  readonly fold?: (...bits: number[]) => number;
  /** Whether the result is a float that the CPU may have made, with a NaN of its own choosing. */
  readonly float?: boolean;
}

type Compute = (...values: number[]) => number;
type FloatCode = (...args: Float4[]) => Vector;

const integer = (emit: Operation['emit'], fold?: Compute, cost = 1): Operation => ({ cost, emit, fold });

const fromFloats = (emit: FloatCode, fold?: Compute, cost = 1): Operation => ({
  cost,
  emit: (a, b = a, c = a) => emit(a.asFloat4(), b.asFloat4(), c.asFloat4()),
  fold: fold && ((...bits) => fold(...bits.map(bitsToFloat))),
});

const float = (emit: FloatCode, fold?: Compute, cost = 1): Operation => ({
  ...fromFloats(emit, fold && ((...values) => floatToBits(fold(...values))), cost),
  float: true,
});

const mask = (holds: boolean): number => (holds ? -1 : 0);
const rounded = Math.fround;

/** A NaN on one side gives the other side. Wasm's `pick` gives its second operand, so a number there is enough. */
function ignoringNaN(pick: 'min' | 'max'): Operation {
  const isNumber = ({ known }: Float4): boolean => known !== undefined && !Number.isNaN(known);
  return float(
    (a, b) => (isNumber(b) ? a[pick](b) : isNumber(a) ? b[pick](a) : b.eq(b).select(a[pick](b), a)),
    (a, b) => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math[pick](a, b)),
    2,
  );
}

// prettier-ignore
const TABLE = {
  add: float((a, b) => a.add(b), (a, b) => a + b),
  sub: float((a, b) => a.sub(b), (a, b) => a - b),
  mul: float((a, b) => a.mul(b), (a, b) => a * b),
  div: float((a, b) => a.div(b), (a, b) => a / b, 5),
  neg: float((a) => a.neg(), (a) => -a),
  abs: float((a) => a.abs(), Math.abs),
  sign: float((a) => a.and(-0).or(1).and(a.abs().gt(0)), (a) => Number(a > 0) - Number(a < 0), 4),
  floor: float((a) => a.floor(), Math.floor),
  ceil: float((a) => a.ceil(), Math.ceil),
  trunc: float((a) => a.trunc(), Math.trunc),
  round: float((a) => a.round(), roundHalfEven),
  fract: float((a) => a.sub(a.floor()), (a) => a - Math.floor(a), 2),
  min: ignoringNaN('min'),
  max: ignoringNaN('max'),
  rcp: float((a) => a.reciprocal(), (a) => 1 / a, 5),
  sqrt: float((a) => a.sqrt(), Math.sqrt, 5),
  rsqrt: float((a) => a.sqrt().reciprocal(), (a) => 1 / rounded(Math.sqrt(a)), 10),
  // The reference approximates these at run time, but folds constants to the nearest float.
  sin: { ...float(sine, elementary.sin, 100), shortcut: sineOfSmall },
  cos: { ...float(cosine, elementary.cos, 100), shortcut: cosineOfSmall },
  exp2: float(exp2, elementary.exp2, 60),
  log2: float(log2, elementary.log2, 60),
  pow: float(power, elementary.pow, 120),
  dFdx: float((a) => a.shuffle([1, 1, 3, 3]).sub(a.shuffle([0, 0, 2, 2])), () => 0, 3),
  dFdy: float((a) => a.shuffle([1, 1]).sub(a.shuffle([0, 0])), () => 0, 3),

  // Rewriting takes these three apart, but when it does so decides how they round.
  mix: float((a, b, t) => a.mul(Float4.of(1).sub(t)).add(b.mul(t)), (a, b, t) => rounded(a * rounded(1 - t)) + rounded(b * t), 4),
  mod: float((a, b) => a.sub(b.mul(a.div(b).floor())), (a, b) => a - rounded(b * Math.floor(rounded(a / b))), 8),
  mulAdd: float((a, b, c) => a.mul(b).add(c), (a, b, c) => rounded(a * b) + c, 2),

  lt: fromFloats((a, b) => a.lt(b), (a, b) => mask(a < b)),
  ge: fromFloats((a, b) => a.ge(b), (a, b) => mask(a >= b)),
  eq: fromFloats((a, b) => a.eq(b), (a, b) => mask(a === b)),
  ne: fromFloats((a, b) => a.ne(b), (a, b) => mask(a !== b)),

  iadd: integer((a, b) => a.add(b), (a, b) => a + b),
  isub: integer((a, b) => a.sub(b), (a, b) => a - b),
  imul: integer((a, b) => a.mul(b), Math.imul),
  idiv: integer((a, b) => divide(a, b, true), (a, b) => a / b, 30),
  udiv: integer((a, b) => divide(a, b, false), (a, b) => (a >>> 0) / (b >>> 0), 30),
  rem: integer(remainder, (a, b) => (a >>> 0) % (b >>> 0), 30),
  ineg: integer((a) => a.neg(), (a) => -a),
  iabs: integer((a) => a.abs(), Math.abs),
  imin: integer((a, b) => a.min(b), Math.min),
  imax: integer((a, b) => a.max(b), Math.max),
  umin: integer((a, b) => a.minUnsigned(b), (a, b) => Math.min(a >>> 0, b >>> 0)),
  umax: integer((a, b) => a.maxUnsigned(b), (a, b) => Math.max(a >>> 0, b >>> 0)),
  shl: integer((a, b) => shiftLanes(b, (count) => a.shl(count)), (a, b) => a << b),
  ishr: integer((a, b) => shiftLanes(b, (count) => a.shr(count)), (a, b) => a >> b),
  ushr: integer((a, b) => shiftLanes(b, (count) => a.shrUnsigned(count)), (a, b) => a >>> b),
  ilt: integer((a, b) => a.lt(b), (a, b) => mask(a < b)),
  ige: integer((a, b) => a.ge(b), (a, b) => mask(a >= b)),
  ult: integer((a, b) => a.ltUnsigned(b), (a, b) => mask(a >>> 0 < b >>> 0)),
  uge: integer((a, b) => b.leUnsigned(a), (a, b) => mask(a >>> 0 >= b >>> 0)),
  ieq: integer((a, b) => a.eq(b), (a, b) => mask(a === b)),
  ine: integer((a, b) => a.ne(b), (a, b) => mask(a !== b)),

  and: integer((a, b) => a.and(b), (a, b) => a & b),
  or: integer((a, b) => a.or(b), (a, b) => a | b),
  xor: integer((a, b) => a.xor(b), (a, b) => a ^ b),
  not: integer((a) => a.not(), (a) => ~a),
  select: { ...integer((c, a, b) => c.select(a, b), (c, a, b) => (c !== 0 ? a : b), 2), float: true },

  boolToFloat: integer((a) => Float4.of(1).and(a), (a) => a & floatToBits(1)),
  // A rewrite may put `trunc` in its place.
  intToFloat: { ...integer((a) => a.toFloat(), floatToBits), float: true },
  uintToFloat: integer((a) => a.toFloatUnsigned(), (a) => floatToBits(a >>> 0), 6),
  floatToInt: fromFloats(truncateToSigned, (a) => (Math.abs(a) <= 0x80000000 ? Math.min(a, 0x7fffffff) : 0x80000000), 6),
  floatToUint: fromFloats(truncateToUint, (a) => Math.min(a, 0xffffffff), 16),
  halfToFloat: integer(halfToFloat, undefined, 12),
  floatToHalf: fromFloats(floatToHalf, undefined, 18),
  /** A float's bits, with one pattern for every NaN. A constant is the same on every processor already. */
  canonical: integer((a) => a.asFloat4().canonical(), (a) => a, 3),
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof TABLE;

export const OPERATIONS: Readonly<Partial<Record<string, Operation>>> = TABLE;

export const COMMUTATIVE: ReadonlySet<string> = new Set<OperationName>([
  'add',
  'mul',
  'min',
  'max',
  'eq',
  'ne',
  'iadd',
  'imul',
  'imin',
  'imax',
  'umin',
  'umax',
  'ieq',
  'ine',
  'and',
  'or',
  'xor',
]);
