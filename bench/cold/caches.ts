// Keeps the developer's own caches on disk, ours and Mesa's, out of the figures.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Environment variables that switch both caches on, each in an empty folder that goes when this process does. */
export function freshCaches(): NodeJS.ProcessEnv {
  const top = mkdtempSync(join(tmpdir(), 'exact-gl-bench-'));
  process.on('exit', () => rmSync(top, { recursive: true, force: true }));
  return {
    EXACT_GL_CACHE: join(top, 'exact-gl'),
    MESA_SHADER_CACHE_DIR: join(top, 'mesa'),
    MESA_SHADER_CACHE_DISABLE: 'false',
  };
}
