import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext, { createCanvas } from '../../../index.ts';
import { coverViewport, link, pixels, POSITION, raises, upload, use } from '../../fixtures/helpers.mjs';
import { attachRenderbuffer, framebuffer, openForImages, texture } from '../../fixtures/images.mjs';

const draw = (gl) => gl.drawArrays(gl.TRIANGLES, 0, 3);

function hasStatus(gl, name) {
  assert.is(gl.checkFramebufferStatus(gl.FRAMEBUFFER), gl[`FRAMEBUFFER_${name}`], name);
}

/** Draws grey over the left half of pixel (0, 0) of a 1x1 viewport, which holds two of its four samples. */
function drawHalfPixel(gl) {
  coverViewport(gl);
  upload(gl, gl.ARRAY_BUFFER, Float32Array.of(0, -9, 0, 9, -9, 0));
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  use(gl, POSITION, 'void main() { color = vec4(0.8); }');
  draw(gl);
}

test('completeness follows each change to the attached images', () => {
  const gl = openForImages();
  framebuffer(gl);
  hasStatus(gl, 'INCOMPLETE_MISSING_ATTACHMENT');
  raises(gl, 'INVALID_FRAMEBUFFER_OPERATION', () => gl.clear(gl.COLOR_BUFFER_BIT));
  attachRenderbuffer(gl, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT16);
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGBA8);
  hasStatus(gl, 'COMPLETE');
  for (const [samples, format, width, status] of [
    [0, gl.RGBA8, 2, 'INCOMPLETE_DIMENSIONS'],
    [1, gl.RGBA8, 1, 'INCOMPLETE_MULTISAMPLE'],
    [0, gl.STENCIL_INDEX8, 1, 'INCOMPLETE_ATTACHMENT'],
    [0, gl.RG16F, 1, 'COMPLETE'],
  ]) {
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, width, 1);
    hasStatus(gl, status);
  }
  const stencil = attachRenderbuffer(gl, gl.STENCIL_ATTACHMENT, gl.STENCIL_INDEX8);
  hasStatus(gl, 'UNSUPPORTED');
  gl.deleteRenderbuffer(stencil);
  hasStatus(gl, 'COMPLETE');
});

test('a deleted image lives on in a framebuffer that is not bound', () => {
  const gl = openForImages();
  const holder = framebuffer(gl);
  const image = attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGBA8);
  gl.clearBufferfv(gl.COLOR, 0, [1, 0, 1, 0]);
  framebuffer(gl);
  gl.deleteRenderbuffer(image);
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGBA8);
  gl.bindFramebuffer(gl.FRAMEBUFFER, holder);
  assert.equal(pixels(gl), [255, 0, 255, 0]);
});

test('each kind of buffer reads back in its standard format and as it is stored', () => {
  const gl = openForImages();
  const read = (format, type, array) => (gl.readPixels(0, 0, 1, 1, format, type, array), [...array]);
  framebuffer(gl);
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGB565);
  gl.clearBufferfv(gl.COLOR, 0, [3 / 31, 0, 1, 0]);
  assert.equal(pixels(gl), [0b00011000, 0, 255, 255]);
  assert.is(gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_TYPE), gl.UNSIGNED_SHORT_5_6_5);
  assert.equal(read(gl.RGB, gl.UNSIGNED_SHORT_5_6_5, new Uint16Array(1)), [(3 << 11) | 31]);
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RG8I);
  gl.clearBufferiv(gl.COLOR, 0, [-3, 4, 5, 6]);
  assert.equal(read(gl.RGBA_INTEGER, gl.INT, new Int32Array(4)), [-3, 4, 0, 1]);
  raises(gl, 'INVALID_OPERATION', () => pixels(gl));
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGBA16F);
  gl.clearBufferfv(gl.COLOR, 0, [-2, 0.5, 1000, 0]);
  assert.equal(read(gl.RGBA, gl.FLOAT, new Float32Array(4)), [-2, 0.5, 1000, 0]);
  assert.is(read(gl.RGBA, gl.HALF_FLOAT, new Uint16Array(4))[0], 0xc000);
});

test('WEBGL_draw_buffers sends gl_FragColor to the selected buffers only', () => {
  const gl = createContext(1, 1);
  const extension = gl.getExtension('WEBGL_draw_buffers');
  coverViewport(gl);
  framebuffer(gl);
  const images = [0, 1, 2].map((index) => attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0 + index, gl.RGBA4));
  extension.drawBuffersWEBGL([gl.COLOR_ATTACHMENT0, gl.NONE, extension.COLOR_ATTACHMENT2_WEBGL]);
  const vertex = 'attribute vec4 position; void main() { gl_Position = position; }';
  const fragment = 'void main() { gl_FragColor = vec4(1); }';
  link(gl, vertex, fragment);
  raises(gl, 'INVALID_OPERATION', () => draw(gl));
  link(gl, vertex, `#extension GL_EXT_draw_buffers : require\n${fragment}`);
  draw(gl);
  framebuffer(gl);
  const reds = images.map((image) => {
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, image);
    return pixels(gl)[0];
  });
  assert.equal(reds, [255, 0, 255]);
});

test('only a level that the filter can reach forms a feedback loop', () => {
  const gl = openForImages();
  const image = texture(gl);
  gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 2, 2);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(1, 2, 3, 4));
  framebuffer(gl);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, image, 1);
  use(gl, POSITION, 'uniform sampler2D image; void main() { color = texture(image, vec2(0)); }');
  draw(gl);
  assert.equal(pixels(gl), [1, 2, 3, 4]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  raises(gl, 'INVALID_OPERATION', () => draw(gl));
});

test('a multisampled renderbuffer is read only through a blit of equal rectangles', () => {
  const gl = openForImages(1, 1);
  framebuffer(gl);
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGBA8, 1, 1, 2);
  assert.is(gl.getParameter(gl.SAMPLES), 4);
  drawHalfPixel(gl);
  raises(gl, 'INVALID_OPERATION', () => pixels(gl));
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  const blit = (side) => gl.blitFramebuffer(0, 0, 1, 1, 0, 0, side, side, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  raises(gl, 'INVALID_OPERATION', () => blit(2));
  blit(1);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  assert.equal(pixels(gl), [102, 102, 102, 102]);
});

test('a canvas is antialiased unless told not to be, and createContext never is', () => {
  const red = (gl) => (
    drawHalfPixel(gl),
    [gl.getContextAttributes().antialias, gl.getParameter(gl.SAMPLES), pixels(gl)[0]]
  );
  assert.equal(red(createCanvas(1, 1).getContext('webgl2')), [true, 4, 102]);
  assert.equal(red(createCanvas(1, 1).getContext('webgl2', { antialias: false })), [false, 0, 0]);
  assert.equal(red(createContext(1, 1, { createWebGL2Context: true, antialias: true })), [false, 0, 0]);
});

test('any part of an antialiased canvas can be read', () => {
  const gl = createCanvas(4, 4).getContext('webgl2');
  gl.viewport(3, 1, 1, 1);
  drawHalfPixel(gl);
  assert.equal(pixels(gl, 3, 1), [102, 102, 102, 102]);
  assert.equal(
    pixels(gl, 1, 1, 3, 2).filter((_, index) => index % 4 === 0),
    [0, 0, 102, 0, 0, 0],
  );
});

test('a new depth buffer is as far as can be', () => {
  const gl = openForImages(1, 1);
  framebuffer(gl);
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGBA8);
  attachRenderbuffer(gl, gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH32F_STENCIL8);
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.EQUAL);
  use(gl, POSITION, 'void main() { color = vec4(1); gl_FragDepth = 1.0; }');
  draw(gl);
  assert.equal(pixels(gl), [255, 255, 255, 255]);
});

test('a centroid input stays inside its triangle, though a plain one has the same value', () => {
  const gl = createCanvas(1, 1).getContext('webgl2');
  // The triangle covers the leftmost sample alone. The value is 0 on its edge, and negative at the pixel's centre.
  use(
    gl,
    `out float plain, inside;
    void main() {
      gl_Position = vec4(gl_VertexID == 0 ? -9.0 : -0.5, gl_VertexID == 0 ? 0.0 : float(gl_VertexID) * 18.0 - 27.0, 0, 1);
      plain = inside = -0.5 - gl_Position.x;
    }`,
    'in float plain; centroid in float inside; void main() { color = vec4(plain < 0.0, inside > 0.0, 0, 1); }',
  );
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(pixels(gl), [64, 64, 0, 64]);
});

test.run();
