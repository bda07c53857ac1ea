// Proxies that stand in for a context, an extension or a canvas, so that `instanceof`, the constructor's name and
// every property are what a library expects.
import type { Method } from './methods.ts';

/** Stands in for `target`, with each method replaced by what `wrap` makes of it, and `own` properties on top. */
export function intercept<T extends object>(
  target: T,
  wrap: (name: string, method: Method) => Method,
  own = new Map<string | symbol, unknown>(),
  afterSet?: () => void,
): T {
  return new Proxy(target, {
    get(_, key) {
      if (own.has(key)) return own.get(key);
      const value: unknown = Reflect.get(target, key);
      if (typeof value !== 'function' || typeof key !== 'string' || key === 'constructor') return value;
      own.set(key, wrap(key, value.bind(target) as Method));
      return own.get(key);
    },
    set(_, key, value) {
      // A library's patch of a method calls the wrapped method, so it must not be wrapped again.
      if (typeof value === 'function') return own.set(key, value).has(key);
      const accepted = Reflect.set(target, key, value);
      afterSet?.();
      return accepted;
    },
  });
}
