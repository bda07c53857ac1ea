// Follows a run of Playwright Test. Its matchers are not told which test they are in, so this asks the user's own copy
// of Playwright, which is the program of the process.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { type Attempt, beginAttempt, run, type SnapshotMode, type TestCase, titleOf } from '../test-runners/run.ts';

interface Step {
  title: string;
  category: string;
  steps: Step[];
  endWallTime?: number;
}

/** Playwright makes one for each attempt at a test. The members with an underscore are not public, and may be missing. */
export interface TestInfo {
  testId: string;
  /** The test file, from `config.rootDir`, then the names of its groups and its own. */
  titlePath: string[];
  retry: number;
  timeout: number;
  outputDir: string;
  errors: unknown[];
  annotations: { type: string; description?: string }[];
  attachments: { name: string; contentType: string; path?: string }[];
  config: { rootDir: string; updateSnapshots: string; projects: { outputDir: string }[] };
  project: { ignoreSnapshots?: boolean };
  setTimeout(milliseconds: number): void;
  _steps?: Step[];
  _parentStep?(): Step | undefined;
  _currentHookType?(): string | undefined;
}

const WORKER_PROGRAM = /[\\/]playwright[\\/]lib[\\/]/;

export const requirePlaywright = (path: string): unknown => createRequire(process.argv[1])(`playwright/${path}`);

/** Undefined outside a test, and under any other runner. */
export function currentTestInfo(): TestInfo | undefined {
  if (process.env.TEST_WORKER_INDEX === undefined || !WORKER_PROGRAM.test(process.argv[1] ?? '')) return undefined;
  const { test } = requirePlaywright('test') as { test: { info(): TestInfo } };
  try {
    return test.info();
  } catch {
    // That is how it says that no test is running.
    return undefined;
  }
}

export const testFileOf = ({ config, titlePath }: TestInfo): string => resolve(config.rootDir, titlePath[0]);

/** Playwright refuses two tests of one title in a file. */
export function testCaseOf(titlePath: string[]): TestCase {
  const test: TestCase = { title: titleOf(titlePath.slice(1).join(' ')), sameTitle: [], hasPassed: () => false };
  test.sameTitle.push(test);
  return test;
}

/** In `beforeAll` and `afterAll` there is none: Playwright names whichever test this worker happens to run next. */
export function playwrightAttempt(): Attempt | undefined {
  const info = currentTestInfo();
  if (info === undefined || info._currentHookType?.()?.endsWith('All')) return undefined;
  if (!run.tests.has(info)) {
    const test = testCaseOf(info.titlePath);
    Object.defineProperty(beginAttempt(test), 'isOver', { get: () => currentTestInfo() !== info });
    run.tests.set(info, test);
  }
  return run.tests.get(info)!.attempt;
}

/** A bare `-u` is `changed`. */
export function playwrightSnapshotMode(): SnapshotMode | undefined {
  const mode = currentTestInfo()?.config.updateSnapshots;
  if (mode === undefined || mode === 'none') return mode;
  return mode === 'all' || mode === 'changed' ? 'all' : 'new';
}

/** From the outermost step to the wanted one. Empty if it is not among them. */
function pathTo(wanted: Step | undefined, steps: Step[]): Step[] {
  for (const step of steps.toReversed()) {
    const below = step === wanted ? [] : pathTo(wanted, step.steps);
    if (step === wanted || below.length > 0) return [step, ...below];
  }
  return [];
}

/** The title of an assertion that runs once. One with a message of the user's cannot be told from a poll. */
const PLAIN_ASSERTION = /^Expect "(?!poll |.*toPass")/;

/** The `expect.poll` or `toPass` that the caller is in. A matcher is itself a step, which is passed over. */
export function enclosingPoll(info: TestInfo, isMatcher: boolean): Step | undefined {
  const path = pathTo(info._parentStep?.(), info._steps ?? []).slice(0, isMatcher ? -1 : undefined);
  return path.find(({ category, title }) => category === 'expect' && !PLAIN_ASSERTION.test(title));
}
