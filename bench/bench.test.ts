import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { geometricMean, median, score, summarize } from './score.ts';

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

test('a set is summed up by its geometric mean and its lowest ratio', () => {
  const { geometricMean, lowest } = summarize([
    { name: 'a', ratio: 10 },
    { name: 'b', ratio: 0.4 },
    { name: 'c', ratio: 2 },
  ]);
  assert.ok(Math.abs(geometricMean - 2) < 1e-12);
  assert.equal(lowest, { name: 'b', ratio: 0.4 });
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

function bench(...options) {
  const out = mkdtempSync(join(tmpdir(), 'exact-gl-bench-'));
  const args = ['--import', 'tsx', join(import.meta.dirname, 'index.ts'), ...options, '--frames', '1', '--out', out];
  const ended = spawnSync(process.execPath, args, { encoding: 'utf8' });
  rmSync(out, { recursive: true });
  return ended;
}

test('the command draws workloads on both sides, and reports the sets apart', () => {
  const { status, stdout, stderr } = bench('--filter', '^(draws|icons)$', '--json');
  assert.is(status, 0, stderr);
  const { driver, workloads, sets } = JSON.parse(stdout);
  assert.match(driver, 'ANGLE');
  assert.equal(
    workloads.map(({ set, name, agree }) => [set, name, agree]),
    [
      ['core', 'draws', true],
      ['wide', 'icons', true],
    ],
  );
  for (const { set, name, ratio } of workloads) {
    assert.equal(sets[set].lowest, { name, ratio });
    assert.ok(Math.abs(sets[set].geometricMean - ratio) < 1e-9);
  }
});

test('--set leaves out the workloads of the other set', () => {
  const { status, stderr } = bench('--set', 'wide', '--filter', '^draws$');
  assert.is(status, 2);
  assert.match(stderr, /No workload matches .* They are: gyroid, /);
});

test.run();
