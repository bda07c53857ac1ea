// GLSL's operators and constructors on whole values (GLSL ES 3.00, sections 5.4 and 5.9).
import {
  type ArithmeticOperator,
  type BinaryOperator,
  isMatrixProduct,
  type NumericType,
  type Type,
  type UnaryOperator,
} from '../../../rasterizer/compiler/glsl/index.ts';
import { add, divide, matrixProduct, multiply, subtract } from './arithmetic.ts';
import { componentwise } from './built-ins.ts';
import { keepUnshared } from './derivatives.ts';
import { both, COMPARISONS, convert, equal, integerOperation, not } from './integers.ts';
import { type Accuracy, HIGHP, inAllLanes, type Lanes, ONE, type Value, ZERO } from './lanes.ts';

const ON_FLOATS: Record<string, (a: Lanes, b: Lanes, accuracy: Accuracy) => Lanes> = {
  '+': add,
  '-': subtract,
  '*': multiply,
  '/': divide,
};

function onFloats(operator: string, a: Lanes, b: Lanes, accuracy: Accuracy): Lanes {
  const result = ON_FLOATS[operator](a, b, accuracy);
  const isLinear = operator === '+' || operator === '-' || b.length === 2 || (operator === '*' && a.length === 2);
  if (isLinear) keepUnshared(result, [a, b], (operands) => ON_FLOATS[operator](operands[0], operands[1], accuracy));
  return result;
}

/** Not `&&` and `||`, which may skip their right side. */
export function binary(operator: BinaryOperator, [left, right]: Value[], types: Type[], accuracy: Accuracy): Value {
  if (operator === '==' || operator === '!=' || operator === '^^') {
    const areEqual = left.map((lanes, at) => equal(lanes, right[at])).reduce(both);
    return [operator === '==' ? areEqual : not(areEqual)];
  }
  if (operator in COMPARISONS) return [COMPARISONS[operator](left[0], right[0])];
  const [leftType, rightType] = types as NumericType[];
  if (operator === '*' && isMatrixProduct(leftType, rightType))
    return matrixProduct(left, right, rightType.rows, accuracy);
  const { base } = leftType;
  return componentwise([left, right], ([a, b]) =>
    base === 'int' || base === 'uint'
      ? integerOperation(operator as ArithmeticOperator, base, a, b)
      : onFloats(operator, a, b, accuracy),
  );
}

export function unary(operator: UnaryOperator, value: Value, { base }: NumericType): Value {
  if (base === 'bool') return value.map(not);
  if (base === 'float') return value.map((lanes) => onFloats('-', ZERO, lanes, HIGHP));
  // ~x is -1 - x.
  return value.map((lanes) =>
    integerOperation('-', base, operator === '-' ? ZERO : inAllLanes(base === 'int' ? -1 : 2 ** 32 - 1), lanes),
  );
}

export function construct(type: Type, args: Value[], types: Type[]): Value {
  if (type.kind !== 'numeric') return args.flat();
  const [first, ...given] = [types[0], ...types] as NumericType[];
  const scalars = args.flatMap((value, at) => value.map((lanes) => convert(lanes, given[at].base, type.base)));
  return Array.from({ length: type.components }, (_, at) => {
    const [column, row] = [Math.floor(at / type.rows), at % type.rows];
    if (type.columns === 1) return scalars[scalars.length > 1 ? at : 0];
    if (scalars.length === 1) return column === row ? scalars[0] : ZERO;
    if (first.columns === 1) return scalars[at];
    if (column < first.columns && row < first.rows) return scalars[column * first.rows + row];
    return column === row ? ONE : ZERO;
  });
}
