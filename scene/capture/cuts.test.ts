// Wherever a scene is cut into frames, the captured one replays to the same colours, depths, stencil and state.
// `npm run cuts` is a longer search. CAPTURE_SEEDS and CAPTURE_FIRST_SEED choose any other.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { catalogue } from '../../conformance/suites/catalogue/index.ts';
import { fuzzScene, imageScene } from '../../conformance/suites/fuzz/index.ts';
import { Random, times } from '../../conformance/suites/kit/random.ts';
import { makeRandomCalls } from '../../rasterizer/device/deferral/fixtures/random-calls.mjs';
import { cut } from './fixtures/cut.mjs';

const COUNT = Number(process.env.CAPTURE_SEEDS ?? (process.argv.includes('--long') ? 2000 : 12));
const SEEDS = times(COUNT, (at) => Number(process.env.CAPTURE_FIRST_SEED ?? 1) + at);

const randomCalls = (seed) => ({
  name: `calls-${seed}`,
  size: seed % 6 === 0 ? [131, 131] : [13, 13],
  webgl2: true,
  attributes: { stencil: true, antialias: seed % 2 === 0, preserveDrawingBuffer: seed % 3 === 0 },
  draw: (gl) => makeRandomCalls(gl, seed, 40),
});

/** Once to count the calls, and then with a few cuts among them. */
async function checkCuts(sceneOf) {
  let restored = 0;
  for (const seed of SEEDS) {
    const [scene, random] = [sceneOf(seed), new Random(seed)];
    const whole = await cut(scene, () => false);
    assert.equal(whole.differences, [], `${scene.name}, seed ${seed}, uncut`);
    for (const takesLast of [true, false]) {
      const cuts = times(random.integer(1, 4), () => random.integer(1, whole.calls));
      const { differences, recording } = await cut(scene, (call) => cuts.includes(call), takesLast);
      assert.equal(differences, [], `${scene.name}, seed ${seed}, cut at ${cuts}`);
      if (recording.start.some(({ call }) => call === 'writeColor')) restored++;
    }
  }
  assert.ok(restored > 0, 'no frame began with a picture');
}

test('fuzzed draws', () => checkCuts(fuzzScene));

test('fuzzed images', () => checkCuts(imageScene));

test('random calls on framebuffers, queries and transform feedback', () => checkCuts(randomCalls));

test('cases of the catalogue', () => checkCuts((seed) => catalogue[(seed * 7919) % catalogue.length]));

test.run();
