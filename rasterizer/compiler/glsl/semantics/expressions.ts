// Resolves and types an expression, folding it where it is constant.
import { ALREADY_REPORTED, COMPILER_LIMITS, fail, failAtLimit } from '../diagnostics.ts';
import { WORD_CLASSES } from '../parser/keywords.ts';
import type { ArraySize, ExpressionSyntax } from '../parser/syntax.ts';
import type { Expression } from '../tree.ts';
import { arrayType, BUILT_IN_TYPES, INT, UINT, VOID, type Type } from '../types.ts';
import { checkIndex, checkMember, checkWrite, selectField } from './access.ts';
import { rivalOutputs } from './built-in-variables.ts';
import { DEPTH_RANGE } from './built-in-variables.ts';
import { checkCall, checkConstructor } from './calls.ts';
import { constant, type Context, INVALID } from './context.ts';
import {
  checkAssignment,
  checkBinary,
  checkConditional,
  checkIncrement,
  checkSequence,
  checkUnary,
} from './operators.ts';
import { lengthSoFar, sizeAdvice, unsizedArray } from './redeclarations.ts';

type SyntaxOf<Kind> = Extract<ExpressionSyntax, { kind: Kind }>;

export function typeNamed(context: Context, name: string): Type | undefined {
  if (WORD_CLASSES[context.version].has(name)) return BUILT_IN_TYPES.get(name);
  if (name === DEPTH_RANGE.name) return DEPTH_RANGE;
  const meaning = context.lookUp(name);
  return meaning?.kind === 'struct' ? meaning.type : undefined;
}

export function notAType(context: Context, name: string, line: number): never {
  if (context.mayBeLostToError(name)) throw ALREADY_REPORTED;
  // In `uniform color;` it was meant as a variable's name.
  if (context.lookUp(name) === undefined) context.declareInvalid(name);
  return fail(line, name, 'not a type');
}

export function checkSize<Sized extends Type>(type: Sized, line: number): Sized {
  if (type.components <= COMPILER_LIMITS.variableComponents) return type;
  return fail(line, type.name, `larger than the limit of ${COMPILER_LIMITS.variableComponents} components`);
}

/** Applies array brackets to a type. Empty brackets take `impliedLength`, which comes from an initializer. */
export function applySize(
  context: Context,
  element: Type,
  size: ArraySize,
  line: number,
  impliedLength?: number,
): Type {
  if (size === undefined) return element;
  if (element.kind === 'array' || element === VOID) fail(line, element.name, 'cannot be the element of an array');
  let length = impliedLength;
  if (size !== 'unsized') {
    const value = checkExpression(context, size);
    if (value === INVALID) throw ALREADY_REPORTED;
    if (value.kind !== 'constant' || (value.type !== INT && value.type !== UINT)) {
      fail(line, '[', "an array's size must be a constant integer");
    }
    [length] = value.values;
  }
  if (length === undefined) fail(line, '[]', 'the array needs a size or an array initializer');
  if (length <= 0) fail(line, '[', "an array's size must be greater than zero");
  // V8 holds a constant as a double. Every offset that follows from it would be one too, and slow the compiler.
  const integer = length | 0;
  return checkSize(arrayType(element, integer === length ? integer : length), line);
}

function checkName(context: Context, { name, line }: SyntaxOf<'name'>): Expression {
  const meaning = context.lookUp(name) ?? context.failUnknown(name, line, 'undeclared identifier');
  if (meaning.kind === 'invalid') return INVALID;
  if (meaning.kind !== 'variable' && meaning.kind !== 'member') fail(line, name, 'not a variable');
  const { variable } = meaning;
  const { type, storage } = variable;
  if (variable.value !== undefined) return constant(type, variable.value, line, variable.unfolded);
  if (storage !== 'local' && storage !== 'parameter' && storage !== 'global') {
    const isFirstUse = !context.staticallyUsed.has(variable);
    context.usage.variables.add(variable);
    context.staticallyUsed.add(variable);
    const rival = isFirstUse
      ? rivalOutputs(name).find((other) => context.staticallyUsed.has(context.builtIns.get(other)!))
      : undefined;
    if (rival !== undefined) fail(line, name, `cannot be used along with ${rival}`);
  }
  const whole: Expression = { kind: 'variable', line, type, variable };
  return meaning.kind === 'member' ? selectField(context, whole, meaning.field, line) : whole;
}

function checkLength(context: Context, { target, line }: SyntaxOf<'length'>): Expression {
  context.requireVersion300(line, 'length', 'this method');
  const effectsBefore = context.sideEffects;
  const array = checkTarget(context, target);
  if (array === INVALID) return INVALID;
  if (array.type.kind !== 'array') fail(line, 'length', `only an array has this method, not ${array.type.name}`);
  const unsized = unsizedArray(context, array);
  const length = constant(INT, [unsized ? lengthSoFar(context, unsized, line) : array.type.length], line);
  return context.sideEffects === effectsBefore
    ? length
    : { kind: 'sequence', line, type: INT, left: array, right: length };
}

function checkCallOrConstructor(context: Context, syntax: SyntaxOf<'call'>): Expression {
  const { name, size, line } = syntax;
  const args = syntax.args.map((argument) => checkExpression(context, argument));
  const type = typeNamed(context, name);
  if (type === undefined)
    return size === undefined ? checkCall(context, name, args, line) : notAType(context, name, line);
  if (args.includes(INVALID)) return INVALID;
  if (size !== undefined) context.requireVersion300(line, name, 'an array constructor');
  return checkConstructor(context, applySize(context, type, size, line, args.length), args, line);
}

/** `a + b + c` leans to the left. A loop goes along it, so that it can be of any length. */
function checkChain(context: Context, last: SyntaxOf<'binary'>): Expression {
  const links: SyntaxOf<'binary'>[] = [];
  let first: ExpressionSyntax = last;
  for (; first.kind === 'binary'; first = first.left) links.push(first);
  let left = checkExpression(context, first);
  for (let i = links.length - 1; i >= 0; i--) {
    const { operator, line } = links[i];
    const right = checkExpression(context, links[i].right);
    try {
      left = left === INVALID || right === INVALID ? INVALID : checkBinary(context, operator, left, right, line);
    } catch (error) {
      context.diagnostics.recover(error);
      left = INVALID;
    }
  }
  return left;
}

function checkAssign(context: Context, syntax: SyntaxOf<'assign'>): Expression {
  const { operator, line } = syntax;
  const target = checkExpression(context, syntax.target);
  const value = checkExpression(context, syntax.value);
  if (target === INVALID) return INVALID;
  if (value !== INVALID) return checkAssignment(context, operator, target, value, line);
  checkWrite(context, target, `${operator ?? ''}=`, line);
  return INVALID;
}

function checkNode(context: Context, syntax: ExpressionSyntax): Expression {
  const { line } = syntax;
  const check = checkExpression;
  switch (syntax.kind) {
    case 'literal':
      return constant(syntax.type, [syntax.value], line);
    case 'invalid':
      return INVALID;
    case 'name':
      return checkName(context, syntax);
    case 'index': {
      const target = checkTarget(context, syntax.target);
      const index = check(context, syntax.index);
      return target === INVALID || index === INVALID ? INVALID : checkIndex(context, target, index, line);
    }
    case 'member': {
      const target = checkTarget(context, syntax.target);
      return target === INVALID ? INVALID : checkMember(context, target, syntax.name, line);
    }
    case 'length':
      return checkLength(context, syntax);
    case 'call':
      return checkCallOrConstructor(context, syntax);
    case 'unary': {
      const operand = check(context, syntax.operand);
      return operand === INVALID ? INVALID : checkUnary(context, syntax.operator, operand, line);
    }
    case 'increment': {
      const target = check(context, syntax.target);
      return target === INVALID ? INVALID : checkIncrement(context, syntax.operator, syntax.prefix, target, line);
    }
    case 'binary':
      return checkChain(context, syntax);
    case 'assign':
      return checkAssign(context, syntax);
    case 'conditional': {
      const condition = check(context, syntax.condition);
      const whenTrue = check(context, syntax.whenTrue);
      const whenFalse = check(context, syntax.whenFalse);
      if (condition === INVALID || whenTrue === INVALID || whenFalse === INVALID) return INVALID;
      return checkConditional(condition, whenTrue, whenFalse, line);
    }
    case 'sequence': {
      const left = check(context, syntax.left);
      const right = check(context, syntax.right);
      return left === INVALID || right === INVALID ? INVALID : checkSequence(context, left, right, line);
    }
  }
}

/** What stands before `[` or `.`, which may be a uniform block. */
function checkTarget(context: Context, syntax: ExpressionSyntax): Expression {
  if (++context.expressionDepth > COMPILER_LIMITS.expressionDepth) {
    failAtLimit(syntax.line, 'expression', `deeper than the limit of ${COMPILER_LIMITS.expressionDepth}; split it up`);
  }
  let expression = INVALID;
  try {
    expression = checkNode(context, syntax);
  } catch (error) {
    context.diagnostics.recover(error);
  }
  context.expressionDepth--;
  return expression;
}

/** Reports every error in the expression, and then gives `INVALID`. */
export function checkExpression(context: Context, syntax: ExpressionSyntax): Expression {
  const expression = checkTarget(context, syntax);
  const unsized = unsizedArray(context, expression);
  if (unsized !== undefined) {
    context.report(syntax.line, unsized.name, `cannot be used as a whole; ${sizeAdvice(unsized)}`);
    return INVALID;
  }
  const whole = expression.kind === 'index' ? expression.target : expression;
  if (whole.kind === 'variable' && whole.variable.storage === 'block') {
    context.report(syntax.line, whole.variable.name, 'a uniform block is not a value; name one of its members');
    return INVALID;
  }
  return expression;
}
