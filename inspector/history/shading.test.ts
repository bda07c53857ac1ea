// What `explain` says of clip and cull distances, and of a shader that runs for each sample.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { bindTarget, CLIP_DISTANCE0, draw, shade } from '../../rasterizer/webgl/fixtures/shading.mjs';
import { explain, formatExplanation } from '../index.ts';

function historyOf(pixel, shaders, samples = 0) {
  const scene = {
    size: [8, 8],
    draw(gl) {
      bindTarget(gl, samples);
      shade(gl, shaders);
      for (const plane of [0, 1]) gl.enable(CLIP_DISTANCE0 + plane);
      draw(gl);
    },
  };
  return explain(scene, pixel, { framebuffer: 1 });
}

test('a clipped fragment names the distances that are negative there', async () => {
  const shaders = {
    vertex: 'gl_ClipDistance[0] = a.x - .25; gl_ClipDistance[1] = a.y - .5; gl_ClipDistance[2] = -1.;',
  };
  const [kept, one, both] = await Promise.all(
    [
      [2, 4],
      [2, 3],
      [1, 3],
    ].map((pixel) => historyOf(pixel, shaders)),
  );
  assert.is(kept.events[0].outcome, 'written');
  assert.equal(one.events[0].clippedBy, ['gl_ClipDistance[1]']);
  assert.equal(both.events[0].clippedBy, ['gl_ClipDistance[0]', 'gl_ClipDistance[1]']);
  assert.equal(
    one.events[0].varyings.gl_ClipDistance.map((value) => Math.round(value * 1600)),
    [100, -100, -1600],
  );
  assert.match(formatExplanation(one), 'this part of it is outside the gl_ClipDistance[1] plane');
});

test('a cull distance is named for the fragment and for the draw', async () => {
  const history = await historyOf([2, 2], { vertex: 'gl_CullDistance[0] = 1.; gl_CullDistance[1] = a.x - 3.;' });
  assert.equal(history.events[0].clippedBy, ['gl_CullDistance[1]']);
  assert.match(formatExplanation(history), 'gl_CullDistance[1] is negative at all of its vertices');
  assert.match(history.draws[0].empty, 'dropped for a negative gl_CullDistance[1]');
});

test('each sample has its own run of the shader', async () => {
  const fragment = 'color = vec4(gl_SampleID); if (gl_SampleID == 0) discard; gl_SampleMask[0] = 7; v;';
  const history = await historyOf([2, 5], { qualifier: 'sample', fragment }, 4);
  const [{ samples, sample, shader }] = history.events;
  assert.equal(
    samples.map(({ outcome }) => outcome),
    ['discarded', 'written', 'written', 'discarded'],
  );
  assert.equal(
    samples.map(({ shading }) => shading.discarded),
    [true, false, false, false],
  );
  assert.equal(
    samples.map(({ shading }) => Math.round(shading.varyings.v[0] * 64)),
    [19, 23, 17, 21],
  );
  assert.equal([sample, shader.outputs], [1, { color: [1, 1, 1, 1], gl_SampleMask: [7] }]);
  assert.match(formatExplanation(history), /shader, sample 2 +color = \(2, 2, 2, 2\)/);
});

test('gl_SampleMask is told apart from sample coverage', async () => {
  const history = await historyOf([2, 5], { fragment: 'color = vec4(1); gl_SampleMask[0] = 0;' }, 4);
  assert.match(formatExplanation(history), 'gl_SampleMask masked it off');
});

test.run();
