// `exact-gl golden check|update`: holds scenes to their stored pictures.
import { rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type Shard, shardOf } from '../conformance/shard.ts';
import type { Rgba } from '../golden/compare.ts';
import { writeJunit } from '../golden/report/junit.ts';
import type { ReportEntry } from '../golden/report/report.ts';
import { writeReviewPage } from '../golden/report/review-page.ts';
import { entryOf, SEVERITY } from '../golden/run/entries.ts';
import { findScenes, isInside, type SceneFile } from '../golden/run/find-scenes.ts';
import { type RunOptions, runScenes, type SceneResult } from '../golden/run/run.ts';
import { findUnused, type Unused } from '../golden/run/unused.ts';
import { checkTolerance, describeTolerance, type Tolerance } from '../golden/tolerance.ts';
import { type Outcome, Status } from './outcome.ts';
import { createProgress } from './progress.ts';
import { atMost, counted } from './words.ts';

interface Options extends Pick<RunOptions, 'dir' | 'out' | 'timeout' | 'isolate' | 'jobs'> {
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

const MOST_LISTED = 40;

const hasFailed = ({ status }: SceneResult): boolean => ['failed', 'error'].includes(SEVERITY[status]);

function toleranceOf({ tolerance: levels, maxPixels, ignore, perceptual }: Options): Tolerance {
  const channel = levels?.length === 1 ? levels[0] : (levels as Rgba | undefined);
  const regions = ignore?.map(([x, y, width, height]) => ({ x, y, width, height }));
  const tolerance = { channel, pixels: maxPixels, ignore: regions, perceptual };
  checkTolerance(tolerance);
  return tolerance;
}

function checkFolders({ dir, out }: Options): void {
  for (const folder of [dir, out]) {
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
      throw new Error(`${folder} is not a folder.`);
  }
  if (isInside(out, dir))
    throw new Error(`The baselines cannot be inside ${out}, where reports go. Change --dir or --out.`);
}

function checkPruning({ dir, filter, only, shard }: Options, action: string, scenes: SceneFile[]): void {
  if (action !== 'update') throw new Error('--prune needs "golden update": a check never changes the baselines.');
  if ((filter ?? only ?? shard) !== undefined) {
    throw new Error('--prune needs a whole run. Leave out --filter, --only and --shard.');
  }
  const inside = scenes.find(({ file }) => isInside(dir, file));
  if (inside !== undefined) {
    throw new Error(
      `--prune could remove the scenes' own pictures, since ${inside.file} is in ${dir}. Give the baselines a folder of their own.`,
    );
  }
}

function select(scenes: SceneFile[], { filter, only, shard }: Options): SceneFile[] {
  const hint = `Names look like "${scenes[0].name}".`;
  const unknown = only?.find((wanted) => !scenes.some(({ name }) => name === wanted));
  if (unknown !== undefined) throw new Error(`No scene is named "${unknown}". ${hint}`);
  const matching = scenes.filter(({ name }) => (filter?.test(name) ?? true) && (only?.includes(name) ?? true));
  if (matching.length === 0) throw new Error(`No scene matches ${filter}. ${hint}`);
  return shardOf(matching, shard);
}

async function drawAll(scenes: SceneFile[], options: RunOptions): Promise<SceneResult[]> {
  const results: SceneResult[] = [];
  const { step, stop } = createProgress('failed');
  try {
    for await (const result of runScenes(scenes, options)) {
      step(hasFailed(result), scenes.length);
      results.push(result);
    }
  } finally {
    stop();
  }
  return results;
}

/** Failures come last, where a terminal leaves them in sight. */
function describe(entries: ReportEntry[]): string[] {
  const having = (...severities: string[]): ReportEntry[] =>
    entries.filter(({ severity }) => severities.includes(severity));
  const headline = ({ status, name, summary }: ReportEntry): string =>
    `${status}  ${name}${summary ? `: ${summary}` : ''}`;
  const failures = having('failed', 'error').map((entry) => {
    const commands = entry.commands!.map(({ purpose, line }) => `${purpose}: ${line}`);
    return `${[headline(entry), ...entry.details!, ...commands].join('\n    ')}\n`;
  });
  return [...atMost(MOST_LISTED, having('notice', 'skipped').map(headline)), ...atMost(MOST_LISTED, failures)];
}

function describeUnused(leftovers: Unused[], prune: boolean): string[] {
  const section = (removable: boolean, word: string, advice: string[]): string[] => {
    const files = leftovers
      .filter(({ isRemovable }) => isRemovable === removable)
      .map(({ file }) => `${word}  ${file}`);
    return files.length === 0 ? [] : [...atMost(MOST_LISTED, files), ...advice];
  };
  return [
    ...section(true, prune ? 'removed' : 'unused', prune ? [] : ['Their scenes are gone. --prune removes them.']),
    ...section(false, 'unused', ['--prune leaves these, which another scene or tool may need. Remove them by hand.']),
  ];
}

export async function run(options: Options, action: string, ...operands: string[]): Promise<Outcome> {
  const { dir, out, root, shard, prune = false, junit } = options;
  const tolerance = toleranceOf(options);
  checkFolders(options);
  const scenes = findScenes(operands, root);
  if (prune) checkPruning(options, action, scenes);
  const write = action === 'update' ? 'all' : 'none';
  const results = await drawAll(select(scenes, options), { ...options, tolerance, write });
  if (results.length > 0 && shard === undefined && results.every(({ status }) => status === 'skipped')) {
    throw new Error(`${results[0].reason} Nothing else was found to draw.`);
  }

  const leftovers = findUnused(operands, scenes, options);
  const unused = leftovers.map(({ file }) => file);
  const removed = leftovers.filter(({ isRemovable }) => prune && isRemovable).map(({ file }) => file);
  for (const file of removed) rmSync(file);
  const kept = unused.filter((file) => !removed.includes(file));

  const entries = results.map((result) => entryOf(result, options));
  const facts = {
    Baselines: dir,
    Comparison: describeTolerance(tolerance),
    'Drawn by': `exact-gl ${createRequire(import.meta.url)('exact-gl/package.json').version}`,
    ...(shard && { Shard: `${shard.index}/${shard.count}` }),
    ...(removed.length > 0 && { Removed: atMost(MOST_LISTED, removed).join(', ') }),
    ...(kept.length > 0 && { Unused: atMost(MOST_LISTED, kept).join(', ') }),
  };
  const report = { title: `Golden ${action}`, facts, entries };
  const page = join(out, 'index.html');
  await writeReviewPage(page, report);
  if (junit !== undefined) writeJunit(junit, report);

  const counts = Object.keys(SEVERITY).map(
    (status) => [status, results.filter((result) => result.status === status).length] as const,
  );
  const failed = results.filter(hasFailed).length;
  const shown = counts.filter(([status, count]) => count > 0 || status === 'passed');
  const text = [
    ...describeUnused(leftovers, prune),
    ...describe(entries),
    `Review page: ${page}`,
    `${counted(results.length, 'scene')}: ${shown.map(([status, count]) => `${count} ${status}`).join(', ')} (${facts.Comparison})`,
  ].join('\n');
  const json = {
    action,
    dir,
    tolerance,
    summary: { total: results.length, failed, ...Object.fromEntries(counts) },
    scenes: results.map((result, index) => ({
      ...result,
      reason: [...(result.causes ?? []), result.reason].join('\n').trim() || undefined,
      pictures: undefined,
      commands: Object.fromEntries(entries[index].commands!.map(({ purpose, line }) => [purpose.toLowerCase(), line])),
    })),
    unused,
    pruned: prune,
    removed,
    page,
  };
  return { status: failed > 0 ? Status.differences : Status.passed, json, text };
}
