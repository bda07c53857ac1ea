// Depth values as the depth test sees them (OpenGL ES 3.0, sections 2.13.1 and 4.1.5).
import { Float4, type Int4, type Pointer } from '../../compiler/wasm/index.ts';
import { DRAW } from '../common/draw-record.ts';

/** From here up a float32 has no fraction bits, and its low bits count whole numbers. */
const ROUNDING_BIAS = 0x800000;

/** EXT_depth_clamp. It comes after polygon offset, and also holds what a shader writes to gl_FragDepth. */
export function clampToDepthRange(z: Float4, draw: Pointer): Float4 {
  const [min, max] = [DRAW.minDepth, DRAW.maxDepth].map((field) => draw.at(field).loadSplat().asFloat4());
  return z.clamp(min, max);
}

/** A window depth as a buffer of 16, 24 or 32 bits stores it. Floats from 0 to 1 are ordered as their bits are. */
export function quantizeDepth(z: Float4, bits: number): Int4 {
  const clamped = z.clamp(0, 1);
  if (bits === 32) return clamped.asInt4();
  const scaled = clamped.mul((1 << bits) - 1);
  if (bits === 16) return scaled.roundSmallToInt();
  // Rounds half to even in two parts, below and above 2^23, which is faster than a conversion that must saturate.
  const below = scaled.min(ROUNDING_BIAS).add(ROUNDING_BIAS).asInt4();
  const above = scaled.max(ROUNDING_BIAS).asInt4();
  return below.add(above).sub(Float4.of(ROUNDING_BIAS).asInt4().shl(1));
}
