// Keeps results of the compiler on disk, for later processes.
import { buildId } from './build-id.ts';
import { digestOf, diskCache } from './disk/index.ts';

/** Stands for all that a result depends on. Null for a result that is not stored. */
export type DiskKey = string | null;

/** `sources` are the keys of the results that this one is made from, and `inputs` is all else, as JSON can hold it. */
export function diskKey(kind: string, sources: readonly DiskKey[], inputs: unknown): DiskKey {
  if (sources.includes(null) || diskCache() === null || buildId() === null) return null;
  return digestOf(JSON.stringify([buildId(), process.versions, process.arch, kind, sources, inputs]));
}

/** What an earlier process stored under the key, if anything. */
export function storedEarlier<Value>(key: DiskKey): Value | undefined {
  const contents = key === null ? undefined : diskCache()?.read(key);
  return contents && (process.getBuiltinModule('node:v8').deserialize(contents) as Value);
}

/** The same, or else what `make` gives, which must be plain data. */
export function stored<Value>(key: DiskKey, make: () => Value): Value {
  const earlier = storedEarlier<Value>(key);
  if (earlier !== undefined) return earlier;
  const value = make();
  if (key !== null) diskCache()?.write(key, () => process.getBuiltinModule('node:v8').serialize(value));
  return value;
}
