// Two triangles, one counter-clockwise and one clockwise: with culling off, with back faces culled, and with front faces.
import { attribute, type GL, panels, shaders } from './kit.ts';

export const size = [576, 192];

export default function draw(gl: GL): void {
  shaders(
    gl,
    'in vec4 position;\nvoid main() { gl_Position = position; }',
    'void main() { color = gl_FrontFacing ? vec4(0.35, 0.8, 0.5, 1) : vec4(0.95, 0.35, 0.3, 1); }',
  );
  const counterClockwise = [
    [-0.8, -0.7],
    [0.6, -0.7],
    [-0.8, 0.7],
  ];
  const clockwise = [
    [0.8, 0.7],
    [0.8, -0.7],
    [-0.6, 0.7],
  ];
  attribute(gl, 'position', [...counterClockwise, ...clockwise]);
  panels(gl, 3, (panel) => {
    if (panel > 0) gl.enable(gl.CULL_FACE);
    gl.cullFace(panel === 2 ? gl.FRONT : gl.BACK);
    gl.drawArrays(gl.TRIANGLES, 0, 6);
  });
}
