// Twelve vertices as one strip, on the left, and as two strips with a restart between them, on the right.
import { attribute, BLUE, drawIndexed, GREEN, type GL, panels, RED, shaders, YELLOW } from './kit.ts';

export const size = [384, 192];

const RESTART = 0xffff;

/** A flat varying takes the value of the provoking vertex, so each triangle shows which vertex completed it. */
const VERTEX = `in vec4 position;
in vec4 tint;
flat out vec4 vTint;
void main() {
  gl_Position = position;
  vTint = tint;
}`;

export default function draw(gl: GL): void {
  const positions = [0.8, -0.35].flatMap((top) =>
    [-0.8, 0, 0.8].flatMap((x) => [
      [x, top],
      [x, top - 0.45],
    ]),
  );
  const [upper, lower] = [
    [0, 1, 2, 3, 4, 5],
    [6, 7, 8, 9, 10, 11],
  ];
  shaders(gl, VERTEX, 'flat in vec4 vTint;\nvoid main() { color = vTint; }');
  attribute(gl, 'position', positions);
  attribute(
    gl,
    'tint',
    positions.map((_, i) => (i % 6 < 2 ? RED : [BLUE, GREEN, BLUE, YELLOW][(i % 6) - 2])),
  );
  panels(gl, 2, (panel) => drawIndexed(gl, gl.TRIANGLE_STRIP, [...upper, ...(panel === 0 ? [] : [RESTART]), ...lower]));
}
