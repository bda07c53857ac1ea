// Holds a test's picture to its baseline, and decides whether this comparison may write one.
import { hash } from 'node:crypto';
import { resolve } from 'node:path';
import { checkPageOptions } from '../../page/options.ts';
import type { Capture } from '../../scene/faults.ts';
import { attachPictures } from '../playwright/report.ts';
import type { TestInfo } from '../playwright/runner.ts';
import { withSharedUse } from '../playwright/shared-run.ts';
import { collision, caseFolded, stemOf } from '../store/store.ts';
import { checkTolerance, type Tolerance } from '../store/tolerance.ts';
import {
  describeChanges,
  describeDifference,
  HOW_TO_FIX,
  type Verification,
  verify,
  type VerifyOptions,
} from '../store/verify.ts';
import { snapshotMode } from './index.ts';
import { type Attempt, type BaselineUse, type PollTry, run, withOuterTries } from './run.ts';
import { GOLDEN_FOLDER } from './unused.ts';

export interface GoldenOptions {
  /** The folder of baselines. */
  dir?: string;
  /** Where the pictures of a failure go. Default `out/golden`, or in Playwright Test the test's output folder. */
  out?: string;
  /** By default, every byte must be equal. */
  tolerance?: Tolerance;
  /** Whether to replace a baseline that differs. By default the test runner's flag or `EXACT_GL_UPDATE` decides. */
  update?: boolean;
  /** For a canvas in a browser with the virtual clock: the page's time at which the picture is taken, in milliseconds. */
  at?: number;
  /** For a canvas in a browser: how many milliseconds to wait for it. By default, as for Playwright's assertions. */
  timeout?: number;
  /** For a canvas in a browser: parts of URLs that are not waited for, and whose failure is no fault. */
  optional?: readonly string[];
}

/** Where an assertion is made, and its default folders. */
export interface AssertionSite {
  dir: string;
  out: string;
  howToUpdate: string;
  attempt: Attempt | undefined;
  pollTry: PollTry | undefined;
  /** The rest is Playwright Test's. */
  testInfo?: TestInfo;
  timeout?: number;
  /** Whether an update also replaces a baseline that is within the tolerance. */
  replacesTolerated?: boolean;
  /** Whether the poll that this call was made in has given up. */
  isAbandoned?(): boolean;
  /** Set if the picture has been waited for, so that a poll around the call need not. It may still be in doubt. */
  waited?: { doubt?: string };
}

export interface Outcome {
  /** The message, if the assertion failed. */
  failure?: string;
  /** The baseline, if it was written. */
  written?: string;
}

export const DEFAULTS = { dir: GOLDEN_FOLDER, out: 'out/golden' };
const OPTION_NAMES = ['dir', 'out', 'tolerance', 'update'];
const BROWSER_OPTION_NAMES = ['at', 'timeout', 'optional'];

/** Why a baseline is not written, whatever the flags. Each would let a second try turn a failure into a pass. */
const REFUSALS = {
  passed:
    'Another picture of this run has the same name, and differs. Give each its own, or if the test was retried or ' +
    'repeated, make it draw the same picture every time.',
  failed: 'An earlier try at this picture failed, so this one is not stored. Make the test pass at its first try.',
  late: 'The test had ended, so the picture is not stored. Await what a test starts.',
  abandoned: 'The poll had ended, so the picture is not stored. Give the poll more time.',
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

export function checkOptions(options: GoldenOptions, isInBrowser: boolean): void {
  const names = [...OPTION_NAMES, ...(isInBrowser ? BROWSER_OPTION_NAMES : [])];
  const unknown = Object.keys(options).find((key) => !names.includes(key));
  if (unknown !== undefined) throw new TypeError(`"${unknown}" is not an option. They are ${names.join(', ')}.`);
  const { tolerance = {}, at, optional, timeout = 0 } = options;
  checkTolerance(tolerance);
  checkPageOptions({ at, optional });
  if (!(Number.isFinite(timeout) && timeout >= 0)) {
    throw new RangeError(`The timeout must be a number of milliseconds from 0 up, not ${timeout}.`);
  }
}

export function stemOfName(name: string): string {
  if (typeof name !== 'string') throw new TypeError('A baseline needs a name, such as "sky/dawn".');
  return name.replace(/\.png$/, '');
}

function withUse(dir: string, name: string, { testInfo }: AssertionSite, body: (use: BaselineUse) => Outcome): Outcome {
  const key = caseFolded(resolve(stemOf(dir, name)));
  const checked = (use: BaselineUse): Outcome => {
    if (use.name !== name) throw collision(`"${use.name}"`, `"${name}"`, 'Rename one.');
    run.baselines.set(key, use);
    return body(use);
  };
  const unused = { name, hasPassed: false };
  return testInfo === undefined
    ? checked(run.baselines.get(key) ?? unused)
    : withSharedUse(testInfo, key, unused, checked);
}

function refusalOf(
  use: BaselineUse,
  policy: VerifyOptions['write'],
  { attempt, pollTry, isAbandoned, waited }: AssertionSite,
): string | undefined {
  if (use.hasPassed) return REFUSALS.passed;
  if (use.failedUnder === policy) return REFUSALS.failed;
  if (attempt?.isOver) return REFUSALS.late;
  if (isAbandoned?.()) return REFUSALS.abandoned;
  if (waited !== undefined) return waited.doubt;
  return withOuterTries(pollTry).every(({ isLast }) => isLast) ? undefined : REFUSALS.polled;
}

/** Whether a poll's picture differs from that of its try before. */
function isChanging(use: BaselineUse, pixels: Uint8Array): boolean {
  const before = use.polledPicture;
  use.polledPicture = hash('sha256', pixels);
  return before !== undefined && before !== use.polledPicture;
}

function describeFailure(
  { status, causes = [], reason, changes, difference, files }: Verification,
  advice: string[],
): string {
  const details = [
    ...describeChanges(changes),
    ...describeDifference(difference),
    ...files.map((file) => `See ${file}`),
  ];
  return [...causes, reason, ...details, ...(status === 'faulty' ? [HOW_TO_FIX] : advice)].join('\n');
}

/** Misuse throws. */
export function compare(take: () => Capture, name: string, options: GoldenOptions, call: AssertionSite): Outcome {
  return withUse(options.dir ?? call.dir, stemOfName(name), call, (use) => compareWith(use, take, options, call));
}

function compareWith(use: BaselineUse, take: () => Capture, options: GoldenOptions, call: AssertionSite): Outcome {
  const { dir = call.dir, out = call.out } = options;
  const policy = writePolicy(options);
  const tries = withOuterTries(call.pollTry);
  let refusal = refusalOf(use, policy, call);
  // It counts as failed until it has passed, since what follows can throw.
  if (call.waited === undefined ? refusal === undefined : tries.length === 0) use.failedUnder = policy;
  const capture = take();
  if (tries.length > 0 && call.waited === undefined && isChanging(use, capture.image.data))
    refusal ??= REFUSALS.changing;

  const write = refusal === undefined ? policy : 'none';
  const tolerance = write === 'all' && call.replacesTolerated ? {} : (options.tolerance ?? {});
  const verification = verify(use.name, capture, { dir, out, tolerance, write });
  if (call.testInfo !== undefined) attachPictures(call.testInfo, use.name, verification.files);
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
  const whyNot = isSet('CI') || call.testInfo === undefined ? 'In CI' : 'With updateSnapshots set to none';
  const why = status === 'missing' ? [`${whyNot}, a missing baseline is not written.`] : [];
  const advice = `To accept the picture, ${call.howToUpdate} and commit the baseline.`;
  return { failure: describeFailure(verification, [...why, call.waited?.doubt ?? advice]) };
}
