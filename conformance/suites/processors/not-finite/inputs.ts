// Special floats that come in as uniforms, attributes and state, and go on through the geometry stages or into feedback.
import type { GL } from '../../kit/program.ts';
import {
  asHalves,
  COVERING_VERTICES,
  type Experiment,
  type Experiments,
  showBits,
  shuffled,
  useShaders,
} from './values.ts';

const VERTICES = 240;

function upload(gl: GL, target: GLenum, data: ArrayBufferView): WebGLBuffer {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return buffer;
}

/** `set` gives a value to the uniform `u` that `declaration` declares. */
function showingUniform(
  declaration: string,
  shown: string,
  set: (gl: GL, location: WebGLUniformLocation | null, values: Float32Array) => void,
): Experiment {
  const main = `void main() { int n = int(gl_FragCoord.x) % 4; bits = floatBitsToUint(${shown}); }`;
  return (gl, values) => {
    const program = useShaders(gl, COVERING_VERTICES, `uniform ${declaration}; out uvec4 bits; ${main}`);
    set(gl, gl.getUniformLocation(program, 'u'), values);
    showBits(gl, () => gl.drawArrays(gl.TRIANGLES, 0, 3));
  };
}

/** The ways to feed the attribute `extra`. */
const ATTRIBUTES: Experiments = {
  floats(gl, values) {
    upload(gl, gl.ARRAY_BUFFER, shuffled(values, 4 * VERTICES));
    gl.vertexAttribPointer(4, 4, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(4);
  },
  halves(gl, values) {
    upload(gl, gl.ARRAY_BUFFER, asHalves(shuffled(values, 4 * VERTICES)));
    gl.vertexAttribPointer(4, 4, gl.HALF_FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(4);
  },
  constant: (gl, values) => gl.vertexAttrib4fv(4, values.subarray(12)),
};

/** Every fifth vertex has a special coordinate, and many lie outside the volume. */
const SCATTERED = `in vec4 extra; uniform vec4 u; out vec4 blended; flat out vec4 kept; out vec4 forwarded;
  void main() {
    vec4 place = vec4(ivec4(gl_VertexID) * ivec4(7, 11, 5, 0) % ivec4(23, 19, 13, 1) - ivec4(11, 9, 6, -8)) / 8.0;
    if (gl_VertexID % 5 == 0) place[gl_VertexID / 5 % 4] = extra.x;
    gl_Position = place;
    gl_PointSize = min(extra.y, 9.0) * extra.z;
    blended = extra; kept = extra * extra.yzwx; forwarded = u;
  }`;
const SHOW_VARYINGS = `in vec4 blended; flat in vec4 kept; in vec4 forwarded; out uvec4 bits;
  void main() {
    bits = floatBitsToUint(blended) + 3u * floatBitsToUint(kept) + 5u * floatBitsToUint(forwarded)
      + 7u * floatBitsToUint(gl_FragCoord);
  }`;

export const inputs: Experiments = {
  'uniform-scalars': showingUniform('vec4 u', 'u', (gl, u, values) =>
    gl.uniform4f(u, values[2], values[13], values[14], values[15]),
  ),
  'uniform-array': showingUniform('vec4 u[4]', 'u[n]', (gl, u, values) => gl.uniform4fv(u, values)),
  'uniform-matrix': showingUniform('mat4 u', 'u[n]', (gl, u, values) => gl.uniformMatrix4fv(u, true, values)),
  'uniform-bool': showingUniform('bvec4 u', 'vec4(u)', (gl, u, values) => gl.uniform4fv(u, values, 12)),
  'uniform-block': showingUniform('Block { vec4 u[4]; }', 'u[n]', (gl, _, values) =>
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, upload(gl, gl.UNIFORM_BUFFER, values)),
  ),
  'fixed-function-state'(gl, values) {
    useShaders(gl, COVERING_VERTICES, 'out vec4 color; void main() { color = vec4(gl_FragCoord.z); }');
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.ALWAYS);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.enable(gl.SCISSOR_TEST);
    values.forEach((value, column) => {
      gl.scissor(column, 0, 1, 3);
      gl.clearColor(value, -value, 0.5, value);
      gl.clearDepth(value);
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
      gl.scissor(column, 0, 1, 2);
      gl.polygonOffset(0, 0);
      gl.depthRange(value, Infinity);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.scissor(column, 0, 1, 1);
      gl.polygonOffset(value, value);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    });
  },
};

for (const [name, feed] of Object.entries(ATTRIBUTES)) {
  const prepare = (gl: GL, values: Float32Array, captured: string[]): void => {
    const program = useShaders(gl, SCATTERED, SHOW_VARYINGS);
    gl.transformFeedbackVaryings(program, captured, gl.INTERLEAVED_ATTRIBS);
    gl.linkProgram(program);
    gl.uniform4fv(gl.getUniformLocation(program, 'u'), values, 12);
    feed(gl, values);
  };
  inputs[`primitives-of-${name}`] = (gl, values) => {
    prepare(gl, values, []);
    for (const mode of [gl.POINTS, gl.LINES, gl.TRIANGLES]) showBits(gl, () => gl.drawArrays(mode, 0, VERTICES));
  };
  inputs[`feedback-of-${name}`] = (gl, values) => {
    prepare(gl, values, ['gl_Position', 'gl_PointSize', 'blended', 'kept', 'forwarded']);
    const stored = new Uint32Array(17 * VERTICES);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, upload(gl, gl.TRANSFORM_FEEDBACK_BUFFER, stored));
    gl.enable(gl.RASTERIZER_DISCARD);
    gl.beginTransformFeedback(gl.POINTS);
    showBits(gl, () => gl.drawArrays(gl.POINTS, 0, VERTICES));
    gl.endTransformFeedback();
    gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, stored);
  };
}
