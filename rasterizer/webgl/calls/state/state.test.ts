import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../../index.ts';
import { open, pixels, raises, upload } from '../../fixtures/helpers.mjs';

test('fixed-function state reads back', () => {
  const gl = open();
  gl.depthRange(-1, 0.5);
  gl.polygonOffset(0.1, 2);
  gl.stencilFuncSeparate(gl.BACK, gl.LESS, 300, 7);
  gl.stencilOpSeparate(gl.FRONT, gl.INCR, gl.DECR, gl.INVERT);
  gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE, gl.DST_COLOR, gl.SRC_COLOR);
  gl.blendEquationSeparate(gl.MIN, gl.FUNC_SUBTRACT);
  gl.colorMask(1, 0, '', 'yes');
  gl.blendColor(2, -1, 0.5, 1);
  gl.enable(gl.CULL_FACE);
  const expected = {
    DEPTH_RANGE: Float32Array.of(0, 0.5),
    POLYGON_OFFSET_FACTOR: Math.fround(0.1),
    STENCIL_FUNC: gl.ALWAYS,
    STENCIL_BACK_FUNC: gl.LESS,
    STENCIL_BACK_VALUE_MASK: 7,
    STENCIL_PASS_DEPTH_FAIL: gl.DECR,
    STENCIL_BACK_PASS_DEPTH_FAIL: gl.KEEP,
    BLEND_SRC_ALPHA: gl.DST_COLOR,
    BLEND_DST_RGB: gl.ONE,
    BLEND_EQUATION_RGB: gl.MIN,
    BLEND_COLOR: Float32Array.of(2, -1, 0.5, 1),
    COLOR_WRITEMASK: [true, false, false, true],
    CULL_FACE: true,
    DITHER: true,
    BLEND: false,
  };
  for (const [name, value] of Object.entries(expected)) assert.equal(gl.getParameter(gl[name]), value, name);
  raises(gl, 'INVALID_OPERATION', () => gl.depthRange(1, 0));
  raises(gl, 'INVALID_OPERATION', () => gl.blendFunc(gl.CONSTANT_ALPHA, gl.CONSTANT_COLOR));
  raises(gl, 'INVALID_VALUE', () => gl.scissor(0, 0, -1, 1));
  raises(gl, 'INVALID_ENUM', () => gl.getParameter(gl.TRIANGLES));
});

test("WebGL 1 refuses WebGL 2's enums", () => {
  const gl = createContext(1, 1);
  const { MAX, RASTERIZER_DISCARD, COPY_READ_BUFFER, HALF_FLOAT, MAX_SAMPLES, PACK_ROW_LENGTH } = open();
  raises(gl, 'INVALID_ENUM', () => gl.blendEquation(MAX));
  raises(gl, 'INVALID_ENUM', () => gl.enable(RASTERIZER_DISCARD));
  raises(gl, 'INVALID_ENUM', () => gl.bindBuffer(COPY_READ_BUFFER, null));
  raises(gl, 'INVALID_ENUM', () => gl.vertexAttribPointer(0, 1, HALF_FLOAT, false, 0, 0));
  raises(gl, 'INVALID_ENUM', () => gl.getParameter(MAX_SAMPLES));
  raises(gl, 'INVALID_ENUM', () => gl.pixelStorei(PACK_ROW_LENGTH, 1));
  raises(gl, 'INVALID_ENUM', () => gl.drawElements(gl.POINTS, 0, gl.UNSIGNED_INT, 0));
});

test('buffer offsets and lengths count elements of the array', () => {
  const gl = open();
  const target = gl.COPY_READ_BUFFER;
  gl.bindBuffer(target, gl.createBuffer());
  gl.bufferData(target, Uint16Array.of(9, 9, 1, 2, 3, 4, 9).subarray(1), gl.STATIC_READ, 1, 4);
  gl.bufferSubData(target, 2, Uint16Array.of(9, 7, 9), 1, 1);
  gl.copyBufferSubData(target, target, 0, 6, 2);
  const read = new Uint16Array(6);
  gl.getBufferSubData(target, 0, read, 1, 4);
  assert.equal([...read], [0, 1, 7, 3, 1, 0]);
  raises(gl, 'INVALID_VALUE', () => gl.getBufferSubData(target, 0, read));
  raises(gl, 'INVALID_VALUE', () => gl.bufferSubData(target, 7, new Uint8Array(2)));
  raises(gl, 'INVALID_VALUE', () => gl.copyBufferSubData(target, target, 0, 1, 2));
  raises(gl, 'INVALID_VALUE', () => gl.bufferData(target, null, gl.STATIC_DRAW));
  raises(gl, 'INVALID_OPERATION', () => gl.bufferData(gl.ARRAY_BUFFER, 4, gl.STATIC_DRAW));
});

test('a buffer holds indices or other data, in one context', () => {
  const gl = open();
  const buffer = upload(gl, gl.ELEMENT_ARRAY_BUFFER, 4);
  raises(gl, 'INVALID_OPERATION', () => gl.bindBuffer(gl.ARRAY_BUFFER, buffer));
  raises(gl, 'NO_ERROR', () => gl.bindBuffer(gl.COPY_WRITE_BUFFER, buffer));
  const other = open();
  raises(other, 'INVALID_OPERATION', () => other.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer));
  gl.deleteBuffer(buffer);
  assert.is(gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING), null);
  assert.is(gl.getParameter(gl.COPY_WRITE_BUFFER_BINDING), null);
  assert.not(gl.isBuffer(buffer));
});

test('attribute arrays belong to the vertex array, and current values to the context', () => {
  const gl = open();
  upload(gl, gl.ARRAY_BUFFER, 64);
  gl.vertexAttribIPointer(1, 3, gl.SHORT, 0, 2);
  gl.vertexAttrib2f(1, 5, 6);
  gl.vertexAttribI4uiv(2, [1, 2, 3, -1]);
  assert.is(gl.getVertexAttrib(1, gl.VERTEX_ATTRIB_ARRAY_STRIDE), 0);
  assert.is(gl.getVertexAttrib(1, gl.VERTEX_ATTRIB_ARRAY_INTEGER), true);
  gl.bindVertexArray(gl.createVertexArray());
  assert.is(gl.getVertexAttrib(1, gl.VERTEX_ATTRIB_ARRAY_SIZE), 4);
  assert.equal(gl.getVertexAttrib(1, gl.CURRENT_VERTEX_ATTRIB), Float32Array.of(5, 6, 0, 1));
  assert.equal(gl.getVertexAttrib(2, gl.CURRENT_VERTEX_ATTRIB), Uint32Array.of(1, 2, 3, 0xffffffff));
  raises(gl, 'INVALID_OPERATION', () => gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 6, 0));
  raises(gl, 'INVALID_OPERATION', () => gl.vertexAttribPointer(0, 3, gl.INT_2_10_10_10_REV, false, 0, 0));
  raises(gl, 'INVALID_VALUE', () => gl.vertexAttribPointer(0, 1, gl.BYTE, false, 256, 0));
  raises(gl, 'INVALID_ENUM', () => gl.vertexAttribIPointer(0, 1, gl.FLOAT, 0, 0));
  raises(gl, 'INVALID_VALUE', () => gl.enableVertexAttribArray(16));
});

test('clears obey the scissor box and the masks', () => {
  const gl = open(3, 1);
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(1, 0, 1, 1);
  gl.colorMask(true, false, true, true);
  gl.stencilMask(0x0f);
  gl.clearBufferfv(gl.COLOR, 0, [9, 1, 1, 0.2, 2], 1);
  gl.clearBufferfi(gl.DEPTH_STENCIL, 0, 0, 0x1a5);
  gl.depthMask(false);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  const readback = gl.getExtension('EXACT_depth_stencil_readback');
  assert.equal(pixels(gl, 0, 0, 2, 1), [0, 0, 0, 0, 255, 0, 51, 255]);
  assert.equal(readback.readDepth(), Uint32Array.of(0xffffff, 0, 0xffffff));
  assert.equal(readback.readStencil(), Uint8Array.of(0, 5, 0));
  raises(gl, 'INVALID_OPERATION', () => gl.clearBufferiv(gl.COLOR, 0, [0, 0, 0, 0]));
  raises(gl, 'INVALID_VALUE', () => gl.clearBufferfv(gl.COLOR, 0, [0, 0, 0]));
  raises(gl, 'INVALID_ENUM', () => gl.clearBufferfv(gl.STENCIL, 0, [0]));
});

test('readPixels follows the pack state and leaves pixels outside the buffer alone', () => {
  const gl = open(1, 1, { alpha: false });
  gl.pixelStorei(gl.PACK_ROW_LENGTH, 3);
  gl.pixelStorei(gl.PACK_SKIP_PIXELS, 1);
  gl.pixelStorei(gl.PACK_ALIGNMENT, 8);
  const bytes = new Uint8Array(29).fill(7);
  gl.readPixels(-1, -1, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, bytes, 1);
  // One element skipped, one row of 12 bytes padded to 16, one skipped pixel and one outside the buffer.
  assert.equal([...bytes], [...Array(1 + 16 + 8).fill(7), 0, 0, 0, 255]);
  raises(gl, 'INVALID_OPERATION', () => gl.readPixels(-1, -1, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, bytes, 2));
  raises(gl, 'INVALID_OPERATION', () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.FLOAT, new Float32Array(16)));
  raises(gl, 'INVALID_OPERATION', () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Int8Array(16)));

  upload(gl, gl.PIXEL_PACK_BUFFER, 12);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 4);
  gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 8, bytes, 0, 4);
  assert.equal([...bytes.subarray(0, 4)], [0, 0, 0, 255]);
});

test.run();
