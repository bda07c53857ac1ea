// Turns written types into types: structures, the members of structures and blocks, and default precisions.
import { ALREADY_REPORTED, COMPILER_LIMITS, fail } from '../diagnostics.ts';
import type { PrecisionSyntax, Qualifiers, TypeSyntax, VariablesSyntax } from '../parser/syntax.ts';
import { structType, VOID, type FieldDeclaration, type Type } from '../types.ts';
import { precisionClass, type Context } from './context.ts';
import { applySize, checkSize, notAType, typeNamed } from './expressions.ts';

/** Refuses any qualifier that is not of the allowed kinds. */
export function allowQualifiers(
  qualifiers: Qualifiers,
  allowed: readonly (keyof Qualifiers)[],
  place: string,
  line: number,
): void {
  for (const kind of Object.keys(qualifiers) as (keyof Qualifiers)[]) {
    const value = qualifiers[kind];
    if (!allowed.includes(kind)) fail(line, typeof value === 'string' ? value : kind, `not allowed on ${place}`);
  }
}

/** The fields that one line of a structure or block declares. `names` holds the names of those before. */
function checkMemberLine(context: Context, member: VariablesSyntax, names: Set<string>): FieldDeclaration[] {
  if (member.type.members !== undefined) fail(member.line, 'struct', 'cannot be defined inside a structure or block');
  const shared = resolveType(context, member.type);
  return member.declarators.map(({ name, size, initializer, line }) => {
    context.checkName(name, line);
    if (names.has(name)) fail(line, name, 'duplicate member');
    if (initializer !== undefined) fail(line, name, 'a member cannot have an initializer');
    if (shared === VOID) fail(line, name, 'cannot be void');
    names.add(name);
    const type = applySize(context, shared, size, line);
    return { name, type, precision: context.precisionOf(type, member.qualifiers.precision, line) };
  });
}

/** Checks every line of a structure or block, with `checkQualifiers` giving the rest of its fields' properties. */
export function checkMembers(
  context: Context,
  members: readonly VariablesSyntax[],
  checkQualifiers: (member: VariablesSyntax) => Pick<FieldDeclaration, 'rowMajor'> | void,
): FieldDeclaration[] {
  const names = new Set<string>();
  const lines = members.map((member) =>
    context.diagnostics.attempt(() => {
      const layout = checkQualifiers(member);
      return checkMemberLine(context, member, names).map((field) => ({ ...field, ...layout }));
    }),
  );
  return lines.flatMap((fields) => {
    if (fields === undefined) throw ALREADY_REPORTED;
    return fields;
  });
}

/** The type without its array brackets. Declares the structure, if one is defined here. */
export function resolveElement(context: Context, { name, members, size, line }: TypeSyntax): Type {
  if (size !== undefined) context.requireVersion300(line, '[', 'an array size on a type');
  if (members === undefined) return typeNamed(context, name) ?? notAType(context, name, line);
  const fields = checkMembers(context, members, (member) =>
    allowQualifiers(member.qualifiers, ['precision'], "a structure's member", member.line),
  );
  const type = checkSize(structType(name || 'struct', fields), line);
  if (type.nesting > COMPILER_LIMITS.structNesting) {
    fail(line, type.name, `structures nest deeper than WebGL's limit of ${COMPILER_LIMITS.structNesting}`);
  }
  if (name !== '') context.declare(name, line, { kind: 'struct', type });
  return type;
}

export function resolveType(context: Context, syntax: TypeSyntax): Type {
  return applySize(context, resolveElement(context, syntax), syntax.size, syntax.line);
}

export function checkDefaultPrecision(context: Context, syntax: PrecisionSyntax): void {
  try {
    const type = resolveType(context, syntax.type);
    if (precisionClass(type) !== type.name) {
      fail(syntax.line, type.name, 'only float, int and the sampler types have a default precision');
    }
    context.setDefaultPrecision(type.name, syntax.precision);
  } catch (error) {
    context.diagnostics.recover(error);
    context.mayHavePrecision = true;
  }
}
