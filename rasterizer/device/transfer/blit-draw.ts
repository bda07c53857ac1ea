// A blit as a draw: two textured triangles. The reference blits in the same way, so the coordinates round alike.
import type { Program, Stage } from '../../compiler/glsl/index.ts';
import type { Corners } from '../../core/descriptions/blit.ts';
import type {
  Attachment,
  DrawDescription,
  Rectangle,
  RenderTarget,
  SamplerState,
  VertexAttribute,
} from '../../core/descriptions/draw.ts';
import { initialFragmentState, initialRasterState } from '../../core/descriptions/initial.ts';
import { GL } from '../../core/formats/enums.ts';
import { isInteger } from '../../core/formats/formats.ts';
import type { Image, Resource } from '../../core/layouts/resources.ts';
import { type Compilation, compile, link } from '../cache/programs.ts';

export interface TexturedRectangle {
  readonly source: Image;
  /** Set to filter between the slices of the source: where, in slices from its front. */
  readonly slice?: number;
  readonly destination: Attachment;
  readonly from: Corners;
  /** Its corners are in increasing order. */
  readonly to: Corners;
  readonly scissor: Rectangle;
  /** `fetch` is for a source and a destination of one size. */
  readonly filter: 'fetch' | 'nearest' | 'linear';
  readonly colorMask: number;
}

/** Each corner has clip x and y, and then three texture coordinates. */
const CORNER_FLOATS = 5;
export const CORNERS_BYTES = 4 * CORNER_FLOATS * 4;

const VERTEX_SHADER = `layout(location = 0) in vec4 position; layout(location = 1) in vec3 corner; out vec3 place;
  void main() { gl_Position = position; place = corner; }`;

const programs = new Map<string, Program>();

export function blitProgram({ source, slice, filter }: TexturedRectangle): Program {
  const prefix = isInteger(source.format) ? 'u' : '';
  const [sampler, coordinate] = slice === undefined ? ['sampler2D', 'place.xy'] : ['sampler3D', 'place'];
  const lookup = filter === 'fetch' ? 'texelFetch(image, ivec2(place), 0)' : `texture(image, ${coordinate})`;
  const text = `uniform highp ${prefix}${sampler} image; in vec3 place; out ${prefix}vec4 color;
    void main() { color = ${lookup}; }`;
  if (!programs.has(text)) {
    const compileBody = (stage: Stage, body: string): Compilation =>
      compile(stage, `#version 300 es\nprecision highp float; precision highp int; ${body}`, { webgl: 2 });
    programs.set(text, link(compileBody('vertex', VERTEX_SHADER), compileBody('fragment', text), {}).program!);
  }
  return programs.get(text)!;
}

/** The vertices of a triangle fan. */
export function blitCorners({ source, slice = 0, destination, from, to, filter }: TexturedRectangle): number[] {
  const toClip = (pixel: number, side: number): number => Math.fround(pixel / side) * 2 - 1;
  const [width, height] = filter === 'fetch' ? [1, 1] : [source.width, source.height];
  const corners = [
    ['x0', 'y0'],
    ['x1', 'y0'],
    ['x1', 'y1'],
    ['x0', 'y1'],
  ] as const;
  return corners.flatMap(([x, y]) => [
    toClip(to[x], destination.image.width),
    toClip(to[y], destination.image.height),
    from[x] / width,
    from[y] / height,
    slice / source.depth,
  ]);
}

function clampedSampler(filter: number): SamplerState {
  const [wrapS, wrapT, wrapR] = Array<number>(3).fill(GL.CLAMP_TO_EDGE);
  const unused = { minLod: -1000, maxLod: 1000, compareMode: GL.NONE, compareFunc: GL.LEQUAL, maxAnisotropy: 1 };
  return { minFilter: filter, magFilter: filter, wrapS, wrapT, wrapR, ...unused };
}

export function targetOf(color: Attachment): RenderTarget {
  return {
    width: color.image.width,
    height: color.image.height,
    samples: 1,
    colors: [color],
    depth: null,
    stencil: null,
  };
}

/** `corners` holds what `blitCorners` gave. */
export function blitDraw(rectangle: TexturedRectangle, corners: Resource): DrawDescription {
  const { source, slice, destination, scissor, filter, colorMask } = rectangle;
  const { width, height } = destination.image;
  const attribute = (size: number, firstFloat: number): VertexAttribute => ({
    buffer: corners,
    size,
    type: GL.FLOAT,
    normalized: false,
    integer: false,
    stride: 4 * CORNER_FLOATS,
    offset: 4 * firstFloat,
    divisor: 0,
    constant: new Uint32Array(4),
  });
  const sampler = clampedSampler(filter === 'linear' ? GL.LINEAR : GL.NEAREST);
  return {
    mode: GL.TRIANGLE_FAN,
    first: 0,
    count: 4,
    instanceCount: 1,
    indices: null,
    attributes: [attribute(2, 0), attribute(3, 2)],
    uniforms: new Uint32Array(blitProgram(rectangle).uniforms.words),
    uniformBlocks: [],
    textures: [{ target: slice === undefined ? GL.TEXTURE_2D : GL.TEXTURE_3D, levels: [[source]], sampler }],
    target: targetOf(destination),
    raster: { ...initialRasterState(width, height), scissorTest: true, scissor },
    fragment: { ...initialFragmentState(), colorMask },
  };
}
