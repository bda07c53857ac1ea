// Asks Node which keys of a WeakMap are still alive, and has the answer before it returns.
//
// The language's own tools wait for the event loop, which a loop that draws frames need never reach: a
// FinalizationRegistry reports in a later task, and a WeakRef keeps its target alive until the current one ends.

export const isNode = typeof process !== 'undefined' && process.getBuiltinModule !== undefined;

/** The value of a key that is certainly alive. A listing that lacks it cannot be trusted. */
const SENTINEL = Number.MAX_SAFE_INTEGER;

let collect: (() => void) | undefined;

/** V8 gives `gc` to the contexts that are made while its flag is set. The flag is left as the user had it. */
function findCollector(): typeof collect {
  const { runInNewContext } = process.getBuiltinModule('node:vm');
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  const exposed = (): typeof collect => runInNewContext('globalThis.gc');
  const alreadyExposed = exposed();
  if (alreadyExposed) return alreadyExposed;
  setFlagsFromString('--expose-gc');
  try {
    return exposed();
  } finally {
    setFlagsFromString('--no-expose-gc');
  }
}

/** Collects garbage, and returns the values whose keys are left. Null if Node did not list them all. */
export function valuesOfLiveKeys(map: WeakMap<object, number>): Set<number> | null {
  (collect ??= findCollector())?.();
  map.set(map, SENTINEL);
  // This gives `WeakMap { [WebGLBuffer] => 3, [WebGLTexture] => 8 }`. The user may have changed any default.
  const listing = process.getBuiltinModule('node:util').inspect(map, {
    showHidden: true,
    depth: 0,
    maxArrayLength: Infinity,
    breakLength: Infinity,
    compact: true,
    colors: false,
    customInspect: false,
    numericSeparator: false,
  });
  const values = new Set(Array.from(listing.matchAll(/=> (\d+)/g), ([, value]) => Number(value)));
  return values.has(SENTINEL) ? values : null;
}
