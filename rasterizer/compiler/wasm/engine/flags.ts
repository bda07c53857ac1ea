// Changes V8's flags for the length of one call. Node lets a program do that, and a browser does not.

/** Such as `13.6`. Undefined in anything but Node. */
export const V8_VERSION = /^\d+\.\d+(?=.*-node)/.exec(globalThis.process?.versions?.v8 ?? '')?.[0];

/**
 * Flags belong to the whole process. No code of the user's runs on this thread while they are changed, and each is left
 * as the user had it: V8's version tag is a hash of all flags, so it shows whether one was set already.
 */
export function withFlags<T>(flags: Readonly<Record<string, boolean>>, action: () => T): T {
  const { cachedDataVersionTag, setFlagsFromString } = process.getBuiltinModule('node:v8');
  const set = (name: string, value: boolean): void => setFlagsFromString(`--${value ? '' : 'no-'}${name}`);
  const changed = Object.entries(flags).filter(([name, value]) => {
    const before = cachedDataVersionTag();
    set(name, value);
    return cachedDataVersionTag() !== before;
  });
  try {
    return action();
  } finally {
    for (const [name, value] of changed) set(name, !value);
  }
}
