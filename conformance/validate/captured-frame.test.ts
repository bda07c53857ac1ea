// Validating a captured frame, and a page through its frame and its history.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { openReference } from '../../reference/open.ts';
import { cut } from '../../scene/capture/fixtures/cut.mjs';
import { pageOf, PAGES } from '../../scene/capture/fixtures/pages.mjs';
import { loadScene } from '../../scene/loading/load.ts';
import { sceneOf } from '../../scene/recording/replay.ts';
import { render } from '../../scene/render.ts';
import { shrink } from '../shrink/index.ts';
import { moduleOf } from '../shrink/module.ts';
import { fuzzScene, imageScene } from '../suites/fuzz/index.ts';
import { Random, times } from '../suites/kit/random.ts';
import { validate } from './validate.ts';

const reference = await openReference();
const folder = mkdtempSync(join(tmpdir(), 'exact-gl-frames-'));
test.after(() => reference.close());
test.after(() => rmSync(folder, { recursive: true }));

const FIXTURE = fileURLToPath(new URL('../../scene/fixtures/version-2.jsonl', import.meta.url));

/** `capabilities` make it a page to be validated. Without them it is as a frame from a file. */
function load(html, at, capabilities?) {
  writeFileSync(join(folder, 'page.html'), html);
  return loadScene(join(folder, 'page.html'), { at }, capabilities);
}

/** Our context with one method replaced. */
const planting =
  (method, fault) =>
  (...options) => {
    const gl = createContext(...options);
    const original = gl[method].bind(gl);
    gl[method] = (...args) => fault(original, gl, ...args);
    return gl;
  };

test('the reference is given the colours, depths and stencil of the start, by draws that are not counted', async () => {
  const { verdict, draws } = (await validate(await loadScene(FIXTURE), reference)).comparison;
  assert.equal([verdict, draws.map(({ samples }) => samples)], ['exact', [{ ours: 8, reference: 8 }]]);
});

test('a frame of a scene that is exact is never wrong', async () => {
  const verdicts = [];
  for (const [seed, scene] of times(12, (at) => (at % 2 === 0 ? fuzzScene : imageScene)(at + 1)).entries()) {
    if ((await validate(scene, reference, { findCause: false })).comparison.verdict !== 'exact') continue;
    const at = new Random(seed).integer(1, (await cut(scene, () => false)).calls);
    const { recording } = await cut(scene, (call) => call === at);
    const { verdict, reason } = (await validate(sceneOf(recording), reference, { findCause: false })).comparison;
    assert.ok(verdict === 'exact' || verdict === 'skipped', `${scene.name} cut at ${at} is ${verdict}: ${reason}`);
    verdicts.push(verdict);
  }
  assert.ok(verdicts.filter((verdict) => verdict === 'exact').length >= 6, String(verdicts));
});

test('a difference after a start that cannot be drawn to the bit is skipped, unless it is out of bounds', async () => {
  const faulty = planting('scissor', (scissor, _, x, y, width, height) => scissor(x, y, width + 1, height));
  const { verdict, reason } = (
    await validate(await loadScene(FIXTURE), reference, { createContext: faulty, strict: true })
  ).comparison;
  assert.equal([verdict, /starts with depths/.test(reason)], ['skipped', true]);
  assert.is(
    (await validate(await loadScene(FIXTURE), reference, { createContext: faulty })).comparison.verdict,
    'wrong',
  );
});

test('a frame that starts within transform feedback is skipped', async () => {
  const html = pageOf(`
    program('void main() { gl_FragColor = vec4(1); }', full, (made) => gl.transformFeedbackVaryings(made, ['uv'], gl.INTERLEAVED_ATTRIBS))();
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 999, gl.STREAM_COPY);
    gl.beginTransformFeedback(gl.POINTS);
    animate(() => gl.drawArrays(gl.POINTS, 0, 1));`);
  const { verdict, reason } = (await validate(await load(html, 100), reference)).comparison;
  assert.equal([verdict, /in the middle of transform feedback/.test(reason)], ['skipped', true]);
});

test('extensions that the reference lacks are left out, unless the frame needs them', async () => {
  const verdictOf = async (draw) => {
    const script = `gl.getSupportedExtensions().forEach((name) => gl.getExtension(name)); vertices(...TRIANGLE); shade(1); animate(() => ${draw});`;
    return (await validate(await load(pageOf(script), 100), reference)).comparison;
  };
  assert.is((await verdictOf('pass()')).verdict, 'exact');
  const { verdict, reason } = await verdictOf(
    "gl.getExtension('WEBGL_multi_draw').multiDrawArraysWEBGL(gl.TRIANGLES, [0], 0, [3], 0, 1)",
  );
  assert.equal([verdict, /lacks the extension WEBGL_multi_draw/.test(reason)], ['skipped', true]);
});

test('a fault in the frame is blamed on a draw of the frame, and shrinks to a module', async () => {
  const short = planting('drawArrays', (draw, gl, mode, first, count) =>
    draw(gl.getParameter(gl.FRAMEBUFFER_BINDING) === null ? gl.LINE_LOOP : mode, first, count),
  );
  const options = { createContext: short };
  const html = PAGES['ping-pong'].replace("'webgl2', {}", "'webgl2', { antialias: false }");
  const failure = await validate(await load(html, 100), reference, options);
  const { verdict, cause, violations } = failure.comparison;
  assert.equal([verdict, cause.draw, violations[0].draw], ['wrong', 1, 1]);
  const { recording, ours } = await shrink(failure, reference, options);
  assert.ok(recording.start.length + recording.calls.length < failure.recording.start.length);
  writeFileSync(join(folder, 'shrunk.mjs'), moduleOf(recording));
  assert.equal((await render(await loadScene(join(folder, 'shrunk.mjs')), short)).color, ours.color);
});

test('a page is wrong if a texture that it drew once, long before, was', async () => {
  const html = pageOf(`
    vertices(...TRIANGLE);
    const once = target();
    animate((frame) => { if (frame === 9) shade(3), pass(null, once); show(); pass(once); });`);
  const faulty = planting(
    'drawArrays',
    (draw, gl, ...args) => gl.getParameter(gl.FRAMEBUFFER_BINDING) === null && draw(...args),
  );
  const page = await load(html, 10_000, reference.capabilities);
  const drawsOf = ({ calls }) => calls.filter(({ call }) => call === 'drawArrays').length;
  assert.equal([drawsOf(page.capture), drawsOf(page.history.recording), page.history.isWhole], [1, 3, true]);
  const good = (await validate(page, reference)).comparison;
  assert.equal([good.verdict, good.draws.length], ['exact', 1]);
  const bad = (await validate(page, reference, { createContext: faulty, strict: true })).comparison;
  assert.equal([bad.verdict, /from its beginning/.test(bad.warnings.join())], ['wrong', true]);
});

test('a page with too long a history is compared in its first frames, and says so', async () => {
  const page = await load(
    PAGES['a preserved buffer that a timer draws on'].replace('gl.enable(gl.DEPTH_TEST);', ''),
    4000,
    reference.capabilities,
  );
  const { verdict, warnings } = (await validate(page, reference)).comparison;
  assert.equal(
    [verdict, page.history.isWhole, /first frames were compared/.test(warnings.join())],
    ['exact', false, true],
  );
});

test.run();
