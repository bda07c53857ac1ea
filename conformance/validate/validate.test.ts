import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { drawColumns, useShader } from '../../reference/fixtures/rectangles.mjs';
import { openReference } from '../../reference/open.ts';
import { ReferenceFailure, Unsupported } from '../../reference/reference.ts';
import { defineScene, type CreateContext } from '../../scene/scene.ts';
import { validate } from './validate.ts';

const reference = await openReference();
test.after(() => reference.close());

const scene = defineScene({
  name: 'columns',
  size: [8, 8],
  draw(gl) {
    useShader(gl);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    drawColumns(gl, 3, 0, 2);
  },
});

/** Our context with one method replaced. */
const planting =
  (method: string, fault: (original, ...args) => unknown): CreateContext =>
  (...options) => {
    const gl = createContext(...options);
    const original = gl[method].bind(gl);
    gl[method] = (...args: unknown[]) => fault(original, ...args);
    return gl;
  };

test('a scene is exact in colour, depth, stencil and counts', async () => {
  const { verdict, draws, warnings } = (await validate(scene, reference)).comparison;
  assert.equal([verdict, draws[0].samples, warnings], ['exact', { ours: 48, reference: 48 }, []]);
});

test('a fault that shows only in the count or only in depth is wrong', async () => {
  const faults: [CreateContext, RegExp][] = [
    [planting('depthFunc', () => {}), /passes 24 samples, on the reference 48/],
    [
      planting('bufferData', (set, target, data, usage) =>
        set(
          target,
          data.map((v: number, at: number) => (at % 3 === 2 ? 0.5 : v)),
          usage,
        ),
      ),
      /^depth differs in 24 pixels/,
    ],
  ];
  for (const [faulty, expected] of faults) {
    const { verdict, reason, color } = (await validate(scene, reference, { createContext: faulty })).comparison;
    assert.equal([verdict, color], ['wrong', undefined]);
    assert.match(reason!, expected);
  }
});

test('an error on one side only is undecided, since either side may be at fault, and wrong when strict', async () => {
  const faulty = planting('enable', (enable, name) => [enable(name), enable(0)]);
  const { verdict, reason, violations } = (await validate(scene, reference, { createContext: faulty })).comparison;
  assert.equal([verdict, violations], ['undecided', undefined]);
  assert.match(reason!, /\(enable\): ours raises INVALID_ENUM.*cannot tell which side/);
  assert.is((await validate(scene, reference, { createContext: faulty, strict: true })).comparison.verdict, 'wrong');
});

test('a fault that counting would hide is wrong', async () => {
  let contexts = 0;
  // The first context is the one that is watched.
  const losesUnwatchedDraws: CreateContext = (...options) =>
    (contexts++ === 0 ? createContext : planting('drawArrays', () => {}))(...options);
  const { verdict, reason } = (await validate(scene, reference, { createContext: losesUnwatchedDraws })).comparison;
  assert.is(verdict, 'wrong');
  assert.match(reason!, 'ours differs from itself in 24 of its pixels');
});

test('a reference that refuses or fails gives no pass', async () => {
  for (const [error, expected] of [
    [new Unsupported('cannot'), 'skipped'],
    [new ReferenceFailure('crashed'), 'wrong'],
  ] as const) {
    const { verdict, reason } = (await validate(scene, { ...reference, draw: () => Promise.reject(error) })).comparison;
    assert.equal([verdict, reason], [expected, error.message]);
  }
});

test.run();
