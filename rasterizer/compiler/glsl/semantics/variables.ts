// Declarations of variables, and the rules for each storage qualifier (GLSL ES 3.00, section 4.3).
import { ALREADY_REPORTED, fail } from '../diagnostics.ts';
import type { Declarator, Qualifiers, VariablesSyntax } from '../parser/syntax.ts';
import type { Expression, Statement, Storage, Variable } from '../tree.ts';
import { elementType, type Precision, VOID, type Type } from '../types.ts';
import { makeVariable } from './built-in-variables.ts';
import { type Context, INVALID } from './context.ts';
import { applySize, checkExpression } from './expressions.ts';
import { checkAssignable } from './operators.ts';
import { declareInvalidType } from './recovery.ts';
import { redeclarable, redeclare } from './redeclarations.ts';
import { allowQualifiers, resolveElement, resolveType } from './specifiers.ts';
import { isLegacyGlobalInitializer } from './webgl1-limits.ts';

interface Role {
  readonly description: string;
  readonly qualifiers: readonly (keyof Qualifiers)[];
  readonly allows: (type: Type, context: Context) => boolean;
}

const isNumber = (type: Type, { version }: Context): boolean =>
  type.kind === 'numeric' && (version === 100 ? type.base === 'float' : type.base !== 'bool');

const isVaryingType = (type: Type, context: Context): boolean =>
  type.kind === 'struct' && context.version === 300
    ? type.fields.every((field) => isNumber(field.type, context))
    : isNumber(elementType(type), context);

function isOutputType(type: Type, context: Context): boolean {
  const element = elementType(type);
  return element.kind === 'numeric' && element.columns === 1 && isNumber(element, context);
}

const ROLES = {
  plain: {
    description: 'an ordinary variable',
    qualifiers: ['const', 'precision'],
    allows: (type) => type.samplers === 0,
  },
  uniform: { description: 'a uniform', qualifiers: ['storage', 'precision'], allows: () => true },
  attribute: { description: 'an attribute', qualifiers: ['layout', 'storage', 'precision'], allows: isNumber },
  varying: {
    description: 'a varying',
    qualifiers: ['invariant', 'interpolation', 'sampling', 'storage', 'precision'],
    allows: isVaryingType,
  },
  output: {
    description: 'a fragment output',
    qualifiers: ['invariant', 'layout', 'storage', 'precision'],
    allows: isOutputType,
  },
} satisfies Record<string, Role>;

function classify(context: Context, qualifiers: Qualifiers, line: number): [Storage, Role] {
  const { storage } = qualifiers;
  const isVertex = context.stage === 'vertex';
  const isLocal = context.isInFunction;
  if (storage === undefined) return [qualifiers.const ? 'const' : isLocal ? 'local' : 'global', ROLES.plain];
  if (isLocal) fail(line, storage, 'only allowed at global scope');
  switch (storage) {
    case 'uniform':
      return ['uniform', ROLES.uniform];
    case 'varying':
      return [isVertex ? 'out' : 'in', ROLES.varying];
    case 'attribute':
      return isVertex ? ['in', ROLES.attribute] : fail(line, storage, 'only allowed in a vertex shader');
    case 'inout':
      return fail(line, storage, 'only allowed on a parameter');
    default:
      context.requireVersion300(line, storage, 'this qualifier on a global variable');
      return [storage, isVertex === (storage === 'out') ? ROLES.varying : isVertex ? ROLES.attribute : ROLES.output];
  }
}

function holdsIntegers(type: Type): boolean {
  const element = elementType(type);
  if (element.kind === 'struct') return element.fields.some((field) => holdsIntegers(field.type));
  return element.kind === 'numeric' && element.base !== 'float';
}

function layoutOf(
  context: Context,
  role: Role,
  { layout = [] }: Qualifiers,
  line: number,
): Pick<Specifier, 'location' | 'secondary'> {
  const hasIndex = role === ROLES.output && context.extensions.has('GL_EXT_blend_func_extended');
  const other = layout.find(
    ({ name, value }) => (name !== 'location' && !(hasIndex && name === 'index')) || value === undefined,
  );
  if (other !== undefined)
    fail(line, other.name, `the only layout of a variable is 'location = n'${hasIndex ? ", with 'index = n'" : ''}`);
  const [location, index] = ['location', 'index'].map(
    (wanted) => layout.findLast(({ name }) => name === wanted)?.value,
  );
  if (index !== undefined && index !== 0 && index !== 1) fail(line, 'index', 'must be 0 or 1');
  if (index !== undefined && location === undefined) fail(line, 'index', 'needs a location too');
  return { location, secondary: index === 1 };
}

function checkInitializer(
  context: Context,
  storage: Storage,
  type: Type,
  value: Expression | undefined,
  { name, line }: Declarator,
): void {
  if (value === undefined) {
    if (storage === 'const') fail(line, name, 'a constant needs an initializer');
    return;
  }
  if (storage !== 'const' && storage !== 'local' && storage !== 'global')
    fail(line, name, 'cannot have an initializer');
  if (value === INVALID) throw ALREADY_REPORTED;
  if (type.kind === 'array') context.requireVersion300(line, name, 'initializing an array');
  // GLSL ES 1.00 cannot assign a structure that holds an array, and initializing counts as assigning.
  checkAssignable(context, type, value, line);
  if (storage === 'local' || value.kind === 'constant') return;
  if (storage === 'global' && context.version === 100 && isLegacyGlobalInitializer(value)) return;
  fail(line, name, 'the initializer must be a constant expression');
}

/** What the variables of one declaration have in common. */
interface Specifier {
  readonly storage: Storage;
  readonly role: Role;
  readonly location: number | undefined;
  readonly secondary: boolean;
  readonly element: Type;
  readonly precision: Precision | undefined;
}

function checkSpecifier(context: Context, { qualifiers, type, declarators, line }: VariablesSyntax): Specifier {
  const [storage, role] = classify(context, qualifiers, line);
  allowQualifiers(qualifiers, role.qualifiers, role.description, line);
  if (qualifiers.invariant && storage === 'in' && context.version === 300) {
    fail(line, 'invariant', 'not allowed on an input');
  }
  const { location, secondary } = layoutOf(context, role, qualifiers, line);
  if (location !== undefined && declarators.length > 1) fail(line, 'location', 'applies to only one variable');
  const element = resolveElement(context, type);
  if (declarators.length === 0) applySize(context, element, type.size, line);
  return {
    storage,
    role,
    location,
    secondary,
    element,
    precision: context.precisionOf(element, qualifiers.precision, line),
  };
}

function declareVariable(
  context: Context,
  syntax: VariablesSyntax,
  { storage, role, location, secondary, element, precision }: Specifier,
  declarator: Declarator,
  initializer: Expression | undefined,
): Variable {
  const { name, size, line } = declarator;
  if (initializer === INVALID && (size === 'unsized' || syntax.type.size === 'unsized')) throw ALREADY_REPORTED;
  const length = initializer?.type.kind === 'array' ? initializer.type.length : undefined;
  const type = applySize(context, applySize(context, element, syntax.type.size, line, length), size, line, length);
  if (type === VOID || !role.allows(type, context))
    fail(line, name, `${role.description} cannot be of type ${type.name}`);
  const { interpolation, sampling, invariant } = syntax.qualifiers;
  if (role === ROLES.varying && interpolation !== 'flat' && holdsIntegers(type)) {
    context.report(line, name, 'an integer varying must be flat');
  }
  try {
    checkInitializer(context, storage, type, initializer, declarator);
  } catch (error) {
    // Without its value a constant is of no use, but any other variable still has its type.
    if (storage === 'const') throw error;
    context.diagnostics.recover(error);
  }
  const value = storage === 'const' && initializer?.kind === 'constant' ? initializer.values : undefined;
  const variable = makeVariable({
    name,
    type,
    storage,
    line,
    precision,
    interpolation,
    sampling,
    invariant,
    location,
    secondary,
    value,
    unfolded: value && initializer,
  });
  context.declare(name, line, { kind: 'variable', variable });
  if (role !== ROLES.plain) context.addToInterface(variable);
  return variable;
}

/** Checks the declarators that name built-in variables, and returns the others. */
function checkRedeclarations(context: Context, syntax: VariablesSyntax): Declarator[] {
  return syntax.declarators.filter((declarator) => {
    const variable = redeclarable(context, declarator.name);
    if (variable === undefined) return true;
    const { errorsMet } = context.diagnostics;
    context.diagnostics.attempt(() => {
      const type = applySize(context, resolveType(context, syntax.type), declarator.size, declarator.line);
      redeclare(context, variable, syntax, declarator, type);
    });
    if (context.diagnostics.errorsMet > errorsMet) context.declareInvalid(declarator.name);
    return false;
  });
}

/** Declares the variables, and returns the statements that give the local or global ones their first values. */
export function checkVariables(context: Context, syntax: VariablesSyntax): Statement[] {
  const declarators = checkRedeclarations(context, syntax);
  if (declarators.length === 0 && syntax.declarators.length > 0) return [];
  const specifier = context.diagnostics.attempt(() => checkSpecifier(context, syntax));
  if (specifier === undefined) declareInvalidType(context, syntax.type);
  const statements: Statement[] = [];
  for (const declarator of declarators) {
    const initializer =
      declarator.initializer === undefined ? undefined : checkExpression(context, declarator.initializer);
    const variable =
      specifier &&
      context.diagnostics.attempt(() => declareVariable(context, syntax, specifier, declarator, initializer));
    if (variable === undefined) context.declareInvalid(declarator.name);
    else if (variable.storage === 'local' || variable.storage === 'global') {
      statements.push({ kind: 'declare', line: declarator.line, variable, initializer });
    }
  }
  return statements;
}

/** `invariant name;` (section 4.6.1 of both specifications). */
export function makeInvariant(context: Context, name: string, line: number): void {
  const meaning = context.lookUp(name) ?? context.failUnknown(name, line, 'undeclared identifier');
  if (meaning.kind === 'invalid') return;
  if (meaning.kind !== 'variable') fail(line, name, 'cannot be invariant');
  const { variable } = meaning;
  const inputsMay = context.version === 100 && context.stage === 'fragment' && name !== 'gl_FrontFacing';
  if (variable.storage !== 'out' && !(variable.storage === 'in' && inputsMay)) fail(line, name, 'cannot be invariant');
  if (context.staticallyUsed.has(variable)) fail(line, name, 'must be made invariant before it is used');
  variable.invariant = true;
}
