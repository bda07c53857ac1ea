// A draw's state by the names of its enums, and the way back for the state that may be changed.
import {
  drawBufferState,
  type DrawBufferState,
  type DrawDescription,
  type RasterState,
  type Rectangle,
  type RenderTarget,
  type StencilFace,
} from '../../core/descriptions/draw.ts';
import type {
  DrawState,
  ExtensionState,
  StateChanges,
  StencilState,
  TargetInfo,
} from '../../core/descriptions/trace.ts';
import { GL, SECONDARY_FACTORS } from '../../core/formats/enums.ts';
import { MODES } from '../../stages/primitive/assemble.ts';

/** Several enums share each of the smallest numbers. Above those, the first name of a number is the usual one. */
const NAMES = new Map<number, string>([
  ...Object.entries({ ...GL, ...SECONDARY_FACTORS })
    .map(([name, value]) => [value, name] as const)
    .reverse(),
  [GL.ZERO, 'ZERO'],
  [GL.ONE, 'ONE'],
]);

export const nameOf = (value: number): string => NAMES.get(value) ?? String(value);
const valueOf = (name: string): number => GL[name as keyof typeof GL];
export const sides = ({ x, y, width, height }: Rectangle): number[] => [x, y, width, height];

function stencilState({ func, reference, valueMask }: StencilFace): StencilState {
  return { func: nameOf(func), reference, valueMask: valueMask & 0xff };
}

function bufferState({ blend, colorMask }: DrawBufferState): Pick<DrawState, 'blend' | 'colorMask'> {
  return {
    blend: blend.enabled
      ? {
          rgb: [blend.sourceRgb, blend.equationRgb, blend.destinationRgb].map(nameOf),
          alpha: [blend.sourceAlpha, blend.equationAlpha, blend.destinationAlpha].map(nameOf),
        }
      : null,
    colorMask: [...'RGBA'].filter((_, bit) => (colorMask & (1 << bit)) !== 0).join(''),
  };
}

const offsetSwitch = (raster: RasterState): 'polygonOffsetLine' | 'polygonOffsetFill' =>
  raster.outlineTriangles ? 'polygonOffsetLine' : 'polygonOffsetFill';

function extensionState({ target, raster, fragment, viewId }: DrawDescription, views: number): ExtensionState {
  return {
    ...(raster.upperLeftOrigin && { clipOrigin: 'UPPER_LEFT' }),
    ...(raster.zeroToOneDepth && { clipDepthMode: 'ZERO_TO_ONE' }),
    ...(raster.depthClamp && { depthClamp: true }),
    ...(raster.outlineTriangles && { polygonMode: 'LINE' }),
    ...(raster.polygonOffsetClamp !== 0 && { polygonOffsetClamp: raster.polygonOffsetClamp }),
    ...(views > 1 && { view: viewId }),
    ...(fragment.laterBuffers !== null && {
      drawBuffers: target.colors.map((_, index) => bufferState(drawBufferState(fragment, index))),
    }),
  };
}

export function stateOf(draw: DrawDescription, views: number): DrawState {
  const { mode, count, instanceCount, indices, target, raster, fragment } = draw;
  return {
    mode: MODES[mode],
    count,
    instances: instanceCount,
    indexed: indices !== null,
    viewport: sides(raster.viewport),
    scissor: raster.scissorTest ? sides(raster.scissor) : null,
    cullFace: raster.cullEnabled ? nameOf(raster.cullFace) : null,
    frontFace: nameOf(raster.frontFace),
    polygonOffset: raster[offsetSwitch(raster)] ? [raster.polygonOffsetFactor, raster.polygonOffsetUnits] : null,
    rasterizerDiscard: raster.rasterizerDiscard,
    stencil:
      fragment.stencilTest && target.stencil !== null
        ? { front: stencilState(fragment.stencilFront), back: stencilState(fragment.stencilBack) }
        : null,
    depthFunc: fragment.depthTest && target.depth !== null ? nameOf(fragment.depthFunc) : null,
    depthMask: fragment.depthMask,
    ...bufferState(fragment),
    ...extensionState(draw, views),
  };
}

/** The result has its own raster and fragment state, so it stays as it is when the context's changes. */
export function withChanges(draw: DrawDescription, changes: StateChanges): DrawDescription {
  const { cullFace, frontFace, depthFunc, polygonOffset } = changes;
  const [raster, fragment] = structuredClone([draw.raster, draw.fragment] as const);
  if (cullFace !== undefined) raster.cullEnabled = cullFace !== null;
  if (typeof cullFace === 'string') raster.cullFace = valueOf(cullFace);
  if (frontFace !== undefined) raster.frontFace = valueOf(frontFace);
  if (depthFunc !== undefined) fragment.depthTest = depthFunc !== null;
  if (typeof depthFunc === 'string') fragment.depthFunc = valueOf(depthFunc);
  if (polygonOffset !== undefined) {
    raster[offsetSwitch(raster)] = polygonOffset !== null;
    [raster.polygonOffsetFactor, raster.polygonOffsetUnits] = (polygonOffset ?? [0, 0]).map(Math.fround);
  }
  return { ...draw, raster, fragment };
}

/** Cuts the draw down to the square that has a pixel, in a grid of squares of that `side`. */
export function withinSquare(draw: DrawDescription, pixel: readonly [number, number], side: number): DrawDescription {
  const { raster } = draw;
  const [left, bottom] = pixel.map((place) => place - (place % side));
  const box = raster.scissorTest ? raster.scissor : { x: left, y: bottom, width: side, height: side };
  const [x, y] = [Math.max(left, box.x), Math.max(bottom, box.y)];
  const width = Math.max(Math.min(left + side, box.x + box.width) - x, 0);
  const height = Math.max(Math.min(bottom + side, box.y + box.height) - y, 0);
  return { ...draw, raster: { ...raster, scissorTest: true, scissor: { x, y, width, height } } };
}

export function targetInfo({ width, height, samples, colors, depth, stencil }: RenderTarget): TargetInfo {
  return {
    width,
    height,
    samples,
    colors: colors.map((attachment) => attachment?.image.format.name ?? null),
    depth: depth?.image.format.name ?? null,
    stencil: stencil?.image.format.name ?? null,
  };
}
