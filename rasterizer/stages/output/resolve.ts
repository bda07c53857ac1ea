// The resolve routine: averages the four samples of each pixel of a rectangle in one tile (OpenGL ES 3.0, section 4.3.3).
import {
  countUp,
  encodeRoutine,
  Float4,
  type Int,
  type Int4,
  Pointer,
  Variable,
  when,
} from '../../compiler/wasm/index.ts';
import type { PixelFormat } from '../../core/formats/formats.ts';
import { layout } from '../../core/layouts/layout.ts';
import { PRIMITIVE } from '../../core/layouts/records.ts';
import { SURFACE } from '../common/draw-record.ts';
import { laneXs, laneYs, rowOf } from '../common/quad.ts';
import type { EncodedRoutine } from '../common/shader-resources.ts';
import { decodeTexels } from '../common/texel-formats.ts';
import { boundsInTile } from '../raster/coverage.ts';
import { colorToTexels } from './color.ts';
import { loadQuadTexels, storeQuadTexels } from './quad-texels.ts';

/** The samples are summed as floats, in order, and sRGB ones as linear values. */
function average(format: PixelFormat, samples: readonly (readonly Int4[])[]): Int4[] {
  const colors = samples.map((words) => decodeTexels(format, words));
  const mean = colors[0].map((_, channel) =>
    colors.reduce((sum, color) => sum.add(color[channel].asFloat4()), Float4.of(0)).mul(0.25),
  );
  return colorToTexels(format, mean);
}

export const RESOLVE = layout({ routine: 4, source: SURFACE.size, destination: SURFACE.size });

/** It is called as a fragment routine is, and handles one entry of the list. */
export function buildResolveRoutine(format: PixelFormat): EncodedRoutine {
  const { bytes } = format;
  const code = encodeRoutine('resolve', (entry, _last, tileX, tileY, rows) => {
    const rectangle = Pointer.toConstant(entry).follow();
    const record = rectangle.at(PRIMITIVE.draw).follow();
    const { left, bottom, right, top } = boundsInTile(rectangle, tileX, tileY, rows);
    const resolveQuad = (x: Int, y: Int): void => {
      const rowsOf = (surface: number, sample: number): [Pointer, Pointer] => {
        const [lower, upper] = [y, y.add(1)].map((row) => rowOf(record.at(surface), row, sample).at(x.mul(bytes)));
        return [lower, upper];
      };
      const samples = [0, 1, 2, 3].map((sample) => loadQuadTexels(bytes, ...rowsOf(RESOLVE.source, sample)));
      const differences = samples.flatMap((words) => words.map((word, i) => word.xor(samples[0][i])));
      const result = samples[0].map((word) => new Variable(word));
      // Away from the edges of primitives the samples are equal, and so is their average.
      when(differences.reduce((any, one) => any.or(one)).any(), () => {
        average(format, samples).forEach((word, i) => (result[i].value = word));
      });
      const columns = laneXs(x).ge(left.splat()).and(laneXs(x).lt(right.splat()));
      const inside = columns.and(laneYs(y).ge(bottom.splat())).and(laneYs(y).lt(top.splat()));
      const destination = rowsOf(RESOLVE.destination, 0);
      const stored = loadQuadTexels(bytes, ...destination);
      storeQuadTexels(
        bytes,
        ...destination,
        stored.map((old, i) => inside.select(result[i].value, old)),
      );
    };
    when(bottom.lt(top), () =>
      countUp(bottom.and(~1), top, 2, (y) => countUp(left.and(~1), right, 2, (x) => resolveQuad(x, y))),
    );
    return entry.add(4);
  });
  return { bytes: code, threadBytes: 0 };
}
