// Chooses between minification and magnification, and the levels to read (OpenGL ES 3.0, sections 3.8.10 and 3.8.11).
import type { TextureLookup } from '../../shader/environment.ts';
import { Float4, Int, Int4, type Pointer } from '../../wasm/index.ts';
import type { TextureKey } from './key.ts';
import { loadLevel, TEXTURE } from './record.ts';

export interface LevelChoice {
  /** Whether all four lanes are known to choose alike. */
  readonly perQuad: boolean;
  /** A mask. */
  readonly minified: Int4;
  readonly level: Int4;
  /** With a linear filter between levels: the next smaller level, and its share of the result, in [0, 1). */
  readonly nextLevel: Int4;
  readonly nextWeight: Float4;
}

const FRACTION_BITS = 23;
const EXPONENT_BIAS = 127;

/** The exponent of a float that is not negative, or of a NaN. */
function exponentOf(value: Float4): Int4 {
  return value.asInt4().shrUnsigned(FRACTION_BITS).and(0xff).sub(EXPONENT_BIAS);
}

/** Exact at powers of two, and a straight line between them. */
function approximateLog2(value: Float4): Float4 {
  const significand = value.and(Int4.of((1 << FRACTION_BITS) - 1)).or(Float4.of(1));
  return exponentOf(value).sub(1).toFloat().add(significand);
}

/** The square of the scale factor, from the differences between the quad's first pixel and its two neighbours. */
function scaleOfQuad([s, t]: readonly Float4[], [width, height]: readonly Float4[]): Float4 {
  // The lanes hold du/dx, du/dy, dv/dx and dv/dy.
  const differences = s.shuffle([1, 2, 5, 6], t).sub(s.shuffle([0, 0, 4, 4], t));
  const steps = differences.mul(width.shuffle([0, 2], height));
  const squares = steps.mul(steps);
  const lengths = squares.add(squares.shuffle([2, 3, 0, 1]));
  return lengths.shuffle([0, 0, 0, 0]).max(lengths.shuffle([1, 1, 1, 1]));
}

/** The square of the scale factor, from each lane's own gradients. One that is not finite counts as 0. */
function scaleOfGradients(gradients: readonly (readonly Float4[])[], size: readonly Float4[]): Float4 {
  const [alongX, alongY] = gradients.map((gradient) =>
    gradient
      .map((slope, axis) => slope.mul(size[axis]))
      .map((step) => step.mul(step))
      .reduce((sum, square) => sum.add(square)),
  );
  const scale = alongX.max(alongY);
  return scale.and(scale.lt(Infinity));
}

/** A bias that is the constant 0 counts as none. */
function biasOf({ lod }: TextureLookup): Float4 | undefined {
  return lod.kind === 'implicit' && lod.bias?.known !== 0 ? lod.bias : undefined;
}

/** The level of detail, lambda, and what follows from it alone. `nearestLevel` may be outside the texture. */
function measure(
  key: TextureKey,
  record: Pointer,
  lookup: TextureLookup,
): { lambda: Float4; minified: Int4; nearestLevel: Int4 } {
  const { lod, coordinates } = lookup;
  const bias = biasOf(lookup);
  let lambda: Float4;
  if (lod.kind === 'explicit') {
    lambda = lod.level;
  } else {
    const size = loadLevel(record, Int.of(0)).size.map((side) => side.toFloat());
    const scale = lod.kind === 'gradient' ? scaleOfGradients([lod.dx, lod.dy], size) : scaleOfQuad(coordinates, size);
    lambda = approximateLog2(scale).mul(0.5);
    if (bias !== undefined) {
      lambda = lambda.add(bias);
    } else if (!key.clampsLod && key.mipFilter !== 'linear') {
      // With nothing to add or clamp, the reference needs no logarithm, and then rounds halves up.
      return { lambda, minified: scale.gt(1), nearestLevel: exponentOf(scale).add(1).shr(1) };
    }
  }
  if (key.clampsLod) {
    const [low, high] = [TEXTURE.minLod, TEXTURE.maxLod].map((limit) => record.at(limit).loadSplat().asFloat4());
    // Limits in the wrong order are undefined; in the reference the lower one wins.
    lambda = lambda.min(high).max(low);
  }
  return { lambda, minified: lambda.gt(0), nearestLevel: lambda.clamp(0, 0xff).roundSmallToInt() };
}

export function chooseLevels(key: TextureKey, record: Pointer, lookup: TextureLookup): LevelChoice {
  const { lambda, minified, nearestLevel } = measure(key, record, lookup);
  const lastLevel = record.at(TEXTURE.lastLevel).loadSplat();
  const inRange = lambda.clamp(0, lastLevel.toFloat());
  const whole = inRange.floor();
  const level = key.mipFilter === 'linear' ? whole.roundSmallToInt() : nearestLevel.max(0).min(lastLevel);
  return {
    perQuad: lookup.lod.kind === 'implicit' && biasOf(lookup) === undefined,
    minified,
    level,
    nextLevel: level.add(1).min(lastLevel),
    nextWeight: inRange.sub(whole),
  };
}
