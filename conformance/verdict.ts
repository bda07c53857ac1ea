// Verdicts, the result that carries one, and the named rules under which a difference is allowed.
import type { Frame } from '../scene/frame.ts';
import type { Recording } from '../scene/recording.ts';

export type Verdict = 'exact' | 'allowed' | 'wrong' | 'skipped';

/** From the bottom left. */
export type Pixel = readonly [x: number, y: number];

export const RULES = {
  'steep-line-first-pixel':
    'Mesa 22 loses the first pixel of a steep downward line that starts exactly on a pixel centre, ' +
    'which the diamond-exit rule draws (OpenGL ES 3.0, section 3.5.1).',
};

/** Pins a rule to the only pixels that it may change. */
export interface Allowance {
  rule: keyof typeof RULES;
  pixels: readonly Pixel[];
}

export interface BufferDifference {
  pixels: number;
  /** The largest difference in any channel, in the buffer's own steps. */
  largest: number;
  first: { x: number; y: number; ours: number[]; reference: number[] };
}

export interface DrawComparison {
  draw: number;
  method: string;
  samples: { ours: number | null; reference: number | null };
  /** Why a count is null. */
  reason?: string;
}

/** Plain JSON. */
export interface Comparison {
  verdict: Verdict;
  /** The reference's driver. */
  driver: string;
  /** Why the verdict is not `exact`, in a line. */
  reason?: string;
  /** The rule behind an `allowed`. */
  rule?: Allowance['rule'];
  /** Pixels that differ in colour, depth or stencil. */
  differingPixels: number;
  /** Absent where the buffers are equal. */
  color?: BufferDifference;
  depth?: BufferDifference;
  stencil?: BufferDifference;
  draws: DrawComparison[];
  /** Every difference, in a sentence each: buffers, counts, GL errors, shader statuses and what the scene read back. */
  differences: string[];
  warnings: string[];
}

export interface Validation {
  name: string;
  comparison: Comparison;
  recording: Recording;
  ours: Frame;
  /** Null when the reference skipped the scene or failed on it. */
  reference: Frame | null;
}
