import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { corner, painter } from '../fixtures/outcomes.mjs';
import { cover, covered, drawInto, texture } from '../fixtures/scenes.mjs';
import { diff, formatDifference } from '../index.ts';

/** The scene is drawn twice, and `pick` gives its first value the first time. */
const diffOf = (draw) =>
  diff(...[0, 1].map((side) => ({ size: [8, 8], draw: (gl) => draw(gl, (...values) => values[side]) })));
const listOf = ({ changes }) =>
  changes.map(({ draw, kind, name, before, after, pixels }) => [draw, kind, name, before, after, pixels]);

const LEVEL = 'uniform float level;\nvoid main() { color = vec4(level); }';
const SHOW = 'uniform sampler2D map;\nvoid main() { color = texture(map, uv); }';

/** Draws one column of pixels. */
function column(gl, x, level) {
  gl.viewport(x, 0, 1, 8);
  cover(gl, LEVEL, { level });
}

test('equal scenes have no changes', async () => {
  const difference = await diff(covered(LEVEL, { level: 1 }), covered(LEVEL, { level: 1 }));
  assert.equal([difference.pixels, difference.changes], [0, []]);
});

test('a uniform is given as it was written', async () => {
  const difference = await diffOf((gl, pick) => cover(gl, LEVEL, { level: pick(0.4, 0.5) }));
  assert.equal(listOf(difference), [[0, 'uniform', 'level', 0.4, 0.5, 64]]);
  assert.match(formatDifference(difference), 'uniform level of draw 0 was 0.4 and is 0.5 (64 pixels)');
});

test('a change that is painted over, off screen or never read comes after one that shows', async () => {
  const difference = await diffOf((gl, pick) => {
    drawInto(gl, texture(gl, 8), () => cover(gl, LEVEL, { level: pick(0, 1) }));
    cover(gl, LEVEL, { level: pick(0.25, 0.75) });
    cover(gl, LEVEL, { level: 1 });
    column(gl, 20, pick(0, 1));
    column(gl, 3, pick(0, 0.5));
  });
  assert.equal(
    difference.changes.map(({ draw, pixels }) => [draw, pixels]),
    [
      [4, 8],
      [0, 0],
      [1, 0],
      [3, 0],
    ],
  );
});

test('of two uniforms of one draw, the one that matters comes first', async () => {
  const body = 'uniform float a, b, off;\nvoid main() { color = vec4(a * off + b); }';
  const difference = await diffOf((gl, pick) => cover(gl, body, { a: pick(1, 2), b: pick(0, 1) }));
  assert.equal(
    difference.changes.map(({ name, pixels }) => [name, pixels]),
    [
      ['b', 64],
      ['a', 0],
    ],
  );
});

test('a change reaches pixels through textures, blending and depths', async () => {
  const early = await diffOf((gl, pick) => {
    drawInto(gl, texture(gl, 8), () => column(gl, 1, pick(0, 1)));
    gl.viewport(0, 0, 8, 8);
    cover(gl, SHOW);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE);
    cover(gl, LEVEL, { level: 0.25 });
  });
  assert.equal(listOf(early), [[0, 'uniform', 'level', 0, 1, 8]]);
  const hidden = await diffOf((gl, pick) => {
    const paint = painter(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.colorMask(false, false, false, false);
    paint(corner(pick(0.5, -0.5)));
    gl.colorMask(true, true, true, true);
    paint(corner());
  });
  assert.equal(listOf(hidden), [[0, 'buffer', 'position', [-1, -1, 0.5, 1], [-1, -1, -0.5, 1], 28]]);
});

test('draws are lined up when some are added, removed or moved', async () => {
  const columns = (before, after) =>
    diffOf((gl, pick) => pick(before, after).forEach((x) => column(gl, x, (x + 1) / 8)));
  assert.equal(listOf(await columns([0, 1, 2, 3], [0, 2, 3])), [
    [1, 'draw', 'removed', 'TRIANGLES of 3 vertices', null, 8],
  ]);
  assert.equal(listOf(await columns([0, 1, 2], [5, 0, 1, 2])), [
    [0, 'draw', 'added', null, 'TRIANGLES of 3 vertices', 8],
  ]);
  assert.equal(listOf(await columns([0, 1, 2, 3], [1, 2, 3, 0])), [[3, 'draw', 'order', 0, 3, 0]]);
  const both = await diffOf((gl, pick) =>
    pick([0, 1, 2, 3], [1, 2, 3]).forEach((x) => column(gl, x, x === 2 ? pick(0.5, 1) : (x + 1) / 8)),
  );
  assert.equal(
    both.changes.map(({ draw, name }) => [draw, name]),
    [
      [0, 'removed'],
      [1, 'level'],
    ],
  );
});

test('each kind of change names its part', async () => {
  const first = async (draw) =>
    formatDifference(await diffOf(draw))
      .split('\n')[3]
      .trim();
  assert.is(
    await first((gl, pick) => cover(gl, `void main() {\n  color = vec4(${pick(0, 1)});\n}`)),
    'the fragment shader of draw 0 differs at line 3, which was "color = vec4(0);" and is "color = vec4(1);" (64 pixels)',
  );
  assert.is(
    await first((gl, pick) => (texture(gl, 2, (x, y) => [x > y ? pick(0, 255) : 0, 0, 0, 255]), cover(gl, SHOW))),
    'texture map of draw 0 differs first at texel 1,0, which was (0, 0, 0, 1) and is (1, 0, 0, 1) (16 pixels)',
  );
  assert.match(
    await first(
      (gl, pick) => (texture(gl, 2, () => [255, 0, 0, 255], pick(gl.LINEAR, gl.LINEAR_MIPMAP_LINEAR)), cover(gl, SHOW)),
    ),
    'texture map of draw 0 was 2x2 RGBA8 and is incomplete (its filter LINEAR_MIPMAP_LINEAR needs mipmaps',
  );
  assert.is(
    await first(
      (gl, pick) => (gl.enable(gl.CULL_FACE), gl.frontFace(pick(gl.CCW, gl.CW)), cover(gl, LEVEL, { level: 1 })),
    ),
    'state frontFace of draw 0 was CCW and is CW (64 pixels)',
  );
  assert.is(
    await first((gl, pick) => (gl.clearColor(pick(0.1, 0.2), 0, 0, 1), gl.clear(gl.COLOR_BUFFER_BIT))),
    'state clearColor of the clear before draw 0 was (0.1, 0, 0, 1) and is (0.2, 0, 0, 1) (64 pixels)',
  );
});

test('a member of a uniform block is named, as it was at its draw', async () => {
  const difference = await diffOf((gl, pick) => {
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, new Float32Array([0, 0, 0, 0, 1, 0, 0, 0, pick(0, 1), 0, 0, 0]), gl.DYNAMIC_DRAW);
    cover(gl, 'uniform Light { vec4 tint; float levels[2]; };\nvoid main() { color = tint + levels[1]; }');
    gl.bufferSubData(gl.UNIFORM_BUFFER, 32, new Float32Array([7]));
  });
  assert.equal(listOf(difference), [[0, 'uniform', 'Light.levels[1]', 0, 1, 64]]);
});

test('pictures of two sizes are still compared by their draws', async () => {
  const difference = await diff(covered(LEVEL, { level: 1 }), { ...covered(LEVEL, { level: 1 }), size: [4, 8] });
  assert.equal([difference.pixels, difference.changes.map(({ name }) => name)], [null, ['framebuffer', 'viewport']]);
});

test.run();
