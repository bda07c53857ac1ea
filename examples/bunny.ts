// The Stanford bunny, lit and depth-tested. Scanned by Greg Turk and Marc Levoy; Stanford 3D Scanning Repository.

import { drawLitMesh } from '../conformance/suites/kit/lit-mesh.ts';
import { bunny } from '../conformance/suites/kit/mesh.ts';

export const size = [512, 512];

export default function draw(gl: WebGL2RenderingContext): void {
  drawLitMesh(gl, bunny(), { eye: [-0.6, 1.15, 2.6], target: [0.04, 0.42, 0], spread: 0.245 }, [0.92, 0.76, 0.6]);
}
