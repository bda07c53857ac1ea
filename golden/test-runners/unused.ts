// Lists the matcher's baselines that no test uses, when a test file has run.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { writeWholeFile } from '../../support/files/write-file.ts';
import { textIn, withText } from '../../support/image/png-structure.ts';
import { messageOf } from '../../support/messages.ts';
import { caseFolded, stemOf, unusedBaselines } from '../store/store.ts';
import { run, type TestCase } from './run.ts';

export const GOLDEN_FOLDER = '__golden__';
/** Of the text in a baseline that says that it was named after a test. */
const KEYWORD = 'exact-gl test';
/** What follows a test's title in the names of its pictures. */
const NUMBERS = /^( \(\d+\))?( \d+)?$/;
const TEST_FILE = /(\.(test|spec)|__tests__[\\/].*)\.[cm]?[jt]sx?$/;

export function baselineFolderOf(testPath: string): string {
  return join(relative('', dirname(testPath)), GOLDEN_FOLDER, basename(testPath));
}

/** A test that did not run could have given any name. This mark shows that a file does not have a given one. */
export function markAsNamedAfterTest(baseline: string, name: string): void {
  writeWholeFile(baseline, withText(readFileSync(baseline), KEYWORD, name));
}

/** Undefined if the file has no mark, cannot be read, or has been renamed since. */
function markedName(dir: string, file: string): string | undefined {
  try {
    const name = textIn(readFileSync(file), KEYWORD);
    return name !== undefined && caseFolded(`${stemOf(dir, name)}.png`) === caseFolded(file) ? name : undefined;
  } catch {
    return undefined;
  }
}

/** The files that nothing in this process has been compared with. */
function uncompared(dir: string): string[] {
  return unusedBaselines(dir, []).filter((file) => !run.baselines.has(caseFolded(resolve(file)).replace(/\.png$/, '')));
}

function unusedByTests(dir: string, tests: TestCase[], hasFailedHook: boolean): string[] {
  const unfinished = tests.filter((test) => !test.hasPassed()).map(({ title }) => title);
  if (unfinished.length === 0 && !hasFailedHook) return uncompared(dir);
  return uncompared(dir).filter((file) => {
    const name = markedName(dir, file);
    const isOf = (title: string): boolean => name!.startsWith(title) && NUMBERS.test(name!.slice(title.length));
    return name !== undefined && !unfinished.some(isOf);
  });
}

/** The baselines beside `dir` whose test files are gone. */
function unusedByFiles(dir: string): string[] {
  const golden = dirname(dir);
  const names = globSync('*', { cwd: golden, onlyDirectories: true }).map((folder) => basename(folder));
  const testFileOf = (name: string): string => resolve(golden, '..', name);
  const gone = names.filter((name) => !existsSync(testFileOf(name)));
  // Every test file of the folder would list the same. Those without baselines leave it to those that have some.
  if (!existsSync(dir) && gone.length < names.length) return [];
  return gone.sort().flatMap((name) => {
    const folder = join(golden, name);
    // `assertGolden` makes folders here too, for names with a slash.
    return uncompared(folder).filter(
      (file) => TEST_FILE.test(testFileOf(name)) || markedName(folder, file) !== undefined,
    );
  });
}

/** Never throws. It writes past the runner's console, which `--silent` and some reporters hide. */
export function listUnused(testPath: string, tests: TestCase[], hasFailedHook: boolean): void {
  const dir = baselineFolderOf(testPath);
  const list = (files: string[], why: string): string[] => files.map((file) => `unused baseline ${file}: ${why}`);
  let lines: string[];
  try {
    lines = [
      ...list(unusedByTests(dir, tests, hasFailedHook), 'no test compares with it'),
      ...list(unusedByFiles(dir), 'its test file is gone'),
    ];
  } catch (error) {
    lines = [`cannot look for unused baselines in ${dir}: ${messageOf(error)}`];
  }
  if (lines.length > 0) process.stderr.write(lines.map((line) => `exact-gl: ${line}\n`).join(''));
}
