// Chooses between minification and magnification, and the levels to read (OpenGL ES 3.0, sections 3.8.10 and 3.8.11).
import { Float4, Int, Int4, type Pointer } from '../../compiler/wasm/index.ts';
import type { TextureKey } from './key.ts';
import { loadLevel, TEXTURE } from './record.ts';
import type { SampleRequest } from './request.ts';

export interface LevelChoice {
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

/** The squared lengths, in texels, of the steps from the quad's first pixel to its neighbours along x and y. */
function stepsOfQuad(coordinates: readonly Float4[], size: readonly Float4[]): Float4[] {
  const [s, t] = coordinates;
  // The lanes hold du/dx, du/dy, dv/dx and dv/dy.
  const differences = s.shuffle([1, 2, 5, 6], t).sub(s.shuffle([0, 0, 4, 4], t));
  const steps = differences.mul(size[0].shuffle([0, 2], size[1]));
  const squares = steps.mul(steps);
  let lengths = squares.add(squares.shuffle([2, 3, 0, 1]));
  for (const r of coordinates.slice(2)) {
    const deep = r
      .shuffle([1, 2, 1, 2])
      .sub(r.shuffle([0, 0, 0, 0]))
      .mul(size[2]);
    lengths = lengths.add(deep.mul(deep));
  }
  return [lengths.shuffle([0, 0, 0, 0]), lengths.shuffle([1, 1, 1, 1])];
}

function squaredLength(gradient: readonly Float4[], size: readonly Float4[]): Float4 {
  return gradient
    .map((slope, axis) => slope.mul(size[axis]))
    .map((step) => step.mul(step))
    .reduce((sum, square) => sum.add(square));
}

/** The square of the scale factor. Anisotropic filtering goes by the shorter step, and covers the longer with texels. */
function scaleOf(key: TextureKey, record: Pointer, { coordinates, gradients, perQuad }: SampleRequest): Float4 {
  const size = loadLevel(key, record, Int.of(0)).size.map((side) => side.toFloat());
  const [alongX, alongY] =
    gradients?.map((gradient) => squaredLength(gradient, size)) ??
    stepsOfQuad(key.anisotropic ? coordinates.slice(0, 2) : coordinates, size);
  const scale = key.anisotropic ? alongX.min(alongY) : alongX.max(alongY);
  if (gradients === undefined) return scale;
  const finite = scale.and(scale.lt(Infinity));
  return perQuad ? finite.shuffle([0, 0, 0, 0]) : finite;
}

/** The level of detail, lambda, and what follows from it alone. `nearestLevel` may be outside the texture. */
function computeLambda(
  key: TextureKey,
  record: Pointer,
  request: SampleRequest,
): { lambda: Float4; minified: Int4; nearestLevel: Int4 } {
  let lambda = request.level;
  if (lambda === undefined) {
    const scale = scaleOf(key, record, request);
    // A NaN gives a lambda between 64 and 65, past every level. Only a bias can bring its payload into view.
    lambda = approximateLog2(request.bias === undefined ? scale : scale.canonical()).mul(0.5);
    if (request.bias !== undefined) {
      lambda = lambda.add(request.bias);
    } else if (!key.clampsLod && !key.anisotropic && key.mipFilter !== 'linear') {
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

export function chooseLevels(key: TextureKey, record: Pointer, request: SampleRequest): LevelChoice {
  const { lambda, minified, nearestLevel } = computeLambda(key, record, request);
  request.probe?.lambda(lambda);
  const lastLevel = record.at(TEXTURE.lastLevel).loadSplat();
  const inRange = lambda.clamp(0, lastLevel.toFloat());
  const whole = inRange.floor();
  const roundsDown = key.mipFilter === 'linear' || key.anisotropic;
  const level = roundsDown ? whole.wholeToInt() : nearestLevel.max(0).min(lastLevel);
  return {
    minified,
    level,
    nextLevel: level.add(1).min(lastLevel),
    nextWeight: inRange.sub(whole),
  };
}
