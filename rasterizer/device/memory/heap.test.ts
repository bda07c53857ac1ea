import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { OutOfMemoryError } from '../../core/layouts/resources.ts';
import { TABLES } from '../../core/layouts/tables.ts';
import { Heap } from './heap.ts';

const FIRST = TABLES.size;

test('blocks start as zeros, never overlap, and join up again when freed', () => {
  const heap = new Heap();
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(3000), fc.option(fc.nat(), { freq: 2 })), { maxLength: 40 }), (steps) => {
      const bytes = ({ address, size }) => heap.u8.subarray(address, address + size);
      const live = [];
      steps.forEach(([size, victim], step) => {
        if (victim !== null && live.length > 0) heap.free(live.splice(victim % live.length, 1)[0]);
        const block = { ...heap.allocate(size, 'zeroed'), mark: step + 1 };
        assert.ok(bytes(block).every((byte) => byte === 0));
        bytes(block).fill(block.mark);
        live.push(block);
      });
      for (const block of live) assert.ok(bytes(block).every((byte) => byte === block.mark));
      for (const block of live) heap.free(block);
      const whole = heap.allocate(1 << 23, 'any');
      assert.is(whole.address, FIRST);
      heap.free(whole);
    }),
    { seed: 1 },
  );
});

test('a block that does not fit is refused, and the heap goes on', () => {
  const heap = new Heap();
  assert.throws(
    () => heap.allocate(2 ** 31, 'zeroed'),
    (error) => error instanceof OutOfMemoryError,
  );
  assert.is(heap.allocate(100, 'zeroed').address, FIRST);
});

test('the next heap gets a retired one’s memory as zeros, out of the old one’s reach', () => {
  const old = new Heap();
  const block = old.allocate(1000, 'zeroed');
  old.u8.fill(7, block.address, block.address + 1000);
  old.retire();
  const next = new Heap();
  assert.is(next.memory, old.memory);
  const { address } = next.allocate(1000, 'zeroed');
  old.free(block);
  old.u8.fill(7);
  assert.throws(() => old.allocate(1, 'zeroed'));
  assert.ok(next.u8.subarray(address, address + 1000).every((byte) => byte === 0));
});

test.run();
