// Parses statements.
import type { Cursor } from './cursor.ts';
import {
  parsePrecision,
  parseQualifiers,
  parseSingleVariable,
  parseType,
  parseVariables,
  startsDeclaration,
} from './declarations.ts';
import { parseExpression } from './expressions.ts';
import { skipStatement } from './recovery.ts';
import type { ExpressionSyntax, LoopSyntax, StatementSyntax } from './syntax.ts';

export function parseBlock(cursor: Cursor): StatementSyntax[] {
  const body: StatementSyntax[] = [];
  cursor.expect('{');
  while (!cursor.accept('}')) {
    const { at, depth } = cursor;
    try {
      body.push(cursor.nested(parseStatement));
    } catch (error) {
      body.push(skipStatement(cursor, error, at, depth));
      if (cursor.token.kind === 'end') break;
    }
  }
  return body;
}

function parenthesized<Inner>(cursor: Cursor, parse: (cursor: Cursor) => Inner): Inner {
  cursor.expect('(');
  const inner = parse(cursor);
  cursor.expect(')');
  return inner;
}

function optionalExpression(cursor: Cursor, closer: string): ExpressionSyntax | undefined {
  const expression = cursor.is(closer) ? undefined : parseExpression(cursor);
  if (closer === ';') cursor.endStatement();
  else cursor.expect(closer);
  return expression;
}

function parseCondition(cursor: Cursor): LoopSyntax['condition'] {
  return startsDeclaration(cursor) ? parseSingleVariable(cursor) : parseExpression(cursor);
}

function parseSimpleStatement(cursor: Cursor): StatementSyntax {
  if (startsDeclaration(cursor)) return parseVariables(cursor, parseQualifiers(cursor), parseType(cursor));
  const { line } = cursor.token;
  const expression = optionalExpression(cursor, ';');
  return expression === undefined ? { kind: 'empty', line } : { kind: 'expression', line, expression };
}

function parseLoop(cursor: Cursor, kind: LoopSyntax['kind']): LoopSyntax {
  const { line } = cursor.advance();
  if (kind === 'do') {
    const body = cursor.nested(parseStatement);
    cursor.expect('while');
    const condition = parenthesized(cursor, parseExpression);
    cursor.endStatement();
    return { kind, line, setup: undefined, condition, step: undefined, body };
  }
  if (kind === 'while') {
    const condition = parenthesized(cursor, parseCondition);
    return { kind, line, setup: undefined, condition, step: undefined, body: cursor.nested(parseStatement) };
  }
  cursor.expect('(');
  const setup = parseSimpleStatement(cursor);
  const condition = cursor.is(';') ? undefined : parseCondition(cursor);
  cursor.expect(';');
  const step = optionalExpression(cursor, ')');
  return { kind, line, setup, condition, step, body: cursor.nested(parseStatement) };
}

function parseStatement(cursor: Cursor): StatementSyntax {
  const { text: kind, line } = cursor.token;
  if (kind === '{') return { kind: 'block', line, body: parseBlock(cursor) };
  if (!cursor.isKeyword()) return parseSimpleStatement(cursor);
  switch (kind) {
    case 'precision':
      return parsePrecision(cursor);
    case 'for':
    case 'while':
    case 'do':
      return parseLoop(cursor, kind);
    case 'if': {
      cursor.advance();
      const condition = parenthesized(cursor, parseExpression);
      const whenTrue = cursor.nested(parseStatement);
      const whenFalse = cursor.accept('else') ? cursor.nested(parseStatement) : undefined;
      return { kind, line, condition, whenTrue, whenFalse };
    }
    case 'switch':
      cursor.advance();
      return { kind, line, selector: parenthesized(cursor, parseExpression), body: parseBlock(cursor) };
    case 'case':
    case 'default': {
      cursor.advance();
      const value = kind === 'case' ? parseExpression(cursor) : undefined;
      cursor.expect(':');
      return { kind: 'case', line, value };
    }
    case 'return':
      cursor.advance();
      return { kind, line, value: optionalExpression(cursor, ';') };
    case 'break':
    case 'continue':
    case 'discard':
      cursor.advance();
      cursor.endStatement();
      return { kind, line };
    default:
      return parseSimpleStatement(cursor);
  }
}
