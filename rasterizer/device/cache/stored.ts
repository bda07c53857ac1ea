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

/** What an earlier process stored under the key, or else what `make` gives, which must be plain data. */
export function stored<Value>(key: DiskKey, make: () => Value): Value {
  const cache = diskCache();
  if (key === null || cache === null) return make();
  const { deserialize, serialize } = process.getBuiltinModule('node:v8');
  const contents = cache.read(key);
  if (contents !== undefined) return deserialize(contents) as Value;
  const value = make();
  cache.write(key, () => serialize(value));
  return value;
}
