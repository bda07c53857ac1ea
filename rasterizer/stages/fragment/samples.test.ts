// Shading by sample and interpolation at chosen places, against the specifications' arithmetic.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { open } from '../../webgl/fixtures/helpers.mjs';
import { bindTarget, COVER, draw, resolve, shade } from '../../webgl/fixtures/shading.mjs';

const SIDE = 8;
const POSITIONS = [
  [3, 1],
  [7, 3],
  [1, 5],
  [5, 7],
].map((eighths) => eighths.map((at) => at / 8));
/** As a colour, it puts a sample's value in a channel of its own, where it survives the average. */
const apart = (value) => `color = 4. * float(${value}) * vec4(equal(ivec4(0, 1, 2, 3), ivec4(gl_SampleID)));`;

let gl;
test.before.each(() => {
  gl = open(SIDE, SIDE);
  bindTarget(gl, 4);
});
test.after.each(() => gl.getExtension('STACKGL_destroy_context').destroy());

function pixelOf(shaders, vertices = COVER, mode = 'TRIANGLES') {
  shade(gl, typeof shaders === 'string' ? { fragment: shaders } : shaders);
  gl.clear(gl.COLOR_BUFFER_BIT);
  draw(gl, vertices, mode);
  return resolve(gl)(2, 5);
}

const near = (actual, expected) =>
  assert.ok(
    expected.every((value, i) => Math.abs(actual[i] - value) < 1e-5),
    `${actual} is not ${expected}`,
  );
const atDepth = (z) => COVER.map((value, i) => (i % 8 === 2 ? z : value));
/** It covers the left half of column 2, and so samples 0 and 2. */
const LEFT = [-0.375, -9, 0, 1, 2.5, 0, 0, 0, -0.375, 9, 0, 1, 2.5, 0, 0, 0, -3, 0, 0, 1, -8, 0, 0, 0];

test('each sample has its own position, gl_FragCoord and sample varyings, and the centre’s other varyings', () => {
  assert.equal(
    pixelOf(apart('gl_SamplePosition.x')),
    POSITIONS.map(([x]) => x),
  );
  assert.equal(
    pixelOf(apart('gl_FragCoord.y')),
    POSITIONS.map(([, y]) => 5 + y),
  );
  near(
    pixelOf({ vertex: 'gl_Position.z = p.x / 4.;', fragment: apart('gl_FragCoord.z') }),
    POSITIONS.map(([x]) => 0.375 + (2 + x) / 32),
  );
  near(
    pixelOf({ qualifier: 'sample', fragment: apart('v.x * 8.') }),
    POSITIONS.map(([x]) => 2 + x),
  );
  near(pixelOf(apart('v.x * 8.')), [2.5, 2.5, 2.5, 2.5]);
  near(
    pixelOf({ qualifier: 'sample', fragment: apart('dFdx(v.x * v.x * 64.)') }),
    POSITIONS.map(([x]) => 2 * (2 + x) + 1),
  );
});

test('with one sample a pixel, that sample is the centre and the mask has no effect', () => {
  bindTarget(gl, 0);
  const fragment =
    'gl_SampleMask[0] = 0; color = vec4(gl_SamplePosition.x, gl_SampleID, gl_SampleMaskIn[0], gl_NumSamples);';
  assert.equal(pixelOf(fragment), [0.5, 0, 1, 1]);
  near(
    pixelOf({ qualifier: 'sample', fragment: 'color = 8. * vec4(v.xy, interpolateAtSample(v, 3).xy);' }),
    [2.5, 5.5, 2.5, 5.5],
  );
});

test('gl_SampleMaskIn follows coverage and SAMPLE_COVERAGE, but not the depth test', () => {
  assert.equal(pixelOf('color = vec4(2 * gl_SampleMaskIn[0]);', LEFT)[0], 0b0101);
  assert.equal(pixelOf(apart('gl_SampleMaskIn[0]'), LEFT), [1, 0, 4, 0]);
  gl.enable(gl.DEPTH_TEST);
  pixelOf('gl_SampleMask[0] = 1;', atDepth(-0.5));
  gl.enable(gl.SAMPLE_COVERAGE);
  gl.sampleCoverage(0.5, false);
  assert.equal(pixelOf('color = vec4(4 * gl_SampleMaskIn[0]);')[0], 0b0011);
});

test('the mask, discard, alpha and the depth act on single samples, and queries count those', () => {
  const statistics = gl.getExtension('EXACT_pipeline_statistics');
  const counted = (fragment) => {
    const before = statistics.getStatistics();
    const pixel = pixelOf(`${apart(1)} ${fragment}`);
    const after = statistics.getStatistics();
    return [pixel, ...['fragmentsShaded', 'samplesPassed'].map((name) => (after[name] - before[name]) / SIDE ** 2)];
  };
  assert.equal(counted('gl_SampleMask[0] = 6;'), [[0, 1, 1, 0], 4, 2]);
  assert.equal(counted('if (gl_SampleID == 2) discard;'), [[1, 1, 0, 1], 4, 3]);
  gl.enable(gl.SAMPLE_ALPHA_TO_COVERAGE);
  assert.equal(counted(''), [[0, 0, 0, 1], 4, 1]);
  gl.disable(gl.SAMPLE_ALPHA_TO_COVERAGE);
  gl.enable(gl.DEPTH_TEST);
  assert.equal(counted('gl_FragDepth = gl_SamplePosition.x;'), [[1, 1, 1, 1], 4, 4]);
  assert.equal(counted(''), [[0, 1, 0, 1], 2, 2]);
});

test('interpolateAt takes a varying at that place, with the perspective of that place', () => {
  // w is 1 at the left and 4 at the right corner of COVER. There a.x is 2, so at x pixels it is as `expected` gives.
  const slanted = COVER.map((value, i) => (i >= 8 && i < 12 ? 4 * value : value));
  const expected = (x) => (2 * (x / 64)) / (1 - x / 16 + x / 64);
  const fragment = `color = vec4(interpolateAtSample(v, 1).x, interpolateAtSample(v[0], int(gl_FragCoord.x)),
    interpolateAtOffset(v, vec2(-.25, .5)).x, interpolateAtCentroid(v).x);`;
  near(pixelOf(fragment, slanted), [2.875, 2.125, 2.25, 2.5].map(expected));
  near(
    pixelOf({ qualifier: 'sample', fragment: apart('v.x') }, slanted),
    POSITIONS.map(([x]) => expected(2 + x)),
  );
  near(
    pixelOf({ qualifier: 'noperspective', fragment }, slanted),
    [2.875, 2.125, 2.25, 2.5].map((x) => x / 8),
  );
  assert.equal(pixelOf({ qualifier: 'flat', fragment: fragment.replaceAll(').x', ').y') }, slanted), [2, 0, 2, 2]);
  near(pixelOf('color = 2. * interpolateAtCentroid(v);', LEFT), [2.375]);
});

test('interpolateAt works on lines and points, in loops, and on an element chosen at run time', () => {
  const shaders = {
    globals: ['out float list[3];', 'in float list[3];'],
    vertex: 'list = float[](0., 1., 8. * a.x);',
    fragment:
      'color = vec4(0); for (int i = 0; i < gl_NumSamples; i++) color[i] = interpolateAtSample(list[int(gl_FragCoord.x)], i);',
  };
  near(
    pixelOf(shaders, [-1, 0.375, 0, 1, 0, 0, 0, 0, 1, 0.375, 0, 1, 1, 0, 0, 0], 'LINES'),
    POSITIONS.map(([x]) => 2 + x),
  );
  assert.equal(pixelOf(shaders, [-0.375, 0.375, 0, 1, 3, 0, 0, 0], 'POINTS'), [24, 24, 24, 24]);
});

test('a depth that breaks its promise is still the one that is tested', () => {
  gl.enable(gl.DEPTH_TEST);
  pixelOf('color = vec4(1);', atDepth(0));
  const shaders = {
    globals: ['', 'layout(depth_greater) out float gl_FragDepth;'],
    fragment: 'color = vec4(2); gl_FragDepth = .25;',
  };
  assert.equal(pixelOf(shaders, atDepth(0.5)), [2, 2, 2, 2]);
});

test.run();
