// A poster in the plane of a wall. On the left the two fight; on the right polygon offset pulls the poster forward.
import { BLUE, type GL, panels, plainShaders, rectangle, shape, YELLOW } from './kit.ts';

export const size = [384, 192];

/** The wall recedes to the right. Its depth is the same for any two shapes, until it is rounded. */
function onWall([x, y]: number[]): number[] {
  const w = 1.5 + 0.4 * x + 0.03 * y;
  return [x + 0.2, y, 1.02 * w - 0.9, w];
}

export default function draw(gl: GL): void {
  plainShaders(gl);
  gl.enable(gl.DEPTH_TEST);
  panels(gl, 2, (panel) => {
    gl.polygonOffset(-1, -1);
    shape(gl, gl.TRIANGLE_FAN, rectangle(-1.1, -0.95, 1.6, 0.95).map(onWall), BLUE);
    if (panel === 1) gl.enable(gl.POLYGON_OFFSET_FILL);
    shape(gl, gl.TRIANGLE_FAN, rectangle(-0.85, -0.65, 1.1, 0.65).map(onWall), YELLOW);
  });
}
