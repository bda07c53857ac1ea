import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packFrames, unpackFrames } from './frame-archive.ts';

const frames = fc.record(
  {
    color: fc.uint8Array({ maxLength: 40 }),
    depth: fc.option(fc.uint32Array({ max: 0xffffff })),
    stencil: fc.option(fc.uint8Array()),
    driver: fc.string({ unit: 'grapheme' }).map((text) => `${text}\n`),
    draws: fc.array(fc.record({ samples: fc.option(fc.nat()) }, { noNullPrototype: true })),
    observations: fc.array(fc.record({ value: fc.oneof(fc.boolean(), fc.uint8Array()) }, { noNullPrototype: true })),
  },
  { noNullPrototype: true },
);

test('an archive keeps every value of its frames', () => {
  fc.assert(
    fc.property(frames, frames, (first, second) => {
      const archive = { 'a/first': { key: '1', frame: first }, 'a/second': { key: '2', frame: second } };
      assert.equal(unpackFrames(packFrames(archive)), archive);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('a Buffer that is a view into a larger one keeps just its own bytes', () => {
  const color = Buffer.from([9, 9, 9, 1, 2, 3, 4, 5, 9]).subarray(3, 8);
  assert.equal(
    unpackFrames(packFrames({ a: { key: '', frame: { color } } })).a.frame.color,
    Uint8Array.of(1, 2, 3, 4, 5),
  );
});

test('a cut-off archive is refused', () => {
  const file = packFrames({ a: { key: '', frame: { color: Uint8Array.of(1, 2, 3, 4) } } });
  assert.throws(() => unpackFrames(file.subarray(0, -1)));
});

test.run();
