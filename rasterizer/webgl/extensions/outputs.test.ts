// Blending for each draw buffer, the second source colour, several views, and reports on compiling.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { coverViewport, link, open, pixels, POSITION, raises, use } from '../fixtures/helpers.mjs';

const header = (extension) =>
  `#version 300 es\n${extension ? `#extension ${extension} : require\n` : ''}precision highp float;\n`;

function compile(gl, type, source) {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  return shader;
}

function arrayTexture(gl, format, layers) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture);
  gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, format, 4, 4, layers);
  return texture;
}

/** Makes a colour texture and binds a framebuffer to draw to. `read` gives one pixel of each layer. */
function layered(gl, layers) {
  const texture = arrayTexture(gl, gl.RGBA8, layers);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  coverViewport(gl);
  const read = () =>
    Array.from({ length: layers }, (_, layer) => {
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
      gl.framebufferTextureLayer(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, layer);
      return pixels(gl);
    });
  return { texture, read };
}

function threeBuffers() {
  const gl = open();
  const { texture, read } = layered(gl, 3);
  const points = [0, 1, 2].map((index) => gl.COLOR_ATTACHMENT0 + index);
  points.forEach((point, layer) => gl.framebufferTextureLayer(gl.FRAMEBUFFER, point, texture, 0, layer));
  gl.drawBuffers(points);
  link(gl, header() + POSITION, `${header()}out vec4 c[3]; void main() { c[0] = c[1] = c[2] = vec4(.2); }`);
  return { gl, read, ext: gl.getExtension('OES_draw_buffers_indexed') };
}

test('each draw buffer has its own blending and mask, in draws and in clears', () => {
  const { gl, read, ext } = threeBuffers();
  ext.colorMaskiOES(2, true, false, true, false);
  gl.clearColor(0.6, 0.6, 0.6, 0.6);
  gl.clear(gl.COLOR_BUFFER_BIT);
  ext.enableiOES(gl.BLEND, 1);
  ext.blendFunciOES(1, gl.CONSTANT_COLOR, gl.ONE);
  ext.blendEquationSeparateiOES(1, gl.FUNC_REVERSE_SUBTRACT, gl.FUNC_ADD);
  gl.blendColor(1, 0, 1, 1);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(read(), [
    [51, 51, 51, 51],
    [102, 153, 102, 204],
    [51, 0, 51, 0],
  ]);
  assert.equal([gl.isEnabled(gl.BLEND), gl.getParameter(gl.BLEND_SRC_RGB)], [false, gl.ONE]);
  assert.is(gl.getIndexedParameter(gl.BLEND_SRC_RGB, 1), gl.CONSTANT_COLOR);

  gl.disable(gl.BLEND);
  gl.colorMask(true, true, true, true);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(read().flat(), Array(12).fill(51));
});

test('indices past the draw buffers, and the two constants in two buffers, are refused', () => {
  const { gl, ext } = threeBuffers();
  raises(gl, 'INVALID_VALUE', () => ext.enableiOES(gl.BLEND, 8));
  raises(gl, 'INVALID_VALUE', () => ext.colorMaskiOES(-1, true, true, true, true));
  raises(gl, 'INVALID_VALUE', () => gl.getIndexedParameter(gl.COLOR_WRITEMASK, 8));
  raises(gl, 'INVALID_ENUM', () => ext.enableiOES(gl.DEPTH_TEST, 0));
  gl.enable(gl.BLEND);
  ext.blendFunciOES(0, gl.CONSTANT_COLOR, gl.ONE);
  ext.blendFunciOES(2, gl.ONE, gl.CONSTANT_ALPHA);
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.TRIANGLES, 0, 3));
  ext.disableiOES(gl.BLEND, 2);
  raises(gl, 'NO_ERROR', () => gl.drawArrays(gl.TRIANGLES, 0, 3));
});

test('SRC1 factors read the second colour, which the shader must have', () => {
  const gl = open();
  const ext = gl.getExtension('WEBGL_blend_func_extended');
  const start = header('GL_EXT_blend_func_extended');
  coverViewport(gl);
  gl.enable(gl.BLEND);
  gl.blendFunc(ext.SRC1_COLOR_WEBGL, ext.ONE_MINUS_SRC1_ALPHA_WEBGL);
  use(gl);
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.TRIANGLES, 0, 3));
  const outputs = 'layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;';
  link(gl, header() + POSITION, `${start}${outputs} void main() { a = vec4(1); b = vec4(0, .2, .4, .8); }`);
  gl.clearColor(1, 1, 1, 0);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(pixels(gl), [51, 102, 153, 204]);
  for (const layout of ['index = 1', 'location = 0, index = 2', 'location = 1, index = 1']) {
    const shader = compile(gl, gl.FRAGMENT_SHADER, `${start}layout(${layout}) out vec4 b; void main() {}`);
    assert.is(gl.getShaderParameter(shader, gl.COMPILE_STATUS), false, layout);
  }
});

function twoViews() {
  const gl = open();
  const ext = gl.getExtension('OVR_multiview2');
  const { texture, read } = layered(gl, 4);
  ext.framebufferTextureMultiviewOVR(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, 1, 2);
  const start = header('GL_OVR_multiview2');
  link(
    gl,
    `${start}layout(num_views = 2) in; layout(location = 0) in vec4 position; out float view;
    void main() { gl_Position = position; view = float(gl_ViewID_OVR); }`,
    `${start}in float view; out vec4 color; void main() { color = vec4(view, gl_ViewID_OVR + 1u, 0, 255) / 255.; }`,
  );
  return { gl, ext, texture, read };
}

test('clears and draws reach each view, and no other layer', () => {
  const { gl, read } = twoViews();
  const empty = [0, 0, 0, 0];
  gl.clearBufferfv(gl.COLOR, 0, [1, 0, 1, 0]);
  assert.equal(read(), [empty, [255, 0, 255, 0], [255, 0, 255, 0], empty]);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(read(), [empty, [0, 1, 0, 255], [1, 2, 0, 255], empty]);
  assert.is(gl.getExtension('EXACT_pipeline_statistics').getStatistics().samplesPassed, 2 * 16);
});

test('views must agree between the attachments and with the program, and cannot be read or blitted', () => {
  const { gl, ext, texture } = twoViews();
  const depth = arrayTexture(gl, gl.DEPTH_COMPONENT24, 3);
  const statusWith = (base, views) => {
    ext.framebufferTextureMultiviewOVR(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, depth, 0, base, views);
    return gl.checkFramebufferStatus(gl.FRAMEBUFFER);
  };
  const mismatch = ext.FRAMEBUFFER_INCOMPLETE_VIEW_TARGETS_OVR;
  assert.equal(
    [statusWith(1, 1), statusWith(0, 2), statusWith(2, 2), statusWith(1, 2)],
    [mismatch, mismatch, gl.FRAMEBUFFER_INCOMPLETE_ATTACHMENT, gl.FRAMEBUFFER_COMPLETE],
  );
  raises(gl, 'INVALID_VALUE', () =>
    ext.framebufferTextureMultiviewOVR(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, 0, 5),
  );
  raises(gl, 'INVALID_FRAMEBUFFER_OPERATION', () => pixels(gl));
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  raises(gl, 'INVALID_FRAMEBUFFER_OPERATION', () =>
    gl.blitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, gl.COLOR_BUFFER_BIT, gl.NEAREST),
  );
  const stereo = gl.getParameter(gl.CURRENT_PROGRAM);
  use(gl);
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.TRIANGLES, 0, 3));
  gl.useProgram(stereo);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  raises(gl, 'INVALID_OPERATION', () => gl.drawArrays(gl.TRIANGLES, 0, 3));
});

test('only a vertex shader with the extension declares a number of views, once and within the limit', () => {
  const { gl } = twoViews();
  const start = header('GL_OVR_multiview2');
  for (const [type, source, reason] of [
    [gl.VERTEX_SHADER, `${header()}layout(num_views = 2) in;`, 'needs the extension'],
    [gl.FRAGMENT_SHADER, `${start}layout(num_views = 2) in;`, 'only a vertex shader'],
    [gl.VERTEX_SHADER, `${start}layout(num_views = 0) in;`, 'from 1 to 4'],
    [gl.VERTEX_SHADER, `${start}layout(num_views = 2) in; layout(num_views = 3) in;`, 'already declared as 2'],
  ]) {
    assert.match(gl.getShaderInfoLog(compile(gl, type, `${source} void main() {}`)), reason);
  }
});

test('compiling and linking are complete at once, even when they fail or the context is lost', () => {
  const gl = open();
  const [shader, program] = [compile(gl, gl.VERTEX_SHADER, 'wrong'), use(gl)];
  raises(gl, 'INVALID_ENUM', () => gl.getProgramParameter(program, 0x91b1));
  const { COMPLETION_STATUS_KHR } = gl.getExtension('KHR_parallel_shader_compile');
  const answers = (name) => [gl.getShaderParameter(shader, name), gl.getProgramParameter(program, name)];
  assert.equal(answers(COMPLETION_STATUS_KHR), [true, true]);
  gl.getExtension('WEBGL_lose_context').loseContext();
  assert.equal(
    [answers(COMPLETION_STATUS_KHR), answers(gl.DELETE_STATUS)],
    [
      [true, true],
      [null, null],
    ],
  );
});

test('the translated source is the preprocessed one, as of the last compilation', () => {
  const gl = open();
  const ext = gl.getExtension('WEBGL_debug_shaders');
  const source = '#define HALF .5 // a comment\nvoid main() {\n#if 0\nwrong\n#endif\ngl_Position = vec4(HALF); }';
  const shader = compile(gl, gl.VERTEX_SHADER, source);
  gl.shaderSource(shader, 'wrong');
  assert.is(ext.getTranslatedShaderSource(shader), '#version 100\nvoid main ( ) {\ngl_Position = vec4 ( .5 ) ; }\n');
  gl.compileShader(shader);
  assert.is(ext.getTranslatedShaderSource(shader), '');
});

test.run();
