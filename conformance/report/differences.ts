// Says what the checker found in a scene, draw by draw.
import { counted } from '../../support/messages.ts';
import type { DrawDifference, TooWide } from '../validate/verdict.ts';

export const drawsOf = ({ draw, lastDraw }: DrawDifference): string =>
  draw === null ? 'none' : lastDraw === undefined ? String(draw) : `${draw} to ${lastDraw}`;

export function findingOf({ rule, side }: DrawDifference): string {
  if (side === undefined) return rule ?? 'not judged, after a side was found wrong';
  return `${{ ours: 'ours is', reference: 'the reference is', both: 'both are' }[side]} out of bounds`;
}

/** What is out of bounds comes first, then the final picture, other images, and mere rounding. Within each, more pixels first. */
export function byImportance(differences: DrawDifference[]): DrawDifference[] {
  const isRounding = ({ rule }: DrawDifference): boolean =>
    rule === 'fixed-point-conversion' || rule === 'render-target-rounding';
  const rankOf = (row: DrawDifference): number =>
    row.side !== undefined ? 0 : isRounding(row) ? 3 : row.image === 'the drawing buffer' ? 1 : 2;
  return differences.toSorted((a, b) => rankOf(a) - rankOf(b) || b.pixels - a.pixels);
}

export function describeTooWide({ draw, stage, line, pixels }: TooWide): string {
  const where = line === undefined ? 'the interpolation of its varyings' : `line ${line} of its ${stage} shader`;
  return `At ${counted(pixels, 'pixel')} of draw ${draw} the bounds are too wide to mean anything, from ${where} on`;
}
