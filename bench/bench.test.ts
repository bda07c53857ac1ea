import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { geometricMean, median, score } from './score.ts';

/** 2,000 pixels, of which the first `changed` are `levels` higher in red. */
function side({ changed = 0, levels = 0, milliseconds = [1], blank = false } = {}) {
  const data = Uint8Array.from({ length: 8000 }, (_, at) => (blank ? at % 4 : at % 100));
  for (let pixel = 0; pixel < changed; pixel++) data[pixel * 4] += levels;
  return { image: { width: 50, height: 40, data }, milliseconds };
}

test('the median and the geometric mean', () => {
  assert.equal([median([10, 2, 9]), median([10, 2, 9, 1])], [9, 5.5]);
  assert.ok(Math.abs(geometricMean([0.5, 2, 8]) - 2) < 1e-12);
});

test('a side that takes four times as long has a quarter of the speed', () => {
  assert.is(score(side({ milliseconds: [40, 900, 39] }), side({ milliseconds: [10] })).ratio, 0.25);
});

test('pictures agree up to one pixel in a thousand beyond one level, and every difference is reported', () => {
  const judged = (changed, levels) => {
    const { differingPixels, pixelsBeyondOneLevel, agree } = score(side({ changed, levels }), side());
    return [differingPixels, pixelsBeyondOneLevel, agree];
  };
  assert.equal(judged(0, 0), [0, 0, true]);
  assert.equal(judged(30, 1), [30, 0, true]);
  assert.equal(judged(2, 2), [2, 2, true]);
  assert.equal(judged(3, 2), [3, 3, false]);
});

test('two blank pictures do not agree', () => {
  assert.is(score(side({ blank: true }), side({ blank: true })).agree, false);
});

test('the command draws a workload on both sides', () => {
  const out = mkdtempSync(join(tmpdir(), 'exact-gl-bench-'));
  const options = ['--filter', '^draws$', '--frames', '1', '--json', '--out', out];
  const args = ['--import', 'tsx', join(import.meta.dirname, 'index.ts'), ...options];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  rmSync(out, { recursive: true });
  assert.is(status, 0, stderr);
  const { driver, workloads } = JSON.parse(stdout);
  assert.match(driver, 'ANGLE');
  assert.equal(
    workloads.map(({ name, agree }) => [name, agree]),
    [['draws', true]],
  );
});

test.run();
