import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../index.ts';

/** What each format makes of a pixel's bytes (OpenGL ES 3.0, table 3.24). */
const FORMATS = {
  LUMINANCE: [1, ([l]) => [l, l, l, 255]],
  ALPHA: [1, ([a]) => [0, 0, 0, a]],
  LUMINANCE_ALPHA: [2, ([l, a]) => [l, l, l, a]],
  RGB: [3, ([r, g, b]) => [r, g, b, 255]],
};

function drawTexture(gl, width, height) {
  const program = gl.createProgram();
  const sources = {
    VERTEX_SHADER: 'void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }',
    FRAGMENT_SHADER: `uniform sampler2D image; out mediump vec4 color;
      void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy), 0); }`,
  };
  for (const [type, source] of Object.entries(sources)) {
    const shader = gl.createShader(gl[type]);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

test('uploads of any width put each byte in its channel, and nothing outside their box', () => {
  for (const [width, height] of [
    [3, 100],
    [5, 70],
    [131, 260],
  ]) {
    const side = width + 2;
    const gl = createContext(side, height, { createWebGL2Context: true, antialias: false });
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    for (const [format, [size, toRgba]] of Object.entries(FORMATS)) {
      for (const flip of [false, true]) {
        const pitch = Math.ceil((width * size) / 4) * 4;
        const bytes = Uint8Array.from({ length: pitch * height }, (_, at) => (at * 37) % 251);
        gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flip);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl[format], side, height, 0, gl[format], gl.UNSIGNED_BYTE, null);
        const expected = drawTexture(gl, side, height);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 1, 0, width, height, gl[format], gl.UNSIGNED_BYTE, bytes);
        for (let y = 0; y < height; y++) {
          const row = (flip ? height - 1 - y : y) * pitch;
          for (let x = 0; x < width; x++) expected.set(toRgba(bytes.subarray(row + x * size)), 4 * (y * side + x + 1));
        }
        assert.ok(Buffer.from(drawTexture(gl, side, height)).equals(expected), `${format} ${width} ${flip}`);
      }
    }
  }
});

test('a buffer without alpha is read as opaque, and the gaps between rows are left alone', () => {
  const [width, height, rowLength] = [131, 260, 133];
  const gl = createContext(width, height, { createWebGL2Context: true, alpha: false, antialias: false });
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(0, 0, 100, 200);
  gl.clearColor(1, 0.2, 0.4, 0);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.pixelStorei(gl.PACK_ROW_LENGTH, rowLength);
  const pixels = new Uint8Array(4 * rowLength * height).fill(7);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const expected = new Uint8Array(pixels.length).fill(7);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      expected.set(x < 100 && y < 200 ? [255, 51, 102, 255] : [0, 0, 0, 255], 4 * (y * rowLength + x));
  }
  assert.ok(Buffer.from(pixels).equals(expected));
});

test('floats become the same half floats in a large upload as one by one', () => {
  const [width, height] = [37, 9];
  const gl = createContext(1, 1, { createWebGL2Context: true });
  gl.getExtension('EXT_color_buffer_float');
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  // Ties, subnormal halves, overflow and what is not finite, among numbers of many sizes.
  const floats = Float32Array.from(
    { length: 4 * width * height },
    (_, i) => ((((i * 7919) % 8193) - 4096) / 4096) * 2 ** ((i % 43) - 25),
  );
  floats.set([NaN, Infinity, -Infinity, -0, 65520, 1 + 2 ** -11, 1 + 3 * 2 ** -11, 2 ** -25]);
  for (const [internal, format, size] of [
    ['R16F', 'RED', 1],
    ['RG16F', 'RG', 2],
    ['RGBA16F', 'RGBA', 4],
  ]) {
    const [whole, piecemeal] = [height, 1].map((rows) => {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl[internal], width, height);
      for (let y = 0; y < height; y += rows)
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, y, width, rows, gl[format], gl.FLOAT, floats, y * width * size);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      const read = new Float32Array(floats.length);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, read);
      return read;
    });
    assert.is(gl.getError(), gl.NO_ERROR);
    assert.ok(whole.includes(Infinity) && Buffer.from(whole.buffer).equals(Buffer.from(piecemeal.buffer)), internal);
  }
});

test.run();
