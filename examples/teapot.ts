// Martin Newell's Utah teapot, lit and depth-tested.

import { drawLitMesh } from '../conformance/suites/kit/lit-mesh.ts';
import { teapot } from '../conformance/suites/kit/mesh.ts';

export const size = [640, 400];

export default function draw(gl: WebGL2RenderingContext): void {
  drawLitMesh(gl, teapot(), { eye: [0.45, 0.95, 2], target: [0.02, 0.2, 0], spread: 0.18 }, [0.85, 0.16, 0.08]);
}
