// Two triangles that pass through each other. On the right a diamond in the stencil buffer lets only part of them in.
import { BLUE, type GL, panels, plainShaders, shape, YELLOW } from './kit.ts';

export const size = [384, 192];

export default function draw(gl: GL): void {
  plainShaders(gl);
  panels(gl, 2, (panel) => {
    if (panel === 1) {
      gl.disable(gl.DEPTH_TEST);
      gl.enable(gl.STENCIL_TEST);
      gl.stencilFunc(gl.ALWAYS, 1, 0xff);
      gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
      shape(
        gl,
        gl.TRIANGLE_FAN,
        [
          [0, -0.7],
          [0.7, 0],
          [0, 0.7],
          [-0.7, 0],
        ],
        [0.2, 0.22, 0.3],
      );
      gl.stencilFunc(gl.EQUAL, 1, 0xff);
    }
    gl.enable(gl.DEPTH_TEST);
    shape(
      gl,
      gl.TRIANGLES,
      [
        [-0.85, -0.8, 0.5],
        [0.85, 0, -0.5],
        [-0.85, 0.8, 0.5],
      ],
      BLUE,
    );
    shape(
      gl,
      gl.TRIANGLES,
      [
        [0.85, 0.8, 0.5],
        [-0.85, 0, -0.5],
        [0.85, -0.8, 0.5],
      ],
      YELLOW,
    );
  });
}
