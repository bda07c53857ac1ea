// Puts a pixel's events into words, for the terminal and for the page.
import type * as Trace from '../../rasterizer/trace.ts';
import type { DrawSummary, FillEvent, PixelEvent, PrimitiveEvent } from './history.ts';

export type Row = [label: string, text: string];

export interface Description {
  title: string;
  /** Why it had its outcome, in a few words. */
  reason: string;
  rows: Row[];
}

/** Six digits, unless more are asked for: eight tell apart any two values of a 24-bit depth buffer. */
export function number(value: number, digits = 6): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)));
}

const depth = (value: number): string => number(value, 8);

export function vector(values: readonly number[], digits?: number): string {
  const parts = values.map((value) => number(value, digits)).join(', ');
  return values.length === 1 ? parts : `(${parts})`;
}

export function framebufferName(framebuffer: number): string {
  return framebuffer === 0 ? 'the drawing buffer' : `framebuffer ${framebuffer}`;
}

export function planesName(planes: readonly Trace.Plane[]): string {
  return `the ${new Intl.ListFormat('en-GB').format(planes)} plane${planes.length > 1 ? 's' : ''}`;
}

function variables(values: Trace.Variables): string {
  return Object.entries(values)
    .map(([name, value]) => `${name} = ${vector(value)}`)
    .join('\n');
}

function changed<T>({ before, after }: Trace.Change<T>, show: (value: T) => string): string {
  return show(before) === show(after) ? `stays ${show(before)}` : `${show(before)} -> ${show(after)}`;
}

function colorRows({ colors }: Trace.SampleChange): Row[] {
  return colors.map((color) => [
    colors.length === 1 && color.location === 0 ? 'colour' : `colour ${color.location}`,
    changed(color, vector) + (color.format === 'RGBA8' ? '' : ` in ${color.format}`),
  ]);
}

function describeFill(event: FillEvent): Description {
  const { type, method, call, outcome, buffers = ['color', 'depth', 'stencil'] } = event;
  const from = event.source && `${event.source.pixel.join()} of image ${event.source.image.number}`;
  const reasons = {
    clear: `it clears ${new Intl.ListFormat('en-GB').format(buffers).replace('color', 'colour') || 'nothing'}`,
    blit: `it copies ${from ?? 'from another framebuffer'}`,
    copy: `it copies ${from ?? 'from a framebuffer'}`,
    mipmap: `it averages the texels around ${from}`,
    upload: 'it uploads data',
    resize: 'a new size starts the drawing buffer again',
  };
  const rows: Row[] = buffers.includes('color') ? colorRows(event) : [];
  if (event.depth !== null && buffers.includes('depth')) rows.push(['depth', changed(event.depth, depth)]);
  if (event.stencil !== null && buffers.includes('stencil')) rows.push(['stencil', changed(event.stencil, String)]);
  const title = `${method} (call ${call})${event.view === undefined ? '' : `, view ${event.view}`}`;
  if (outcome === 'scissored') return { title, reason: 'the pixel is outside the scissor box', rows: [] };
  return { title, reason: reasons[type], rows };
}

function stencilTest({ stencil, facing }: PrimitiveEvent, state: Trace.DrawState): string {
  const { func, reference, valueMask } = state.stencil![facing ?? 'front'];
  const mask = valueMask === 0xff ? '' : `, under the mask 0x${valueMask.toString(16)}`;
  return `reference ${reference} ${func} stored ${stencil!.before}${mask}`;
}

function depthTest(event: PrimitiveEvent, state: Trace.DrawState): string {
  return `${depth(event.testedDepth!)} ${state.depthFunc} stored ${depth(event.depth!.before)}`;
}

function whyClipped(planes: readonly Trace.Plane[]): string {
  const culling = planes.find((plane) => plane.startsWith('gl_CullDistance'));
  if (culling !== undefined) return `${culling} is negative at all of its vertices`;
  return `this part of it is outside ${planesName(planes)}`;
}

function whyDiscarded({ shader, sample }: PrimitiveEvent): string {
  if (shader?.discarded) return 'the fragment shader ran discard';
  const [mask = -1] = shader?.ran ? (shader.outputs.gl_SampleMask ?? []) : [];
  return ((mask >> sample) & 1) === 0 ? 'gl_SampleMask masked it off' : 'sample coverage masked it off';
}

function reasonOf(event: PrimitiveEvent, state: Trace.DrawState): string {
  switch (event.outcome) {
    case 'written':
      if (buffersOf(state).every(({ colorMask }) => colorMask === ''))
        return 'it passed, but the colour mask lets no channel be written';
      return buffersOf(state).every(({ blend }) => blend === null)
        ? 'it passed every test'
        : 'it passed every test, and was blended';
    case 'clipped':
      return whyClipped(event.clippedBy);
    case 'culled':
      return `it faces ${event.facing}, and cullFace is ${state.cullFace}`;
    case 'scissored':
      return `the pixel is outside the scissor box ${vector(state.scissor!)}`;
    case 'discarded':
      if (state.rasterizerDiscard) return 'RASTERIZER_DISCARD is on';
      return whyDiscarded(event);
    case 'stencil-failed':
      return `${stencilTest(event, state)} is false`;
    case 'depth-failed':
      return `${depthTest(event, state)} is false`;
  }
}

export function describePosition({ clip, window, outside }: Trace.Position): string {
  const nowhere = outside.length > 0 ? `outside ${planesName(outside)}` : 'no window coordinates';
  return `clip ${vector(clip)}\n${window === null ? nowhere : `window ${vector(window)}`}`;
}

function geometryRows({ vertices, polygon, facing, weights, kind }: PrimitiveEvent, state: Trace.DrawState): Row[] {
  const rows = vertices.map((vertex): Row => {
    const size = vertex.pointSize === undefined ? '' : `\nsize ${number(vertex.pointSize)}`;
    return [`vertex ${vertex.index}`, describePosition(vertex) + size];
  });
  if (polygon !== null)
    rows.push(['clipped to', polygon.map(({ window }) => `window ${vector(window ?? [])}`).join('\n')]);
  if (facing !== null) {
    const isCounterClockwise =
      ((facing === 'front') === (state.frontFace === 'CCW')) !== (state.clipOrigin === 'UPPER_LEFT');
    rows.push(['facing', `${facing} (${isCounterClockwise ? 'counter-clockwise' : 'clockwise'})`]);
  }
  if (kind !== 'point') rows.push(['weights', vector(weights)]);
  return rows;
}

function shaderResult({ discarded, outputs, ran }: Trace.Shading): string {
  const result = discarded ? 'discard' : variables(outputs) || 'no output';
  return ran ? result : `not run; it would have given\n${result}`;
}

function shaderRows({ varyings, shader, z, samples = [] }: PrimitiveEvent, state: Trace.DrawState): Row[] {
  const runs = samples.flatMap(({ sample, shading }) => (shading ? [{ label: `, sample ${sample}`, ...shading }] : []));
  const inputs = runs.length > 0 ? runs : [{ label: '', varyings }];
  const rows = inputs
    .filter((run) => Object.keys(run.varyings).length > 0)
    .map((run): Row => [`varyings${run.label}`, variables(run.varyings)]);
  if (z !== null) {
    const offset = ` + offset ${number(z.offset)} = ${depth(z.afterOffset)}`;
    rows.push(['window z', depth(z.beforeOffset) + (state.polygonOffset === null ? '' : offset)]);
  }
  for (const run of runs) rows.push([`shader${run.label}`, shaderResult(run)]);
  if (shader !== null && runs.length === 0) rows.push(['shader', shaderResult(shader)]);
  return rows;
}

/** The blending and the mask of each draw buffer, or one entry for all. */
function buffersOf(state: Trace.DrawState): Pick<Trace.DrawState, 'blend' | 'colorMask'>[] {
  return state.drawBuffers !== undefined && state.drawBuffers.length > 0 ? state.drawBuffers : [state];
}

const EXTENSION_LABELS = {
  clipOrigin: 'clip origin',
  clipDepthMode: 'clip depth mode',
  depthClamp: 'depth clamp',
  polygonMode: 'polygon mode',
  polygonOffsetClamp: 'offset clamp',
} as const;

/** The state that extensions have changed. */
export function extensionRows(state: Trace.DrawState): Row[] {
  return Object.entries(EXTENSION_LABELS).flatMap(([field, label]): Row[] => {
    const value = state[field as keyof typeof EXTENSION_LABELS];
    return value === undefined
      ? []
      : [[label, typeof value === 'number' ? number(value) : value === true ? 'on' : value]];
  });
}

function testRows(event: PrimitiveEvent, state: Trace.DrawState): Row[] {
  const { outcome, samples } = event;
  const rows: Row[] = [];
  if (samples !== undefined) rows.push(['samples', samples.map((one) => `${one.sample}: ${one.outcome}`).join(', ')]);
  if (outcome !== 'written' && !outcome.endsWith('failed')) return rows;
  if (state.stencil !== null) {
    const result = outcome === 'stencil-failed' ? 'fails' : 'passes';
    rows.push(['stencil test', `${stencilTest(event, state)}: ${result}\nbuffer ${changed(event.stencil!, String)}`]);
  }
  if (event.testedDepth !== null && outcome !== 'stencil-failed') {
    const result = outcome === 'depth-failed' ? 'fails' : 'passes';
    rows.push(['depth test', `${depthTest(event, state)}: ${result}\nbuffer ${changed(event.depth!, depth)}`]);
  }
  if (outcome !== 'written') return rows;
  buffersOf(state).forEach(({ blend, colorMask }, index, all) => {
    const which = all.length > 1 ? ` ${index}` : '';
    const blends = Object.entries(blend ?? {}).map(([part, [from, how, onto]]) => `${part}: ${how}(${from}, ${onto})`);
    if (blend !== null) rows.push([`blend${which}`, blends.join('\n')]);
    if (colorMask !== 'RGBA') rows.push([`colour mask${which}`, colorMask || 'none']);
  });
  return [...rows, ...colorRows(event)];
}

export function describe(event: PixelEvent, draws: readonly DrawSummary[]): Description {
  if (event.type !== 'primitive') return describeFill(event);
  const { parts } = draws[event.draw];
  const { state } = parts[event.part];
  const title = [
    `draw ${event.draw}`,
    ...(parts.length > 1 ? [`part ${event.part}`] : []),
    ...(state.view === undefined ? [] : [`view ${state.view}`]),
    ...(state.instances > 1 ? [`instance ${event.instance}`] : []),
    `${event.kind} ${event.primitive}`,
  ].join(', ');
  const rows = [
    ...extensionRows(state),
    ...geometryRows(event, state),
    ...shaderRows(event, state),
    ...testRows(event, state),
  ];
  return { title, reason: reasonOf(event, state), rows };
}

export function nounOf({ mode }: Trace.DrawState): string {
  return mode === 'POINTS' ? 'point' : mode.startsWith('LINE') ? 'line' : 'triangle';
}
