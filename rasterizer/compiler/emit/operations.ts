// The SIMD code and the cost of each operation in ir/operations.ts.
import type { OperationName } from '../ir/operations.ts';
import { cosine, exp2, log2, power, sine } from '../rounding/approximations.ts';
import { halfToFloat, toSmallFloat } from '../small-floats.ts';
import { Float4, type Int4, type Vector } from '../wasm/index.ts';
import { divide, remainder, shiftLanes, truncateToSigned, truncateToUint } from './integers.ts';

export interface OperationCode {
  /** Roughly, in instructions. */
  readonly cost: number;
  readonly emit: (...args: Int4[]) => Vector;
}

/** These need no code: rounding/functions/inverse-trigonometry.ts writes them as formulas of the others. */
type Expanded = 'asin' | 'acos' | 'atan' | 'atan2';

const onBits = (emit: OperationCode['emit'], cost = 1): OperationCode => ({ cost, emit });

const onFloats = (emit: (...args: Float4[]) => Vector, cost = 1): OperationCode =>
  onBits((a, b = a, c = a) => emit(a.asFloat4(), b.asFloat4(), c.asFloat4()), cost);

/** A NaN on one side gives the other side. Wasm's `pick` gives its second operand, so a number there is enough. */
function ignoringNaN(pick: 'min' | 'max'): OperationCode {
  const isNumber = ({ known }: Float4): boolean => known !== undefined && !Number.isNaN(known);
  return onFloats((a, b) => (isNumber(b) ? a[pick](b) : isNumber(a) ? b[pick](a) : b.eq(b).select(a[pick](b), a)), 2);
}

export const OPERATION_CODE: Readonly<Partial<Record<string, OperationCode>>> = {
  add: onFloats((a, b) => a.add(b)),
  sub: onFloats((a, b) => a.sub(b)),
  mul: onFloats((a, b) => a.mul(b)),
  div: onFloats((a, b) => a.div(b), 5),
  neg: onFloats((a) => a.neg()),
  abs: onFloats((a) => a.abs()),
  sign: onFloats((a) => a.and(-0).or(1).and(a.abs().gt(0)), 4),
  floor: onFloats((a) => a.floor()),
  ceil: onFloats((a) => a.ceil()),
  trunc: onFloats((a) => a.trunc()),
  round: onFloats((a) => a.round()),
  fract: onFloats((a) => a.sub(a.floor()), 2),
  min: ignoringNaN('min'),
  max: ignoringNaN('max'),
  rcp: onFloats((a) => a.reciprocal(), 5),
  sqrt: onFloats((a) => a.sqrt(), 5),
  rsqrt: onFloats((a) => a.sqrt().reciprocal(), 10),
  sin: onFloats(sine, 100),
  cos: onFloats(cosine, 100),
  exp2: onFloats(exp2, 60),
  log2: onFloats(log2, 60),
  pow: onFloats(power, 120),
  dFdx: onFloats((a) => a.shuffle([1, 1, 3, 3]).sub(a.shuffle([0, 0, 2, 2])), 3),
  dFdy: onFloats((a) => a.shuffle([1, 1]).sub(a.shuffle([0, 0])), 3),

  mix: onFloats((a, b, t) => a.mul(Float4.of(1).sub(t)).add(b.mul(t)), 4),
  mod: onFloats((a, b) => a.sub(b.mul(a.div(b).floor())), 8),
  mulAdd: onFloats((a, b, c) => a.mul(b).add(c), 2),

  lt: onFloats((a, b) => a.lt(b)),
  ge: onFloats((a, b) => a.ge(b)),
  eq: onFloats((a, b) => a.eq(b)),
  ne: onFloats((a, b) => a.ne(b)),

  iadd: onBits((a, b) => a.add(b)),
  isub: onBits((a, b) => a.sub(b)),
  imul: onBits((a, b) => a.mul(b)),
  idiv: onBits((a, b) => divide(a, b, true), 30),
  udiv: onBits((a, b) => divide(a, b, false), 30),
  rem: onBits(remainder, 30),
  ineg: onBits((a) => a.neg()),
  iabs: onBits((a) => a.abs()),
  imin: onBits((a, b) => a.min(b)),
  imax: onBits((a, b) => a.max(b)),
  umin: onBits((a, b) => a.minUnsigned(b)),
  umax: onBits((a, b) => a.maxUnsigned(b)),
  shl: onBits((a, b) => shiftLanes(b, (count) => a.shl(count))),
  ishr: onBits((a, b) => shiftLanes(b, (count) => a.shr(count))),
  ushr: onBits((a, b) => shiftLanes(b, (count) => a.shrUnsigned(count))),
  ilt: onBits((a, b) => a.lt(b)),
  ige: onBits((a, b) => a.ge(b)),
  ult: onBits((a, b) => a.ltUnsigned(b)),
  uge: onBits((a, b) => b.leUnsigned(a)),
  ieq: onBits((a, b) => a.eq(b)),
  ine: onBits((a, b) => a.ne(b)),

  and: onBits((a, b) => a.and(b)),
  or: onBits((a, b) => a.or(b)),
  xor: onBits((a, b) => a.xor(b)),
  not: onBits((a) => a.not()),
  select: onBits((c, a, b) => c.select(a, b), 2),

  boolToFloat: onBits((a) => Float4.of(1).and(a)),
  intToFloat: onBits((a) => a.toFloat()),
  uintToFloat: onBits((a) => a.toFloatUnsigned(), 6),
  floatToInt: onFloats(truncateToSigned, 6),
  floatToUint: onFloats(truncateToUint, 16),
  halfToFloat: onBits(halfToFloat, 12),
  floatToHalf: onFloats((a) => toSmallFloat(a, 16, 'nearest'), 18),
  canonical: onBits((a) => a.asFloat4().canonical(), 3),
} satisfies Record<Exclude<OperationName, Expanded>, OperationCode>;
