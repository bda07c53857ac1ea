// Every expected value here is plain arithmetic on rectangles.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { record } from '../../scene/recording/record.ts';
import { defineScene } from '../../scene/scene.ts';
import { drawColumns, link, useShader } from '../fixtures/rectangles.mjs';
import { findChromium } from '../../support/browser/chromium.ts';
import { openChromium } from './index.ts';

const reference = await openChromium();
test.after(() => reference.close());

const recordingOf = async (draw, surface) =>
  (await record(defineScene({ name: 'test', size: [8, 8], draw, ...surface }), createContext)).recording;
const frameOf = async (draw, surface) => reference.draw(await recordingOf(draw, surface));
const countsOf = ({ draws }) => draws.map(({ samples, reason }) => samples ?? reason);

test('measures colour, depth, stencil, counts and errors, and waits for a query', async () => {
  const frame = await frameOf((gl) => {
    useShader(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.STENCIL_TEST);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR);
    const query = gl.createQuery();
    gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
    drawColumns(gl, 3, 0);
    gl.endQuery(gl.ANY_SAMPLES_PASSED);
    drawColumns(gl, 5, 0.5);
    gl.drawArrays(gl.TRIANGLES, 0, -1);
    gl.getQueryParameter(query, gl.QUERY_RESULT);
  });
  assert.equal(countsOf(frame), [24, 16, 0]);
  assert.equal([...frame.depth.subarray(2, 6)], [0x800000, 0xbfffff, 0xbfffff, 0xffffff]);
  assert.equal([...frame.stencil.subarray(2, 6)], [1, 1, 1, 0]);
  assert.equal([frame.color[16], frame.color[20]], [255, 0]);
  assert.equal(
    frame.observations.slice(-2).map(({ value }) => value),
    ['INVALID_VALUE', 1],
  );
  assert.match(frame.driver, /^Chromium .*SwiftShader/);
});

test('measures a draw that a clip distance cuts, and whose shader has no output but the depth', async () => {
  const frame = await frameOf((gl) => {
    gl.enable(gl.getExtension('WEBGL_clip_cull_distance').CLIP_DISTANCE0_WEBGL);
    gl.getExtension('EXT_conservative_depth');
    link(
      gl,
      `#version 300 es
      #extension GL_ANGLE_clip_cull_distance : require
      void main() {
        gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);
        gl_ClipDistance[0] = gl_Position.x;
      }`,
      `#version 300 es
      #extension GL_EXT_conservative_depth : require
      layout(depth_less) out highp float gl_FragDepth;
      void main() { gl_FragDepth = 0.0; }`,
    );
    gl.enable(gl.DEPTH_TEST);
    gl.colorMask(false, false, false, false);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  });
  assert.equal(countsOf(frame), [32]);
  assert.equal([...frame.depth.subarray(2, 6)], [0xffffff, 0xffffff, 0, 0]);
});

test("counting leaves a later draw buffer's mask alone, and outlines do not spoil the reading of depth", async () => {
  const frame = await frameOf((gl) => {
    useShader(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.getExtension('EXT_color_buffer_float');
    gl.getExtension('OES_draw_buffers_indexed').colorMaskiOES(1, false, false, false, false);
    drawColumns(gl, 3, 0);
    // The shader has no output for this buffer, which is an error unless its mask is still off.
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 8, 8);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT1, gl.RENDERBUFFER, buffer);
    gl.drawBuffers([gl.NONE, gl.COLOR_ATTACHMENT1]);
    drawColumns(gl, 3, 0);
    const polygons = gl.getExtension('WEBGL_polygon_mode');
    polygons.polygonModeWEBGL(gl.FRONT_AND_BACK, polygons.LINE_WEBGL);
  });
  assert.is(countsOf(frame)[0], 24);
  assert.equal(
    frame.observations.filter(({ kind }) => kind === 'error'),
    [],
  );
  assert.equal([...frame.depth.subarray(26, 28)], [0x800000, 0xffffff]);
});

test('measures WebGL 1 with depth and no stencil', async () => {
  const draw = (gl) => {
    link(
      gl,
      'attribute vec4 position; void main() { gl_Position = position; }',
      'void main() { gl_FragColor = vec4(1); }',
    );
    gl.enable(gl.DEPTH_TEST);
    drawColumns(gl, 2, 0, 2);
  };
  const frame = await frameOf(draw, { webgl2: false, attributes: { stencil: false } });
  assert.equal([countsOf(frame), frame.depth[1], frame.stencil], [[16], 0x800000, null]);
});

test('draws to and reads from a second colour attachment, which headless-gl cannot', async () => {
  const frame = await frameOf((gl) => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    const attachments = [gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1];
    for (const attachment of attachments) {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 8, 4);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
    }
    gl.drawBuffers(attachments);
    link(
      gl,
      '#version 300 es\nin vec4 position; void main() { gl_Position = position; }',
      '#version 300 es\nout lowp vec4 color[2]; void main() { color[0] = vec4(1); color[1] = vec4(0, 1, 0, 1); }',
    );
    drawColumns(gl, 3);
    gl.readBuffer(gl.COLOR_ATTACHMENT1);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  });
  assert.equal([countsOf(frame), [...frame.observations.at(-1).value]], [[12], [0, 255, 0, 255]]);
});

test('a scene that gets no answer in time fails with the reason, and a new browser takes the next', async () => {
  const impatient = await openChromium({ timeoutMs: 1 });
  const recording = await recordingOf(useShader);
  const answers = await Promise.all([1, 2].map(() => impatient.draw(recording).catch(String)));
  await impatient.close();
  assert.equal(answers, Array(2).fill('ReferenceFailure: The reference failed: it gave no answer in 0.001 s'));
});

test('a setting that names no program is refused', () => {
  const { env } = process;
  process.env = { ...env, EXACT_GL_CHROMIUM: 'no such browser' };
  try {
    assert.throws(findChromium, /EXACT_GL_CHROMIUM is no such browser/);
  } finally {
    process.env = env;
  }
});

test.run();
