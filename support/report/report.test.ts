// Opens the review page and the JUnit file in Chromium.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { entryOf } from '../../golden/run/entries.ts';
import { findChromium } from '../browser/chromium.ts';
import { encodePng } from '../image/png.ts';
import { writeJunit } from './junit.ts';
import { writeReviewPage } from './review-page.ts';

const folder = mkdtempSync(join(tmpdir(), 'exact-gl-'));
const MARKUP = '</script><img src=x onerror="document.title = 1"> &amp; ]]> ]]\0>';

const flat = (width, rgba) => ({
  width,
  height: 4,
  data: Uint8Array.from({ length: width * 16 }, (_, at) => rgba[at % 4]),
});
const [red, blue, clear] = [flat(4, [200, 0, 0, 255]), flat(4, [0, 0, 200, 255]), flat(4, [9, 20, 30, 0])];
const touched = { ...clear, data: clear.data.with((1 * 4 + 2) * 4 + 1, 21) };

const entry = (name, status, baseline, actual, reason) => {
  const pictures = { baseline: baseline && encodePng(baseline), actual: actual && encodePng(actual) };
  return entryOf(
    { name, file: `${name}.js`, status, reason, pictures, seconds: 1 },
    { golden: ['--dir', 'base'], page: [] },
  );
};
const report = {
  title: '</title><b>',
  facts: { Driver: '<i>' },
  entries: [
    entry('fine', 'passed'),
    entry('<script>', 'changed', clear, touched, MARKUP),
    entry('sky/swapped', 'changed', red, blue),
    entry('sky/wider', 'changed', red, flat(6, [1, 1, 1, 255])),
    entry('thrown', 'error', undefined, undefined, 'no paint'),
  ],
};

let browser, page;
const trouble = [];
const find = (name) => page.locator(`.entry[data-name="${name}"]`);
const shown = () => page.locator('.entry:visible h2').allTextContents();
const values = (name) => find(name).locator('.values td').allTextContents();
const press = (name, button) => find(name).getByRole('button', { name: button, exact: true }).click();

/** What is on the screen at fractions of the width of an entry's last picture, from its left, and of its height. */
async function seen(name, ...places) {
  const { width, height, data } = PNG.sync.read(await find(name).locator('.frame').last().screenshot());
  return places.map(([x, y]) => [
    ...data.subarray(4 * (Math.floor(y * height) * width + Math.floor(x * width))).subarray(0, 3),
  ]);
}

test.before(async () => {
  await writeReviewPage(join(folder, 'index.html'), report);
  browser = await chromium.launch({ executablePath: findChromium() });
  page = await browser.newPage({
    viewport: { width: 1300, height: 3000 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => request.isNavigationRequest() || trouble.push(request.url()));
  await page.clock.install();
  await page.goto(pathToFileURL(join(folder, 'index.html')).href);
  await find('sky/wider').locator('.values').waitFor();
});

test('failures come first, and text stays text', async () => {
  assert.equal(await shown(), ['<script>', 'sky/swapped', 'sky/wider', 'thrown', 'fine']);
  assert.is(await find('<script>').locator('.summary').textContent(), MARKUP.replace('\0', ''));
  assert.equal([await page.title(), await page.locator('script, img, b, i').count()], ['</title><b>', 1]);
});

test('the zoom starts on the first difference, with exact values under alpha 0, and can be moved', async () => {
  const caption = () => find('<script>').locator('.values caption').textContent();
  assert.match(await caption(), 'Pixel 2,1 ');
  assert.equal((await values('<script>')).slice(4), '9 20 30 0 9 21 30 0 0 +1 0 0'.split(' '));
  await find('<script>')
    .locator('.frame')
    .first()
    .click({ position: { x: 5, y: 5 } });
  assert.match(await caption(), 'Pixel 0,3 ');
  await page.keyboard.press('ArrowDown');
  assert.match(await caption(), 'Pixel 0,2 ');
});

test('one level is amplified to full strength, at its place in an upright picture', async () => {
  await press('<script>', 'Difference');
  assert.equal(await seen('<script>', [0.6, 0.6], [0.6, 0.3]), [
    [0, 255, 0],
    [0, 0, 0],
  ]);
});

test('swipe shows the baseline to the left of the divider', async () => {
  await press('sky/swapped', 'Swipe');
  await find('sky/swapped').getByRole('slider').fill('30');
  assert.equal(await seen('sky/swapped', [0.25, 0.1], [0.35, 0.1]), [
    [200, 0, 0],
    [0, 0, 200],
  ]);
});

test('blink alternates', async () => {
  await page.clock.pauseAt(Date.now() + 60_000);
  await press('sky/swapped', 'Blink');
  assert.equal(await seen('sky/swapped', [0.5, 0.1]), [[200, 0, 0]]);
  await page.clock.runFor(600);
  assert.equal(await seen('sky/swapped', [0.5, 0.1]), [[0, 0, 200]]);
});

test('pictures of two sizes stand side by side', async () => {
  assert.equal(await find('sky/wider').locator('.stage figcaption').allTextContents(), [
    'baseline, 4x4',
    'actual, 6x4',
  ]);
});

test('the command that accepts a change is copied, quoted', async () => {
  await press('<script>', 'Copy');
  assert.match(await page.evaluate('navigator.clipboard.readText()'), / golden update '<script>\.js' --dir base\)?$/);
});

test('entries can be found by status and by name', async () => {
  await page.getByRole('button', { name: '3 changed' }).click();
  await page.getByRole('searchbox').fill('S');
  assert.equal(await shown(), ['<script>', 'sky/swapped', 'sky/wider']);
  await page.getByRole('searchbox').fill('WID');
  assert.equal(await shown(), ['sky/wider']);
});

test('the page fetched nothing and raised no error', () => assert.equal(trouble, []));

test('the JUnit file is well-formed XML, whatever the text', async () => {
  await writeJunit(join(folder, 'junit.xml'), report);
  const cases = await page.evaluate(
    (xml) => {
      const parsed = new DOMParser().parseFromString(xml, 'text/xml');
      return [...parsed.querySelectorAll('testcase, parsererror')].map(
        (node) => `${node.getAttribute('name')} ${node.firstElementChild?.tagName}`,
      );
    },
    readFileSync(join(folder, 'junit.xml'), 'utf8'),
  );
  assert.equal(cases, [
    'fine undefined',
    '<script> failure',
    'thrown error',
    'sky/swapped failure',
    'sky/wider failure',
  ]);
});

test.after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});
test.run();
