// Where a command that makes one file puts it.
import { statSync } from 'node:fs';
import { extname } from 'node:path';
import { sceneNameOf } from '../../scene/page/options.ts';
import { isUrl } from '../../scene/page/urls.ts';
import { stemIn } from '../../support/files/names.ts';

/** `out` is a folder if it is one already, ends in a slash or has no extension. The file is then named after the scene's. */
export function destination(out: string, sceneFile: string, extension: string): string {
  const isFolder =
    statSync(out, { throwIfNoEntry: false })?.isDirectory() ?? (/[\\/]$/.test(out) || extname(out) === '');
  const file = isFolder ? stemIn(out, sceneNameOf(sceneFile)) + extension : out;
  if (isUrl(sceneFile)) return file;
  const [source, target] = [sceneFile, file].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  if (target !== undefined && target.ino === source?.ino && target.dev === source.dev) {
    throw new Error(`Writing ${file} would replace the scene itself. Choose another place with --out.`);
  }
  return file;
}
