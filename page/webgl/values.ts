// A realm's own classes for WebGL's objects, and the step that makes what a context returns or throws the realm's.
import { CLASSES } from '../../rasterizer/hosted.ts';

type Class = (new () => object) & { prototype: object };

/** The arrays that WebGL's queries return. */
const ARRAY_NAMES = ['Float32Array', 'Int32Array', 'Uint32Array', 'Uint8Array'] as const;

const BUILT_IN_NAMES = ['Object', 'Array', 'TypeError', 'RangeError', ...ARRAY_NAMES] as const;

/** Those of a window or a worker. */
export type BuiltIns = Pick<typeof globalThis, (typeof BUILT_IN_NAMES)[number]>;

/** A class that a page cannot construct. The objects of a context from `createContext` count as its instances too. */
export function interfaceFor(builtIns: BuiltIns, Inner: Class): Class {
  function Interface(): never {
    throw new builtIns.TypeError('Illegal constructor');
  }
  Object.setPrototypeOf(Interface.prototype, builtIns.Object.prototype);
  Object.setPrototypeOf(Interface, Object.getPrototypeOf(builtIns.Object));
  // By name, since a process may have two copies of this package: a command's, and a project's own.
  const isOfInner = (value: unknown): boolean => Object(value)[Symbol.toStringTag] === Inner.name;
  Object.defineProperty(Interface, Symbol.hasInstance, {
    value(this: Class, value: unknown) {
      return Function.prototype[Symbol.hasInstance].call(this, value) || isOfInner(value);
    },
  });
  return Interface as unknown as Class;
}

export class RealmValues {
  /** By name: all but the two contexts' and the event's. */
  readonly classes: Record<string, Class> = {};
  /** The realm's prototype for each of ours. */
  readonly #prototypes = new Map<object, object>();

  constructor(builtIns: BuiltIns) {
    for (const [name, Inner] of Object.entries(CLASSES)) {
      if (name.includes('Context')) continue;
      this.classes[name] = interfaceFor(builtIns, Inner as Class);
      this.#prototypes.set(Inner.prototype, this.classes[name].prototype);
    }
    for (const name of BUILT_IN_NAMES) {
      this.#prototypes.set(globalThis[name].prototype, builtIns[name].prototype);
    }
  }

  /** A context keeps nothing that it returns but handles, and those it knows by a private field. */
  adopt<Value>(value: Value): Value {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) value.forEach((item) => this.adopt(item));
    const prototype = this.#prototypes.get(Object.getPrototypeOf(value));
    return prototype === undefined ? value : Object.setPrototypeOf(value, prototype);
  }
}
