// How a module declares its share of WebGL: its calls, with the types of their arguments, and its parameters.
import type { Capability, Context } from '../context/context.ts';
import type { Converter } from './idl.ts';

export interface Call {
  readonly types: readonly Converter<unknown>[];
  readonly run: (context: Context, ...args: unknown[]) => unknown;
  /** What the call returns after a GL error and on a lost context. */
  readonly fallback: unknown;
  readonly runsWhenLost?: boolean;
}

/** Picks one of a method's forms by its arguments. */
export type Overloads = (args: readonly unknown[]) => Call;

export interface Feature {
  readonly calls?: Readonly<Record<string, Call | Overloads>>;
  /** What `getParameter` returns, by enum. */
  readonly parameters?: Readonly<Record<number, (context: Context) => unknown>>;
}

/** WebGL 2 has both parts, and its own entries replace WebGL 1's. */
export interface Module {
  readonly webgl1?: Feature;
  readonly webgl2?: Feature;
}

export interface Extension extends Feature {
  readonly name: string;
  readonly versions: readonly (1 | 2)[];
  readonly enums?: Readonly<Record<string, number>>;
  /** What it adds to `enable`, `disable`, `isEnabled` and `getParameter`, by enum. */
  readonly capabilities?: Readonly<Record<number, Capability>>;
  /** What shaders name in `#extension`. */
  readonly glslName?: string;
  /** Extensions that are enabled along with this one. */
  readonly implies?: readonly string[];
  readonly onEnable?: (context: Context) => void;
}

type Converters<Args> = { readonly [Index in keyof Args]: Converter<Args[Index]> };

/** A call that returns nothing. */
export function command<Args extends unknown[] | []>(
  types: Converters<Args>,
  run: NoInfer<(context: Context, ...args: Args) => void>,
): Call {
  return { types, run: run as Call['run'], fallback: undefined };
}

/** A call that returns a value. */
export function getter<Args extends unknown[] | []>(
  types: Converters<Args>,
  run: NoInfer<(context: Context, ...args: Args) => unknown>,
  fallback: unknown = null,
): Call {
  return { types, run: run as Call['run'], fallback };
}

/** A call that makes an object. A lost context makes one too, which no call accepts. */
export function creator(run: (context: Context) => object): Call {
  return evenWhenLost(getter([], run));
}

export function evenWhenLost(call: Call): Call {
  return { ...call, runsWhenLost: true };
}
