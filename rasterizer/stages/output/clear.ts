// The clear routine: fills the part of a rectangle that lies in one tile, sixteen bytes at a time.
import { countUp, encodeRoutine, type Int, Int4, Pointer, when } from '../../compiler/wasm/index.ts';
import { layout } from '../../core/layouts/layout.ts';
import { PRIMITIVE, THREAD } from '../../core/layouts/records.ts';
import { SURFACE } from '../common/draw-record.ts';
import { rowOf } from '../common/quad.ts';
import type { EncodedRoutine } from '../common/shader-resources.ts';
import { boundsInTile } from '../raster/coverage.ts';

export const CLEAR = layout({
  routine: 4,
  texelBytes: 4,
  samples: 4,
  surface: SURFACE.size,
  /** The texel, and the bits of it that may be written, each repeated to fill the field. */
  value: 16,
  mask: 16,
});

/** Ones in the first `count` of sixteen bytes. */
function firstBytes(count: Int): Int4 {
  const counts = count.max(0).min(16).mul(0x01010101).splat().asByte16();
  return Int4.of(0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c).asByte16().lt(counts);
}

/** It is called as a fragment routine is, and handles one entry of the list. Rows are aligned to sixteen bytes. */
export function buildClearRoutine(): EncodedRoutine {
  const bytes = encodeRoutine('clear', (entry, _last, tileX, tileY, rows) => {
    const rectangle = Pointer.toConstant(entry).follow();
    const clear = rectangle.at(PRIMITIVE.draw).follow();
    const { left, bottom, right, top } = boundsInTile(rectangle, tileX, tileY, rows);
    const [start, end] = [left, right].map((x) => x.mul(clear.at(CLEAR.texelBytes).loadInt()));
    const [value, mask] = [CLEAR.value, CLEAR.mask].map((field) => clear.at(field).loadVector());
    const forEachGroup = (write: (group: Pointer, offset: Int) => void): void =>
      when(bottom.lt(top), () =>
        countUp(0, clear.at(CLEAR.samples).loadInt(), 1, (sample) =>
          countUp(bottom, top, 1, (y) => {
            const row = rowOf(clear.at(CLEAR.surface), y, sample);
            countUp(start.and(~15), end, 16, (offset) => write(row.at(offset), offset));
          }),
        ),
      );

    const aligned = start.or(end).and(15).isZero();
    const merge = (group: Pointer, bits: Int4): void => group.store(bits.selectBits(value, group.loadVector()));
    when(
      aligned,
      () =>
        when(
          mask.eq(-1).all(),
          () => forEachGroup((group) => group.store(value)),
          () => forEachGroup((group) => merge(group, mask)),
        ),
      () =>
        forEachGroup((group, at) => merge(group, mask.and(firstBytes(end.sub(at))).andNot(firstBytes(start.sub(at))))),
    );
    return entry.add(4);
  });
  return { bytes, threadBytes: THREAD.size };
}
