// Parses expressions, by precedence climbing.
import { fail } from '../diagnostics.ts';
import { integerValue, type Token } from '../lexer.ts';
import { PRECEDENCE } from '../precedence.ts';
import type { ArithmeticOperator, BinaryOperator } from '../tree.ts';
import { BOOL, FLOAT, INT, UINT } from '../types.ts';
import type { Cursor } from './cursor.ts';
import type { ArraySize, ExpressionSyntax } from './syntax.ts';

const ASSIGNMENTS = new Set(['=', '+=', '-=', '*=', '/=', '%=', '<<=', '>>=', '&=', '|=', '^=']);
const FLOAT_LITERAL = /^((?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)([fF]?)$/;

function invalidNumber({ diagnostics }: Cursor, { line, text }: Token, message: string): ExpressionSyntax {
  diagnostics.report(line, text, message);
  return { kind: 'invalid', line };
}

function parseNumber(cursor: Cursor): ExpressionSyntax {
  const token = cursor.advance();
  const { text, line } = token;
  const float = FLOAT_LITERAL.exec(text);
  const suffixed = float === null ? /[uU]$/.test(text) : float[2] !== '';
  const value = float === null ? integerValue(text) : Number(float[1]);
  if (value === undefined) return invalidNumber(cursor, token, 'invalid number');
  if (suffixed && cursor.version === 100)
    return invalidNumber(cursor, token, 'a suffix on a number needs GLSL ES 3.00');
  if (float !== null) return { kind: 'literal', line, type: FLOAT, value: Math.fround(value) };
  if (value > 0xffffffff) return invalidNumber(cursor, token, 'integer does not fit in 32 bits');
  return { kind: 'literal', line, type: suffixed ? UINT : INT, value: suffixed ? value : value | 0 };
}

export function parseArraySize(cursor: Cursor): ArraySize {
  if (!cursor.accept('[')) return undefined;
  const size = cursor.is(']') ? 'unsized' : cursor.nested(parseConditional);
  cursor.expect(']');
  if (cursor.is('[')) fail(cursor.token.line, '[', 'arrays of arrays are not allowed');
  return size;
}

function parseCall(cursor: Cursor): ExpressionSyntax {
  const { text: name, line } = cursor.advance();
  const size = parseArraySize(cursor);
  const args: ExpressionSyntax[] = [];
  cursor.expect('(');
  if (cursor.is('void') && cursor.peek(1).text === ')') cursor.advance();
  if (!cursor.is(')')) {
    do args.push(cursor.nested(parseAssignment));
    while (cursor.accept(','));
  }
  cursor.expect(')');
  return { kind: 'call', line, name, size, args };
}

function parsePrimary(cursor: Cursor): ExpressionSyntax {
  const { kind, text, line } = cursor.token;
  if (kind === 'number') return parseNumber(cursor);
  if (cursor.isName()) {
    const isCall = cursor.peek(cursor.pastBrackets(1)).text === '(';
    return isCall ? parseCall(cursor) : { kind: 'name', line, name: cursor.advance().text };
  }
  if (cursor.isTypeKeyword()) return parseCall(cursor);
  if (cursor.accept('true') || cursor.accept('false')) {
    return { kind: 'literal', line, type: BOOL, value: Number(text === 'true') };
  }
  if (!cursor.accept('(')) cursor.unexpected('an expression');
  const inner = cursor.nested(parseExpression);
  cursor.expect(')');
  return inner;
}

function parsePostfix(cursor: Cursor): ExpressionSyntax {
  for (let target = parsePrimary(cursor); ;) {
    const { text, line } = cursor.token;
    if (cursor.accept('[')) {
      target = { kind: 'index', line, target, index: cursor.nested(parseExpression) };
      cursor.expect(']');
    } else if (cursor.accept('.')) {
      const name = cursor.name();
      if (name === 'length' && cursor.accept('(')) {
        cursor.expect(')');
        target = { kind: 'length', line, target };
      } else target = { kind: 'member', line, target, name };
    } else if (text === '++' || text === '--') {
      cursor.advance();
      target = { kind: 'increment', line, operator: text, prefix: false, target };
    } else return target;
  }
}

function parseUnary(cursor: Cursor): ExpressionSyntax {
  const { text: operator, line } = cursor.token;
  if (operator === '++' || operator === '--') {
    cursor.advance();
    return { kind: 'increment', line, operator, prefix: true, target: cursor.nested(parseUnary) };
  }
  if (operator === '+' || operator === '-' || operator === '!' || operator === '~') {
    cursor.advance();
    return { kind: 'unary', line, operator, operand: cursor.nested(parseUnary) };
  }
  return parsePostfix(cursor);
}

function parseBinary(cursor: Cursor, loosest: number): ExpressionSyntax {
  for (let left = parseUnary(cursor); ;) {
    const { text, line } = cursor.token;
    const precedence = PRECEDENCE.get(text) ?? 0;
    if (precedence < loosest) return left;
    cursor.advance();
    left = { kind: 'binary', line, operator: text as BinaryOperator, left, right: parseBinary(cursor, precedence + 1) };
  }
}

function parseConditional(cursor: Cursor): ExpressionSyntax {
  const condition = parseBinary(cursor, 1);
  const { line } = cursor.token;
  if (!cursor.accept('?')) return condition;
  const whenTrue = cursor.nested(parseExpression);
  cursor.expect(':');
  return { kind: 'conditional', line, condition, whenTrue, whenFalse: cursor.nested(parseAssignment) };
}

export function parseAssignment(cursor: Cursor): ExpressionSyntax {
  const target = parseConditional(cursor);
  if (!ASSIGNMENTS.has(cursor.token.text)) return target;
  const { text, line } = cursor.advance();
  const operator = text === '=' ? undefined : (text.slice(0, -1) as ArithmeticOperator);
  return { kind: 'assign', line, operator, target, value: cursor.nested(parseAssignment) };
}

export function parseExpression(cursor: Cursor): ExpressionSyntax {
  let left = parseAssignment(cursor);
  while (cursor.is(',')) left = { kind: 'sequence', line: cursor.advance().line, left, right: parseAssignment(cursor) };
  return left;
}
