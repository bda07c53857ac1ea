// Warm frames of the chosen workloads: ours against headless-gl's, set by set, or ours alone under the profiler.
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { type Outcome, Status } from '../cli/outcome.ts';
import { table } from '../cli/output/table.ts';
import { writeComparison } from '../support/image/difference-picture.ts';
import { measure, WARM_UP_FRAMES } from './measure.ts';
import { median, type Score, score, type Summary, summarize } from './score.ts';
import { type SetName, SETS } from './workloads/index.ts';
import { ensureRecording } from './workloads/page-frames/recordings.ts';

export interface Options {
  set?: SetName;
  filter?: RegExp;
  threads?: number;
  swiftshader?: boolean;
  frames: number;
  out: string;
  cpuProf?: boolean;
}

interface Result extends Score {
  name: string;
  set: string;
  swiftshader?: { milliseconds: number; ratio: number };
}

async function* selected({ set: chosenSet, filter }: Options): AsyncGenerator<{ name: string; set: string }> {
  const offered = Object.entries(SETS)
    .filter(([set]) => set === (chosenSet ?? set))
    .flatMap(([set, workloads]) => workloads.map((workload) => ({ ...workload, set })));
  const matching = offered.filter(({ name }) => filter?.test(name) ?? true);
  if (matching.length === 0) {
    throw new Error(`No workload matches ${filter}. They are: ${offered.map(({ name }) => name).join(', ')}.`);
  }
  for (const workload of matching) if ('page' in workload) await ensureRecording(workload.page);
  for (const workload of matching) {
    console.error(`${workload.name}: ${workload.description}`);
    yield workload;
  }
}

export async function profile(options: Options): Promise<Outcome> {
  const { threads, frames, out } = options;
  const profiles = [];
  for await (const { name } of selected(options)) {
    const file = `${name}.cpuprofile`;
    const flags = ['--cpu-prof', `--cpu-prof-dir=${out}`, `--cpu-prof-name=${file}`];
    const [ours] = await measure([{ side: 'ours', workload: name, threads }], frames, flags);
    profiles.push({ name, milliseconds: median(ours.milliseconds), file: join(out, file) });
  }
  const rows = profiles.map(({ name, milliseconds, file }) => [name, milliseconds.toFixed(1), file]);
  return { status: Status.passed, json: { threads, profiles }, text: table(['workload', 'ours ms', 'profile'], rows) };
}

function describeSet(set: string, results: Result[], { geometricMean, lowest }: Summary): string {
  const heads = [
    `${set} set`,
    'ours ms',
    'reference ms',
    'speed',
    ...(results[0].swiftshader ? ['SwiftShader ms', 'speed'] : []),
    'peak MB',
    'pixels differ',
    'by over 1',
    'pictures',
  ];
  const rows = results.map((result) => [
    result.name,
    result.milliseconds.ours.toFixed(1),
    result.milliseconds.reference.toFixed(1),
    result.ratio.toFixed(2),
    ...(result.swiftshader ? [result.swiftshader.milliseconds.toFixed(1), result.swiftshader.ratio.toFixed(2)] : []),
    Object.values(result.peakMegabytes)
      .map((peak) => peak?.toFixed(0))
      .join(' / '),
    result.differingPixels,
    result.pixelsBeyondOneLevel,
    result.agree ? 'agree' : 'DIFFER',
  ]);
  const mean = `Geometric mean of the ${set} set: ${geometricMean.toFixed(2)} times the reference's speed.`;
  return `\n${table(heads, rows)}\n\n${mean} Lowest: ${lowest.ratio.toFixed(2)}, ${lowest.name}.`;
}

export async function compare(options: Options): Promise<Outcome> {
  const { threads, frames, out } = options;
  const results: Result[] = [];
  const peers = ['ours', 'reference', ...(options.swiftshader ? ['swiftshader' as const] : [])] as const;
  let driver = '';
  for await (const { name, set } of selected(options)) {
    const [ours, reference, ...others] = await measure(
      peers.map((side) => ({ side, workload: name, threads })),
      frames,
    );
    const result = score(ours, reference);
    if (result.differingPixels > 0 || !result.agree) writeComparison(join(out, name), ours.image, reference.image);
    // SwiftShader rounds in other ways, so its picture is not compared.
    const milliseconds = others.map((side) => median(side.milliseconds)).at(0);
    const swiftshader =
      milliseconds === undefined ? undefined : { milliseconds, ratio: milliseconds / result.milliseconds.ours };
    results.push({ name, set, ...result, swiftshader });
    driver = reference.driver;
  }

  const resultsOf = (set: string): Result[] => results.filter((result) => result.set === set);
  const sets = Object.fromEntries(results.map(({ set }) => [set, summarize(resultsOf(set))]));
  const agree = results.every((result) => result.agree);
  const machine = `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`;
  const referenceThreads = process.env.LP_NUM_THREADS ?? 'default';
  const text = [
    `Reference: ${driver}`,
    `Machine:   ${machine}`,
    `Threads:   ours ${threads ?? 'default'}, the reference's ${referenceThreads}`,
    `Frames:    the median of ${frames} after ${WARM_UP_FRAMES} to warm up`,
    ...Object.entries(sets).map(([set, summary]) => describeSet(set, resultsOf(set), summary)),
    ...(agree ? [] : [`The pictures do not all agree, so the figures do not count. See ${out}.`]),
  ].join('\n');
  const json = { driver, machine, threads, referenceThreads, frames, workloads: results, sets, agree };
  return { status: agree ? Status.passed : Status.differences, json, text };
}
