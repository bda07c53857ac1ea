// A page of a draw's primitives as a table, and what is said of the chosen one.
import type { DrawState, Fate, ListedPrimitive, Variables } from '../../../rasterizer/trace.ts';
import { type Child, element, row, span } from '../../../support/html/dom.ts';
import { describePosition, planesName, type Row, vector } from '../../history/wording.ts';
import type { PrimitivePage } from '../worker/engine.ts';
import { badge } from './widgets.ts';

const WINDINGS = { CCW: '↺ CCW', CW: '↻ CW' };

const FATES: Record<Fate, string> = {
  rasterized: 'It goes on to coverage.',
  clipped: 'Clipping leaves nothing of it.',
  culled: 'It is culled for the way that it faces.',
  degenerate: 'Its corners snap to one line, so it has no area and is dropped.',
  scissored: 'It lies outside the scissor box.',
  missed: 'It is too small or thin to reach a sample.',
  discarded: 'RASTERIZER_DISCARD drops it.',
};

export function nameOf({ primitive, instance }: ListedPrimitive, { instances }: DrawState): string {
  return instances > 1 ? `${primitive} of instance ${instance}` : `${primitive}`;
}

function tableOf(page: PrimitivePage, head: string[], cellsOf: (primitive: ListedPrimitive) => Child[][]): HTMLElement {
  const rows = page.rows.flatMap((primitive) => {
    const own = cellsOf(primitive).map((cells, i, all) => {
      const made = row(cells);
      made.className = i === 0 && all.length > 1 ? 'first' : '';
      made.dataset.primitive = `${primitive.number}`;
      made.ariaSelected = `${primitive.number === page.selected?.number}`;
      return made;
    });
    const restart = element('tr', { className: 'restart' }, element('td', { colSpan: head.length }, 'restart'));
    return primitive.afterRestart ? [restart, ...own] : own;
  });
  return element('table', { role: 'grid' }, row(head, 'th'), ...rows);
}

function indicesOf({ vertices }: ListedPrimitive): string {
  return vertices.map(({ index }) => index).join(' ');
}

function numbering({ instances }: DrawState): [head: string[], cells: (primitive: ListedPrimitive) => string[]] {
  if (instances === 1) return [['#'], ({ primitive }) => [`${primitive}`]];
  return [['instance', '#'], ({ instance, primitive }) => [`${instance}`, `${primitive}`]];
}

export function primitiveTable(page: PrimitivePage, state: DrawState): HTMLElement {
  const [head, numbers] = numbering(state);
  return tableOf(page, [...head, 'indices', 'winding', 'facing', 'fate'], (primitive) => {
    const { winding, facing, fate, polygon } = primitive;
    const fates = span('', ...(polygon === null ? [] : [badge('cut'), ' ']), badge(fate));
    return [
      [...numbers(primitive), indicesOf(primitive), winding === null ? '' : WINDINGS[winding], facing ?? '', fates],
    ];
  });
}

/** Narrow, to leave room for the grid. */
export function indexTable(page: PrimitivePage, state: DrawState): HTMLElement {
  const [head, numbers] = numbering(state);
  return tableOf(page, [...head, 'indices'], (primitive) => [[...numbers(primitive), indicesOf(primitive)]]);
}

export function vertexTable(page: PrimitivePage, state: DrawState): HTMLElement {
  const [head, numbers] = numbering(state);
  const ins = ({ attributes }: ListedPrimitive['vertices'][0]): Variables => attributes;
  const outs = ({ clip, pointSize, varyings }: ListedPrimitive['vertices'][0]): Variables => ({
    gl_Position: clip,
    ...(pointSize !== undefined && { gl_PointSize: [pointSize] }),
    ...varyings,
  });
  const [first] = page.rows[0].vertices;
  const names = [
    ...Object.keys(ins(first)).map((name) => `in ${name}`),
    ...Object.keys(outs(first)).map((name) => `out ${name}`),
  ];
  return tableOf(page, [...head, 'index', 'cache', ...names], (primitive) =>
    primitive.vertices.map((vertex, corner) => [
      ...numbers(primitive).map((text) => (corner === 0 ? text : '')),
      `${vertex.index}`,
      badge(vertex.cached ? 'hit' : 'shaded'),
      ...[ins, outs].flatMap((side) => Object.values(side(vertex)).map((values) => vector(values, 4))),
    ]),
  );
}

export function assemblyRows({ vertices, fate }: ListedPrimitive, { mode, indexed }: DrawState): Row[] {
  const places = vertices.map(({ place }) => place);
  const isSwapped = mode === 'TRIANGLE_STRIP' && places[0] > places[1];
  return [
    ['mode', mode],
    [indexed ? 'from entries' : 'from vertices', `${places.join(', ')} of the ${indexed ? 'index list' : 'draw'}`],
    ...(isSwapped
      ? [['order', 'Every second triangle of a strip swaps its first two vertices, which keeps the winding.'] as Row]
      : []),
    ...vertices.map((vertex, i): Row => [
      `vertex ${vertex.index}`,
      describePosition(vertex) + (i === vertices.length - 1 && i > 0 ? '\nprovoking: flat varyings come from it' : ''),
    ]),
    ['fate', FATES[fate]],
  ];
}

export function clippingRows({ vertices, polygon, fate }: ListedPrimitive): Row[] {
  const before = vertices.map(
    ({ index, clip, outside }) =>
      `${index}: ${vector(clip, 4)}${outside.length > 0 ? ` outside ${planesName(outside)}` : ''}`,
  );
  const whole = fate === 'clipped' ? 'nothing' : 'the same: it is not cut';
  return [
    ['before', before.join('\n')],
    ['after', polygon?.map(({ clip }) => vector(clip, 4)).join('\n') ?? whole],
  ];
}

export function cullingRows({ vertices, polygon, winding, facing, fate }: ListedPrimitive, state: DrawState): Row[] {
  const corners = (polygon ?? vertices).flatMap(({ window }) => (window === null ? [] : [vector(window.slice(0, 2))]));
  const rows: Row[] =
    winding === null
      ? []
      : [
          ['winding', `${WINDINGS[winding]} in the window`],
          ['facing', `${facing}, since frontFace is ${state.frontFace}`],
          ['cullFace', state.cullFace ?? 'culling is off'],
        ];
  return [['corners', corners.join('\n')], ...rows, ['fate', FATES[fate]]];
}
