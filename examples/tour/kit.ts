// The few lines of WebGL that every scene of the tour needs.
import { useProgram } from '../../conformance/suites/kit/program.ts';

export type GL = WebGL2RenderingContext;

export const [RED, YELLOW, GREEN, BLUE] = [
  [0.95, 0.35, 0.3],
  [0.98, 0.8, 0.3],
  [0.35, 0.8, 0.5],
  [0.35, 0.6, 0.98],
];

/** Makes a program of two shaders in GLSL ES 3.00, and uses it. The fragment shader's output is `color`. */
export function shaders(gl: GL, vertex: string, fragment: string): WebGLProgram {
  const header = '#version 300 es\nprecision highp float;\n';
  gl.bindVertexArray(gl.createVertexArray());
  return useProgram(gl, header + vertex, `${header}out vec4 color;\n${fragment}`);
}

/** Passes on `position` and `tint` as they are. */
export function plainShaders(gl: GL): WebGLProgram {
  return shaders(
    gl,
    'in vec4 position;\nin vec4 tint;\nout vec4 vTint;\nvoid main() {\n  gl_Position = position;\n  vTint = tint;\n}',
    'in vec4 vTint;\nvoid main() {\n  color = vTint;\n}',
  );
}

function locationOf(gl: GL, name: string): number {
  return gl.getAttribLocation(gl.getParameter(gl.CURRENT_PROGRAM), name);
}

/** One row for each vertex or, with a divisor of 1, for each instance. */
export function attribute(gl: GL, name: string, rows: number[][], divisor = 0): void {
  const location = locationOf(gl, name);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(rows.flat()), gl.STATIC_DRAW);
  gl.vertexAttribPointer(location, rows[0].length, gl.FLOAT, false, 0, 0);
  gl.vertexAttribDivisor(location, divisor);
  gl.enableVertexAttribArray(location);
}

/** Gives every vertex the same `tint`. */
export function tint(gl: GL, [red, green, blue, alpha = 1]: number[]): void {
  gl.disableVertexAttribArray(locationOf(gl, 'tint'));
  gl.vertexAttrib4f(locationOf(gl, 'tint'), red, green, blue, alpha);
}

export function drawIndexed(gl: GL, mode: number, indices: number[]): void {
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
  gl.drawElements(mode, indices.length, gl.UNSIGNED_SHORT, 0);
}

/** Draws with `plainShaders`. */
export function shape(gl: GL, mode: number, positions: number[][], color: number[]): void {
  attribute(gl, 'position', positions);
  tint(gl, color);
  gl.drawArrays(mode, 0, positions.length);
}

/** The corners of a rectangle, in the order of a fan. */
export function rectangle(left: number, bottom: number, right: number, top: number, z = 0): number[][] {
  return [left, right, right, left].map((x, corner) => [x, corner < 2 ? bottom : top, z]);
}

/** Clears the picture, and then draws it as `count` panels side by side. */
export function panels(gl: GL, count: number, draw: (panel: number) => void): void {
  const width = gl.drawingBufferWidth / count;
  gl.clearColor(0.08, 0.09, 0.12, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  for (let panel = 0; panel < count; panel++) {
    gl.viewport(panel * width, 0, width, gl.drawingBufferHeight);
    draw(panel);
  }
}
