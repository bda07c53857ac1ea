// The test runner that this process belongs to, if it is Vitest, Jest or Playwright Test.
import { playwrightAttempt, playwrightSnapshotMode } from '../playwright/runner.ts';
import { followJest, jestSnapshotMode, runningJestAttempt } from './jest.ts';
import { type Attempt, run, type SnapshotMode } from './run.ts';
import { followVitest, soleVitestAttempt, vitestSnapshotMode } from './vitest.ts';

// On import, since a file whose tests no longer take any picture has unused baselines too.
followVitest();
followJest();

/** The attempt that the caller belongs to. Undefined outside a test, and under any other runner. */
export function currentAttempt(): Attempt | undefined {
  return run.attempts.getStore() ?? soleVitestAttempt() ?? runningJestAttempt() ?? playwrightAttempt();
}

export function snapshotMode(): SnapshotMode | undefined {
  return vitestSnapshotMode() ?? jestSnapshotMode() ?? playwrightSnapshotMode();
}
