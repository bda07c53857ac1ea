// Flattens the inline content of a block into words, spaces and boxes, and groups those that cannot be parted.
import { isInFlow } from '../boxes/box-tree.ts';
import { type Box, isBox, type Layout, sum, type Text, type Widths } from '../boxes/box.ts';
import { contributionOf, frameOf } from '../boxes/sizing.ts';
import type { Style } from '../cascade/style.ts';
import { FloatRow } from './floats.ts';

export type Item = { width: number; readonly style: Style; readonly text?: string } & (
  | { readonly type: 'word' | 'space' | 'kept space' | 'break'; readonly box?: Box }
  | { readonly type: 'open' | 'close' | 'atom' | 'float' | 'out of flow'; readonly box: Box }
);

/** A line may break after a hyphen inside a word, and around each ideograph. */
const PIECES =
  /\n|[ \t]+|[\u2e80-\ud7af]|[^ \t\n\u2e80-\ud7af]+?(?:(?<=\p{L}[-?–—])(?=\p{L})|(?=[ \t\n\u2e80-\ud7af]|$))/gu;

const LETTERS = /\n|[ \t]+|[^ \t\n][\p{M}.,;:!?)]*/gu;

export function transformed({ text, style }: Text): string {
  const transform = style.get('text-transform');
  if (transform === 'capitalize') return text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase());
  return transform === 'uppercase' ? text.toUpperCase() : transform === 'lowercase' ? text.toLowerCase() : text;
}

/** Without fonts, one word of unknown width says as much as many. */
export function asOneWord(text: string): string {
  return text.replace(/[^ \t\n](.*[^ \t\n])?/s, 'x');
}

/** Words are measured alone, so a space takes the kerning with the letters on both its sides. */
function spaceWidth(layout: Layout, style: Style, before = '', after = ''): number {
  const [left, right] = [/[!-~]?$/.exec(before)![0], /^[!-~]?/.exec(after)![0]];
  const widthOf = (text: string): number => layout.widthOf(style, text);
  if (left + right === '') return widthOf(' ');
  return widthOf(`${left} ${right}`) - widthOf(left) - widthOf(right) + style.number('word-spacing');
}

/** The runs between the places where a line may break. `measure` gives the outer width of an atom or a float. */
export function runsOf(
  layout: Layout,
  container: Box,
  base: number | undefined,
  measure: (box: Box) => number,
): Item[][] {
  const runs: Item[][] = [[]];
  let isAfterSpace = true;
  let mayBreak = false;

  function add(item: Item, breaksAfter = false): void {
    const staysBehind = item.type === 'close' || item.type === 'space' || item.type === 'break';
    const isForced = runs.at(-1)!.at(-1)?.type === 'break';
    if (isForced || (mayBreak && !staysBehind)) {
      runs.push([]);
      mayBreak = false;
    }
    runs.at(-1)!.push(item);
    mayBreak ||= breaksAfter;
    if (/word|space|atom|break/.test(item.type)) isAfterSpace = item.type === 'space' || item.type === 'break';
  }

  function addText(text: Text): void {
    const { style } = text;
    const whiteSpace = style.get('white-space');
    const wraps = whiteSpace !== 'nowrap' && whiteSpace !== 'pre';
    const keepsSpaces = /^(pre|pre-wrap|break-spaces)$/.test(whiteSpace);
    let source = transformed(text).replace(/\r/g, '');
    if (whiteSpace === 'normal' || whiteSpace === 'nowrap') source = source.replace(/\n/g, ' ');
    if (!layout.measuresText) source = asOneWord(source);
    const breaksAll = wraps && layout.measuresText && style.get('word-break') === 'break-all';
    const pieces = source.match(breaksAll ? LETTERS : PIECES) ?? [];
    pieces.forEach((piece, at) => {
      if (piece === '\n') add({ type: 'break', width: 0, style });
      else if (!/^[ \t]/.test(piece))
        add(
          { type: 'word', width: layout.widthOf(style, piece), style, text: piece },
          wraps && /^[^ \t\n]/.test(pieces[at + 1] ?? ' '),
        );
      else if (keepsSpaces)
        add(
          { type: 'kept space', width: layout.widthOf(style, piece.replace(/\t/g, ' '.repeat(8))), style, text: ' ' },
          wraps,
        );
      else if (!isAfterSpace) {
        const width = spaceWidth(layout, style, pieces[at - 1], pieces[at + 1]);
        add({ type: 'space', width, style, text: ' ' }, wraps);
      }
    });
  }

  function addChildren(parent: Box): void {
    const wraps = !/^(nowrap|pre)$/.test(parent.style.get('white-space'));
    for (const box of parent.children) {
      const { style } = box;
      if (!isBox(box)) addText(box);
      else if (style.isOutOfFlow) add({ type: 'out of flow', width: 0, style, box });
      else if (box.kind === 'break') add({ type: 'break', width: 0, style, box });
      else if (box.kind === 'inline') {
        const { margin, inner } = frameOf(box, base);
        add({ type: 'open', width: margin.left + inner.left, style, box });
        addChildren(box);
        add({ type: 'close', width: margin.right + inner.right, style, box });
      } else {
        mayBreak ||= wraps && runs.at(-1)!.some(({ type }) => type !== 'open');
        add({ type: isInFlow(box) ? 'atom' : 'float', width: measure(box), style, box }, wraps);
      }
    }
  }

  addChildren(container);
  return runs;
}

/** Without the space that would vanish at the end of a line. */
export function trimmed(items: Item[]): Item[] {
  const last = items.findLastIndex(({ type }) => /word|space|atom/.test(type));
  return items[last]?.type === 'space' ? items.toSpliced(last, 1) : items;
}

/** Also without the kept spaces that may hang over the end of a line that wraps. */
export function withoutHanging(items: Item[]): Item[] {
  const last = items.findLastIndex(({ type }) => /word|space|atom/.test(type));
  const hangs = items[last]?.type === 'kept space' && items[last].style.get('white-space') === 'pre-wrap';
  return hangs ? items.toSpliced(last, 1) : trimmed(items);
}

/** Splits a run that is wider than any line into its letters, where `overflow-wrap` or `word-break` allows that. */
export function splitIfWider(layout: Layout, run: Item[], room: number, allowed = /anywhere|break-word/): Item[][] {
  const maySplit = ({ type, style }: Item): boolean =>
    type === 'word' &&
    !/^(nowrap|pre)$/.test(style.get('white-space')) &&
    (style.get('word-break') === 'break-word' || allowed.test(style.get('overflow-wrap')));
  if (!(widthOf(withoutHanging(run)) > room) || !run.some(maySplit)) return [run];
  const runs: Item[][] = [[]];
  for (const item of run) {
    if (!maySplit(item)) runs.at(-1)!.push(item);
    let previous = '';
    for (const text of maySplit(item) ? item.text!.match(/.\p{M}*/gu)! : []) {
      if (runs.at(-1)!.some(({ type }) => type === 'word')) runs.push([]);
      // Measured after its neighbour, a letter keeps its kerning.
      const width = layout.widthOf(item.style, previous + text) - layout.widthOf(item.style, previous);
      runs.at(-1)!.push({ ...item, text, width });
      previous = text;
    }
  }
  return runs;
}

export function widthOf(items: Item[]): number {
  return sum(items.map(({ width }) => width));
}

/** Text is measured finely, and its width then rounded up to the unit of layout. */
export function roundedUp(width: number): number {
  return Math.ceil(width * 64 - 1e-3) / 64 + 0;
}

export function lineWidths(layout: Layout, box: Box, heightBase: number | undefined): Widths {
  const runsAt = (bound: keyof Widths): Item[][] =>
    runsOf(layout, box, undefined, (atom) => contributionOf(layout, atom, heightBase)[bound]);
  const min = runsAt('min')
    .flatMap((run) => splitIfWider(layout, run, 0, /anywhere/))
    .reduce((most, run) => Math.max(most, widthOf(withoutHanging(run))), 0);
  const floats = new FloatRow();
  let max = 0;
  let line: Item[] = [];
  for (const item of [...runsAt('max').flat(), undefined]) {
    const isFloat = item?.type === 'float';
    if (item === undefined || item.type === 'break' || (isFloat && item.style.get('clear') !== 'none')) {
      max = Math.max(max, floats.width + widthOf(trimmed(line)));
      if (!isFloat) {
        line = [];
        floats.clear('both');
      }
    } else if (!isFloat) line.push(item);
    if (isFloat) floats.add(item.style, item.width);
  }
  return { min: roundedUp(min), max: roundedUp(max) };
}
