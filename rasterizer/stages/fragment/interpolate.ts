// Interpolation: the depth, 1/w and varyings of a quad's fragments (OpenGL ES 3.0, sections 3.4 to 3.6).
//
// A plane is evaluated as fused(slopeY, y, fused(slopeX, x, origin)), where `fused` rounds a multiply and an add as
// one.
import type { InterpolationPlace, Program } from '../../compiler/index.ts';
import { Float4, type Int, type Int4, type Pointer, type Vector } from '../../compiler/wasm/index.ts';
import { CENTRE, earlyShift, type SampleOffset } from '../../core/formats/samples.ts';
import { PRIMITIVE, SUBPIXELS, VERTEX } from '../../core/layouts/records.ts';
import { laneXs, laneYs, type Quad, type SampledQuad } from '../common/quad.ts';
import { centroidOffsets, offsetsOfSample } from '../output/multisample.ts';
import type { TileBounds } from '../raster/coverage.ts';
import { type PrimitiveSetup, type Planes, planesOf, vertexOf, windowCoordinate } from './planes.ts';

const Z = 2;
const INVERSE_W = 3;

function positionInPixel({ samples }: PrimitiveSetup, [x, y]: SampleOffset): SampleOffset {
  return [x + 0.5 - earlyShift(samples), y + 0.5 - earlyShift(samples)];
}

/** Where each lane's planes are evaluated, for one place in its pixel. */
function placeOf(setup: PrimitiveSetup, { x, y }: Quad, offset: SampleOffset): Float4[] {
  return positionInPixel(setup, offset).map((fraction, axis) => {
    const pixel = (axis === 0 ? laneXs(x) : laneYs(y)).toFloat();
    return fraction === 0 ? pixel : pixel.add(fraction);
  });
}

/** `lane` picks one of the four planes. */
function evaluate({ slopeX, slopeY, origin }: Planes, lane: number, [x, y]: readonly Float4[]): Float4 {
  const pick = (four: Float4): Float4 => four.shuffle([lane, lane, lane, lane]);
  return pick(slopeY).fusedMulAdd(y, pick(slopeX).fusedMulAdd(x, pick(origin)));
}

const loadFloats = (vertex: Pointer, offset: number): Float4 => vertex.at(offset).loadVector().asFloat4();

const windowPlanes = (setup: PrimitiveSetup): Planes => planesOf(setup, (vertex) => loadFloats(vertex, VERTEX.window));

/** With any polygon offset, and not yet clamped. */
function depthAt(setup: PrimitiveSetup, place: readonly Float4[]): Float4 {
  const { kind, primitive } = setup;
  if (kind === 'point') return windowCoordinate(vertexOf(primitive, 0), Z);
  const z = evaluate(windowPlanes(setup), Z, place);
  return kind === 'triangle' ? z.add(primitive.at(PRIMITIVE.depthOffset).loadSplat().asFloat4()) : z;
}

/** Window z at one place in each pixel. */
export function interpolateDepth(setup: PrimitiveSetup, quad: Quad, offset: SampleOffset): Float4 {
  return depthAt(setup, placeOf(setup, quad, offset));
}

/** A triangle's depth for one place in each of the four corner pixels of its bounds. */
export function depthAtCorners(
  setup: PrimitiveSetup,
  { left, bottom, right, top }: TileBounds,
  offset: SampleOffset,
): Float4 {
  const lanes = (first: Int, past: Int, order: number[], fraction: number): Float4 =>
    first.splat().shuffle(order, past.sub(1).splat()).toFloat().add(fraction);
  const [x, y] = positionInPixel(setup, offset);
  return depthAt(setup, [lanes(left, right, [0, 4, 1, 5], x), lanes(bottom, top, [0, 1, 4, 5], y)]);
}

export interface FragmentInputs {
  /** At the pixel's centre. */
  readonly inverseW: Float4;
  /** One scalar, taken where its qualifiers say. `sample` is the one that is being shaded. */
  varying(index: number, sample: Int4): Vector;
  varyingAt(index: number, place: InterpolationPlace): Vector;
}

/**
 * A smooth varying is not linear in the window, but varying/w and 1/w are, so it is their quotient. A noperspective one
 * is linear itself.
 */
export function interpolateVaryings({ varyings }: Program, setup: PrimitiveSetup, quad: SampledQuad): FragmentInputs {
  const { kind, samples, primitive } = setup;
  const indices = varyings.sampling.map((_, i) => i);
  const isSmooth = (index: number): boolean => index < varyings.smooth;
  const provoking = primitive.at(PRIMITIVE.provoking).follow();
  const flats = Array.from({ length: varyings.flat }, (_, i) =>
    provoking.at(VERTEX.size + 4 * (indices.length + i)).loadSplat(),
  );

  if (kind === 'point') {
    const vertex = vertexOf(primitive, 0);
    const inverseW = windowCoordinate(vertex, INVERSE_W);
    const values = indices.map((index) => {
      const value = vertex
        .at(VERTEX.size + 4 * index)
        .loadSplat()
        .asFloat4();
      return isSmooth(index) ? value.mul(inverseW).mul(inverseW.reciprocal()) : value;
    });
    const all = [...values, ...flats];
    return { inverseW, varying: (index) => all[index], varyingAt: (index) => all[index] };
  }
  const planesFor = (index: number): Planes =>
    planesOf(setup, (vertex) => {
      const four = loadFloats(vertex, VERTEX.size + 4 * (index & ~3));
      return isSmooth(index) ? four.mul(windowCoordinate(vertex, INVERSE_W)) : four;
    });
  const centre = placeOf(setup, quad, CENTRE);
  const inverseWAt = (place: readonly Float4[]): Float4 => evaluate(windowPlanes(setup), INVERSE_W, place);
  const inverseW = inverseWAt(centre);

  function valueAt(index: number, place: readonly Float4[], divisor: Float4): Vector {
    if (index >= indices.length) return flats[index - indices.length];
    const value = evaluate(planesFor(index), index & 3, place);
    return isSmooth(index) ? value.mul(divisor.reciprocal()) : value;
  }
  function varyingAt(index: number, request: InterpolationPlace): Vector {
    const place = offsetsOf(request, quad, samples).map((offset, axis) => centre[axis].add(offset));
    // llvmpipe divides by the centre's 1/w everywhere. Only a centroid has no exact place that this could miss.
    return valueAt(index, place, request.at === 'centroid' ? inverseW : inverseWAt(place));
  }
  function varying(index: number, sample: Int4): Vector {
    const at = varyings.sampling.at(index) ?? 'centre';
    return samples > 1 && at !== 'centre' ? varyingAt(index, { at, sample }) : valueAt(index, centre, inverseW);
  }
  return { inverseW, varying, varyingAt };
}

/** From the centre of each lane's pixel. */
function offsetsOf(place: InterpolationPlace, quad: SampledQuad, samples: number): readonly Float4[] {
  if (place.at === 'offset') return place.offset;
  return place.at === 'sample' ? offsetsOfSample(place.sample, samples) : centroidOffsets(quad.masks);
}

/** gl_PointCoord runs from (0, 0) at the sprite's top left to (1, 1) at its bottom right, and is 0 for other primitives. */
export function pointCoord({ kind, primitive }: PrimitiveSetup, quad: Quad): Float4[] {
  if (kind !== 'point') return [Float4.of(0), Float4.of(0)];
  const vertex = vertexOf(primitive, 0);
  const inverseW = windowCoordinate(vertex, INVERSE_W);
  const [minX, maxX] = [0, 8].map((corner) => primitive.at(PRIMITIVE.cornersX + corner).loadSplat());
  const perPixel = Float4.of(SUBPIXELS).div(maxX.sub(minX).toFloat());
  // It goes through the same multiplication and division by 1/w as a varying, which shows in its last bit.
  const along = (axis: number, slope: Float4, pixels: Int4): Float4 => {
    const origin = Float4.of(0.5).sub(slope.mul(windowCoordinate(vertex, axis).sub(0.5)));
    return slope.mul(inverseW).fusedMulAdd(pixels.toFloat(), origin.mul(inverseW)).mul(inverseW.reciprocal());
  };
  return [along(0, perPixel, laneXs(quad.x)), along(1, perPixel.neg(), laneYs(quad.y))];
}
