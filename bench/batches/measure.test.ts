import { test } from 'uvu';
import * as assert from 'uvu/assert';
import draw, { size } from '../../examples/grass.ts';
import { spyOn } from '../../rasterizer/batch/fixtures/spy.mjs';
import createContext from '../../rasterizer/index.ts';
import { measureWays } from './measure.ts';

test('the three ways draw one picture, still or moving', () => {
  for (const moving of [0, 20]) {
    const times = measureWays(createContext, { tufts: 50, blades: 2, moving }, 1);
    assert.equal(Object.keys(times), ['separate', 'merged', 'instanced']);
  }
});

test('a way that leaves tufts out fails the benchmark', () => {
  const faulty = (...args) => {
    const gl = createContext(...args);
    const drawInstanced = gl.drawElementsInstanced.bind(gl);
    gl.drawElementsInstanced = (...call) => drawInstanced(...call.with(4, 10));
    return gl;
  };
  assert.throws(() => measureWays(faulty, { tufts: 50, blades: 2, moving: 0 }, 1), /instanced field/);
});

test('the example takes 2,000 draws, then one, then one of 2,000 instances', () => {
  const gl = createContext(...size, { createWebGL2Context: true });
  const calls = spyOn(gl);
  draw(gl);
  assert.is(calls.count('drawRangeElements'), 2001);
  assert.equal(
    calls.all.filter(({ name }) => name === 'drawElementsInstanced').map(({ args }) => args[4]),
    [2000],
  );
  assert.is(gl.getError(), gl.NO_ERROR);
});

test.run();
