// A frame of a page replays to the page's own picture, and its file does not grow with the page's age.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { explain } from '../../inspector/index.ts';
import { renderSceneFile } from '../loading/run-file.ts';
import { recordPage } from '../page/record-page.ts';
import { formatRecording } from '../recording/format.ts';
import { pageOf, PAGES } from './fixtures/pages.mjs';

const folder = mkdtempSync(join(tmpdir(), 'exact-gl-capture-'));
const [PAGE, FRAME] = ['page.html', 'frame.jsonl'].map((name) => join(folder, name));
const { warn } = console;
test.before(() => void (console.warn = () => {}));
test.after(() => void (console.warn = warn));
test.after(() => rmSync(folder, { recursive: true }));

/** Leaves the frame in its file, and checks that against the page. */
async function capture(html, options = {}) {
  writeFileSync(PAGE, html);
  const { recording, changing } = await recordPage(PAGE, options);
  const text = formatRecording(recording, changing);
  writeFileSync(FRAME, text);
  const [page, frame] = [await renderSceneFile(PAGE, options), await renderSceneFile(FRAME)];
  assert.equal([frame.image.width, frame.image.height], [page.image.width, page.image.height]);
  assert.is(Buffer.compare(frame.image.data, page.image.data), 0);
  const draws = recording.calls.filter(({ call }) => call === 'drawArrays').length;
  return { text, draws, data: page.image.data, faults: frame.faults };
}

for (const [name, html] of Object.entries(PAGES)) {
  test(`after 60 s of ${name}`, async () => {
    const [early, late] = [await capture(html, { at: 500 }), await capture(html, { at: 60_000 })];
    assert.equal(late.faults, []);
    assert.ok(late.data.some((byte, at) => byte > 0 && at % 4 < 3));
    assert.ok(late.text.length <= 1.5 * early.text.length, `${late.text.length} against ${early.text.length}`);
    assert.ok(late.draws === 1 || late.draws === 2);
  });
}

test('the same page gives the same file', async () => {
  const html = PAGES['objects that are made, deleted and dropped'];
  assert.is((await capture(html)).text, (await capture(html)).text);
});

test('a frame has what timers and events drew before its animation callback', async () => {
  const script = `vertices(-0.5, 0, 0, 0, 0.5, 0);
    const dot = (at) => (shade(at), gl.drawArrays(gl.POINTS, at, 1));
    animate((frame) => { dot(2); if (frame === 5) setTimeout(() => dot(0)), setTimeout(() => dot(1), 9); });`;
  assert.is((await capture(pageOf(script), { at: 100 })).draws, 3);
});

test('a canvas that was resized after its last draw is blank', async () => {
  const script =
    'vertices(...TRIANGLE); shade(1); pass(); setTimeout(() => (view.width = 9), 200); animate(() => gl.flush());';
  const { data, draws } = await capture(pageOf(script));
  assert.equal([data.length, Math.max(...data), draws], [4 * 9 * 16, 0, 0]);
});

test('a restored context begins anew', async () => {
  const script = `const loser = gl.getExtension('WEBGL_lose_context');
    view.addEventListener('webglcontextlost', (event) => (event.preventDefault(), setTimeout(() => loser.restoreContext(), 50)));
    const old = vertices(...TRIANGLE);
    animate((frame) => { if (frame === 3) loser.loseContext(); gl.deleteBuffer(old); gl.clearColor(frame / 255, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT); });`;
  assert.is((await capture(pageOf(script))).data[0], 60);
});

test('a texture that is only sampled is deflated, and one that is out of reach is left out', async () => {
  const script = `vertices(...TRIANGLE);
    const fill = (bytes) => (target(), gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 256, 256, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes));
    fill(new Uint8Array(1 << 18).map(() => 256 * Math.random()));
    fill(new Uint8Array(1 << 18).fill(99));
    animate(() => (show(), gl.drawArrays(gl.TRIANGLES, 0, 3)));`;
  const { text, data } = await capture(pageOf(script));
  assert.equal([data[0], text.length < 10_000], [99, true]);
});

test("the page's faults stay with the frame, and a rejected draw is numbered within it", async () => {
  const script = 'animate(() => (gl.clear(gl.COLOR_BUFFER_BIT), gl.drawArrays(gl.POINTS, 0, 1))); missing();';
  const { faults, text } = await capture(pageOf(`gl.drawArrays(99, 0, 1); ${script}`));
  assert.equal(
    faults.map((fault) => fault.split(/[,:] /)[0]),
    [
      'Uncaught ReferenceError',
      'WebGL rejected draw 0 (drawArrays) with INVALID_ENUM',
      'WebGL rejected draw 0 (drawArrays) with INVALID_OPERATION',
    ],
  );
  assert.not.match(text, folder);
});

test('a pixel is explained by the draws of the frame alone', async () => {
  await capture(PAGES['ping-pong']);
  const [canvas, target] = [await explain(FRAME, [3, 3]), await explain(FRAME, [3, 3], { framebuffer: 1 })];
  assert.equal(
    [canvas, target].map(({ events }) => events.map(({ draw }) => draw)),
    [[1], [0]],
  );
});

test.run();
