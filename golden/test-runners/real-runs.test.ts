// Takes the matcher through real runs of Vitest and Jest that retry, repeat, poll, interleave, filter and rename tests.
// Each picture is one pixel, whose red says which call took it.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { PNG } from 'pngjs';
import { globSync } from 'tinyglobby';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { programOf } from '../../reference/measure/program.ts';
import { createProject } from '../../scripts/test-project.ts';

const project = createProject();

const HELPERS = `
  import { assertGolden } from 'exact-gl/golden';
  const SHIFT = Number(process.env.SHIFT ?? 0);
  const red = (level) => ({ width: 1, height: 1, data: Uint8Array.of(level + SHIFT, 0, 0, 255) });
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const counts = {};
  /** 0 at its first call with a key, then 1, and so on. */
  const count = (key) => (counts[key] = (counts[key] ?? -1) + 1);
  function gate() {
    let open;
    return Object.assign(new Promise((resolve) => (open = resolve)), { open });
  }`;

const COMMON_CASES = `
  import createContext from 'exact-gl';
  function shaded(color) {
    const gl = createContext(1, 1);
    const program = (${programOf})(
      gl,
      'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }',
      'void main() {\\n  gl_FragColor = ' + color + ';\\n}',
    );
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.drawArrays(gl.POINTS, 0, 1);
    return gl;
  }
  test('broken', () => expect(shaded('colour')).toMatchGolden());
  test('broken at first', () => expect(shaded(count('shader') ? 'vec4(1)' : 'colour')).toMatchGolden());

  test('retried', () => {
    expect(red(10)).toMatchGolden();
    expect(count('retried')).toBe(1);
    expect(red(12)).toMatchGolden();
  });
  test('retried later', () => {
    // The second attempt has made more assertions by now than the first made in all.
    for (let i = 5 * count('later'); i > 0; i--) expect(i).toBe(i);
    expect(red(14)).toMatchGolden();
    expect(counts.later).toBe(1);
  });
  const FLAKY = {
    unnamed: (picture) => expect(picture).toMatchGolden(),
    named: (picture) => expect(picture).toMatchGolden('given'),
    asserted: (picture) => assertGolden(picture, 'asserted', { dir: FOLDER }),
  };
  for (const [kind, check] of Object.entries(FLAKY)) {
    test('flaky ' + kind, () => {
      check(red(20 + 50 * count(kind)));
      expect(counts[kind]).toBe(1);
    });
  }

  const [turnOfA, turnOfB, turnOfRetry, lateCall] = [gate(), gate(), gate(), gate()];
  describe('together', () => {
    test.concurrent('a', async () => {
      await turnOfA;
      try { expect(red(30)).toMatchGolden(); } finally { turnOfB.open(); }
      await sleep(5);
      expect(red(32)).toMatchGolden();
    });
    test.concurrent('b', async () => {
      try { expect(red(34)).toMatchGolden(); } finally { turnOfA.open(); }
      await turnOfB;
      await expect(Promise.resolve(red(36))).resolves.toMatchGolden();
    });
  });
  test('timed out', async () => {
    if (count('timed') === 0) {
      await turnOfRetry;
      try { expect(red(99)).toMatchGolden(); } catch {}
      try { expect(red(99)).toMatchGolden('late'); } catch {}
      return lateCall.open();
    }
    turnOfRetry.open();
    await lateCall;
    expect(red(38)).toMatchGolden();
  }, 1500);

  test.each([40, 42, 44])('twin', (level) => {
    expect(red(level)).toMatchGolden();
    expect(red(level + 10)).toMatchGolden();
  });
  describe('hooks', () => {
    let refusal;
    beforeAll(() => {
      expect(red(60)).toMatchGolden('before all');
      try { expect(red(99)).toMatchGolden(); } catch (error) { refusal = error.message; }
    });
    beforeEach(() => expect(red(62)).toMatchGolden());
    afterEach(() => expect(red(66)).toMatchGolden());
    test('a/b', () => {
      expect(refusal).toMatch('Give the picture a name');
      expect(red(64)).toMatchGolden();
    });
  });
  test('caught', () => {
    expect(() => expect(shaded('colour')).toMatchGolden()).toThrow('did not compile');
    expect(red(68)).toMatchGolden();
  });
  test('own loop', () => {
    expect(() => {
      for (let tries = 0; tries < 2; tries++) {
        try {
          expect(red(70)).toMatchGolden();
          expect(shaded('colour')).toMatchGolden();
        } catch (error) {
          if (tries === 1) throw error;
        }
      }
    }).toThrow('repeated after a failure');
  });`;

const COMMON_STORED = {
  retried: 10,
  'retried 2': 12,
  'retried later': 14,
  'flaky unnamed': 20,
  given: 20,
  asserted: 20,
  'together a': 30,
  'together a 2': 32,
  'together b': 34,
  'together b 2': 36,
  'timed out': 38,
  twin: 40,
  'twin 2': 50,
  'twin (2)': 42,
  'twin (2) 2': 52,
  'twin (3)': 44,
  'twin (3) 2': 54,
  'before all': 60,
  'hooks a b': 62,
  'hooks a b 2': 64,
  'hooks a b 3': 66,
  'caught 2': 68,
  'own loop': 70,
};

const COMPILE_LOG = /^(Error: )?A fragment shader did not compile: ERROR: 0:2: 'colour' : undeclared identifier/;
const COMMON_FAILURES = {
  broken: COMPILE_LOG,
  'broken at first': /An earlier try at this picture failed/,
  'flaky unnamed': /make it draw the same picture every time/,
  'flaky named': /make it draw the same picture every time/,
  'flaky asserted': /make it draw the same picture every time/,
};

const VITEST_CASES = `
  const SOON = { interval: 5, timeout: 400 };
  /** Black at the first try. */
  const loading = (key, level) => red(count(key) === 0 ? 0 : level);
  test('soft', () => {
    expect.soft(shaded('colour')).toMatchGolden();
    expect.soft(red(100)).toMatchGolden();
  });
  test('repeated', { repeats: 2 }, () => {
    for (const level of [102, 104]) expect(red(level)).toMatchGolden();
  });
  test('polled', { retry: 0 }, async () => {
    await expect.poll(() => loading('poll', 106), SOON).toMatchGolden();
    await expect.poll(() => loading('named poll', 108), SOON).toMatchGolden('polled by name');
    expect(red(110)).toMatchGolden();
  });
  test('restless', () => expect.poll(() => red(count('restless') % 2), SOON).toMatchGolden());
  test('awaited', { retry: 0 }, async () => {
    await vi.waitFor(async () => {
      await sleep(0);
      expect(loading('wait', 112)).toMatchGolden();
      expect(red(114)).toMatchGolden();
    }, SOON);
    await vi.waitFor(() => assertGolden(loading('assert', 116), 'awaited by name', { dir: FOLDER }), SOON);
    await vi.waitFor(() => {
      expect(red(118)).toMatchGolden();
      expect(count('condition')).toBeGreaterThan(0);
    }, SOON).catch(() => {});
    expect(red(120)).toMatchGolden();
  });
  describe.concurrent('suite', () => {
    test.for([130, 132])('row', async (level, { expect }) => {
      await sleep(140 - level);
      expect(red(level)).toMatchGolden();
    });
    describe('inner', () => test.sequential('alone', async () => expect(await red(134)).toMatchGolden()));
  });
  test('reloaded', async () => {
    expect(red(136)).toMatchGolden();
    vi.resetModules();
    expect.extend({ toMatchGolden: (await import('exact-gl/golden')).toMatchGolden });
    expect(red(138)).toMatchGolden();
  });`;

const JEST_CASES = `
  describe('whole', () => {
    jest.retryTimes(1, { entireDescribe: true });
    test('first', () => expect(red(100)).toMatchGolden());
    test('second', (done) => {
      expect(count('whole')).toBe(1);
      expect(red(102)).toMatchGolden();
      done();
    });
  });
  test('reloaded', async () => {
    expect(red(136)).toMatchGolden();
    jest.resetModules();
    expect.extend({ toMatchGolden: (await import('exact-gl/golden')).toMatchGolden });
    expect(red(138)).toMatchGolden();
  });`;

const JEST_CONFIG = { transform: {}, cacheDirectory: '<rootDir>/cache', setupFilesAfterEnv: ['./setup.js'] };
const RUNNERS = {
  vitest: {
    imports: "import { afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';",
    args: (folder) => [
      ...['../node_modules/vitest/vitest.mjs', 'run', '--dir', folder, '--retry=1', '--no-cache'],
      ...['--reporter=default', '--reporter=json'],
    ],
    shuffled: ['--sequence.shuffle.tests', '--sequence.seed=3', '--pool=vmThreads'],
    shared: ['--no-isolate', '--no-file-parallelism', '--pool=threads'],
    cases: VITEST_CASES,
    stored: {
      'soft 2': 100,
      repeated: 102,
      'repeated 2': 104,
      polled: 106,
      'polled by name': 108,
      'polled 2': 110,
      awaited: 112,
      'awaited 2': 114,
      'awaited by name': 116,
      'awaited 3': 118,
      'awaited 4': 120,
      'suite row': 130,
      'suite row (2)': 132,
      'suite inner alone': 134,
    },
    failures: { soft: COMPILE_LOG, restless: /still changing when the poll ended/ },
  },
  jest: {
    imports: "import { jest } from '@jest/globals'; jest.retryTimes(1);",
    args: (folder) => [
      ...['--experimental-vm-modules', '../node_modules/jest/bin/jest.js', '--json'],
      ...['--config', JSON.stringify({ ...JEST_CONFIG, roots: [folder] })],
    ],
    shuffled: ['--randomize', '--seed=3'],
    shared: ['--runInBand'],
    cases: JEST_CASES,
    stored: { 'whole first': 100, 'whole second': 102 },
    failures: {},
  },
};

project.write('setup.js', "import { toMatchGolden } from 'exact-gl/golden'; expect.extend({ toMatchGolden });");
project.write('vitest.config.js', "export default { test: { globals: true, setupFiles: './setup.js' } };");

/** The red of each baseline, by its name. */
function storedIn(folder) {
  const cwd = project.path(folder);
  const redOf = (file) => PNG.sync.read(readFileSync(`${cwd}/${file}`)).data[0];
  return Object.fromEntries(globSync('**/*.png', { cwd }).map((file) => [file.replace('.png', ''), redOf(file)]));
}

const shifted = (stored) => Object.fromEntries(Object.entries(stored).map(([name, level]) => [name, level + 1]));

for (const [name, runner] of Object.entries(RUNNERS)) {
  function run(folder, flags = [], env = {}) {
    rmSync(project.path('results.json'), { force: true });
    const { status, stdout, stderr } = project.node(
      [...runner.args(folder), '--outputFile=results.json', ...flags],
      env,
    );
    const said = stdout + stderr;
    const { testResults } = JSON.parse(readFileSync(project.path('results.json'), 'utf8'));
    const tests = testResults.flatMap(({ assertionResults }) => assertionResults);
    const failed = tests.filter((result) => result.status === 'failed');
    const unused = [...said.matchAll(/unused baseline .*__golden__.(.*)\.png/g)].map(([, file]) => file);
    return {
      status,
      said,
      passed: tests.filter((result) => result.status === 'passed').map(({ fullName }) => fullName),
      failures: Object.fromEntries(failed.map(({ fullName, failureMessages }) => [fullName, failureMessages.join()])),
      unused: [...new Set(unused)].sort(),
    };
  }

  const folder = `${name}-repeats`;
  const baselines = `${folder}/__golden__/cases.test.js`;
  const stored = { ...COMMON_STORED, ...runner.stored, reloaded: 136, 'reloaded 2': 138 };
  const source = [runner.imports, HELPERS, `const FOLDER = '${baselines}';`, COMMON_CASES, runner.cases];
  project.write(`${folder}/cases.test.js`, source.join('\n'));

  function assertUsualFailures({ failures, said, unused }) {
    const expected = { ...COMMON_FAILURES, ...runner.failures };
    assert.equal(Object.keys(failures).sort(), Object.keys(expected).sort(), said);
    for (const [title, message] of Object.entries(expected)) assert.match(failures[title], message);
    assert.equal(unused, []);
  }

  test(`${name}: in CI, no retry or poll stores a missing baseline`, () => {
    const { passed, failures } = run(folder, [], { CI: 'true' });
    assert.equal([passed, storedIn(baselines)], [[], {}]);
    assert.match(failures.retried, 'In CI, a missing baseline is not written.');
  });

  test(`${name}: a test's n-th picture has one file, and no second try stores another`, () => {
    const result = run(folder);
    assert.equal(storedIn(baselines), stored, result.said);
    assertUsualFailures(result);
  });

  test(`${name}: the same pictures pass again`, () => {
    assertUsualFailures(run(folder));
    assert.equal(storedIn(baselines), stored);
  });

  test(`${name}: when the pictures change, every test fails and nothing is stored`, () => {
    const { passed } = run(folder, [], { SHIFT: 1 });
    assert.equal([passed, storedIn(baselines)], [[], stored]);
  });

  test(`${name}: -u in another order replaces each file by its own picture`, () => {
    const result = run(folder, ['-u', ...runner.shuffled], { SHIFT: 1 });
    assert.equal(storedIn(baselines), shifted(stored), result.said);
    assertUsualFailures(result);
  });

  test(`${name}: the baselines of renamed and removed tests are listed, and no others`, () => {
    const top = `${name}-renames`;
    const write = (file, tests) => project.write(`${top}/${file}.test.js`, `${HELPERS}\n${tests}`);
    const unnamed = 'expect(red(1)).toMatchGolden();';
    const named = (given) => `expect(red(2)).toMatchGolden('${given}');`;
    const one = (title, body, kind = 'test') => `${kind}('${title}', () => { ${body} });`;
    const twins = one('twin', '') + one('twin', unnamed);
    write('all', one('old', unnamed + named('sky/dawn')) + one('kept', unnamed + unnamed + named('dusk')));
    write(
      'some',
      ['gone', 'skipped', 'failed'].map((title) => one(title, unnamed + unnamed + named(`by ${title}`))).join(''),
    );
    write('emptied', one('plain', unnamed));
    write('unloadable', one('any', unnamed));
    write('removed', one('any', unnamed));
    write('twins', one('twin', unnamed));
    const first = run(top, runner.shared);
    assert.equal([first.status, first.unused], [0, []], first.said);

    write('all', one('new', unnamed) + one('kept', unnamed + named('dusk')));
    write('some', one('skipped', '', 'test.skip') + one('failed', 'throw 1;') + one('kept', ''));
    write('emptied', one('plain', ''));
    write('unloadable', 'throw new Error();');
    rmSync(project.path(`${top}/removed.test.js`));
    // The file with the bare title stays with the only one of them that takes a picture.
    write('twins', twins);
    // What `assertGolden` stores under a name with a slash is no test file's.
    cpSync(project.path(`${top}/__golden__/all.test.js/dusk.png`), project.path(`${top}/__golden__/three.js/cube.png`));
    const before = storedIn(top);
    const ofPassing = ['all.test.js/kept 2', 'all.test.js/old', 'all.test.js/sky/dawn', 'emptied.test.js/plain'];
    const ofAnyRun = ['removed.test.js/any', 'some.test.js/gone', 'some.test.js/gone 2'];
    const second = run(top, ['-u', ...runner.shared]);
    assert.equal(second.unused, [...ofPassing, ...ofAnyRun], second.said);
    assert.equal(storedIn(top), { ...before, '__golden__/all.test.js/new': 1 });

    rmSync(project.path(`${top}/unloadable.test.js`));
    rmSync(project.path(`${top}/__golden__/unloadable.test.js`), { recursive: true });
    const filtered = run(top, ['--silent', '-t', 'kept|plain'], { CI: 'true' });
    const withoutNamed = ofPassing.filter((file) => !file.endsWith('dawn'));
    assert.equal([filtered.status, filtered.unused], [0, [...withoutNamed, ...ofAnyRun]], filtered.said);
  });
}

test('vitest: each run of watch mode starts afresh', () => {
  const picture = "red(Number(readFileSync('level', 'utf8')))";
  project.write(
    'watched/sky.test.js',
    `import { readFileSync } from 'node:fs'; ${HELPERS} test('sky', () => expect(${picture}).toMatchGolden());`,
  );
  project.write(
    'watch.js',
    `import { writeFileSync } from 'node:fs';
    import { startVitest } from 'vitest/node';
    writeFileSync('level', '1');
    const options = { dir: 'watched', watch: true, isolate: false, cache: false, reporters: [{}] };
    const vitest = await startVitest('test', [], options);
    const report = () => console.log(vitest.state.getFiles()[0].result.state);
    report();
    writeFileSync('level', '2');
    await vitest.rerunFiles();
    report();
    await vitest.updateSnapshot();
    report();
    await vitest.close();`,
  );
  const { stdout, stderr } = project.node(['watch.js']);
  assert.equal(stdout.match(/^(pass|fail)$/gm), ['pass', 'fail', 'pass'], stdout + stderr);
  assert.equal(storedIn('watched/__golden__/sky.test.js'), { sky: 2 });
});

test.after(project.remove);
test.run();
