// Pixel histories of draws that use the state of extensions. Expected values are arithmetic on the vertices.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { coverViewport, link, POSITION, upload, use } from '../../rasterizer/webgl/fixtures/helpers.mjs';
import { explain, formatExplanation } from '../index.ts';

const at = (pixel, draw, options) => explain({ size: [8, 8], draw }, pixel, options);

function drawTriangle(gl, ...corners) {
  use(gl);
  upload(gl, gl.ARRAY_BUFFER, Float32Array.from(corners.flat()));
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

test('an outline reaches the pixels of its edges, with its offset, and not those inside', async () => {
  const draw = (gl) => {
    const polygons = gl.getExtension('WEBGL_polygon_mode');
    polygons.polygonModeWEBGL(gl.FRONT_AND_BACK, polygons.LINE_WEBGL);
    gl.enable(polygons.POLYGON_OFFSET_LINE_WEBGL);
    gl.polygonOffset(2, 0);
    // Depth rises by 1/32 for each pixel upwards.
    drawTriangle(gl, [-0.875, -0.875, 0], [0.875, -0.875, 0], [-0.875, 0.875, 7 / 16]);
  };
  const history = await at([3, 0], draw);
  const [{ outcome, facing, z }] = history.events;
  assert.equal([outcome, facing], ['written', 'front']);
  assert.ok(Math.abs(z.offset - 2 / 32) < 1e-6, String(z.offset));
  assert.is(history.draws[0].parts[0].state.polygonMode, 'LINE');
  assert.equal((await at([2, 2], draw)).events, []);
});

test('with depth from zero to one, a negative z is behind the near plane', async () => {
  const history = await at([0, 6], (gl) => {
    const clip = gl.getExtension('EXT_clip_control');
    clip.clipControlEXT(clip.UPPER_LEFT_EXT, clip.ZERO_TO_ONE_EXT);
    drawTriangle(gl, [-1, -1, -0.5], [1, -1, 0.5], [-1, 1, -0.5]);
  });
  assert.equal(
    history.events.map(({ outcome, clippedBy }) => [outcome, clippedBy]),
    [['clipped', ['near']]],
  );
  assert.match(formatExplanation(history), 'ZERO_TO_ONE');
});

test("each view has its own events, and the pixel's colour is the first view's", async () => {
  const draw = (gl) => {
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA8, 8, 8, 2);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.getExtension('OVR_multiview2').framebufferTextureMultiviewOVR(
      gl.FRAMEBUFFER,
      gl.COLOR_ATTACHMENT0,
      texture,
      0,
      0,
      2,
    );
    const start = '#version 300 es\n#extension GL_OVR_multiview2 : require\n';
    link(
      gl,
      `${start}layout(num_views = 2) in; ${POSITION}`,
      `${start}out highp vec4 color; void main() { color = vec4(gl_ViewID_OVR, 1, 0, 1); }`,
    );
    coverViewport(gl);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
  const history = await at([2, 2], draw, { framebuffer: 1 });
  assert.equal(
    history.events.map(({ type, view, colors }) => [type, view, colors[0].after[0]]),
    [
      ['clear', 0, 0],
      ['clear', 1, 0],
      ['primitive', undefined, 0],
      ['primitive', undefined, 255],
    ],
  );
  assert.equal(
    history.draws[0].parts.map(({ state }) => state.view),
    [0, 1],
  );
  assert.equal(history.color, [0, 255, 0, 255]);
});

test.run();
