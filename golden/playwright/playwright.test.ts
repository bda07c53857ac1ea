// Real runs of Playwright Test on the built package, in a Chromium without WebGL.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ROOT } from '../../scripts/process.mjs';
import { createProject } from '../../scripts/test-project.ts';
import { findChromium } from '../../support/browser/chromium.ts';

const { path, write, node, remove } = createProject();
test.after(remove);

const LAUNCH = JSON.stringify({ executablePath: findChromium(), args: ['--disable-3d-apis'] });
write('site.cjs', readFileSync(new URL('fixtures/site.cjs', import.meta.url)));
write(
  'playwright.config.js',
  `export default {
    workers: 1,
    timeout: 60_000,
    reporter: [['json', { outputFile: 'report.json' }], ['dot']],
    projects: (process.env.PROJECTS ?? 'one').split(',').map((name) => ({ name })),
    use: { launchOptions: ${LAUNCH} },
  };`,
);

const HEAD = `
  import { expect, test } from '@playwright/test';
  import { advance, assertGolden, captureFrame, toMatchGolden, useExactGL } from 'exact-gl/playwright';
  import serve from './site.cjs';
  expect.extend({ toMatchGolden });
  const origin = await serve();
  async function open(page, url = '/', options = {}) {
    await useExactGL(page, options);
    await page.goto(origin + url);
    return page.locator('canvas');
  }
  const CLOCK = { clock: true };
  const coloured = (page, ...colour) => open(page, '/?colour=' + JSON.stringify(colour), CLOCK);
`;

/** Gives each test's attempts by its title, with the text of their errors. */
function run(file, body, args = [], env = {}) {
  if (body !== undefined) write(file, body.includes('require(') ? body : HEAD + body);
  const { stdout, stderr } = node([`${ROOT}/node_modules/@playwright/test/cli.js`, 'test', file, ...args], env);
  const specsOf = ({ specs = [], suites = [] }) => [...specs, ...suites.flatMap(specsOf)];
  const attempts = {};
  for (const { title, tests } of specsOf(JSON.parse(readFileSync(path('report.json'), 'utf8')))) {
    const results = tests.flatMap(({ results }) => results);
    const texts = results.map((result) => ({
      ...result,
      text: result.errors.map(({ message }) => message).join('\n'),
    }));
    (attempts[title] ??= []).push(...texts);
  }
  assert.ok(Object.keys(attempts).length > 0, stdout + stderr);
  const failures = Object.entries(attempts).flatMap(([title, all]) =>
    all.filter(({ status }) => status !== 'passed').map(({ text }) => `${title}: ${text}`),
  );
  return { attempts, failures, output: stdout + stderr };
}

const colourOf = (file) => [...PNG.sync.read(readFileSync(path(file))).data.subarray(0, 3)];

function storedFor(spec) {
  const folder = `__golden__/${spec}`;
  const files = existsSync(path(folder)) ? readdirSync(path(folder)) : [];
  return Object.fromEntries(files.map((file) => [file.replace('.png', ''), colourOf(`${folder}/${file}`)]));
}

test('pictures are named after their tests, wherever the canvas is and however time is moved', () => {
  const spec = `
    test.describe('the app', () => {
      test('moves', async ({ page }) => {
        const canvas = await open(page, '/animated', CLOCK);
        await expect(canvas).toMatchGolden();
        await page.getByRole('button').click();
        await expect(canvas).toMatchGolden();
        await advance(page, 100);
        await expect(canvas).toMatchGolden();
        await page.evaluate(() => exactGL.advance(100));
        await expect(page).toMatchGolden();
        await expect(canvas).toMatchGolden('late.png', { at: 2500 });
        await expect(expect(canvas).toMatchGolden({ at: 5 })).rejects.toThrow(/already at 2500 ms/);
      });
    });
    test('loads slowly', async ({ page }) => expect(await open(page, '/slow')).toMatchGolden());
    test('worker', async ({ page }) => expect(await open(page, '/worker?colour=[1,2,3]')).toMatchGolden());
    test('frames', async ({ page, context }) => {
      await useExactGL(context, CLOCK);
      await page.goto(origin + '/frames');
      await expect(page.frameLocator('#same').locator('canvas')).toMatchGolden({ at: 500 });
      await expect(page.frameLocator('#other').locator('canvas')).toMatchGolden({ at: 500 });
    });
    test('content', async ({ page }) => {
      await useExactGL(page, CLOCK);
      await page.setContent('<canvas></canvas><script>const gl = document.querySelector("canvas").getContext("webgl"); requestAnimationFrame(() => { gl.clearColor(0, 1, 1, 1); gl.clear(16384); })</script>');
      await expect(page.locator('canvas')).toMatchGolden();
    });
    test('captures', async ({ page, context }) => {
      await captureFrame(await open(page, '/animated', { ...CLOCK, capture: true }), 'shown.jsonl', { at: 400 });
      await captureFrame(await open(await context.newPage(), '/worker?colour=[4,5,6]'), 'next.jsonl');
    });
    test('optional', async ({ page }) => {
      await expect(await open(page, '/missing', { ...CLOCK, optional: ['bricks'] })).toMatchGolden();
      await assertGolden(page.locator('canvas'), 'asserted');
    });`;
  assert.equal(run('names.spec.js', spec).failures, []);
  assert.equal(storedFor('names.spec.js'), {
    'the app moves': [100, 0, 0],
    'the app moves 2': [200, 0, 1],
    'the app moves 3': [210, 0, 1],
    'the app moves 4': [220, 0, 1],
    late: [250, 0, 1],
    'loads slowly': [255, 0, 0],
    worker: [1, 2, 3],
    frames: [0, 1, 0],
    'frames 2': [50, 0, 0],
    content: [0, 255, 255],
    optional: [255, 0, 0],
  });
  assert.equal(colourOf('__golden__/asserted.png'), [255, 0, 0]);
  for (const [name, colour] of Object.entries({ shown: [40, 0, 0], next: [4, 5, 6] })) {
    node(['node_modules/exact-gl/dist/cli/index.js', 'render', `${name}.jsonl`]);
    assert.equal(colourOf(`out/${name}.png`), colour);
  }
  assert.equal(run('names.spec.js', undefined, ['-g', 'slowly|moves'], { CI: '1' }).failures, []);
});

test('what is not ready, has a fault or is misused fails with the fix, and is not stored even with -u', () => {
  const cases = {
    animated: ["expect(await open(page, '/animated')).toMatchGolden({ timeout: 1000 })", /still changing.*clock: true/],
    stuck: ["expect(await open(page, '/stuck')).toMatchGolden({ timeout: 1000 })", /still loading http:\S+\/never/],
    missing: ["expect(await open(page, '/missing', CLOCK)).toMatchGolden()", /bricks\.png is missing/],
    throws: ["expect(await open(page, '/throws', CLOCK)).toMatchGolden()", /Uncaught TypeError.*\/throws:\d+/],
    strict: [
      "expect(await open(page, '/strict')).toMatchGolden({ timeout: 500 })",
      /Content-Security-Policy.*bypassCSP/,
    ],
    forgotten: [
      "page.goto(origin), await expect(page.locator('canvas')).toMatchGolden()",
      /browser's own WebGL.*useExactGL/,
    ],
    late: [
      "page.goto(origin), await useExactGL(page), await expect(page.locator('canvas')).toMatchGolden()",
      /had loaded before useExactGL/,
    ],
    button: [
      "open(page), await expect(page.locator('button')).toMatchGolden()",
      /Expected a canvas, and got a <button>/,
    ],
    absent: [
      "open(page, '/strict'), await expect(page.locator('#none')).toMatchGolden({ timeout: 500 })",
      /Nothing matched locator\('#none'\)[^]*bypassCSP/,
    ],
    'at in real time': ['expect(await open(page)).toMatchGolden({ at: 5 })', /virtual clock/],
    negated: ['expect(await open(page)).not.toMatchGolden()', /cannot be used with \.not/],
    misspelt: ['expect(await open(page)).toMatchGolden({ maxDiffPixels: 5 })', /"maxDiffPixels" is not an option/],
  };
  // After a failed test Playwright starts a new browser, so each test catches its own error.
  const spec = Object.entries(cases).map(
    ([title, [code, message]]) => `test('${title}', async ({ page }) => {
      await expect(async () => { await ${code}; }).rejects.toThrow(${message});
    });`,
  );
  assert.equal(run('refused.spec.js', spec.join('\n'), ['-u']).failures, []);
  assert.equal(storedFor('refused.spec.js'), {});
});

test('the modes of --update-snapshots, CI, and the pictures in the report', () => {
  const spec = `test('sky', async ({ page }) => {
    await expect(await coloured(page, 0, 0, Number(process.env.BLUE))).toMatchGolden({ tolerance: { channel: 1 } });
  });`;
  for (const [blue, args, env, failure, stored] of [
    [10, [], { CI: '1' }, /In CI, a missing baseline is not written/, undefined],
    [10, ['--update-snapshots=none'], {}, /missing baseline is not written/, undefined],
    [10, [], {}, undefined, 10],
    [20, ['--update-snapshots=missing'], {}, /8 of 8 pixels differ.*Changed: state clearColor/s, 10],
    [20, ['-u'], {}, undefined, 20],
    [21, ['--update-snapshots=changed'], {}, undefined, 20],
    [21, ['--update-snapshots=all'], {}, undefined, 21],
  ]) {
    const { attempts, failures } = run('modes.spec.js', spec, args, { ...env, BLUE: blue });
    if (failure === undefined) assert.equal(failures, []);
    else assert.match(failures[0], failure);
    assert.is(storedFor('modes.spec.js').sky?.[2], stored);
    if (failure === undefined || stored === undefined) continue;
    const pictures = attempts.sky[0].attachments.filter(({ contentType }) => contentType === 'image/png');
    assert.equal(
      pictures.map(({ name }) => name),
      ['sky-expected.png', 'sky-actual.png', 'sky-diff.png'],
    );
    assert.equal(
      pictures.slice(0, 2).map(({ path }) => PNG.sync.read(readFileSync(path)).data[2]),
      [10, 20],
    );
  }
});

test('projects, repeats and retries share one baseline, and only the first of them writes it', () => {
  const spec = `
    test('same', async ({ page }) => expect(await coloured(page, 7, 0, 0)).toMatchGolden());
    test('other', async ({ page }, { project }) => expect(await coloured(page, project.name.length, 0, 0)).toMatchGolden());`;
  const { attempts } = run('projects.spec.js', spec, ['-u', '--workers=2', '--repeat-each=2'], { PROJECTS: 'a,bb' });
  const statuses = (all) => all.map(({ status }) => status).sort();
  assert.equal(statuses(attempts.same), Array(4).fill('passed'));
  assert.equal(statuses(attempts.other), ['failed', 'failed', 'passed', 'passed']);
  assert.equal(Object.keys(storedFor('projects.spec.js')), ['other', 'same']);

  const retried = run(
    'retries.spec.js',
    `
    test('faulty at first', async ({ page }, { retry }) => {
      await expect(await open(page, retry === 0 ? '/throws' : '/', CLOCK)).toMatchGolden();
    });`,
    ['-u', '--retries=1'],
  );
  assert.match(retried.failures[1], /An earlier try at this picture failed/);
  assert.equal(storedFor('retries.spec.js'), {});
});

test('soft assertions and polls keep the numbers of pictures, and a renamed test is reported', () => {
  const spec = (title) => `
    test('${title}', async ({ page }) => expect(await coloured(page, 1, 1, 1)).toMatchGolden());
    test('polls', async ({ page }) => {
      const canvas = await coloured(page, 1, 0, 0);
      let tries = 0;
      await expect(async () => {
        await expect(canvas).toMatchGolden();
        expect(++tries).toBe(3);
      }, 'with a message').toPass();
      await coloured(page, 2, 0, 0);
      await expect.poll(() => canvas).toMatchGolden();
      await coloured(page, 3, 0, 0);
      await expect(canvas).toMatchGolden();
    });
    test('soft', async ({ page }) => {
      for (const url of ['/throws', '/?colour=[2,0,0]', '/?colour=[3,0,0]']) await expect.soft(await open(page, url, CLOCK)).toMatchGolden();
    });`;
  const { failures } = run('polls.spec.js', spec('old'));
  assert.match(failures.join('\0'), /^soft: [^\0]*Uncaught TypeError[^\0]*$/);
  const reds = Object.entries(storedFor('polls.spec.js')).map(([name, [red]]) => `${name}: ${red}`);
  assert.equal(reds.sort(), ['old: 1', 'polls 2: 2', 'polls 3: 3', 'polls: 1', 'soft 2: 2', 'soft 3: 3']);
  const { output } = run('polls.spec.js', spec('new'), ['-g', 'new']);
  assert.equal(output.match(/unused baseline .*/g), [
    'unused baseline __golden__/polls.spec.js/old.png: no test compares with it',
  ]);
});

test("require, exact-gl/golden's matcher, and playwright-core with no test runner", () => {
  const required = `
    const { expect: base, test } = require('@playwright/test');
    const expect = base.extend({ toMatchGolden: require('exact-gl/golden').toMatchGolden });
    test('red', async ({ page }) => {
      await require('exact-gl/playwright').useExactGL(page, { clock: true });
      await page.goto(await require('./site.cjs')());
      await expect(page.locator('canvas')).toMatchGolden();
    });`;
  assert.equal(run('required.spec.cjs', required).failures, []);
  assert.equal(storedFor('required.spec.cjs'), { red: [255, 0, 0] });

  write(
    'plain.js',
    `
    import { chromium } from 'playwright-core';
    import { assertGolden } from 'exact-gl/golden';
    import { useExactGL } from 'exact-gl/playwright';
    import serve from './site.cjs';
    const browser = await chromium.launch(${LAUNCH});
    const page = await browser.newPage();
    await useExactGL(page, { clock: true });
    await page.goto((await serve()) + '/animated');
    await assertGolden(page.locator('canvas'), 'plain', { at: 300 });
    await assertGolden(page.locator('canvas'), 'plain', { at: 400 }).catch((error) => console.log(error.message));
    await browser.close();`,
  );
  const { status, stdout, stderr } = node(['plain.js']);
  assert.is(status, 0, stderr);
  assert.match(stdout, /8 of 8 pixels differ/);
  assert.equal(colourOf('__golden__/plain.png'), [30, 0, 0]);
});

test.run();
