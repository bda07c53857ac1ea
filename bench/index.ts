// The benchmark's command: our rasterizer against headless-gl, or ours alone under the profiler.
// Its subcommands measure cold start, scaling, memory and pages.
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { integerFrom, pattern } from '../cli/arguments.ts';
import { action, type Outcome, runProgram, Status } from '../cli/outcome.ts';
import { table } from '../cli/output/table.ts';
import { writeComparison } from '../support/image/difference-picture.ts';
import { coldStart } from './cold/cold.ts';
import { measure, WARM_UP_FRAMES } from './measure.ts';
import { memoryRuns } from './memory/memory.ts';
import { pageMemory } from './pages/memory.ts';
import { pageSpeed } from './pages/speed.ts';
import { threadScaling, workScaling } from './scaling.ts';
import { geometricMean, median, type Score, score } from './score.ts';
import { SIZE, type Workload } from './workload.ts';
import { workloads } from './workloads/index.ts';

interface Options {
  filter?: RegExp;
  threads?: number;
  swiftshader?: boolean;
  frames: number;
  out: string;
  cpuProf?: boolean;
}

function* selected({ filter }: Options): Generator<Workload> {
  const matching = workloads.filter(({ name }) => filter?.test(name) ?? true);
  if (matching.length === 0) {
    throw new Error(`No workload matches ${filter}. They are: ${workloads.map(({ name }) => name).join(', ')}.`);
  }
  for (const workload of matching) {
    console.error(`${workload.name}: ${workload.description}`);
    yield workload;
  }
}

async function profile(options: Options): Promise<Outcome> {
  const { threads, frames, out } = options;
  const profiles = [];
  for (const { name } of selected(options)) {
    const file = `${name}.cpuprofile`;
    const flags = ['--cpu-prof', `--cpu-prof-dir=${out}`, `--cpu-prof-name=${file}`];
    const [ours] = await measure([{ side: 'ours', workload: name, threads }], frames, flags);
    profiles.push({ name, milliseconds: median(ours.milliseconds), file: join(out, file) });
  }
  const rows = profiles.map(({ name, milliseconds, file }) => [name, milliseconds.toFixed(1), file]);
  return { status: Status.passed, json: { threads, profiles }, text: table(['workload', 'ours ms', 'profile'], rows) };
}

async function compare(options: Options): Promise<Outcome> {
  const { threads, frames, out } = options;
  const scores: (Score & { name: string; swiftshader?: { milliseconds: number; ratio: number } })[] = [];
  const peers = ['ours', 'reference', ...(options.swiftshader ? ['swiftshader' as const] : [])] as const;
  let driver = '';
  for (const { name } of selected(options)) {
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
    scores.push({ name, ...result, swiftshader });
    driver = reference.driver;
  }

  const mean = geometricMean(scores.map(({ ratio }) => ratio));
  const agree = scores.every((result) => result.agree);
  const machine = `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`;
  const referenceThreads = process.env.LP_NUM_THREADS ?? 'default';
  const rows = scores.map((result) => [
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
  const text = [
    `Reference: ${driver}`,
    `Machine:   ${machine}`,
    `Threads:   ours ${threads ?? 'default'}, the reference's ${referenceThreads}`,
    `Frames:    ${SIZE}x${SIZE}, the median of ${frames} after ${WARM_UP_FRAMES} to warm up\n`,
    table(
      [
        'workload',
        'ours ms',
        'reference ms',
        'speed',
        ...(options.swiftshader ? ['SwiftShader ms', 'speed'] : []),
        'peak MB',
        'pixels differ',
        'by over 1',
        'pictures',
      ],
      rows,
    ),
    `\nGeometric mean: ${mean.toFixed(2)} times the reference's speed.`,
    ...(agree ? [] : [`The pictures do not all agree, so the figures do not count. See ${out}.`]),
  ].join('\n');
  const json = { driver, machine, threads, referenceThreads, frames, workloads: scores, geometricMean: mean, agree };
  return { status: agree ? Status.passed : Status.differences, json, text };
}

const program = new Command('npm run bench --')
  .description('Draw each workload with exact-gl and with headless-gl, and compare the times and the pictures.')
  .enablePositionalOptions()
  .option('--filter <regex>', 'only the workloads whose names match', pattern)
  .option('--threads <count>', 'threads for our side (default: as a context chooses)', integerFrom(1))
  .option('--swiftshader', "time Chromium's SwiftShader too")
  .option('--cpu-prof', 'run our side alone, and write a V8 profile for each workload')
  .option('--out <folder>', 'where profiles and differing pictures go', join('out', 'bench'))
  .action(action((options: Options) => (options.cpuProf ? profile(options) : compare(options))));
program
  .command('cold')
  .description('from the start of a process to its first picture')
  .action(action(({ frames }: Options) => coldStart(frames)));
program
  .command('threads')
  .description('the fragment-bound workloads on one thread and on more')
  .option('--threads <count>', 'the larger number of threads', integerFrom(2), 2)
  .action(action(({ threads, frames }: Required<Options>) => threadScaling(threads, frames)));
program
  .command('growth')
  .description('ten times the triangles, draws or pixels, and the memory of a very large draw')
  .action(action(({ frames }: Options) => workScaling(frames)));
for (const command of [program, ...program.commands]) {
  command
    .option('--frames <count>', 'timed frames or runs on each side', integerFrom(1), 9)
    .option('--json', 'print one JSON document');
}
program
  .command('memory')
  .description('whether memory levels off over many contexts, resizes, programs and dropped objects')
  .option('--filter <regex>', 'only the runs whose name matches', pattern)
  .option('--scale <factor>', 'makes each run this many times as long', integerFrom(1), 1)
  .option('--json', 'print one JSON document')
  .action(action(({ scale, filter }: { scale: number; filter?: RegExp }) => memoryRuns(scale, filter)));
program
  .command('pages')
  .description('from the start of a process to the PNG of each example page, against Playwright with SwiftShader')
  .option('--filter <regex>', 'only the pages whose names match', pattern)
  .option('--runs <count>', 'timed runs on each side', integerFrom(1), 5)
  .option('--json', 'print one JSON document')
  .action(action(({ runs, filter }: { runs: number; filter?: RegExp }) => pageSpeed(runs, filter)));
program
  .command('page-memory')
  .description('peak memory in each quarter of a golden check of many pages')
  .option('--filter <regex>', 'only the example pages whose names match', pattern)
  .option('--count <pages>', 'how many pages are checked', integerFrom(4), 100)
  .option('--json', 'print one JSON document')
  .action(action(({ count, filter }: { count: number; filter?: RegExp }) => pageMemory(count, filter)));
runProgram(program);
