// Whether uniforms or varyings fit in a grid of four-component rows, by the algorithm of GLSL ES 1.00, Appendix A,
// section 7. WebGL wants programs that do not fit refused, although nothing here is stored this way.
import type { Variable } from '../tree.ts';
import { leaves } from './interface.ts';

export function fitsInVectors(variables: readonly Variable[], vectors: number): boolean {
  const components = variables.reduce((sum, { type }) => sum + type.components - type.samplers, 0);
  if (components > vectors * 4) return false;

  /** The heights of the items of each width, tallest first. */
  const heights: number[][] = [[], [], [], [], []];
  for (const { type, size } of variables.flatMap((variable) => leaves('', variable.type))) {
    // The specification gives mat2 two whole rows.
    if (type.kind === 'numeric') heights[type.name === 'mat2' ? 4 : type.rows].push(type.columns * size);
  }
  for (const list of heights) list.sort((a, b) => b - a);
  const total = (width: number): number => heights[width].reduce((sum, height) => sum + height, 0);

  const rowsLeft = vectors - total(4) - total(3);
  if (rowsLeft < 0) return false;
  const freeInHalf = [rowsLeft, rowsLeft];
  for (const height of heights[2]) {
    const half = freeInHalf.findIndex((free) => free >= height);
    if (half < 0) return false;
    freeInHalf[half] -= height;
  }
  // The right half fills from the bottom, so the space in the last column joins that beside the three-wide items.
  const [left, right] = freeInHalf;
  const freeInColumn = [left, left, right, right + total(3)];
  for (const height of heights[1]) {
    const tightest = freeInColumn.indexOf(Math.min(...freeInColumn.filter((free) => free >= height)));
    if (tightest < 0) return false;
    freeInColumn[tightest] -= height;
  }
  return true;
}
