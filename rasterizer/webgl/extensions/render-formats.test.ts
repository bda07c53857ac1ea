// Drawing to the formats of EXT_texture_norm16, EXT_render_snorm and WEBGL_render_shared_exponent.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Random, times } from '../../../conformance/suites/kit/random.ts';
import { coverViewport, open, POSITION, raises, use } from '../fixtures/helpers.mjs';

const WIDTH = 256;

function texture(gl, format) {
  const made = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, WIDTH, 1);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return made;
}

/** Binds a framebuffer of one row, which only the extensions make complete. `draw` takes a colour for each pixel. */
function row(name, ...extensions) {
  const gl = open(WIDTH, 1);
  const norm16 = gl.getExtension('EXT_texture_norm16');
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(
    gl.FRAMEBUFFER,
    gl.COLOR_ATTACHMENT0,
    gl.TEXTURE_2D,
    texture(gl, gl[name] ?? norm16[name]),
    0,
  );
  for (const extension of extensions) {
    assert.is(gl.checkFramebufferStatus(gl.FRAMEBUFFER), gl.FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    gl.getExtension(extension);
  }
  texture(gl, gl.RGBA32F);
  coverViewport(gl);
  use(gl, POSITION, 'uniform highp sampler2D t; void main() { color = texelFetch(t, ivec2(gl_FragCoord), 0); }');
  const draw = (colors) => {
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, colors.length, 1, gl.RGBA, gl.FLOAT, Float32Array.from(colors.flat()));
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
  const read = (type, array, width = 1, format = gl.RGBA) => {
    raises(gl, 'NO_ERROR', () => gl.readPixels(0, 0, width, 1, format, type, array));
    return [...array];
  };
  return { gl, draw, read };
}

test('16-bit fractions are drawn, blended, and read as shorts or as bytes', () => {
  const { gl, draw, read } = row('RG16_EXT');
  draw([[1000 / 65535, 2, 1, 1]]);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.DST_ALPHA);
  draw([[12107 / 65535, -1, 1, 1]]);
  assert.equal(read(gl.UNSIGNED_SHORT, new Uint16Array(4)), [13107, 65535, 0, 65535]);
  assert.equal(read(gl.UNSIGNED_BYTE, new Uint8Array(4)), [51, 255, 0, 255]);
});

for (const [name, type, Bytes, one] of [
  ['RGBA8_SNORM', 'BYTE', Int8Array, 127],
  ['RGBA16_SNORM_EXT', 'SHORT', Int16Array, 32767],
]) {
  test(`${name} holds colours from -1 to 1, also in blending`, () => {
    const { gl, draw, read } = row(name, 'EXT_render_snorm');
    draw([[-40 / one, -3, 3, NaN]]);
    assert.equal(read(gl[type], new Bytes(4)), [-40, -one, one, 0]);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE);
    draw([[15 / one, 5, 1, -7 / one]]);
    assert.equal(read(gl[type], new Bytes(4)), [-25, 0, one, -7]);
    raises(gl, 'INVALID_OPERATION', () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)));
  });
}

/** OpenGL ES 3.0, section 3.8.3.2. */
function sharedExponent(color) {
  const clamped = color.slice(0, 3).map((value) => (value > 0 ? Math.min(value, 65408) : 0));
  const largest = Math.max(...clamped);
  const steps = (value, exponent) => Math.floor(value / 2 ** (exponent - 24) + 0.5);
  const first = Math.max(-16, Math.floor(Math.log2(largest))) + 16;
  const exponent = steps(largest, first) === 512 ? first + 1 : first;
  return clamped.reduce((word, value, index) => word + steps(value, exponent) * 512 ** index, exponent * 2 ** 27);
}

test('RGB9_E5 is drawn as the specification encodes it, and only with all channels or none', () => {
  const { gl, draw, read } = row('RGB9_E5', 'WEBGL_render_shared_exponent');
  const random = new Random(1);
  const edges = [
    [0, 0, 0, 0],
    [NaN, -1, Infinity, 0],
    [0.9995, 0.5, 1 / 512, 0],
    [2 ** -25, 2 ** -26, 0, 0],
  ];
  const scaled = (scale) => times(4, () => Math.fround(random.between(0, scale)));
  const colors = [...edges, ...times(WIDTH - edges.length, () => scaled(2 ** random.integer(-26, 17)))];
  draw(colors);
  assert.equal(read(gl.UNSIGNED_INT_5_9_9_9_REV, new Uint32Array(WIDTH), WIDTH, gl.RGB), colors.map(sharedExponent));
  gl.colorMask(true, false, true, true);
  raises(gl, 'INVALID_OPERATION', () => draw(edges));
  raises(gl, 'INVALID_OPERATION', () => gl.clear(gl.COLOR_BUFFER_BIT));
});

test.run();
