// A quick run of each fuzzer, and proof that their guards can fail.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CONTEXT } from '../../../rasterizer/webgl/context/context.ts';
import { fuzz } from './fuzz.ts';
import { Guards, open } from './trial.ts';

for (const [name, count, deepest] of [
  ['shaders', 200, 'replayed'],
  ['recordings', 100, 'replayed'],
  ['frames', 60, 'replayed'],
  ['calls', 40, 'ran'],
]) {
  test(`${count} seeds of ${name} find no fault`, async () => {
    const outcomes = [];
    for await (const outcome of fuzz(name, 0, count)) {
      if (outcome instanceof Error) console.error(outcome);
      outcomes.push(outcome);
    }
    assert.equal(outcomes.filter((outcome) => outcome instanceof Error).map(String), []);
    assert.ok(outcomes.includes(deepest));
  });
}

test('a write past a resource is noticed, and memory that is not cleared shows', () => {
  const gl = open({ size: [4, 4], webgl2: true, attributes: {} });
  const { heap } = gl[CONTEXT].device;
  const guards = new Guards(gl, 0xa5);
  const { address } = heap.allocate(100, 'any');
  assert.is(heap.u8[address], 0xa5);
  guards.add();
  heap.u8.fill(1, address, address + 100);
  guards.check();
  heap.u8.fill(1, address, address + 200);
  assert.throws(() => guards.check(), /outside its resource/);
});

test.run();
