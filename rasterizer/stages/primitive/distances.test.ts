// Clip and cull distances, and the clipping of noperspective varyings, against their specifications' arithmetic.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { open, raises, upload } from '../../webgl/fixtures/helpers.mjs';
import { bindTarget, CLIP_DISTANCE0, COVER, draw, resolve, shade } from '../../webgl/fixtures/shading.mjs';

const SIDE = 8;
const PIXELS = Array.from({ length: SIDE * SIDE }, (_, i) => [i % SIDE, Math.floor(i / SIDE)]);

let gl;
test.before.each(() => {
  gl = open(SIDE, SIDE);
  bindTarget(gl, 0);
});
test.after.each(() => gl.getExtension('STACKGL_destroy_context').destroy());

function drawnBy(...args) {
  gl.clear(gl.COLOR_BUFFER_BIT);
  draw(gl, ...args);
  const at = resolve(gl);
  return PIXELS.filter(([x, y]) => at(x, y)[3] !== 0);
}

test('the switches exist once the extension is enabled', () => {
  raises(gl, 'INVALID_ENUM', () => gl.enable(CLIP_DISTANCE0));
  const { CLIP_DISTANCE7_WEBGL: last } = gl.getExtension('WEBGL_clip_cull_distance');
  gl.enable(last);
  assert.equal([gl.isEnabled(last), gl.getParameter(last), gl.isEnabled(last - 1)], [true, true, false]);
  raises(gl, 'INVALID_ENUM', () => gl.enable(last + 1));
});

test('only the distances that are enabled and that the shader has cut a triangle', () => {
  shade(gl, { vertex: 'gl_ClipDistance[0] = a.x - .25; gl_ClipDistance[1] = -1.; gl_ClipDistance[2] = .5 - a.y;' });
  assert.equal(drawnBy(), PIXELS);
  for (const plane of [0, 2, 5]) gl.enable(CLIP_DISTANCE0 + plane);
  assert.equal(
    drawnBy(),
    PIXELS.filter(([x, y]) => x >= 2 && y < 4),
  );
});

test('eight planes leave an octagon, and the fragment shader reads the distances', () => {
  shade(gl, {
    globals: ['out float gl_ClipDistance[8];', 'in float gl_ClipDistance[8];'],
    vertex: `for (int i = 0; i < 8; i++) {
      vec2 normal = vec2[](vec2(1, 0), vec2(0, 1), vec2(.7, .7), vec2(.7, -.7))[i / 2] * float(i % 2 * 2 - 1);
      gl_ClipDistance[i] = .8 - dot(normal, p.xy); }`,
    fragment: 'color = vec4(gl_ClipDistance[0], gl_ClipDistance[3], 0, 1);',
  });
  for (let plane = 0; plane < 8; plane++) gl.enable(CLIP_DISTANCE0 + plane);
  const isInside = (pixel) => {
    const [x, y] = pixel.map((at) => Math.abs((at + 0.5) / 4 - 1));
    return Math.max(x, y, 0.7 * (x + y)) < 0.8;
  };
  assert.equal(drawnBy(), PIXELS.filter(isInside));
  const [left, top] = resolve(gl)(2, 4);
  assert.ok(Math.abs(left - 0.425) < 1e-5 && Math.abs(top - 0.675) < 1e-5, `${left} ${top}`);
});

test('a distance and its negative share the pixels, even those whose centres are on the cut', () => {
  const halves = ['a.x - a.y', 'a.y - a.x'].flatMap((distance) => {
    shade(gl, { vertex: `gl_ClipDistance[0] = ${distance};` });
    gl.enable(CLIP_DISTANCE0);
    return drawnBy();
  });
  assert.equal(halves.map(String).sort(), PIXELS.map(String).sort());
});

test('a line is cut and keeps its flat varyings; a point stays unless its distance is negative or NaN', () => {
  shade(gl, { vertex: 'gl_ClipDistance[0] = a.x;', qualifier: 'flat', fragment: 'color = vec4(v.xyz, 1);' });
  gl.enable(CLIP_DISTANCE0);
  const line = [-1, 0.125, 0, 1, 3, 0, 0, 0, 1, 0.125, 0, 1, -5, 7, 0, 0];
  assert.equal(
    drawnBy(line, 'LINES'),
    [0, 1, 2].map((x) => [x, 4]),
  );
  assert.equal(resolve(gl)(1, 4), [-5, 7, 0, 1]);
  const points = [1, -1, 0, NaN, -0].flatMap((distance, x) => [(x + 0.5) / 4 - 1, 0.125, 0, 1, distance, 0, 0, 0]);
  assert.equal(
    drawnBy(points, 'POINTS'),
    [0, 2, 4].map((x) => [x, 4]),
  );
});

test('a cull distance drops a primitive only if it is negative at every vertex, and cuts nothing', () => {
  shade(gl, { vertex: 'gl_CullDistance[0] = a.x - 1.; gl_CullDistance[1] = a.y - 1.;' });
  assert.equal(drawnBy(), PIXELS);
  assert.equal(drawnBy(COVER.with(21, 0.5)), []);
});

test('transform feedback comes before both, and can capture them', () => {
  const program = shade(gl, { vertex: 'gl_ClipDistance[1] = a.x; gl_CullDistance[0] = -1. - a.y;' });
  gl.transformFeedbackVaryings(program, ['gl_ClipDistance[1]', 'gl_CullDistance'], gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  const captured = new Float32Array(6);
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, upload(gl, gl.TRANSFORM_FEEDBACK_BUFFER, captured));
  gl.beginTransformFeedback(gl.TRIANGLES);
  assert.equal(drawnBy(), []);
  gl.endTransformFeedback();
  gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, captured);
  assert.equal([...captured], [0, -1, 2, -1, 0, -3]);
});

// A varying that is x/w and y/w at the vertices, and is linear in the window, is that at every pixel.
// prettier-ignore
const CLIPPED = {
  'by the sides': [[-2, -2, 0, 1], [9, -3, 0, 3], [-1, 2, 0, 0.5]],
  'along an edge that is upright in the window': [[0.3, -2, 0, 1], [0.9, 9, 0, 3], [-3, 0, 0, 1]],
  'from behind the eye': [[-1, -1, 0.5, 1], [2, -2, 1, 2], [0.3, 2, -2, -0.5]],
  'through a corner whose w is 0': [[0, -1, 0.5, 1], [0, 3, -2, -1], [-2, -1, 1, 2]],
};
for (const [name, corners] of Object.entries(CLIPPED)) {
  test(`a noperspective varying stays linear in the window when clipped ${name}`, () => {
    shade(gl, { qualifier: 'noperspective', fragment: 'color = vec4(v.xyz, 1);' });
    const drawn = drawnBy(corners.flatMap(([x, y, z, w]) => [x, y, z, w, x / w, y / w, 0, 0]));
    assert.ok(drawn.length >= 8, `${drawn.length} pixels`);
    const at = resolve(gl);
    for (const pixel of drawn) {
      const errors = pixel.map((place, axis) => Math.abs(at(...pixel)[axis] - ((place + 0.5) / 4 - 1)));
      assert.ok(
        errors.every((error) => error < 1e-4),
        `${pixel}: ${at(...pixel)}`,
      );
    }
  });
}

test.run();
