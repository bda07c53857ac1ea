import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { openReference } from '../../reference/open.ts';
import { loadScene } from '../../scene/loading/load.ts';
import { formatRecording } from '../../scene/recording/format.ts';
import { record } from '../../scene/recording/record.ts';
import { defineScene, openContext } from '../../scene/scene.ts';
import { createPainter } from '../suites/kit/painter.ts';
import { Random, times } from '../suites/kit/random.ts';
import { FAULTS } from '../suites/mutation/faults.ts';
import { plant } from '../suites/mutation/plant.ts';
import { validate } from '../validate/validate.ts';
import { shrink } from './index.ts';
import { moduleOf } from './module.ts';
import { reduce } from './reduce.ts';

const folder = mkdtempSync(join(tmpdir(), 'exact-gl-shrink-'));
const reference = await openReference({ processes: 1 });
test.after(async () => {
  await reference.close();
  rmSync(folder, { recursive: true });
});

let modules = 0;
function throughModule(recording) {
  const path = join(folder, `${modules++}.mjs`);
  writeFileSync(path, moduleOf(recording));
  return loadScene(path);
}

/** Draws of twelve vertices each, by `styleOf` its number. */
const busyScene = (draws, styleOf) =>
  defineScene({
    name: 'busy',
    size: [64, 64],
    draw(gl) {
      const [random, { draw }] = [new Random(5), createPainter(gl)];
      for (let index = 0; index < draws; index++) {
        const [x, y] = times(2, () => random.between(0, 44));
        const vertices = times(12, () => [x + random.between(0, 20), y + random.between(0, 20), random.between(0, 1)]);
        const { mode, ...style } = styleOf(index);
        draw(mode, vertices, style);
      }
    },
  });

async function shrunk(scene, faultName) {
  const options = { createContext: await plant(FAULTS.find(({ name }) => name === faultName)) };
  const failure = await validate(scene, reference, { ...options, strict: true, findCause: false });
  const small = await throughModule((await shrink(failure, reference, options, Infinity)).recording);
  const gl = openContext(small, createContext);
  small.draw(gl);
  const [faulty, sound] = [await validate(small, reference, options), await validate(small, reference)];
  assert.equal([faulty.comparison.verdict, sound.comparison.verdict], ['wrong', 'exact']);
  return {
    draws: faulty.ours.draws.length,
    primitives: gl.getExtension('EXACT_pipeline_statistics').getStatistics().primitivesAssembled,
    calls: faulty.recording.calls.map(({ call }) => call),
  };
}

test('a fault in one of 200 draws shrinks to that draw, one primitive, and the state that it needs', async () => {
  const modes = ['TRIANGLES', 'LINE_STRIP', 'TRIANGLE_FAN', 'POINTS'];
  const scene = busyScene(200, (index) =>
    index === 137
      ? { mode: 'TRIANGLES', depth: 'ALWAYS', polygonOffset: [2, 0], cull: 'BACK' }
      : { mode: modes[index % 4], depth: 'LESS', size: 3 },
  );
  const { draws, primitives, calls } = await shrunk(scene, 'polygon offset has no slope term');
  assert.equal([draws, primitives], [1, 1]);
  assert.ok(calls.includes('polygonOffset') && !calls.includes('cullFace'));
});

test('an indexed loop keeps only two vertices, whose closing line is at fault', async () => {
  const scene = busyScene(3, () => ({ mode: 'LINE_LOOP', indices: [3, 1, 4, 11, 5, 9, 2, 6], instances: 3 }));
  const { draws, primitives } = await shrunk(scene, 'a line loop is not closed');
  assert.equal([draws, primitives], [1, 2]);
});

test('reduce keeps just the items that are needed together', async () => {
  const needs = async (kept) => [3, 58, 59].every((item) => kept.includes(item));
  assert.equal(await reduce(times(100, Number), needs), [3, 58, 59]);
  assert.equal(await reduce([1], async () => true), []);
});

test('a module makes the same calls as its recording, whatever its text and numbers are', async () => {
  const draw = (gl) => {
    gl.shaderSource(gl.createShader(gl.VERTEX_SHADER), '// `${process.exit(3)}` \\\r\nvoid main() {}');
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    const signalling = new Float32Array(Uint32Array.of(0x7fa00001).buffer);
    for (const data of [
      Float32Array.of(0.1, -0, 1e-45, -Infinity, 16777215),
      signalling,
      new Int16Array(40).fill(-7),
    ]) {
      gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
    }
    gl.bufferData(gl.ARRAY_BUFFER, new ArrayBuffer(5), gl.STATIC_DRAW);
    gl.clearBufferfv(gl.COLOR, 0, [NaN, -0, 1, 0.5]);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameterf(gl.TEXTURE_2D, gl.getExtension('EXT_texture_filter_anisotropic').TEXTURE_MAX_ANISOTROPY_EXT, 2);
  };
  const { recording } = await record(defineScene({ name: 'text', size: [3, 2], draw }), createContext);
  const again = await record({ ...(await throughModule(recording)), name: 'text' }, createContext);
  assert.is(formatRecording(again.recording), formatRecording(recording));
});

test.run();
