// Declares what a declaration with an error was meant to, so that one mistake is not reported again at every use.
import type { SkippedSyntax, TypeSyntax, UniformBlockSyntax } from '../parser/syntax.ts';
import { builtInOverloads } from './built-in-functions.ts';
import type { Context } from './context.ts';

/** The structure that a type defines, if it does, and any that its members define. */
export function declareInvalidType(context: Context, { name, members }: TypeSyntax): void {
  if (members === undefined) return;
  context.declareInvalid(name);
  for (const { type } of members) declareInvalidType(context, type);
}

export function declareInvalidBlock(context: Context, { members, instance }: UniformBlockSyntax): void {
  const declarators = instance === undefined ? members.flatMap((member) => member.declarators) : [instance];
  for (const { name } of declarators) context.declareInvalid(name);
  for (const { type } of members) declareInvalidType(context, type);
}

/** Skipped tokens may have declared any name among them that has no meaning yet, or hidden one that has. */
export function declareSkipped(context: Context, { names, maySetPrecision }: SkippedSyntax): void {
  context.hasSkipped = true;
  context.mayHavePrecision ||= maySetPrecision;
  for (const [name, mayBeDeclared] of names) {
    const isKnown = context.lookUp(name) !== undefined || builtInOverloads(name).length > 0;
    if (mayBeDeclared || !isKnown) context.declareInvalid(name);
  }
}
