import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { open, raises, use, POSITION } from '../../fixtures/helpers.mjs';

function withUniforms() {
  const gl = open();
  const program = use(
    gl,
    POSITION,
    `uniform vec2 pairs[3]; uniform mat2x3 matrix; uniform bvec2 flags; uniform uint count; uniform sampler2D image;
    void main() { color = texture(image, pairs[count]) + matrix[0].xyzz + vec2(flags).xyxy; }`,
  );
  const at = (name) => gl.getUniformLocation(program, name);
  return { gl, program, at, value: (name) => gl.getUniform(program, at(name)) };
}

test('a failed compilation has a log with the line, and fails the link', () => {
  const gl = open();
  const shader = gl.createShader(gl.VERTEX_SHADER);
  gl.shaderSource(shader, 'void main() {\n  nothing;\n}');
  gl.compileShader(shader);
  assert.match(gl.getShaderInfoLog(shader), /^ERROR: 0:2: /);
  const program = gl.createProgram();
  gl.attachShader(program, shader);
  gl.linkProgram(program);
  assert.is(gl.getProgramParameter(program, gl.LINK_STATUS), false);
  raises(gl, 'INVALID_OPERATION', () => gl.useProgram(program));
  raises(gl, 'INVALID_OPERATION', () => gl.attachShader(program, shader));
});

test('deletion waits until a program is out of use and a shader is detached', () => {
  const gl = open();
  const program = use(gl);
  const [shader] = gl.getAttachedShaders(program);
  gl.deleteShader(shader);
  gl.deleteProgram(program);
  assert.equal([gl.isProgram(program), gl.isShader(shader)], [true, true]);
  assert.is(gl.getProgramParameter(program, gl.DELETE_STATUS), true);
  gl.useProgram(null);
  assert.equal([gl.isProgram(program), gl.isShader(shader)], [false, false]);
  raises(gl, 'INVALID_VALUE', () => gl.linkProgram(program));
});

test('bindAttribLocation takes effect at the next link, which also ends old uniform locations', () => {
  const gl = open();
  const program = use(gl, 'in vec4 a; uniform float b; void main() { gl_Position = a * b; }');
  const location = gl.getUniformLocation(program, 'b');
  gl.bindAttribLocation(program, 5, 'a');
  assert.is.not(gl.getAttribLocation(program, 'a'), 5);
  gl.linkProgram(program);
  assert.is(gl.getAttribLocation(program, 'a'), 5);
  assert.is(gl.getFragDataLocation(program, 'color'), 0);
  raises(gl, 'INVALID_OPERATION', () => gl.uniform1f(location, 1));
  raises(gl, 'INVALID_OPERATION', () => gl.bindAttribLocation(program, 0, 'gl_a'));
  raises(gl, 'INVALID_VALUE', () => gl.getAttribLocation(program, 'a$'));
});

test('active uniforms are listed, and arrays are found by element', () => {
  const { gl, program, at } = withUniforms();
  assert.is(gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS), 5);
  const [index] = gl.getUniformIndices(program, ['pairs']);
  assert.equal({ ...gl.getActiveUniform(program, index) }, { name: 'pairs[0]', type: gl.FLOAT_VEC2, size: 3 });
  assert.equal(gl.getActiveUniforms(program, [index], gl.UNIFORM_OFFSET), [-1]);
  assert.equal([at('pairs[3]'), at('count[0]'), at('absent')], [null, null, null]);
});

test('uniform values are converted, sliced and transposed', () => {
  const { gl, at, value } = withUniforms();
  gl.uniform2fv(at('pairs[1]'), [9, 1, 2, 3, 4, 5, 6, 9], 1, 6);
  assert.equal(
    ['pairs', 'pairs[1]', 'pairs[2]'].map((name) => [...value(name)]),
    [
      [0, 0],
      [1, 2],
      [3, 4],
    ],
  );
  assert.equal(value('matrix'), new Float32Array(6));
  gl.uniformMatrix2x3fv(at('matrix'), true, [1, 2, 3, 4, 5, 6]);
  assert.equal(value('matrix'), Float32Array.of(1, 3, 5, 2, 4, 6));
  gl.uniform2f(at('flags'), -0, 0.25);
  assert.equal(value('flags'), [false, true]);
  gl.uniform1ui(at('count'), -1);
  assert.is(value('count'), 0xffffffff);
  gl.uniform1i(at('image'), '3');
  assert.is(value('image'), 3);
});

test('a uniform call must fit the uniform', () => {
  const { gl, at } = withUniforms();
  raises(gl, 'NO_ERROR', () => gl.uniform1f(null, 1));
  raises(gl, 'INVALID_OPERATION', () => gl.uniform1i(at('count'), 1));
  raises(gl, 'INVALID_OPERATION', () => gl.uniform1f(at('image'), 1));
  raises(gl, 'INVALID_OPERATION', () => gl.uniform1uiv(at('count'), [1, 2]));
  raises(gl, 'INVALID_OPERATION', () => gl.uniformMatrix3x2fv(at('matrix'), false, new Float32Array(6)));
  raises(gl, 'INVALID_VALUE', () => gl.uniform2fv(at('pairs'), [1, 2, 3]));
  raises(gl, 'INVALID_VALUE', () => gl.uniform2fv(at('pairs'), [1, 2], 1, 2));
  raises(gl, 'INVALID_VALUE', () => gl.uniform1i(at('image'), 64));
});

test.run();
