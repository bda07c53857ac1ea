// Parses qualifiers, types, and declarations of variables, members and parameters.
import { fail } from '../diagnostics.ts';
import { integerValue } from '../lexer.ts';
import type { Cursor } from './cursor.ts';
import { parseArraySize, parseAssignment } from './expressions.ts';
import type { Declarator, PrecisionSyntax, Qualifiers, TypeSyntax, VariablesSyntax } from './syntax.ts';

/** The kinds of qualifier in the order that they must come (GLSL ES 3.00, section 4.7), with the words of each. */
const QUALIFIER_ORDER: readonly [keyof Qualifiers, ...string[]][] = [
  ['invariant', 'invariant'],
  ['interpolation', 'smooth', 'flat', 'noperspective'],
  ['layout', 'layout'],
  ['sampling', 'centroid', 'sample'],
  ['const', 'const'],
  ['storage', 'in', 'out', 'inout', 'uniform', 'attribute', 'varying'],
  ['precision', 'lowp', 'mediump', 'highp'],
];

const QUALIFIERS = new Map(
  QUALIFIER_ORDER.flatMap(([kind, ...words], rank) =>
    words.map((word) => [word, { kind, rank, value: words.length === 1 ? true : word }] as const),
  ),
);

function parseLayout(cursor: Cursor): Qualifiers['layout'] {
  const layout = [];
  cursor.expect('(');
  do {
    const name = cursor.name();
    let value: number | undefined;
    if (cursor.accept('=')) {
      value = integerValue(cursor.token.text) ?? cursor.unexpected('an integer');
      cursor.advance();
    }
    layout.push({ name, value });
  } while (cursor.accept(','));
  cursor.expect(')');
  return layout;
}

export function parseQualifiers(cursor: Cursor): Qualifiers {
  const qualifiers: Record<string, unknown> = {};
  for (let rank = -1; ;) {
    const qualifier = QUALIFIERS.get(cursor.token.text);
    if (qualifier === undefined || !cursor.isKeyword()) return qualifiers;
    const { text, line } = cursor.advance();
    if (qualifier.rank <= rank) fail(line, text, 'qualifier is repeated or out of order');
    rank = qualifier.rank;
    qualifiers[qualifier.kind] = qualifier.kind === 'layout' ? parseLayout(cursor) : qualifier.value;
  }
}

/** The braces of a structure or a uniform block. */
export function parseMembers(cursor: Cursor): VariablesSyntax[] {
  const members: VariablesSyntax[] = [];
  cursor.expect('{');
  do {
    const qualifiers = parseQualifiers(cursor);
    const type = parseType(cursor);
    if (!cursor.isName()) cursor.unexpected('a name');
    members.push(parseVariables(cursor, qualifiers, type));
  } while (!cursor.accept('}'));
  return members;
}

export function parseType(cursor: Cursor): TypeSyntax {
  const { line } = cursor.token;
  if (cursor.accept('struct')) {
    const name = cursor.is('{') ? '' : cursor.name();
    return { line, name, members: cursor.nested(parseMembers), size: parseArraySize(cursor) };
  }
  if (!cursor.isTypeKeyword() && !cursor.isName()) cursor.unexpected('a type');
  return { line, name: cursor.advance().text, members: undefined, size: parseArraySize(cursor) };
}

export function parseDeclarator(cursor: Cursor): Declarator {
  const { line } = cursor.token;
  const name = cursor.name();
  const size = parseArraySize(cursor);
  return { line, name, size, initializer: cursor.accept('=') ? parseAssignment(cursor) : undefined };
}

/** What follows the type, up to and with the semicolon. */
export function parseVariables(cursor: Cursor, qualifiers: Qualifiers, type: TypeSyntax): VariablesSyntax {
  const declarators = cursor.isName() ? [parseDeclarator(cursor)] : [];
  while (cursor.accept(',')) declarators.push(parseDeclarator(cursor));
  if (declarators.length > 0) cursor.endStatement();
  else if (!cursor.accept(';')) cursor.unexpected('a name');
  return { kind: 'variables', line: type.line, qualifiers, type, declarators };
}

/** A parameter, whose name is optional, or the declaration in a loop's condition. */
export function parseSingleVariable(cursor: Cursor): VariablesSyntax {
  const qualifiers = parseQualifiers(cursor);
  const type = parseType(cursor);
  const { line } = type;
  const declarator = cursor.isName()
    ? parseDeclarator(cursor)
    : { line, name: '', size: undefined, initializer: undefined };
  return { kind: 'variables', line, qualifiers, type, declarators: [declarator] };
}

export function parsePrecision(cursor: Cursor): PrecisionSyntax {
  const { line } = cursor.advance();
  const { precision, ...others } = parseQualifiers(cursor);
  if (precision === undefined || Object.keys(others).length > 0) {
    fail(line, 'precision', 'expected lowp, mediump or highp, then a type');
  }
  const type = parseType(cursor);
  cursor.endStatement();
  return { kind: 'precision', line, precision, type };
}

/** Tells `T x` and `T[2] x` from `T(x)` and `a[2] = x` without knowing which names are types. */
export function startsDeclaration(cursor: Cursor): boolean {
  if (cursor.isKeyword()) return QUALIFIERS.has(cursor.token.text) || cursor.is('struct');
  if (cursor.token.kind !== 'word') return false;
  const following = cursor.peek(cursor.pastBrackets(1));
  return cursor.isTypeKeyword() ? following.text !== '(' : following.kind === 'word';
}
