// A grid of 9 by 5 vertices. Its 64 triangles name 192 vertices, and the vertex shader runs for 45.
import { attribute, drawIndexed, type GL, panels, shaders } from './kit.ts';

export const size = [384, 192];

const [COLUMNS, ROWS] = [9, 5];

const VERTEX = `in vec2 cell;
flat out vec3 vTint;
void main() {
  gl_Position = vec4(cell.x * 0.22 - 0.88, cell.y * 0.3 - 0.6 + 0.2 * sin(cell.x), 0, 1);
  vTint = vec3(0.25 + cell.x / 11.0, 0.3 + cell.y / 7.0, 0.95 - cell.x / 14.0);
}`;

export default function draw(gl: GL): void {
  const cells = Array.from({ length: COLUMNS * ROWS }, (_, i) => [i % COLUMNS, Math.floor(i / COLUMNS)]);
  const indices = cells.flatMap(([x, y], i) =>
    x < COLUMNS - 1 && y < ROWS - 1 ? [i + COLUMNS, i, i + 1, i + 1, i + COLUMNS + 1, i + COLUMNS] : [],
  );
  shaders(gl, VERTEX, 'flat in vec3 vTint;\nvoid main() { color = vec4(vTint, 1); }');
  attribute(gl, 'cell', cells);
  panels(gl, 1, () => drawIndexed(gl, gl.TRIANGLES, indices));
}
