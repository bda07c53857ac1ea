// Decides which of the files in a folder are scenes, where there are pages among them. A site's scripts would fail in
// Node, and a folder of scene modules may have pages that only show those. It reads the files, and runs none.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, extname, resolve, sep } from 'node:path';
import { MODULE_EXTENSION } from '../../scene/loading/load.ts';
import { isPageFile } from '../../scene/page/options.ts';
import { isOwnPage } from '../../support/html/own-page.ts';
import { canonical, originOf } from '../store/origin.ts';

const RUNS_CODE = /<script|\sonload\s*=/i;
const EXPORTS_ANYTHING = /\b(default|exports)\b/;
const EXPORTS_SCENE =
  /\bexport\s+default\s+(async\b|function\b|draw\b|\(|[\w$]+\s*=>)|\bdraw\s+as\s+default\b|^export const size\b/m;
const SCRIPT_NAME = /(?<=^|["'`/=])[^"'`/=\s]{1,255}\.[cm]?js\b/g;

/** A file may be UTF-16, and only its ASCII matters here. */
const textOf = (file: string): string => readFileSync(file, 'utf8').replaceAll('\0', '');

const scriptNamesIn = (file: string): string[] => textOf(file).match(SCRIPT_NAME) ?? [];

/** The modules that the pages name, those that these name, and so on. */
function reachedFrom(pages: string[], modules: string[]): Set<string> {
  const reached = new Set(pages);
  for (const file of reached) {
    const names = new Set(scriptNamesIn(file));
    for (const module of modules) if (names.has(basename(module))) reached.add(module);
  }
  return reached;
}

/** `files` are pages, modules and recordings. `baselineOf` gives the path that a file's baseline would have. */
export function scenesAmong(files: string[], baselineOf: (file: string) => string): string[] {
  const hasBaseline = (file: string): boolean =>
    existsSync(baselineOf(file)) && (originOf(baselineOf(file)) ?? canonical(file)) === canonical(file);
  const mayDraw = (html: string): boolean => RUNS_CODE.test(html) && !isOwnPage(html);
  // A page with a baseline was a scene once, and must not drop out of the run unnoticed.
  const pages = files.filter(
    (file) => isPageFile(file) && (mayDraw(textOf(file)) || originOf(baselineOf(file)) === canonical(file)),
  );
  const others = files.filter((file) => !isPageFile(file));
  if (pages.length === 0) return others;

  const folders = [...new Set(pages.map((page) => resolve(dirname(page)) + sep))];
  const modules = others.filter((file) => MODULE_EXTENSION.test(extname(file)));
  const reached = reachedFrom(pages, modules);
  const isScript = (file: string): boolean => {
    if (hasBaseline(file) && EXPORTS_ANYTHING.test(textOf(file))) return false;
    const isInSite = folders.some((folder) => resolve(file).startsWith(folder));
    return reached.has(file) || (isInSite && !EXPORTS_SCENE.test(textOf(file)));
  };
  const scripts = new Set(modules.filter(isScript));
  const scenes = others.filter((file) => !scripts.has(file));

  const established = scenes.filter(hasBaseline);
  const [names, baselines] = [established.map((file) => basename(file)), established.map(baselineOf)];
  const onlyShowsScenes = (page: string): boolean =>
    baselines.includes(baselineOf(page)) ||
    (!hasBaseline(page) && scriptNamesIn(page).some((name) => names.includes(name)));
  return [...scenes, ...pages.filter((page) => !onlyShowsScenes(page))];
}
