// The types that operators take and give (GLSL ES 3.00, sections 5.8 and 5.9).
import { foldBinary, foldUnary } from '../constants/operators.ts';
import { fail } from '../diagnostics.ts';
import type { ArithmeticOperator, BinaryOperator, Expression, UnaryOperator } from '../tree.ts';
import { BOOL, holdsArray, isMatrixProduct, numericType, VOID, type NumericType, type Type } from '../types.ts';
import { checkWrite } from './access.ts';
import { constant, type Context } from './context.ts';

const INTEGER_OPERATORS = new Set(['%', '<<', '>>', '&', '|', '^', '~']);

const isArithmetic = (type: Type): type is NumericType => type.kind === 'numeric' && type.base !== 'bool';

function arithmeticType(operator: BinaryOperator, left: NumericType, right: NumericType): NumericType | undefined {
  if (INTEGER_OPERATORS.has(operator) && (left.base === 'float' || right.base === 'float')) return undefined;
  if (operator === '<<' || operator === '>>') return right.rows === 1 || right.rows === left.rows ? left : undefined;
  if (left.base !== right.base) return undefined;
  if (operator === '*' && isMatrixProduct(left, right)) {
    if (left.columns === 1) return left.rows === right.rows ? numericType('float', right.columns) : undefined;
    return left.columns === right.rows ? numericType('float', left.rows, right.columns) : undefined;
  }
  return left === right || right.rows === 1 ? left : left.rows === 1 ? right : undefined;
}

/** Whether values of a type can be assigned and compared whole. */
function isCopyable(context: Context, type: Type): boolean {
  return type !== VOID && type.samplers === 0 && (context.version === 300 || !holdsArray(type));
}

function binaryType(context: Context, operator: BinaryOperator, left: Type, right: Type): NumericType | undefined {
  switch (operator) {
    case '==':
    case '!=':
      return left === right && isCopyable(context, left) ? BOOL : undefined;
    case '&&':
    case '||':
    case '^^':
      return left === BOOL && right === BOOL ? BOOL : undefined;
    case '<':
    case '>':
    case '<=':
    case '>=':
      return left === right && isArithmetic(left) && left.rows === 1 ? BOOL : undefined;
    default:
      return isArithmetic(left) && isArithmetic(right) ? arithmeticType(operator, left, right) : undefined;
  }
}

function checkOperatorExists(context: Context, operator: string, line: number): void {
  if (INTEGER_OPERATORS.has(operator)) context.requireVersion300(line, operator, 'this operator');
}

function wrongOperands(operator: string, operands: readonly Expression[], line: number): never {
  return fail(line, operator, `wrong operand types: ${operands.map(({ type }) => type.name).join(' and ')}`);
}

export function checkUnary(
  context: Context,
  operator: UnaryOperator | '+',
  operand: Expression,
  line: number,
): Expression {
  checkOperatorExists(context, operator, line);
  const { type } = operand;
  const valid = operator === '!' ? type === BOOL : isArithmetic(type) && (operator !== '~' || type.base !== 'float');
  if (!valid || type.kind !== 'numeric') wrongOperands(operator, [operand], line);
  // A constructor copies its argument, so that `+x` cannot be written to.
  if (operator === '+')
    return operand.kind === 'constant' ? operand : { kind: 'construct', line, type, args: [operand] };
  const unary: Expression = { kind: 'unary', line, type, operator, operand };
  return operand.kind === 'constant'
    ? constant(type, foldUnary(operator, type.base, operand.values), line, unary)
    : unary;
}

export function checkIncrement(
  context: Context,
  operator: '++' | '--',
  prefix: boolean,
  target: Expression,
  line: number,
): Expression {
  if (!isArithmetic(target.type)) wrongOperands(operator, [target], line);
  checkWrite(context, target, operator, line);
  return { kind: 'increment', line, type: target.type, operator, prefix, target };
}

export function checkBinary(
  context: Context,
  operator: BinaryOperator,
  left: Expression,
  right: Expression,
  line: number,
): Expression {
  checkOperatorExists(context, operator, line);
  const type = binaryType(context, operator, left.type, right.type) ?? wrongOperands(operator, [left, right], line);
  const binary: Expression = { kind: 'binary', line, type, operator, left, right };
  if (left.kind !== 'constant' || right.kind !== 'constant') return binary;
  context.chargeFolding(left.type, line);
  return constant(type, foldBinary(operator, left, right, type), line, binary);
}

export function checkAssignable(context: Context, type: Type, value: Expression, line: number): void {
  if (value.type !== type) fail(line, '=', `cannot convert from ${value.type.name} to ${type.name}`);
  if (!isCopyable(context, type)) fail(line, '=', `${type.name} cannot be assigned`);
}

export function checkAssignment(
  context: Context,
  operator: ArithmeticOperator | undefined,
  target: Expression,
  value: Expression,
  line: number,
): Expression {
  const { type } = target;
  checkWrite(context, target, `${operator ?? ''}=`, line);
  if (operator === undefined) checkAssignable(context, type, value, line);
  else {
    checkOperatorExists(context, operator, line);
    if (binaryType(context, operator, type, value.type) !== type) wrongOperands(`${operator}=`, [target, value], line);
  }
  return { kind: 'assign', line, type, operator, target, value };
}

/** WebGL 2.0 forbids these under `?:` and the comma operator. */
const isVoidOrHoldsArray = ({ type }: Expression): boolean => type === VOID || holdsArray(type);

export function checkConditional(
  condition: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
  line: number,
): Expression {
  const { type } = whenTrue;
  if (condition.type !== BOOL) fail(line, '?:', `the condition must be bool, not ${condition.type.name}`);
  if (type !== whenFalse.type || type.samplers > 0 || isVoidOrHoldsArray(whenTrue)) {
    wrongOperands('?:', [whenTrue, whenFalse], line);
  }
  if (condition.kind === 'constant' && whenTrue.kind === 'constant' && whenFalse.kind === 'constant') {
    return condition.values[0] === 1 ? whenTrue : whenFalse;
  }
  return { kind: 'conditional', line, type, condition, whenTrue, whenFalse };
}

export function checkSequence(context: Context, left: Expression, right: Expression, line: number): Expression {
  if (context.version === 300 && [left, right].some(isVoidOrHoldsArray)) wrongOperands(',', [left, right], line);
  // Only GLSL ES 1.00 counts a sequence of constants as a constant.
  if (context.version === 100 && left.kind === 'constant' && right.kind === 'constant') return right;
  return { kind: 'sequence', line, type: right.type, left, right };
}
