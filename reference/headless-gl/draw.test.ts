import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parseRecording } from '../../scene/recording/format.ts';
import { record } from '../../scene/recording/record.ts';
import { defineScene, type Scene, type Surface } from '../../scene/scene.ts';
import { ensureDisplay } from '../display.ts';
import { drawColumns, link, useShader } from '../fixtures/rectangles.mjs';
import { openReference } from '../open.ts';
import { createReferenceContext } from './context.ts';

await ensureDisplay();
const reference = await openReference();
test.after(() => reference.close());

async function frameOf(draw: Scene['draw'], surface: Partial<Surface> = {}) {
  const scene = defineScene({ name: 'test', size: [8, 8], draw, ...surface });
  return reference.draw((await record(scene, createReferenceContext)).recording);
}

async function countsOf(draw: Scene['draw'], surface: Partial<Surface> = {}) {
  return (await frameOf(draw, surface)).draws.map((count) => (count.samples === null ? count.reason : count.samples));
}

const fixture = () =>
  parseRecording(readFileSync(new URL('../../scene/fixtures/version-1.jsonl', import.meta.url), 'utf8'), 'fixture');
const VERTEX_100 = 'attribute vec4 position; void main() { gl_Position = position; }';

test('draws the version 1 fixture, and names the driver', async () => {
  const { color, width, draws, driver } = await reference.draw(fixture());
  assert.equal([width, draws[0].samples], [8, 16]);
  assert.equal([...color.subarray(12, 20)], [10, 20, 255, 255, 255, 0, 0, 255]);
  assert.match(driver, /^ANGLE \(.+\)/);
});

test('counts under depth, scissor, masks and blending, with clears between draws', async () => {
  const counts = await countsOf((gl) => {
    useShader(gl);
    gl.enable(gl.DEPTH_TEST);
    drawColumns(gl, 3, 0, 2);
    gl.colorMask(false, false, false, false);
    drawColumns(gl, 8, 0.5);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.BLEND);
    gl.blendEquation(gl.MAX);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(1, 1, 2, 5);
    drawColumns(gl, 8, 0.5);
    gl.drawArrays(gl.TRIANGLES, 0, -1);
    gl.enable(gl.RASTERIZER_DISCARD);
    drawColumns(gl, 8, -0.5);
  });
  assert.equal(counts, [24, 40, 10, 0, 0]);
});

test('counts under a stencil test that changes within the draw', async () => {
  const { draws, stencil } = await frameOf((gl) => {
    useShader(gl);
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(gl.GREATER, 171, 0xff);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR);
    drawColumns(gl, 2, 0, 84);
    drawColumns(gl, 1, 0, 300);
  });
  assert.equal([draws[0].samples, draws[1].samples], [16 * 84, 8 * (171 - 84)]);
  assert.equal([...stencil!.subarray(0, 3)], [171, 84, 0]);
});

test('counts with discard, gl_FragDepth, and an output that is NaN, infinite or absent', async () => {
  const counts = await countsOf((gl) => {
    useShader(gl, { main: 'if (gl_FragCoord.y > 3.0) discard; color = vec4(1);' });
    drawColumns(gl);
    gl.uniform4f(
      gl.getUniformLocation(useShader(gl, { declare: 'uniform vec4 c;', main: 'color = c;' }), 'c'),
      NaN,
      Infinity,
      0,
      0,
    );
    drawColumns(gl);
    useShader(gl, { main: 'color = vec4(1); gl_FragDepth = gl_FragCoord.x / 4.0;' });
    gl.enable(gl.DEPTH_TEST);
    drawColumns(gl);
    gl.colorMask(false, false, false, false);
    link(gl, VERTEX_100, 'void main() {}');
    drawColumns(gl, 8, 0.9);
    link(
      gl,
      '#version 300 es\nin vec4 position; void main() { gl_Position = position; }',
      '#version 300 es\nvoid main() {}',
    );
    drawColumns(gl, 8, 0);
  });
  assert.equal(counts, [24, 64, 32, 32, 48]);
});

test('gives no count where measuring would change what the scene does', async () => {
  const { draws, depth, observations } = await frameOf((gl) => {
    link(gl, VERTEX_100, 'void main() {}');
    drawColumns(gl);
  });
  assert.is(observations.at(-1)!.value, 'INVALID_OPERATION');
  assert.equal([draws[0].samples, depth], [null, null]);
});

test('counts thousands of hits on one sample, and says when there are too many', async () => {
  const counts = await countsOf((gl) => {
    useShader(gl);
    for (const times of [5000, 29695, 29696]) drawColumns(gl, 1, 0, times);
  });
  assert.equal(counts, [8 * 5000, 8 * 29695, 'the samples of one pixel were hit 29696 times or more']);
});

test("counts in the scene's own framebuffer, and leaves float targets off unless it asks", async () => {
  const { draws, observations } = await frameOf((gl) => {
    useShader(gl);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 12, 8);
    gl.framebufferTexture2D(
      gl.FRAMEBUFFER,
      gl.COLOR_ATTACHMENT0,
      gl.TEXTURE_2D,
      gl.getParameter(gl.TEXTURE_BINDING_2D),
      1,
    );
    gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT16, 6, 4);
    gl.framebufferRenderbuffer(
      gl.FRAMEBUFFER,
      gl.DEPTH_ATTACHMENT,
      gl.RENDERBUFFER,
      gl.getParameter(gl.RENDERBUFFER_BINDING),
    );
    gl.enable(gl.DEPTH_TEST);
    drawColumns(gl, 2);
    drawColumns(gl, 8);
  });
  assert.equal(
    draws.map(({ samples }) => samples),
    [8, 16],
  );
  assert.not.ok(observations.some(({ kind }) => kind === 'error'));

  const float = await frameOf((gl) => {
    gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA16F, 4, 4);
  });
  assert.equal(
    float.observations.map(({ value }) => value),
    ['INVALID_ENUM'],
  );
});

test('measures WebGL 1, with its extensions', async () => {
  const draw = (gl: any) => {
    gl.getExtension('OES_standard_derivatives');
    const fragment = `#extension GL_OES_standard_derivatives : enable
      void main() { gl_FragColor = vec4(dFdx(gl_FragCoord.x)); }`;
    link(gl, VERTEX_100, fragment);
    const arrays = gl.getExtension('OES_vertex_array_object');
    arrays.bindVertexArrayOES(arrays.createVertexArrayOES());
    drawColumns(gl, 2);
    gl.getExtension('ANGLE_instanced_arrays').drawArraysInstancedANGLE(gl.TRIANGLES, 0, 6, 3);
  };
  const { draws, color, depth } = await frameOf(draw, { webgl2: false });
  assert.equal([draws[0].samples, draws[1].samples, color[0], depth![0]], [16, 48, 255, 0xffffff]);
});

test('reads depth exactly, the two largest values too, with or without stencil', async () => {
  // Above one half, floats are 2^-24 apart, and (k + 1) / 2^24 is stored as k.
  const stored = Array.from({ length: 64 }, (_, pixel) => 0xffffff - pixel ** 3 * (pixel > 1 ? 17 : 1));
  for (const stencil of [true, false]) {
    const draw = (gl: WebGL2RenderingContext) => {
      const main = 'color = vec4(1); gl_FragDepth = z[int(gl_FragCoord.y) * 8 + int(gl_FragCoord.x)];';
      const program = useShader(gl, { declare: 'uniform float z[64];', main });
      gl.uniform1fv(
        gl.getUniformLocation(program, 'z'),
        stored.map((k) => (k + 1) / 2 ** 24),
      );
      gl.enable(gl.DEPTH_TEST);
      gl.depthFunc(gl.ALWAYS);
      drawColumns(gl);
    };
    const frame = await frameOf(draw, { attributes: { stencil } });
    assert.equal([...frame.depth!], stored);
    assert.is(frame.stencil === null, !stencil);
  }
  const clear = (gl: WebGL2RenderingContext) => gl.clearBufferiv(gl.STENCIL, 0, [0x5a]);
  const { depth, stencil } = await frameOf(clear, { size: [3, 3], attributes: { depth: false } });
  assert.equal([depth, stencil], [null, new Uint8Array(9).fill(0x5a)]);
});

test('no state of one scene reaches the next', async () => {
  const before = await reference.draw(fixture());
  await frameOf((gl) => {
    useShader(gl);
    drawColumns(gl);
    for (const name of ['BLEND', 'CULL_FACE', 'SCISSOR_TEST', 'STENCIL_TEST', 'RASTERIZER_DISCARD'] as const)
      gl.enable(gl[name]);
    gl.vertexAttribDivisor(3, 1);
    gl.colorMask(false, false, false, false);
    gl.activeTexture(gl.TEXTURE5);
    gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 3);
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
    gl.bindSampler(0, gl.createSampler());
    gl.beginQuery(gl.ANY_SAMPLES_PASSED, gl.createQuery());
  });
  assert.equal(await reference.draw(fixture()), before);
});

test('says what it cannot run', async () => {
  const refusal = (change: object) => reference.draw({ ...fixture(), ...change }).catch(String);
  const extension = { call: 'getExtension', args: [{ text: 'WEBGL_multi_draw' }], returns: '@extension1' };
  assert.match(await refusal({ calls: [extension] }), /^Unsupported: .*lacks the extension WEBGL_multi_draw/);
  assert.match(await refusal({ attributes: { antialias: true } }), /^Unsupported: .*antialiased/);
});

/** Binds an 8x8 framebuffer with this many colour attachments, and a depth buffer. */
function useTargets(gl: WebGL2RenderingContext, count: number, samples = 0) {
  const colors = Array.from({ length: count }, (_, at) => gl.COLOR_ATTACHMENT0 + at);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  for (const point of [...colors, gl.DEPTH_ATTACHMENT]) {
    const image = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, image);
    const format = point === gl.DEPTH_ATTACHMENT ? gl.DEPTH_COMPONENT24 : gl.RGBA8;
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, 8, 8);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, image);
  }
  gl.drawBuffers(colors);
  gl.enable(gl.DEPTH_TEST);
}

const withOutputs = (gl: WebGL2RenderingContext, declarations: string, main: string) =>
  link(
    gl,
    '#version 300 es\nin vec4 position; void main() { gl_Position = position; }',
    `#version 300 es\nprecision highp float; ${declarations}\nvoid main() { ${main} }`,
  );

test('counts each sample of a multisampled framebuffer, under its depth test and its clears', async () => {
  const counts = await countsOf((gl) => {
    useShader(gl);
    useTargets(gl, 1, 4);
    drawColumns(gl, 2.5, 0, 2);
    drawColumns(gl, 8, 0.5);
    gl.clearBufferfv(gl.DEPTH, 0, [0.9]);
    drawColumns(gl, 8, 0.5);
    gl.disable(gl.DEPTH_TEST);
    for (const times of [15, 16]) drawColumns(gl, 1, 0, times);
  });
  assert.equal(counts, [80, 256 - 80, 256, 15 * 32, 'the samples of one pixel were hit 64 times or more']);
});

test('draws to, clears, reads and blits later colour attachments', async () => {
  const { draws, observations, color } = await frameOf((gl) => {
    useTargets(gl, 3);
    gl.clearColor(0, 0, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.clearBufferfv(gl.COLOR, 2, [1, 1, 0, 1]);
    const declarations = 'layout(location = 0) out vec4 first; layout(location = 1) out vec4 rest[2];';
    withOutputs(gl, declarations, 'first = vec4(0.2); rest[0] = vec4(0.4); rest[1] = vec4(0.6);');
    // Each pass must find the depth buffer as the draw found it.
    drawColumns(gl, 1, 0, 2);
    for (const at of [0, 1, 2]) {
      gl.readBuffer(gl.COLOR_ATTACHMENT0 + at);
      gl.readPixels(0, 0, 2, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(8));
    }
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.blitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  });
  const read = observations.filter(({ kind }) => kind !== 'status').map(({ value }) => [...(value as Uint8Array)]);
  assert.equal(read, [
    [51, 51, 51, 51, 0, 0, 255, 255],
    [102, 102, 102, 102, 0, 0, 255, 255],
    [153, 153, 153, 153, 255, 255, 0, 255],
  ]);
  assert.equal([draws[0].samples, [...color.subarray(0, 8)]], [8, read[2]]);
});

test('refuses several outputs where one is an integer', () => {
  const gl = createReferenceContext(8, 8, { createWebGL2Context: true }) as WebGL2RenderingContext;
  useTargets(gl, 2);
  withOutputs(gl, 'layout(location = 0) out vec4 a; layout(location = 1) out ivec4 b;', 'a = vec4(1); b = ivec4(1);');
  assert.throws(() => drawColumns(gl), /only from floating-point outputs/);
});

test.run();
