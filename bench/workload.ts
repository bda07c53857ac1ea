// What a workload is, and the few lines of WebGL that all of them need.
import { DIALECTS, useProgram } from '../conformance/suites/kit/program.ts';
import { Random } from '../conformance/suites/kit/random.ts';

/** The width and height of a workload's drawing buffer, unless it has its own `size`. */
export const SIZE = 1024;

export interface Workload {
  name: string;
  description: string;
  /** The side of its drawing buffer, if that is not SIZE. */
  size?: number;
  /** Compiles and uploads, which is not timed, and returns the function that draws one frame. */
  setUp(gl: WebGL2RenderingContext): (() => void) | Promise<() => void>;
}

/** Numbers in [0, 1) that are the same on both sides. */
export function seededRandom(seed: number): () => number {
  const random = new Random(seed);
  return () => random.between(0, 1);
}

/** Links two GLSL ES 3.00 shaders, makes them current, and returns a look-up for their uniforms. */
export function useShaders(
  gl: WebGL2RenderingContext,
  vertex: string,
  fragment: string,
): (name: string) => WebGLUniformLocation | null {
  const { header } = DIALECTS[300];
  const program = useProgram(gl, header + vertex, header + fragment);
  return (name) => gl.getUniformLocation(program, name);
}

/** Uploads interleaved floats, and points one attribute at each run of `sizes`, from `firstLocation` on. */
export function setAttributes(
  gl: WebGL2RenderingContext,
  floats: number[] | Float32Array,
  sizes: number[],
  { firstLocation = 0, divisor = 0 } = {},
): void {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, floats instanceof Float32Array ? floats : new Float32Array(floats), gl.STATIC_DRAW);
  const stride = sizes.reduce((sum, size) => sum + size) * Float32Array.BYTES_PER_ELEMENT;
  let offset = 0;
  sizes.forEach((size, index) => {
    gl.enableVertexAttribArray(firstLocation + index);
    gl.vertexAttribPointer(firstLocation + index, size, gl.FLOAT, false, stride, offset);
    gl.vertexAttribDivisor(firstLocation + index, divisor);
    offset += size * Float32Array.BYTES_PER_ELEMENT;
  });
}

export function setIndices(gl: WebGL2RenderingContext, indices: Uint16Array | Uint32Array): void {
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
}

export function clear(gl: WebGL2RenderingContext): void {
  gl.clearColor(0.08, 0.09, 0.12, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
}

/** The frame of a workload that is one draw without indices. */
export function clearAndDraw(gl: WebGL2RenderingContext, mode: number, count: number): () => void {
  return () => {
    clear(gl);
    gl.drawArrays(mode, 0, count);
  };
}

export function blendOver(gl: WebGL2RenderingContext): void {
  gl.enable(gl.BLEND);
  gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
}

export const TEXTURE_SHADER = `uniform sampler2D picture;
  in vec2 uv;
  out vec4 result;
  void main() { result = texture(picture, uv); }`;

/** The corners of a square from -1 to 1, as two triangles. */
export const SQUARE = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];

/** A pair of shaders for vertices that come with their position and colour. */
export const VERTEX_COLOR_SHADERS = [
  `layout(location = 0) in vec3 position;
  layout(location = 1) in vec3 color;
  out vec3 tint;
  void main() {
    tint = color;
    gl_Position = vec4(position, 1.0);
  }`,
  `in vec3 tint;
  out vec4 result;
  void main() { result = vec4(tint, 1.0); }`,
] as const;
