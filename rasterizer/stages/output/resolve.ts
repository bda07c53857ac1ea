// The resolve routine: averages the four samples of each pixel in a band of rows (OpenGL ES 3.0, section 4.3.3).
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
import { laneXs, laneYs } from '../common/quad.ts';
import type { EncodedRoutine } from '../common/shader-resources.ts';
import { decodeTexels } from '../common/texel-formats.ts';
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

/**
 * The routine takes the address of the source, its row pitch and its sample pitch; the address of the destination and
 * its row pitch; and the left, bottom, right and top of the pixels to resolve, of which there must be some.
 */
export function buildResolveRoutine(format: PixelFormat): EncodedRoutine {
  const { bytes } = format;
  const code = encodeRoutine(
    'resolve',
    (source, sourcePitch, samplePitch, target, targetPitch, left, bottom, right, top) => {
      countUp(bottom.and(~1), top, 2, (y) => {
        countUp(left.and(~1), right, 2, (x) => {
          const rows = (address: Int, pitch: Int): [Pointer, Pointer] => {
            const lower = Pointer.to(address.add(y.mul(pitch))).at(x.mul(bytes));
            return [lower, lower.at(pitch)];
          };
          const samples = [0, 1, 2, 3].map((i) =>
            loadQuadTexels(bytes, ...rows(source.add(samplePitch.mul(i)), sourcePitch)),
          );
          const differences = samples.flatMap((words) => words.map((word, i) => word.xor(samples[0][i])));
          const result = samples[0].map((word) => new Variable(word));
          // Away from the edges of primitives the samples are equal, and so is their average.
          when(differences.reduce((any, one) => any.or(one)).any(), () => {
            average(format, samples).forEach((word, i) => (result[i].value = word));
          });
          const columns = laneXs(x).ge(left.splat()).and(laneXs(x).lt(right.splat()));
          const inside = columns.and(laneYs(y).ge(bottom.splat())).and(laneYs(y).lt(top.splat()));
          const stored = loadQuadTexels(bytes, ...rows(target, targetPitch));
          storeQuadTexels(
            bytes,
            ...rows(target, targetPitch),
            stored.map((old, i) => inside.select(result[i].value, old)),
          );
        });
      });
    },
  );
  return { bytes: code, threadBytes: 0 };
}
