// A primitive before and after clipping, seen from the front and from the side.
import type { ListedPrimitive } from '../../../rasterizer/trace.ts';
import { box, figure } from '../../../support/html/dom.ts';
import { COLORS } from './overlays.ts';

type Point = [x: number, y: number];

interface Projection {
  caption: string;
  of(clip: number[]): Point;
  /** The outline of the clip volume, given the largest w to show. */
  volume(reach: number): Point[];
}

const square = (): Point[] => [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const wedge = (reach: number): Point[] => [
  [0, 0],
  [reach, reach],
  [-reach, reach],
];

/** Dividing by w is meaningless behind the eye. There the volume is drawn as the wedge that it is in clip coordinates. */
const PROJECTIONS = {
  divided: [
    { caption: 'x/w across, y/w up', of: ([x, y, , w]) => [x / w, y / w], volume: square },
    { caption: 'x/w across, z/w up: near is below', of: ([x, , z, w]) => [x / w, z / w], volume: square },
  ],
  homogeneous: [
    { caption: 'x across, w up', of: ([x, , , w]) => [x, w], volume: wedge },
    { caption: 'y across, w up', of: ([, y, , w]) => [y, w], volume: wedge },
    { caption: 'z across, w up: near is left', of: ([, , z, w]) => [z, w], volume: wedge },
  ],
} satisfies Record<string, Projection[]>;

function shape(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): Element {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...children);
  return made;
}

function diagram({ vertices, polygon, fate }: ListedPrimitive, projection: Projection): HTMLElement {
  const before = vertices.map(({ clip }) => projection.of(clip));
  const after = fate === 'clipped' ? [] : (polygon ?? vertices).map(({ clip }) => projection.of(clip));
  const volume = projection.volume(1.1 * Math.max(...vertices.map(({ clip }) => Math.abs(clip[3]))) || 1);
  const ranges = [0, 1].map((axis) => [...before, ...volume].map((point) => point[axis]));
  const [middleX, middleY] = ranges.map((values) => (Math.min(...values) + Math.max(...values)) / 2);
  const [scaleX, scaleY] = ranges.map((values) => 76 / (Math.max(...values) - Math.min(...values)));
  const toDiagram = ([x, y]: Point): Point => [50 + (x - middleX) * scaleX, 50 - (y - middleY) * scaleY];
  // Vertices that fall on one spot share a label.
  const labelOf = (point: Point): string =>
    vertices.flatMap(({ index }, i) => (`${before[i]}` === `${point}` ? [index] : [])).join(' ');
  const outline = (points: Point[], style: Record<string, string | number>): Element =>
    shape('polygon', {
      points: points.map(toDiagram).join(' '),
      'stroke-width': 0.7,
      'stroke-linejoin': 'round',
      ...style,
    });
  const drawing = shape(
    'svg',
    { viewBox: '0 0 100 100', role: 'img', 'aria-label': projection.caption },
    outline(volume, { fill: '#1d2738', stroke: '#46597a' }),
    outline(before, { fill: 'none', stroke: '#dfe3ec', 'stroke-dasharray': '2 1.5' }),
    outline(after, { fill: `${COLORS.selected}55`, stroke: COLORS.selected }),
    ...after.map(toDiagram).map(([cx, cy]) => shape('circle', { cx, cy, r: 1.3, fill: COLORS.selected })),
    ...before
      .map(toDiagram)
      .map(([x, y], i) => shape('text', { x, y: y + (y > 50 ? 9 : -3), 'text-anchor': 'middle' }, labelOf(before[i]))),
  );
  return figure(projection.caption, drawing);
}

export function clipDiagrams(primitive: ListedPrimitive): HTMLElement {
  const clips = primitive.vertices.map(({ clip }) => clip);
  if (!clips.flat().every(Number.isFinite))
    return box('note', 'A position is NaN or infinite, so there is nothing to draw.');
  const projections: Projection[] = PROJECTIONS[clips.every(([, , , w]) => w > 0) ? 'divided' : 'homogeneous'];
  const key = box('faint', 'Blue is the clip volume, dashed is before, and yellow is after.');
  return box('', key, box('diagrams', ...projections.map((projection) => diagram(primitive, projection))));
}
