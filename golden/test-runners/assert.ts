// The assertion, for any test runner.
import { AssertionError } from 'node:assert';
import { hash } from 'node:crypto';
import { resolve } from 'node:path';
import { captureOf, type GoldenSubject } from '../store/capture.ts';
import { collision, caseFolded, stemOf } from '../store/store.ts';
import { checkTolerance, type Tolerance } from '../store/tolerance.ts';
import { describeDifference, HOW_TO_FIX, type Verification, verify, type VerifyOptions } from '../store/verify.ts';
import { currentAttempt, snapshotMode } from './index.ts';
import { type Attempt, type BaselineUse, type PollTry, run, withOuterTries } from './run.ts';
import { GOLDEN_FOLDER } from './unused.ts';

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

/** Where an assertion is made, and its default folders. */
export interface AssertionSite {
  dir: string;
  out: string;
  howToUpdate: string;
  attempt: Attempt | undefined;
  pollTry: PollTry | undefined;
}

export interface Outcome {
  /** The message, if the assertion failed. */
  failure?: string;
  /** The baseline, if it was written. */
  written?: string;
}

export const DEFAULTS = { dir: GOLDEN_FOLDER, out: 'out/golden' };
const OPTION_NAMES = ['dir', 'out', 'tolerance', 'update'];

/** Why a baseline is not written, whatever the flags. Each would let a second try turn a failure into a pass. */
const REFUSALS = {
  passed:
    'Another picture of this run has the same name, and differs. Give each its own, or if the test was retried or ' +
    'repeated, make it draw the same picture every time.',
  failed: 'An earlier try at this picture failed, so this one is not stored. Make the test pass at its first try.',
  late: 'The test had ended, so the picture is not stored. Await what a test starts.',
  polled: 'A picture that is polled may not be ready, so it is not stored. Wait until it is, then compare it once.',
  changing: 'The picture was still changing when the poll ended, so it is not stored.',
};

function isSet(variable: string): boolean {
  return !['', '0', 'false'].includes(process.env[variable]?.toLowerCase() ?? '');
}

/** What the option, the runner's flags and the environment allow to be written. */
export function writePolicy({ update }: GoldenOptions): VerifyOptions['write'] {
  const mode = process.execArgv.includes('--test-update-snapshots') ? 'all' : snapshotMode();
  if (update ?? (mode === 'all' || isSet('EXACT_GL_UPDATE'))) return 'all';
  return mode === 'none' || isSet('CI') ? 'none' : 'missing';
}

export function checkOptions(options: GoldenOptions): void {
  const unknown = Object.keys(options).find((key) => !OPTION_NAMES.includes(key));
  if (unknown !== undefined) throw new TypeError(`"${unknown}" is not an option. They are ${OPTION_NAMES.join(', ')}.`);
  checkTolerance(options.tolerance ?? {});
}

function useOf(dir: string, name: string): BaselineUse {
  const key = caseFolded(resolve(stemOf(dir, name)));
  const use = run.baselines.get(key) ?? { name, hasPassed: false };
  if (use.name !== name) throw collision(`"${use.name}"`, `"${name}"`, 'Rename one.');
  run.baselines.set(key, use);
  return use;
}

function refusalOf(
  use: BaselineUse,
  policy: VerifyOptions['write'],
  { attempt, pollTry }: AssertionSite,
): string | undefined {
  if (use.hasPassed) return REFUSALS.passed;
  if (use.failedUnder === policy) return REFUSALS.failed;
  if (attempt?.isOver) return REFUSALS.late;
  return withOuterTries(pollTry).every(({ isLast }) => isLast) ? undefined : REFUSALS.polled;
}

/** Whether a poll's picture differs from that of its try before. */
function isChanging(use: BaselineUse, pixels: Uint8Array): boolean {
  const before = use.polledPicture;
  use.polledPicture = hash('sha256', pixels);
  return before !== undefined && before !== use.polledPicture;
}

function describeFailure({ status, causes = [], reason, difference, files }: Verification, advice: string[]): string {
  const details = [...describeDifference(difference), ...files.map((file) => `See ${file}`)];
  return [...causes, reason, ...details, ...(status === 'faulty' ? [HOW_TO_FIX] : advice)].join('\n');
}

/** Misuse throws. */
export function compare(subject: unknown, name: string, options: GoldenOptions, call: AssertionSite): Outcome {
  if (typeof name !== 'string') throw new TypeError('A baseline needs a name, such as "sky/dawn".');
  const { dir = call.dir, out = call.out, tolerance = {} } = options;
  const stem = name.replace(/\.png$/, '');
  const use = useOf(dir, stem);
  const policy = writePolicy(options);
  const tries = withOuterTries(call.pollTry);
  let refusal = refusalOf(use, policy, call);
  // It counts as failed until it has passed, since what follows can throw.
  if (refusal === undefined) use.failedUnder = policy;
  const capture = captureOf(subject);
  if (tries.length > 0 && isChanging(use, capture.image.data)) refusal ??= REFUSALS.changing;

  const verification = verify(stem, capture, { dir, out, tolerance, write: refusal === undefined ? policy : 'none' });
  const { status, baseline, causes = [] } = verification;
  const isWritten = status === 'added' || status === 'updated';
  if (isWritten) process.stderr.write(`exact-gl: ${status} the baseline ${baseline}\n`);
  if (isWritten || status === 'passed') {
    for (const cause of causes) process.stderr.write(`exact-gl: warning for ${baseline}: ${cause}\n`);
    use.hasPassed = true;
    return isWritten ? { written: baseline } : {};
  }

  const wouldWrite = policy === 'all' || (policy === 'missing' && status === 'missing');
  if (wouldWrite) for (const { poll } of tries) poll.wantsToWrite = true;
  if (refusal !== undefined && (wouldWrite || use.hasPassed)) {
    return { failure: describeFailure(verification, [refusal]) };
  }
  const why = status === 'missing' ? ['In CI, a missing baseline is not written.'] : [];
  const advice = `To accept the picture, ${call.howToUpdate} and commit the baseline.`;
  return { failure: describeFailure(verification, [...why, advice]) };
}

/**
 * Throws unless the picture equals the baseline `DIR/NAME.png`, where `dir` is by default `__golden__` in the working
 * folder. A missing baseline is written, unless the environment variable `CI` is set.
 */
export function assertGolden(subject: GoldenSubject, name: string, options: GoldenOptions = {}): void {
  checkOptions(options);
  const { failure } = compare(subject, name, options, {
    ...DEFAULTS,
    howToUpdate: 'run with EXACT_GL_UPDATE=1',
    attempt: currentAttempt(),
    pollTry: run.pollTries.getStore(),
  });
  if (failure !== undefined) throw new AssertionError({ message: failure, stackStartFn: assertGolden });
}
