// The classify routine: gives vertices their outcodes and their window coordinates, four at a time.
import { countUp, encodeRoutine, Int4, Pointer, transpose, type Float4 } from '../../compiler/wasm/index.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { Settings4 } from '../common/geometry-lanes.ts';
import { UNPROJECTABLE } from '../primitive/clip.ts';
import { toWindow } from '../primitive/viewport.ts';
import { snapToEven } from '../raster/snap.ts';

/** One bit for each plane of the clip volume that a vertex is outside of, in the order of PLANES. A NaN is outside. */
function outcodeOf([x, y, z, w]: readonly Float4[], settings: Settings4): Int4 {
  const near = w.neg().andNot(settings.mask('zeroToOneDepth'));
  const isClamped = settings.mask('depthClamp').and(z.abs().lt(Infinity));
  const withinSides = [x.le(w), x.ge(w.neg()), y.le(w), y.ge(w.neg())];
  const withinDepth = [z.ge(near), z.le(w)];
  return [
    ...withinSides.map((within) => within.or(settings.mask('keepOutsidePoints'))),
    ...withinDepth.map((within) => within.or(isClamped)),
  ].reduce((outcode, within, plane) => outcode.or(Int4.of(1 << plane).andNot(within)), Int4.of(0));
}

/**
 * The routine takes the address of the thread's memory; those of the first and the last vertex, and the bytes from one
 * to the next; and a mask that is set if clipping made the vertices, which then count as inside.
 */
export function buildClassifyRoutine(): Uint8Array<ArrayBuffer> {
  return encodeRoutine('classify', (thread, first, last, stride, clipped) => {
    const settings = new Settings4(thread);
    countUp(first, last.add(1), stride.shl(2), (start) => {
      const records = [0, 1, 2, 3].map((lane) => Pointer.to(start.add(stride.mul(lane)).min(last)));
      const clip = transpose(records.map((record) => record.at(VERTEX.clip).loadVector().asFloat4()));
      const { window, exists } = toWindow(clip, settings, clipped.splat());
      const outside = outcodeOf(clip, settings).andNot(clipped.splat());
      const outcode = outside.or(outside.eq(0).andNot(exists).and(UNPROJECTABLE));
      const [x, y] = [0, 1].map((axis) => snapToEven(window[axis], settings));
      const snapped = [x.shuffle([0, 4, 1, 5], y), x.shuffle([2, 6, 3, 7], y)];
      transpose(window).forEach((coordinates, lane) => {
        records[lane].at(VERTEX.window).store(coordinates);
        records[lane].at(VERTEX.outcode).storeLane(outcode, 32, lane);
        records[lane].at(VERTEX.snappedX).storeLane(snapped[lane >> 1], 64, lane & 1);
      });
    });
  });
}
