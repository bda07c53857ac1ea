// The integer expressions of `#if`, `#elif` and `#line`, in 32 bits.
import { ALREADY_REPORTED, COMPILER_LIMITS, fail, failAtLimit } from '../diagnostics.ts';
import { integerValue, type Token } from '../lexer.ts';
import { PRECEDENCE } from '../precedence.ts';
import type { Expander, Macros } from './macros.ts';

const UNARY = new Map<string, (a: number) => number>([
  ['+', (a) => a],
  ['-', (a) => -a | 0],
  ['~', (a) => ~a],
  ['!', (a) => Number(a === 0)],
]);

const BINARY: Record<string, ((a: number, b: number) => number | boolean) | undefined> = {
  '||': (a, b) => a !== 0 || b !== 0,
  '&&': (a, b) => a !== 0 && b !== 0,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': Math.imul,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

/** Evaluates each expression in a directive; `#line` may have two. */
export function evaluateExpressions(input: Expander, macros: Macros): number[] {
  let token = input.next();

  function advance(): Token {
    const taken = token;
    token = input.next();
    return taken;
  }

  function definedOperand(): number {
    if (input.inExpansion) fail(token.line, 'defined', 'WebGL does not allow this to come from a macro');
    let name = input.nextUnexpanded();
    const parenthesized = name.text === '(';
    if (parenthesized) name = input.nextUnexpanded();
    if (name.kind !== 'word') fail(name.line, 'defined', 'expected a macro name');
    if (parenthesized && input.nextUnexpanded().text !== ')') fail(name.line, 'defined', "expected ')'");
    advance();
    return Number(macros.byName.has(name.text));
  }

  // An operand that `&&` or `||` skips is not `live`: it may name an undefined macro or divide by zero.
  function operand(live: boolean, depth: number): number {
    if (token.text === 'defined') return definedOperand();
    const { kind, text, line } = advance();
    if (depth > COMPILER_LIMITS.nesting)
      failAtLimit(line, text, `nested deeper than the limit of ${COMPILER_LIMITS.nesting}`);
    const unary = UNARY.get(text);
    if (unary !== undefined) return unary(operand(live, depth + 1));
    if (text === '(') {
      const value = expression(1, live, depth + 1);
      if (advance().text !== ')') fail(line, '(', 'this parenthesis is never closed');
      return value;
    }
    if (live && macros.invalidNames.has(text)) throw ALREADY_REPORTED;
    if (kind === 'word') return live ? fail(line, text, 'undefined macro in a preprocessor expression') : 0;
    const value = integerValue(text) ?? fail(line, text, 'expected an integer in a preprocessor expression');
    return value > 0xffffffff ? fail(line, text, 'integer does not fit in 32 bits') : value | 0;
  }

  function expression(loosest: number, live: boolean, depth: number): number {
    let left = operand(live, depth);
    for (;;) {
      const { text, line } = token;
      const precedence = PRECEDENCE.get(text) ?? 0;
      const apply = BINARY[text];
      if (precedence < loosest || apply === undefined) return left;
      advance();
      const decided = (text === '||' && left !== 0) || (text === '&&' && left === 0);
      const right = expression(precedence + 1, live && !decided, depth + 1);
      if (live && (text === '/' || text === '%') && right === 0) fail(line, text, 'division by zero');
      if (live && (text === '<<' || text === '>>') && right >>> 0 > 31) fail(line, text, 'shift out of range');
      left = Number(apply(left, right)) | 0;
    }
  }

  const values: number[] = [];
  do values.push(expression(1, true, 0));
  while (token.kind !== 'end');
  return values;
}
