// Expected values are from the extensions' specifications, or from the same picture drawn without the extension.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Random, times } from '../../../conformance/suites/kit/random.ts';
import { open, pixels, raises, upload, use } from '../fixtures/helpers.mjs';

const SIDE = 16;
const MOST_DEPTH = 2 ** 24 - 1;
const VERTEX = `layout(location = 0) in vec4 position; flat out int id;
  void main() { gl_Position = position; gl_PointSize = 2.; id = gl_VertexID; }`;
const FRAGMENT = 'flat in int id; void main() { color = vec4(id + 1, gl_FrontFacing, 0, 255) / 255.; }';

function start(name, { side = SIDE, fragment = FRAGMENT, ...options } = {}) {
  const gl = open(side, side, options);
  use(gl, VERTEX, fragment);
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.ALWAYS);
  return [gl, gl.getExtension(name)];
}

/** Vertices are x, y, z and, if it is not 1, w. */
function draw(gl, mode, vertices) {
  upload(gl, gl.ARRAY_BUFFER, Float32Array.from(vertices.flatMap(([x, y, z, w = 1]) => [x, y, z, w])));
  gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  gl.drawArrays(mode, 0, vertices.length);
}

function drawAfresh(gl, mode, vertices) {
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  draw(gl, mode, vertices);
  return pixels(gl, 0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
}

const depths = (gl) => [...gl.getExtension('EXACT_depth_stencil_readback').readDepth()].map((d) => d / MOST_DEPTH);
const channel = (bytes, index) => bytes.filter((_, at) => at % 4 === index);
/** It fills the viewport, with z going from `left` to `right`. */
const wall = (left, right) => [0, 1, 2, 3].map((at) => [at & 1 ? 1 : -1, at & 2 ? 1 : -1, at & 1 ? right : left]);
const alongRow = (value) => times(SIDE, (x) => value((x + 0.5) / SIDE));

function assertClose(actual, expected) {
  expected.forEach((value, at) =>
    assert.ok(Math.abs(actual[at] - value) < 1e-6, `${actual[at]} at ${at} is not ${value}`),
  );
}

test('an origin at the upper left mirrors the picture, ties included, and keeps the facing', () => {
  const [gl, clip] = start('EXT_clip_control');
  const random = new Random(1);
  const rows = (bytes) => times(SIDE, (y) => bytes.slice(4 * SIDE * y, 4 * SIDE * (y + 1)));
  for (let trial = 0; trial < 20; trial++) {
    // Corners on the centres of pixels put many samples exactly on edges.
    const vertices = times(9, () => [...times(2, () => (2 * random.integer(2, 6) + 1) / 4 - 2 + 1 / SIDE), 0]);
    clip.clipControlEXT(clip.LOWER_LEFT_EXT, clip.NEGATIVE_ONE_TO_ONE_EXT);
    const upright = drawAfresh(gl, gl.TRIANGLES, vertices);
    clip.clipControlEXT(clip.UPPER_LEFT_EXT, clip.NEGATIVE_ONE_TO_ONE_EXT);
    assert.equal(rows(drawAfresh(gl, gl.TRIANGLES, vertices)), rows(upright).reverse());
  }
  assert.is(gl.getParameter(clip.CLIP_ORIGIN_EXT), clip.UPPER_LEFT_EXT);
  raises(gl, 'INVALID_ENUM', () => clip.clipControlEXT(clip.LOWER_LEFT_EXT, clip.LOWER_LEFT_EXT));
  assert.is(gl.getParameter(clip.CLIP_ORIGIN_EXT), clip.UPPER_LEFT_EXT);
});

test('with depth from zero to one, the near plane is z = 0, and z maps to the whole depth range', () => {
  const [gl, clip] = start('EXT_clip_control');
  clip.clipControlEXT(clip.LOWER_LEFT_EXT, clip.ZERO_TO_ONE_EXT);
  gl.depthRange(0.25, 0.75);
  drawAfresh(gl, gl.TRIANGLE_STRIP, wall(-0.5, 1.5));
  assertClose(
    depths(gl),
    alongRow((t) => (t < 0.25 || t > 0.75 ? 1 : 0.25 + 0.5 * (2 * t - 0.5))),
  );
  assert.not(drawAfresh(gl, gl.POINTS, [[0, 0, -0.25]]).some(Boolean));
});

test('depth clamp keeps what the two planes would cut, at the ends of the depth range', () => {
  const [gl, { DEPTH_CLAMP_EXT }] = start('EXT_depth_clamp');
  gl.enable(DEPTH_CLAMP_EXT);
  gl.depthRange(0.25, 0.75);
  assert.ok(channel(drawAfresh(gl, gl.TRIANGLE_STRIP, wall(-3, 3)), 3).every(Boolean));
  assertClose(
    depths(gl),
    alongRow((t) => Math.min(Math.max(0.5 + 0.25 * (6 * t - 3), 0.25), 0.75)),
  );
  assert.ok(drawAfresh(gl, gl.POINTS, [[0, 0, 9]]).some(Boolean));
  for (const z of [NaN, Infinity]) assert.not(drawAfresh(gl, gl.TRIANGLE_STRIP, wall(0, z)).some(Boolean));

  use(gl, VERTEX, 'void main() { color = vec4(1); gl_FragDepth = .875; }');
  drawAfresh(gl, gl.TRIANGLE_STRIP, wall(0, 0));
  assertClose(depths(gl), [0.75]);
});

test('a large primitive that only the clamp brings in front is not rejected coarsely', () => {
  const [gl, { DEPTH_CLAMP_EXT }] = start('EXT_depth_clamp', { side: 64 });
  gl.enable(DEPTH_CLAMP_EXT);
  gl.depthFunc(gl.LESS);
  gl.depthRange(0, 0.5);
  gl.clearDepth(0.75);
  assert.ok(channel(drawAfresh(gl, gl.TRIANGLE_STRIP, wall(5, 5)), 3).every(Boolean));
});

test('the clamp of polygon offset limits offsets of its own sign, and polygonOffset takes it away', () => {
  const [gl, ext] = start('EXT_polygon_offset_clamp');
  gl.enable(gl.POLYGON_OFFSET_FILL);
  // The wall's slope is 1/64 a pixel.
  for (const [factor, clamp, offset] of [
    [4, 0.03125, 0.03125],
    [1, 0.03125, 1 / 64],
    [-4, 0.03125, -4 / 64],
    [-4, -0.03125, -0.03125],
    [4, NaN, 4 / 64],
  ]) {
    ext.polygonOffsetClampEXT(factor, 0, clamp);
    drawAfresh(gl, gl.TRIANGLE_STRIP, wall(-0.25, 0.25));
    assertClose(
      depths(gl),
      alongRow((t) => 0.375 + t / 4 + offset),
    );
  }
  gl.polygonOffset(1, 1);
  assert.is(gl.getParameter(ext.POLYGON_OFFSET_CLAMP_EXT), 0);
});

test('an outline covers what the loop of its edges covers, without the cuts that clipping makes', () => {
  const [gl, ext] = start('WEBGL_polygon_mode');
  const random = new Random(2);
  for (let trial = 0; trial < 40; trial++) {
    const vertices = times(3, () => times(3, () => random.between(-1.4, 1.4)));
    ext.polygonModeWEBGL(gl.FRONT_AND_BACK, ext.LINE_WEBGL);
    assert.equal(
      channel(drawAfresh(gl, gl.TRIANGLES, vertices), 3),
      channel(drawAfresh(gl, gl.LINE_LOOP, vertices), 3),
    );
  }
  raises(gl, 'INVALID_ENUM', () => ext.polygonModeWEBGL(gl.FRONT, ext.LINE_WEBGL));
});

test("an outline has its triangle's facing, flat varyings and offset, and is culled with it", () => {
  const [gl, ext] = start('WEBGL_polygon_mode');
  const clockwise = [
    [-0.8, -0.8, -0.2],
    [0, 0.8, 0],
    [0.8, -0.8, 0.2],
  ];
  ext.polygonModeWEBGL(gl.FRONT_AND_BACK, ext.LINE_WEBGL);
  gl.polygonOffset(2, 0);
  gl.enable(gl.POLYGON_OFFSET_FILL);
  const picture = drawAfresh(gl, gl.TRIANGLES, clockwise);
  assert.equal(
    [0, 1].map((index) => [...new Set(channel(picture, index))]),
    [[0, 3], [0]],
  );
  const plain = depths(gl);
  gl.enable(ext.POLYGON_OFFSET_LINE_WEBGL);
  drawAfresh(gl, gl.TRIANGLES, clockwise);
  assertClose(
    depths(gl),
    plain.map((depth) => (depth === 1 ? 1 : depth + 2 / 64)),
  );
  gl.enable(gl.CULL_FACE);
  assert.not(drawAfresh(gl, gl.TRIANGLES, clockwise).some(Boolean));
});

test('many clipped outlines with an offset are the same on one thread and on two', () => {
  const random = new Random(3);
  const vertices = times(12000, () => times(3, () => random.between(-1.5, 1.5)));
  const [one, two] = [1, 2].map((threads) => {
    const [gl, ext] = start('WEBGL_polygon_mode', { threads });
    ext.polygonModeWEBGL(gl.FRONT_AND_BACK, ext.LINE_WEBGL);
    gl.enable(ext.POLYGON_OFFSET_LINE_WEBGL);
    gl.polygonOffset(0.25, 3);
    gl.depthFunc(gl.LESS);
    return [drawAfresh(gl, gl.TRIANGLES, vertices), depths(gl)];
  });
  assert.equal(one, two);
});

test('the enums of an extension are refused until it is enabled', () => {
  const gl = open();
  for (const capability of [0x864f, 0x2a02]) raises(gl, 'INVALID_ENUM', () => gl.enable(capability));
  for (const name of [0x864f, 0x935c, 0x8e1b, 0x0b40, 0x8e4f]) raises(gl, 'INVALID_ENUM', () => gl.getParameter(name));
});

test.run();
