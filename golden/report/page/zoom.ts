// The magnified surroundings of one pixel, and its values.
import { cellUnder, element, figure } from './dom.ts';
import { pixelAt, type Pixels, type Point } from './pixels.ts';

/** In pixels of the picture, to each side of the chosen one. */
const REACH = 6;
const CELLS = 2 * REACH + 1;
/** In pixels of the screen. */
const CELL = 11;

function loupe(pixels: Pixels, centre: Point, opaque: boolean, choose: (point: Point) => void): HTMLElement {
  const canvas = element('canvas', { width: CELLS * CELL, height: CELLS * CELL });
  const context = canvas.getContext('2d')!;
  const pointOf = ({ x, y }: Point): Point => ({ x: centre.x + x - REACH, y: centre.y + y - REACH });
  for (let y = 0; y < CELLS; y++) {
    for (let x = 0; x < CELLS; x++) {
      const [red, green, blue, alpha] = pixelAt(pixels, pointOf({ x, y }));
      if (alpha === undefined) continue;
      context.fillStyle = `rgb(${red} ${green} ${blue} / ${opaque ? 1 : alpha / 255})`;
      context.fillRect(x * CELL, (CELLS - 1 - y) * CELL, CELL, CELL);
    }
  }
  // A white ring inside a black one shows on any colour.
  for (const [index, color] of ['white', 'black'].entries()) {
    const margin = index + 0.5;
    context.strokeStyle = color;
    context.strokeRect(REACH * CELL - margin, REACH * CELL - margin, CELL + 2 * margin, CELL + 2 * margin);
  }
  canvas.onclick = (event) => choose(pointOf(cellUnder(event, CELLS, CELLS)));
  return figure(pixels.label, canvas);
}

function valueTable(sides: Pixels[], point: Point): HTMLElement {
  const values = sides.map((side) => pixelAt(side, point));
  const gaps = values.length === 2 ? values[1].map((level, channel) => level - (values[0][channel] ?? level)) : [];
  const row = (label: string, cells: (string | number)[]): HTMLElement =>
    element(
      'tr',
      {},
      element('th', {}, label),
      ...cells.map((cell, at) => element('td', { className: (gaps[at] ?? 0) === 0 ? '' : 'differs' }, String(cell))),
    );
  const signed = gaps.map((gap) => (gap > 0 ? `+${gap}` : gap));
  return element(
    'table',
    { className: 'values' },
    element('caption', {}, `Pixel ${point.x},${point.y} from the bottom left`),
    row('', [...'RGBA']),
    ...sides.map(({ label }, index) => row(label, values[index])),
    ...(gaps.length > 0 ? [row('difference', signed)] : []),
  );
}

export function zoom(
  sides: Pixels[],
  differences: Pixels[],
  point: Point,
  opaque: boolean,
  choose: (point: Point) => void,
): HTMLElement[] {
  return [
    ...[...sides, ...differences].map((pixels) => loupe(pixels, point, opaque, choose)),
    valueTable(sides, point),
  ];
}
