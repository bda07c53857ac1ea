// Whether our picture of a page is like Chromium's.
import { compareImages } from '../../support/image/compare.ts';
import { type Image, isBlank, isSameSize } from '../../support/image/image.ts';
import type { Picture } from './picture.ts';

/** A pixel differs when one of its channels does by more than this. */
export const LEVELS = 64;
export const MOST_PERCENT = 2;

export interface Judgement {
  verdict: 'pass' | 'differs' | 'fault' | 'blank' | 'size' | 'no picture';
  /** Of the pixels, those that differ. Null unless there are two pictures of one size. */
  percent: number | null;
  notes: string[];
}

const sizeOf = ({ width, height }: Image): string => `${width}x${height}`;

export function judge(ours: Picture, chromium: Picture): Judgement {
  const sides = Object.entries({ ours, Chromium: chromium });
  const faults = sides.flatMap(([side, picture]) => picture.faults.map((fault) => `${side}: ${fault}`));
  const [actual, expected] = [ours.image, chromium.image];
  if (actual === undefined || expected === undefined) return { verdict: 'no picture', percent: null, notes: faults };
  if (!isSameSize(actual, expected)) {
    return {
      verdict: 'size',
      percent: null,
      notes: [`ours is ${sizeOf(actual)}, Chromium's ${sizeOf(expected)}`, ...faults],
    };
  }
  const percent = (100 * (compareImages(actual, expected, LEVELS)?.pixels ?? 0)) / (actual.width * actual.height);
  const blanks = sides.filter(([, { image }]) => isBlank(image!.data)).map(([side]) => `${side}: it has one colour`);
  const verdict =
    faults.length > 0 ? 'fault' : blanks.length > 0 ? 'blank' : percent > MOST_PERCENT ? 'differs' : 'pass';
  return { verdict, percent, notes: [...faults, ...blanks] };
}
