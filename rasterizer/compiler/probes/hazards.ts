// The operations that can turn good numbers into a NaN or an infinity, and the operands for which GLSL leaves their
// results undefined (GLSL ES 3.00, sections 5.4.1, 5.7, 5.9 and 8.1 to 8.3).
import { type Expression, type NumericType } from '../glsl/index.ts';
import { children } from '../lower/syntax.ts';

/** A formula in the operands x, y and z that holds where the result is undefined, and the same in words. */
type Undefined = readonly [formula: string, where: string];

const NOT_POSITIVE: Undefined = ['0 >= x', 'its argument is not positive'];
const PAST_ONE: Undefined = ['1 < abs(x)', 'its argument is outside -1 to 1'];
const BOUNDS = 'its lower bound is above its upper one';
const BY_ZERO: Undefined = ['ieq(y, 0)', 'the divisor is 0'];
const FAR_SHIFT: Undefined = ['uge(y, floatToInt(32))', 'the count is outside 0 to 31'];

/** By name, then by the type of the first operand if that is no float. Null is for one that is always defined. */
const HAZARDS: Partial<Record<string, Undefined | null>> = {
  pow: ['or(x < 0, and(x == 0, 0 >= y))', 'the base is negative, or is 0 with an exponent that is not positive'],
  sqrt: ['x < 0', 'its argument is negative'],
  inversesqrt: NOT_POSITIVE,
  log: NOT_POSITIVE,
  log2: NOT_POSITIVE,
  asin: PAST_ONE,
  acos: PAST_ONE,
  atan2: ['and(x == 0, y == 0)', 'both arguments are 0'],
  acosh: ['x < 1', 'its argument is less than 1'],
  atanh: ['abs(x) >= 1', 'its argument is not between -1 and 1'],
  smoothstep: ['x >= y', 'its first edge is not below its second'],
  clamp: ['z < y', BOUNDS],
  'clamp int': ['ilt(z, y)', BOUNDS],
  'clamp uint': ['ult(z, y)', BOUNDS],
  uint: ['x < 0', 'the float is negative'],
  '/ int': BY_ZERO,
  '/ uint': BY_ZERO,
  '% int': ['or(ilt(x, 0), ige(0, y))', 'an operand is negative, or the divisor is 0'],
  '% uint': BY_ZERO,
  '<< int': FAR_SHIFT,
  '<< uint': FAR_SHIFT,
  '>> int': FAR_SHIFT,
  '>> uint': FAR_SHIFT,
  ...Object.fromEntries(
    '/ normalize mod exp exp2 tan sinh cosh asinh inverse refract length distance'
      .split(' ')
      .map((name) => [name, null]),
  ),
};

export interface Hazard {
  readonly name: string;
  readonly operands: readonly Expression[];
  readonly undefined: Undefined | null;
}

function nameOf(expression: Expression): string | undefined {
  if (expression.kind === 'binary') return expression.operator;
  if (expression.kind === 'builtin') return expression.name;
  const isToUint = expression.kind === 'construct' && (expression.type as NumericType).base === 'uint';
  return isToUint && expression.args.length === 1 ? 'uint' : undefined;
}

export function hazardOf(expression: Expression): Hazard | undefined {
  const name = nameOf(expression);
  if (name === undefined) return undefined;
  const operands = children(expression) as readonly Expression[];
  const { base } = operands[0].type as NumericType;
  const key = name === 'atan' && operands.length === 2 ? 'atan2' : base === 'float' ? name : `${name} ${base}`;
  const found = HAZARDS[key];
  return found === undefined ? undefined : { name, operands, undefined: found };
}
