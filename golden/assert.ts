// The assertion, for any test runner.
import { AssertionError } from 'node:assert';
import { resolve } from 'node:path';
import { collision, folded, stemOf } from './store.ts';
import { captureOf, type GoldenSubject } from './subject.ts';
import { checkTolerance, type Tolerance } from './tolerance.ts';
import { describeDifference, HOW_TO_MEND, verify, type VerifyOptions } from './verify.ts';

export interface GoldenOptions {
  /** The folder of baselines. */
  dir?: string;
  /** Where the pictures of a failure go. Default `out/golden`. */
  out?: string;
  /** By default, every byte must be equal. */
  tolerance?: Tolerance;
  /** Whether to replace a baseline that differs. By default the test runner's flag or `EXACT_GL_UPDATE` decides. */
  update?: boolean;
}

/** What differs between test runners. */
interface Runner {
  dir: string;
  out: string;
  /** What its flags ask for. */
  write: VerifyOptions['write'];
  howToUpdate: string;
}

export const DEFAULTS = { dir: '__golden__', out: 'out/golden' };
const OPTION_NAMES = ['dir', 'out', 'tolerance', 'update'];

/** The names whose pictures have matched or been written, by their folded paths. */
const settled = new Map<string, string>();

function isSet(variable: string): boolean {
  return !['', '0', 'false'].includes(process.env[variable]?.toLowerCase() ?? '');
}

function writePolicy(runner: Runner, update: boolean | undefined): VerifyOptions['write'] {
  if (update ?? (runner.write === 'all' || isSet('EXACT_GL_UPDATE'))) return 'all';
  return runner.write === 'none' || isSet('CI') ? 'none' : 'missing';
}

/** The message of the failure, if there is one. Misuse throws. */
export function findFailure(
  subject: unknown,
  name: string,
  options: GoldenOptions,
  runner: Runner,
): string | undefined {
  if (typeof name !== 'string') throw new TypeError('A baseline needs a name, such as "sky/dawn".');
  const unknown = Object.keys(options).find((key) => !OPTION_NAMES.includes(key));
  if (unknown !== undefined) throw new TypeError(`"${unknown}" is not an option. They are ${OPTION_NAMES.join(', ')}.`);
  const { dir = runner.dir, out = runner.out, tolerance = {}, update } = options;
  checkTolerance(tolerance);

  const stem = name.replace(/\.png$/, '');
  const key = folded(resolve(stemOf(dir, stem)));
  const earlier = settled.get(key);
  if (earlier !== undefined && earlier !== stem) throw collision(`"${earlier}"`, `"${stem}"`, 'Rename one.');
  // Otherwise two pictures of one name would replace each other, and both pass.
  const write = earlier === undefined ? writePolicy(runner, update) : 'none';
  const verification = verify(stem, captureOf(subject), { dir, out, tolerance, write });
  const { status, baseline, causes = [], reason, difference, files } = verification;
  const hasPassed = status === 'added' || status === 'updated' || status === 'passed';
  if (status === 'added' || status === 'updated')
    process.stderr.write(`exact-gl: ${status} the baseline ${baseline}\n`);
  if (hasPassed) for (const cause of causes) process.stderr.write(`exact-gl: warning for ${baseline}: ${cause}\n`);
  if (hasPassed) return void settled.set(key, stem);

  const advice =
    earlier === undefined
      ? `To accept the picture, ${runner.howToUpdate} and commit the baseline.`
      : 'Another picture of this run has the same name. Give each its own.';
  const why = status === 'missing' ? ['In CI, a missing baseline is not written.'] : [];
  const details = [...describeDifference(difference), ...files.map((file) => `See ${file}`)];
  return [...causes, reason, ...why, ...details, status === 'faulty' ? HOW_TO_MEND : advice].join('\n');
}

/**
 * Throws unless the picture equals the baseline `DIR/NAME.png`, where `dir` is by default `__golden__` in the working
 * folder. A missing baseline is written, unless the environment variable `CI` is set.
 */
export function assertGolden(subject: GoldenSubject, name: string, options: GoldenOptions = {}): void {
  const write = process.execArgv.includes('--test-update-snapshots') ? 'all' : 'missing';
  const message = findFailure(subject, name, options, {
    ...DEFAULTS,
    write,
    howToUpdate: 'run with EXACT_GL_UPDATE=1',
  });
  if (message !== undefined) throw new AssertionError({ message, stackStartFn: assertGolden });
}
