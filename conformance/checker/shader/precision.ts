// Which operations a shader lets an implementation carry out with less than a float32 (GLSL ES 3.00, section 4.5.2).
// `lowp` counts as `mediump` here.
import type { Expression, Precision } from '../../../rasterizer/compiler/glsl/index.ts';

const known = new WeakMap<Expression, Precision | undefined>();

/** The highest of those that have one. */
function highestOf(operands: readonly Expression[]): Precision | undefined {
  const precisions = operands.map(precisionOf);
  return precisions.includes('highp') ? 'highp' : precisions.find((precision) => precision !== undefined);
}

function findPrecision(expression: Expression): Precision | undefined {
  switch (expression.kind) {
    case 'constant':
      return undefined;
    case 'variable':
      return expression.variable.precision;
    case 'field':
      return expression.field.precision;
    case 'index':
    case 'swizzle':
    case 'increment':
      return precisionOf(expression.target);
    case 'assign':
      return highestOf([expression.target, expression.value]);
    case 'unary':
      return precisionOf(expression.operand);
    case 'binary':
    case 'sequence':
      return highestOf([expression.left, expression.right]);
    case 'conditional':
      return highestOf([expression.whenTrue, expression.whenFalse]);
    case 'call':
      return highestOf(expression.callee.body.flatMap((one) => (one.kind === 'return' ? (one.value ?? []) : [])));
    case 'construct':
    case 'builtin':
      return highestOf(expression.args[0].type.kind === 'sampler' ? [expression.args[0]] : expression.args);
  }
}

function precisionOf(expression: Expression): Precision | undefined {
  if (!known.has(expression)) known.set(expression, findPrecision(expression));
  return known.get(expression);
}

export const isReduced = (expression: Expression): boolean => (precisionOf(expression) ?? 'highp') !== 'highp';
