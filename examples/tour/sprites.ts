// One point, 150 pixels wide. Red is gl_PointCoord.x and green its y; the right panel turns y over.
// The hole, which `discard` makes, is near (0, 0).
import { type GL, panels, shaders } from './kit.ts';

export const size = [384, 192];

const VERTEX = `void main() {
  gl_Position = vec4(0, 0, 0, 1);
  gl_PointSize = 150.0;
}`;

const FRAGMENT = `uniform bool flip;
void main() {
  vec2 at = vec2(gl_PointCoord.x, flip ? 1.0 - gl_PointCoord.y : gl_PointCoord.y);
  if (distance(at, vec2(0.16)) < 0.1) discard;
  color = vec4(at, 0.6, 1);
}`;

export default function draw(gl: GL): void {
  const program = shaders(gl, VERTEX, FRAGMENT);
  panels(gl, 2, (panel) => {
    gl.uniform1i(gl.getUniformLocation(program, 'flip'), panel);
    gl.drawArrays(gl.POINTS, 0, 1);
  });
}
