// Geometry and styles that several groups share.

import { rgba, type Painter, type Style } from '../kit/painter.ts';
import { Random, times } from '../kit/random.ts';
import { bindNoise } from '../kit/texture.ts';

/** Every hit adds the same dim colour, so a pixel hit twice is brighter and a pixel missed is dark. */
export const COUNT_HITS: Style = { color: rgba(0x30486000), blend: { color: ['ONE', 'ONE'] } };

/** Adds each primitive's provoking colour, dimmed, so that none hides another. */
export const SEE_THROUGH: Style = {
  flat: true,
  blend: { color: ['CONSTANT_COLOR', 'ONE'] },
  blendColor: rgba(0x80808000),
};

export const SHOW_FACING = 'color.rgb = gl_FrontFacing ? vec3(0.2, 0.8, 0.4) : vec3(1.0, 0.2, 0.2);';
export const SHOW_DEPTH = 'color.rgb = vec3(gl_FragCoord.z, fract(gl_FragCoord.z * 7.0), 0.4);';
export const SHOW_POINT_COORD = 'color.rg = gl_PointCoord;';
export const SHOW_TEXTURE = 'color = texture(image, vUv);';

/** A triangle that is symmetric in no way, and covers much of the usual window. */
export const TRIANGLE = '5.3,7.1 59.2,14.6 22.7,58.4';

/** Two triangles that pass through each other. */
export const CROSSING = '3,6,0.1 61,20,0.9 8,52,0.2 60,4,0.15 54,60,0.1 4,30,0.85';

/** Nine vertices that make a different figure in each of the seven modes. */
export const FIGURE = '30.2,33.1 5.3,8.4 27.6,4.2 41.4,17.7 59.1,9.3 57.8,38.6 46.3,59.2 24.9,49.8 4.7,55.3';

/** Random vertices within a window, at random depths. */
export function scatter(seed: number, count: number, width = 64, height = width): number[][] {
  const random = new Random(seed);
  return times(count, () => [random.between(0, width), random.between(0, height), random.between(0.05, 0.95)]);
}

/** The centres of a square grid of cells, each with its column and row. */
export function cells<T>(
  across: number,
  pitch: number,
  make: (x: number, y: number, column: number, row: number) => T[],
): T[] {
  return times(across * across, (cell) => {
    const [column, row] = [cell % across, Math.floor(cell / across)];
    return make((column + 0.5) * pitch, (row + 0.5) * pitch, column, row);
  }).flat();
}

/** Points counter-clockwise round a square, `perSide` to a side: every direction, with no trigonometry. */
export function ring(x: number, y: number, radius: number, perSide: number): number[][] {
  return times(4 * perSide, (step) => {
    const along = radius * ((2 * (step % perSide)) / perSide - 1);
    const side = Math.floor(step / perSide);
    return [x + [radius, -along, -radius, along][side], y + [along, radius, -along, -radius][side]];
  });
}

/** A watertight mesh over a square grid whose nodes `place` puts in the window. */
export function gridMesh(across: number, place: (column: number, row: number) => number[]): [number[][], number[]] {
  const nodes = across + 1;
  const indices = cells(across, 1, (_x, _y, column, row) => {
    const [a, b, c, d] = [0, 1, nodes, nodes + 1].map((step) => row * nodes + column + step);
    return (column + row) % 2 === 0 ? [a, b, c, c, b, d] : [a, b, d, a, d, c];
  });
  return [cells(nodes, 1, (_x, _y, column, row) => [place(column, row)]), indices];
}

/** A triangle, a wide line and two points, which between them reach every part of the usual window. */
export function drawEveryKind({ draw }: Painter, style: Style): void {
  draw('TRIANGLES', '1.2,2.3,0.1 62.6,9.4,0.5 20.3,62.8,0.9', style);
  draw('LINES', '2.2,58.3,0.2 61.7,20.1,0.7', { lineWidth: 3, ...style });
  draw('POINTS', '52.3,51.6,0.3 31.2,8.7,0.6', { size: 11, ...style });
}

/** Fills the window with noise in all four channels, a texel to a pixel. */
export function fillWithNoise({ gl, fill }: Painter, seed: number, style: Style = {}): void {
  bindNoise(gl, { width: gl.drawingBufferWidth, height: gl.drawingBufferHeight, seed });
  fill({ fragment: SHOW_TEXTURE, ...style });
}
