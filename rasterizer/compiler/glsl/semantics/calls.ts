// Constructors (GLSL ES 3.00, section 5.4) and calls of user and built-in functions (section 6.1).
import { foldBuiltIn } from '../constants/functions.ts';
import { foldConstructor } from '../constants/operators.ts';
import { fail } from '../diagnostics.ts';
import type { Constant, Expression } from '../tree.ts';
import type { NumericType, Type } from '../types.ts';
import { checkWrite } from './access.ts';
import { builtInOverloads, isAvailable, type Overload } from './built-in-functions.ts';
import { constant, type Context, INVALID } from './context.ts';

type Typed = readonly { readonly type: Type }[];

const allConstant = (args: readonly Expression[]): args is Constant[] => args.every(({ kind }) => kind === 'constant');

const matches = (types: readonly Type[], args: Typed): boolean =>
  types.length === args.length && types.every((type, i) => type === args[i].type);

const listTypes = (args: Typed): string => `(${args.map(({ type }) => type.name).join(', ')})`;

function checkComponents(type: NumericType, args: readonly Expression[], line: number): void {
  let given = 0;
  for (const { type: argument } of args) {
    if (argument.kind !== 'numeric') fail(line, type.name, `cannot be constructed from ${argument.name}`);
    if (given >= type.components) fail(line, type.name, 'too many arguments for the constructor');
    if (type.columns > 1 && argument.columns > 1) {
      if (args.length > 1) fail(line, type.name, 'a matrix made from a matrix takes no other argument');
      return;
    }
    given += argument.components;
  }
  if (given !== 1 && given < type.components) fail(line, type.name, 'too few components for the constructor');
}

export function checkConstructor(context: Context, type: Type, args: readonly Expression[], line: number): Expression {
  if (type.kind === 'void' || type.samplers > 0) fail(line, type.name, 'this type has no constructor');
  if (type.kind === 'numeric') checkComponents(type, args, line);
  else {
    const valid =
      type.kind === 'array'
        ? args.length === type.length && args.every((argument) => argument.type === type.element)
        : type.kind === 'struct' &&
          matches(
            type.fields.map((field) => field.type),
            args,
          );
    if (!valid) fail(line, type.name, `cannot be constructed from ${listTypes(args)}`);
  }
  const call: Expression = { kind: 'construct', line, type, args };
  if (!allConstant(args)) return call;
  context.chargeFolding(type, line);
  return constant(type, foldConstructor(type, args), line, call);
}

export function findBuiltIn(context: Context, name: string, args: Typed): Overload | undefined {
  return builtInOverloads(name).find(
    (overload) => matches(overload.parameters, args) && isAvailable(overload, context),
  );
}

function checkTexelOffset(context: Context, name: string, args: readonly Expression[], line: number): void {
  // The offset is the last argument, unless a bias follows it.
  const offset = args.findLast(({ type }) => type.components > 1);
  const { minProgramTexelOffset: least, maxProgramTexelOffset: most } = context.limits;
  if (offset?.kind !== 'constant' || offset.values.some((value) => value < least || value > most)) {
    fail(line, name, `the offset must be a constant from ${least} to ${most}`);
  }
}

function checkInterpolant(name: string, interpolant: Expression, line: number): void {
  while (interpolant.kind === 'index') interpolant = interpolant.target;
  if (interpolant.kind !== 'variable' || interpolant.variable.storage !== 'in' || interpolant.variable.builtIn) {
    fail(line, name, 'the first argument must be a varying or an element of one, with no swizzle or field');
  }
}

function callBuiltIn(
  context: Context,
  { name, result }: Overload,
  args: readonly Expression[],
  line: number,
): Expression {
  if (name === 'modf') checkWrite(context, args[1], name, line);
  if (name.startsWith('interpolateAt')) checkInterpolant(name, args[0], line);
  else if (name.endsWith('Offset')) checkTexelOffset(context, name, args, line);
  const values = allConstant(args) ? foldBuiltIn(name, args, result) : undefined;
  const call: Expression = { kind: 'builtin', line, type: result, name, args };
  if (values === undefined) return call;
  context.chargeFolding(args[0].type, line);
  return constant(result, values, line, call);
}

export function checkCall(context: Context, name: string, args: readonly Expression[], line: number): Expression {
  const meaning = context.lookUp(name);
  if (meaning?.kind === 'invalid') return INVALID;
  if (meaning !== undefined && meaning.kind !== 'functions') fail(line, name, 'not a function');
  if (args.includes(INVALID)) {
    const isKnown = meaning !== undefined || builtInOverloads(name).length > 0;
    return isKnown ? INVALID : fail(line, name, 'no function has this name');
  }
  const record = meaning?.overloads.get(context.signatureKey(args));
  if (record !== undefined) {
    const callee = record.definition;
    callee.parameters.forEach(({ direction }, i) => direction === 'in' || checkWrite(context, args[i], name, line));
    context.sideEffects++;
    context.usage.calls.set(record, line);
    return { kind: 'call', line, type: callee.returnType, callee, args };
  }
  const overload = findBuiltIn(context, name, args);
  if (overload !== undefined) return callBuiltIn(context, overload, args, line);
  if (meaning?.isIncomplete) return INVALID;
  const elsewhere = builtInOverloads(name).findLast(({ parameters }) => matches(parameters, args));
  if (elsewhere !== undefined) {
    const { stage = context.stage, version = 100, extension } = elsewhere;
    if (stage !== context.stage) fail(line, name, `this form exists only in ${stage} shaders`);
    if (extension !== undefined && context.version === version)
      fail(line, name, `needs '#extension ${extension} : enable'`);
    fail(line, name, `this form exists only in GLSL ES ${context.version === 100 ? '3.00' : '1.00'}`);
  }
  return fail(line, name, `no matching function for the arguments ${listTypes(args)}`);
}
