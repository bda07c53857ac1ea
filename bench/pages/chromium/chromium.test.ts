import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Chromium } from './index.ts';

const folder = mkdtempSync(join(tmpdir(), 'exact-gl-'));
const chromium = new Chromium();

test.after(async () => {
  await chromium.close();
  rmSync(folder, { recursive: true });
});

/** The page has a canvas of two pixels, and `paint(x, red)`. */
async function run(script, options = {}) {
  const file = join(folder, 'index.html');
  writeFileSync(
    file,
    `<canvas width="2" height="1"></canvas><script>
    const gl = document.querySelector('canvas').getContext('webgl');
    gl.enable(gl.SCISSOR_TEST);
    function paint(x, red) {
      gl.scissor(x, 0, 1, 1);
      gl.clearColor(red / 255, 0, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
    ${script}</script>`,
  );
  const { image, faults } = await chromium.pictureOf(file, { viewport: [40, 30], timeout: 120, ...options });
  return { pixels: image && [...image.data], faults };
}

test('the picture is the last frame on the virtual clock, with the earlier ones cleared', async () => {
  const script = `paint(0, 255);
    requestAnimationFrame(function frame(time) {
      paint(1, time + innerWidth);
      requestAnimationFrame(frame);
    });`;
  assert.equal(await run(script, { at: 110 }), { pixels: [0, 0, 0, 0, 140, 0, 0, 255], faults: [] });
});

test('time stands still while a worker works', async () => {
  writeFileSync(join(folder, 'worker.js'), 'let n = 0; for (let i = 0; i < 3e8; i++) n += i % 3; postMessage(n);');
  const script = `setTimeout(() => (new Worker('worker.js').onmessage = () => paint(0, performance.now())), 30);`;
  assert.equal((await run(script, { at: 200 })).pixels, [30, 0, 0, 255, 0, 0, 0, 0]);
});

test('a missing file and an uncaught error are faults, and a page without a picture says why', async () => {
  const { faults } = await run(`fetch('gone.txt').then(() => reportError(new Error('No data')));`);
  assert.equal(faults.sort(), ['/gone.txt is missing.', 'Uncaught: No data']);
  assert.equal(await run('', { canvas: '#none' }), { pixels: undefined, faults: ['#none has no WebGL context.'] });
});

test.run();
