// HTML builds the 2D context from mixins, such as `CanvasPath` and `CanvasText`. Here each is a class too.
import type { Realm } from '../../realm/realm.ts';
import type { Drawing } from '../drawing/drawing.ts';

export const DRAWING = Symbol('drawing');
export const REALM = Symbol('realm');

export abstract class ContextMixin {
  declare readonly [DRAWING]: Drawing;
  declare readonly [REALM]: Realm;
}

/** Gives a class the mixins' members as its own. As in Web IDL, a method refuses fewer arguments than it declares. */
export function include(Class: { prototype: object }, ...mixins: { prototype: object }[]): void {
  for (const { prototype } of mixins) {
    for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (name === 'constructor') continue;
      if (typeof member.value === 'function' && member.value.length > 0) member.value = counted(name, member.value);
      Object.defineProperty(Class.prototype, name, member);
    }
  }
}

function counted(name: string, method: (...args: unknown[]) => unknown): unknown {
  const { length } = method;
  function checked(this: ContextMixin, ...args: unknown[]): unknown {
    if (args.length < length) throw tooFewArguments(this[REALM], name, length, args.length);
    return method.apply(this, args);
  }
  return Object.defineProperties(checked, { name: { value: name }, length: { value: length } });
}

export function tooFewArguments(realm: Realm, name: string, required: number, given: number): Error {
  return realm.error(
    'TypeError',
    `Failed to execute '${name}': ${required} arguments required, but only ${given} present.`,
  );
}

/** Most methods do nothing when an argument is infinite or no number. Strings such as `'10'` count as numbers. */
export function areFinite(...values: number[]): boolean {
  return values.every((value) => Number.isFinite(+value));
}
