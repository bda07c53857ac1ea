import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { coverViewport, open, pixels, upload, use } from '../../fixtures/helpers.mjs';

const CANONICAL = 0x7fc00000;
/** As a float, a negative signalling NaN. */
const PACKED = 0xffa54321;

const floatsOf = (...words) => new Float32Array(Uint32Array.from(words).buffer);

/** The uint `shown`, where `u` and `passed` are PACKED, `f` is a float with its bits, and `one` is 1. */
function wordFrom(statements, shown, declarations = '') {
  const gl = open();
  const program = use(
    gl,
    `layout(location = 0) in vec4 position; uniform uint u; flat out uint passed;
    void main() { gl_Position = position; passed = u + uint(position.z); }`,
    `precision highp int; uniform uint u; uniform float f; uniform int one; flat in uint passed; ${declarations}
    void main() {
      ${statements}
      color = vec4(uvec4(${shown}) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    }`,
  );
  gl.uniform1ui(gl.getUniformLocation(program, 'u'), PACKED);
  gl.uniform1fv(gl.getUniformLocation(program, 'f'), floatsOf(PACKED));
  gl.uniform1i(gl.getUniformLocation(program, 'one'), 1);
  coverViewport(gl);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  return new Uint32Array(Uint8Array.from(pixels(gl)).buffer)[0];
}

test('a NaN uniform has the one pattern of bits', () => {
  assert.is(wordFrom('', 'floatBitsToUint(f)'), CANONICAL);
});

test('so has a NaN that a rewrite lets through a conversion', () => {
  assert.is(wordFrom('', 'floatBitsToUint(float(int(f)))'), CANONICAL);
});

test('an integer keeps its bits through a float, wherever it comes from', () => {
  for (const integer of ['u', 'passed', 'local', 'u * uint(one)', 'one > 0 ? u : 0u']) {
    assert.is(wordFrom(`uint local = ${PACKED}u;`, `floatBitsToUint(uintBitsToFloat(${integer}))`), PACKED, integer);
  }
});

/** Each leaves in `x` the packed integer if `takes` holds, and the float `f` otherwise. */
const JOINS = {
  branch: (takes) => `float x = f; if (${takes}) x = uintBitsToFloat(u);`,
  call: (takes) => `float x = pick(${takes}, uintBitsToFloat(u), -f);`,
  loop: (takes) =>
    `float x = f * 2.0; for (int i = 0; i < one * 3; i++) if (i == 1 && ${takes}) x = uintBitsToFloat(u);`,
  'small array': (takes) => `float all[2] = float[](f, uintBitsToFloat(u)); float x = all[int(${takes})];`,
  'large array': (takes) =>
    `float all[99]; all[one - 1] = f; all[one] = uintBitsToFloat(u); float x = all[int(${takes})];`,
};
const PICK = 'float pick(bool first, float a, float b) { if (first) return a; return b; }';

for (const [name, join] of Object.entries(JOINS)) {
  test(`where a ${name} joins an integer's bits and a NaN, only the NaN is changed`, () => {
    assert.equal(
      ['one == 1', 'one == 0'].map((takes) => wordFrom(join(takes), 'floatBitsToUint(x)', PICK)),
      [PACKED, CANONICAL],
    );
  });
}

test('an integer beside packed floats in a large array is left alone', () => {
  const statements = 'Pair all[50]; all[one] = Pair(uintBitsToFloat(u + 1u), passed);';
  const shown = 'floatBitsToUint(all[1].bits) ^ all[1].word';
  assert.is(wordFrom(statements, shown, 'struct Pair { float bits; uint word; };'), ((PACKED + 1) ^ PACKED) >>> 0);
});

test('transform feedback keeps packed integers, and not the bits of a NaN', () => {
  const gl = open();
  const program = use(
    gl,
    `uniform uint u; uniform float f; out vec3 v;
    void main() { v = vec3(uintBitsToFloat(u), f, gl_VertexID == 0 ? uintBitsToFloat(u) : f); }`,
  );
  gl.transformFeedbackVaryings(program, ['v'], gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  gl.uniform1ui(gl.getUniformLocation(program, 'u'), PACKED);
  gl.uniform1fv(gl.getUniformLocation(program, 'f'), floatsOf(PACKED));
  const stored = new Uint32Array(6);
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, upload(gl, gl.TRANSFORM_FEEDBACK_BUFFER, stored));
  gl.beginTransformFeedback(gl.POINTS);
  gl.drawArrays(gl.POINTS, 0, 2);
  gl.endTransformFeedback();
  gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, stored);
  assert.equal([...stored], [PACKED, CANONICAL, PACKED, PACKED, CANONICAL, CANONICAL]);
});

test('a direction of NaNs of either sign reads the face -Y', () => {
  const gl = open();
  gl.bindTexture(gl.TEXTURE_CUBE_MAP, gl.createTexture());
  for (let face = 0; face < 6; face++) {
    const texel = new Uint8Array(4).fill(face);
    gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, texel);
  }
  gl.texParameteri(gl.TEXTURE_CUBE_MAP, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_CUBE_MAP, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  const fragment = 'uniform samplerCube sky; uniform vec3 v; void main() { color = texture(sky, normalize(v)); }';
  const location = gl.getUniformLocation(use(gl, undefined, fragment), 'v');
  coverViewport(gl);
  for (const word of [0, 0x7fc00000, 0xffc00000]) {
    gl.uniform3fv(location, floatsOf(word, word, word));
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    assert.is(pixels(gl)[0], gl.TEXTURE_CUBE_MAP_NEGATIVE_Y - gl.TEXTURE_CUBE_MAP_POSITIVE_X);
  }
});

test('reading a float texture back changes its NaNs and nothing else', () => {
  const gl = open();
  gl.getExtension('EXT_color_buffer_float');
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 1, 1, 0, gl.RGBA, gl.FLOAT, floatsOf(PACKED, 0xff800000, 0x80000000, 1));
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const read = floatsOf(...Array(8).fill(PACKED));
  gl.readPixels(-1, 0, 2, 1, gl.RGBA, gl.FLOAT, read);
  assert.equal([...new Uint32Array(read.buffer)], [...Array(4).fill(PACKED), CANONICAL, 0xff800000, 0x80000000, 1]);
});

test.run();
