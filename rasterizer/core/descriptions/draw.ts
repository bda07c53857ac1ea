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
  /** Whether lookups read the stencil of a depth and stencil texture, and not its depth. */
  readsStencil?: boolean;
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
  /** EXT_clip_control: whether clip y points down the window, and whether the near plane is z = 0 and not z = -w. */
  upperLeftOrigin: boolean;
  zeroToOneDepth: boolean;
  /** EXT_depth_clamp: the near and far planes cut nothing, and depths are held to the depth range. */
  depthClamp: boolean;
  /** Bit n is set if CLIP_DISTANCEn is enabled. */
  clipDistances: number;
  scissorTest: boolean;
  scissor: Rectangle;
  cullEnabled: boolean;
  cullFace: number;
  frontFace: number;
  /** WEBGL_polygon_mode: a triangle is drawn as the lines of its edges. Those have their own switch for the offset. */
  outlineTriangles: boolean;
  polygonOffsetLine: boolean;
  polygonOffsetFill: boolean;
  polygonOffsetFactor: number;
  polygonOffsetUnits: number;
  /** EXT_polygon_offset_clamp: the largest offset if positive, the smallest if negative, and no limit if 0. */
  polygonOffsetClamp: number;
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

/** What OES_draw_buffers_indexed can set for each draw buffer. The blend colour is the same for all. */
export interface DrawBufferState {
  blend: Omit<BlendState, 'color'>;
  /** Bits 0 to 3 let red, green, blue and alpha be written. */
  colorMask: number;
}

/** The state of the operations that follow the fragment shader. It is also the state of draw buffer 0. */
export interface FragmentState extends DrawBufferState {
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
  /** Of draw buffers 1 and up. Null until one buffer is set on its own: so far, all have the state of buffer 0. */
  laterBuffers: DrawBufferState[] | null;
}

export function drawBufferState(fragment: FragmentState, index: number): DrawBufferState {
  return index === 0 || fragment.laterBuffers === null ? fragment : fragment.laterBuffers[index - 1];
}

export function copyDrawBufferState({ blend, colorMask }: DrawBufferState): DrawBufferState {
  return { blend: { ...blend }, colorMask };
}

export interface DrawDescription {
  mode: number;
  /** The first vertex, when there are no indices. */
  first: number;
  count: number;
  instanceCount: number;
  /** gl_DrawID; 0 if absent. */
  drawId?: number;
  /** gl_ViewID_OVR; 0 if absent. Each view is a draw of its own, whose target has that view's layers. */
  viewId?: number;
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
  /** By draw buffer. */
  colorMasks: readonly number[];
  depth: number | null;
  stencil: number | null;
  stencilMask: number;
}
