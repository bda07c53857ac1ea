// Resolves and types an expression, folding it where it is constant.
import { COMPILER_LIMITS, fail } from '../diagnostics.ts';
import { WORD_CLASSES } from '../parser/keywords.ts';
import type { ArraySize, ExpressionSyntax } from '../parser/syntax.ts';
import type { Expression } from '../tree.ts';
import { arrayType, BUILT_IN_TYPES, INT, UINT, VOID, type Type } from '../types.ts';
import { checkIndex, checkMember, selectField } from './access.ts';
import { DEPTH_RANGE } from './built-in-variables.ts';
import { checkCall, checkConstructor } from './calls.ts';
import { constant, type Context } from './context.ts';
import {
  checkAssignment,
  checkBinary,
  checkConditional,
  checkIncrement,
  checkSequence,
  checkUnary,
} from './operators.ts';

type SyntaxOf<Kind> = Extract<ExpressionSyntax, { kind: Kind }>;

export function typeNamed(context: Context, name: string): Type | undefined {
  if (WORD_CLASSES[context.version].has(name)) return BUILT_IN_TYPES.get(name);
  if (name === DEPTH_RANGE.name) return DEPTH_RANGE;
  const meaning = context.lookUp(name);
  return meaning?.kind === 'struct' ? meaning.type : undefined;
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
  const meaning = context.lookUp(name) ?? fail(line, name, 'undeclared identifier');
  if (meaning.kind !== 'variable' && meaning.kind !== 'member') fail(line, name, 'not a variable');
  const { variable } = meaning;
  const { type, storage } = variable;
  if (variable.value !== undefined) return constant(type, variable.value, line);
  if (storage !== 'local' && storage !== 'parameter' && storage !== 'global') {
    context.usage.variables.add(variable);
    context.staticallyUsed.add(variable);
    const rival = name === 'gl_FragColor' ? 'gl_FragData' : name === 'gl_FragData' ? 'gl_FragColor' : '';
    const other = context.builtIns.get(rival);
    if (other !== undefined && context.staticallyUsed.has(other))
      fail(line, name, `cannot be used along with ${rival}`);
  }
  const whole: Expression = { kind: 'variable', line, type, variable };
  return meaning.kind === 'member' ? selectField(context, whole, meaning.field, line) : whole;
}

function checkLength(context: Context, { target, line }: SyntaxOf<'length'>): Expression {
  context.requireVersion300(line, 'length', 'this method');
  const effectsBefore = context.sideEffects;
  const array = checkTarget(context, target);
  if (array.type.kind !== 'array') fail(line, 'length', `only an array has this method, not ${array.type.name}`);
  const length = constant(INT, [array.type.length], line);
  return context.sideEffects === effectsBefore
    ? length
    : { kind: 'sequence', line, type: INT, left: array, right: length };
}

function checkCallOrConstructor(context: Context, syntax: SyntaxOf<'call'>): Expression {
  const { name, size, line } = syntax;
  const args = syntax.args.map((argument) => checkExpression(context, argument));
  const type = typeNamed(context, name);
  if (type === undefined)
    return size === undefined ? checkCall(context, name, args, line) : fail(line, name, 'not a type');
  if (size !== undefined) context.requireVersion300(line, name, 'an array constructor');
  return checkConstructor(context, applySize(context, type, size, line, args.length), args, line);
}

/** `a + b + c` leans to the left. A loop goes along it, so that it can be of any length. */
function checkChain(context: Context, last: SyntaxOf<'binary'>): Expression {
  const links: SyntaxOf<'binary'>[] = [];
  let first: ExpressionSyntax = last;
  for (; first.kind === 'binary'; first = first.left) links.push(first);
  return links.reduceRight(
    (left, { operator, right, line }) => checkBinary(context, operator, left, checkExpression(context, right), line),
    checkExpression(context, first),
  );
}

function checkNode(context: Context, syntax: ExpressionSyntax): Expression {
  const { line } = syntax;
  const check = checkExpression;
  switch (syntax.kind) {
    case 'literal':
      return constant(syntax.type, [syntax.value], line);
    case 'name':
      return checkName(context, syntax);
    case 'index':
      return checkIndex(context, checkTarget(context, syntax.target), check(context, syntax.index), line);
    case 'member':
      return checkMember(context, checkTarget(context, syntax.target), syntax.name, line);
    case 'length':
      return checkLength(context, syntax);
    case 'call':
      return checkCallOrConstructor(context, syntax);
    case 'unary':
      return checkUnary(context, syntax.operator, check(context, syntax.operand), line);
    case 'increment':
      return checkIncrement(context, syntax.operator, syntax.prefix, check(context, syntax.target), line);
    case 'binary':
      return checkChain(context, syntax);
    case 'assign':
      return checkAssignment(
        context,
        syntax.operator,
        check(context, syntax.target),
        check(context, syntax.value),
        line,
      );
    case 'conditional': {
      const condition = check(context, syntax.condition);
      return checkConditional(condition, check(context, syntax.whenTrue), check(context, syntax.whenFalse), line);
    }
    case 'sequence':
      return checkSequence(context, check(context, syntax.left), check(context, syntax.right), line);
  }
}

/** What stands before `[` or `.`, which may be a uniform block. */
function checkTarget(context: Context, syntax: ExpressionSyntax): Expression {
  if (++context.expressionDepth > COMPILER_LIMITS.expressionDepth) {
    fail(syntax.line, 'expression', `deeper than the limit of ${COMPILER_LIMITS.expressionDepth}; split it up`);
  }
  const expression = checkNode(context, syntax);
  context.expressionDepth--;
  return expression;
}

export function checkExpression(context: Context, syntax: ExpressionSyntax): Expression {
  const expression = checkTarget(context, syntax);
  const whole = expression.kind === 'index' ? expression.target : expression;
  if (whole.kind === 'variable' && whole.variable.storage === 'block') {
    fail(syntax.line, whole.variable.name, 'a uniform block is not a value; name one of its members');
  }
  return expression;
}
