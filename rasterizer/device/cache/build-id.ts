// Tells this build of the rasterizer from every other, so that none meets what another has stored.
// The build puts a hash of the bundled code in this module's place: see scripts/build/build-id.ts.
import { digestOf } from './disk/index.ts';

const OWN_PATH = 'device/cache/build-id.ts';

function hashOfSource(): string | null {
  // A copy that some bundler has made need not equal the source on disk.
  if (!String(import.meta.url).endsWith(OWN_PATH)) return null;
  const { readdirSync, readFileSync, statSync } = process.getBuiltinModule('node:fs');
  const { join } = process.getBuiltinModule('node:path');
  const root = process.getBuiltinModule('node:url').fileURLToPath(import.meta.url.slice(0, -OWN_PATH.length));
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const hashes = names.sort().map((name) => name + digestOf(readFileSync(join(root, name))));
  // Nor need the code that runs, if a file has changed since the process began to load it.
  const { timeOrigin } = process.getBuiltinModule('node:perf_hooks').performance;
  if (names.some((name) => statSync(join(root, name)).ctimeMs >= timeOrigin)) return null;
  return digestOf(hashes.join());
}

let id: string | null | undefined;

/** Null if it is not known what code is running. */
export function buildId(): string | null {
  try {
    return id === undefined ? (id = hashOfSource()) : id;
  } catch {
    return (id = null);
  }
}
