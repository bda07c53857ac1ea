// Declarations of uniform blocks and their layouts (GLSL ES 3.00, sections 4.3.7 and 4.3.8.3).
import { fail } from '../diagnostics.ts';
import type { Qualifiers, UniformBlockSyntax } from '../parser/syntax.ts';
import { structType } from '../types.ts';
import { makeVariable } from './built-in-variables.ts';
import type { Context } from './context.ts';
import { applySize, checkSize } from './expressions.ts';
import { allowQualifiers, checkMembers } from './specifiers.ts';

function isRowMajor({ layout = [] }: Qualifiers, inherited: boolean, isMember: boolean, line: number): boolean {
  let rowMajor = inherited;
  for (const { name, value } of layout) {
    if (name === 'shared' || name === 'packed') fail(line, name, 'WebGL allows only the std140 layout');
    const isOrder = name === 'row_major' || name === 'column_major';
    if (value !== undefined || !(isOrder || (name === 'std140' && !isMember))) {
      fail(line, name, `not a layout of a uniform block${isMember ? "'s member" : ''}`);
    }
    if (isOrder) rowMajor = name === 'row_major';
  }
  return rowMajor;
}

/** Checks the qualifiers of a block or of `layout(...) uniform;`, and says whether they make matrices row-major. */
export function checkBlockQualifiers(context: Context, qualifiers: Qualifiers, line: number): boolean {
  allowQualifiers(qualifiers, ['layout', 'storage'], 'a uniform block', line);
  if (qualifiers.storage !== 'uniform') fail(line, qualifiers.storage ?? 'block', 'only uniform blocks exist');
  return isRowMajor(qualifiers, context.rowMajor, false, line);
}

export function checkUniformBlock(
  context: Context,
  { qualifiers, name, members, instance, line }: UniformBlockSyntax,
): void {
  const blockRowMajor = context.diagnostics.attempt(() => checkBlockQualifiers(context, qualifiers, line)) ?? false;
  const fields = checkMembers(context, members, (member) => {
    const { storage, ...others } = member.qualifiers;
    allowQualifiers(
      storage === 'uniform' ? others : member.qualifiers,
      ['layout', 'precision'],
      "a block's member",
      member.line,
    );
    return { rowMajor: isRowMajor(member.qualifiers, blockRowMajor, true, member.line) };
  });
  const block = checkSize(structType(name, fields), line);
  if (block.samplers > 0) fail(line, name, 'a uniform block cannot hold a sampler');
  if (instance?.initializer !== undefined) fail(line, name, 'cannot have an initializer');
  context.declare(name, line, { kind: 'blockName' });
  const type = applySize(context, block, instance?.size, line);
  const variable = makeVariable({ name: instance?.name ?? '', type, storage: 'block', line });
  context.addToInterface(variable);
  if (instance !== undefined) context.declare(instance.name, instance.line, { kind: 'variable', variable });
  else for (const field of block.fields) context.declare(field.name, line, { kind: 'member', variable, field });
}
