import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import * as bunny from '../../examples/bunny.ts';
import * as strips from '../../examples/tour/strips.ts';
import createContext from '../../rasterizer/index.ts';
import { findChromium } from '../../support/browser/chromium.ts';
import { sceneFrom } from '../../scene/loading/load.ts';
import { render } from '../../scene/render.ts';
import * as outcomes from '../fixtures/outcomes.mjs';
import { cover } from '../fixtures/scenes.mjs';
import { inspectorPage } from '../inspect.ts';

const HOSTILE_NAME = '</title></script><img src=x>';
let folder, browser, page;
const complaints = [];

/** One draw into three attachments of different formats. */
const targets = {
  size: [8, 8],
  draw(gl) {
    gl.getExtension('EXT_color_buffer_float');
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    const points = [gl.RGBA8, gl.RGBA32F, gl.R32UI].map((format, at) => {
      gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
      gl.renderbufferStorage(gl.RENDERBUFFER, format, 8, 8);
      gl.framebufferRenderbuffer(
        gl.FRAMEBUFFER,
        gl.COLOR_ATTACHMENT0 + at,
        gl.RENDERBUFFER,
        gl.getParameter(gl.RENDERBUFFER_BINDING),
      );
      return gl.COLOR_ATTACHMENT0 + at;
    });
    gl.drawBuffers(points);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, new Float32Array([40, 0, 0, 0]), gl.STATIC_DRAW);
    const body = `layout(location = 1) out vec4 wide; layout(location = 2) out uint id;
      uniform float steps[2]; uniform Extra { float gain; };
      void main() { color = vec4(0, 1, 0, 1); wide = vec4(gl_FragCoord.x, steps[0] + steps[1], gain, 1); id = 4000000001u; }`;
    cover(gl, body, { steps: -3 });
  },
};

const settled = () => page.waitForSelector('body[aria-busy=false]', { timeout: 120_000 });
const text = (selector) => page.textContent(selector);
const texts = (selector) => page.locator(selector).allTextContents();
const hash = () => page.evaluate(() => location.hash);

async function open(name, link = '') {
  await page.goto('about:blank');
  await page.goto(`${pathToFileURL(join(folder, `${name}.html`))}${link}`);
  await settled();
}

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key).then(settled);
}

/** What is on the screen just left of and below the middle of the picture, which for 8x8 is pixel (2, 2). */
async function shownColor() {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return page.$eval('#canvas', (canvas) => {
    const offset = 1.5 * Math.floor((canvas.height - 16) / 8);
    return [...canvas.getContext('2d').getImageData(canvas.width / 2 - offset, canvas.height / 2 + offset, 1, 1).data];
  });
}

test.before(async () => {
  folder = await mkdtemp(join(tmpdir(), 'exact-gl-inspector-'));
  for (const [name, source] of Object.entries({
    outcomes: { ...outcomes, name: HOSTILE_NAME },
    strips,
    bunny,
    targets,
  })) {
    await writeFile(join(folder, `${name}.html`), await inspectorPage(await sceneFrom(source, name)));
  }
  browser = await chromium.launch({ executablePath: findChromium() });
  page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true });
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('request', (request) => /^(file|blob):/.test(request.url()) || complaints.push(request.url()));
});

test.after.each(() => assert.equal(complaints.splice(0), []));

test.after(async () => {
  await browser?.close();
  await rm(folder, { recursive: true });
});

test('stepping builds the picture up, by pointer and by key', async () => {
  await open('outcomes');
  assert.equal(await shownColor(), [255, 0, 0, 255]);
  assert.match(await text('#why'), 'failing the depth test');
  await page.click('#step-0').then(settled);
  assert.equal(await shownColor(), [0, 0, 255, 255]);
  await press('ArrowDown');
  assert.equal([await hash(), await shownColor()], ['#draw=0', [255, 0, 0, 255]]);
  await press(']');
  assert.match(await text('#why'), 'behind the near plane');
  await press('3');
  assert.match(await text('#status'), '0.5');
  assert.equal(await shownColor(), [255, 255, 255, 255]);
});

test('a click on a pixel gives its history, and the arrow keys move on from it', async () => {
  await open('outcomes');
  const { width, height } = await page.locator('#canvas').boundingBox();
  const offset = 1.5 * Math.floor((height - 16) / 8);
  await page.click('#canvas', { position: { x: width / 2 - offset, y: height / 2 + offset } }).then(settled);
  assert.is(await hash(), '#pixel=2,2');
  assert.equal(await texts('#events .badge'), [
    'written',
    'written',
    'clipped',
    'culled',
    'scissored',
    'discarded',
    'stencil-failed',
    'depth-failed',
  ]);
  // Draws 0, 4, 5 and 6 cover it.
  assert.match(await text('#status'), '1 of 4 samples passed');
  await press('Shift+ArrowUp');
  assert.equal([await hash(), await texts('#events .badge')], ['#pixel=2,7', ['written']]);
});

test('a change of state draws it again, and the link carries the change', async () => {
  await open('outcomes', '#draw=2&pixel=2,2');
  assert.match(await text('#why'), 'culled');
  await page.selectOption('#cullFace', 'off').then(settled);
  assert.equal(await shownColor(), [0, 255, 0, 255]);
  assert.match(await text('#verdict'), 'the final picture differs');
  await page.click('#reset').then(settled);
  assert.match(await text('#final'), '(255, 0, 0, 255)');

  await open('outcomes', '#draw=6&pixel=2,2');
  await page.selectOption('#depthFunc', 'GREATER').then(settled);
  await open('outcomes', await hash());
  assert.equal(await shownColor(), [255, 255, 0, 255]);
  // Ten million units are more than the whole depth range, so the fragment is no longer behind.
  await page.fill('#offset-units', '-10000000');
  await press('Enter');
  assert.match(await text('#final'), '(255, 0, 0, 255)');
});

test('each stage shows its part of a draw', async () => {
  await open('strips', '#draw=1&stage=vertices');
  // A strip's first triangle brings three new vertices, and each later one a single one.
  assert.equal((await texts('#primitives .badge')).slice(0, 6), ['shaded', 'shaded', 'shaded', 'hit', 'hit', 'shaded']);
  assert.match(await text('#primitives'), '(-0.8, 0.8, 0, 1)');
  await press('s');
  const rows = await page.$$eval('#primitives tr', (all) => all.map(({ cells }) => (cells[1] ?? cells[0]).textContent));
  assert.equal(rows.slice(1), ['0 1 2', '2 1 3', '2 3 4', '4 3 5', 'restart', '6 7 8', '8 7 9', '8 9 10', '10 9 11']);
  await press('.');
  assert.match(await text('#stages'), 'swaps its first two vertices');

  await open('outcomes', '#draw=1&stage=clipping');
  assert.match(await text('#stages'), 'outside the near plane');
  await press(']', 's');
  assert.match(await text('#stages'), 'back, since frontFace is CCW');
  await press('[', '[', 's');
  assert.match(await text('#stages'), 'Covers 28 samples');
  await press('s', 's', 's', 's', 's');
  assert.equal(await texts('.funnel td:nth-child(2)'), ['3', '3', '1', '1', '1', '1', '28', '28', '28']);
});

test('changes of state add up, even before the first is drawn, and a field keeps what is being typed', async () => {
  await open('outcomes', '#draw=2');
  await page.locator('#offset-factor').selectText();
  await page.keyboard.type('1');
  await page.evaluate(() => {
    for (const [id, value] of Object.entries({ cullFace: 'off', depthFunc: 'ALWAYS' })) {
      Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event('change'));
    }
  });
  await settled();
  await page.keyboard.type('2');
  assert.equal(
    [await hash(), await page.inputValue('#offset-factor')],
    ['#draw=2&cullFace.2=off&depthFunc.2=ALWAYS', '12'],
  );
});

test('each attachment has its own values and a range, and every uniform is listed', async () => {
  await open('targets', '#draw=0&pixel=2,2&stage=uniforms');
  assert.match(await text('#status'), '(0, 255, 0, 255)');
  await page.selectOption('#buffer', '1: RGBA32F').then(settled);
  assert.match(await text('#status'), '(2.5, -3, 40, 1)');
  assert.equal(await shownColor(), [255, 0, 255, 255]);
  await page.fill('#range-white', '50');
  await press('Enter');
  assert.equal(await shownColor(), [13, 0, 204, 255]);
  await page.selectOption('#buffer', '2: R32UI').then(settled);
  assert.match(await text('#status'), '4000000001');
  const [names, values] = [await texts('#uniforms dt'), await texts('#uniforms dd')];
  assert.equal(Object.fromEntries(names.map((name, at) => [name, values[at]])), {
    'steps[0]': '-3',
    'steps[1]': '0',
    'Extra.gain': '40',
  });
});

test('text from the scene stays text', async () => {
  await open('outcomes', '#stage=shaders');
  assert.equal(await texts('#source code'), outcomes.FRAGMENT.split('\n'));
  await page.click('#shader-vertex').then(settled);
  assert.equal(await texts('#source code'), outcomes.VERTEX.split('\n'));
  assert.equal([await text('h1'), await page.title()], [HOSTILE_NAME, `${HOSTILE_NAME} - exact-gl inspector`]);
  assert.equal([await page.locator('img').count(), await page.locator('script').count()], [0, 1]);
});

test('a link that names nothing real says so', async () => {
  await open('outcomes', '#draw=99&pixel=50,1&view=x&depthFunc.0=MAYBE&part=7&primitive=9');
  assert.match(await text('#failure'), 'no draw 99');
  assert.match(await text('#events'), 'outside the drawing buffer');
});

test('the browser draws the bytes that Node draws, here for 95,000 triangles', async () => {
  const { color, width } = await render(await sceneFrom(bunny, 'bunny'), createContext);
  await open('bunny', '#pixel=250,300');
  assert.match(await text('#verdict'), 'the same bytes as in Node');
  const at = 4 * (300 * width + 250);
  assert.match(await text('#final'), `(${color.subarray(at, at + 4).join(', ')})`);
});

test.run();
