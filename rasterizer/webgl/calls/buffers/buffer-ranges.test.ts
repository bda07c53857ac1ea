import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createCanvas } from '../../../index.ts';
import { coverViewport, open, pixels, POSITION, raises, upload, use } from '../../fixtures/helpers.mjs';

/** A program that captures `doubled`, and a buffer with room for that many vertices. */
function capturing(vertices) {
  const gl = open();
  const program = use(gl, 'out float doubled; void main() { doubled = float(2 * gl_VertexID + 100 * gl_InstanceID); }');
  gl.transformFeedbackVaryings(program, ['doubled'], gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  const buffer = upload(gl, gl.TRANSFORM_FEEDBACK_BUFFER, 4 * vertices);
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
  const captured = () => {
    const values = new Float32Array(vertices);
    gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, values);
    return [...values];
  };
  return { gl, program, buffer, captured };
}

test('a uniform block reads the range at its binding point', () => {
  const gl = open();
  const program = use(gl, POSITION, 'uniform Paint { vec4 paint; }; void main() { color = paint; }');
  coverViewport(gl);
  const draw = () => gl.drawArrays(gl.TRIANGLES, 0, 3);
  raises(gl, 'INVALID_OPERATION', draw);
  const buffer = upload(gl, gl.UNIFORM_BUFFER, Float32Array.of(1, 0, 0, 1, 0, 1, 0, 1));
  gl.uniformBlockBinding(program, 0, 5);
  gl.bindBufferRange(gl.UNIFORM_BUFFER, 5, buffer, 16, 12);
  raises(gl, 'INVALID_OPERATION', draw);
  raises(gl, 'INVALID_VALUE', () => gl.bindBufferRange(gl.UNIFORM_BUFFER, 5, buffer, 4, 16));
  gl.bindBufferRange(gl.UNIFORM_BUFFER, 5, buffer, 16, 16);
  draw();
  gl.bufferSubData(gl.UNIFORM_BUFFER, 16, new Float32Array(4));
  assert.equal(pixels(gl), [0, 255, 0, 255]);
  assert.is(gl.getIndexedParameter(gl.UNIFORM_BUFFER_START, 5), 16);
  gl.deleteBuffer(buffer);
  assert.is(gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, 5), null);
});

test('transform feedback appends whole primitives, skips paused draws and counts what it wrote', () => {
  const { gl, captured } = capturing(7);
  const query = gl.createQuery();
  gl.beginQuery(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
  gl.beginTransformFeedback(gl.LINES);
  gl.drawArrays(gl.LINES, 1, 3);
  gl.pauseTransformFeedback();
  gl.drawArrays(gl.POINTS, 0, 50);
  gl.resumeTransformFeedback();
  gl.drawArraysInstanced(gl.LINES, 5, 2, 2);
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.LINES, 0, 2));
  gl.endTransformFeedback();
  gl.endQuery(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
  assert.equal(captured(), [2, 4, 10, 12, 110, 112, 0]);
  assert.is(gl.getQueryParameter(query, gl.QUERY_RESULT), 3);
});

test('active transform feedback pins its mode, its program and its buffers', () => {
  const { gl, program, buffer } = capturing(8);
  gl.beginTransformFeedback(gl.POINTS);
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.LINES, 0, 2));
  raises(gl, 'INVALID_OPERATION', () => gl.useProgram(null));
  raises(gl, 'INVALID_OPERATION', () => gl.linkProgram(program));
  raises(gl, 'INVALID_OPERATION', () => gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null));
  raises(gl, 'INVALID_OPERATION', () => gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 4, gl.STATIC_DRAW));
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.POINTS, 0, 1));
  gl.bindBuffer(gl.ARRAY_BUFFER, null);
  raises(gl, 'NO_ERROR', () => gl.drawArrays(gl.POINTS, 0, 1));
});

test("a canvas's fence signals only after control returns to the event loop", async () => {
  const gl = createCanvas(1, 1).getContext('webgl2');
  const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  assert.is(gl.clientWaitSync(sync, 0, 0), gl.TIMEOUT_EXPIRED);
  await new Promise((resolve) => setTimeout(resolve, 0));
  assert.is(gl.clientWaitSync(sync, 0, 0), gl.ALREADY_SIGNALED);
  assert.is(gl.getSyncParameter(sync, gl.SYNC_STATUS), gl.SIGNALED);
});

test.run();
