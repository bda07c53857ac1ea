// Runs the commands, and goes through their review pages in Chromium as a reader would.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { findChromium } from '../browser/chromium.ts';
import { ROOT } from '../../scripts/process.mjs';
import { createProject } from '../../scripts/test-project.ts';

const project = createProject();
const { path, write } = project;
const CLI = 'node_modules/exact-gl/dist/cli/index.js';
const cli = (args) => project.node([CLI, ...args.split(' ')]);

/** Each box is x, y, width, height and the four levels that it is cleared to. */
const scene = (size, boxes, more = '') => `export const size = [${size}];
  export default (gl) => {
    gl.enable(gl.SCISSOR_TEST);
    for (const [x, y, width, height, ...levels] of ${JSON.stringify(boxes)}) {
      gl.scissor(x, y, width, height);
      gl.clearColor(...levels.map((level) => level / 255));
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
    ${more}
  };`;
const GREY = [0, 0, 4096, 4096, 100, 100, 100, 255];
const dot = (x, y, green) => [x, y, 1, 1, 100, green, 100, 255];

/** Stores the baselines of the first of each pair of scenes, then checks the second. */
function checkChanged(folder, pairs, options = '') {
  for (const [step, action] of ['update', 'check'].entries()) {
    for (const [name, pair] of Object.entries(pairs)) write(`${folder}/${name}.js`, pair[step]);
    cli(`golden ${action} ${folder} --dir ${folder}-base --out ${folder}-out --isolate none ${options}`.trim());
  }
}

let browser, page;
const trouble = [];
const find = (name) => page.locator(`.entry[data-name="${name}"]`);
const headline = () => page.locator('h1 span').allTextContents();
const caption = (name) => find(name).locator('.values caption').first().textContent();
const rows = async (name) =>
  (await find(name).locator('.values').first().locator('tr').allInnerTexts()).map((row) => row.trim().split('\t'));

async function open(file, width = 1280) {
  await page.setViewportSize({ width, height: 900 });
  await page.goto(pathToFileURL(path(file)).href);
}

async function visit(name) {
  await find(name).evaluate((entry) => entry.scrollIntoView());
  await find(name).locator('.values').first().waitFor();
}

/** What is on the screen in an entry's n-th picture, as a function of fractions of its sides from the bottom left. */
async function screenOf(name, index) {
  await visit(name);
  const frame = find(name).locator('.frame').nth(index);
  const { width, height, data } = PNG.sync.read(await frame.screenshot({ style: '.cursor, .outline { opacity: 0 }' }));
  return (x, y) => [
    ...data.subarray(4 * (Math.floor((1 - y) * height) * width + Math.floor(x * width))).subarray(0, 3),
  ];
}

test.before(async () => {
  browser = await chromium.launch({ executablePath: findChromium() });
  page = await browser.newPage();
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => trouble.push(error.message));
  const translucent = (green) => [[0, 0, 8, 8, 102, green, 0, 102]];
  const straight = 'export const attributes = { premultipliedAlpha: false };';
  const pairs = {
    ignored: [scene([8, 8], [GREY]), scene([8, 8], [GREY, dot(0, 0, 255), dot(3, 3, 101), dot(6, 6, 104)])],
    large: [scene([2048, 2048], [GREY]), scene([2048, 2048], [GREY, dot(1501, 703, 102), dot(301, 1803, 255)])],
    resized: [scene([8, 8], [GREY]), scene([32, 4], [GREY])],
    translucent: [0, 51].map((green) => scene([8, 8], translucent(green))),
    unmultiplied: [0, 51].map((green) => straight + scene([8, 8], translucent(green))),
  };
  checkChanged('views', pairs, '--ignore 0,0,2,2 --tolerance 1');
});

test('overlooked pixels are marked, on the page and in the file, and do not set the gain', async () => {
  await open('views-out/index.html');
  const at = await screenOf('ignored', 2);
  // The largest difference that counts is 4, and 4 times 64 is the first product to reach 255.
  assert.is(await find('ignored').getByLabel('Amplify').inputValue(), '64');
  assert.equal([at(0.8, 0.8), at(0.45, 0.45), at(0.8, 0.1)].map(String), ['0,255,0', '64,64,64', '0,0,0']);
  const stripes = new Set([0.03, 0.045, 0.06, 0.075].map((x) => String(at(x, 0.06))));
  assert.equal([...stripes].sort(), ['40,40,40', '88,88,88']);
  assert.match(await find('ignored').locator('.legend').textContent(), /equal.*green.*within the tolerance.*ignored/);

  const { data } = PNG.sync.read(readFileSync(path('views-out/ignored.difference.png')));
  const inFile = (x, y) => String([...data.subarray(4 * ((7 - y) * 8 + x)).subarray(0, 3)]);
  assert.equal(
    [inFile(0, 0), inFile(1, 1), inFile(3, 3), inFile(6, 6)],
    ['255,232,150', '255,232,150', '170,225,170', '0,0,255'],
  );
});

test('one pixel of a large picture stays in sight, even beside a far larger difference', async () => {
  for (const width of [1280, 400]) {
    await open('views-out/index.html', width);
    const at = await screenOf('large', 2);
    assert.ok(at(1501.5 / 2048, 703.5 / 2048)[1] >= 128);
    assert.equal([at(301.5 / 2048, 1803.5 / 2048), at(0.5, 0.5)].map(String), ['0,255,0', '0,0,0']);
    assert.is(await find('large').locator('.frame').last().locator('.outline').count(), 2);
  }
});

test('pictures of two sizes have one scale, and stand on one line', async () => {
  await open('views-out/index.html');
  await visit('resized');
  const [before, after] = await find('resized')
    .locator('.frame')
    .evaluateAll((frames) => frames.map((frame) => frame.getBoundingClientRect().toJSON()));
  assert.equal([after.width / before.width, after.height / before.height, after.bottom], [4, 0.5, before.bottom]);
});

/** The red of the first picture over the darker or the lighter check, for a stored red of 102 at an alpha of 0.4. */
const PREMULTIPLIED = [187, 238].map((check) => Math.round(102 + 0.6 * check));
const STRAIGHT = [187, 238].map((check) => Math.round(41 + 0.6 * check));
const redOf = async (name) => (await screenOf(name, 0))(0.51, 0.51)[0];

test('a translucent canvas looks as in a browser, and the zoom gives the stored values', async () => {
  await open('views-out/index.html');
  assert.ok(PREMULTIPLIED.includes(await redOf('translucent')));
  assert.equal((await rows('translucent'))[2], ['actual', '102', '51', '0', '102']);
  assert.ok(STRAIGHT.includes(await redOf('unmultiplied')));
  await find('translucent').getByLabel('Background').selectOption('white');
  assert.equal((await screenOf('translucent', 0))(0.5, 0.5), [255, 153, 153]);
});

test('the keys go through the differences of a picture, and on to the next failure', async () => {
  await open('views-out/index.html');
  const isAt = (name, pixel) =>
    find(name)
      .locator('.viewer:focus-within caption', { hasText: `Pixel ${pixel} ` })
      .waitFor();
  for (const [key, name, pixel] of [
    ['n', 'ignored', '6,6'],
    ['n', 'large', '1501,703'],
    ['n', 'large', '301,1803'],
    ['Shift+ArrowRight', 'large', '311,1803'],
    [',', 'large', '301,1803'],
    ['p', 'large', '1501,703'],
    ['p', 'ignored', '6,6'],
  ]) {
    await page.keyboard.press(key);
    await isAt(name, pixel);
  }
  await page.keyboard.press('4');
  await find('ignored').getByRole('button', { name: 'Difference', pressed: true }).waitFor();
  await find('large').getByRole('button', { name: 'Next area' }).click();
  assert.match(await caption('large'), 'Pixel 301,1803 ');
});

const NAMES = Array.from({ length: 40 }, (_, index) => `${'long_'.repeat(20)}${10 + index}`);
const MANY = 'many --dir many-base --out many-out --isolate none';

test('forty failures have a list, by mouse and by keyboard, and fit a narrow window', async () => {
  const pair = [scene([64, 8], [GREY]), scene([64, 8], [GREY, dot(1, 1, 0)])];
  checkChanged('many', { ...Object.fromEntries(NAMES.map((name) => [name, pair])), same: [pair[0], pair[0]] });
  for (const width of [1280, 400]) {
    await open('many-out/index.html', width);
    assert.is(await page.locator('.list').getByRole('link').count(), 40);
    await page.getByRole('link', { name: NAMES[29] }).click();
    for (const key of 'jjk') await page.keyboard.press(key);
    await find(NAMES[30]).locator('summary:focus').waitFor();
    await page.getByRole('button', { name: 'Next failure' }).click();
    await find(NAMES[31]).locator('.values').waitFor();
    const { y } = await find(NAMES[31]).boundingBox();
    assert.ok(y >= 0 && y < 100, `The entry is at ${y}.`);
    assert.ok((await page.evaluate('document.documentElement.scrollWidth')) <= width);
  }
});

test('after an Accept, the other failures stay on the page with their pictures, and count nowhere else', async () => {
  await open('many-out/index.html');
  for (const [index, name] of NAMES.slice(0, 2).entries()) {
    await find(name).locator('pre').click();
    const line = await find(name).locator('.command', { hasText: 'Accept' }).locator('code').textContent();
    const { status, stdout } = project.shell(`${line.replace(/^exact-gl/, `node ${CLI}`)} --json --junit j.xml`);
    const { summary, scenes } = JSON.parse(stdout);
    assert.equal([status, summary.total, summary.failed, scenes.length], [0, 1, 0, 1]);
    assert.match(readFileSync(path('j.xml'), 'utf8'), 'tests="1" failures="0"');
    await page.reload();
    await find(NAMES[index + 1])
      .locator('summary:focus')
      .waitFor();
  }
  assert.equal(await headline(), ['38 failed earlier', '40 not run this time']);
  const marks = (name) => find(name).locator('.heading :is(.status, .earlier)').allTextContents();
  assert.equal(await Promise.all(NAMES.slice(0, 3).map(marks)), [
    ['updated', 'earlier'],
    ['updated'],
    ['changed', 'earlier'],
  ]);
  await visit(NAMES[2]);
  assert.equal((await rows(NAMES[2]))[3], ['difference', '0', '-100', '0', '0']);
});

test('a result goes with its scene, and a whole run leaves no earlier one', async () => {
  rmSync(path(`many/${NAMES[39]}.js`));
  assert.is(cli(`golden check ${MANY} --only same`).status, 0);
  await open('many-out/index.html');
  assert.equal(await headline(), ['37 failed earlier', '39 not run this time']);
  cli(`golden check ${MANY}`);
  await page.reload();
  assert.equal([await headline(), await page.locator('.earlier').count()], [['37 failed'], 0]);
});

test('results that are damaged, cut short or of other baselines are dropped, and what was not run is said', async () => {
  const file = path('many-out/index.results');
  const whole = readFileSync(file, 'utf8');
  const lines = whole.split('\n');
  for (const spoil of [
    () => writeFileSync(file, whole.replace('"failed"', '"passed"')),
    () => writeFileSync(file, lines.slice(0, 5).join('\n')),
    () => writeFileSync(file, lines.slice(1).join('\n')),
    () => writeFileSync(file, Buffer.from([0, 255, 10, 123])),
    () => cli('golden check many --dir other-base --out many-out --filter 12'),
    () => [rmSync(file), mkdirSync(file)],
  ]) {
    spoil();
    const { status, stdout } = cli(`golden check ${MANY} --filter same`);
    await open('many-out/index.html');
    assert.equal([status, await headline()], [0, ['39 not run', 'only 1 passed']]);
    assert.match(stdout, 'Not run: 39 scenes, because of --filter same');
  }
  assert.is(await find(NAMES[0]).locator('.status').textContent(), 'not run');
});

test('a fault leads its entry, and a skipped scene or a pass with a fault is in the headline', async () => {
  const [good, badDraw] = [scene([8, 8], [GREY]), 'gl.drawArrays(gl.TRIANGLES, 0, 3);'];
  const helper = 'export const one = 1;';
  checkChanged('faults', {
    broken: [good, scene([8, 8], [GREY, dot(1, 1, 0)], badDraw)],
    helper: [helper, helper],
    lucky: [good, scene([8, 8], [GREY], badDraw)],
  });
  await open('faults-out/index.html');
  assert.equal(await headline(), ['1 failed', '1 skipped, not compared', '1 with a warning']);
  assert.match(await find('broken').locator('.heading').textContent(), /^faulty broken .*drawArrays/);
  assert.equal(await find('broken').locator('.command span').allTextContents(), ['Explain']);
  assert.match(await find('lucky').locator('.heading').textContent(), /^passed with a warning lucky .*drawArrays/);
});

test("the first release's shard reports merge into a page with depth values and translucent colours", async () => {
  cpSync(join(ROOT, 'conformance/report/fixtures/first-shards'), path('shards'), { recursive: true });
  assert.is(cli('merge shards/conformance.1-of-2.json shards/conformance.2-of-2.json --out merged').status, 1);
  await open('merged/conformance.html');
  await visit('a/depth');
  // The reference cleared to a quarter of 2^24 - 1, and the subject to three quarters.
  assert.equal(await rows('a/depth'), [
    ['depth', '24-bit'],
    ['reference', '0.250000015', '4194304'],
    ['ours', '0.749999985', '12582911'],
    ['difference', '+0.499999970', '+8388607'],
  ]);
  const greys = [await screenOf('a/depth', 0), await screenOf('a/depth', 1)].map((at) => String(at(0.5, 0.5)));
  assert.equal(greys, ['0,0,0', '208,208,208']);
  assert.ok(PREMULTIPLIED.includes(await redOf('a/premultiplied')));
  assert.ok(STRAIGHT.includes(await redOf('a/straight')));
  assert.equal((await headline()).slice(0, 2), ['3 failed', 'not all were run']);
});

test('an undecided case is listed as a failure, under its own name', async () => {
  const file = 'shards/conformance.1-of-2.json';
  write(file, readFileSync(path(file), 'utf8').replace('"verdict": "wrong"', '"verdict": "undecided"'));
  cli(`merge ${file} shards/conformance.2-of-2.json --out merged`);
  await open('merged/conformance.html');
  assert.equal(await page.locator('.list .status').allTextContents(), ['undecided', 'wrong', 'wrong']);
});

test('a filtered conformance run says how many cases it left out, and keeps their earlier results', async () => {
  write(
    'api.js',
    `import { runConformance, writeReports } from 'exact-gl/conformance';
    import createContext from 'exact-gl';
    const cases = ['a', 'b', 'c'].map((name) => ({ name, size: [2, 2], draw: (gl) => gl.clear(gl.COLOR_BUFFER_BIT) }));
    const subject = (...args) => {
      const gl = createContext(...args);
      if (process.argv[2] === 'b') gl.clearColor(1, 0, 0, 1);
      return gl;
    };
    const report = await runConformance({ cases, subject, filter: new RegExp(process.argv[2]), out: 'api' });
    await writeReports(report, { out: 'api' });`,
  );
  const headlines = [];
  for (const filter of ['b', 'a']) {
    assert.is(project.node(['api.js', filter]).stderr, '');
    await open('api/conformance.html');
    headlines.push((await headline()).slice(0, 2));
  }
  assert.equal(headlines, [
    ['1 failed', '2 not run'],
    ['1 failed earlier', '2 not run this time'],
  ]);
  assert.is(JSON.parse(readFileSync(path('api/conformance.json'), 'utf8')).summary.total, 1);
  await visit('b');
  assert.equal(await find('b').locator('.stage figcaption').allTextContents(), [
    'reference, 2x2',
    'ours, 2x2',
    'difference ×1',
  ]);
});

test("a shard of the fuzzer counts its exact scenes and the other shards'", async () => {
  cli('fuzz --count 6 --shard 1/3 --out fuzz');
  await open('fuzz/fuzz.1-of-3.html');
  const texts = await headline();
  assert.equal([texts[0], texts.at(-1)], ['4 not run', 'only 2 passed']);
});

test('no page raised an error', () => assert.equal(trouble, []));

test.after(async () => {
  await browser?.close();
  project.remove();
});
test.run();
