import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import { PNG } from 'pngjs';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf, withPage } from '../../page/fixtures/pages.ts';
import * as loading from '../../page/node/loading/fixtures/cases.ts';
import * as workers from '../../page/node/workers/fixtures/cases.ts';
import { serveFolder } from '../../support/browser/serve.ts';
import { renderPage } from '../page/run-page.ts';
import { AS_IN_NODE, DRAWING, FILES, HELPERS, IN_BROWSERS } from './fixtures/clock-cases.ts';
import { ENGINES, startEngine } from './fixtures/engines.ts';
import { closeBrowsers, withSite } from './fixtures/site.ts';
import { watchOf } from './host/page-watch.ts';
import { useInPages } from './host/use.ts';
import { browserScript } from './source.ts';

const once = (make, made?) => () => (made ??= make());

function pageOf(cases, files) {
  const steps = cases.map(([, script]) => `log(await (async () => { ${script} })().catch((error) => String(error)));`);
  const html = '<!doctype html><body><script type="module" src="cases.js"></script>';
  return { ...files, 'index.html': html, 'cases.js': loading.HELPERS + HELPERS + steps.join('\n') };
}

const SHARED = pageOf(AS_IN_NODE, FILES);
const sharedInNode = once(() => logOf(SHARED, 3000));
const drawingInNode = once(() => withPage(DRAWING, (_, folder) => renderPage(join(folder, 'index.html'), {})));

for (const name of ENGINES) {
  const test = suite(`the clock in ${name}`);
  const engine = once(() => startEngine(name));
  test.after(async () => (await engine()).close());

  /** `late` is how the names start that the server answers late. It never answers `never`. */
  async function withTab(files, use, { late = 'slow', optional = [] } = {}) {
    const folder = mkdtempSync(join(tmpdir(), 'exact-gl-clock-'));
    for (const [path, contents] of Object.entries({ 'favicon.ico': '', ...files })) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), contents);
    }
    const beforeAnswer = (path) =>
      path === '/never' ? new Promise(() => {}) : path.startsWith(`/${late}`) ? sleep(150) : undefined;
    const served = await serveFolder(folder, { beforeAnswer });
    const script = `${await browserScript({ clock: true, optional })}; window.logged = []; window.log = (value) => logged.push(value);`;
    const tab = await (await engine()).open(`${served.origin}/`, script);
    const fallback = async () =>
      assert.unreachable(await tab.evaluate('`Stuck after ${logged.length}, on ${exactGL.waitingFor()}`'));
    try {
      return await pTimeout(use(tab), { milliseconds: 120_000, fallback });
    } finally {
      await tab.close();
      served.close();
      rmSync(folder, { recursive: true });
    }
  }

  function testCases(cases, files, expectedOf = (at) => cases[at][2]) {
    const log = once(() =>
      withTab(pageOf(cases, files), (tab) => tab.evaluate('exactGL.advance(3000).then(() => logged)')),
    );
    cases.forEach(([title], at) => test(title, async () => assert.equal((await log())[at], await expectedOf(at))));
  }

  testCases(
    AS_IN_NODE,
    FILES,
    async (at) => (await sharedInNode()).log[at] ?? assert.unreachable('Node did not get here.'),
  );
  testCases(IN_BROWSERS, FILES);
  // Their expected values are those of Chromium in real time.
  if (name === 'chromium') for (const { CASES, FILES } of [loading, workers]) testCases(CASES, FILES);

  for (const late of ['slow', 'quick']) {
    test(`a page has the bytes that it has in Node, when the ${late} files come late`, async () => {
      const read =
        'exactGL.advanceToPicture().then(() => exactGL.picture()).then(({ image, faults }) => [[...image.data], faults])';
      const [bytes, faults] = await withTab(DRAWING, (tab) => tab.evaluate(read), { late });
      const { image } = await drawingInNode();
      assert.ok(new Set(image.data).size > 200);
      assert.equal(
        [bytes.length, bytes.filter((byte, at) => byte !== image.data[at]).length, faults],
        [4 * 160 * 90, 0, []],
      );
    });
  }

  test('a request that never ends is named, and is a fault unless it is optional', async () => {
    const files = {
      'index.html': `<canvas></canvas><script>document.querySelector('canvas').getContext('webgl').clear(0x4000); fetch('never')</script>`,
    };
    const faults = 'exactGL.advance(10).then(() => exactGL.picture()).then(({ faults }) => faults.join())';
    assert.is(await withTab(files, (tab) => tab.evaluate(faults), { optional: ['never'] }), '');
    await withTab(files, async (tab) => {
      while (!/^a fetch \(http:.*\/never\)$/.test(await tab.evaluate('exactGL.waitingFor().join()'))) await sleep(20);
      assert.match(await tab.evaluate(faults), /time went on without a fetch \(http:.*\/never\).*"optional"/);
    });
  });

  test.run();
}

const test = suite('the clock under Playwright');
test.after(closeBrowsers);

const BUTTON = `<body style="margin: 0"><canvas width="20" height="20"></canvas><button>Go</button><script>
  const gl = document.querySelector('canvas').getContext('webgl');
  document.querySelector('button').onclick = async () => {
    await fetch('/');
    window.hasFetched = true;
    setTimeout(() => (gl.clearColor(0, 1, 0, 1), gl.clear(gl.COLOR_BUFFER_BIT)), 500);
  };</script>`;

test('clicks, waits and screenshots work while time stands still', () =>
  withSite({ files: { 'index.html': BUTTON }, options: { clock: true } }, async (page, errors) => {
    const colorOnScreen = async () => [...PNG.sync.read(await page.locator('canvas').screenshot()).data.subarray(0, 3)];
    await page.waitForFunction('(window.polls = (window.polls ?? 0) + 1) > 3');
    await page.getByRole('button').click();
    await page.waitForFunction('window.hasFetched', null, { polling: 10 });
    await page.evaluate('exactGL.advance(499)');
    assert.equal(await colorOnScreen(), [255, 255, 255]);
    await page.evaluate('exactGL.advance(1)');
    assert.equal([await colorOnScreen(), await page.evaluate('performance.now()'), errors], [[0, 255, 0], 500, []]);
  }));

test('a script tag has the clock too, which can be moved before the page has loaded', () => {
  const html = `<script src="exact-gl.js" data-clock></script><script>
    onload = () => setTimeout(() => (window.firedAt = performance.now()), 40);
    window.done = exactGL.advanceToPicture().then(() => [firedAt, performance.now()]);</script>`;
  return withSite({ files: { 'index.html': html }, webgl: 'tag' }, async (page) => {
    assert.equal(await page.evaluate('done'), [40, 40]);
    assert.match(await page.evaluate('exactGL.advance(-1).catch(String)'), /^RangeError: advance takes/);
  });
});

test('a worker that blocks on shared memory gets its answer', () => {
  const files = {
    'index.html': `<script>const cell = new Int32Array(new SharedArrayBuffer(4)), worker = new Worker('waits.js');
      worker.postMessage({ cell });
      window.done = new Promise((resolve) => (worker.onmessage = ({ data }) => (data ? resolve(data) : (cell[0] = 7, Atomics.notify(cell, 0)))));</script>`,
    'waits.js':
      'onmessage = ({ data: { cell } }) => { postMessage(0); Atomics.wait(cell, 0, 0); postMessage(cell[0]); };',
  };
  const headers = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
  return withSite({ files, headers, options: { clock: true, optional: ['waits.js'] } }, async (page) =>
    assert.is(await page.evaluate('done'), 7),
  );
});

test('with useExactGL, time stands still for a computed import, and one that is never made is no fault', () => {
  const html = `<script>setTimeout(async () => {
    const { value } = await import(['./', 'late.js'].join(''));
    window.result = value ? [value, performance.now()] : import('./absent.js');
  }, 20)</script>`;
  const files = {
    'lazy.html': html,
    'late.js': 'export { value } from "./leaf.js"',
    'leaf.js': 'export const value = 7',
  };
  return withSite({ files, webgl: 'tag' }, async (page) => {
    await useInPages(page, { clock: true });
    await page.route(/late|leaf/, (route) => sleep(400).then(() => route.continue()));
    // Under a route, Playwright reports a request too late about half of the time.
    for (let round = 0; round < 5; round++) {
      await page.goto(new URL('lazy.html', page.url()).href);
      assert.equal(await page.evaluate('exactGL.advance(100).then(() => window.result)'), [7, 20]);
    }
    assert.equal(await watchOf(page).faults({ optionName: '' }), []);
  });
});

test('without the option, moving the clock says how to get one', () =>
  withSite({}, async (page) => assert.match(await page.evaluate('exactGL.advance(1).catch(String)'), /clock: true/)));

test.run();
