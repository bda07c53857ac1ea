// Part of the built package: loads a large bundle with the bytecode that V8 made of it in an earlier process.
// Node's own compile cache would do the same, but for the user's modules too, and it cannot be switched off again.
import type { Script } from 'node:vm';
import { withFlags } from '../../../rasterizer/compiler/wasm/engine/flags.ts';
import { digestOf, diskCache, type Entries } from '../../../rasterizer/device/cache/disk/index.ts';

/** The same bytecode serves only the same text, in the same Node with the same flags. */
function keyOf(text: Buffer): string {
  const tag = process.getBuiltinModule('node:v8').cachedDataVersionTag();
  return digestOf(JSON.stringify(['bytecode', digestOf(text), process.execPath, process.version, process.arch, tag]));
}

/** Has V8 compile every function at once, where it would otherwise wait for each one's first call. */
function compileAndStore(cache: Entries, key: string, compile: () => Script): Script {
  let script: Script | undefined;
  cache.write(key, () => (script = withFlags({ lazy: false }, compile)).createCachedData());
  return script ?? compile();
}

/**
 * Runs a CommonJS file in Node's own realm, and returns its exports. The bytecode that is stored is that of all its
 * functions, or, given `warmUp`, that of the ones which have run by the end of it.
 */
export function runWithBytecode<Exports>(
  filename: string,
  require: NodeJS.Require,
  warmUp?: (exports: Exports) => void,
): Exports {
  const { Script } = process.getBuiltinModule('node:vm');
  const text = process.getBuiltinModule('node:fs').readFileSync(filename);
  const source = `(function (module, exports, require, __filename) {${text.toString()}\n})`;
  const compile = (cachedData?: Buffer): Script => new Script(source, { filename, cachedData });
  const run = (script: Script): Exports => {
    const module = { exports: {} as Exports };
    script.runInThisContext()(module, module.exports, require, filename);
    return module.exports;
  };

  const cache = diskCache();
  if (cache === null) return run(compile());
  const key = keyOf(text);
  const bytecode = cache.read(key);
  if (bytecode === undefined && warmUp === undefined) return run(compileAndStore(cache, key, compile));
  const script = compile(bytecode);
  if (script.cachedDataRejected) cache.remove(key);
  const exports = run(script);
  if (bytecode === undefined) {
    cache.write(key, () => {
      warmUp?.(exports);
      return script.createCachedData();
    });
  }
  return exports;
}

/**
 * The exports of a file beside `caller`. Undefined where only `require` gives what the user expects: in a bundle of
 * theirs, where a module has no path; in a sandbox such as Jest's; and when stack traces are to follow source maps.
 */
export function loadWithBytecode(caller: Partial<NodeJS.Module>, name: string): unknown {
  if (typeof caller.path !== 'string' || diskCache() === null || process.sourceMapsEnabled) return undefined;
  if (process.getBuiltinModule('node:vm').runInThisContext('globalThis') !== globalThis) return undefined;
  const filename = process.getBuiltinModule('node:path').join(caller.path, name);
  if (!process.getBuiltinModule('node:fs').existsSync(filename)) return undefined;
  return runWithBytecode(filename, process.getBuiltinModule('node:module').createRequire(filename));
}
