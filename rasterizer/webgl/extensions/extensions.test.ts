import { once } from 'node:events';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../index.ts';
import { coverViewport, link, open, pixels, POSITION, raises, upload, use } from '../fixtures/helpers.mjs';

const PLAIN_VERTEX = 'attribute vec4 position; void main() { gl_Position = position; }';

function compiles(gl, source) {
  const shader = gl.createShader(gl.FRAGMENT_SHADER);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  return gl.getShaderParameter(shader, gl.COMPILE_STATUS);
}

test("WebGL 1 has each of WebGL 2's features only once its extension is enabled", () => {
  const gl = createContext(4, 4);
  link(gl, PLAIN_VERTEX, 'void main() { gl_FragColor = vec4(1); }');
  coverViewport(gl);
  upload(gl, gl.ELEMENT_ARRAY_BUFFER, Uint32Array.of(0, 1, 2));
  const uses = {
    OES_element_index_uint: () => gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_INT, 0),
    EXT_blend_minmax: () => gl.blendEquation(0x8008),
    OES_standard_derivatives: () => gl.hint(0x8b8b, gl.NICEST),
    OES_vertex_array_object: () => gl.getParameter(0x85b5),
    ANGLE_instanced_arrays: () => gl.getVertexAttrib(0, 0x88fe),
    WEBGL_debug_renderer_info: () => gl.getParameter(0x9246),
  };
  for (const [name, action] of Object.entries(uses)) {
    raises(gl, 'INVALID_ENUM', action);
    assert.is(gl.getExtension(name.toUpperCase()), gl.getExtension(name));
    raises(gl, 'NO_ERROR', action);
  }
  assert.is(gl.createVertexArray, undefined);
  assert.is(open().getExtension('OES_vertex_array_object'), null);
});

test('shaders see only the extensions that the context has enabled', () => {
  const gl = createContext(1, 1);
  for (const name of ['OES_standard_derivatives', 'EXT_frag_depth', 'EXT_shader_texture_lod']) {
    const source = `#extension GL_${name} : require\nvoid main() {}`;
    assert.not(compiles(gl, source), name);
    gl.getExtension(name);
    assert.ok(compiles(gl, source), name);
  }
  const depth = '#extension GL_EXT_frag_depth : enable\nvoid main() { gl_FragDepthEXT = 1.0; }';
  assert.equal([compiles(gl, depth), compiles(gl, `${depth}\n#extension all : disable`)], [true, false]);
});

test('WebGL 1 instancing needs one attribute that advances with the vertex', () => {
  const gl = createContext(4, 4);
  const instancing = gl.getExtension('ANGLE_instanced_arrays');
  link(gl, PLAIN_VERTEX, 'void main() { gl_FragColor = vec4(0.2); }');
  coverViewport(gl);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  instancing.drawArraysInstancedANGLE(gl.TRIANGLES, 0, 3, 3);
  assert.equal(pixels(gl), [153, 153, 153, 153]);
  instancing.vertexAttribDivisorANGLE(0, 1);
  raises(gl, 'INVALID_OPERATION', () => instancing.drawArraysInstancedANGLE(gl.TRIANGLES, 0, 3, 1));
});

test('a multi-draw numbers its draws, and draws nothing if one of them is wrong', () => {
  const gl = open();
  const multi = gl.getExtension('WEBGL_multi_draw');
  const vertex = `#extension GL_ANGLE_multi_draw : require
    flat out int id; ${POSITION.replace('{', '{ id = gl_DrawID;')}`;
  use(gl, vertex, 'flat in int id; void main() { color = vec4(equal(ivec4(id), ivec4(0, 1, 2, 3))); }');
  coverViewport(gl);
  raises(gl, 'INVALID_OPERATION', () => multi.multiDrawArraysWEBGL(gl.TRIANGLES, [0, 1], 0, [3, 3], 0, 2));
  assert.equal(pixels(gl), [0, 0, 0, 0]);
  multi.multiDrawArraysWEBGL(gl.TRIANGLES, [9, 0, 0, 0], 1, [3, 0, 3], 0, 3);
  assert.equal(pixels(gl), [0, 0, 255, 0]);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(pixels(gl), [255, 0, 0, 0]);
});

test('a lost context is restored with new state, if its event was cancelled', async () => {
  const gl = open();
  const losing = gl.getExtension('WEBGL_lose_context');
  const buffer = coverViewport(gl);
  gl.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
  losing.loseContext();
  assert.equal([gl.isContextLost(), gl.getError()], [true, gl.CONTEXT_LOST_WEBGL]);
  raises(gl, 'INVALID_OPERATION', () => losing.restoreContext());
  await once(gl.canvas, 'webglcontextlost');
  losing.restoreContext();
  await once(gl.canvas, 'webglcontextrestored');
  assert.is(gl.getParameter(gl.ARRAY_BUFFER_BINDING), null);
  raises(gl, 'INVALID_OPERATION', () => gl.bindBuffer(gl.ARRAY_BUFFER, buffer));
  assert.is(gl.getExtension('WEBGL_lose_context'), losing);
  use(gl);
  coverViewport(gl);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  assert.equal(pixels(gl), [255, 255, 255, 255]);
});

test.run();
