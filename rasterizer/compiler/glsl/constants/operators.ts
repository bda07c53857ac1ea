// Operators and constructors on constants, in float32, int32 and uint32.
import type { ArithmeticOperator, BinaryOperator, Constant, UnaryOperator } from '../tree.ts';
import { type BaseType, isMatrixProduct, type NumericType, type Type } from '../types.ts';

type Values = readonly number[];

/** Rounds or wraps an exact result into a base type. */
export const NARROW: Record<BaseType, (x: number) => number> = {
  float: Math.fround,
  int: (x) => x | 0,
  uint: (x) => x >>> 0,
  bool: (x) => Number(x !== 0),
};

const ARITHMETIC: Record<ArithmeticOperator, (a: number, b: number, base: BaseType) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b, base) => (base === 'float' ? a * b : Math.imul(a, b)),
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '<<': (a, b) => a << b,
  '>>': (a, b, base) => (base === 'uint' ? a >>> b : a >> b),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};

const equal = (a: Values, b: Values): boolean => a.every((value, i) => value === b[i]);

const PREDICATES: Record<Exclude<BinaryOperator, ArithmeticOperator>, (a: Values, b: Values) => boolean> = {
  '==': equal,
  '!=': (a, b) => !equal(a, b),
  '<': ([a], [b]) => a < b,
  '>': ([a], [b]) => a > b,
  '<=': ([a], [b]) => a <= b,
  '>=': ([a], [b]) => a >= b,
  '&&': ([a], [b]) => a + b === 2,
  '||': ([a], [b]) => a + b > 0,
  '^^': ([a], [b]) => a !== b,
};

export function tabulate(length: number, component: (i: number) => number): number[] {
  const values: number[] = [];
  for (let i = 0; i < length; i++) values.push(component(i));
  return values;
}

/** Component `i`, where a scalar stands for every component. */
export const componentOf = (values: Values, i: number): number => values[values.length === 1 ? 0 : i];

export function dot(a: Values, b: Values): number {
  return a.map((value, i) => Math.fround(value * b[i])).reduce((sum, term) => Math.fround(sum + term));
}

function matrixProduct(left: Values, right: Values, inner: number): number[] {
  const rows = left.length / inner;
  return tabulate((rows * right.length) / inner, (i) => {
    const row = tabulate(inner, (k) => left[k * rows + (i % rows)]);
    return dot(row, right.slice(Math.floor(i / rows) * inner));
  });
}

export function foldUnary(operator: UnaryOperator, base: BaseType, values: Values): number[] {
  return values.map((x) => NARROW[base](operator === '-' ? -x : operator === '~' ? ~x : 1 - x));
}

export function foldBinary(operator: BinaryOperator, left: Constant, right: Constant, type: NumericType): number[] {
  if (operator in PREDICATES)
    return [Number(PREDICATES[operator as keyof typeof PREDICATES](left.values, right.values))];
  const rightType = right.type as NumericType;
  if (operator === '*' && isMatrixProduct(left.type as NumericType, rightType)) {
    return matrixProduct(left.values, right.values, rightType.rows);
  }
  const apply = ARITHMETIC[operator as ArithmeticOperator];
  return tabulate(type.components, (i) =>
    NARROW[type.base](apply(componentOf(left.values, i), componentOf(right.values, i), type.base)),
  );
}

export function foldConstructor(type: Type, args: readonly Constant[]): number[] {
  const given = args.flatMap((argument) => argument.values);
  if (type.kind !== 'numeric') return given;
  const first = args[0].type as NumericType;
  return tabulate(type.components, (i) => {
    const column = Math.floor(i / type.rows);
    const row = i % type.rows;
    if (type.columns > 1 && given.length === 1) return row === column ? Math.fround(given[0]) : 0;
    if (type.columns > 1 && first.columns > 1) {
      return column < first.columns && row < first.rows ? given[column * first.rows + row] : Number(row === column);
    }
    return NARROW[type.base](componentOf(given, i));
  });
}
