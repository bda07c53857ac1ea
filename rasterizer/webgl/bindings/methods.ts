// Turns declared calls into methods, which convert their arguments, heed a lost context and record GL errors.
import { FragmentationError } from '../../core/layouts/resources.ts';
import { type CallKind, kindOfCall } from '../context/call-log.ts';
import { CONTEXT, type Context, type ContextHandle } from '../context/context.ts';
import { toHandles } from './handles.ts';
import type { Converter } from './idl.ts';
import type { Call, Feature, Overloads } from './module.ts';

type Method = (this: ContextHandle, ...args: unknown[]) => unknown;

/** Calls with up to this many arguments, which include all uniform and draw calls, run without building a list. */
const SHORT_CALL = 6;

const absent: Converter<undefined> = () => undefined;

function requiredCount(call: Call): number {
  return call.types.filter((type) => !type.optional).length;
}

function tooFewArguments(name: string, required: number, given: number): TypeError {
  return new TypeError(`${name} needs ${required} arguments, but got ${given}.`);
}

function ignoreWhileLost({ log }: Context, name: string, call: Call): unknown {
  log.firstCallWhileLost ??= name;
  return call.fallback;
}

/**
 * What a call that threw returns. One that found the free memory in pieces has changed nothing, and runs again once they
 * are joined. So whether a resource fits does not depend on when others were freed.
 */
function handleCallError(context: Context, name: string, call: Call, args: unknown[], error: unknown): unknown {
  try {
    // A draw may be partly done.
    if (!(error instanceof FragmentationError) || kindOfCall(name) === 'draw') throw error;
    context.device.compact();
    return toHandles(call.run(context, ...args));
  } catch (failure) {
    context.handleError(name, failure);
    return call.fallback;
  }
}

function runCall(context: Context, name: string, call: Call, args: unknown[]): unknown {
  try {
    return toHandles(call.run(context, ...args));
  } catch (error) {
    return handleCallError(context, name, call, args, error);
  }
}

function runWithListener(holder: ContextHandle, name: string, call: Call, args: unknown[], given: number): unknown {
  const context = holder[CONTEXT];
  const count = Math.min(given, call.types.length);
  return context.listener!.call(holder, name, args, count, () => runCall(context, name, call, args));
}

function shortMethod(name: string, call: Call): Method {
  const { run, runsWhenLost = false } = call;
  const [toA = absent, toB = absent, toC = absent, toD = absent, toE = absent, toF = absent] = call.types;
  const required = requiredCount(call);
  const kind = kindOfCall(name);
  return function (a, b, c, d, e, f) {
    const context = this[CONTEXT];
    if (arguments.length < required) throw tooFewArguments(name, required, arguments.length);
    a = toA(a);
    b = toB(b);
    c = toC(c);
    d = toD(d);
    e = toE(e);
    f = toF(f);
    if (context.lost && !runsWhenLost) return ignoreWhileLost(context, name, call);
    if (kind !== 'other') context.log.count(kind);
    if (context.listener !== null) return runWithListener(this, name, call, [a, b, c, d, e, f], arguments.length);
    try {
      return toHandles(run(context, a, b, c, d, e, f));
    } catch (error) {
      return handleCallError(context, name, call, [a, b, c, d, e, f], error);
    }
  };
}

function invoke(holder: ContextHandle, name: string, kind: CallKind, call: Call, args: unknown[]): unknown {
  const context = holder[CONTEXT];
  if (args.length < requiredCount(call)) throw tooFewArguments(name, requiredCount(call), args.length);
  const converted = call.types.map((convert, index) => convert(args[index]));
  if (context.lost && !call.runsWhenLost) return ignoreWhileLost(context, name, call);
  if (kind !== 'other') context.log.count(kind);
  if (context.listener !== null) return runWithListener(holder, name, call, converted, args.length);
  return runCall(context, name, call, converted);
}

function method(name: string, call: Call | Overloads): Method {
  if (typeof call !== 'function' && call.types.length <= SHORT_CALL) return shortMethod(name, call);
  const kind = kindOfCall(name);
  return function (...args) {
    return invoke(this, name, kind, typeof call === 'function' ? call(args) : call, args);
  };
}

/**
 * Makes V8 keep an object's properties in a hash table, as it does once one has been deleted. Otherwise adding hundreds
 * of them one by one takes quadratic time, which was an eighth of the time to a first picture.
 */
export function expectManyProperties(target: object): void {
  Object.assign(target, { first: 0, second: 0 });
  for (const name of ['first', 'second']) Reflect.deleteProperty(target, name);
}

function defineMethod(target: object, name: string, value: Method): void {
  Object.defineProperty(target, name, { value, enumerable: true, writable: true, configurable: true });
}

export function defineMethods(target: object, calls: Feature['calls'] = {}): void {
  for (const name in calls) {
    defineMethod(target, name, Object.defineProperty(method(name, calls[name]), 'name', { value: name }));
  }
}

/** Gives `target` its own copy of each method, which works without `this`, as in `const { clear } = gl`. */
export function bindMethods(target: object, names: readonly string[]): void {
  for (const name of names) {
    const method: unknown = Reflect.get(target, name);
    if (typeof method !== 'function') continue;
    // Assigning this many would make V8 keep the properties in a hash table, which slows every call.
    defineMethod(target, name, method.bind(target));
  }
}

export function defineEnums(target: object, enums: Readonly<Record<string, number>> = {}): void {
  for (const name in enums) Object.defineProperty(target, name, { value: enums[name], enumerable: true });
}
