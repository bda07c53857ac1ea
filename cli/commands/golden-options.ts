// The options of `exact-gl golden`: checks them, applies them to the scenes, and words them for another run.
import { statSync } from 'node:fs';
import { type Shard, shardOf } from '../../conformance/suites/shard.ts';
import { groupOf } from '../../golden/run/entries.ts';
import type { SceneFile } from '../../golden/run/find-scenes.ts';
import type { RunOptions } from '../../golden/run/run.ts';
import { checkTolerance, type Tolerance, toleranceOptions } from '../../golden/store/tolerance.ts';
import { checkPageOptions, type PageOptions } from '../../page/options.ts';
import { checkUrl } from '../../scene/loading/load.ts';
import { checkNoPageOptions, isPage, pageWords } from '../../scene/page/options.ts';
import { isUrl } from '../../scene/page/urls.ts';
import { asOperand, commandLine } from '../../support/command-line/shell.ts';
import type { Rgba } from '../../support/image/compare.ts';
import { notRunEntry, type Selection } from '../../support/report/report.ts';
import { GOLDEN_DEFAULTS } from '../arguments.ts';
import { isInside } from '../../support/files/inside.ts';

export interface Options
  extends Pick<RunOptions, 'dir' | 'out' | 'timeout' | 'isolate' | 'jobs'>, Omit<PageOptions, 'timeout'> {
  root?: string;
  filter?: RegExp;
  only?: string[];
  shard?: Shard;
  prune?: boolean;
  junit?: string;
  tolerance?: number[];
  maxPixels?: number;
  ignore?: number[][];
  perceptual?: number;
}

export function toleranceOf({ tolerance: levels, maxPixels, ignore, perceptual }: Options): Tolerance {
  const channel = levels?.length === 1 ? levels[0] : (levels as Rgba | undefined);
  const regions = ignore?.map(([x, y, width, height]) => ({ x, y, width, height }));
  const tolerance = { channel, pixels: maxPixels, ignore: regions, perceptual };
  checkTolerance(tolerance);
  return tolerance;
}

export function checkFolders({ dir, out }: Options): void {
  for (const folder of [dir, out]) {
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
      throw new Error(`${folder} is not a folder.`);
  }
  if (isInside(out, dir))
    throw new Error(`The baselines cannot be inside ${out}, where reports go. Change --dir or --out.`);
}

export function checkPages(options: Options, scenes: SceneFile[]): void {
  const pages = scenes.filter(({ file }) => isPage(file));
  // Beside files, a URL ignores `serve`.
  if (pages.length > 0 && pages.every(({ url }) => url !== undefined)) checkUrl(pages[0].url!, options);
  else if (pages.length > 0) checkPageOptions(options);
  else checkNoPageOptions({ ...options, timeout: undefined }, 'none of these scenes is one');
}

/** The words that make any command take the same picture of a page. */
export function pageWordsOf({ timeout, ...options }: Options, file: string): string[] {
  const serve = isUrl(file) && !/^file:/.test(file) ? undefined : options.serve;
  return pageWords({ ...options, serve, ...(timeout !== GOLDEN_DEFAULTS.timeout && { timeout }) });
}

export function checkPruning({ dir, filter, only, shard }: Options, action: string, scenes: SceneFile[]): void {
  if (action !== 'update') throw new Error('--prune needs "golden update": a check never changes the baselines.');
  if ((filter ?? only ?? shard) !== undefined) {
    throw new Error('--prune needs a whole run. Leave out --filter, --only and --shard.');
  }
  const inside = scenes.find(({ file, url }) => url === undefined && isInside(dir, file));
  if (inside !== undefined) {
    throw new Error(
      `--prune could remove the scenes' own pictures, since ${inside.file} is in ${dir}. Give the baselines a folder of their own.`,
    );
  }
}

export function select(scenes: SceneFile[], { filter, only, shard }: Options): SceneFile[] {
  const hint = `Names look like "${scenes[0].name}".`;
  const unknown = only?.find((wanted) => !scenes.some(({ name }) => name === wanted));
  if (unknown !== undefined) throw new Error(`No scene is named "${unknown}". ${hint}`);
  const matching = scenes.filter(({ name }) => (filter?.test(name) ?? true) && (only?.includes(name) ?? true));
  if (matching.length === 0) throw new Error(`No scene matches ${filter}. ${hint}`);
  return shardOf(matching, shard);
}

/** Undefined if every scene that was found is run. */
export function selectionOf(scenes: SceneFile[], selected: SceneFile[], options: Options): Selection | undefined {
  if (selected.length === scenes.length) return undefined;
  const { filter, only = [], shard } = options;
  const chosen = new Set(selected);
  return {
    options: commandLine(
      ...(filter === undefined ? [] : ['--filter', filter.source]),
      ...only.flatMap((name) => ['--only', name]),
      ...(shard === undefined ? [] : ['--shard', `${shard.index}/${shard.count}`]),
    ),
    notRun: scenes
      .filter((scene) => !chosen.has(scene))
      .map(({ name, file }) => notRunEntry({ name, file, group: groupOf(name) })),
  };
}

/** The words that make another run draw, compare and report as this one does. `--junit` would replace this run's file. */
export function sharedOptions(options: Options, file: string): string[] {
  const { dir, root, out, timeout, isolate } = options;
  const unlessDefault = (name: keyof typeof GOLDEN_DEFAULTS, value: string): string[] =>
    options[name] === GOLDEN_DEFAULTS[name] ? [] : [`--${name}`, value];
  return [
    ...['--dir', asOperand(dir)],
    ...(root === undefined ? [] : ['--root', asOperand(root)]),
    ...unlessDefault('out', asOperand(out)),
    ...(isPage(file) ? pageWordsOf(options, file) : unlessDefault('timeout', String(timeout))),
    ...unlessDefault('isolate', isolate),
    ...toleranceOptions(toleranceOf(options)),
  ];
}
