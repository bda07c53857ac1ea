// Two triangles that share an edge, in a window of 16 by 8 pixels, enlarged. The dots are the samples.
import { coverage } from '../../rasterizer/pipeline.ts';
import { attribute, BLUE, type GL, panels, RED, shaders, tint } from './kit.ts';

export const size = [384, 192];

/** The shared edge and the level ones pass exactly through samples. */
const TRIANGLES = [
  {
    color: BLUE,
    corners: [
      [1.5, 1.5],
      [10.5, 1.5],
      [5.5, 6.5],
    ],
  },
  {
    color: RED,
    corners: [
      [10.5, 1.5],
      [14.8, 6.5],
      [5.5, 6.5],
    ],
  },
];

const VERTEX = `in vec2 position;
in vec4 tint;
in float size;
out vec4 vTint;
void main() {
  gl_Position = vec4(position / vec2(8, 4) - 1.0, 0, 1);
  gl_PointSize = size;
  vTint = tint;
}`;

export default function draw(gl: GL): void {
  const program = shaders(gl, VERTEX, 'in vec4 vTint;\nvoid main() { color = vTint; }');
  const put = (mode: number, positions: number[][], color: number[], pointSize = 1): void => {
    attribute(gl, 'position', positions);
    tint(gl, color);
    gl.vertexAttrib1f(gl.getAttribLocation(program, 'size'), pointSize);
    gl.drawArrays(mode, 0, positions.length);
  };
  const centre = ([x, y]: number[]): number[] => [x + 0.5, y + 0.5];
  const centres = Array.from({ length: 16 * 8 }, (_, i) => centre([i % 16, Math.floor(i / 16)]));
  panels(gl, 1, () => {
    put(gl.POINTS, centres, [0.14, 0.15, 0.2], 22);
    for (const { corners, color } of TRIANGLES) put(gl.POINTS, coverage(corners).map(centre), color, 22);
    put(gl.POINTS, centres, [0.7, 0.72, 0.8], 4);
    for (const { corners } of TRIANGLES) put(gl.LINE_LOOP, corners, [1, 1, 1]);
  });
}
