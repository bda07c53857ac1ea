// Widens `instanceof`, where a program's one class stands for two of ours.

/** In Jest, each test file loads this module anew, and all share Node's classes. */
const OTHERS = Symbol.for('exact-gl.otherPrototypes');

type Class = { prototype: object; [OTHERS]?: WeakSet<object> };

function hasInstance(this: Class, value: unknown): boolean {
  const others = Object.hasOwn(this, OTHERS) ? this[OTHERS] : undefined;
  if (Object(value) !== value) return false;
  for (let above = Object.getPrototypeOf(value); above !== null; above = Object.getPrototypeOf(above)) {
    if (above === this.prototype || others?.has(above)) return true;
  }
  return false;
}

/** From now on, an instance of `Other` is `instanceof Class` too. */
export function countAsInstances(Class: Class, Other: Class): void {
  if (!Object.hasOwn(Class, OTHERS)) {
    Object.defineProperties(Class, {
      [OTHERS]: { value: new WeakSet() },
      [Symbol.hasInstance]: { value: hasInstance, configurable: true },
    });
  }
  Class[OTHERS]!.add(Other.prototype);
}
