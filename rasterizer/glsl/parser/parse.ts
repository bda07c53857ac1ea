// Parses a whole shader: the declarations at global scope (GLSL ES 3.00, chapter 9).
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

export function parse({ tokens, version }: Preprocessed): DeclarationSyntax[] {
  const cursor = new Cursor(tokens, version);
  const declarations: DeclarationSyntax[] = [];
  while (cursor.token.kind !== 'end') {
    // The grammar has no empty declaration, but browsers accept the stray semicolon in `void f() {};`.
    if (!cursor.accept(';')) declarations.push(parseDeclaration(cursor));
  }
  return declarations;
}
