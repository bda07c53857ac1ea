// Turns the two sides' measurements into a ratio, and decides whether they drew the same picture.
import { compareImages } from '../support/image/compare.ts';
import { isBlank } from '../support/image/image.ts';
import type { Measurement } from './measure.ts';

/**
 * GLSL leaves the last bits of `sin`, `pow` and `exp` open, which can move a level by one, or a ray across a
 * silhouette. So pictures agree when at most this share of their pixels differs by more than one level.
 */
const MOST_BEYOND_ROUNDING = 0.001;

export interface Score {
  /** The median frame on each side. */
  milliseconds: { ours: number; reference: number };
  /** Our speed over the reference's: above 1, we are faster. */
  ratio: number;
  peakMegabytes: { ours: number | null; reference: number | null };
  differingPixels: number;
  pixelsBeyondOneLevel: number;
  agree: boolean;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** How a set of workloads did. */
export interface Summary {
  geometricMean: number;
  lowest: { name: string; ratio: number };
}

export function summarize(results: { name: string; ratio: number }[]): Summary {
  const [{ name, ratio }] = results.toSorted((a, b) => a.ratio - b.ratio);
  return { geometricMean: geometricMean(results.map((result) => result.ratio)), lowest: { name, ratio } };
}

/** Two blank pictures never agree: nothing shows that the work was done. */
export function score(ours: Measurement, reference: Measurement): Score {
  const milliseconds = { ours: median(ours.milliseconds), reference: median(reference.milliseconds) };
  const beyond = (levels: number): number => compareImages(ours.image, reference.image, levels)?.pixels ?? 0;
  const pixelsBeyondOneLevel = beyond(1);
  const { width, height } = reference.image;
  return {
    milliseconds,
    ratio: milliseconds.reference / milliseconds.ours,
    peakMegabytes: { ours: ours.peakMegabytes, reference: reference.peakMegabytes },
    differingPixels: beyond(0),
    pixelsBeyondOneLevel,
    agree: pixelsBeyondOneLevel <= width * height * MOST_BEYOND_ROUNDING && !isBlank(reference.image.data),
  };
}
