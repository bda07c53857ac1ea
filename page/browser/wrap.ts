// Puts our code in front of the browser's own methods, accessors and constructors. A page still sees their names, lengths
// and prototypes. Each function does nothing where the browser lacks the member.

/** `call` runs the browser's member, by default with the arguments that the page gave. */
export type Around<Self> = (call: (args?: unknown[]) => unknown, self: Self, args: unknown[]) => unknown;

function wrapped<Self>(original: (...args: unknown[]) => unknown, around: Around<Self>): typeof original {
  return new Proxy(original, {
    apply: (_, self, given) => around((args = given) => Reflect.apply(original, self, args), self, given),
  });
}

export function wrapMethod<Self>(holder: object | undefined, name: string, around: Around<Self>): void {
  const original: unknown = holder && Reflect.get(holder, name);
  if (typeof original === 'function') Reflect.set(holder!, name, wrapped(original as () => unknown, around));
}

export function wrapAccessor<Self>(
  holder: object | undefined,
  name: string,
  side: 'get' | 'set',
  around: Around<Self>,
): void {
  const original = holder && Object.getOwnPropertyDescriptor(holder, name)?.[side];
  if (original !== undefined) Object.defineProperty(holder, name, { [side]: wrapped(original, around) });
}

export function wrapConstructor(global: object, name: string, around: Around<undefined>): void {
  const Original: unknown = Reflect.get(global, name);
  if (typeof Original !== 'function') return;
  const Wrapped = new Proxy(Original, {
    construct: (_, given, Subclass) =>
      around((args = given) => Reflect.construct(Original, args, Subclass), undefined, given) as object,
  });
  Reflect.set(global, name, Wrapped);
  Reflect.set(Original.prototype, 'constructor', Wrapped);
}

/** The name of an object's interface, such as `HTMLImageElement`, whichever window made it. */
export const interfaceOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
