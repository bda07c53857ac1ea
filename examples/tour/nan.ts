// A ball with a highlight. On the left, `pow` is given a negative number wherever the ball faces away from the light.
import { attribute, type GL, panels, rectangle, shaders } from './kit.ts';

export const size = [384, 192];

const VERTEX = `in vec3 position;
out vec2 place;
void main() {
  place = position.xy / 0.8;
  gl_Position = vec4(position, 1);
}`;

const FRAGMENT = `in vec2 place;
uniform float least;
void main() {
  if (dot(place, place) > 1.0) discard;
  vec3 normal = vec3(place, sqrt(1.0 - dot(place, place)));
  float facing = dot(normal, vec3(0.72, 0.6, 0.35));
  float highlight = pow(max(facing, least), 7.5);
  color = vec4(vec3(0.35, 0.6, 0.98) * (0.65 + 0.35 * facing) + 0.6 * highlight, 1);
}`;

export default function draw(gl: GL): void {
  const program = shaders(gl, VERTEX, FRAGMENT);
  attribute(gl, 'position', rectangle(-1, -1, 1, 1));
  panels(gl, 2, (panel) => {
    gl.uniform1f(gl.getUniformLocation(program, 'least'), panel === 0 ? -1 : 0);
    gl.drawArrays(gl.TRIANGLE_FAN, 0, 4);
  });
}
