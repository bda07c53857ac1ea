// The assertion, for any test runner.
import { AssertionError } from 'node:assert';
import { isRemote } from '../../scene/browser/host/remote.ts';
import { currentTestInfo } from '../playwright/runner.ts';
import { playwrightSite } from '../playwright/site.ts';
import { type BrowserSubject, captureOf, type GoldenSubject } from '../store/capture.ts';
import { type AssertionSite, checkOptions, compare, DEFAULTS, type GoldenOptions, type Outcome } from './compare.ts';
import { currentAttempt } from './index.ts';
import { compareRemote } from './remote.ts';
import { run } from './run.ts';

/** Only a canvas in a browser makes the caller wait. */
export function compareSubject(
  subject: unknown,
  name: string,
  options: GoldenOptions,
  call: AssertionSite,
): Outcome | Promise<Outcome> {
  return isRemote(subject)
    ? compareRemote(subject, name, options, call)
    : compare(() => captureOf(subject), name, options, call);
}

export function whenDone<Result>(
  outcome: Outcome | Promise<Outcome>,
  next: (outcome: Outcome) => Result,
): Result | Promise<Result> {
  return outcome instanceof Promise ? outcome.then(next) : next(outcome);
}

/**
 * Throws unless the picture equals the baseline `DIR/NAME.png`, where `dir` is by default `__golden__` in the working
 * folder. A missing baseline is written, unless the environment variable `CI` is set. For a canvas in a browser, await it.
 */
export function assertGolden(subject: BrowserSubject, name: string, options?: GoldenOptions): Promise<void>;
export function assertGolden(subject: GoldenSubject, name: string, options?: GoldenOptions): void;
export function assertGolden(subject: unknown, name: string, options: GoldenOptions = {}): void | Promise<void> {
  checkOptions(options, isRemote(subject));
  const testInfo = currentTestInfo();
  const outcome = compareSubject(subject, name, options, {
    ...DEFAULTS,
    howToUpdate: 'run with EXACT_GL_UPDATE=1',
    attempt: currentAttempt(),
    pollTry: run.pollTries.getStore(),
    ...(testInfo && playwrightSite(testInfo, false)),
  });
  const stackStartFn = outcome instanceof Promise ? undefined : assertGolden;
  return whenDone(outcome, ({ failure }) => {
    if (failure !== undefined) throw new AssertionError({ message: failure, stackStartFn });
  });
}
