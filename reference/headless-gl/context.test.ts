// One test for each kind of call that the binding gets wrong. Expected values follow from the specification.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { closeContext } from '../../scene/scene.ts';
import { ensureDisplay } from '../display.ts';
import { drawColumns, link, useShader } from '../fixtures/rectangles.mjs';
import { createReferenceContext } from './context.ts';

await ensureDisplay();

function check(name: string, body: (gl: WebGL2RenderingContext) => void, createWebGL2Context = true) {
  test(name, () => {
    const gl = createReferenceContext(8, 8, { createWebGL2Context }) as WebGL2RenderingContext;
    body(gl);
    assert.is(gl.getError(), gl.NO_ERROR);
    closeContext(gl);
  });
}

function read(gl: WebGL2RenderingContext, width = 1, height = 1) {
  const pixels = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return [...pixels];
}

function shade(gl: WebGL2RenderingContext, declare: string, value: string, set: (at: any, program: any) => void) {
  const program = useShader(gl, { declare, main: `color = vec4(${value}) / 255.0;` });
  set((name: string) => gl.getUniformLocation(program, name), program);
  drawColumns(gl);
  return read(gl);
}

function newBuffer(gl: WebGL2RenderingContext, target: number, data: ArrayBufferView) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return buffer;
}

function newTexture(gl: WebGL2RenderingContext, target: number = gl.TEXTURE_2D) {
  gl.bindTexture(target, gl.createTexture());
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(target, filter, gl.NEAREST);
}

check('is a WebGL 2 context with 24 depth bits, also without stencil', (gl) => {
  assert.equal([gl.constructor.name, gl.getParameter(gl.DEPTH_BITS)], ['WebGL2RenderingContext', 24]);
  assert.match(gl.getParameter(gl.VERSION), /^WebGL 2\.0/);
  assert.is(gl.getParameter(gl.FRAMEBUFFER_BINDING), null);
});

check('restarts primitives, and fetches half floats', (gl) => {
  useShader(gl);
  const [minusOne, three] = [0xbc00, 0x4200];
  newBuffer(gl, gl.ARRAY_BUFFER, Uint16Array.of(minusOne, minusOne, three, minusOne, minusOne, three));
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.HALF_FLOAT, false, 0, 0);
  newBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 0xffff, 0, 1, 2));
  gl.drawElements(gl.TRIANGLES, 5, gl.UNSIGNED_SHORT, 0);
  assert.equal(read(gl), [255, 255, 255, 255]);
});

check('sets unsigned, array and non-square uniforms, with offsets and transposed', (gl) => {
  const declare = 'uniform uint u; uniform vec2 a[3]; uniform mat2x3 m; uniform mat2 t;';
  const color = shade(gl, declare, 'u, a[2].y, m[1][2], t[0][1]', (at) => {
    gl.uniform1ui(at('u'), 7);
    gl.uniform2fv(at('a[1]'), [0, 1, 2, 3, 4, 5], 1, 4);
    gl.uniformMatrix2x3fv(at('m'), false, Float32Array.of(0, 1, 2, 3, 4, 5, 6).subarray(1));
    gl.uniformMatrix2fv(at('t'), true, [1, 2, 3, 4]);
    gl.uniform1uiv(at('u'), [1, 2]);
    assert.is(gl.getError(), gl.INVALID_OPERATION);
  });
  assert.equal(color, [7, 4, 6, 3]);
});

check('binds uniform blocks', (gl) => {
  const color = shade(gl, 'uniform Block { vec4 value; };', 'value', (_, program) => {
    gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, 'Block'), 2);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 2, newBuffer(gl, gl.UNIFORM_BUFFER, Float32Array.of(1, 2, 3, 4)));
  });
  assert.equal(color, [1, 2, 3, 4]);
});

check('honours ranges of buffer data, and reads buffers back', (gl) => {
  gl.bindBuffer(gl.COPY_READ_BUFFER, gl.createBuffer());
  gl.bufferData(gl.COPY_READ_BUFFER, Uint16Array.of(1, 2, 300, 4, 5), gl.STATIC_DRAW, 1, 3);
  gl.bufferSubData(gl.COPY_READ_BUFFER, 4, Uint16Array.of(8, 9), 1);
  const out = new Uint16Array(3);
  gl.getBufferSubData(gl.COPY_READ_BUFFER, 2, out, 1);
  assert.equal([...out], [0, 300, 9]);
});

check('uploads integer arrays, and 3D textures from a view or from nothing', (gl) => {
  const declare = 'uniform highp isampler2D plane; uniform highp sampler3D volume;';
  const value = '-texelFetch(plane, ivec2(0), 0).r, texelFetch(volume, ivec3(0), 0).r * 255.0, 0, 0';
  const color = shade(gl, declare, value, (at) => {
    newTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32I, 1, 1, 0, gl.RED_INTEGER, gl.INT, Int32Array.of(0, -5), 1);
    gl.activeTexture(gl.TEXTURE1);
    gl.uniform1i(at('volume'), 1);
    newTexture(gl, gl.TEXTURE_3D);
    gl.texParameterf(gl.TEXTURE_3D, gl.TEXTURE_MIN_LOD, 0);
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8, 1, 1, 1, 0, gl.RED, gl.UNSIGNED_BYTE, null);
    gl.texSubImage3D(gl.TEXTURE_3D, 0, 0, 0, 0, 1, 1, 1, gl.RED, gl.UNSIGNED_BYTE, Uint8Array.of(1, 6).subarray(1));
  });
  assert.equal(color, [5, 6, 0, 0]);
});

check('flips and premultiplies arrays and images', (gl) => {
  const firstTexel = (upload: () => void) =>
    shade(gl, 'uniform sampler2D image;', 'texelFetch(image, ivec2(0), 0) * 255.0', upload);
  newTexture(gl);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  const padded = Uint8Array.of(1, 2, 0, 0, 3, 4);
  const array = () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RG8, 1, 2, 0, gl.RG, gl.UNSIGNED_BYTE, padded);
  assert.equal(firstTexel(array), [3, 4, 0, 255]);
  const source = { width: 1, height: 2, data: Uint8ClampedArray.of(0, 0, 0, 0, 255, 3, 100, 128) } as ImageData;
  const image = () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, gl.RGB, gl.UNSIGNED_BYTE, source);
  assert.equal(firstTexel(image), [128, 2, 50, 255]);
});

check('clears from a plain array, and reads at an offset but never past the end', (gl) => {
  gl.clearBufferfv(gl.COLOR, 0, [9, 1, 0, 1, 1], 1);
  const out = new Uint8Array(6);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, out, 2);
  assert.equal([...out], [0, 0, 255, 0, 255, 255]);
  gl.readPixels(0, 0, 8, 8, gl.RGBA, gl.UNSIGNED_BYTE, out);
  assert.is(gl.getError(), gl.INVALID_OPERATION);
});

check('draws to no buffer when told to', (gl) => {
  useShader(gl);
  gl.drawBuffers([gl.NONE]);
  drawColumns(gl);
  assert.equal(read(gl), [0, 0, 0, 0]);
  gl.drawBuffers([gl.BACK]);
  drawColumns(gl);
  assert.equal(read(gl), [255, 255, 255, 255]);
});

check("raises WebGL's errors for deleted objects, foreign locations and missing textures", (gl) => {
  const buffer = gl.createBuffer();
  gl.deleteBuffer(buffer);
  const location = gl.getUniformLocation(useShader(gl, { declare: 'uniform float f;', main: 'color = vec4(f);' }), 'f');
  useShader(gl, { declare: 'uniform float f;', main: 'color = vec4(f);' });
  for (const call of [
    () => gl.bindBuffer(gl.ARRAY_BUFFER, buffer),
    () => gl.uniform1f(location, 1),
    () => gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST),
    () => gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, null, 0),
  ]) {
    call();
    assert.is(gl.getError(), gl.INVALID_OPERATION, String(call));
  }
});

check('takes a continued line, and an apostrophe in the first comment', (gl) => {
  const vertex = "// it's fine\nattribute vec4 position; void main() { gl_Position = \\\nposition; }";
  const program = link(gl, vertex, 'void main() { gl_FragColor = vec4(1); }');
  assert.is(gl.getProgramParameter(program, gl.LINK_STATUS), true);
});

check(
  'in WebGL 1, a float texture can be specified twice',
  (gl) => {
    gl.getExtension('oes_texture_FLOAT');
    newTexture(gl);
    for (const side of [1, 2]) {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.FLOAT, new Float32Array(16).fill(0.2));
    }
    const fragment = 'uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0)); }';
    link(gl, 'attribute vec4 position; void main() { gl_Position = position; }', fragment);
    drawColumns(gl);
    assert.equal(read(gl), [51, 51, 51, 51]);
  },
  false,
);

test.run();
