// Takes `exact-gl/golden` through real runs of each test runner.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createProject } from '../../scripts/test-project.ts';

const project = createProject();

const DRAW = `
  import createContext from 'exact-gl';
  import { assertGolden, toMatchGolden } from 'exact-gl/golden';
  function draw(red = Number(process.env.RED)) {
    const gl = createContext(2, 2);
    gl.clearColor(red / 255, 0, 0, 0);
    gl.clear(gl.COLOR_BUFFER_BIT);
    return gl;
  }`;
const MATCHING = `${DRAW}
  expect.extend({ toMatchGolden });
  describe('sky', () => test('at dawn', () => {
    expect(draw()).toMatchGolden();
    expect(draw(99).canvas).toMatchGolden();
    expect(draw(98)).toMatchGolden('named');
  }));`;

// The matchers' tests are retried, since a second attempt must meet the same baseline.
const RUNNERS = {
  uvu: {
    source: `import { test } from 'uvu'; ${DRAW} test('sky', () => assertGolden(draw(), 'uvu')); test.run();`,
    args: ['../node_modules/uvu/bin.js', 'uvu'],
    baseline: '__golden__/uvu.png',
  },
  'node-test': {
    source: `import { test } from 'node:test'; ${DRAW} test('sky', () => assertGolden(draw(), 'node'));`,
    args: ['--test', 'node-test/sky.test.js'],
    baseline: '__golden__/node.png',
  },
  vitest: {
    source: `import { describe, expect, test } from 'vitest'; ${MATCHING}`,
    args: ['../node_modules/vitest/vitest.mjs', 'run', '--dir', 'vitest', '--retry', '1', '--no-cache'],
    baseline: 'vitest/__golden__/sky.test.js/sky at dawn.png',
    flag: '-u',
  },
  jest: {
    source: `import { jest } from '@jest/globals'; jest.retryTimes(1); ${MATCHING}`,
    args: [
      '--experimental-vm-modules',
      '../node_modules/jest/bin/jest.js',
      '--config',
      '{"roots":["jest"],"transform":{},"cacheDirectory":"<rootDir>/cache"}',
    ],
    baseline: 'jest/__golden__/sky.test.js/sky at dawn.png',
    flag: '-u',
  },
};

for (const [runner, { source, args, baseline, flag }] of Object.entries(RUNNERS)) {
  test(`${runner}: missing in CI, written locally, one level off, updated`, () => {
    project.write(`${runner}/sky.test.js`, source);
    const run = (env, ...more) => {
      const { status, stdout, stderr } = project.node([...args, ...more], env);
      const file = project.path(baseline);
      return {
        outcome: [status, existsSync(file) ? PNG.sync.read(readFileSync(file)).data[0] : null],
        said: stdout + stderr,
      };
    };
    const expect = ({ outcome, said }, expected, message) => {
      assert.equal(outcome, expected, said);
      assert.match(said, message);
    };
    expect(run({ RED: 7, CI: 'true' }), [1, null], 'There is no baseline');
    expect(run({ RED: 7 }), [0, 7], 'added the baseline');
    expect(run({ RED: 8 }), [1, 7], 'Largest difference: red 1, green 0, blue 0, alpha 0');
    expect(flag ? run({ RED: 8 }, flag) : run({ RED: 8, EXACT_GL_UPDATE: 1 }), [0, 8], 'updated the baseline');
    if (!flag) return;
    assert.equal(readdirSync(project.path(`${baseline}/..`)), ['named.png', 'sky at dawn 2.png', 'sky at dawn.png']);
  });
}

test.after(project.remove);
test.run();
