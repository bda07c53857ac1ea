// The benchmark's command: our rasterizer against headless-gl, or ours alone under the profiler.
// Its subcommands measure cold start, scaling, memory and pages.
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { integerFrom, pattern } from '../cli/arguments.ts';
import { action, runProgram } from '../cli/outcome.ts';
import { freshCaches } from './cold/caches.ts';
import { coldStart } from './cold/cold.ts';
import { memoryRuns } from './memory/memory.ts';
import { pageMemory } from './pages/memory.ts';
import { pageSpeed } from './pages/speed.ts';
import { threadScaling, workScaling } from './scaling.ts';
import { toolCosts } from './tools.ts';
import { compare, type Options, profile } from './warm.ts';
import { SETS } from './workloads/index.ts';

const program = new Command('npm run bench --')
  .description('Draw each workload with exact-gl and with headless-gl, and compare the times and the pictures.')
  .enablePositionalOptions()
  .addOption(new Option('--set <name>', 'only the workloads of one set').choices(Object.keys(SETS)))
  .option('--filter <regex>', 'only the workloads whose names match', pattern)
  .option('--threads <count>', 'threads for our side (default: as a context chooses)', integerFrom(1))
  .option('--swiftshader', "time Chromium's SwiftShader too")
  .option('--cpu-prof', 'run our side alone, and write a V8 profile for each workload')
  .option('--out <folder>', 'where profiles and differing pictures go', join('out', 'bench'))
  .action(action((options: Options) => (options.cpuProf ? profile(options) : compare(options))));
program
  .command('cold')
  .description('from the start of a process to its first picture')
  .option('--filter <regex>', 'only the scenes whose names match', pattern)
  .action(action(({ frames, filter }: Options) => coldStart(frames, filter)));
program
  .command('threads')
  .description('the fragment-bound workloads on one thread and on more')
  .option('--threads <count>', 'the larger number of threads', integerFrom(2), 2)
  .action(action(({ threads, frames }: Required<Options>) => threadScaling(threads, frames)));
program
  .command('growth')
  .description('ten times the triangles, draws or pixels, and the memory of a very large draw')
  .action(action(({ frames }: Options) => workScaling(frames)));
program
  .command('tools')
  .description('debug against render, and a golden check with and without its digest, on a page of 500 draws')
  .action(action(({ frames }: Options) => toolCosts(frames)));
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
Object.assign(process.env, freshCaches());
runProgram(program);
