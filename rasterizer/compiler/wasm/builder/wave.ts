// A *wave* is a loop over items that do not depend on each other, such as quads. Its body is written as for one item.
// waves/ then cuts the body into short segments, and runs each for many items before it starts the next:
//
//   for each quad { a; b; if (c) d }   becomes   for each quad { a }
//                                                for each quad { b; if (c) choose it }
//                                                for each chosen quad { d }
//
// Every item computes what it would have computed alone. But the processor can work on several at once, where one
// item's steps would wait for each other. A segment also fits its caches and registers, however long the body is, and
// what is the same for all items is computed once.
import { type Wave, WAVE_SIZE, ITEM_BYTES } from '../ir.ts';
import { Variable } from './control.ts';
import { recorder } from './recorder.ts';
import { Int, type Value } from './values.ts';

/** Memory of the thread's own. `reserve` sets some of it aside, and returns its offset. */
export interface Scratch {
  readonly address: Int;
  readonly reserve: Wave['reserve'];
}

/**
 * Does as `countUp(start, end, ITEM_BYTES, body)`, for up to `WAVE_SIZE` items at a time. `place` numbers those. Outside `inOrder`, the body
 * may change only its own variables, and memory that none of the other items uses.
 */
export function inWaves(
  start: Int,
  end: Int,
  { address, reserve }: Scratch,
  body: (item: Int, place: Int) => void,
): void {
  const placeOf = (item: Int): Int =>
    item
      .sub(start)
      .divUnsigned(ITEM_BYTES)
      .and(WAVE_SIZE - 1);
  recorder().wave([start.node, end.node, address.node], reserve, (item) => body(new Int(item), placeOf(new Int(item))));
}

export const isInWave = (): boolean => recorder().isInWave;

/** Code that is not cut, so each item that comes to it runs all of it before the next item starts on it. */
export function inOrder(body: () => void): void {
  if (!isInWave()) return body();
  // As a loop that never repeats, it has nothing moved into it, and reads variables for itself.
  recorder().nest('loop', [], [(region) => ((region.isInOrder = true), body())]);
}

/** A variable for one `inOrder`, in which an item finds what the one before it left. The first finds `initial`. */
export function acrossItems<T extends Value>(initial: T): Variable<T> {
  return new Variable(initial, 'across items');
}
