// What the page is showing. All of it is in the address, so a link shows someone else the same.
import type { Pixel, StateChanges } from '../../rasterizer/trace.ts';
import type { Range } from '../debug/value-picture.ts';
import type { Changes } from '../replay/playback.ts';

export const VIEWS = ['colour', 'alpha', 'depth', 'stencil', 'overdraw', 'draw', 'nans', 'variable'] as const;
export const STAGES = [
  'funnel',
  'vertices',
  'assembly',
  'clipping',
  'culling',
  'coverage',
  'shaders',
  'uniforms',
  'textures',
  'trail',
] as const;
export const OFF = 'off';

export const CHOICES = {
  cullFace: [OFF, 'BACK', 'FRONT', 'FRONT_AND_BACK'],
  frontFace: ['CCW', 'CW'],
  depthFunc: [OFF, 'NEVER', 'LESS', 'EQUAL', 'LEQUAL', 'GREATER', 'NOTEQUAL', 'GEQUAL', 'ALWAYS'],
};

export interface ViewState {
  /** A step is named by its draw or, if it is none, by its call. With neither, it is the one that wrote the pixel. */
  draw: number | null;
  call: number | null;
  /** The call after which the picture is shown. By default it is the named step's, or else the last. */
  upto: number | null;
  /** Of a multi-draw. */
  part: number;
  /** Counted through all instances; null for the one at the pixel, or else the first. */
  primitive: number | null;
  pixel: Pixel | null;
  view: (typeof VIEWS)[number];
  /** The draw buffer on view. */
  buffer: number;
  /** The values that are shown as black and as white. */
  range: Range | null;
  /** The scale, and the point in the middle. Null fits the picture. */
  zoom: Zoom | null;
  /** For the view `variable`. */
  variable: string | null;
  line: number | null;
  /** A texture's image that is shown in place of the framebuffer, and the texel that is picked in it. */
  image: number | null;
  layer: number;
  texel: Pixel | null;
  stage: (typeof STAGES)[number];
  shader: 'fragment' | 'vertex';
  /** The index of the vertex that is debugged; by default the primitive's first. */
  vertex: number | null;
  /** The event of the shader's run that is on view; by default the first that is amiss, or else the last. */
  at: number | null;
  changes: Changes;
}

export type Zoom = readonly [scale: number, x: number, y: number];

/** A change may be worked out from the state of the moment. One that `isMinor` is no stop for the Back button. */
export type Navigate = (
  change: Partial<ViewState> | ((now: ViewState) => Partial<ViewState>),
  isMinor?: boolean,
) => void;

/** What no longer holds once another step, or another pixel, is chosen. */
export const NEW_FRAGMENT = { primitive: null, vertex: null, at: null } as const;
export const NEW_STEP = {
  ...NEW_FRAGMENT,
  draw: null,
  call: null,
  upto: null,
  part: 0,
  image: null,
  layer: 0,
  texel: null,
} as const;

function numbersIn(text: string | null | undefined, count: number): number[] | null {
  const numbers = text?.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
  return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : null;
}

const pairOf = (text: string | null | undefined): [number, number] | null =>
  numbersIn(text, 2) as [number, number] | null;

function pixelOf(text: string | null): Pixel | null {
  const pixel = pairOf(text);
  return pixel?.every((value) => Number.isInteger(value) && value >= 0) ? pixel : null;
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
  const [range, zoom] = [pairOf(fields.get('range')), numbersIn(fields.get('zoom'), 3) as Zoom | null];
  return {
    draw: count('draw'),
    call: count('call'),
    upto: count('upto'),
    part: count('part') ?? 0,
    primitive: count('primitive'),
    pixel: pixelOf(fields.get('pixel')),
    view: VIEWS.find((view) => view === fields.get('view')) ?? VIEWS[0],
    buffer: count('buffer') ?? 0,
    range: range?.[0] === range?.[1] ? null : range,
    zoom: zoom !== null && zoom[0] > 0 ? zoom : null,
    variable: fields.get('variable'),
    line: count('line'),
    image: count('image'),
    layer: count('layer') ?? 0,
    texel: pixelOf(fields.get('texel')),
    stage: STAGES.find((stage) => stage === fields.get('stage')) ?? STAGES[0],
    shader: fields.get('shader') === 'vertex' ? 'vertex' : 'fragment',
    vertex: count('vertex'),
    at: count('at'),
    changes,
  };
}

export function formatViewState({ changes, ...viewState }: ViewState): string {
  const defaults = parseViewState('');
  const fields = Object.entries(viewState).filter(([name, value]) => value !== defaults[name as keyof ViewState]);
  const changed = Object.entries(changes).flatMap(([draw, state]) =>
    Object.entries(state).map(([name, value]) => [`${name}.${draw}`, value ?? OFF]),
  );
  return `#${[...fields, ...changed].map(([name, value]) => `${name}=${encodeURIComponent(`${value}`).replaceAll('%2C', ',')}`).join('&')}`;
}
