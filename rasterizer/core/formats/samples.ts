// Where a pixel's samples are.

/** In pixels, from the pixel's centre. */
export type SampleOffset = readonly [x: number, y: number];

export const CENTRE: SampleOffset = [0, 0];

/** The rotated grid that nearly all hardware uses. */
const FOUR_SAMPLES: readonly SampleOffset[] = [
  [-1 / 8, -3 / 8],
  [3 / 8, -1 / 8],
  [-3 / 8, 1 / 8],
  [1 / 8, 3 / 8],
];

/** No sample is further than this from the centre, in x or in y. */
export const SAMPLE_REACH = 3 / 8;

export function sampleOffsets(samples: number): readonly SampleOffset[] {
  return samples > 1 ? FOUR_SAMPLES : [CENTRE];
}

/**
 * What comes off window coordinates before they are snapped or made into planes. With one sample llvmpipe takes off
 * the half pixel first; with four it rounds first. Either way only the rounding differs.
 */
export function earlyShift(samples: number): number {
  return samples > 1 ? 0 : 0.5;
}
