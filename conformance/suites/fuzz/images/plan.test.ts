import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../../../rasterizer/index.ts';
import { record } from '../../../../scene/recording/record.ts';
import { MIPMAP_FILTERS, RENDERABLE_FORMATS, TEXTURE_FORMATS } from '../../kit/images.ts';
import { times } from '../../kit/random.ts';
import { imageScene } from '../index.ts';
import { DEPTH_FORMATS, imagePlan } from './plan.ts';

const plans = times(2000, imagePlan);
const draws = plans.flatMap(({ draws }) => draws);
const textures = draws.flatMap(({ texture }) => texture ?? []);

function reaches(expected, seen) {
  assert.equal(
    expected.filter((value) => !seen.includes(value)),
    [],
  );
}

test('a seed always gives the same plan', () => {
  for (const seed of [0, 417]) assert.equal(imagePlan(seed), plans[seed]);
});

test('every format, kind of texture, filter and function comes up', () => {
  reaches(
    TEXTURE_FORMATS,
    textures.map(({ image }) => image.format),
  );
  reaches(
    MIPMAP_FILTERS,
    textures.map(({ image }) => image.set.MIN_FILTER),
  );
  reaches(
    ['2D', '3D', '2DArray', 'Cube'].flatMap((kind) =>
      ['texture', 'textureLod', 'textureGrad'].map((name) => kind + name),
    ),
    textures.map(({ image, lookup }) => image.kind + /^\w+/.exec(lookup)[0]),
  );
});

test('every target comes up, with and without samples and blits', () => {
  reaches(
    [...RENDERABLE_FORMATS, ...DEPTH_FORMATS],
    plans.flatMap(({ target }) => [target.format, target.depth]),
  );
  reaches(
    ['0 NEAREST', '4 LINEAR', '4 undefined'],
    plans.map(({ target, blit }) => `${target.samples} ${blit?.filter}`),
  );
  assert.ok(draws.some(({ alphaToCoverage, sampleCoverage }) => alphaToCoverage && sampleCoverage));
});

test('the scenes raise no GL error, and most draws leave samples', async () => {
  const frames = [];
  for (let seed = 0; seed < 40; seed++) frames.push((await record(imageScene(seed), createContext)).frame);
  assert.equal(
    frames.flatMap(({ observations }) => observations.filter(({ kind }) => kind === 'error')),
    [],
  );
  assert.ok(frames.filter(({ draws }) => draws[0].samples > 0).length > 20);
});

test.run();
