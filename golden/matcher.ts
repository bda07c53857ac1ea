// The matcher for Vitest and Jest.
import { basename, dirname, join, relative } from 'node:path';
import { DEFAULTS, findFailure, type GoldenOptions } from './assert.ts';
import { stemIn } from './names.ts';

/** The part of a matcher's `this` that is used here. */
interface MatcherState {
  isNot?: boolean;
  testPath?: string;
  /** Counts up within one attempt at a test. */
  assertionCalls: number;
  currentTestName?: string;
  /** Jest's name for a test that runs beside others. */
  currentConcurrentTestName?(): string | undefined;
  snapshotState?: { _updateSnapshot?: keyof typeof WRITE };
}

/** For adding the matcher to the types of `expect`. */
export interface GoldenMatchers<Result = void> {
  toMatchGolden(name?: string, options?: GoldenOptions): Result;
  toMatchGolden(options: GoldenOptions): Result;
}

/** By the mode of the runner's own snapshots, which `-u` sets to `all` and `--ci` to `none`. */
const WRITE = { all: 'all', new: 'missing', none: 'none' } as const;

/** For each test, how many pictures without a name have passed, and when the last one did. */
const progress = new Map<string, { passed: number; assertionCalls: number }>();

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
  const { isNot, testPath = '', assertionCalls, snapshotState } = state;
  if (isNot) throw new Error('toMatchGolden cannot be used with .not.');
  const [given, options = {}] = typeof first === 'object' ? [undefined, first] : [first, second];

  // Vitest puts " > " between a suite and its test, and Jest a space.
  const test = (state.currentConcurrentTestName?.() ?? state.currentTestName)?.replace(/ > |[\\/]/g, ' ');
  const key = `${testPath} ${test}`;
  const before = progress.get(key);
  // A test that is tried again starts from its first picture. Counting on would write a new baseline, and pass.
  const passed = before !== undefined && before.assertionCalls < assertionCalls ? before.passed : 0;
  const name = given ?? (passed === 0 ? test : `${test} ${passed + 1}`);

  const failure = findFailure(subject, name!, options, {
    dir: join(relative('', dirname(testPath)), DEFAULTS.dir, basename(testPath)),
    out: stemIn(DEFAULTS.out, relative('', testPath).replaceAll('\\', '/')),
    write: WRITE[snapshotState?._updateSnapshot ?? 'new'],
    howToUpdate: 'run with -u',
  });
  if (given === undefined) progress.set(key, { passed: passed + Number(failure === undefined), assertionCalls });
  return { pass: failure === undefined, message: () => failure ?? '' };
}
