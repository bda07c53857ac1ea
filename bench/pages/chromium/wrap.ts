// In the browser: puts our code around one of the browser's methods.

/** Calls the browser's method, with the page's arguments unless it is given others. */
type Call = (...args: unknown[]) => unknown;

export function wrapMethod<Self>(
  holder: object,
  name: string,
  around: (call: Call, self: Self, args: unknown[]) => unknown,
): void {
  const apply: ProxyHandler<Call>['apply'] = (method, self, args) =>
    around((...others) => Reflect.apply(method, self, others.length > 0 ? others : args), self, args);
  Reflect.set(holder, name, new Proxy(Reflect.get(holder, name) as Call, { apply }));
}
