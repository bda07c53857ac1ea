// The special floats that the scenes of this family are fed, and the shader that gives each pixel three of them.
import { bindImage, bindTarget } from '../../kit/images.ts';
import { DIALECTS, type GL, useProgram } from '../../kit/program.ts';

/** The bits of three NaNs. */
export type NaNs = readonly [number, number, number];

/** Draws, and reads its results back. `values` are from `specialFloats`. */
export type Experiment = (gl: GL, values: Float32Array) => void;
export type Experiments = Record<string, Experiment>;

/** A bias of -63.5 brings the level of detail of a NaN back among the levels. */
const NUMBERS = [0, -0, Infinity, -Infinity, 1, -1, 0.37, -2.5, 100, -63.5, 3e38, 1e-40, 2 ** 31];

export const VALUE_COUNT = 16;
/** One pixel for each three values. */
export const SIDE = 64;

export function specialFloats(nans: NaNs): Float32Array {
  const values = Float32Array.of(...NUMBERS, ...nans);
  new Uint32Array(values.buffer).set(nans, NUMBERS.length);
  return values;
}

/** `count` of the values in a changing order. They are copied as bits, since a JavaScript number may lose a NaN's. */
export function shuffled(values: Float32Array, count: number): Float32Array {
  const words = new Uint32Array(values.buffer);
  const wordAt = (_: unknown, at: number): number => words[(at * 7 + (at >> 4) + (at >> 7)) % VALUE_COUNT];
  return new Float32Array(Uint32Array.from({ length: count }, wordAt).buffer);
}

/** Half floats with the same signs. A NaN keeps the top of its payload, and a number stays finite. */
export function asHalves(values: Float32Array): Uint16Array {
  return Uint16Array.from(new Uint32Array(values.buffer), (word, at) => {
    const top = (word >>> 13) & 0x3ff;
    const size = Number.isNaN(values[at]) ? 0x7c00 | (top || 1) : Number.isFinite(values[at]) ? 0x3800 | top : 0x7c00;
    return ((word >>> 16) & 0x8000) | size;
  });
}

/** Links and uses two shaders of GLSL ES 3.00. */
export function useShaders(gl: GL, vertex: string, fragment: string): WebGLProgram {
  return useProgram(gl, DIALECTS[300].header + vertex, DIALECTS[300].header + fragment);
}

export const COVERING_VERTICES = `void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0, 1);
}`;

/** Covers the target. In `body`, the vectors `a`, `b` and `c` hold the pixel's values; at (0, 0) all are zero. */
export function drawValues(gl: GL, values: Float32Array, declarations: string, body: string): void {
  const program = useShaders(
    gl,
    COVERING_VERTICES,
    `uniform highp sampler2D values;
    ${declarations}
    float value(int at) { return texelFetch(values, ivec2(at % ${VALUE_COUNT}, 0), 0).x; }
    void main() {
      int n = int(gl_FragCoord.y) * ${SIDE} + int(gl_FragCoord.x);
      vec4 a = vec4(value(n), value(n >> 4), value(n >> 8), value(n + (n >> 4) + (n >> 8))), b = a.yzxw, c = a.zxwy;
      ${body}
    }`,
  );
  gl.activeTexture(gl.TEXTURE1);
  bindImage(gl, { format: 'R32F', size: [VALUE_COUNT, 1] });
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, VALUE_COUNT, 1, gl.RED, gl.FLOAT, values);
  gl.activeTexture(gl.TEXTURE0);
  gl.uniform1i(gl.getUniformLocation(program, 'values'), 1);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

/** Binds a framebuffer whose colours are a new texture, and returns the texture. The active unit keeps its own. */
export function bindEmptyTarget(gl: GL, format: string, side = SIDE): WebGLTexture {
  const [before, texture] = [gl.getParameter(gl.TEXTURE_BINDING_2D), gl.createTexture()];
  for (const name of ['EXT_color_buffer_float', 'EXT_float_blend', 'OES_texture_float_linear']) gl.getExtension(name);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 2, gl[format as 'RGBA8'], side, side);
  gl.bindTexture(gl.TEXTURE_2D, before);
  bindTarget(gl, texture, format);
  return texture;
}

/** Runs `draw` with a target for the output `uvec4 bits`, and reads it. */
export function showBits(gl: GL, draw: () => void): void {
  bindEmptyTarget(gl, 'RGBA32UI');
  draw();
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA_INTEGER, gl.UNSIGNED_INT, new Uint32Array(4 * SIDE * SIDE));
}
