// Interpolation: the depth, 1/w and varyings of a quad's fragments (OpenGL ES 3.0, sections 3.4 to 3.6).
//
// A plane is evaluated as fused(slopeY, y, fused(slopeX, x, origin)), where `fused` rounds a multiply and an add as one.
import type { InterpolationPlace } from '../../compiler/index.ts';
import { Float4, type Int, type Int4, type Vector } from '../../compiler/wasm/index.ts';
import { CENTRE, earlyShift, type SampleOffset } from '../../core/formats/samples.ts';
import { PRIMITIVE, VERTEX } from '../../core/layouts/records.ts';
import { laneXs, laneYs, type Quad, type SampledQuad } from '../common/quad.ts';
import { centroidOffsets, offsetsOfSample } from '../output/multisample.ts';
import type { TileBounds } from '../raster/coverage.ts';
import type { StoredPlanes } from './plane-record.ts';
import { INVERSE_W, type Planes, type PrimitiveSetup, Z } from './planes.ts';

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

/** The plane is the same in all lanes. A point's values have no slopes. */
function evaluate({ kind }: PrimitiveSetup, { slopeX, slopeY, origin }: Planes, [x, y]: readonly Float4[]): Float4 {
  return kind === 'point' ? origin : slopeY.fusedMulAdd(y, slopeX.fusedMulAdd(x, origin));
}

/** With any polygon offset, and not yet clamped. */
function depthAt(setup: PrimitiveSetup, plane: Planes, place: readonly Float4[]): Float4 {
  const z = evaluate(setup, plane, place);
  return setup.kind === 'triangle' ? z.add(setup.primitive.at(PRIMITIVE.depthOffset).loadSplat().asFloat4()) : z;
}

/** Window z at one place in each pixel. */
export function interpolateDepth(setup: PrimitiveSetup, plane: Planes, quad: Quad, offset: SampleOffset): Float4 {
  return depthAt(setup, plane, placeOf(setup, quad, offset));
}

/** A triangle's depth for one place in each of the four corner pixels of its bounds. */
export function depthAtCorners(
  setup: PrimitiveSetup,
  plane: Planes,
  { left, bottom, right, top }: TileBounds,
  offset: SampleOffset,
): Float4 {
  const lanes = (first: Int, past: Int, order: number[], fraction: number): Float4 =>
    first.splat().shuffle(order, past.sub(1).splat()).toFloat().add(fraction);
  const [x, y] = positionInPixel(setup, offset);
  return depthAt(setup, plane, [lanes(left, right, [0, 4, 1, 5], x), lanes(bottom, top, [0, 1, 4, 5], y)]);
}

/** What the shader of one quad can ask for. Only what it does ask for is built. */
export class FragmentInputs {
  private readonly centre: readonly Float4[];

  constructor(
    private readonly setup: PrimitiveSetup,
    private readonly planes: StoredPlanes,
    private readonly quad: SampledQuad,
  ) {
    this.centre = placeOf(setup, quad, CENTRE);
  }

  depth(offset: SampleOffset): Float4 {
    return interpolateDepth(this.setup, this.planes.window(Z), this.quad, offset);
  }

  inverseW(place = this.centre): Float4 {
    return evaluate(this.setup, this.planes.window(INVERSE_W), place);
  }

  /** One scalar, taken where its qualifiers say. `sample` is the one that is being shaded. */
  varying(index: number, sample: Int4): Vector {
    const at = this.planes.varyings.sampling.at(index) ?? 'centre';
    if (this.setup.samples > 1 && at !== 'centre') return this.varyingAt(index, { at, sample });
    return this.valueAt(index, this.centre, this.centre);
  }

  varyingAt(index: number, request: InterpolationPlace): Vector {
    const place = this.offsetsOf(request).map((offset, axis) => this.centre[axis].add(offset));
    // llvmpipe divides by the centre's 1/w everywhere. Only a centroid has no exact place that this could miss.
    return this.valueAt(index, place, request.at === 'centroid' ? this.centre : place);
  }

  /** gl_PointCoord runs from (0, 0) at the sprite's top left to (1, 1) at its bottom right, and is 0 for other primitives. */
  pointCoord(axis: number): Float4 {
    if (this.setup.kind !== 'point') return Float4.of(0);
    const { slope, origin, w } = this.planes.sprite(axis);
    return slope.fusedMulAdd((axis === 0 ? laneXs(this.quad.x) : laneYs(this.quad.y)).toFloat(), origin).mul(w);
  }

  /**
   * A smooth varying is not linear in the window, but varying/w and 1/w are, so it is their quotient. A noperspective one
   * is linear itself.
   */
  private valueAt(index: number, place: readonly Float4[], placeOfDivisor: readonly Float4[]): Vector {
    const { setup, planes } = this;
    const { smooth, sampling } = planes.varyings;
    if (index >= sampling.length)
      return setup.primitive
        .at(PRIMITIVE.provoking)
        .follow()
        .at(VERTEX.size + 4 * index)
        .loadSplat();
    const value = evaluate(setup, planes.varying(index), place);
    return index < smooth && setup.kind !== 'point' ? value.mul(this.inverseW(placeOfDivisor).reciprocal()) : value;
  }

  /** From the centre of each lane's pixel. */
  private offsetsOf(place: InterpolationPlace): readonly Float4[] {
    if (place.at === 'offset') return place.offset;
    return place.at === 'sample' ? offsetsOfSample(place.sample, this.setup.samples) : centroidOffsets(this.quad.masks);
  }
}
