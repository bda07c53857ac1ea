// The funnel of a draw, from vertices down to samples passed, and the rest of its state.
import type { DrawTrace } from '../../../rasterizer/trace.ts';
import { box, element, row } from '../../../support/html/dom.ts';
import { extensionRows, nounOf, type Row, vector } from '../../history/wording.ts';
import { capitalized, formatCount, definitions } from './widgets.ts';

type Part = Omit<DrawTrace, 'fragments'>;
type Unit = 'vertices' | 'primitives' | 'samples';
type Level = [name: string, unit: Unit, count: number, losses?: Record<string, number>];

function levelsOf({ funnel, state }: Part): Level[] {
  const { vertices, verticesShaded, primitives, fates, samplesCovered, samplesPassed } = funnel;
  const { stencilFailed, depthFailed, discarded } = funnel;
  const inside = primitives - fates.clipped - fates.discarded;
  return [
    ['Vertices used', 'vertices', vertices],
    ['Vertices shaded', 'vertices', verticesShaded, { 'from the cache': vertices - verticesShaded }],
    [capitalized(`${nounOf(state)}s assembled`), 'primitives', primitives],
    [
      'After clipping',
      'primitives',
      inside,
      { 'clipped away': fates.clipped, cut: funnel.cut, 'dropped by RASTERIZER_DISCARD': fates.discarded },
    ],
    [
      'After culling',
      'primitives',
      inside - fates.culled - fates.degenerate,
      { culled: fates.culled, 'with no area': fates.degenerate },
    ],
    ['Rasterized', 'primitives', fates.rasterized, { scissored: fates.scissored, 'between samples': fates.missed }],
    ['Samples covered', 'samples', samplesCovered],
    ['Fragments shaded', 'samples', funnel.fragmentsShaded],
    [
      'Samples passed',
      'samples',
      samplesPassed,
      { discarded, 'failed stencil': stencilFailed, 'failed depth': depthFailed },
    ],
  ];
}

function stateRows({ state }: Part, method: string): Row[] {
  const { scissor, stencil, blend } = state;
  const faces = stencil && [...new Set(Object.values(stencil).map(({ func, reference }) => `${func} ${reference}`))];
  return [
    ['call', method],
    ['mode', state.mode],
    [
      'count',
      state.count.toLocaleString('en') + (state.instances > 1 ? ` × ${formatCount(state.instances, 'instance')}` : ''),
    ],
    ['viewport', vector(state.viewport)],
    ['scissor', scissor === null ? 'off' : vector(scissor)],
    ['stencil', faces?.join(' / ') ?? 'off'],
    [
      'writes',
      [state.colorMask, state.depthMask && state.depthFunc !== null && 'depth'].filter(Boolean).join(', ') || 'nothing',
    ],
    ['blend', blend === null ? 'off' : `${blend.rgb[1]}(${blend.rgb[0]}, ${blend.rgb[2]})`],
    ...extensionRows(state),
  ];
}

export function funnelOf(part: Part, method: string): HTMLElement {
  const levels = levelsOf(part);
  const rows = levels.map(([name, unit, count, losses = {}]) => {
    const whole = levels.find((level) => level[1] === unit)![2];
    const fill = box(`fill ${unit}`);
    fill.style.width = count === 0 ? '0' : `max(2px, ${(100 * count) / whole}%)`;
    const lost = Object.entries(losses).filter(([, some]) => some > 0);
    return row([
      name,
      count.toLocaleString('en'),
      fill,
      lost.map(([how, some]) => `${some.toLocaleString('en')} ${how}`).join(', '),
    ]);
  });
  const table = box('scroll padded', element('table', { className: 'funnel' }, ...rows));
  table.style.flex = '2.2';
  return box('split', table, box('scroll padded', definitions(stateRows(part, method))));
}
