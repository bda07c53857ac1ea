// What the WebGL layer hands to the device: a draw or a clear, validated and with every binding resolved.
// Modes, functions, factors and types are GL enums. The device copies what it needs before it returns,
// except that it may keep rectangles, render targets and texture bindings, which are replaced and never changed.
import type { Image, Resource } from '../layouts/resources.ts';

export type Vec4 = readonly [number, number, number, number];

/** In pixels, from the bottom left. */
export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** One attribute location. */
export interface VertexAttribute {
  /** Null when the array is disabled: every vertex then reads `constant`. */
  buffer: Resource | null;
  /** Components, from 1 to 4. */
  size: number;
  type: number;
  normalized: boolean;
  /** Set by `vertexAttribIPointer`. */
  integer: boolean;
  /** In bytes; already worked out for a tightly packed array. */
  stride: number;
  offset: number;
  divisor: number;
  /** The bits of four floats or integers. */
  constant: Uint32Array;
}

export interface IndexSource {
  buffer: Resource;
  type: number;
  /** In bytes. */
  offset: number;
  /** Whether the largest value of the type restarts the primitive, as it does in WebGL 2. */
  restart: boolean;
}

export interface SamplerState {
  minFilter: number;
  magFilter: number;
  wrapS: number;
  wrapT: number;
  wrapR: number;
  minLod: number;
  maxLod: number;
  compareMode: number;
  compareFunc: number;
  maxAnisotropy: number;
}

/** A complete texture as one sampler uniform sees it. */
export interface TextureBinding {
  target: number;
  /** From the base level to the last one in use: six faces for a cube map, otherwise one image. */
  levels: readonly (readonly Image[])[];
  sampler: SamplerState;
  /** WebGL 1: cube maps have seams, and a depth reads as a luminance. */
  legacy?: boolean;
}

export interface BufferRange {
  buffer: Resource;
  offset: number;
  size: number;
}

export interface Attachment {
  image: Image;
  layer: number;
}

export interface RenderTarget {
  width: number;
  height: number;
  samples: number;
  /** By fragment output location; null where nothing is drawn. */
  colors: readonly (Attachment | null)[];
  /** When both are present they are one image. A format's bits that neither names are left alone. */
  depth: Attachment | null;
  stencil: Attachment | null;
}

/** The state of the stages from clipping to coverage. */
export interface RasterState {
  viewport: Rectangle;
  depthNear: number;
  depthFar: number;
  scissorTest: boolean;
  scissor: Rectangle;
  cullEnabled: boolean;
  cullFace: number;
  frontFace: number;
  polygonOffsetFill: boolean;
  polygonOffsetFactor: number;
  polygonOffsetUnits: number;
  lineWidth: number;
  rasterizerDiscard: boolean;
}

export interface StencilFace {
  func: number;
  /** As the user gave it; the device clamps it to the buffer's range. */
  reference: number;
  valueMask: number;
  writeMask: number;
  fail: number;
  depthFail: number;
  depthPass: number;
}

export interface BlendState {
  enabled: boolean;
  equationRgb: number;
  equationAlpha: number;
  sourceRgb: number;
  destinationRgb: number;
  sourceAlpha: number;
  destinationAlpha: number;
  color: Vec4;
}

/** The state of the operations that follow the fragment shader. */
export interface FragmentState {
  alphaToCoverage: boolean;
  sampleCoverage: boolean;
  sampleCoverageValue: number;
  sampleCoverageInvert: boolean;
  stencilTest: boolean;
  stencilFront: StencilFace;
  stencilBack: StencilFace;
  depthTest: boolean;
  depthFunc: number;
  depthMask: boolean;
  blend: BlendState;
  /** Bits 0 to 3 let red, green, blue and alpha be written. */
  colorMask: number;
}

export interface DrawDescription {
  mode: number;
  /** The first vertex, when there are no indices. */
  first: number;
  count: number;
  instanceCount: number;
  /** gl_DrawID; 0 if absent. */
  drawId?: number;
  /** While transform feedback captures: for each of the linker's buffers, the range from the next free byte. It fits. */
  feedback?: readonly BufferRange[] | null;
  indices: IndexSource | null;
  /** By location. Every vertex and instance that the draw names lies inside its buffer. */
  attributes: readonly VertexAttribute[];
  /** The words of the default uniform block, laid out by the linker. */
  uniforms: Uint32Array;
  /** By the linker's block index. */
  uniformBlocks: readonly BufferRange[];
  /** By the linker's sampler slot; null for an incomplete texture, which samples as (0, 0, 0, 1). */
  textures: readonly (TextureBinding | null)[];
  target: RenderTarget;
  raster: RasterState;
  fragment: FragmentState;
}

export interface ClearDescription {
  target: RenderTarget;
  scissor: Rectangle | null;
  /** By draw buffer; null or missing leaves it alone. Floats, or integers for an integer format. */
  colors: readonly (Vec4 | null)[];
  colorMask: number;
  depth: number | null;
  stencil: number | null;
  stencilMask: number;
}
