// Sorts the pixels of a result by how much the two sides differ there.
import { depthRounding } from '../outcome/compare.ts';
import { isEncoded, stepAt, toSrgb } from '../outcome/rounding.ts';
import { type Format, isInteger } from '../script/formats.ts';
import { LEAST_PRECISION } from '../tolerances.ts';
import { pixelAt, type Result, type Values } from './results.ts';

export interface Differences {
  /** The two are further apart than any pixel's bounds are certain to be wide. */
  large: number[];
  /** They are what one number may be rounded to in two ways. */
  slight: number[];
}

/** `size` is that of the pixel's largest channel. */
function areNeighbours(
  our: number,
  their: number,
  channel: number,
  size: number,
  format: Format,
  isBytes: boolean,
): boolean {
  const gap = Math.abs(our - their);
  // In a channel of a few bits, a step is no small matter.
  if (isInteger(format) || (format.kind === 'unorm' && !(format.bits[channel] >= 8))) return false;
  if (isBytes) return gap <= 1;
  if (isEncoded(format, channel)) return Math.abs(toSrgb(our) - toSrgb(their)) < 1.5 / 255;
  return (
    gap <= Math.max(1.01 * stepAt(format, channel, Math.min(Math.abs(our), Math.abs(their))), LEAST_PRECISION * size)
  );
}

export function differencesIn(result: Result, [ours, theirs]: Values[]): Differences {
  const [NONE, SLIGHT, LARGE] = [0, 1, 2];
  const ranks = new Uint8Array(result.box[2] * result.box[3]);
  if (ours.color !== undefined) {
    const [our, their, { format }] = [ours.color, theirs.color!, result.color!.image];
    for (let at = 0; at < our.length; at++) {
      if (our[at] === their[at] || (Number.isNaN(our[at]) && Number.isNaN(their[at])) || ranks[at >> 2] === LARGE)
        continue;
      const size = Math.max(
        Math.abs(our[at & ~3]),
        Math.abs(our[(at & ~3) + 1]),
        Math.abs(our[(at & ~3) + 2]),
        Math.abs(our[at]),
      );
      ranks[at >> 2] =
        size < Infinity && areNeighbours(our[at], their[at], at & 3, size, format, result.isBytes) ? SLIGHT : LARGE;
    }
  }
  if (ours.depth !== undefined) {
    const [our, their] = [ours.depth, theirs.depth!];
    const slight = Math.max(LEAST_PRECISION, depthRounding(result.depthStencil!.image.format));
    for (let at = 0; at < our.length; at++) {
      if (our[at] !== their[at])
        ranks[at] = Math.max(ranks[at], Math.abs(our[at] - their[at]) <= slight ? SLIGHT : LARGE);
    }
  }
  for (let at = 0; at < (ours.stencil?.length ?? 0); at++)
    if (ours.stencil![at] !== theirs.stencil![at]) ranks[at] = LARGE;
  const differences: Differences = { large: [], slight: [] };
  for (let place = 0; place < ranks.length; place++) {
    if (ranks[place] !== NONE && !result.isJudged?.(pixelAt(result, place)))
      differences[ranks[place] === LARGE ? 'large' : 'slight'].push(pixelAt(result, place));
  }
  return differences;
}
