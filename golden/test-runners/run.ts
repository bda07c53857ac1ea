// What is known of a run of tests, in terms that are the same for every test runner.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { VerifyOptions } from '../store/verify.ts';

/** The mode of a runner's own snapshots, which `-u` sets to `all` and `--ci` to `none`. */
export type SnapshotMode = 'all' | 'new' | 'none';

export interface TestCase {
  /** The names of its suites and its own, joined by spaces. */
  readonly title: string;
  /** The tests of its file that have this title, itself among them, in the order of their declarations. */
  readonly sameTitle: TestCase[];
  /** Whether it ran to its end without an error. */
  hasPassed(): boolean;
  /** What its pictures are called, once it has taken one without a name. */
  stem?: string;
  attempt?: Attempt;
}

/** One run of a test with its `beforeEach` and `afterEach` hooks. A retry or a repeat is another. */
export interface Attempt {
  readonly test: TestCase;
  /** The runner's own count of attempts, if we were not told when this one began. */
  readonly round: string | undefined;
  isOver: boolean;
  /** How many pictures without a name it has numbered. */
  pictures: number;
  /** The places in the source from which it took them. */
  readonly callers: Set<string | undefined>;
  /** Its last call, if that threw. */
  failedCall?: { caller: string | undefined; number: number; errorCount?: number };
}

/** One `expect.poll`, `vi.waitFor` or `vi.waitUntil`, which calls the same code until it passes. */
export interface Poll {
  /** The numbers of the pictures that its code takes. */
  readonly numbers: number[];
  /** Whether a baseline would have been written outside a poll. */
  wantsToWrite: boolean;
}

export interface PollTry {
  readonly poll: Poll;
  readonly isLast: boolean;
  /** The try of the poll around this one. */
  readonly outer: PollTry | undefined;
  /** How many pictures without a name it has taken. */
  pictures: number;
}

/** What has become of one baseline in this run. */
export interface BaselineUse {
  readonly name: string;
  hasPassed: boolean;
  /** What a comparison that failed was allowed to write. */
  failedUnder?: VerifyOptions['write'];
  /** A hash of the picture of a poll's latest try. */
  polledPicture?: string;
}

interface Run {
  /** These two follow a test through its awaits and timers, and so tell concurrent tests apart. */
  readonly attempts: AsyncLocalStorage<Attempt>;
  readonly pollTries: AsyncLocalStorage<PollTry>;
  /** By the runner's own object for the test. */
  readonly tests: WeakMap<object, TestCase>;
  /** By the folded, absolute path without its extension. */
  readonly baselines: Map<string, BaselineUse>;
  /** What our hooks have been added to. */
  readonly hooked: WeakSet<object>;
}

/** Kept on the global object, since a test can make its runner load this module again. */
export const run = ((globalThis as Record<symbol, Run | undefined>)[Symbol.for('exact-gl.testRun')] ??= {
  attempts: new AsyncLocalStorage(),
  pollTries: new AsyncLocalStorage(),
  tests: new WeakMap(),
  baselines: new Map(),
  hooked: new WeakSet(),
});

/** Vitest puts " > " between a suite and its test, and Jest a space. */
export const titleOf = (fullName: string): string => fullName.replace(/ > |[\\/]/g, ' ');

/** Takes all the tests of a file, in order. Those that are known already stay as they are. */
export function addTests(declared: { key: object; fullName: string; hasPassed(): boolean }[]): TestCase[] {
  const byTitle = new Map<string, TestCase[]>();
  return declared.map(({ key, fullName, hasPassed }) => {
    const title = titleOf(fullName);
    const sameTitle = byTitle.get(title) ?? [];
    const test = run.tests.get(key) ?? { title, sameTitle, hasPassed };
    byTitle.set(title, sameTitle);
    sameTitle.push(test);
    run.tests.set(key, test);
    return test;
  });
}

export function beginAttempt(test: TestCase, round?: string): Attempt {
  return (test.attempt = { test, round, isOver: false, pictures: 0, callers: new Set() });
}

/** The attempt in progress. Where no hook announces attempts, a new `round` shows that another has begun. */
export function attemptAt(test: TestCase, round: string): Attempt {
  const { attempt } = test;
  return attempt !== undefined && (attempt.round ?? round) === round ? attempt : beginAttempt(test, round);
}

/** The try and those of the polls around it. */
export function withOuterTries(pollTry: PollTry | undefined): PollTry[] {
  return pollTry === undefined ? [] : [pollTry, ...withOuterTries(pollTry.outer)];
}
