// What the workers of one run of Playwright Test know together. Projects, retries and repeats use the same baselines from
// different processes, and only the first of them may write one.
import { hash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWholeFile } from '../../support/files/write-file.ts';
import type { BaselineUse } from '../test-runners/run.ts';
import type { TestInfo } from './runner.ts';

/** A lock is held for one comparison, so an older one belongs to a worker that was killed. */
const STALE_LOCK_MS = 60_000;
const LOCK_RETRY_MS = 10;

interface SharedUse {
  use: BaselineUse;
  /** For each attempt at a test that has used the baseline, a number that only that very attempt has. */
  attempts: Record<string, string>;
}

const TOKEN = Symbol.for('exact-gl.attemptToken');

/** Playwright empties its output folder before a run. A worker's parent is the runner. */
function fileFor({ config }: TestInfo, key: string): string {
  const folder = join(config.projects[0].outputDir, `.exact-gl-${process.ppid}`);
  mkdirSync(folder, { recursive: true });
  return join(folder, hash('sha256', key).slice(0, 32));
}

/** Only one process succeeds in making a file. */
function createOnce(file: string): boolean {
  try {
    writeFileSync(file, '', { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

export const isFirstInRun = (info: TestInfo, key: string): boolean => createOnce(fileFor(info, key));

function locked<Result>(lock: string, body: () => Result): Result {
  while (!createOnce(lock)) {
    const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - since > STALE_LOCK_MS) rmSync(lock, { force: true });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOCK_RETRY_MS);
  }
  try {
    return body();
  } finally {
    rmSync(lock, { force: true });
  }
}

/** While `body` runs, no other worker touches this baseline. What it notes in the use is kept for them. */
export function withSharedUse<Result>(
  info: TestInfo,
  key: string,
  unused: BaselineUse,
  body: (use: BaselineUse) => Result,
): Result {
  const file = fileFor(info, key);
  const attempt = `${info.testId} ${info.retry}`;
  const token = ((info as { [TOKEN]?: string })[TOKEN] ??= randomUUID());
  return locked(`${file}.lock`, () => {
    const stored = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as SharedUse) : undefined;
    // In watch mode and in the UI, one runner makes many runs. An attempt that comes again begins the next.
    const isOfThisRun = stored !== undefined && (stored.attempts[attempt] ?? token) === token;
    const shared = isOfThisRun ? stored : { use: unused, attempts: {} };
    try {
      return body(shared.use);
    } finally {
      writeWholeFile(file, JSON.stringify({ use: shared.use, attempts: { ...shared.attempts, [attempt]: token } }));
    }
  });
}
