// Affine transforms of the plane.
import { sinCos } from './angles.ts';

/** It takes (x, y) to (ax + cy + e, bx + dy + f). */
export type Affine = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const IDENTITY: Affine = [1, 0, 0, 1, 0, 0];

/** The transform that applies `second` first, as `ctx.transform` appends it. */
export function multiply([a, b, c, d, e, f]: Affine, second: Affine): Affine {
  const [g, h, i, j, k, l] = second;
  return [a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * l + e, b * k + d * l + f];
}

export function isInvertible([a, b, c, d]: Affine): boolean {
  return a * d - b * c !== 0 && Number.isFinite(a * d - b * c);
}

export function invert([a, b, c, d, e, f]: Affine): Affine {
  const det = a * d - b * c;
  return [d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det];
}

export function apply(m: Affine, x: number, y: number): [x: number, y: number] {
  return [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];
}

export function rotation(radians: number): Affine {
  const [sin, cos] = sinCos(radians);
  return [cos, sin, 0 - sin, cos, 0, 0];
}

export function lengthOf(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

/** Whether upright rectangles stay upright. */
export function keepsAxes([a, b, c, d]: Affine): boolean {
  return (b === 0 && c === 0) || (a === 0 && d === 0);
}

/** As Skia takes it: three rows of three. */
export function rowsOf([a, b, c, d, e, f]: Affine): number[] {
  return [a, c, e, b, d, f, 0, 0, 1];
}
