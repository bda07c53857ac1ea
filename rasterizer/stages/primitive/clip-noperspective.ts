// The `noperspective` varyings of a vertex that clipping makes. They are linear in the window, not in clip coordinates,
// so they need a fraction of their own (NV_shader_noperspective_interpolation).
import { VERTEX } from '../../core/layouts/records.ts';

const { abs, fround } = Math;
const CLIP = VERTEX.clip >> 2;

/** Stands for a w of 0, so that value * w survives in a vertex that a later plane cuts off. */
const SMALLEST_W = 1e-20;

/** Whether llvmpipe's weight for one end of an edge is the true one, but for rounding. */
const isNear = (measured: number, exact: number): boolean => abs(measured - exact) <= abs(exact) / 1024;

const wOf = (f32: Float32Array, vertex: number): number => f32[vertex + CLIP + 3] || SMALLEST_W;

/** llvmpipe measures along x, or else along y. That fails for an edge that is nearly upright in the window. */
function measuredFraction(f32: Float32Array, vertex: number, from: number, to: number, t: number): number {
  const axis = f32[from + CLIP] !== f32[to + CLIP] ? 0 : 1;
  if (f32[from + CLIP + axis] === f32[to + CLIP + axis]) return t;
  const start = fround(f32[from + CLIP + axis] / f32[from + CLIP + 3]);
  const end = fround(f32[to + CLIP + axis] / f32[to + CLIP + 3]);
  const between = fround(f32[vertex + CLIP + axis] / f32[vertex + CLIP + 3]);
  return fround(fround(between - start) / fround(end - start));
}

/** Fills words `first` to `past` of a vertex that lies the fraction `t` of the way along an edge in clip coordinates. */
export function interpolateInWindow(
  f32: Float32Array,
  vertex: number,
  from: number,
  to: number,
  t: number,
  first: number,
  past: number,
): void {
  const fromWeight = ((1 - t) * wOf(f32, from)) / wOf(f32, vertex);
  const toWeight = (t * wOf(f32, to)) / wOf(f32, vertex);
  const measured = measuredFraction(f32, vertex, from, to, t);
  const isSound = isNear(measured, toWeight) && isNear(1 - measured, fromWeight);
  for (let i = first; i < past; i++) {
    f32[vertex + i] = isSound
      ? f32[from + i] + fround(measured * fround(f32[to + i] - f32[from + i]))
      : fromWeight * f32[from + i] + toWeight * f32[to + i];
  }
}
