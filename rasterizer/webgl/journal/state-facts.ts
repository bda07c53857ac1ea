// The state of a draw, a clear or a blit as facts. State that is switched off has no facts but that.
import type { BlitDescription } from '../../core/descriptions/blit.ts';
import type { Fact } from '../../core/descriptions/commands.ts';
import type { ClearDescription, DrawDescription, SamplerState, StencilFace } from '../../core/descriptions/draw.ts';
import type { ShaderValue } from '../../core/descriptions/shader-run.ts';
import type { DrawState } from '../../core/descriptions/trace.ts';
import { GL } from '../../core/formats/enums.ts';
import { nameOf, sides, stateOf } from '../../device/trace/state.ts';

export type Facts = Record<string, Fact>;

/** Adding 0 turns -0 into 0, as JSON does. */
function partOf(part: number | boolean): number | boolean | string {
  return typeof part === 'boolean' ? part : Number.isFinite(part) ? part + 0 : String(part);
}

export const factOf = (value: ShaderValue | readonly number[]): Fact =>
  typeof value === 'object' ? value.map(partOf) : partOf(value);

const floats = (...values: number[]): Fact => factOf(values.map(Math.fround));

function stencilFacts(
  face: string,
  { func, reference, valueMask, writeMask, fail, depthFail, depthPass }: StencilFace,
): Facts {
  return {
    [`stencilFunc${face}`]: [nameOf(func), reference, valueMask & 0xff],
    [`stencilOp${face}`]: [fail, depthFail, depthPass].map(nameOf),
    [`stencilMask${face}`]: writeMask & 0xff,
  };
}

function bufferFacts({ blend, colorMask }: Pick<DrawState, 'blend' | 'colorMask'>, suffix: string): Facts {
  return {
    [`colorMask${suffix}`]: colorMask || 'none',
    [`blend${suffix}`]: blend !== null,
    ...(blend !== null && {
      [`blendFunc${suffix}`]: [blend.rgb[0], blend.rgb[2], blend.alpha[0], blend.alpha[2]],
      [`blendEquation${suffix}`]: [blend.rgb[1], blend.alpha[1]],
    }),
  };
}

export function drawStateFacts(draw: DrawDescription): Facts {
  const { raster, fragment, target } = draw;
  const state = stateOf(draw, 1);
  const { viewport, scissor, cullFace, frontFace, polygonOffset, rasterizerDiscard, depthFunc, depthMask } = state;
  const buffers = state.drawBuffers?.map((buffer, at) => bufferFacts(buffer, at === 0 ? '' : `[${at}]`));
  return {
    ...{ viewport, scissor, cullFace, frontFace, rasterizerDiscard, depthFunc },
    ...(depthFunc !== null && { depthMask }),
    depthRange: floats(raster.depthNear, raster.depthFar),
    polygonOffset: polygonOffset && floats(...polygonOffset),
    stencilTest: state.stencil !== null,
    ...(state.stencil !== null && {
      ...stencilFacts('', fragment.stencilFront),
      ...stencilFacts(' (back)', fragment.stencilBack),
    }),
    ...Object.assign({}, ...(buffers ?? [bufferFacts(state, '')])),
    ...(state.blend !== null && { blendColor: floats(...fragment.blend.color) }),
    ...(target.samples > 1 && {
      alphaToCoverage: fragment.alphaToCoverage,
      sampleCoverage: fragment.sampleCoverage
        ? [Math.fround(fragment.sampleCoverageValue), fragment.sampleCoverageInvert]
        : null,
    }),
    lineWidth: factOf(Math.fround(raster.lineWidth)),
    clipControl: `${state.clipOrigin ?? 'LOWER_LEFT'}, ${state.clipDepthMode ?? 'NEGATIVE_ONE_TO_ONE'}`,
    clipDistances: raster.clipDistances,
    depthClamp: raster.depthClamp,
    polygonMode: state.polygonMode ?? 'FILL',
    polygonOffsetClamp: factOf(Math.fround(raster.polygonOffsetClamp)),
  };
}

export function clearFacts({ scissor, colors, colorMasks, depth, stencil, stencilMask }: ClearDescription): Facts {
  const facts: Facts = {
    scissor: scissor && sides(scissor),
    clearDepth: depth === null ? null : factOf(Math.fround(depth)),
    clearStencil: stencil === null ? null : stencil & stencilMask & 0xff,
    clearColor: null,
  };
  colors.forEach((color, at) => {
    if (color === null) return;
    const suffix = at === 0 ? '' : `[${at}]`;
    facts[`clearColor${suffix}`] = factOf(color.map((part) => (Number.isInteger(part) ? part : Math.fround(part))));
    facts[`colorMask${suffix}`] =
      [...'RGBA'].filter((_, bit) => (colorMasks[at] & (1 << bit)) !== 0).join('') || 'none';
  });
  return facts;
}

export function blitFacts({ from, to, scissor, linear, aspect }: BlitDescription): Facts {
  const [source, destination] = [from, to].map(({ x0, y0, x1, y1 }) => [x0, y0, x1, y1]);
  return {
    source,
    destination,
    scissor: scissor && sides(scissor),
    filter: linear ? 'LINEAR' : 'NEAREST',
    mask: aspect,
  };
}

export function samplerFacts(sampler: SamplerState, target: number): Facts {
  const { minFilter, magFilter, wrapS, wrapT, wrapR, minLod, maxLod, compareMode, compareFunc, maxAnisotropy } =
    sampler;
  return {
    minFilter: nameOf(minFilter),
    magFilter: nameOf(magFilter),
    wrap: [wrapS, wrapT, ...(target === GL.TEXTURE_3D ? [wrapR] : [])].map(nameOf),
    lodRange: floats(minLod, maxLod),
    compareFunc: compareMode === GL.NONE ? null : nameOf(compareFunc),
    anisotropy: factOf(Math.fround(maxAnisotropy)),
  };
}
