// From the files, folders and globs of a command line to scenes and their names.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { MODULE_EXTENSION } from '../../scene/loading/load.ts';
import { isPageFile } from '../../scene/page/options.ts';
import { isUrl, labelOf, nameOfUrl } from '../../scene/page/urls.ts';
import { isInside } from '../../support/files/inside.ts';
import { collision, caseFolded, stemOf } from '../store/store.ts';
import { scenesAmong } from './pages-and-scripts.ts';

export interface SceneFile {
  name: string;
  /** From the working folder. For a URL it has no credentials, and so may go into a report. */
  file: string;
  /** The URL as it was given, if the scene is one. */
  url?: string;
  /** Whether it was asked for by its path, and not found in a folder or by a glob. */
  isNamed: boolean;
}

const NOT_A_SCENE = /^[_.]|\.(test|spec|config|d)\.\w+$/;

function mayBeScene(file: string): boolean {
  const { base, ext } = parse(file);
  return (MODULE_EXTENSION.test(ext) || ext.toLowerCase() === '.jsonl' || isPageFile(file)) && !NOT_A_SCENE.test(base);
}

/** It does not depend on how the scene was selected, so one file checked alone meets the same baseline. */
function nameOf(file: string, root: string | undefined): string {
  const { dir, name } = parse(root === undefined ? parse(file).base : relative(root, file));
  return join(dir, name).replaceAll(sep, '/');
}

function expand(operand: string): { files: string[]; isNamed: boolean } {
  if (isUrl(operand)) return { files: [], isNamed: true };
  const stats = statSync(operand, { throwIfNoEntry: false });
  if (stats?.isFile()) return { files: [relative('', operand)], isNamed: true };
  const options = { ignore: '**/node_modules/**', absolute: true };
  const found =
    stats === undefined ? globSync(operand, options) : globSync('**', { ...options, cwd: resolve(operand) });
  return { files: found.filter(mayBeScene).map((file) => relative('', file)), isNamed: false };
}

/** In the order of their names, which is the same on every machine. An operand that starts with `!` leaves files out. */
export function findScenes(operands: string[], root: string | undefined, dir: string): SceneFile[] {
  const exclusions = operands.filter((operand) => operand.startsWith('!'));
  const excluded = new Set(exclusions.flatMap((operand) => expand(operand.slice(1)).files));
  const baselineOf = (file: string): string =>
    `${stemOf(dir, nameOf(file, root !== undefined && isInside(root, file) ? root : undefined))}.png`;
  const scenes = new Map<string, SceneFile>();
  for (const operand of operands.filter((operand) => !exclusions.includes(operand))) {
    if (isUrl(operand)) {
      const name = nameOfUrl(operand);
      const isExcluded = exclusions.includes(`!${operand}`);
      if (!isExcluded) scenes.set(caseFolded(name), { name, file: labelOf(operand), url: operand, isNamed: true });
      continue;
    }
    const { files: found, isNamed } = expand(operand);
    const files = isNamed ? found : scenesAmong(found, baselineOf);
    if (files.length === 0)
      throw new Error(`${operand}: there is no such file, and no page, scene module or recording matches.`);
    for (const file of files.filter((file) => !excluded.has(file))) {
      if (root !== undefined && !isInside(root, file)) throw new Error(`${file} is outside the --root ${root}.`);
      const name = nameOf(file, root);
      const key = caseFolded(stemOf('', name));
      const other = scenes.get(key);
      if (other !== undefined && other.file !== file) {
        throw collision(other.file, file, 'Rename one, or let names include their folders with --root.');
      }
      scenes.set(key, { name, file, isNamed: isNamed || other?.isNamed === true });
    }
  }
  if (scenes.size === 0) throw new Error('No scene is left after the exclusions.');
  return [...scenes.keys()].sort().map((key) => scenes.get(key)!);
}

/**
 * The names whose baselines are in use. Naming or excluding files is a way to filter, so this also has the excluded
 * scenes, those beside the scenes of the run, and all under the root.
 */
export function namesInUse(operands: string[], root: string | undefined): string[] {
  const files = operands.flatMap((operand) => expand(operand.replace(/^!/, '')).files);
  const others =
    root === undefined
      ? [...new Set(files.map(dirname))].flatMap((folder) => readdirSync(folder).map((entry) => join(folder, entry)))
      : expand(root).files;
  const all = [...files, ...others.filter(mayBeScene)];
  const urls = operands.map((operand) => operand.replace(/^!/, '')).filter(isUrl);
  const inRoot = all.filter((file) => root === undefined || isInside(root, file));
  return [...inRoot.map((file) => nameOf(file, root)), ...urls.map(nameOfUrl)];
}

/** The folders in which a run looks for scenes, without links. For a glob, that is the part of it that exists. */
export function foldersOf(operands: string[], root: string | undefined): string[] {
  const folderOf = (path: string): string =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ? realpathSync.native(path) : folderOf(dirname(path));
  const wanted = operands.filter((operand) => !operand.startsWith('!') && !isUrl(operand));
  return [...wanted, ...(root === undefined ? [] : [root])].map((path) => folderOf(resolve(path)));
}
