// What the benchmark asks of a side's process, and what that answers.
import type { Image } from '../support/image/image.ts';

export interface Assignment {
  side: 'ours' | 'reference' | 'swiftshader';
  workload: string;
  /** For our side only. */
  threads?: number;
}

export interface Replies {
  /** Draws a frame, and gives its milliseconds. */
  frame: number;
  /** What the last frame left, and the most memory that the process has held; null for a browser's many processes. */
  result: { driver: string; image: Image; peakMegabytes: number | null };
}

export type Answers = { [Request in keyof Replies]: () => Replies[Request] | Promise<Replies[Request]> };
