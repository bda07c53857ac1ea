// What batch cases share. Both sides of a validation run the same batch layer, so a fault in it would cancel out. Each
// case therefore also says, in plain lists of vertices, what it should draw, and how many GL objects that should take.

import {
  Batch,
  Shader,
  VertexBuffer,
  VertexFormat,
  type BatchBuffers,
  type VertexBufferOptions,
} from '../../../../rasterizer/batch/index.ts';
import { DIALECTS, type GL } from '../../kit/program.ts';

/** Arguments for vertexAttribPointer, over tightly packed data. */
export interface RawArray {
  data: ArrayBufferView;
  size: number;
  type: GLenum;
  normalized: boolean;
}

/** A drawArrays call with the plain shader. */
export interface RawDraw {
  mode?: 'POINTS' | 'LINES' | 'LINE_LOOP' | 'LINE_STRIP' | 'TRIANGLES' | 'TRIANGLE_STRIP' | 'TRIANGLE_FAN';
  position: number[][];
  /** A colour for each vertex. */
  tint: number[][] | RawArray;
  /** Added to every position. */
  shift?: number[];
  clockwise?: boolean;
}

/** Changes to the plain shader. `main` may set `place` and `color`. */
export interface Variant {
  declare?: string;
  main?: string;
}

export interface BatchCase extends Variant {
  draw(shader: Shader, gl: GL): unknown;
  raw: RawDraw[];
  /** Calls of bufferData, bufferSubData and texImage2D. */
  uploads: number;
  /** Calls of createVertexArray. 1 by default. */
  vertexArrays?: number;
  /** It reads a GL buffer back or fetches a type that headless-gl's own binding refuses. */
  needsFullWebGL2?: boolean;
}

export type BatchCases = Record<string, BatchCase>;

/** A pixel shows the colour of its primitive's provoking vertex, and back faces are darker. */
export function sources({ declare = '', main = '' }: Variant = {}): { vertex: string; fragment: string } {
  const { header } = DIALECTS[300];
  return {
    vertex: `${header}
      in vec2 position, shift;
      in vec4 tint;
      flat out vec4 vColor;
      ${declare}
      void main() {
        vec2 place = position + shift;
        vec4 color = tint;
        ${main}
        gl_Position = vec4(place, 0.0, 1.0);
        gl_PointSize = 3.0;
        vColor = color;
      }`,
    fragment: `${header}
      flat in vec4 vColor;
      out vec4 color;
      void main() { color = gl_FrontFacing ? vColor : vColor * 0.5; }`,
  };
}

export const POSITION = new VertexFormat({ position: { type: 'f32', size: 2 } });
export const TINT = new VertexFormat({ tint: { type: 'f32', size: 4 } });
const SHIFT = new VertexFormat({ shift: { type: 'f32', size: 2 } });
export const COLORED = new VertexFormat({ position: { type: 'f32', size: 2 }, tint: { type: 'f32', size: 4 } });

/** Twelve corners that zigzag from left to right. In 64ths, so that sums and products of them are exact. */
export const ZIGZAG = Array.from({ length: 12 }, (_, at) => [
  (at * 9 - 52) / 64,
  ((at % 2 === 0 ? 15 : -17) + at) / 64,
]);

/** Twelve colours, no two alike. */
export const COLORS = ZIGZAG.map((_, at) => [((at * 5) % 16) / 16 + 1 / 16, ((at * 3) % 8) / 8, 1 - at / 16, 1]);

export const SHIFTS = [-40, -19, 2, 23, 44].map((y, at) => [at / 32, y / 64]);

export function run(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, at) => first + at);
}

export function zigzag(options?: VertexBufferOptions): VertexBuffer {
  return VertexBuffer.from(COLORED, { position: ZIGZAG, tint: COLORS }, options);
}

export function shifts(): VertexBuffer {
  return VertexBuffer.from(SHIFT, { shift: SHIFTS });
}

/** The zigzag's four triangles, unless `buffers` says otherwise. */
export function triangles(buffers: BatchBuffers = {}): Batch {
  return new Batch('triangles', { ...buffers, vertices: buffers.vertices ?? zigzag() });
}

/** The raw draw of some of the zigzag's corners. */
export function corners(numbers: number[] = run(0, 12), changes: Partial<RawDraw> = {}): RawDraw {
  return { position: numbers.map((at) => ZIGZAG[at]), tint: numbers.map((at) => COLORS[at]), ...changes };
}

export function everywhere(color: number[]): number[][] {
  return ZIGZAG.map(() => color);
}
