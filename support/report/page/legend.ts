// Says what the colours in a comparison mean.
import { box, element, swatch } from '../../html/dom.ts';
import { IGNORED, TOLERATED } from '../../image/overlooked.ts';
import { CHANNELS, depthText, isColor, LIGHTEST } from './channels.ts';
import { GREEN_IN_BLUE, TOLERATED_GREY } from './differences.ts';
import type { UnpackedSet } from './picture-set.ts';

/** A CSS background, and its meaning. */
type Key = [swatch: string, meaning: string];

const grey = (level: number): string => `rgb(${level} ${level} ${level})`;

const BLUE = `rgb(0 ${255 * GREEN_IN_BLUE} 255)`;

function line(title: string, keys: Key[], note = ''): HTMLElement {
  const items = keys.map(([background, meaning]) => element('span', {}, swatch(background), meaning));
  return element('p', {}, element('strong', {}, title), ...items, element('span', {}, note));
}

function valueLines({ kind, range }: UnpackedSet): HTMLElement[] {
  if (range === undefined) return [];
  const text = kind === 'depth' ? depthText : String;
  const far = CHANNELS.depth.most;
  const keys: Key[] = [];
  if (range[0] < far) keys.push([grey(0), text(range[0])]);
  if (range[1] > range[0]) keys.push([grey(LIGHTEST), text(range[1])]);
  if (kind === 'depth') keys.push([grey(255), '1, the far plane']);
  return [line(kind === 'depth' ? 'Depth' : 'Stencil', keys)];
}

function differenceLines({ kind, differences }: UnpackedSet): HTMLElement[] {
  if (differences === undefined) return [];
  if (differences.largest === 0) return [line('Difference', [], 'None: the two pictures are equal.')];
  const keys: Key[] = [[grey(0), 'equal']];
  if (isColor(kind)) keys.push(['#f00', 'red'], ['#0f0', 'green'], [BLUE, 'blue'], ['#fff', 'alpha, or all three']);
  else keys.push(['#fff', 'differs']);
  if (differences.marks.includes(TOLERATED)) keys.push([grey(TOLERATED_GREY), 'within the tolerance']);
  if (differences.marks.includes(IGNORED)) {
    keys.push(['repeating-linear-gradient(45deg, #282828 0 2px, #888 0 4px)', 'ignored']);
  }
  const mix = isColor(kind) ? 'Channels mix. ' : '';
  return [
    line(
      'Difference',
      keys,
      `${mix}Brighter is larger; the largest is ${differences.largest}. Orange outlines point out small differences.`,
    ),
  ];
}

export function legend(set: UnpackedSet): HTMLElement {
  return box('legend', ...valueLines(set), ...differenceLines(set));
}
