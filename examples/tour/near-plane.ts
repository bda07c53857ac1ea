// A triangle whose red corner comes nearer: inside the clip volume, through the near plane, and behind the eye.
import { mat4, vec4 } from 'gl-matrix';
import { attribute, BLUE, GREEN, type GL, panels, plainShaders, RED } from './kit.ts';

export const size = [576, 192];

const PROJECTION = mat4.perspective(mat4.create(), 1.2, 1, 1, 10);

export default function draw(gl: GL): void {
  plainShaders(gl);
  attribute(gl, 'tint', [RED, GREEN, BLUE]);
  panels(gl, 3, (panel) => {
    const nearest = [-1.1, -0.6, 0.2][panel];
    const inEyeSpace = [
      [0, -0.6, nearest, 1],
      [1.6, 1.2, -3, 1],
      [-1.6, 1.2, -3, 1],
    ] as const;
    attribute(
      gl,
      'position',
      inEyeSpace.map((corner) => [...vec4.transformMat4(vec4.create(), corner, PROJECTION)]),
    );
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  });
}
