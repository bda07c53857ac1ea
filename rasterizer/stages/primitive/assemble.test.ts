import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { GL } from '../../core/formats/enums.ts';
import { VertexCache } from '../vertex/vertex-cache.ts';
import { Assembler } from './assemble.ts';

const MODES = ['POINTS', 'LINES', 'LINE_LOOP', 'LINE_STRIP', 'TRIANGLES', 'TRIANGLE_STRIP', 'TRIANGLE_FAN'];

function assemble(mode, indices, { restartIndex = -1, room = 1000, hasNoRestarts = false } = {}) {
  const assembler = new Assembler({
    mode: GL[mode],
    indices,
    first: 0,
    count: indices.length,
    restartIndex,
    hasNoRestarts,
  });
  const out = new Uint32Array(room);
  const all = [];
  while (!assembler.done) all.push(...out.subarray(0, assembler.next(out)));
  return all;
}

test('each mode makes the primitives that the specification lists, and drops an unfinished one', () => {
  const expected = ['01234', '0123', '0112233440', '01122334', '012', '012213234', '012023034'];
  assert.equal(
    MODES.map((mode) => assemble(mode, [0, 1, 2, 3, 4]).join('')),
    expected,
  );
});

test('a loop of two vertices has two lines, and a loop of one has none', () => {
  assert.equal(assemble('LINE_LOOP', [7, 8]), [7, 8, 8, 7]);
  assert.equal(assemble('LINE_LOOP', [7]), []);
});

test('without indices, vertices count from `first`', () => {
  const out = new Uint32Array(9);
  const count = new Assembler({ mode: GL.TRIANGLE_FAN, indices: null, first: 10, count: 4, restartIndex: -1 }).next(
    out,
  );
  assert.equal([...out.subarray(0, count)], [10, 11, 12, 10, 12, 13]);
});

test('a strip equals its list', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(20), { maxLength: 40 }), (strip) => {
      const list = strip
        .slice(2)
        .flatMap((last, i) => (i % 2 ? [strip[i + 1], strip[i], last] : [strip[i], strip[i + 1], last]));
      assert.equal(assemble('TRIANGLE_STRIP', strip), assemble('TRIANGLES', list));
    }),
    { seed: 1 },
  );
});

test('a restart equals separate draws, wherever the batches end', () => {
  const runs = fc.array(fc.array(fc.nat(254), { maxLength: 8 }), { maxLength: 6 });
  fc.assert(
    fc.property(fc.constantFrom(...MODES), runs, fc.integer({ min: 3, max: 12 }), (mode, parts, room) => {
      const joined = parts.flatMap((part) => [255, ...part]).slice(1);
      assert.equal(
        assemble(mode, joined, { restartIndex: 255, room }),
        parts.flatMap((part) => assemble(mode, part)),
      );
    }),
    { seed: 2, numRuns: 500 },
  );
});

test('knowing that there are no restarts changes nothing', () => {
  const anyIndices = fc.array(fc.nat(254), { maxLength: 30 });
  fc.assert(
    fc.property(fc.constantFrom(...MODES), anyIndices, fc.integer({ min: 3, max: 12 }), (mode, indices, room) =>
      assert.equal(assemble(mode, indices, { room, hasNoRestarts: true }), assemble(mode, indices)),
    ),
    { seed: 4, numRuns: 500 },
  );
});

test('the vertex cache gives each distinct index one slot, across batches and resets', () => {
  const cache = new VertexCache();
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(60))), (batches) => {
      cache.reset(61);
      for (const indices of batches) {
        const list = Uint32Array.from(indices);
        cache.assign(list, list.length);
        assert.equal(
          Array.from(list, (slot) => cache.indices[slot]),
          [...indices],
        );
      }
      assert.is(cache.size, new Set(batches.flat()).size);
    }),
    { seed: 3 },
  );
});

test.run();
