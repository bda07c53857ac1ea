// Draws shapes given in window coordinates with a stock program, so that a case need only state its subject.

import { setAttribute, type Attribute } from './attributes.ts';
import { submit, type DrawCall, type Mode } from './draw-call.ts';
import { DIALECTS, LOCATIONS, useProgram, type GL } from './program.ts';
import { withState, type Color, type Rectangle, type State } from './state.ts';

/** Lists of numbers, or the same as text: `'4,4 28,6,0.25'` is `[[4, 4], [28, 6, 0.25]]`. */
export type Points = string | number[][];

export function parsePoints(points: Points): number[][] {
  if (typeof points !== 'string') return points;
  return points
    .trim()
    .split(/\s+/)
    .map((point) => point.split(',').map(Number));
}

/** A colour from 0xRRGGBBAA. Whole 255ths lie far from where conversion to 8 bits could round either way. */
export function rgba(hex: number): Color {
  return [24, 16, 8, 0].map((shift) => ((hex >>> shift) & 255) / 255) as Color;
}

export const RED = rgba(0xe6402eff);
export const GREEN = rgba(0x35c759ff);
export const BLUE = rgba(0x3371f2ff);
export const YELLOW = rgba(0xf7d038ff);
export const WHITE = rgba(0xffffffff);
export const BACKGROUND = rgba(0x14171fff);
/** Its length is prime, so that it does not fall in step with the vertices of lines, triangles or quads. */
const PALETTE = [RED, GREEN, BLUE, YELLOW, rgba(0xc04be0ff), rgba(0x2fd6d9ff), rgba(0xff8f26ff)];

export function paletteColor(index: number): Color {
  return PALETTE[index % PALETTE.length];
}

/** Clip coordinates for a vertex given as window x and y, then optionally window depth and clip w. */
export function toClip([x, y, depth = 0.5, w = 1]: number[], width: number, height: number): number[] {
  return [((2 * x) / width - 1) * w, ((2 * y) / height - 1) * w, (2 * depth - 1) * w, w];
}

/** The corners of a rectangle as a triangle strip. */
export function corners([x, y, width, height]: Rectangle, depth = 0.5): number[][] {
  return [0, 1, 2, 3].map((corner) => [x + (corner & 1) * width, y + (corner >> 1) * height, depth]);
}

export interface Style extends State, Partial<Omit<DrawCall, 'mode'>> {
  /** The vertices are clip coordinates. */
  clip?: boolean;
  /** One colour for the whole draw. Otherwise the vertices take `colors`, or else the palette in turn. */
  color?: Color;
  colors?: number[][];
  /** Shows the colour of the provoking vertex. */
  flat?: boolean;
  uv?: Points;
  /** The point size, or one for each vertex. */
  size?: number | number[];
  /** Replaces stock attributes or adds more, by location. */
  attributes?: Record<number, Attribute>;
  /** Declarations for the vertex shader. */
  inputs?: string;
  /** Statements that end the vertex shader. They may change `color` and `gl_Position`. */
  vertex?: string;
  /** Statements that end the fragment shader. They may change `color`, and read `vUv` and the sampler `image`. */
  fragment?: string;
  /** The type of `image`, where it is not `sampler2D`. */
  sampler?: string;
  /** The type of `color`, for an integer buffer. */
  output?: 'vec4' | 'ivec4' | 'uvec4';
}

export interface Painter {
  gl: GL;
  draw(mode: Mode, vertices: Points, style?: Style): void;
  /** Draws a rectangle over which `vUv` runs from 0 to 1. */
  rectangle(box: Rectangle, style?: Style, depth?: number): void;
  /** The same over the whole window. */
  fill(style?: Style, depth?: number): void;
}

function stockShaders({
  color,
  flat = color !== undefined,
  inputs = '',
  vertex = '',
  fragment = '',
  sampler = 'sampler2D',
  output = 'vec4',
}: Style): [string, string] {
  const varyings = (direction: string): string =>
    `${flat ? 'flat ' : ''}${direction} vec4 vColor; ${direction} vec2 vUv;`;
  return [
    `${DIALECTS[300].header}in vec4 position, tint; in vec2 uv; in float size; ${inputs}
    ${varyings('out')}
    void main() {
      vec4 color = tint;
      gl_Position = position;
      gl_PointSize = size;
      vUv = uv;
      ${vertex}
      vColor = color;
    }`,
    `${DIALECTS[300].header}uniform highp ${sampler} image; out ${output} color;
    ${varyings('in')}
    void main() {
      color = ${output === 'vec4' ? 'vColor' : `${output}(0)`};
      ${fragment}
    }`,
  ];
}

export function createPainter(gl: GL): Painter {
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const programs = new Map<string, WebGLProgram>();

  function draw(mode: Mode, vertices: Points, style: Style = {}): void {
    const shaders = stockShaders(style);
    const key = shaders.join();
    if (programs.has(key)) gl.useProgram(programs.get(key)!);
    else programs.set(key, useProgram(gl, ...shaders));

    const points = parsePoints(vertices);
    const { clip, color, colors, uv, size = 1, indices } = style;
    const attributes: Record<number, Attribute> = {
      [LOCATIONS.position]: { values: clip ? points : points.map((point) => toClip(point, width, height)) },
      [LOCATIONS.tint]:
        color !== undefined ? { constant: color } : { values: colors ?? points.map((_, at) => paletteColor(at)) },
      [LOCATIONS.uv]: uv === undefined ? { constant: [0] } : { values: parsePoints(uv) },
      [LOCATIONS.size]: typeof size === 'number' ? { constant: [size] } : { values: size.map((one) => [one]) },
      ...style.attributes,
    };
    for (const [location, attribute] of Object.entries(attributes)) setAttribute(gl, Number(location), attribute);

    const { first = 0, count = (indices ?? points).length - first } = style;
    const plain = indices === undefined ? 'drawArrays' : 'drawElements';
    const method = style.method ?? (style.instances === undefined ? plain : `${plain}Instanced`);
    withState(gl, style, () => submit(gl, { ...style, method, mode, first, count }));
  }

  const rectangle: Painter['rectangle'] = (box, style, depth) =>
    draw('TRIANGLE_STRIP', corners(box, depth), { uv: '0,0 1,0 0,1 1,1', ...style });

  return { gl, draw, rectangle, fill: (style, depth) => rectangle([0, 0, width, height], style, depth) };
}
