// Each kind of scene that takes more than draws into one picture, against Chromium. As it is, every pixel of both sides must
// be within bounds. With a shader that is a little off, our side must be wrong, in that shader's draw.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { openChromium } from '../../reference/chromium/index.ts';
import { link } from '../../reference/fixtures/rectangles.mjs';
import { defineScene } from '../../scene/scene.ts';
import { imageScene } from '../suites/fuzz/index.ts';
import { bindImage, bindTarget } from '../suites/kit/images.ts';
import { changed, editingShaders } from '../suites/mutation/subjects.ts';
import { probeRules } from '../validate/probe.ts';
import { validate } from '../validate/validate.ts';

const reference = await openChromium();
const rules = await probeRules(reference);
test.after(() => reference.close());

const HEAD = '#version 300 es\nprecision highp float;\n';
const CORNERS = Float32Array.of(-0.9, -0.8, 0.95, -0.6, -0.3, 0.9, 0.9, 0.85, 0.2, 0.1, 0.7, -0.2);
/** The fault is to make this number larger. */
const KNOB = '0.625';

const VERTEX = `${HEAD}in vec4 position; out vec2 place; void main() { place = position.xy; gl_Position = position; }`;
const painting = (color, declarations = '') =>
  `${HEAD}in vec2 place; ${declarations} out vec4 color; void main() { color = ${color}; }`;

function bindCorners(gl) {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, CORNERS, gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
}

function paint(gl, fragment, vertex = VERTEX, prepare = () => {}) {
  link(gl, vertex, fragment);
  prepare(gl.getParameter(gl.CURRENT_PROGRAM));
  gl.drawArrays(gl.TRIANGLES, 0, 6);
}

const GRADIENT = `vec4(abs(place), ${KNOB}, 1)`;
const ES100 =
  'attribute vec4 position; varying vec2 place; void main() { place = position.xy; gl_Position = position; }';

const SCENES = {
  'an antialiased drawing buffer': { attributes: { antialias: true }, draw: (gl) => paint(gl, painting(GRADIENT)) },

  'several render targets, one of integers': {
    draw(gl) {
      const [first, second] = ['RGBA16F', 'RGBA8UI'].map((format) => bindImage(gl, { format, size: [24, 24] }));
      bindTarget(gl, first);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT1, gl.TEXTURE_2D, second, 0);
      gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]);
      const outputs = 'layout(location = 0) out vec4 a; layout(location = 1) out uvec4 b;';
      paint(gl, `${HEAD}in vec2 place; ${outputs} void main() { a = place.xyxy; b = uvec4(200.0 * ${GRADIENT}); }`);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      paint(gl, painting('vec4(texture(image, place)) / 255.0', 'uniform highp usampler2D image;'));
    },
  },

  'transform feedback of two varyings': {
    draw(gl) {
      const vertex = `${HEAD}in vec4 position; out vec2 place, moved;
        void main() { place = position.yx; moved = sin(position.xy) * ${KNOB}; gl_Position = position; }`;
      link(gl, vertex, painting('vec4(1)'));
      const [program, buffer] = [gl.getParameter(gl.CURRENT_PROGRAM), gl.createBuffer()];
      gl.transformFeedbackVaryings(program, ['place', 'moved'], gl.INTERLEAVED_ATTRIBS);
      gl.linkProgram(program);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
      gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 96, gl.STREAM_COPY);
      gl.enable(gl.RASTERIZER_DISCARD);
      gl.beginTransformFeedback(gl.TRIANGLES);
      gl.drawArrays(gl.TRIANGLES, 0, 6);
      gl.endTransformFeedback();
      gl.disable(gl.RASTERIZER_DISCARD);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 16, 8);
      paint(gl, painting('vec4(abs(place), 0, 1)'));
    },
  },

  'a multi-draw': {
    draw(gl) {
      const extension = gl.getExtension('WEBGL_multi_draw');
      const vertex = `#version 300 es\n#extension GL_ANGLE_multi_draw : require\nin vec4 position; out vec2 place;
        void main() { place = vec2(position.x, float(gl_DrawID) * ${KNOB}); gl_Position = position; }`;
      link(gl, vertex, painting('vec4(abs(place), 0, 1)'));
      extension.multiDrawArraysWEBGL(gl.TRIANGLES, [9, 0, 3], 1, [3, 3], 0, 2);
    },
  },

  'varyings whose type and length are macros': {
    draw(gl) {
      const macros = '#define PAIR vec2\n#define COUNT (1 + 1)\n';
      const vertex = `${HEAD}${macros}in vec4 position; out PAIR places[COUNT];
        void main() { places[0] = position.xy; places[1] = PAIR(${KNOB}); gl_Position = position; }`;
      paint(
        gl,
        `${HEAD}${macros}in PAIR places[COUNT]; out vec4 color; void main() { color = vec4(abs(places[0]), places[1]); }`,
        vertex,
      );
    },
  },

  'every texture unit, and a uniform block': {
    draw(gl) {
      const units = gl.getParameter(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS);
      for (let unit = 0; unit < units; unit++) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        bindImage(gl, { size: [2, 2], seed: unit, set: { MAG_FILTER: 'LINEAR' } });
      }
      gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
      gl.bufferData(
        gl.UNIFORM_BUFFER,
        new Float32Array(16).map((_, at) => at / 16),
        gl.STATIC_DRAW,
      );
      const declarations = 'uniform sampler2D images[2]; uniform Block { float gain; layout(row_major) mat2x3 turn; };';
      const color = `texture(images[0], place) * ${KNOB} + texture(images[1], (turn * place).xz) * 0.3 + gain`;
      paint(gl, painting(color, declarations), VERTEX, (program) =>
        gl.uniform1iv(gl.getUniformLocation(program, 'images'), [units - 1, 0]),
      );
    },
  },

  'WebGL 1, with a filtered cube map and its mipmap': {
    webgl2: false,
    draw(gl) {
      gl.bindTexture(gl.TEXTURE_CUBE_MAP, gl.createTexture());
      for (let face = 0; face < 6; face++) {
        const texels = new Uint8Array(64).map((_, at) => 97 * at + 41 * face);
        gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, gl.RGBA, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
      }
      gl.generateMipmap(gl.TEXTURE_CUBE_MAP);
      const color = `textureCube(image, vec3(place, 0.4)) * ${KNOB}`;
      paint(
        gl,
        `precision highp float; uniform samplerCube image; varying vec2 place; void main() { gl_FragColor = ${color}; }`,
        ES100,
      );
    },
  },

  'WebGL 1, drawing into floats': {
    webgl2: false,
    draw(gl) {
      for (const name of ['oes_texture_float', 'WEBGL_color_buffer_float']) gl.getExtension(name);
      const [texture, head] = [gl.createTexture(), 'precision highp float; varying vec2 place;'];
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 24, 24, 0, gl.RGBA, gl.FLOAT, null);
      for (const name of ['MIN_FILTER', 'MAG_FILTER'])
        gl.texParameteri(gl.TEXTURE_2D, gl[`TEXTURE_${name}`], gl.NEAREST);
      for (const name of ['WRAP_S', 'WRAP_T']) gl.texParameteri(gl.TEXTURE_2D, gl[`TEXTURE_${name}`], gl.CLAMP_TO_EDGE);
      bindTarget(gl, texture);
      paint(gl, `${head} void main() { gl_FragColor = vec4(place * vec2(1e4, 1e-4), ${KNOB}, 1); }`, ES100);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      paint(gl, `${head} uniform sampler2D image; void main() { gl_FragColor = texture2D(image, abs(place)); }`, ES100);
    },
  },

  'a read into a pixel buffer': {
    draw(gl) {
      paint(gl, painting(GRADIENT));
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer());
      gl.bufferData(gl.PIXEL_PACK_BUFFER, 4 * 24 * 24, gl.STREAM_READ);
      gl.readPixels(0, 0, 24, 24, gl.RGBA, gl.UNSIGNED_BYTE, 0);
      gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, new Uint8Array(4 * 24 * 24));
      gl.clear(gl.COLOR_BUFFER_BIT);
    },
  },
};

for (const [name, { draw, ...surface }] of Object.entries(SCENES)) {
  const scene = defineScene({ name, size: [24, 24], ...surface, draw: (gl) => [bindCorners(gl), draw(gl)] });

  test(`${name} is judged`, async () => {
    const { verdict, reason, violations, unjudged, faults } = (await validate(scene, reference, { rules, audit: true }))
      .comparison;
    assert.equal([violations, unjudged, faults], [undefined, undefined, undefined]);
    assert.ok(verdict === 'exact' || verdict === 'allowed', reason);
    const faulty = changed(createContext, editingShaders(KNOB, '0.66'), 'another');
    const found = (await validate(scene, reference, { rules, createContext: faulty, findCause: false })).comparison;
    assert.equal(
      [found.verdict, found.violations?.[0].side, found.violations?.[0].draw],
      ['wrong', 'ours', 0],
      found.reason,
    );
  });
}

test('filtered comparisons that all pass may add up to a little under 1', async () => {
  // This scene turns the result into an integer, which shows the last bit.
  const { violations = [] } = (await validate(imageScene(279), reference, { rules, audit: true })).comparison;
  assert.equal(
    violations.filter(({ side }) => side !== 'reference'),
    [],
  );
});

test.run();
