// One triangle, drawn 24 times by one call. `corner` advances with each vertex, and `place` with each instance.
import { attribute, type GL, panels, shaders } from './kit.ts';

export const size = [384, 192];

const VERTEX = `in vec2 corner;
in vec2 place;
out vec3 vTint;
void main() {
  float turn = float(gl_InstanceID) * 0.26;
  vec2 turned = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * corner;
  gl_Position = vec4(place + turned * vec2(0.1, 0.2), 0, 1);
  vTint = 0.6 + 0.35 * cos(turn + vec3(0, 2, 4));
}`;

export default function draw(gl: GL): void {
  const places = Array.from({ length: 24 }, (_, i) => [(i % 8) * 0.24 - 0.84, Math.floor(i / 8) * 0.6 - 0.6]);
  shaders(gl, VERTEX, 'in vec3 vTint;\nvoid main() { color = vec4(vTint, 1); }');
  attribute(gl, 'corner', [
    [-0.6, -0.8],
    [0.6, -0.8],
    [0, 1],
  ]);
  attribute(gl, 'place', places, 1);
  panels(gl, 1, () => gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, places.length));
}
