// What the tools make of scenes that use the formats, wrap modes and drawing buffers that headless-gl lacks.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { historyOf } from '../../inspector/history/history.ts';
import createContext from '../../rasterizer/index.ts';
import { coverViewport, POSITION, use } from '../../rasterizer/webgl/fixtures/helpers.mjs';
import { randomBytes } from '../../rasterizer/webgl/fixtures/random-blocks.mjs';
import { openChromium } from '../../reference/chromium/index.ts';
import { openReference } from '../../reference/open.ts';
import { cut } from '../../scene/capture/fixtures/cut.mjs';
import { record } from '../../scene/recording/record.ts';
import { sceneOf } from '../../scene/recording/replay.ts';
import { render } from '../../scene/render.ts';
import { defineScene } from '../../scene/scene.ts';
import { Random } from '../suites/kit/random.ts';
import { callsTrial } from '../suites/robustness/calls.ts';
import { validate } from './validate.ts';

function show(gl, expression, sampler = 'sampler2D') {
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER));
  coverViewport(gl);
  const place = 'vec2 place = gl_FragCoord.xy / 7.0 - 1.1;';
  use(gl, POSITION, `uniform highp ${sampler} image; void main() { ${place} color = ${expression}; }`);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

const compressed = (extension, format, blocks) => (gl) => {
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, gl.getExtension(extension)[format], 8, 8, 0, blocks);
  show(gl, 'texture(image, place)');
};

/** Four blocks with a grid of 4x4 weights and two RGB endpoints. */
const ASTC = randomBytes(64, 1).map((byte, at) => [0x42, 0x00, byte | 1][at % 16] ?? byte);

const respecified = (format, colorSpace) => (gl) => {
  gl.getExtension('EXT_color_buffer_float');
  gl.drawingBufferStorage(gl[format], 12, 10);
  gl.drawingBufferColorSpace = colorSpace;
  show(gl, 'vec4(204, 77, 26, 255) / 255.0');
};

/** Each drawing, with its verdict against Chromium on SwiftShader. */
const DRAWINGS = {
  etc: ['allowed', compressed('WEBGL_compressed_texture_etc', 'COMPRESSED_RGB8_ETC2', randomBytes(32, 1))],
  bc7: ['allowed', compressed('EXT_texture_compression_bptc', 'COMPRESSED_RGBA_BPTC_UNORM_EXT', randomBytes(64, 1))],
  // SwiftShader rounds ASTC's channels where llvmpipe cuts them.
  astc: ['undecided', compressed('WEBGL_compressed_texture_astc', 'COMPRESSED_RGBA_ASTC_4x4_KHR', ASTC)],
  'mirror-once': [
    'allowed',
    (gl) => {
      const mode = gl.getExtension('EXT_texture_mirror_clamp_to_edge').MIRROR_CLAMP_TO_EDGE_EXT;
      for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, mode);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, randomBytes(64, 1));
      show(gl, 'texture(image, place)');
    },
  ],
  stencil: [
    'exact',
    (gl) => {
      const { DEPTH_STENCIL_TEXTURE_MODE_WEBGL, STENCIL_INDEX_WEBGL } = gl.getExtension('WEBGL_stencil_texturing');
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH32F_STENCIL8, 4, 4);
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
      const image = gl.getParameter(gl.TEXTURE_BINDING_2D);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT, gl.TEXTURE_2D, image, 0);
      gl.clearBufferfi(gl.DEPTH_STENCIL, 0, 0.25, 201);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      gl.texParameteri(gl.TEXTURE_2D, DEPTH_STENCIL_TEXTURE_MODE_WEBGL, STENCIL_INDEX_WEBGL);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
      show(gl, 'vec4(texture(image, place).r, 0, 0, 255) / 255.0', 'usampler2D');
    },
  ],
  'half-floats': ['skipped', respecified('RGBA16F', 'srgb')],
  'display-p3': ['skipped', respecified('RGBA8', 'display-p3')],
};

const SCENES = Object.entries(DRAWINGS).map(([name, [, drawing]]) =>
  defineScene({
    name,
    size: [16, 16],
    draw(gl) {
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      drawing(gl);
    },
  }),
);
const named = (name) => SCENES.find((scene) => scene.name === name);

test('a picture is in sRGB, whatever the drawing buffer holds', async () => {
  const cornerOf = async (name) => [...(await render(named(name), createContext)).color.subarray(0, 4)];
  assert.equal(await cornerOf('half-floats'), [204, 77, 26, 255]);
  // What Chromium draws of it on an sRGB canvas.
  assert.equal(await cornerOf('display-p3'), [221, 64, 0, 255]);
  assert.equal(await cornerOf('stencil'), [201, 0, 0, 255]);
});

for (const scene of SCENES) {
  test(`${scene.name} is replayed, explained and fuzzed`, async () => {
    const { recording, frame } = await record(scene, createContext);
    assert.equal(
      frame.observations.filter(({ kind }) => kind === 'error'),
      [],
    );
    const again = await render(sceneOf(recording), createContext);
    assert.equal([again.width, again.color], [frame.width, frame.color]);
    assert.is(historyOf(recording, [3, 3]).events.at(-1).type, 'primitive');
    for (let seed = 0; seed < 5; seed++) assert.is(callsTrial(new Random(seed), recording), 'ran');
  });
}

const stillDrawing = defineScene({
  name: 'still-drawing',
  size: [16, 16],
  attributes: { antialias: true },
  draw(gl) {
    named('display-p3').draw(gl);
    named('half-floats').draw(gl);
    gl.drawingBufferColorSpace = 'display-p3';
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.canvas.present();
    gl.viewport(0, 0, 5, 5);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.flush();
  },
});

for (const scene of [...SCENES, stillDrawing]) {
  test(`a frame of ${scene.name} is captured, wherever it begins`, async () => {
    const { calls } = await cut(scene, () => false);
    for (let first = Math.max(calls - 9, 0); first < calls; first++) {
      assert.equal((await cut(scene, (call) => call === first)).differences, [], `from call ${first}`);
    }
  });
}

test('setting the colour space that a context has leaves no call, which a reference would skip for', async () => {
  const scene = defineScene({ name: 'srgb', size: [1, 1], draw: (gl) => void (gl.drawingBufferColorSpace = 'srgb') });
  assert.equal((await record(scene, createContext)).recording.calls, []);
  assert.equal((await cut(scene, () => false)).recording.calls, []);
});

async function verdictsOn(reference) {
  const verdicts = [];
  try {
    for (const scene of SCENES)
      verdicts.push((await validate(scene, reference, { findCause: false })).comparison.verdict);
  } finally {
    await reference.close();
  }
  return verdicts;
}

test('headless-gl skips them all', async () => {
  assert.equal(
    await verdictsOn(await openReference({ processes: 1 })),
    SCENES.map(() => 'skipped'),
  );
});

test('none is wrong against Chromium', async () => {
  assert.equal(
    await verdictsOn(await openChromium()),
    Object.values(DRAWINGS).map(([verdict]) => verdict),
  );
});

test.run();
