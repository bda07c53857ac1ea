// The matcher for Vitest and Jest.
import { relative } from 'node:path';
import { stemIn } from '../../support/files/names.ts';
import {
  type AssertionSite,
  checkOptions,
  compare,
  DEFAULTS,
  type GoldenOptions,
  type Outcome,
  writePolicy,
} from './assert.ts';
import { currentAttempt, snapshotMode } from './index.ts';
import { GIVE_A_NAME, nextNumber, numberOfCall, pictureName } from './naming.ts';
import { type Attempt, type Poll, type PollTry, run, titleOf } from './run.ts';
import { baselineFolderOf, markAsNamedAfterTest } from './unused.ts';

/** The part of a matcher's `this` that is used here. The last three are Vitest's. */
interface MatcherState {
  isNot?: boolean;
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

/** The line of the user's code that called the matcher. */
function callerOfMatcher(): string | undefined {
  const trace: { stack?: string } = {};
  Error.captureStackTrace(trace, toMatchGolden);
  return trace.stack?.split('\n').find((frame) => /:\d+:\d+/.test(frame) && !/node_modules|node:/.test(frame));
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

function compareUnnamed(subject: unknown, options: GoldenOptions, call: AssertionSite, isSoft: boolean): Outcome {
  const attempt = requireRunning(call.attempt);
  const isPlain = call.pollTry === undefined && !isSoft;
  const caller = isPlain ? callerOfMatcher() : undefined;
  const number = isPlain ? numberOfCall(attempt, caller) : nextNumber(attempt, call.pollTry);
  if (isPlain) attempt.failedCall = { caller, number };
  const name = pictureName(attempt.test, number, options.dir ?? call.dir, writePolicy(options) === 'all');
  const outcome = compare(subject, name, options, call);
  if (outcome.failure === undefined) attempt.failedCall = undefined;
  if (outcome.written !== undefined) markAsNamedAfterTest(outcome.written, name);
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

/**
 * For `expect.extend({ toMatchGolden })`. Baselines are in `__golden__/TEST-FILE/` beside the test file. Without a
 * name, a picture takes its test's, with a number from the second on.
 */
export function toMatchGolden(
  this: unknown,
  subject: unknown,
  first?: string | GoldenOptions,
  second?: GoldenOptions,
): { pass: boolean; message(): string } {
  const state = this as MatcherState;
  const { isNot, testPath = '', soft = false } = state;
  if (isNot) throw new Error('toMatchGolden cannot be used with .not.');
  const [given, options = {}] = typeof first === 'object' ? [undefined, first] : [first, second];
  checkOptions(options);
  const name = given ?? nameUnderOtherRunner(state);

  const attempt = currentAttempt();
  const pollKey = state.assertion ?? attempt ?? state;
  const call: AssertionSite = {
    dir: baselineFolderOf(testPath),
    out: stemIn(DEFAULTS.out, relative('', testPath).replaceAll('\\', '/')),
    howToUpdate: 'run with -u',
    attempt,
    pollTry: pollTryOf(state, pollKey),
  };
  const { failure } =
    name === undefined ? compareUnnamed(subject, options, call, soft) : compare(subject, name, options, call);
  if (failure === undefined) polls.delete(pollKey);
  return { pass: failure === undefined, message: () => failure ?? '' };
}
