// A page as a scene: its picture, and a recording whose replay draws the same.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { loadScene } from '../loading/load.ts';
import { renderSceneFile } from '../loading/run-file.ts';
import { formatRecording, parseRecording } from '../recording/format.ts';
import { sceneOf } from '../recording/replay.ts';
import { render } from '../render.ts';
import { recordPage } from './record-page.ts';

const folder = mkdtempSync(join(tmpdir(), 'exact-gl-scene-'));
test.after(() => rmSync(folder, { recursive: true }));

const START = `const gl = view.getContext('webgl2');
  const fill = (red) => { gl.clearColor(red / 255, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT); };
  const animate = (step, frame = 1) => requestAnimationFrame(() => { animate(step, frame + 1); step(frame); });
  function useShaders(vertex, fragment) {
    const program = gl.createProgram();
    for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
  }`;

function pageOf(script, start = START) {
  const file = join(folder, 'page.html');
  writeFileSync(file, `<canvas id="view" width="4" height="2"></canvas><script>${start};${script}</script>`);
  return file;
}

/** The picture, which the saved recording must draw too. */
async function drawBothWays(file, options = {}) {
  const { image } = await renderSceneFile(file, options);
  const recording = parseRecording(formatRecording((await recordPage(file, options)).recording), 'page');
  const { width, height, color } = await render(sceneOf(recording), createContext);
  assert.equal([width, height, Buffer.compare(color, image.data)], [image.width, image.height, 0]);
  const count = (method) => recording.calls.filter(({ call }) => call === method).length;
  return { ...image, count };
}

const failureOf = (promise) => promise.then(assert.unreachable, (error) => error.message);

test('the picture is taken at the given time, and the recording has that frame alone', async () => {
  const file = pageOf('view.width = innerWidth; animate(fill)');
  for (const [options, width, frame] of [
    [{}, 800, 60],
    [{ at: 100, viewport: [9, 9] }, 9, 6],
  ]) {
    const image = await drawBothWays(file, options);
    assert.equal([image.width, image.data[0], image.count('clear'), image.count('resize')], [width, frame, 1, 0]);
  }
});

test('what an earlier frame left is in the start, and a read after the last frame is left out', async () => {
  const file = pageOf(`
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    useShaders('void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 8.; }',
      'uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }');
    animate((frame) => {
      if (frame <= 2) fill(10 * frame);
      if (frame === 2) gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 0, 0, 1, 1, 0);
      if (frame === 3) gl.drawArrays(gl.POINTS, 0, 1);
      if (frame === 4) gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    });`);
  const { data, count } = await drawBothWays(file);
  assert.equal([data[0], count('clear'), count('readPixels')], [20, 0, 0]);
});

test("a replay has a canvas's limits and its first viewport", async () => {
  const file = pageOf(`
    Object.assign(view, { width: 400, height: 2 });
    useShaders('void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 600.; }',
      'void main() { gl_FragColor = vec4(1); }');
    gl.enable(gl.SCISSOR_TEST);
    fill(7);
    gl.disable(gl.SCISSOR_TEST);
    gl.viewport(0, 0, 400, 1);
    gl.drawArrays(gl.POINTS, 0, 1);`);
  const { data } = await drawBothWays(file);
  assert.equal([data[0], data[4 * 403], data[4 * 404]], [255, 7, 0]);
});

test('faults of the page come before those of its context, and stay with the scene', async () => {
  const file = pageOf('missing()');
  const { faults } = await renderSceneFile(file);
  assert.match(
    faults.join('\n'),
    /^Uncaught ReferenceError: missing is not defined, at .*page\.html:\d+.*\nNothing was drawn/,
  );
  assert.equal((await loadScene(file)).diagnosis.faults, faults);
});

test('a page is offered only what the other side has, unless it cannot do without', async () => {
  const side = { extensions: [], limits: { MAX_TEXTURE_SIZE: 64 } };
  const redOf = async (script) => {
    const scene = await loadScene(pageOf(script), {}, { webgl1: side, webgl2: side });
    return (await render(scene, createContext)).color[0];
  };
  assert.is(await redOf("fill(gl.getExtension('WEBGL_multi_draw') ? 1 : gl.getParameter(gl.MAX_TEXTURE_SIZE))"), 64);
  assert.is(await redOf("fill(gl.getExtension('WEBGL_multi_draw').multiDrawArraysWEBGL && 1)"), 1);
});

test('what cannot be run says why', async () => {
  const file = pageOf('', '');
  writeFileSync(join(folder, 'module.mjs'), 'export default function draw() {}');
  for (const [path, options, message] of [
    [file, {}, /page\.html: The page has made no WebGL context/],
    [file, { viewport: [0, 5] }, /viewport must be/],
    [file, { at: -1 }, /from 0 up/],
    [file, { serve: join(folder, 'absent') }, /is not a folder/],
    [join(folder, 'module.mjs'), { at: 5 }, /"at" is for HTML pages/],
    ['ftp://localhost/index.html', {}, /is no page/],
  ]) {
    assert.match(await failureOf(renderSceneFile(path, options)), message);
  }
});

test.run();
