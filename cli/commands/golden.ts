// `exact-gl golden check|update`: holds scenes to their stored pictures.
import { existsSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { entryOf, SEVERITY } from '../../golden/run/entries.ts';
import { findScenes, type SceneFile } from '../../golden/run/find-scenes.ts';
import { type RunOptions, runScenes, type SceneResult } from '../../golden/run/run.ts';
import { findUnused, type Unused } from '../../golden/run/unused.ts';
import { describeTolerance } from '../../golden/store/tolerance.ts';
import { isUrl } from '../../scene/page/urls.ts';
import { counted } from '../../support/messages.ts';
import { updateReviewPage } from '../../support/report/earlier-results.ts';
import { writeJunit } from '../../support/report/junit.ts';
import type { ReportEntry } from '../../support/report/report.ts';
import { type Outcome, Status } from '../outcome.ts';
import { createProgress } from '../output/progress.ts';
import { describeScope } from '../output/scope.ts';
import { atMost } from '../output/words.ts';
import { type Inspector, writeInspectors } from './golden-inspectors.ts';
import {
  checkFolders,
  checkPages,
  checkPruning,
  type Options,
  pageWordsOf,
  select,
  selectionOf,
  sharedOptions,
  toleranceOf,
} from './golden-options.ts';

const MOST_LISTED = 40;

const hasFailed = ({ status }: SceneResult): boolean => ['failed', 'error'].includes(SEVERITY[status]);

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
function describe(entries: ReportEntry[], inspectors: Map<string, Inspector>): string[] {
  const having = (...severities: string[]): ReportEntry[] =>
    entries.filter(({ severity }) => severities.includes(severity));
  const headline = ({ status, name, summary }: ReportEntry): string =>
    `${status}  ${name}${summary ? `: ${summary}` : ''}`;
  const failures = having('failed', 'error').map((entry) => {
    const commands = entry.commands!.map(({ purpose, line }) => `${purpose}: ${line}`);
    const inspector = inspectors.get(entry.name);
    if (inspector !== undefined) commands.unshift(`Inspector: ${inspector.url}`);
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
  const scenes = findScenes(operands, root, dir);
  checkPages(options, scenes);
  if (prune) checkPruning(options, action, scenes);
  const write = action === 'update' ? 'all' : 'none';
  const selected = select(scenes, options);
  const results = await drawAll(selected, { ...options, tolerance, write });
  if (results.length > 0 && shard === undefined && results.every(({ status }) => status === 'skipped')) {
    throw new Error(`${results[0].reason} Nothing else was found to draw.`);
  }

  const leftovers = findUnused(operands, scenes, options);
  const unused = leftovers.map(({ file }) => file);
  const removed = leftovers.filter(({ isRemovable }) => prune && isRemovable).map(({ file }) => file);
  for (const file of removed) rmSync(file);
  const kept = unused.filter((file) => !removed.includes(file));

  const inspectors = await writeInspectors(results, options);
  const entries = results.map((result) => ({
    ...entryOf(result, { golden: sharedOptions(options, result.file), page: pageWordsOf(options, result.file) }),
    link: inspectors.get(result.name)?.link,
  }));
  const facts = {
    Baselines: dir,
    Comparison: describeTolerance(tolerance),
    'Drawn by': `exact-gl ${createRequire(import.meta.url)('exact-gl/package.json').version}`,
    ...(shard && { Shard: `${shard.index}/${shard.count}` }),
    ...(removed.length > 0 && { Removed: atMost(MOST_LISTED, removed).join(', ') }),
    ...(kept.length > 0 && { Unused: atMost(MOST_LISTED, kept).join(', ') }),
  };
  const selection = selectionOf(scenes, selected, options);
  const notRun = selection?.notRun?.map(({ name }) => name) ?? [];
  const report = { title: `Golden ${action}`, facts, entries, selection };
  const page = join(out, 'index.html');
  const earlier = await updateReviewPage(page, report, {
    identity: [dir, root].map((folder) => folder && relative('', folder)),
    method: `comparison ${facts.Comparison}`,
    keeps: ({ file = '' }) => isUrl(file) || existsSync(file),
  });
  if (junit !== undefined) writeJunit(junit, report);

  const counts = Object.keys(SEVERITY).map(
    (status) => [status, results.filter((result) => result.status === status).length] as const,
  );
  const failed = results.filter(hasFailed).length;
  const shown = counts.filter(([status, count]) => count > 0 || status === 'passed');
  const text = [
    ...describeUnused(leftovers, prune),
    ...describe(entries, inspectors),
    `Review page: ${page}`,
    ...describeScope(selection, earlier, 'scene'),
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
      inspector: inspectors.get(result.name)?.url,
      commands: Object.fromEntries(entries[index].commands!.map(({ purpose, line }) => [purpose.toLowerCase(), line])),
    })),
    notRun,
    unused,
    pruned: prune,
    removed,
    page,
  };
  return { status: failed > 0 ? Status.differences : Status.passed, json, text };
}
