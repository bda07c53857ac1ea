// What WebGL requires of GLSL ES 1.00 shaders beyond the language: the forms of loops and indices in its Appendix A.
import { fail } from '../diagnostics.ts';
import type { Expression, Statement, Variable } from '../tree.ts';
import { FLOAT, INT } from '../types.ts';
import type { Context } from './context.ts';

/** Whether an expression has no side effect, user call or texture lookup, and reads only variables that are allowed. */
function readsOnly(expression: Expression, allowed: (variable: Variable) => boolean): boolean {
  const all = (...parts: Expression[]): boolean => parts.every((part) => readsOnly(part, allowed));
  switch (expression.kind) {
    case 'constant':
      return true;
    case 'variable':
      return allowed(expression.variable);
    case 'index':
      return all(expression.target, expression.index);
    case 'field':
    case 'swizzle':
      return readsOnly(expression.target, allowed);
    case 'unary':
      return readsOnly(expression.operand, allowed);
    case 'binary':
    case 'sequence': {
      // A chain of operators can be too long to recurse along.
      let part: Expression = expression;
      for (; 'left' in part; part = part.left) if (!readsOnly(part.right, allowed)) return false;
      return readsOnly(part, allowed);
    }
    case 'conditional':
      return all(expression.condition, expression.whenTrue, expression.whenFalse);
    case 'construct':
    case 'builtin':
      return expression.args.every((argument) => argument.type.samplers === 0 && readsOnly(argument, allowed));
    default:
      return false;
  }
}

export function isConstantIndexExpression(context: Context, index: Expression): boolean {
  return context.invalidLoops > 0 || readsOnly(index, (variable) => context.loopIndices.has(variable));
}

/** The language wants a constant, but WebGL also lets a global start from uniforms and other globals. */
export function isLegacyGlobalInitializer(initializer: Expression): boolean {
  return readsOnly(initializer, ({ storage }) => storage === 'uniform' || storage === 'global');
}

const COMPARISONS = ['<', '>', '<=', '>=', '==', '!='];

/** Checks that a `for` loop counts from a constant to a constant by a constant, and returns its index. */
export function checkLoopHeader(
  setup: readonly Statement[],
  condition: Expression | undefined,
  step: Expression | undefined,
  line: number,
): Variable {
  function refuse(requirement: string): never {
    return fail(line, 'for', `in GLSL ES 1.00 a loop must ${requirement}`);
  }
  const [first] = setup;
  if (setup.length !== 1 || first.kind !== 'declare' || first.initializer?.kind !== 'constant') {
    refuse('declare one index and set it to a constant');
  }
  const index = first.variable;
  if (index.type !== INT && index.type !== FLOAT) refuse('have an int or float index');
  const isIndex = (expression: Expression): boolean => expression.kind === 'variable' && expression.variable === index;
  const compares = condition?.kind === 'binary' && COMPARISONS.includes(condition.operator);
  if (!compares || !isIndex(condition.left) || condition.right.kind !== 'constant') {
    refuse('compare its index with a constant');
  }
  const adds =
    step?.kind === 'assign' && (step.operator === '+' || step.operator === '-') && step.value.kind === 'constant';
  if (!(adds || step?.kind === 'increment') || !isIndex(step.target)) refuse('step its index by a constant');
  return index;
}
