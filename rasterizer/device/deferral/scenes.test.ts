// The catalogue, the fuzzers' scenes and the libraries' scenes leave and read the same bytes on a deferring device.
import { globSync } from 'tinyglobby';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { catalogue } from '../../../conformance/suites/catalogue/index.ts';
import { fuzzScene, imageScene } from '../../../conformance/suites/fuzz/index.ts';
import { times } from '../../../conformance/suites/kit/random.ts';
import { hashOfFrame } from '../../../conformance/suites/processors/frame-hash.ts';
import { loadScene } from '../../../scene/loading/load.ts';
import { render } from '../../../scene/render.ts';
import createContext from '../../index.ts';
import { DEFAULT_HOST } from '../../webgl/context/context.ts';
import { DeferringDevice } from './deferring-device.ts';
import { deviceOf } from './fixtures/contexts.mjs';

/** A recording would count the samples of each draw, which makes them all run at once. So reads are noted here. */
async function hashOn(Device, scene) {
  const observations = [];
  const open = (...args) => {
    DEFAULT_HOST.Device = Device;
    const gl = createContext(...args);
    delete DEFAULT_HOST.Device;
    assert.is(deviceOf(gl) instanceof DeferringDevice, Device !== undefined);
    for (const name of ['readPixels', 'getBufferSubData', 'getQueryParameter', 'getError'].filter(
      (name) => name in gl,
    )) {
      const method = gl[name];
      gl[name] = (...args) => {
        const result = method(...args);
        observations.push([result, args.find(ArrayBuffer.isView)?.slice()]);
        return result;
      };
    }
    return gl;
  };
  return hashOfFrame({ ...(await render(scene, open)), observations });
}

async function compare(scenes) {
  assert.ok(scenes.length > 0);
  for (const scene of scenes)
    assert.is(await hashOn(DeferringDevice, scene), await hashOn(undefined, scene), scene.name);
}

test('the catalogue', () => compare(catalogue));

test('fuzzed draws and images', () => compare(times(100, (at) => [fuzzScene(at + 1), imageScene(at + 1)]).flat()));

test('the libraries', async () => {
  const cwd = `${import.meta.dirname}/../../../examples/libraries`;
  for (const path of globSync('*.ts', { cwd, ignore: '*.test.ts', absolute: true }))
    await compare([await loadScene(path)]);
});

test.run();
