// What an assertion does differently in Playwright Test.
import { join } from 'node:path';
import type { AssertionSite } from '../test-runners/compare.ts';
import { nextNumber } from '../test-runners/naming.ts';
import type { Attempt, Poll } from '../test-runners/run.ts';
import { enclosingPoll, type TestInfo } from './runner.ts';

/** By the poll's step. */
const polls = new WeakMap<object, Poll>();
const numbersByCallers = new WeakMap<Poll, Map<string, number>>();

export function playwrightSite(testInfo: TestInfo, isMatcher: boolean): Partial<AssertionSite> {
  const step = enclosingPoll(testInfo, isMatcher);
  if (step !== undefined && !polls.has(step)) polls.set(step, { numbers: [], wantsToWrite: false });
  return {
    testInfo,
    // Projects and retries run side by side, and each has a folder of its own.
    out: join(testInfo.outputDir, 'golden'),
    howToUpdate: 'run with -u',
    replacesTolerated: testInfo.config.updateSnapshots === 'all',
    // No try of Playwright's is known to be the last.
    pollTry: step && { poll: polls.get(step)!, isLast: false, outer: undefined, pictures: 0 },
    isAbandoned: () => step?.endWallTime !== undefined,
  };
}

/** Nothing marks where a try of a poll begins, so a picture is known by the lines that ask for it. */
export function numberInPoll(attempt: Attempt, poll: Poll, callers: string[]): number {
  const numbers = numbersByCallers.get(poll) ?? new Map<string, number>();
  // Whether a caller is marked as awaiting depends on timing.
  const key = callers.map((line) => /[^\s(]*:\d+:\d+/.exec(line)![0]).join();
  const number = numbers.get(key) ?? nextNumber(attempt, undefined);
  numbersByCallers.set(poll, numbers.set(key, number));
  return number;
}
