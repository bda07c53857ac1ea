// Binning: lists for each tile the primitives that may touch it, in the order in which they were drawn.
// It is a counting sort in two routines. The first pairs primitives with tiles, and the second sorts the pairs by tile.
import {
  block,
  countUp,
  encodeRoutine,
  Float4,
  Int,
  loop,
  Pointer,
  Variable,
  when,
} from '../../compiler/wasm/index.ts';
import { layout } from '../../core/layouts/layout.ts';
import { PRIMITIVE, SUBPIXEL_BITS, SUBPIXELS, TILE_BITS, TILE_LIST, TILE_SIZE } from '../../core/layouts/records.ts';
import type { EncodedRoutine } from '../common/shader-resources.ts';

/** What the two routines work on. All but the first two fields are addresses. */
export const BINS = layout({
  columns: 4,
  tileCount: 4,
  /** The first pair, the place of the next, and the end of the room for them. */
  pairs: 4,
  nextPair: 4,
  pairsEnd: 4,
  /** A word for each tile, which starts as 0, and counts the bytes of its list. */
  sizes: 4,
});

const PAIR = layout({ tile: 4, primitive: 4 });
/** Pairs lie closer than `layout` would put them. */
export const PAIR_BYTES = 8;

/** The first and the last column of tiles that a primitive comes near in one row of tiles. */
function columnsInRow(primitive: Pointer, row: Int): [first: Int, last: Int] {
  // Each lane has an edge, and finds its x at the two ends of the part that lies in the row.
  const [x0, y0] = [PRIMITIVE.cornersX, PRIMITIVE.cornersY].map((field) => primitive.at(field).loadVector().toFloat());
  const [x1, y1] = [x0, y0].map((starts) => starts.shuffle([1, 2, 3, 0]));
  const height = (pixel: Int): Float4 => pixel.shl(SUBPIXEL_BITS).splat().toFloat();
  const low = y0.min(y1).max(height(row.shl(TILE_BITS).sub(1)));
  const high = y0.max(y1).min(height(row.shl(TILE_BITS).add(TILE_SIZE)));
  const isInRow = low.le(high).and(y0.ne(y1));
  const [atLow, atHigh] = [low, high].map((y) => x0.add(y.sub(y0).mul(x1.sub(x0).div(y1.sub(y0)))));
  const leastOf = (xs: Float4): Float4 => {
    const four = isInRow.select(xs, Float4.of(Infinity));
    const two = four.min(four.shuffle([2, 3, 0, 1]));
    return two.min(two.shuffle([1, 0, 3, 2]));
  };
  // A pixel's margin allows for the samples' positions, and for rounding.
  const [minX, maxX] = [
    leastOf(atLow.min(atHigh)).sub(SUBPIXELS),
    leastOf(atLow.max(atHigh).neg()).neg().add(SUBPIXELS),
  ];
  const columnOf = (x: Float4): Int =>
    x
      .toInt()
      .lane(0)
      .shr(TILE_BITS + SUBPIXEL_BITS);
  return [columnOf(minX), columnOf(maxX)];
}

function forEachTile(primitive: Pointer, columns: Int, visit: (tile: Int) => void): void {
  const bound = (index: number): Int => primitive.at(PRIMITIVE.bounds + 4 * index).loadInt();
  const [left, bottom, right, top] = [bound(0), bound(1), bound(2).sub(1), bound(3).sub(1)].map((pixel) =>
    pixel.shr(TILE_BITS),
  );
  const visitRows = (): void =>
    countUp(bottom, top.add(1), 1, (row) => {
      const [first, last] = [new Variable(left), new Variable(right)];
      // A long, slanted primitive misses most tiles of its bounds.
      when(right.sub(left).mul(top.sub(bottom)).gt(1), () => {
        const near = columnsInRow(primitive, row);
        first.value = near[0].max(left);
        last.value = near[1].min(right);
      });
      const start = row.mul(columns);
      when(first.value.le(last.value), () => countUp(start.add(first.value), start.add(last.value).add(1), 1, visit));
    });
  when(left.xor(right).or(bottom.xor(top)), visitRows, () => visit(bottom.mul(columns).add(left)));
}

/**
 * The routine takes the addresses of a BINS record, of the first primitive and of the end of the last. It returns where
 * it stopped, which is early if one more primitive might not have room for its pairs.
 */
export function buildPairRoutine(): EncodedRoutine {
  const bytes = encodeRoutine('pair', (address, from, to) => {
    const bins = Pointer.to(address);
    const [columns, tileCount, start, end, sizes] = [
      BINS.columns,
      BINS.tileCount,
      BINS.nextPair,
      BINS.pairsEnd,
      BINS.sizes,
    ].map((field) => bins.at(field).loadInt());
    const [primitive, pair] = [new Variable(from), new Variable(start)];
    block((leave) =>
      loop((repeat) => {
        leave(primitive.value.ge(to));
        leave(pair.value.gt(end.sub(tileCount.mul(PAIR_BYTES))));
        forEachTile(Pointer.to(primitive.value), columns, (tile) => {
          const size = Pointer.to(sizes).at(tile.shl(2));
          size.store(size.loadInt().add(4));
          Pointer.to(pair.value).at(PAIR.tile).store(tile);
          Pointer.to(pair.value).at(PAIR.primitive).store(primitive.value);
          pair.value = pair.value.add(PAIR_BYTES);
        });
        primitive.value = primitive.value.add(PRIMITIVE.size);
        repeat();
      }),
    );
    bins.at(BINS.nextPair).store(pair.value);
    return primitive.value;
  });
  return { bytes, threadBytes: 0 };
}

/**
 * The routine takes the addresses of a BINS record that has some pairs, of room for a TILE_LIST for each tile, and of
 * room for a word for each pair. It returns how many lists it has made, and leaves the record without pairs.
 */
export function buildSortRoutine(): EncodedRoutine {
  const bytes = encodeRoutine('sort', (address, lists, entries) => {
    const bins = Pointer.to(address);
    const [tileCount, pairs, end, sizes] = [BINS.tileCount, BINS.pairs, BINS.nextPair, BINS.sizes].map((field) =>
      bins.at(field).loadInt(),
    );
    const wordOf = (tile: Int): Pointer => Pointer.to(sizes).at(tile.shl(2));
    const [count, start] = [new Variable(Int.of(0)), new Variable(entries)];
    // Each tile's size gives way to the address of its list's next entry.
    countUp(0, tileCount, 1, (tile) => {
      const size = wordOf(tile).loadInt();
      const list = Pointer.to(lists).at(count.value.mul(TILE_LIST.size));
      wordOf(tile).store(start.value);
      list.at(TILE_LIST.tile).store(tile);
      list.at(TILE_LIST.start).store(start.value);
      start.value = start.value.add(size);
      list.at(TILE_LIST.end).store(start.value);
      count.value = count.value.add(size.ne(0));
    });
    countUp(pairs, end, PAIR_BYTES, (pair) => {
      const next = wordOf(Pointer.to(pair).at(PAIR.tile).loadInt());
      const entry = next.loadInt();
      Pointer.to(entry).store(Pointer.to(pair).at(PAIR.primitive).loadInt());
      next.store(entry.add(4));
    });
    countUp(0, tileCount, 1, (tile) => wordOf(tile).store(Int.of(0)));
    bins.at(BINS.nextPair).store(pairs);
    return count.value;
  });
  return { bytes, threadBytes: 0 };
}
