// Probes in a shader change no bit of its result. `npm run same-bits` is the longer run.
import { isDeepStrictEqual } from 'node:util';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { catalogue } from '../../conformance/suites/catalogue/index.ts';
import { fuzzScene, imageScene } from '../../conformance/suites/fuzz/index.ts';
import { Random, times } from '../../conformance/suites/kit/random.ts';
import createContext from '../../rasterizer/index.ts';
import { loadScene } from '../../scene/loading/load.ts';
import { record } from '../../scene/recording/record.ts';
import { libraryExamples } from '../fixtures/scenes.mjs';
import { Playback } from '../replay/playback.ts';
import { Survey } from '../replay/survey.ts';
import { debugFragment } from './run.ts';

const IS_LONG = process.argv.includes('--long');

/** What the steps leave in an output. An array's elements are assigned whole or one by one. */
function lastValueOf(steps, name) {
  const last = steps.findLast((step) => step.name === name || step.name === `${name}[0]`);
  return last === undefined ? undefined : [last.value].flat();
}

/**
 * Takes the fragments at a pixel from a replay that draws everything and has no probe in any shader, and debugs some of them.
 * Returns how many outputs it compared.
 */
async function compare(scene, seed, pixels, draws) {
  const { recording, frame } = await record(scene, createContext);
  const survey = Survey.of(recording);
  const random = new Random(seed);
  const words = new Uint32Array(frame.color.slice().buffer);
  const edges = [...words.keys()].filter((at) => words[at] !== words[at - 1]);
  let compared = 0;
  for (const at of times(pixels, () => random.pick(edges))) {
    const pixel = [at % frame.width, Math.floor(at / frame.width)];
    const steps = new Playback(recording).use((playback) => playback.steps(() => ({ probes: true, pixel })));
    const found = steps.flatMap(({ draw, draws: parts }) =>
      parts.flatMap(({ fragments }, part) => {
        const fragment = fragments.findLast(({ outcome }) => outcome === 'written');
        return fragment?.shader ? { draw, part, fragment } : [];
      }),
    );
    // The last is the one that is seen.
    for (const { draw, part, fragment } of new Set([
      ...found.slice(-1),
      ...(found.length > 0 ? times(draws - 1, () => random.pick(found)) : []),
    ])) {
      const run = debugFragment(survey, survey.drawStep(draw), pixel, { part });
      const where = `${scene.name}, draw ${draw} at ${pixel}`;
      assert.equal(
        [run.primitive, run.instance, run.outcome],
        [fragment.primitive, fragment.instance, 'written'],
        where,
      );
      for (const [name, values] of Object.entries(fragment.shader.outputs)) {
        const stepped = run.cut === null ? lastValueOf(run.steps, name) : undefined;
        for (const got of [run.outputs[name], stepped?.slice(0, values.length) ?? values]) {
          assert.ok(
            values.every((value, i) => Object.is(value, got[i])),
            `${where}: ${name} is ${got}, not ${values}`,
          );
        }
        if (stepped !== undefined) compared++;
      }
    }
  }
  const again = await record(scene, createContext);
  assert.ok(isDeepStrictEqual(again.frame.color, frame.color), `${scene.name} draws otherwise after it was debugged`);
  return compared;
}

async function compareAll(what, scenes, pixels, draws) {
  const counts = [];
  for (const [at, scene] of scenes.entries()) counts.push(await compare(await scene, at + 1, pixels, draws));
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (IS_LONG)
    console.log(`${what}: ${total} outputs are equal, in ${counts.filter(Boolean).length} of ${scenes.length} scenes`);
  assert.ok(total >= scenes.length / 2, `only ${total} outputs were compared`);
  return counts;
}

test('fuzzed draws', () =>
  compareAll(
    'fuzzed draws',
    times(IS_LONG ? 1000 : 40, (at) => fuzzScene(at + 1)),
    2,
    2,
  ));

test('fuzzed images', () =>
  compareAll(
    'fuzzed images',
    times(IS_LONG ? 200 : 15, (at) => imageScene(at + 1)),
    1,
    3,
  ));

test('the shaders of the catalogue', () => {
  const cases = catalogue.filter(
    ({ name }, at) => /^(glsl|textures|mipmaps|cube-maps|shadows|volumes)\//.test(name) && (IS_LONG || at % 6 === 0),
  );
  return compareAll('catalogue', cases, 1, 2);
});

test('every library example', async () => {
  const scenes = [];
  for (const path of libraryExamples.values()) scenes.push(await loadScene(path));
  const counts = await compareAll('library examples', scenes, IS_LONG ? 8 : 2, 2);
  assert.not.ok(counts.includes(0), `${counts}`);
});

test.run();
