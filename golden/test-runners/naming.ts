// Names a picture after its test, so that the test's n-th picture is the same file in every attempt and every run.
import { existsSync } from 'node:fs';
import { locateBaseline } from '../store/store.ts';
import type { Attempt, PollTry, TestCase } from './run.ts';

export const GIVE_A_NAME = "Give the picture a name, as in toMatchGolden('dawn').";

/** Of tests with one title, the second declared is `TITLE (2)`, whichever of them run and in whatever order. */
function chooseStem(test: TestCase, dir: string, isUpdating: boolean): string {
  const { title, sameTitle } = test;
  const earlier = sameTitle.slice(0, sameTitle.indexOf(test));
  if (earlier.length === 0) return title;
  const own = `${title} (${earlier.length + 1})`;
  const isStored = (name: string): boolean => existsSync(locateBaseline(dir, name));
  if (isStored(own) || !isStored(title) || sameTitle.some(({ stem }) => stem === title)) return own;
  // A stored file with the bare title belongs to the first of them that takes a picture.
  if (earlier.every((other) => other.hasPassed())) return title;
  if (isUpdating) return own;
  throw new Error(
    `Several tests are called "${title}", and an earlier one has not passed, so ${locateBaseline(dir, title)} could ` +
      'belong to either. Give the tests different names, or run with -u to store a baseline for this one.',
  );
}

/** Each try of a poll gets the numbers that the first got. */
export function nextNumber(attempt: Attempt, pollTry: PollTry | undefined): number {
  if (pollTry === undefined) return ++attempt.pictures;
  return (pollTry.poll.numbers[pollTry.pictures++] ??= nextNumber(attempt, pollTry.outer));
}

/** A test that goes on after a call has thrown has caught the error, and may be polling in a way of its own. */
export function numberOfCall(attempt: Attempt, caller: string | undefined): number {
  const { failedCall, callers } = attempt;
  if (failedCall !== undefined && failedCall.caller === caller) return failedCall.number;
  if (failedCall !== undefined && callers.has(caller)) {
    throw new Error(`This call is repeated after a failure, so it could mean a new picture or an old. ${GIVE_A_NAME}`);
  }
  callers.add(caller);
  return nextNumber(attempt, undefined);
}

export function pictureName(test: TestCase, number: number, dir: string, isUpdating: boolean): string {
  test.stem ??= chooseStem(test, dir, isUpdating);
  return number === 1 ? test.stem : `${test.stem} ${number}`;
}
