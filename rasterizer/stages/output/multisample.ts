// The operations that only a multisampled framebuffer has (OpenGL ES 3.0, sections 3.9.1 and 4.1.3).
import { Float4, type Int4 } from '../../compiler/wasm/index.ts';
import type { FragmentState } from '../../core/descriptions/draw.ts';
import { sampleOffsets } from '../../core/formats/samples.ts';
import { MAX_SAMPLES } from '../../core/layouts/limits.ts';

export interface MultisampleKey {
  readonly alphaToCoverage: boolean;
  /** As in the geometry stages, which handle it themselves for a single sample. */
  readonly topEdgeOwns: number;
}

/** One bit for each sample that SAMPLE_COVERAGE lets through. */
export function sampleCoverageBits({
  sampleCoverage,
  sampleCoverageValue,
  sampleCoverageInvert,
}: FragmentState): number {
  if (!sampleCoverage) return -1;
  const bits = (1 << Math.floor(sampleCoverageValue * MAX_SAMPLES)) - 1;
  return sampleCoverageInvert ? ~bits : bits;
}

/** Keeps the samples whose bits are set, in SAMPLE_COVERAGE's mask or in gl_SampleMask. */
export function applySampleMask(masks: readonly Int4[], bits: Int4): Int4[] {
  return masks.map((mask, sample) => mask.andNot(bits.and(1 << sample).eq(0)));
}

/** The other way round: one bit for each sample that a lane has. */
export function sampleBits(masks: readonly Int4[]): Int4 {
  return masks.map((mask, sample) => mask.and(1 << sample)).reduce((a, b) => a.or(b));
}

/** From the pixel's centre, in x and y. A sample that does not exist stands for one that does. */
export function offsetsOfSample(sample: Int4, samples: number): Float4[] {
  return [0, 1].map((axis) =>
    sampleOffsets(samples)
      .map((offset) => Float4.of(offset[axis]))
      .reduce((earlier, offset, i) =>
        sample
          .and(samples - 1)
          .eq(i)
          .select(offset, earlier),
      ),
  );
}

/** Each quarter of alpha that is begun keeps one more sample. */
export function applyAlphaToCoverage(masks: readonly Int4[], alpha: Float4): Int4[] {
  return masks.map((mask, sample) => mask.and(alpha.gt(sample / MAX_SAMPLES)));
}

/** Where `centroid` varyings are taken, from the centre: there if all samples or none are covered, else at the first. */
export function centroidOffsets(masks: readonly Int4[]): Float4[] {
  const all = masks.reduce((both, mask) => both.and(mask));
  return [0, 1].map((axis) =>
    masks
      .reduceRight(
        (later, mask, sample) => mask.select(Float4.of(sampleOffsets(MAX_SAMPLES)[sample][axis]), later),
        Float4.of(0),
      )
      .andNot(all),
  );
}
