// Indexing, fields and swizzles (GLSL ES 3.00, sections 5.5 to 5.7), and which of them may be written to.
import { fail } from '../diagnostics.ts';
import type { Expression, Variable } from '../tree.ts';
import { INT, numericType, UINT, type Field, type Type } from '../types.ts';
import { constant, type Context } from './context.ts';
import { growToIndex, sizeAdvice, unsizedArray } from './redeclarations.ts';
import { isConstantIndexExpression } from './webgl1-limits.ts';

const SWIZZLE_SETS = ['xyzw', 'rgba', 'stpq'];

function rootVariable(expression: Expression): Variable | undefined {
  while (expression.kind === 'index' || expression.kind === 'field' || expression.kind === 'swizzle') {
    expression = expression.target;
  }
  return expression.kind === 'variable' ? expression.variable : undefined;
}

/** Folds `part`, which selects from a constant. */
function slice(context: Context, values: readonly number[], start: number, part: Expression): Expression {
  const { type, line } = part;
  context.chargeFolding(type, line);
  return constant(type, values.slice(start, start + type.components), line, part);
}

function checkVariableIndex(context: Context, target: Expression, index: Expression, line: number): void {
  const root = rootVariable(target);
  const holdsSamplers = target.type.samplers > 0;
  const name = root?.name ?? '[';
  if (context.version === 100) {
    const unrestricted = context.stage === 'vertex' && root?.storage === 'uniform' && !holdsSamplers;
    if (!unrestricted && !isConstantIndexExpression(context, index)) {
      fail(line, name, 'in GLSL ES 1.00 this index may use only constants and loop indices');
    }
    if (target.kind === 'variable' && name === 'gl_FragData' && !context.extensions.has('GL_EXT_draw_buffers')) {
      fail(line, name, 'the index must be a constant 0 without GL_EXT_draw_buffers');
    }
    return;
  }
  const isInterfaceArray = target.kind === 'variable' && target.type.kind === 'array';
  const isFragmentOutput = root?.storage === 'out' && context.stage === 'fragment' && !root.builtIn;
  if (holdsSamplers || (isInterfaceArray && (root?.storage === 'block' || isFragmentOutput))) {
    fail(line, name, 'an array of samplers, uniform blocks or fragment outputs takes only a constant index');
  }
}

export function checkIndex(context: Context, target: Expression, index: Expression, line: number): Expression {
  const whole = target.type;
  let type: Type;
  if (whole.kind === 'array') type = whole.element;
  else if (whole.kind === 'numeric' && whole.rows > 1)
    type = numericType(whole.base, whole.columns > 1 ? whole.rows : 1);
  else return fail(line, '[', `${whole.name} cannot be indexed`);
  if (index.type !== INT && index.type !== UINT) fail(line, '[', `an index must be an integer, not ${index.type.name}`);
  const unsized = unsizedArray(context, target);
  if (unsized !== undefined && index.kind !== 'constant')
    fail(line, unsized.name, `the index is not a constant; ${sizeAdvice(unsized)}`);
  const element: Expression = { kind: 'index', line, type, target, index };
  if (index.kind !== 'constant') checkVariableIndex(context, target, index, line);
  else {
    const [at] = index.values;
    if (at < 0 || at * type.components >= whole.components)
      fail(line, '[', `index ${at} is out of range for ${whole.name}`);
    if (unsized !== undefined) growToIndex(context, unsized, at, line);
    if (target.kind === 'constant') return slice(context, target.values, at * type.components, element);
  }
  return element;
}

export function selectField(context: Context, target: Expression, field: Field, line: number): Expression {
  const member: Expression = { kind: 'field', line, type: field.type, target, field };
  return target.kind === 'constant' ? slice(context, target.values, field.offset, member) : member;
}

export function checkMember(context: Context, target: Expression, name: string, line: number): Expression {
  const whole = target.type;
  if (whole.kind === 'struct') {
    const field = whole.fieldsByName.get(name);
    return selectField(context, target, field ?? fail(line, name, `${whole.name} has no such field`), line);
  }
  if (whole.kind !== 'numeric' || whole.rows === 1 || whole.columns > 1)
    fail(line, name, `${whole.name} has no fields`);
  const letters = SWIZZLE_SETS.find((set) => set.includes(name[0])) ?? '';
  const components = [...name].map((letter) => letters.indexOf(letter));
  if (components.length > 4 || components.some((component) => component < 0 || component >= whole.rows)) {
    fail(line, name, `not a valid swizzle of ${whole.name}`);
  }
  const type = numericType(whole.base, components.length);
  const swizzle: Expression = { kind: 'swizzle', line, type, target, components };
  if (target.kind !== 'constant') return swizzle;
  const values = components.map((component) => target.values[component]);
  return constant(type, values, line, swizzle);
}

/** Checks the target of an assignment, an increment or an `out` argument. */
export function checkWrite(context: Context, target: Expression, operator: string, line: number): void {
  context.sideEffects++;
  if (target.type.samplers > 0) fail(line, operator, 'a sampler cannot be written to');
  for (; target.kind === 'index' || target.kind === 'field' || target.kind === 'swizzle'; target = target.target) {
    if (target.kind === 'swizzle' && new Set(target.components).size < target.components.length) {
      fail(line, operator, 'a swizzle that repeats a component cannot be written to');
    }
  }
  if (target.kind !== 'variable') fail(line, operator, 'l-value required: only a variable can be written to');
  const { variable } = target;
  if (variable.readOnly) fail(line, operator, `l-value required: ${variable.name || variable.type.name} is read-only`);
  if (context.loopIndices.has(variable)) {
    fail(line, variable.name, "in GLSL ES 1.00 a loop's body cannot change its index");
  }
}
