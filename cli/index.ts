#!/usr/bin/env node
// The `exact-gl` command. A command's file loads only when it runs, so drawing needs nothing of the reference.
import { createRequire } from 'node:module';
import { Argument, Command, Option } from 'commander';
import { decimal, GOLDEN_DEFAULTS, integerFrom, integers, pattern, range, repeated, shard, size } from './arguments.ts';
import { action, type Outcome, runProgram } from './outcome.ts';

const { version, description } = createRequire(import.meta.url)('exact-gl/package.json');
const program = new Command('exact-gl')
  .description(description)
  .version(version)
  .addHelpText('afterAll', '\nExit status: 0 passed, 1 differences, 2 bad usage or a broken environment.');

function command<Options>(
  name: string,
  summary: string,
  load: () => Promise<{ run(options: Options, ...operands: string[]): Promise<Outcome> }>,
): Command {
  return program
    .command(name)
    .description(summary)
    .option('--json', 'print one JSON document, and nothing else, on standard output')
    .action(action(async (options: Options, ...operands) => (await load()).run(options, ...operands)));
}

const SCENE = [
  '<scene>',
  'a page (.html or a URL), a scene module (JavaScript or TypeScript) or a recording (.jsonl)',
] as const;
const TIMEOUT = [
  '--timeout <seconds>',
  'for a page: the real time after which one task counts as endless',
  integerFrom(1),
] as const;
const OUT_FILE = ['--out <path>', 'the file to write, or the folder to write it in', 'out'] as const;
const OUT_FOLDER = ['--out <folder>', 'where the pictures and recordings of whatever differs go', 'out'] as const;

/** Adds the options of every command that takes a page. */
const withPages = (taker: Command): Command =>
  taker
    .addOption(
      new Option('--browser <name>', 'for a page: run it in this browser, not in Node; a URL implies it').choices([
        'chromium',
      ]),
    )
    .option('--viewport <WxH>', "for a page: the window's size (default: 800x600)", size)
    .option('--at <ms>', 'for a page: the time of the picture (default: when it is idle, or 1000)', decimal)
    .option('--canvas <selector>', 'for a page: the canvas (default: the largest with a WebGL context)')
    .option('--serve <folder>', "for a page: the root of its site (default: the page's folder)")
    .option(
      '--optional <text>',
      'for a page: a request with this in its URL may fail; may be repeated',
      repeated(String),
    );

/** Adds the operand and the options of a command that takes one scene. */
const withScene = (taker: Command): Command =>
  withPages(taker)
    .option(...TIMEOUT)
    .argument(...SCENE);

withScene(command('render', 'draw a scene to a PNG', () => import('./commands/render.ts'))).option(...OUT_FILE);

withScene(command('record', "write a scene's WebGL calls to a recording", () => import('./commands/record.ts'))).option(
  ...OUT_FILE,
);

const SHARD = ['--shard <i/n>', 'only the i-th of n equal parts, counting from 1; merge joins them', shard] as const;
const JUNIT = ['--junit <file>', 'also write the results as JUnit XML'] as const;
const SHRINK = ['--shrink', 'write what is wrong as a minimal recording and scene module too'] as const;

const referenceOption = (...others: string[]): Option =>
  new Option(
    '--reference <name>',
    `the real WebGL to compare with${others.length > 0 ? '; auto falls back on recorded frames' : ''}`,
  )
    .choices(['headless-gl', 'chromium', ...others])
    .default('headless-gl');

/** Adds the options of every command that gives verdicts. */
const judging = (judge: Command, ...otherReferences: string[]): Command =>
  judge
    .addOption(referenceOption(...otherReferences))
    .option('--subject <module>', 'test this implementation instead: a module that exports createContext by default')
    .option(
      '--tolerance <steps>',
      'let colours differ by this many of 255, for shader and filter precision',
      integerFrom(0),
    )
    .option('--strict', 'accept only exact')
    .option(...OUT_FOLDER);

judging(
  withScene(
    command(
      'validate',
      'draw a scene with exact-gl and with real WebGL, and compare',
      () => import('./commands/validate.ts'),
    ),
  ),
).option(...SHRINK);

judging(
  command('conformance', 'validate the catalogue of cases', () => import('./commands/conformance.ts')),
  'recorded',
  'auto',
)
  .option('--filter <regex>', 'only the cases whose names match, such as ^clipping/', pattern)
  .option(...SHARD)
  .option(...JUNIT)
  .option(...SHRINK);

judging(
  command('fuzz', 'validate seeded random scenes, and shrink those that are wrong', () => import('./commands/fuzz.ts')),
)
  .option('--count <scenes>', 'how many scenes', integerFrom(1), 100)
  .option('--seed <first>', 'the seed of the first scene; the others count up from it', integerFrom(0), 1)
  .option('--images', 'scenes with textures of every kind, framebuffer objects and multisampling')
  .option(...SHARD)
  .option(...JUNIT)
  .option('--no-shrink', 'leave the scenes that are wrong as they are');

command('merge', 'join the reports of all shards of conformance or fuzz', () => import('./commands/merge.ts'))
  .argument('<reports...>', 'the JSON file that each shard wrote, with its pictures beside it')
  .option(...OUT_FOLDER)
  .option(...JUNIT);

withPages(
  command('golden', 'check scenes against stored pictures, or update those', () => import('./commands/golden.ts')),
)
  .addArgument(new Argument('<action>', 'check never writes a baseline').choices(['check', 'update']))
  .argument('<scenes...>', 'files, folders, globs and URLs; one that starts with ! leaves files out')
  .requiredOption('--dir <folder>', 'the folder of baselines')
  .option('--root <folder>', "name each scene by its path from this folder, not by its file's name alone")
  .option('--filter <regex>', 'only the scenes whose names match', pattern)
  .option('--only <name>', 'only the scene of this name; may be repeated', repeated(String))
  .option('--shard <i/n>', 'only the i-th of n equal parts, counting from 1', shard)
  .option('--prune', 'with update: remove the baselines whose scenes are gone')
  .option('--tolerance <levels>', 'how far a channel may differ: N, or R,G,B,A', integers([1, 4], '2 or 2,2,2,0'))
  .option('--max-pixels <count>', 'how many pixels may differ', integerFrom(0))
  .option('--ignore <x,y,w,h>', 'a region, from the bottom left; may be repeated', repeated(integers([4], '0,0,64,16')))
  .option('--perceptual <threshold>', 'overlook what pixelmatch does at this threshold, from 0 to 1', decimal)
  .option('--timeout <seconds>', 'the time for one scene', integerFrom(1), GOLDEN_DEFAULTS.timeout)
  .option('--jobs <count>', 'how many processes draw', integerFrom(1), 1)
  .addOption(
    new Option('--isolate <level>', 'what each scene gets afresh, beside its context')
      .choices(['none', 'modules', 'process'])
      .default(GOLDEN_DEFAULTS.isolate),
  )
  .option('--junit <file>', 'write JUnit XML too')
  .option('--out <folder>', 'where the review page and the pictures of failures go', GOLDEN_DEFAULTS.out);

const PIXEL = ['--pixel <x,y>', 'the pixel, from the bottom left', integers([2], '10,20')] as const;

/** Adds the options that say which picture a pixel is of, if not the final one. */
const withPlace = (taker: Command): Command =>
  taker
    .addOption(
      new Option(
        '--framebuffer <number>',
        'a framebuffer object, counting from 1; 0, the default, is the drawing buffer',
      )
        .argParser(integerFrom(0))
        .conflicts('image'),
    )
    .option(
      '--image <number>',
      'a level of a texture or another image, by the number that explain or debug gave',
      integerFrom(1),
    )
    .option('--layer <number>', 'with --image: the layer of an array or a volume', integerFrom(0))
    .option('--before <call>', 'as it was before this call, not at the end', integerFrom(0));

withPlace(
  withScene(
    command('explain', 'list everything that happened at one pixel, and why', () => import('./commands/explain.ts')),
  ).requiredOption(...PIXEL),
);

withPlace(
  withScene(
    command(
      'debug',
      "list a shader's steps at a pixel or a vertex, with their values",
      () => import('./commands/debug.ts'),
    ),
  ).option(...PIXEL),
)
  .addOption(
    new Option('--draw <number>', 'the draw, counting from 0 (default: the one that last wrote the pixel, or the last)')
      .argParser(integerFrom(0))
      .conflicts(['framebuffer', 'image', 'before']),
  )
  .option('--primitive <number>', 'with --draw: which of its primitives at the pixel', integerFrom(0))
  .option('--instance <number>', 'with --draw: which of its instances', integerFrom(0))
  .addOption(
    new Option('--vertex <index>', 'the vertex shader for this vertex')
      .argParser(integerFrom(0))
      .conflicts(['variable', 'nans']),
  )
  .option('--variable <name>', 'write a picture of this variable of the fragment shader, at --line')
  .option('--line <number>', 'the line for --variable, counting from 1', integerFrom(1))
  .option('--range <black,white>', 'for --variable: the values that are shown as black and as white', range)
  .addOption(
    new Option('--nans', 'write a picture that marks where a shader had a NaN or an infinity').conflicts('variable'),
  )
  .option(...OUT_FILE);

withPages(
  command(
    'diff',
    'list what changed between two scenes, first what reaches pixels',
    () => import('./commands/diff.ts'),
  ),
)
  .option(...TIMEOUT)
  .argument('<before>', SCENE[1])
  .argument('<after>', 'another');

withScene(
  command(
    'inspect',
    'write a page that steps through the draws and their stages',
    () => import('./commands/inspect.ts'),
  ),
).option(...OUT_FILE);

command(
  'doctor',
  'say what works on this machine, and how to fix the rest',
  () => import('./commands/doctor.ts'),
).addOption(referenceOption());

runProgram(program);
