// Turns what a check's process printed into counts: { passed, failed, report }. The report is shown on failure.
import { stripVTControlCharacters } from 'node:util';

/** @typedef {{ status: number | string, stdout: string, stderr: string }} Ending A signal's name is a status too. */

/** Printed before each test file's output. */
export const NEXT_FILE = '\n--- next test file ---\n';

/**
 * A linter or the compiler: one check.
 * @param {Ending} ending
 */
export function judgeStatus({ status, stdout, stderr }) {
  return { passed: Number(status === 0), failed: Number(status !== 0), report: stdout + stderr };
}

/**
 * One test file. uvu exits with 0 when a hook throws, when a test throws a string, when `run()` is missing and when a
 * top-level await never settles, so its closing lines decide. `only` and `skip` fail too, since they drop tests.
 * @param {Ending} ending
 */
export function judgeUvu({ status, stdout, stderr }) {
  const closing = /Total: +(\d+)\s+Passed: +(\d+)\s+Skipped: +(\d+)/g;
  const [total, passed, skipped] = [...stripVTControlCharacters(stdout).matchAll(closing)]
    .at(-1)
    ?.slice(1)
    .map(Number) ?? [0, 0, 0];
  const failed = Math.max(total - passed + skipped, Number(status !== 0 || total === 0));
  const summary = total === 0 ? 'No test ran.' : `${passed} of ${total + skipped} tests passed.`;
  return { passed, failed, report: `${stdout}${stderr}${summary} Exit status: ${status}.` };
}

/**
 * `exact-gl conformance --json`: one check a case. The catalogue is made for this reference, so a skip fails.
 * @param {Ending} ending
 */
export function judgeCatalogue({ status, stdout, stderr }) {
  /** @type {{ cases?: { name: string, verdict: string, reason?: string }[], error?: { message: string } }} */
  let result;
  try {
    result = JSON.parse(stdout);
  } catch {
    return { passed: 0, failed: 1, report: stdout + stderr };
  }
  const { cases = [], error } = result;
  const failures = cases.filter(({ verdict }) => verdict !== 'exact' && verdict !== 'allowed');
  return {
    passed: cases.length - failures.length,
    failed: Math.max(failures.length, Number(status !== 0 || cases.length === 0)),
    report: error?.message ?? failures.map(({ name, verdict, reason }) => `${name}: ${verdict}: ${reason}`).join('\n'),
  };
}
