import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

// The first fiftieth of `npm run bench -- memory --filter "dropped objects"`.
test('frames that each drop 12 MB of objects and a program run in flat memory', () => {
  const args = ['--import', 'tsx', join(import.meta.dirname, 'memory-run.ts'), 'dropped objects', '0.02'];
  const { steps, megabytes } = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
  assert.is(steps, 100);
  // The last 75 frames drop 900 MB. Keeping any one kind of object would take 300.
  assert.ok(Math.max(...megabytes) - megabytes[24] < 100, `resident megabytes: ${megabytes}`);
});

test.run();
