// Finds the files in a folder of baselines that no scene uses, and those of them that are safe to remove.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { TEMPORARY_SUFFIX } from '../../support/files/write-file.ts';
import { canonical, originOf } from '../store/origin.ts';
import { unusedBaselines } from '../store/store.ts';
import { foldersOf, namesInUse, type SceneFile } from './find-scenes.ts';
import { isInside } from '../../support/files/inside.ts';

export interface Unused {
  file: string;
  /** Whether exact-gl wrote it and its scene is gone. Anything else may be somebody's only copy. */
  isRemovable: boolean;
}

interface Run {
  dir: string;
  out: string;
  root?: string;
}

export function findUnused(operands: string[], scenes: SceneFile[], { dir, out, root }: Run): Unused[] {
  const searched = foldersOf(operands, root);
  const found = new Set(scenes.filter(({ url }) => url === undefined).map(({ file }) => canonical(file)));
  const files = unusedBaselines(dir, namesInUse(operands, root)).filter((file) => !isInside(out, file));
  return files.flatMap((file): Unused[] => {
    if (TEMPORARY_SUFFIX.test(file)) return [{ file, isRemovable: true }];
    const scene = originOf(file);
    if (scene === undefined) return [{ file, isRemovable: false }];
    // A scene of this run now has another name, as after a change of --root. Any other is not this run's business.
    if (existsSync(scene)) return found.has(scene) ? [{ file, isRemovable: false }] : [];
    // If a whole folder is missing where this run did not look, it is as likely to have been moved.
    const isGone = existsSync(dirname(scene)) || searched.some((folder) => isInside(folder, scene));
    return [{ file, isRemovable: isGone }];
  });
}
