// Enum names and values, read from the context or the extension object itself, so that no second list can go stale.

const CONSTANT_NAME = /^[A-Z][A-Za-z0-9_]*$/;

export interface Constants {
  values: Map<string, number>;
  /** Where names share a value, the first. */
  names: Map<number, string>;
}

const byPrototype = new WeakMap<object, Constants>();

function collect(holder: object | null): Constants {
  const constants: Constants = { values: new Map(), names: new Map() };
  for (let level = holder; level !== null; level = Object.getPrototypeOf(level)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
      if (typeof value !== 'number' || !CONSTANT_NAME.test(name)) continue;
      constants.values.set(name, value);
      if (!constants.names.has(value)) constants.names.set(value, name);
    }
  }
  return constants;
}

export function constantsOf(holder: object): Constants {
  if (Object.keys(holder).some((name) => CONSTANT_NAME.test(name))) return collect(holder);
  // Contexts keep their hundreds of constants on the prototype, which is worth reading only once.
  const prototype = Object.getPrototypeOf(holder) as object | null;
  if (prototype === null) return collect(null);
  const constants = byPrototype.get(prototype) ?? collect(prototype);
  byPrototype.set(prototype, constants);
  return constants;
}
