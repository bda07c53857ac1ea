// What an operand of a sum or product looks like to Mesa, whose tree keeps some values in variables that the source
// does not. That decides what is regrouped: balance.ts wants simple operands, and gather-constants.ts constants.
//
//   a, a.yzx, vec3(x, y, z), texture(s, p)   are simple;   -a, a - b, sin(a)   are compound
import type { Expression, UserFunction, Variable } from '../../glsl/index.ts';
import type { Flow } from '../../lower/flow.ts';
import { rootOf } from '../../lower/syntax.ts';

/** Mesa assigns the arguments of these to variables, since their formulas name them more than once. */
export const ASSIGNS_ARGUMENTS: ReadonlySet<string> = new Set(
  'tan asin acos sinh cosh asinh acosh atanh isnan fwidth length normalize cross reflect refract outerProduct'.split(
    ' ',
  ),
);

/** Whether Mesa sees only a variable here, or a swizzle or texture lookup of variables. */
export function looksSimple(expression: Expression, staysSimple: (variable: Variable) => boolean): boolean {
  const allSimple = (parts: readonly Expression[]): boolean => parts.every((part) => looksSimple(part, staysSimple));
  switch (expression.kind) {
    case 'variable':
      return staysSimple(expression.variable);
    case 'swizzle':
      return looksSimple(expression.target, staysSimple);
    case 'construct':
      return expression.args.length > 1 || allSimple(expression.args);
    case 'builtin':
      // These build their results in a variable.
      if (expression.name === 'step') return expression.type.components > 1;
      if (expression.name === 'refract' || expression.name === 'faceforward') return true;
      return expression.args[0].type.kind === 'sampler' && allSimple(expression.args);
    default:
      return !['binary', 'unary', 'index', 'field'].includes(expression.kind);
  }
}

/**
 * An opaque operand is never taken for a constant. Mesa sees a constant in a structure or array only while all of it is
 * constant, and not in a parameter.
 */
export function isOpaque(expression: Expression, flow: Flow, within: UserFunction | undefined): boolean {
  if (expression.kind !== 'field' && expression.kind !== 'index') return false;
  const root = rootOf(expression);
  return (
    within?.parameters.includes(root) === true ||
    flow.values.get(root)?.every(({ kind }) => kind === 'constant') !== true
  );
}
