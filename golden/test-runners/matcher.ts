// The matcher for Vitest, Jest and Playwright Test.
import { relative } from 'node:path';
import { isRemote } from '../../scene/browser/host/remote.ts';
import { stemIn } from '../../support/files/names.ts';
import { listUnusedOnce } from '../playwright/report.ts';
import { currentTestInfo, testFileOf } from '../playwright/runner.ts';
import { numberInPoll, playwrightSite } from '../playwright/site.ts';
import type { BrowserSubject } from '../store/capture.ts';
import { compareSubject, whenDone } from './assert.ts';
import {
  type AssertionSite,
  checkOptions,
  DEFAULTS,
  type GoldenOptions,
  type Outcome,
  writePolicy,
} from './compare.ts';
import { currentAttempt, snapshotMode } from './index.ts';
import { GIVE_A_NAME, nextNumber, numberOfCall, pictureName } from './naming.ts';
import { type Attempt, type Poll, type PollTry, run, titleOf } from './run.ts';
import { baselineFolderOf, markAsNamedAfterTest } from './unused.ts';

/** The part of a matcher's `this` that is used here. The last three are Vitest's. */
interface MatcherState {
  isNot?: boolean;
  /** Playwright's, which gives nothing else of these. */
  timeout?: number;
  testPath?: string;
  currentTestName?: string;
  soft?: boolean;
  poll?: boolean;
  /** The same object in each try of one `expect.poll`. Vitest 3 does not give it. */
  assertion?: { __flags: { _isLastPollAttempt?: boolean } };
}

/** For adding the matcher to the types of `expect`. */
export interface GoldenMatchers<Result = void> {
  toMatchGolden(name?: string, options?: GoldenOptions): Result;
  toMatchGolden(options: GoldenOptions): Result;
}

export interface MatcherResult {
  pass: boolean;
  message(): string;
}

/** Each `expect.poll` that has not passed yet. */
const polls = new WeakMap<object, Poll>();
const testsOfOtherRunner = new Set<string>();

function pollTryOf({ poll: isPolled, assertion }: MatcherState, key: object): PollTry | undefined {
  const outer = run.pollTries.getStore();
  if (!isPolled) return outer;
  const poll = polls.get(key) ?? { numbers: [], wantsToWrite: false };
  polls.set(key, poll);
  return { poll, isLast: assertion?.__flags._isLastPollAttempt === true, outer, pictures: 0 };
}

/** The lines of the user's code that led to the matcher, the innermost first. */
function callersOfMatcher(): string[] {
  const trace: { stack?: string } = {};
  Error.captureStackTrace(trace, toMatchGolden);
  return (trace.stack ?? '').split('\n').filter((frame) => /:\d+:\d+/.test(frame) && !/node_modules|node:/.test(frame));
}

function requireRunning(attempt: Attempt | undefined): Attempt {
  if (attempt === undefined) {
    throw new Error(
      `No test is known to have made this call, so there is none to name the picture after. ${GIVE_A_NAME}`,
    );
  }
  if (attempt.isOver) {
    throw new Error(
      `This call comes from the test "${attempt.test.title}", which has ended. Await what a test starts.`,
    );
  }
  return attempt;
}

function compareUnnamed(
  subject: unknown,
  options: GoldenOptions,
  call: AssertionSite,
  isSoft: boolean,
): Outcome | Promise<Outcome> {
  const { pollTry, testInfo } = call;
  const attempt = requireRunning(call.attempt);
  const isPlain = pollTry === undefined && !isSoft;
  const callers = isPlain || testInfo !== undefined ? callersOfMatcher() : [];
  // Playwright does not tell a matcher that it is soft, but notes the failure among the test's errors.
  const errorCount = testInfo?.errors.length;
  if (attempt.failedCall?.errorCount !== errorCount) attempt.failedCall = undefined;
  let number: number;
  if (isPlain) number = numberOfCall(attempt, callers[0]);
  else number = testInfo === undefined ? nextNumber(attempt, pollTry) : numberInPoll(attempt, pollTry!.poll, callers);
  const noteFailure = (): void =>
    void (attempt.failedCall = isPlain ? { caller: callers[0], number, errorCount } : attempt.failedCall);

  const name = pictureName(attempt.test, number, options.dir ?? call.dir, writePolicy(options) === 'all');
  // Several calls for a browser may be waiting at once, so such a call counts as failed only when it has.
  if (!isRemote(subject)) noteFailure();
  const outcome = whenDone(compareSubject(subject, name, options, call), (outcome) => {
    if (outcome.failure === undefined) attempt.failedCall = undefined;
    else noteFailure();
    if (outcome.written !== undefined) markAsNamedAfterTest(outcome.written, name);
    return outcome;
  });
  if (outcome instanceof Promise) outcome.catch(noteFailure);
  return outcome;
}

/** Jest's `expect` can serve another runner, of which nothing is known but a name. That does for one picture. */
function nameUnderOtherRunner({ testPath, currentTestName }: MatcherState): string | undefined {
  if (snapshotMode() !== undefined || currentTestName === undefined) return undefined;
  const key = `${testPath} ${currentTestName}`;
  if (testsOfOtherRunner.has(key)) {
    throw new Error(`Under this test runner, a second picture cannot be told from a retry. ${GIVE_A_NAME}`);
  }
  testsOfOtherRunner.add(key);
  return titleOf(currentTestName);
}

/** A name may be a list of its folders and its file, as for Playwright's own snapshots. */
export type NameOrOptions = string | string[] | GoldenOptions;

function nameAndOptions(
  first?: NameOrOptions,
  second?: GoldenOptions,
): [string | undefined, GoldenOptions | undefined] {
  if (Array.isArray(first)) return [first.join('/'), second];
  return typeof first === 'object' ? [undefined, first] : [first, second];
}

/**
 * For `expect.extend({ toMatchGolden })`. Baselines are in `__golden__/TEST-FILE/` beside the test file. Without a
 * name, a picture takes its test's, with a number from the second on. For a canvas in a browser, await it.
 */
export function toMatchGolden(
  this: unknown,
  subject: BrowserSubject,
  first?: NameOrOptions,
  second?: GoldenOptions,
): Promise<MatcherResult>;
export function toMatchGolden(
  this: unknown,
  subject: unknown,
  first?: NameOrOptions,
  second?: GoldenOptions,
): MatcherResult;
export function toMatchGolden(
  this: unknown,
  subject: unknown,
  first?: NameOrOptions,
  second?: GoldenOptions,
): MatcherResult | Promise<MatcherResult> {
  const state = this as MatcherState;
  const testInfo = currentTestInfo();
  const { isNot, testPath = testInfo === undefined ? '' : testFileOf(testInfo), soft = false } = state;
  if (isNot) throw new Error('toMatchGolden cannot be used with .not.');
  const [given, options = {}] = nameAndOptions(first, second);
  checkOptions(options, isRemote(subject));
  if (testInfo?.project.ignoreSnapshots) {
    testInfo.annotations.push({
      type: 'exact-gl',
      description: 'A picture was not compared, as ignoreSnapshots is set.',
    });
    return { pass: true, message: () => '' };
  }
  if (testInfo !== undefined) void listUnusedOnce(testInfo);
  const name = given ?? nameUnderOtherRunner(state);

  const attempt = currentAttempt();
  const pollKey = state.assertion ?? attempt ?? state;
  const call: AssertionSite = {
    dir: baselineFolderOf(testPath),
    out: stemIn(DEFAULTS.out, relative('', testPath).replaceAll('\\', '/')),
    howToUpdate: 'run with -u',
    attempt,
    pollTry: pollTryOf(state, pollKey),
    ...(testInfo && { ...playwrightSite(testInfo, true), timeout: state.timeout }),
  };
  const outcome =
    name === undefined ? compareUnnamed(subject, options, call, soft) : compareSubject(subject, name, options, call);
  return whenDone(outcome, ({ failure }) => {
    if (failure === undefined) polls.delete(pollKey);
    return { pass: failure === undefined, message: () => failure ?? '' };
  });
}
