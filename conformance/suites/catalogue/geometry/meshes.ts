// Real meshes through the whole pipeline.

import { drawLitMesh } from '../../kit/lit-mesh.ts';
import { bunny, teapot, viewProjection, type Camera, type Mesh } from '../../kit/mesh.ts';
import { WHITE, type Painter, type Style } from '../../kit/painter.ts';
import { group, sized } from '../case.ts';
import { COUNT_HITS, SHOW_FACING } from '../shapes.ts';

const OUTSIDE: Camera = { eye: [-0.7, 1.1, 2.4], target: [0, 0.45, 0], spread: 0.23 };
const ABOVE: Camera = { eye: [0.8, 1.1, 2], target: [0, 0.2, 0], spread: 0.21 };
/** So close that the near plane cuts the mesh open. */
const TOO_CLOSE: Camera = { eye: [-0.1, 0.45, 0.53], target: [0, 0.4, 0], spread: 0.9 };

/** Draws the mesh coloured by its normals. */
function drawMesh(
  { gl, draw }: Painter,
  mesh: Mesh,
  camera: Camera,
  style: Style,
  mode: 'TRIANGLES' | 'LINES' | 'POINTS' = 'TRIANGLES',
): void {
  const matrix = viewProjection(camera, gl.drawingBufferWidth / gl.drawingBufferHeight);
  draw(mode, mesh.positions, {
    clip: true,
    indices: mesh.indices,
    colors: mesh.normals.map((normal) => normal.map((component) => component / 2 + 0.5)),
    vertex: `gl_Position = mat4(${matrix.map((entry) => entry.toExponential(8)).join(', ')}) * position;`,
    ...style,
  });
}

export const meshes = group('meshes', {
  'bunny-lit': sized(200, 200, ({ gl }) => drawLitMesh(gl, bunny(), OUTSIDE, [0.8, 0.7, 0.6])),
  'bunny-smaller-than-its-triangles': sized(32, 32, (painter) =>
    drawMesh(painter, bunny(), OUTSIDE, { depth: 'LESS', cull: 'BACK' }),
  ),
  'bunny-cut-by-the-near-plane': sized(160, 128, (painter) =>
    drawMesh(painter, bunny(), TOO_CLOSE, { depth: 'LESS', fragment: `if (!gl_FrontFacing) ${SHOW_FACING}` }),
  ),
  // A closed surface is entered as often as it is left, so one crack or double hit leaves its mark in the stencil.
  'bunny-is-watertight': sized(200, 200, (painter) =>
    drawMesh(painter, bunny(), OUTSIDE, { ...COUNT_HITS, stencil: { pass: 'INCR_WRAP', back: { pass: 'DECR_WRAP' } } }),
  ),
  'bunny-as-points': sized(128, 128, (painter) =>
    drawMesh(painter, bunny(), OUTSIDE, { indices: undefined, size: 2, depth: 'LESS' }, 'POINTS'),
  ),
  'teapot-with-hidden-lines': sized(256, 200, (painter) => {
    const mesh = teapot();
    const edges = mesh.indices.flatMap((index, at) => [index, mesh.indices[at % 3 === 2 ? at - 2 : at + 1]]);
    drawMesh(painter, mesh, ABOVE, { depth: 'LESS', polygonOffset: [1, 1] });
    drawMesh(painter, mesh, ABOVE, { depth: 'LESS', color: WHITE, indices: edges }, 'LINES');
  }),
});
