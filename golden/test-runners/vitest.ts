// Follows a run of Vitest. A matcher is told too little: among concurrent tests, the global `expect` names whichever
// began last, and nothing says that a file has ended. The package cannot import Vitest, so it uses Vitest's globals.
import {
  addTests,
  type Attempt,
  attemptAt,
  beginAttempt,
  type Poll,
  run,
  type SnapshotMode,
  type TestCase,
} from './run.ts';
import { listUnused } from './unused.ts';

/** A test, a suite or a file. */
interface Task {
  type: string;
  name: string;
  file: Task & { filepath: string };
  suite?: Task;
  tasks?: Task[];
  concurrent?: boolean;
  /** Set by `test.fails`, which passes by stopping early. */
  fails?: boolean;
  result?: { state: string; retryCount?: number; repeatCount?: number; errors?: unknown[] };
}

type SuiteListener = (suite: Task) => Promise<void>;
type AroundEach = (runTest: () => Promise<void>, context: { task: Task }) => Promise<void>;
type Wait = (callback: () => unknown, options?: unknown) => Promise<unknown>;

interface TestRunnerClass {
  prototype: { onBeforeRunSuite: SuiteListener; onAfterRunSuite: SuiteListener };
  getSuiteHooks(suite: Task): { aroundEach: AroundEach[] };
}

const globals = globalThis as {
  /** The exports of `vitest`. `TestRunner` and `aroundEach` came with version 4.1. */
  __vitest_index__?: { vi: { waitFor: Wait; waitUntil: Wait }; TestRunner?: TestRunnerClass };
  __vitest_worker__?: { current?: Task; config: { snapshotOptions: { updateSnapshot: SnapshotMode } } };
};

const descendantsOf = ({ tasks = [] }: Task): Task[] => tasks.flatMap((task) => [task, ...descendantsOf(task)]);

/** From the outermost suite to the task. */
const lineageOf = (task: Task | undefined): Task[] =>
  task === undefined || task === task.file ? [] : [...lineageOf(task.suite), task];

function testsOf(file: Task): TestCase[] {
  const tests = descendantsOf(file).filter(({ type }) => type === 'test');
  return addTests(
    tests.map((task) => ({
      key: task,
      fullName: lineageOf(task)
        .map(({ name }) => name)
        .join(' > '),
      hasPassed: () => task.result?.state === 'pass' && !task.fails,
    })),
  );
}

function testOf(task: Task): TestCase {
  if (!run.tests.has(task)) testsOf(task.file);
  return run.tests.get(task)!;
}

const followAttempt: AroundEach = async (runTest, { task }) => {
  const attempt = beginAttempt(testOf(task));
  await run.attempts.run(attempt, runTest).finally(() => (attempt.isOver = true));
};

/** Hooks that an import added would serve one file, and without isolation a worker imports a package only once. */
function followFiles(TestRunner: TestRunnerClass): void {
  const { prototype } = TestRunner;
  const { onBeforeRunSuite, onAfterRunSuite } = prototype;
  const finished = new Set<string>();
  prototype.onBeforeRunSuite = function (suite) {
    // A file that failed to load has no hooks.
    if (suite === suite.file && suite.result === undefined) {
      // In watch mode a worker can meet a file again, and that is a new run.
      if (finished.has(suite.file.filepath)) for (const record of [finished, run.baselines]) record.clear();
      TestRunner.getSuiteHooks(suite).aroundEach.unshift(followAttempt);
    }
    return onBeforeRunSuite.call(this, suite);
  };
  prototype.onAfterRunSuite = function (suite) {
    if (suite === suite.file) {
      const suites = [suite, ...descendantsOf(suite)].filter(({ type }) => type === 'suite');
      const hasFailedHook = suites.some(({ result }) => result?.errors !== undefined);
      finished.add(suite.file.filepath);
      listUnused(suite.file.filepath, testsOf(suite), hasFailedHook);
    }
    return onAfterRunSuite.call(this, suite);
  };
}

/**
 * Lets an assertion know which try of a wait it is in. `expect.poll` tries once more when its time is up, and only that
 * try may write a baseline. With `addsLastTry` a wait does the same, if a baseline is waiting to be written.
 */
function followed(wait: Wait, addsLastTry: boolean): Wait {
  return (callback, options) => {
    const poll: Poll = { numbers: [], wantsToWrite: false };
    const outer = run.pollTries.getStore();
    const tryOnce = (isLast: boolean): unknown => run.pollTries.run({ poll, isLast, outer, pictures: 0 }, callback);
    return wait(() => tryOnce(false), options).catch((error: unknown) => {
      if (addsLastTry && poll.wantsToWrite) return tryOnce(true);
      throw error;
    });
  };
}

export function followVitest(): void {
  const vitest = globals.__vitest_index__;
  if (vitest === undefined || run.hooked.has(vitest)) return;
  run.hooked.add(vitest);
  const { vi, TestRunner } = vitest;
  vi.waitFor = followed(vi.waitFor, true);
  // This one ends at its first error, and so has had no time to wait.
  vi.waitUntil = followed(vi.waitUntil, false);
  if (TestRunner !== undefined) followFiles(TestRunner);
}

/** For a call that no attempt's context has reached. It is known only while one test runs alone. */
export function soleVitestAttempt(): Attempt | undefined {
  const task = globals.__vitest_worker__?.current;
  if (task?.type !== 'test' || lineageOf(task).some(({ concurrent }) => concurrent)) return undefined;
  return attemptAt(testOf(task), `${task.result?.repeatCount} ${task.result?.retryCount}`);
}

export function vitestSnapshotMode(): SnapshotMode | undefined {
  return globals.__vitest_worker__?.config.snapshotOptions.updateSnapshot;
}
