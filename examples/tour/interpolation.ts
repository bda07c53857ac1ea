// A chequered floor. On the left each vertex keeps its w; on the right the shader has divided by it, so w is 1.
import { attribute, type GL, panels, rectangle, shaders } from './kit.ts';

export const size = [384, 192];

const VERTEX = `in vec2 uv;
uniform bool divideEarly;
out vec2 vUv;
void main() {
  vec4 position = vec4(1.8 * uv.x - 0.9, 3.0 * uv.y - 0.8, 0, 1.0 + 2.0 * uv.y);
  gl_Position = divideEarly ? position / position.w : position;
  vUv = uv;
}`;

const FRAGMENT = `in vec2 vUv;
void main() {
  vec2 square = floor(vUv * 6.0);
  color = mod(square.x + square.y, 2.0) == 0.0 ? vec4(0.35, 0.6, 0.98, 1) : vec4(0.9, 0.92, 0.96, 1);
}`;

export default function draw(gl: GL): void {
  const program = shaders(gl, VERTEX, FRAGMENT);
  attribute(gl, 'uv', rectangle(0, 0, 1, 1));
  panels(gl, 2, (panel) => {
    gl.uniform1i(gl.getUniformLocation(program, 'divideEarly'), panel);
    gl.drawArrays(gl.TRIANGLE_FAN, 0, 4);
  });
}
