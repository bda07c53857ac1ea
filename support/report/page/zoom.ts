// The magnified surroundings of one pixel, and its stored values.
import type { Point } from '../../html/bitmap.ts';
import { element, figure } from '../../html/dom.ts';
import { drawScaled } from '../../html/scaling.ts';
import { IGNORED, TOLERATED } from '../../image/overlooked.ts';
import { CHANNELS, depthText } from './channels.ts';
import type { UnpackedSet } from './picture-set.ts';
import type { LabelledLayer } from './pixels.ts';

/** In pixels of the picture, to each side of the chosen one. */
const REACH = 6;
const CELLS = 2 * REACH + 1;
/** In pixels of the screen. */
const CELL = 11;

const REMARKS: Record<number, string | undefined> = {
  [IGNORED]: 'This pixel is ignored.',
  [TOLERATED]: 'This pixel is within the tolerance.',
};

export function loupe(layer: LabelledLayer, centre: Point, choose: (point: Point) => void): HTMLElement {
  const corner = { x: centre.x - REACH, y: centre.y - REACH };
  const canvas = element('canvas', { width: CELLS * CELL, height: CELLS * CELL });
  drawScaled(canvas, layer, CELL, { x: -corner.x * CELL, y: -corner.y * CELL });
  const context = canvas.getContext('2d')!;
  // A white ring inside a black one shows on any colour.
  for (const [index, color] of ['white', 'black'].entries()) {
    const margin = index + 0.5;
    context.strokeStyle = color;
    context.strokeRect(REACH * CELL - margin, REACH * CELL - margin, CELL + 2 * margin, CELL + 2 * margin);
  }
  canvas.onclick = ({ clientX, clientY }) => {
    // A narrow window shrinks the canvas.
    const { left, top, width } = canvas.getBoundingClientRect();
    const cellAt = (offset: number): number => Math.floor((offset / width) * CELLS);
    choose({ x: corner.x + cellAt(clientX - left), y: corner.y + CELLS - 1 - cellAt(clientY - top) });
  };
  return figure(layer.label, canvas);
}

export function valueTable({ kind, sides, differences }: UnpackedSet, { x, y }: Point): HTMLElement {
  const { names, read } = CHANNELS[kind];
  const values = sides.map(({ width, height, data }) =>
    x < width && y < height ? names.map((_, channel) => read(data, (y * width + x) * 4, channel)) : [],
  );
  const isOnBoth = values.length === 2 && values.every(({ length }) => length > 0);
  const gaps = isOnBoth ? values[1].map((value, channel) => value - values[0][channel]) : [];
  const overlooked = REMARKS[differences?.markAt({ x, y }) ?? 0];

  const cell = (text: string, channel: number): HTMLElement => {
    const differs = overlooked === undefined && (gaps[Math.min(channel, names.length - 1)] ?? 0) !== 0;
    return element('td', { className: differs ? 'differs' : '' }, text);
  };
  const row = (label: string, cells: HTMLElement[]): HTMLElement =>
    element('tr', {}, element('th', {}, label), ...cells);
  const textsOf = (stored: number[]): string[] => [
    ...(kind === 'depth' ? stored.map(depthText) : []),
    ...stored.map(String),
  ];
  const outside = (): HTMLElement[] => [element('td', { colSpan: names.length }, 'outside')];
  const signed = textsOf(gaps).map((text) => (Number(text) > 0 ? `+${text}` : text));
  const table = element(
    'table',
    { className: 'values' },
    element('caption', {}, `Pixel ${x},${y} from the bottom left`),
    row('', [...(kind === 'depth' ? ['depth'] : []), ...names].map(cell)),
    ...sides.map(({ label }, side) =>
      row(label, values[side].length > 0 ? textsOf(values[side]).map(cell) : outside()),
    ),
    ...(isOnBoth ? [row('difference', signed.map(cell))] : []),
  );
  const isTranslucent = kind === 'premultiplied' && values.some(([, , , alpha]) => alpha < 255);
  const remarks = [overlooked, isTranslucent ? 'As stored: colours are multiplied by alpha.' : undefined];
  const lines = remarks.filter((text) => text !== undefined).map((text) => element('p', { className: 'remark' }, text));
  return element('div', {}, table, ...lines);
}
