// Follows a run of Jest, through what `expect` and its default runner, jest-circus, keep on the global object.
import { addTests, type Attempt, attemptAt, beginAttempt, run, type SnapshotMode, type TestCase } from './run.ts';
import { listUnused } from './unused.ts';

interface Block {
  type: 'describeBlock';
  name: string;
  parent?: Block;
  children: (Block | Test)[];
}

interface Test {
  type: 'test';
  name: string;
  parent: Block;
  fn: (...args: unknown[]) => unknown;
  concurrent: boolean;
  /** Set by `test.failing`, which passes by stopping early. */
  failing: boolean;
  invocations: number;
  status: string | null;
  errors: unknown[];
}

interface CircusState {
  rootDescribeBlock: Block;
  currentlyRunningTest: Test | null;
  hasStarted: boolean;
  /** Those of `afterAll` hooks are among them. */
  unhandledErrors: unknown[];
}

interface ExpectState {
  testPath?: string;
  snapshotState?: { _updateSnapshot?: SnapshotMode };
  /** These two follow a test through its awaits. Older versions have only the second. */
  currentTestIdentity?(): Test | undefined;
  currentConcurrentTestName?(): string | undefined;
}

type EventHandler = (event: { name: string; test?: Test }, state: CircusState) => void;

const globals = globalThis as Record<symbol, unknown>;

function expectState(): ExpectState {
  return (globals[Symbol.for('$$jest-matchers-object')] as { state?: ExpectState } | undefined)?.state ?? {};
}

function circusState(): CircusState | undefined {
  const symbols = Object.getOwnPropertySymbols(globals).filter((key) => key.description === 'JEST_STATE_SYMBOL');
  return symbols.map((key) => globals[key] as CircusState).find(({ hasStarted }) => hasStarted);
}

const testsIn = (node: Block | Test): Test[] => (node.type === 'test' ? [node] : node.children.flatMap(testsIn));

/** The root block's name is left out. */
const namesOf = ({ name, parent }: Block | Test): string[] => (parent === undefined ? [] : [...namesOf(parent), name]);

function testsOf({ rootDescribeBlock }: CircusState): TestCase[] {
  return addTests(
    testsIn(rootDescribeBlock).map((test) => ({
      key: test,
      fullName: namesOf(test).join(' '),
      hasPassed: () => test.status === 'done' && test.errors.length === 0 && !test.failing,
    })),
  );
}

/** Jest's own context is the same for each attempt, so one that timed out and goes on would pass for the next. */
function giveContext(test: Test): void {
  // Jest looks at the function's length and kind, which a proxy keeps.
  test.fn = new Proxy(test.fn, {
    apply: (fn, self, args: unknown[]) => run.attempts.run(run.tests.get(test)!.attempt!, () => fn.apply(self, args)),
  });
}

const handleEvent: EventHandler = ({ name, test }, state) => {
  const known = test && run.tests.get(test);
  if (name === 'run_start') {
    // `--randomize` has not yet shuffled them.
    testsOf(state);
    testsIn(state.rootDescribeBlock).forEach(giveContext);
  } else if (name === 'test_start' && known !== undefined) beginAttempt(known);
  else if (name === 'test_done' && known?.attempt !== undefined) known.attempt.isOver = true;
  else if (name === 'run_finish') listUnused(expectState().testPath!, testsOf(state), state.unhandledErrors.length > 0);
};

/** The list of handlers came with Jest 30. */
export function followJest(): void {
  const handlers = globals[Symbol.for('EVENT_HANDLERS')] as EventHandler[] | undefined;
  if (handlers === undefined || run.hooked.has(handlers)) return;
  run.hooked.add(handlers);
  handlers.push(handleEvent);
}

function runningTest({ rootDescribeBlock, currentlyRunningTest }: CircusState): Test | undefined {
  const { currentTestIdentity, currentConcurrentTestName } = expectState();
  const identity = currentTestIdentity?.();
  if (identity !== undefined) return identity;
  const name = currentConcurrentTestName?.();
  const named = testsIn(rootDescribeBlock).filter((test) => test.concurrent && namesOf(test).join(' ') === name);
  if (named.length > 0) return named.length === 1 ? named[0] : undefined;
  return currentlyRunningTest?.concurrent === false ? currentlyRunningTest : undefined;
}

/** For a call that no attempt's context has reached, such as one in a hook. */
export function runningJestAttempt(): Attempt | undefined {
  const state = circusState();
  const test = state && runningTest(state);
  if (state === undefined || test === undefined) return undefined;
  if (!run.tests.has(test)) testsOf(state);
  // Jest 29 starts a concurrent test before it counts the invocation.
  return attemptAt(run.tests.get(test)!, String(Math.max(test.invocations, 1)));
}

export function jestSnapshotMode(): SnapshotMode | undefined {
  return expectState().snapshotState?._updateSnapshot;
}
