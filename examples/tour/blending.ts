// Three squares of 60% alpha: laid over each other, the same in the opposite order, and added up.
import { BLUE, GREEN, type GL, panels, plainShaders, rectangle, RED, shape } from './kit.ts';

export const size = [576, 192];

const SQUARES = [
  { color: RED, corners: rectangle(-0.8, -0.8, 0.2, 0.2) },
  { color: GREEN, corners: rectangle(-0.2, -0.55, 0.8, 0.45) },
  { color: BLUE, corners: rectangle(-0.5, -0.2, 0.5, 0.8) },
];

export default function draw(gl: GL): void {
  plainShaders(gl);
  gl.enable(gl.BLEND);
  panels(gl, 3, (panel) => {
    gl.blendFuncSeparate(gl.SRC_ALPHA, panel === 2 ? gl.ONE : gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    for (const { color, corners } of panel === 1 ? SQUARES.toReversed() : SQUARES) {
      shape(gl, gl.TRIANGLE_FAN, corners, [...color, 0.6]);
    }
  });
}
