// A frame that is captured inside Chromium replays in Node to the bytes that the canvas showed.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { KIT, pageOf, PAGES } from '../capture/fixtures/pages.mjs';
import { recordPage } from '../page/record-page.ts';
import { formatRecording, parseRecording } from '../recording/format.ts';
import { sceneOf } from '../recording/replay.ts';
import { render } from '../render.ts';
import { closeBrowsers, withSite } from './fixtures/site.ts';

test.after(closeBrowsers);

const evaluate = (html, options, body) =>
  withSite({ files: { 'index.html': html }, options }, async (page, errors) => {
    const result = await page.evaluate(`(async () => { ${body} })()`);
    assert.equal(errors, []);
    return result;
  });

const WITH_PICTURE = 'return { ...file, picture: [...(await exactGL.picture()).image.data] };';
const replayed = async (text) => [...(await render(sceneOf(parseRecording(text, 'frame')), createContext)).color];

test('with the clock it is the frame on show, and the file that Node writes', async () => {
  const body = `await exactGL.advance(2000); const file = await exactGL.captureFrame(null, { name: 'page' }); ${WITH_PICTURE}`;
  const folder = mkdtempSync(join(tmpdir(), 'exact-gl-capture-'));
  for (const name of [
    'ping-pong',
    'a preserved buffer that a timer draws on',
    'work that goes on after the last picture',
  ]) {
    const { text, picture } = await evaluate(PAGES[name], { clock: true, capture: true }, body);
    assert.equal(await replayed(text), picture, name);
    writeFileSync(join(folder, 'page.html'), PAGES[name]);
    const { recording, changing } = await recordPage(join(folder, 'page.html'), { at: 2000 });
    assert.is(text, formatRecording(recording, changing), name);
  }
  rmSync(folder, { recursive: true });
});

test('with the clock alone, time is moved on to the next frame', async () => {
  const body = `await exactGL.advance(500); const file = await exactGL.captureFrame(); ${WITH_PICTURE}`;
  const { text, draws, picture } = await evaluate(PAGES['ping-pong'], { clock: true }, body);
  assert.equal([await replayed(text), draws], [picture, 2]);
});

/** It draws once as it loads, and then once for each `again`. */
const ON_DEMAND = `vertices(...TRIANGLE); const kept = target(); shade(2); pass(null, kept); show(); pass(kept);
  const again = () => requestAnimationFrame(() => (gl.viewport(0, 0, 9, 9), pass(kept)));`;

test('of a running app it is the next frame, or the picture if none comes', async () => {
  const body = `const still = await exactGL.captureFrame('#view', { wait: 50 });
    const before = [...(await exactGL.picture()).image.data];
    const waiting = [0, 1].map(() => exactGL.captureFrame(view, { wait: 60000 }));
    setTimeout(again, 100);
    const [next, twin] = await Promise.all(waiting);
    const file = { still, before, next, twin };
    ${WITH_PICTURE}`;
  const { still, before, next, twin, picture } = await evaluate(pageOf(ON_DEMAND), {}, body);
  assert.equal([await replayed(still.text), still.draws, still.faults], [before, 0, []]);
  assert.equal([await replayed(next.text), next.draws, twin.text], [picture, 1, next.text]);
  assert.not.equal(picture, before);
});

test('of a canvas that a worker draws', async () => {
  const worker = `onmessage = ({ data }) => { const gl = data.getContext('webgl2'); ${KIT}
    vertices(...TRIANGLE); animate((frame) => (shade(frame), pass())); };`;
  const html = `<canvas id="view" width="16" height="16"></canvas><script>
    const canvas = view.transferControlToOffscreen();
    new Worker(URL.createObjectURL(new Blob([${JSON.stringify(worker)}]))).postMessage(canvas, [canvas]);</script>`;
  for (const capture of [true, false]) {
    const body = `await exactGL.advance(300); const file = await exactGL.captureFrame(); ${WITH_PICTURE}`;
    const { text, draws, picture } = await evaluate(html, { clock: true, capture }, body);
    assert.equal([await replayed(text), draws], [picture, 1]);
  }
});

test('what cannot be captured says why', async () => {
  const body = `view.getContext('2d');
    return Promise.all([exactGL.captureFrame(view), exactGL.captureFrame(view, { wait: -1 })].map((it) => it.catch(String)));`;
  const [flat, negative] = await evaluate('<canvas id="view"></canvas>', {}, body);
  assert.match(flat, 'has no WebGL context');
  assert.match(negative, 'from 0 up');
});

test.run();
