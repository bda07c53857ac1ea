// The inspector and both review pages on real scenes, in Chromium and Firefox, in a small window and a large one.
// With SCREENSHOTS set to a folder, it leaves a picture of each there.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ENGINES, startFirefox } from '../../scene/browser/fixtures/engines.ts';
import { createProject } from '../../scripts/test-project.ts';
import { startChromium } from '../../support/browser/chromium.ts';
import { libraryExamples } from '../fixtures/scenes.mjs';

const SIZES = [
  { width: 1024, height: 700 },
  { width: 1920, height: 1080 },
];

const project = createProject();
const cli = (...args) => project.node(['node_modules/exact-gl/dist/cli/index.js', ...args]);
const browsers = {};

/** The example's recording, in which every roughness of 0.45 is `roughness`. */
function writeShadows(roughness) {
  const text = readFileSync(project.path('recorded/three-shadows.jsonl'), 'utf8');
  project.write('scenes/shadows.jsonl', text.replaceAll(/(?<="uniform1f".*,)0\.45(?=\])/g, roughness));
}

test.before(async () => {
  cli('record', libraryExamples.get('three-shadows'), '--out', 'recorded');
  for (const [action, roughness] of Object.entries({ update: 0.45, check: 0.9 })) {
    writeShadows(roughness);
    cli('golden', action, 'scenes', '--dir', 'baselines');
  }
  cli('inspect', libraryExamples.get('three-bloom'));
  // A difference that the specification allows gives a report too.
  cli('validate', libraryExamples.get('three-environment'));
  Object.assign(browsers, { chromium: await startChromium(), firefox: await startFirefox() });
});

test.after(async () => {
  for (const browser of Object.values(browsers)) await browser.close();
  project.remove();
});

/** Playwright's pages and Puppeteer's have all that it uses in common. */
async function tabOf(engine, viewport, address) {
  const page = await (engine === 'chromium' ? browsers.chromium.newPage({ viewport }) : browsers.firefox.newPage());
  if (engine === 'firefox') await page.setViewport(viewport);
  const errors = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  // The pages' policy forbids evaluating text, and with it the drivers' own ways to wait.
  const until = async (check, argument) => {
    for (const start = Date.now(); !(await page.evaluate(check, argument).catch(() => false));) {
      assert.ok(Date.now() - start < 180_000, `it never held that ${check}`);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  };
  const settled = () => until(() => document.body.ariaBusy !== 'true' && document.querySelector('h1') !== null);
  const [file, hash = ''] = address.split('#');
  await page.goto(`${pathToFileURL(project.path(file))}${hash && '#'}${hash}`);
  await settled();
  return {
    page,
    until,
    settled,
    click: (selector) => page.click(selector).then(settled),
    text: (selector) => page.$eval(selector, (element) => element.textContent),
    hash: () => page.evaluate(() => location.hash),
    /** None of these may be cut off by the window, or squeezed. */
    async check(name, selectors) {
      await page.evaluate(() => new Promise(requestAnimationFrame));
      const folder = process.env.SCREENSHOTS;
      if (folder) mkdirSync(folder, { recursive: true });
      if (folder) await page.screenshot({ path: join(folder, `${name}-${engine}-${viewport.width}.png`) });
      const boxes = await page.evaluate(
        (all) => all.map((one) => document.querySelector(one).getBoundingClientRect().toJSON()),
        selectors,
      );
      boxes.forEach(({ left, right, bottom, width, height }, at) => {
        const isWhole =
          left >= 0 && right <= viewport.width + 1 && bottom <= viewport.height + 1 && width > 30 && height > 12;
        assert.ok(isWhole, `${name}: ${selectors[at]} is at ${JSON.stringify(boxes[at])}`);
      });
      assert.ok(
        await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
        `${name} scrolls sideways`,
      );
      assert.equal(errors, []);
    },
  };
}

const PANES = ['#steps', '#canvas', '#events', '#stages', '#stage-trail', '#view-nans', '#pixel-y', '#reset'];

for (const engine of ENGINES) {
  for (const viewport of SIZES) {
    const where = `${engine}, ${viewport.width}x${viewport.height}`;

    test(`${where}: a failed golden leads to its uniform, and a pixel to its shadow map`, async () => {
      const { page, click, text, hash, check, until, settled } = await tabOf(engine, viewport, 'out/golden/index.html');
      const [, draw] = /Changed: uniform roughness of draw (\d+) was 0.45 and is 0.9\n/.exec(await text('.entry pre'));
      await until(() => document.querySelector('.entry canvas') !== null);
      await check('golden', ['h1', '.link a']);
      await page.click('.link a');
      await until(() => document.querySelector('#uniforms') !== null);
      assert.match(await text('#verdict'), 'the same bytes as in Node');
      assert.match(await text('#stages h2'), `Draw ${draw}`);
      assert.match(await text('#uniforms'), 'roughness0.9');
      await check('uniforms', [...PANES, '#uniforms dd']);

      // The middle of the picture is the floor, which an earlier draw wrote.
      const { x, y, width, height } = await page.$eval('#canvas', (canvas) => canvas.getBoundingClientRect().toJSON());
      await page.mouse.click(x + width / 2 - height / 8, y + 0.68 * height).then(settled);
      const [, winner] = /draw (\d+)/.exec(await text('summary:has(.winner)'));
      assert.ok(Number(winner) < Number(draw));
      assert.match(await text('#stages h2'), `Draw ${winner}`);

      await click('#stage-shaders');
      await click('#run-first');
      const first = await text('#run-event');
      await click('#run-next');
      assert.is.not(await text('#run-event'), first);
      await click('#run-back');
      assert.is(await text('#run-event'), first);
      while (!/ShadowMap/.test(await text('#run-event'))) await click('#run-lookup');
      await check('shader', [...PANES, '#source .current .number', '#variables', '#run-lookup']);
      await click('#texel-0');
      assert.match(await text('#picture'), 'DEPTH_COMPONENT24');
      assert.match(await text('#history'), /Texel history.*wins/s);
      await click('#stage-textures');
      assert.match(await text('#textures'), /levels of -Z.*compareFuncLEQUAL/s);
      await check('textures', ['#canvas', '#leave-texture', '#textures', '#events']);

      await page.evaluate(() => history.back());
      await until(() => document.querySelector('#run-event') !== null);
      assert.match(await hash(), /image=\d+.*stage=shaders/);
      await page.close();
    });

    test(`${where}: the trail leads through bloom to the first pass, and the address holds the zoom`, async () => {
      const { page, click, text, hash, check, until, settled } = await tabOf(
        engine,
        viewport,
        'out/three-bloom.html#pixel=240,160',
      );
      await click('#stage-trail');
      await check('trail', [...PANES, '#trail']);
      await click('#stop-2');
      assert.match(await text('#stages h2'), 'Draw 0');
      assert.match(await text('#picture'), 'RGBA16F');
      await click('#variables button[title^="Show normal "]');
      assert.match(await text('#status'), /240,160 · normal = \(/);
      await check('variable', [...PANES, '#view-variable']);

      for (let times = 0; times < 3; times++) await page.keyboard.press('+').then(settled);
      await until(() => /zoom=[\d.]+,240.5,160.5/.test(location.hash));
      const cursor = () => page.$eval('#picture .cursor', ({ style }) => style.width);
      const [zoomed, link] = [await cursor(), await hash()];
      await page.reload().then(settled);
      await page.evaluate(() => new Promise(requestAnimationFrame));
      assert.equal([await hash(), Math.round(parseFloat(await cursor()))], [link, Math.round(parseFloat(zoomed))]);
      await page.close();
    });

    test(`${where}: the report of a validation leads to the draw that differs`, async () => {
      const { page, text, check, until } = await tabOf(engine, viewport, 'out/three-environment.report.html');
      await until(() => document.querySelector('.entry canvas') !== null);
      await check('validation', ['h1', '.table a']);
      const [, draw] = /draw=(\d+)/.exec(await page.$eval('.table a', ({ href }) => href));
      await page.click('.table a');
      await until(() => document.querySelector('#stages h2') !== null);
      assert.match(await text('#stages h2'), `Draw ${draw}`);
      await page.close();
    });
  }
}

test.run();
