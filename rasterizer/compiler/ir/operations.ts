// The scalar operations that every shader is made of, each with its value for constants. emit/operations.ts has their
// SIMD code. A value is 32 bits with no type. A boolean is all ones or zero.
import { roundHalfEven } from '../../core/numbers/small-floats.ts';
import * as elementary from '../glsl/constants/elementary.ts';
import { bitsToFloat, floatToBits } from '../wasm/index.ts';

type Fold = (...values: number[]) => number;

export interface Operation {
  /** From the bits of the operands to those of the result. */
  readonly fold?: Fold;
  /** Whether the result is a float that the CPU may have made, with a NaN of its own choosing. */
  readonly float?: boolean;
}

const integer = (fold: Fold): Operation => ({ fold });
const fromFloats = (fold: Fold): Operation => ({ fold: (...bits) => fold(...bits.map(bitsToFloat)) });
const float = (fold: Fold): Operation => ({ ...fromFloats((...values) => floatToBits(fold(...values))), float: true });

const mask = (holds: boolean): number => (holds ? -1 : 0);
const rounded = Math.fround;

/** A NaN on one side gives the other side. */
const ignoringNaN = (pick: 'min' | 'max'): Operation =>
  float((a, b) => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math[pick](a, b)));

const TABLE = {
  add: float((a, b) => a + b),
  sub: float((a, b) => a - b),
  mul: float((a, b) => a * b),
  div: float((a, b) => a / b),
  neg: float((a) => -a),
  abs: float(Math.abs),
  sign: float((a) => Number(a > 0) - Number(a < 0)),
  floor: float(Math.floor),
  ceil: float(Math.ceil),
  trunc: float(Math.trunc),
  round: float(roundHalfEven),
  fract: float((a) => a - Math.floor(a)),
  min: ignoringNaN('min'),
  max: ignoringNaN('max'),
  rcp: float((a) => 1 / a),
  sqrt: float(Math.sqrt),
  rsqrt: float((a) => 1 / rounded(Math.sqrt(a))),
  // Constants give the nearest float. At run time these are approximated.
  sin: float(elementary.sin),
  cos: float(elementary.cos),
  asin: float(elementary.asin),
  acos: float(elementary.acos),
  atan: float(elementary.atan),
  atan2: float(elementary.atan2),
  exp2: float(elementary.exp2),
  log2: float(elementary.log2),
  pow: float(elementary.pow),
  dFdx: float(() => 0),
  dFdy: float(() => 0),

  // Rewriting takes these three apart, but when it does so decides how they round.
  mix: float((a, b, t) => rounded(a * rounded(1 - t)) + rounded(b * t)),
  mod: float((a, b) => a - rounded(b * Math.floor(rounded(a / b)))),
  mulAdd: float((a, b, c) => rounded(a * b) + c),

  lt: fromFloats((a, b) => mask(a < b)),
  ge: fromFloats((a, b) => mask(a >= b)),
  eq: fromFloats((a, b) => mask(a === b)),
  ne: fromFloats((a, b) => mask(a !== b)),

  iadd: integer((a, b) => a + b),
  isub: integer((a, b) => a - b),
  imul: integer(Math.imul),
  idiv: integer((a, b) => a / b),
  udiv: integer((a, b) => (a >>> 0) / (b >>> 0)),
  rem: integer((a, b) => (a >>> 0) % (b >>> 0)),
  ineg: integer((a) => -a),
  iabs: integer(Math.abs),
  imin: integer(Math.min),
  imax: integer(Math.max),
  umin: integer((a, b) => Math.min(a >>> 0, b >>> 0)),
  umax: integer((a, b) => Math.max(a >>> 0, b >>> 0)),
  shl: integer((a, b) => a << b),
  ishr: integer((a, b) => a >> b),
  ushr: integer((a, b) => a >>> b),
  ilt: integer((a, b) => mask(a < b)),
  ige: integer((a, b) => mask(a >= b)),
  ult: integer((a, b) => mask(a >>> 0 < b >>> 0)),
  uge: integer((a, b) => mask(a >>> 0 >= b >>> 0)),
  ieq: integer((a, b) => mask(a === b)),
  ine: integer((a, b) => mask(a !== b)),

  and: integer((a, b) => a & b),
  or: integer((a, b) => a | b),
  xor: integer((a, b) => a ^ b),
  not: integer((a) => ~a),
  select: { ...integer((c, a, b) => (c !== 0 ? a : b)), float: true },

  boolToFloat: integer((a) => a & floatToBits(1)),
  // A rewrite may put `trunc` in its place.
  intToFloat: { ...integer(floatToBits), float: true },
  uintToFloat: integer((a) => floatToBits(a >>> 0)),
  floatToInt: fromFloats((a) => (Math.abs(a) <= 0x80000000 ? Math.min(a, 0x7fffffff) : 0x80000000)),
  floatToUint: fromFloats((a) => Math.min(a, 0xffffffff)),
  // These two are left to run time.
  halfToFloat: {},
  floatToHalf: {},
  /** A float's bits, with one pattern for every NaN. A constant is the same on every processor already. */
  canonical: integer((a) => a),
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
