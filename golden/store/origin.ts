// Which scene a baseline belongs to. The baseline says so itself, in a text chunk, so the fact moves with the file and
// two branches that add baselines never conflict.
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { textIn, withText } from '../../support/image/png-structure.ts';
import { caseFolded, stemOf } from './store.ts';

const KEYWORD = 'exact-gl scene';

/** The one spelling of a file's path, whatever links lead to its folder. The folder must exist. */
export const canonical = (file: string): string => join(realpathSync.native(dirname(file)), basename(file));

/** The PNG file, marked as the baseline of a scene. The path is from the baseline's folder, and so fits any checkout. */
export function withOrigin(png: Buffer, baseline: string, scene: string): Buffer {
  mkdirSync(dirname(baseline), { recursive: true });
  return withText(png, KEYWORD, relative(dirname(canonical(baseline)), canonical(scene)).replaceAll(sep, '/'));
}

/**
 * The absolute path of the scene that a baseline was written for, which may be gone. Undefined for any other file: one
 * that is missing or damaged, that an optimiser has stripped, or that someone has copied to another name.
 */
export function originOf(baseline: string): string | undefined {
  try {
    const path = textIn(readFileSync(baseline), KEYWORD);
    if (path === undefined || caseFolded(stemOf('', parse(path).name)) !== caseFolded(parse(baseline).name))
      return undefined;
    return resolve(dirname(canonical(baseline)), path);
  } catch {
    return undefined;
  }
}

/** Whose a baseline is, as `scene` sees it. It is `orphaned` when its own scene has moved or been removed. */
export function ownershipOf(baseline: string, scene: string): 'own' | 'unknown' | 'orphaned' | { owner: string } {
  const origin = originOf(baseline);
  if (origin === undefined) return 'unknown';
  if (!existsSync(origin)) return 'orphaned';
  return realpathSync.native(origin) === realpathSync.native(scene) ? 'own' : { owner: relative('', origin) };
}
