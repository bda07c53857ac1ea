// Parses a whole shader: the declarations at global scope (GLSL ES 3.00, chapter 9).
import type { Diagnostics } from '../diagnostics.ts';
import type { Preprocessed } from '../preprocessor/preprocess.ts';
import { Cursor } from './cursor.ts';
import {
  parseDeclarator,
  parseMembers,
  parsePrecision,
  parseQualifiers,
  parseSingleVariable,
  parseType,
  parseVariables,
} from './declarations.ts';
import { skippedSyntax, skipStatement } from './recovery.ts';
import { parseBlock } from './statements.ts';
import type { DeclarationSyntax, FunctionSyntax, Qualifiers, TypeSyntax, VariablesSyntax } from './syntax.ts';

function parseFunction(cursor: Cursor, qualifiers: Qualifiers, returnType: TypeSyntax): FunctionSyntax {
  const { line } = cursor.token;
  const name = cursor.name();
  const parameters: VariablesSyntax[] = [];
  cursor.expect('(');
  if (cursor.is('void') && cursor.peek(1).text === ')') cursor.advance();
  if (!cursor.is(')')) {
    do parameters.push(parseSingleVariable(cursor));
    while (cursor.accept(','));
  }
  cursor.expect(')');
  const body = cursor.accept(';') ? undefined : parseBlock(cursor);
  return { kind: 'function', line, qualifiers, returnType, name, parameters, body };
}

function parseDeclaration(cursor: Cursor): DeclarationSyntax {
  const { line } = cursor.token;
  if (cursor.is('precision')) return parsePrecision(cursor);
  if (cursor.is('invariant') && cursor.isName(cursor.peek(1)) && [',', ';'].includes(cursor.peek(2).text)) {
    const names: string[] = [];
    cursor.advance();
    do names.push(cursor.name());
    while (cursor.accept(','));
    cursor.expect(';');
    return { kind: 'invariant', line, names };
  }
  const qualifiers = parseQualifiers(cursor);
  if (qualifiers.layout !== undefined && cursor.accept(';')) return { kind: 'defaultLayout', line, qualifiers };
  if (cursor.version === 300 && cursor.isName() && cursor.peek(1).text === '{') {
    const name = cursor.name();
    const members = parseMembers(cursor);
    const instance = cursor.is(';') ? undefined : parseDeclarator(cursor);
    cursor.expect(';');
    return { kind: 'uniformBlock', line, qualifiers, name, members, instance };
  }
  const type = parseType(cursor);
  return cursor.peek(1).text === '('
    ? parseFunction(cursor, qualifiers, type)
    : parseVariables(cursor, qualifiers, type);
}

export function parse(unit: Preprocessed, diagnostics: Diagnostics): DeclarationSyntax[] {
  const cursor = new Cursor(unit, diagnostics);
  const declarations: DeclarationSyntax[] = [];
  const lastBody = { index: 0, at: 0 };
  while (cursor.token.kind !== 'end') {
    // The grammar has no empty declaration, but browsers accept the stray semicolon in `void f() {};`.
    if (cursor.accept(';')) continue;
    const { at } = cursor;
    try {
      const declaration = parseDeclaration(cursor);
      if (declaration.kind === 'function') [lastBody.index, lastBody.at] = [declarations.length, at];
      declarations.push(declaration);
    } catch (error) {
      declarations.push(skipStatement(cursor, error, at, 0));
    }
  }
  if (cursor.skippedTo === undefined || cursor.excessBraces <= 0) return declarations;
  // A brace too many has ended the last function early, and made globals of the variables after it.
  return [...declarations.slice(0, lastBody.index), skippedSyntax(cursor, lastBody.at, cursor.at)];
}
