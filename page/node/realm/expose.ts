// Gives a realm its own copy of one of our classes, so that what a page patches in it never reaches another page.
import type { Realm } from './realm.ts';

export type Implementation = new (realm: Realm, ...args: never[]) => object;
type Constructor = new (...args: unknown[]) => object;

/** `Parent` is the realm's copy of the class that `Class` extends. Static methods have the realm under `realmOf(this)`. */
export function exposeClass(
  realm: Realm,
  Class: Implementation,
  Parent: Constructor | undefined,
  isSealed: boolean,
): Constructor {
  function Exposed(...args: unknown[]): object {
    if (isSealed || new.target === undefined) throw realm.error('TypeError', 'Illegal constructor');
    return Reflect.construct(Class, [realm, ...args], new.target) as object;
  }
  const members: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(Class.prototype);
  // As in Web IDL, `for ... in` finds the members. Wrappers around contexts count on that.
  for (const member of Object.values(members)) member.enumerable = true;
  Object.assign(members, { constructor: { value: Exposed, writable: true, configurable: true } });
  // With `Class` in the chain, our own `instanceof` holds too.
  Exposed.prototype = Object.create(Parent?.prototype ?? Class.prototype, members);
  Object.setPrototypeOf(Exposed, Class);
  REALMS.set(Exposed, realm);
  return Exposed as unknown as Constructor;
}

const REALMS = new WeakMap<object, Realm>();

export function realmOf(Class: object): Realm {
  return REALMS.get(Class) ?? realmOf(Object.getPrototypeOf(Class));
}

/** Adds attributes such as `onload` to a class that fires those events. */
export function defineEventHandlers(prototype: EventTarget, ...types: string[]): void {
  for (const type of types) {
    const handlers = new WeakMap<object, unknown>();
    function listener(this: EventTarget, event: Event): void {
      const handler = handlers.get(this);
      if (typeof handler === 'function' && handler.call(this, event) === false) event.preventDefault();
    }
    Object.defineProperty(prototype, `on${type}`, {
      get(this: EventTarget) {
        return handlers.get(this) ?? null;
      },
      set(this: EventTarget, handler: unknown) {
        handlers.set(this, typeof handler === 'function' ? handler : null);
        this[typeof handler === 'function' ? 'addEventListener' : 'removeEventListener'](type, listener);
      },
      enumerable: true,
      configurable: true,
    });
  }
}

/** Adds or replaces methods and accessors of one of the DOM library's classes. In them, `this` is the instance. */
export function defineMembers<Instance extends object>(
  prototype: Instance,
  members: object & ThisType<Instance>,
): void {
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
}
