// Integers, booleans, comparisons and conversions. They have no rounding error, but their operands may be in doubt.
import type { ArithmeticOperator, BaseType } from '../../../rasterizer/compiler/glsl/index.ts';
import { HIGHP, type Lanes, map, type Operation, type Range, set, ZERO } from './lanes.ts';

const LIMITS = { int: [-(2 ** 31), 2 ** 31 - 1], uint: [0, 2 ** 32 - 1] };

type IntegerType = keyof typeof LIMITS;

const wrapped = (value: number, type: IntegerType): number => (type === 'int' ? value | 0 : value >>> 0);

export const isKnown = ({ low, high }: Range): boolean => low === high;

/** A range that overflows somewhere in its middle may come out as any integer. */
function setWrapped(result: Range, low: number, high: number, type: IntegerType): void {
  const [least, most] = LIMITS[type];
  if (low === high) set(result, wrapped(low, type), wrapped(low, type));
  else if (low >= least && high <= most) set(result, low, high);
  else set(result, least, most);
}

/** NaN is a result that section 5.9 leaves undefined. */
const EXACT: Record<ArithmeticOperator, (a: number, b: number, type: IntegerType) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': Math.imul,
  '/': (a, b) => (b === 0 ? NaN : Math.trunc(a / b)),
  '%': (a, b) => (a < 0 || b <= 0 ? NaN : a % b),
  '<<': (a, b) => (b < 0 || b > 31 ? NaN : a << b),
  '>>': (a, b, type) => (b < 0 || b > 31 ? NaN : type === 'int' ? a >> b : a >>> b),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};

function atCorners(a: Range, b: Range, operate: (a: number, b: number) => number): number[] {
  const corners = [operate(a.low, b.low), operate(a.low, b.high), operate(a.high, b.low), operate(a.high, b.high)];
  return [Math.min(...corners), Math.max(...corners)];
}

function rangeOf(operator: ArithmeticOperator, a: Range, b: Range, type: IntegerType): number[] {
  const areNatural = a.low >= 0 && b.low >= 0;
  if (operator === '*') return atCorners(a, b, (x, y) => x * y);
  if (operator === '<<' && areNatural) return atCorners(a, b, (x, y) => x * 2 ** y);
  if (operator === '%') return areNatural && b.low > 0 ? [0, Math.min(a.high, b.high - 1)] : [NaN, NaN];
  if (operator === '&' && (a.low >= 0 || b.low >= 0)) {
    return [0, Math.min(a.low >= 0 ? a.high : Infinity, b.low >= 0 ? b.high : Infinity)];
  }
  if ('|^'.includes(operator) && areNatural) return [0, 2 ** (32 - Math.clz32(Math.max(a.high, b.high))) - 1];
  const isMonotonic = ['+', '-', '>>'].includes(operator) || (operator === '/' && (b.low > 0 || b.high < 0));
  return isMonotonic ? atCorners(a, b, (x, y) => EXACT[operator](x, y, type)) : [NaN, NaN];
}

export function integerOperation(operator: ArithmeticOperator, type: IntegerType, a: Lanes, b: Lanes): Lanes {
  const exact = EXACT[operator];
  const operation: Operation = (result, a, b) => {
    if (isKnown(a) && isKnown(b)) {
      const value = exact(a.low, b.low, type);
      return setWrapped(result, value, value, type);
    }
    const [low, high] = rangeOf(operator, a, b, type);
    return setWrapped(result, low, high, type);
  };
  return map(operation, HIGHP, a, b);
}

/** A comparison is true for certain, or perhaps. With an undefined operand it may go either way. */
const comparison =
  (operation: Operation) =>
  (a: Lanes, b: Lanes): Lanes =>
    map(operation, HIGHP, a, b, ZERO, true);

export const less = comparison((result, a, b) => set(result, Number(a.high < b.low), Number(!(a.low >= b.high))));
export const atMost = comparison((result, a, b) => set(result, Number(a.high <= b.low), Number(!(a.low > b.high))));
export const equal = comparison((result, a, b) =>
  set(result, Number(a.low === b.high && a.high === b.low), Number(!(a.low > b.high || a.high < b.low))),
);
export const both = comparison((result, a, b) => set(result, a.low & b.low, a.high & b.high));
export const either = comparison((result, a, b) => set(result, a.low | b.low, a.high | b.high));
export const not = (a: Lanes): Lanes => equal(a, ZERO);

export const COMPARISONS: Record<string, (a: Lanes, b: Lanes) => Lanes> = {
  '<': less,
  '>': (a, b) => less(b, a),
  '<=': atMost,
  '>=': (a, b) => atMost(b, a),
  '==': equal,
  '!=': (a, b) => not(equal(a, b)),
};

/** Section 5.4.1. A large integer may become either float beside it. */
export function convert(a: Lanes, from: BaseType, to: BaseType): Lanes {
  if (from === to || from === 'bool') return a;
  if (to === 'bool') return not(not(a));
  const operation: Operation = (result, { low, high }) => {
    if (to === 'float') {
      const error = Math.max(-low, high) > 2 ** 24 ? Math.max(-low, high) * HIGHP.unit : 0;
      return set(result, low - error, high + error);
    }
    if (from !== 'float') return setWrapped(result, low, high, to);
    const [least, most] = LIMITS[to];
    return low > least - 1 && high <= most ? set(result, Math.trunc(low), Math.trunc(high)) : set(result, least, most);
  };
  return map(operation, HIGHP, a, ZERO, ZERO, true);
}
