// The built-in variables that an extension lets a shader declare again: gl_ClipDistance and gl_CullDistance, to give
// them a size (EXT_clip_cull_distance), and gl_FragDepth, to promise how it changes (EXT_conservative_depth).
import { fail } from '../diagnostics.ts';
import type { Declarator, Qualifiers, VariablesSyntax } from '../parser/syntax.ts';
import { DISTANCE_ARRAYS, type Expression, type Variable } from '../tree.ts';
import { arrayType, FLOAT, type Type } from '../types.ts';
import type { Context } from './context.ts';

/** WebGL leaves out `depth_unchanged`. */
const DEPTH_LAYOUTS = ['depth_any', 'depth_greater', 'depth_less'];

const isDistanceArray = (name: string): boolean => DISTANCE_ARRAYS.some((array) => array === name);

/** The built-in variable of this name, if the shader may declare it again. */
export function redeclarable(context: Context, name: string): Variable | undefined {
  const isDepth = name === 'gl_FragDepth' && context.extensions.has('GL_EXT_conservative_depth');
  if (context.isInFunction || !(isDepth || isDistanceArray(name))) return undefined;
  const meaning = context.lookUp(name);
  return meaning?.kind === 'variable' && meaning.variable.builtIn ? meaning.variable : undefined;
}

/** The promise changes nothing: the depth test always waits for a shader that writes the depth. */
function checkDepthLayout({ layout = [] }: Qualifiers, line: number): void {
  const other = layout.find(({ name, value }, i) => i > 0 || value !== undefined || !DEPTH_LAYOUTS.includes(name));
  if (other !== undefined) fail(line, other.name, `gl_FragDepth takes one layout of ${DEPTH_LAYOUTS.join(', ')}`);
}

export function redeclare(
  context: Context,
  variable: Variable,
  { qualifiers }: VariablesSyntax,
  { name, line, initializer }: Declarator,
  type: Type,
): void {
  const isArray = variable.type.kind === 'array';
  const allowed = [
    'storage',
    'precision',
    ...(isArray ? (variable.storage === 'out' ? ['invariant'] : []) : ['layout']),
  ];
  const isSameType = isArray ? type.kind === 'array' && type.element === FLOAT : type === FLOAT;
  const isPlain = initializer === undefined && Object.keys(qualifiers).every((kind) => allowed.includes(kind));
  if (!isSameType || !isPlain || qualifiers.storage !== variable.storage) {
    fail(line, name, `can only be redeclared as '${variable.storage} float ${name}${isArray ? '[size]' : ''}'`);
  }
  checkDepthLayout(qualifiers, line);
  const most = variable.type.components;
  if (context.redeclared.has(variable)) fail(line, name, 'redefinition');
  if (context.staticallyUsed.has(variable)) fail(line, name, 'must be redeclared before it is used');
  if (type.components > most) fail(line, name, `cannot have more than ${most} elements`);
  variable.type = type;
  variable.line = line;
  variable.invariant ||= qualifiers.invariant === true;
  context.redeclared.add(variable);
}

/** The array that an expression names, if only its constant indices give it a size. */
export function unsizedArray(context: Context, expression: Expression): Variable | undefined {
  if (expression.kind !== 'variable') return undefined;
  const { variable } = expression;
  return variable.builtIn && isDistanceArray(variable.name) && !context.redeclared.has(variable) ? variable : undefined;
}

export function sizeAdvice({ storage, name }: Variable): string {
  return `give it a size first, as in '${storage} highp float ${name}[2];'`;
}

/** Makes an unsized array large enough for an index. */
export function growToIndex(context: Context, variable: Variable, index: number, line: number): void {
  const { size = 0, isFinal = false } = context.impliedSizes.get(variable) ?? {};
  if (index < size) return;
  if (isFinal) fail(line, variable.name, `its length has been taken to be ${size}; ${sizeAdvice(variable)}`);
  context.impliedSizes.set(variable, { size: index + 1, isFinal });
  variable.line = line;
}

/** What `length()` gives for an unsized array, which cannot grow after that. */
export function lengthSoFar(context: Context, variable: Variable, line: number): number {
  const implied = context.impliedSizes.get(variable);
  if (implied === undefined) fail(line, variable.name, `has no length yet; ${sizeAdvice(variable)}`);
  implied.isFinal = true;
  return implied.size;
}

/** Gives the arrays of distances their sizes once the whole shader is known, and drops those that have none. */
export function sizeDistanceArrays(context: Context): void {
  let total = 0;
  for (const name of DISTANCE_ARRAYS) {
    const variable = context.builtIns.get(name);
    if (variable === undefined) continue;
    const size = context.redeclared.has(variable) ? variable.type.components : context.impliedSizes.get(variable)?.size;
    if (size === undefined) context.builtIns.delete(name);
    else variable.type = arrayType(FLOAT, size);
    total += size ?? 0;
  }
  const limit = context.limits.maxCombinedClipAndCullDistances;
  if (total > limit) {
    const { line } = context.builtIns.get('gl_CullDistance') as Variable;
    context.report(line, 'gl_CullDistance', `it and gl_ClipDistance have ${total} elements, and the limit is ${limit}`);
  }
}
