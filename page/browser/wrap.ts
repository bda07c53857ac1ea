// Puts our code in front of the browser's own methods, accessors and constructors. A page still sees their names, lengths
// and prototypes. Each function does nothing where the browser lacks the member.

/** `call` runs the browser's member, by default with the arguments that the page gave. */
export type Around<Self, Result = unknown> = (
  call: (args?: unknown[]) => Result,
  self: Self,
  args: unknown[],
) => unknown;

/** `Self` is inferred from a prototype. */
type Holder<Self> = (Self & object) | object | undefined;

function wrapped<Self, Result>(
  original: (...args: unknown[]) => Result,
  around: Around<Self, Result>,
): typeof original {
  return new Proxy(original, {
    apply: (_, self, given) => around((args = given) => Reflect.apply(original, self, args), self, given),
  });
}

export function wrapMethod<Self, Result = unknown>(
  holder: Holder<Self>,
  name: string,
  around: Around<Self, Result>,
): void {
  const original: unknown = holder && Reflect.get(holder, name);
  if (typeof original === 'function') Reflect.set(holder!, name, wrapped(original as () => Result, around));
}

export function wrapAccessor<Self, Result = unknown>(
  holder: Holder<Self>,
  name: string,
  side: 'get' | 'set',
  around: Around<Self, Result>,
): void {
  const original = holder && Object.getOwnPropertyDescriptor(holder, name)?.[side];
  if (original !== undefined)
    Object.defineProperty(holder, name, { [side]: wrapped(original as () => Result, around) });
}

export function wrapConstructor(global: object, name: string, around: Around<undefined>): void {
  const Original: unknown = Reflect.get(global, name);
  if (typeof Original !== 'function') return;
  const Wrapped = new Proxy(Original, {
    construct: (_, given, Subclass) =>
      around((args = given) => Reflect.construct(Original, args, Subclass), undefined, given) as object,
  });
  Reflect.set(global, name, Wrapped);
  // `Audio` and `Image` make instances of another class.
  if (Original.prototype.constructor === Original) Reflect.set(Original.prototype, 'constructor', Wrapped);
}

/** `made` sees each new instance, with the arguments that it was made from. */
export function watchConstructor<Instance>(
  global: object,
  name: string,
  made: (instance: Instance, args: unknown[]) => void,
): void {
  wrapConstructor(global, name, (construct, _, args) => {
    const instance = construct() as Instance;
    made(instance, args);
    return instance;
  });
}

/** The browser's getter and setter as they are now, for use after they have been wrapped. */
export function accessorOf<Self, Name extends keyof Self>(
  holder: Self,
  name: Name,
): { get(self: Self): Self[Name]; set(self: Self, value: Self[Name]): void } {
  const { get, set } = Object.getOwnPropertyDescriptor(holder, name)!;
  return { get: (self) => get!.call(self), set: (self, value) => set!.call(self, value) };
}

/** The name of an object's interface, such as `HTMLImageElement`, whichever window made it. */
export const interfaceOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
