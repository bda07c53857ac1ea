// The perspective divide and the viewport transformation (OpenGL ES 3.0, section 2.13).
import type { Float4, Int4 } from '../../compiler/wasm/index.ts';
import type { Settings4 } from '../common/geometry-lanes.ts';

/** Far outside any viewport, and still small enough to snap to a 32-bit integer. */
const MAX_COORDINATE = 1 << 20;

/**
 * Gives window x, y and z, and 1/w, and the lanes in which they exist: they do not for w = 0, for example.
 * Like llvmpipe, it rounds the multiply and the add as one for a shaded vertex, and apart for one made by clipping.
 */
export function toWindow(
  clip: readonly Float4[],
  settings: Settings4,
  madeByClipping: Int4,
): { window: Float4[]; exists: Int4 } {
  const inverseW = clip[3].reciprocal();
  const [x, y, z] = (['X', 'Y', 'Z'] as const).map((axis, i) => {
    const normalized = clip[i].mul(inverseW);
    const [scale, centre] = [settings.float(`scale${axis}`), settings.float(`centre${axis}`)];
    return madeByClipping.select(normalized.mul(scale).add(centre), normalized.fusedMulAdd(scale, centre));
  });
  return { window: [x, y, z, inverseW], exists: x.abs().lt(MAX_COORDINATE).and(y.abs().lt(MAX_COORDINATE)) };
}
