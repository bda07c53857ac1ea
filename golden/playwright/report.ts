// What a comparison adds to the output of Playwright Test.
import { copyFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { stemOf } from '../store/store.ts';
import { listUnused } from '../test-runners/unused.ts';
import { requirePlaywright, testCaseOf, testFileOf, type TestInfo } from './runner.ts';
import { isFirstInRun } from './shared-run.ts';

/** By these endings the report knows three pictures for one comparison, and shows them with a slider. */
const ROLES = { baseline: 'expected', actual: 'actual', difference: 'diff' };

/** `files` are a failure's pictures. The report gets copies, since a later try of a poll may remove them. */
export function attachPictures(info: TestInfo, name: string, files: string[]): void {
  for (const [ours, theirs] of Object.entries(ROLES)) {
    const file = files.find((file) => file.endsWith(`.${ours}.png`));
    if (file === undefined) continue;
    const path = `${stemOf(info.outputDir, name)}-${theirs}.png`;
    mkdirSync(dirname(path), { recursive: true });
    copyFileSync(file, path);
    if (info.attachments.some((attachment) => attachment.path === path)) continue;
    info.attachments.push({ name: `${name}-${theirs}.png`, contentType: 'image/png', path });
  }
}

interface Internals {
  testLoader: { loadTestFile(file: string): Promise<{ allTests(): { titlePath(): string[] }[] }> };
}

/**
 * Once a run for each test file. A worker runs only some of a file's tests, but has loaded all of them. Playwright does
 * not promise to say which, and where it does not, nothing is listed.
 */
export async function listUnusedOnce(info: TestInfo): Promise<void> {
  const file = testFileOf(info);
  try {
    if (!isFirstInRun(info, `unused ${file}`)) return;
    const suite = await (requirePlaywright('lib/common') as Internals).testLoader.loadTestFile(file);
    listUnused(
      file,
      suite.allTests().map((test) => testCaseOf(test.titlePath())),
      true,
    );
  } catch {
    return;
  }
}
