// What the page is showing. All of it is in the address, so a link shows someone else the same.
import type { Pixel, StateChanges } from '../../rasterizer/trace.ts';
import type { Changes } from '../playback.ts';

export const VIEWS = ['colour', 'alpha', 'depth', 'stencil', 'overdraw', 'draw'] as const;
export const STAGES = ['funnel', 'vertices', 'assembly', 'clipping', 'culling', 'coverage', 'shaders'] as const;
export const OFF = 'off';

export const CHOICES = {
  cullFace: [OFF, 'BACK', 'FRONT', 'FRONT_AND_BACK'],
  frontFace: ['CCW', 'CW'],
  depthFunc: [OFF, 'NEVER', 'LESS', 'EQUAL', 'LEQUAL', 'GREATER', 'NOTEQUAL', 'GEQUAL', 'ALWAYS'],
};

export interface ViewState {
  /** A step is named by its draw or, if it is none, by its call. With neither, it is the last of the picture. */
  draw: number | null;
  call: number | null;
  /** Of a multi-draw. */
  part: number;
  /** Counted through all instances; null for the one at the pixel, or else the first. */
  primitive: number | null;
  pixel: Pixel | null;
  view: (typeof VIEWS)[number];
  /** The draw buffer on view. */
  buffer: number;
  stage: (typeof STAGES)[number];
  changes: Changes;
}

export type Navigate = (change: Partial<ViewState>) => void;

function pairOf(text: string | null | undefined): [number, number] | null {
  const numbers = text?.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
  return numbers?.length === 2 && numbers.every(Number.isFinite) ? [numbers[0], numbers[1]] : null;
}

/** Null if the text is no value of that state. */
export function changeFrom(name: string, text: string): StateChanges | null {
  if (name === 'polygonOffset') return text === OFF || pairOf(text) !== null ? { polygonOffset: pairOf(text) } : null;
  const isChoice = Object.hasOwn(CHOICES, name) && CHOICES[name as keyof typeof CHOICES].includes(text);
  return isChoice ? { [name]: text === OFF ? null : text } : null;
}

/** What makes no sense is left out. */
export function parseViewState(hash: string): ViewState {
  const fields = new URLSearchParams(hash.slice(1));
  const count = (name: string): number | null =>
    /^\d+$/.test(fields.get(name) ?? '') ? Number(fields.get(name)) : null;
  const changes: Changes = {};
  for (const [key, text] of fields) {
    const [, name, draw] = /^(\w+)\.(\d+)$/.exec(key) ?? [];
    const change = draw === undefined ? null : changeFrom(name, text);
    if (change !== null) changes[Number(draw)] = { ...changes[Number(draw)], ...change };
  }
  const pixel = pairOf(fields.get('pixel'));
  return {
    draw: count('draw'),
    call: count('call'),
    part: count('part') ?? 0,
    primitive: count('primitive'),
    pixel: pixel?.every((value) => Number.isInteger(value) && value >= 0) ? pixel : null,
    view: VIEWS.find((view) => view === fields.get('view')) ?? VIEWS[0],
    buffer: count('buffer') ?? 0,
    stage: STAGES.find((stage) => stage === fields.get('stage')) ?? STAGES[0],
    changes,
  };
}

export function formatViewState({ changes, ...viewState }: ViewState): string {
  const defaults = parseViewState('');
  const fields = Object.entries(viewState).filter(([name, value]) => value !== defaults[name as keyof ViewState]);
  const changed = Object.entries(changes).flatMap(([draw, state]) =>
    Object.entries(state).map(([name, value]) => [`${name}.${draw}`, value ?? OFF]),
  );
  return `#${[...fields, ...changed].map(([name, value]) => `${name}=${value}`).join('&')}`;
}
