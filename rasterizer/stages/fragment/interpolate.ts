// Interpolation: the depth, 1/w and varyings of a quad's fragments (OpenGL ES 3.0, sections 3.4 to 3.6).
//
// A plane is evaluated as fused(slopeY, y, fused(slopeX, x, origin)), where `fused` rounds a multiply and an add as
// one. Wasm has no such instruction, but doubles give the same bits. The inner step depends on x alone, so it is done
// once for each column of a primitive and kept in a table.
import type { InterpolationPlace } from '../../compiler/index.ts';
import {
  countUp,
  type Double2,
  Float4,
  type Int,
  type Int4,
  type Pointer,
  type Vector,
} from '../../compiler/wasm/index.ts';
import { CENTRE, earlyShift, type SampleOffset } from '../../core/formats/samples.ts';
import { PRIMITIVE, SUBPIXELS, TILE_SIZE, VERTEX } from '../../core/layouts/records.ts';
import { laneXs, laneYs, pairFrom, type Quad, type SampledQuad } from '../common/quad.ts';
import type { RoutineContext } from '../common/shader-resources.ts';
import { centroidOffsets, offsetsOfSample } from '../output/multisample.ts';
import type { TileBounds } from '../raster/coverage.ts';
import { type PrimitiveSetup, type Planes, planesOf, vertexOf, windowCoordinate } from './planes.ts';

const Z = 2;
const INVERSE_W = 3;

/** One value's plane, with each number in both lanes, and what is added to a pixel's numbers to evaluate it there. */
type Plane = Record<keyof Planes, Double2> & { readonly position: SampleOffset };

function positionInPixel({ samples }: PrimitiveSetup, [x, y]: SampleOffset): SampleOffset {
  return [x + 0.5 - earlyShift(samples), y + 0.5 - earlyShift(samples)];
}

function planeInLane({ slopeX, slopeY, origin }: Planes, lane: number, position: SampleOffset): Plane {
  const pick = (four: Float4): Double2 => (lane < 2 ? four.low() : four.high()).shuffle([lane & 1, lane & 1]);
  return { slopeX: pick(slopeX), slopeY: pick(slopeY), origin: pick(origin), position };
}

/** For a place that differs from lane to lane, where no table helps. */
function evaluateAt({ slopeX, slopeY, origin }: Planes, lane: number, x: Float4, y: Float4): Float4 {
  const pick = (four: Float4): Float4 => four.shuffle([lane, lane, lane, lane]);
  return pick(slopeY).fusedMulAdd(y, pick(slopeX).fusedMulAdd(x, pick(origin)));
}

/** Evaluates some planes over a tile. For each pair of columns, its table has two doubles for each plane. */
class PlaneTable {
  private readonly table: Pointer;

  constructor(
    { memory, thread }: RoutineContext,
    private readonly planes: readonly Plane[],
  ) {
    this.table = memory.allocate(thread, TILE_SIZE * 8 * planes.length);
  }

  fill(left: Int, right: Int): void {
    countUp(left.and(~1), right, 2, (x) => {
      this.planes.forEach(({ slopeX, origin, position }, i) => {
        this.entry(x, i).store(slopeX.mul(pairFrom(x, position[0])).add(origin).toFloat().low());
      });
    });
  }

  evaluate({ x, y }: Quad): Float4[] {
    return this.planes.map(({ slopeY, position }, i) => {
      const rise = slopeY.mul(pairFrom(y, position[1]));
      const [left, right] = [0, 8].map((at) => rise.add(this.entry(x, i).at(at).loadSplat(64).asDouble2()).toFloat());
      return left.shuffle([0, 4, 1, 5], right);
    });
  }

  private entry(x: Int, plane: number): Pointer {
    return this.table.at(x.and(TILE_SIZE - 1).mul(8 * this.planes.length)).at(16 * plane);
  }
}

/** Some values of one primitive. Build `prepare` for the columns in question before any `at`. */
export interface Interpolated<T> {
  prepare(left: Int, right: Int): void;
  at(quad: SampledQuad): T;
}

const loadFloats = (vertex: Pointer, offset: number): Float4 => vertex.at(offset).loadVector().asFloat4();

function windowPlane(setup: PrimitiveSetup, axis: number, offset: SampleOffset): Plane {
  return planeInLane(
    planesOf(setup, (vertex) => loadFloats(vertex, VERTEX.window)),
    axis,
    positionInPixel(setup, offset),
  );
}

/** Window z at some places in each pixel, with any polygon offset, and not yet clamped. */
export function interpolateDepth(
  context: RoutineContext,
  setup: PrimitiveSetup,
  offsets: readonly SampleOffset[],
): Interpolated<Float4[]> {
  const { kind, primitive } = setup;
  if (kind === 'point' || offsets.length === 0) {
    return { prepare: () => {}, at: () => offsets.map(() => windowCoordinate(vertexOf(primitive, 0), Z)) };
  }
  const table = new PlaneTable(
    context,
    offsets.map((offset) => windowPlane(setup, Z, offset)),
  );
  const polygonOffset = primitive.at(PRIMITIVE.depthOffset).loadSplat().asFloat4();
  return {
    prepare: (left, right) => table.fill(left, right),
    at: (quad) => table.evaluate(quad).map((z) => (kind === 'triangle' ? z.add(polygonOffset) : z)),
  };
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
  const planes = planesOf(setup, (vertex) => loadFloats(vertex, VERTEX.window));
  const z = evaluateAt(planes, Z, lanes(left, right, [0, 4, 1, 5], x), lanes(bottom, top, [0, 1, 4, 5], y));
  return z.add(setup.primitive.at(PRIMITIVE.depthOffset).loadSplat().asFloat4());
}

export interface FragmentInputs {
  /** At the pixel's centre. */
  readonly inverseW: Float4;
  /** Each scalar, taken where its qualifiers say. `sample` is the one that is being shaded. */
  varyings(sample: Int4): Vector[];
  varyingAt(index: number, place: InterpolationPlace): Vector;
}

/**
 * A smooth varying is not linear in the window, but varying/w and 1/w are, so it is their quotient. A noperspective one
 * is linear itself.
 */
export function interpolateVaryings(context: RoutineContext, setup: PrimitiveSetup): Interpolated<FragmentInputs> {
  const { kind, samples, primitive } = setup;
  const { varyings, flags } = context.drawLayout.program;
  const indices = varyings.sampling.map((_, i) => i);
  const isSmooth = (index: number): boolean => index < varyings.smooth;
  const provoking = primitive.at(PRIMITIVE.provoking).follow();
  const flats = Array.from({ length: varyings.flat }, (_, i) =>
    provoking.at(VERTEX.size + 4 * (indices.length + i)).loadSplat(),
  );

  if (kind === 'point' || (indices.length === 0 && !flags.readsFragCoord)) {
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
    return { prepare: () => {}, at: () => ({ inverseW, varyings: () => all, varyingAt: (index) => all[index] }) };
  }
  const planesFor = (index: number): Planes =>
    planesOf(setup, (vertex) => {
      const four = loadFloats(vertex, VERTEX.size + 4 * (index & ~3));
      return isSmooth(index) ? four.mul(windowCoordinate(vertex, INVERSE_W)) : four;
    });
  const atCentre = indices.filter((index) => samples === 1 || varyings.sampling[index] === 'centre');
  const table = new PlaneTable(context, [
    windowPlane(setup, INVERSE_W, CENTRE),
    ...atCentre.map((index) => planeInLane(planesFor(index), index & 3, positionInPixel(setup, CENTRE))),
  ]);

  function at(quad: SampledQuad): FragmentInputs {
    const [inverseW, ...fromTable] = table.evaluate(quad);
    const varyingAt = (index: number, place: InterpolationPlace): Vector => {
      if (index >= indices.length) return flats[index - indices.length];
      const offsets = offsetsOf(place, quad, samples);
      const [x, y] = [laneXs(quad.x), laneYs(quad.y)].map((pixel, axis) =>
        pixel.toFloat().add(positionInPixel(setup, CENTRE)[axis]).add(offsets[axis]),
      );
      const value = evaluateAt(planesFor(index), index & 3, x, y);
      if (!isSmooth(index)) return value;
      // llvmpipe divides by the centre's 1/w everywhere. Only a centroid has no exact place that this could miss.
      const window = planesOf(setup, (vertex) => loadFloats(vertex, VERTEX.window));
      return value.mul((place.at === 'centroid' ? inverseW : evaluateAt(window, INVERSE_W, x, y)).reciprocal());
    };
    const varying = (index: number, sample: Int4): Vector => {
      const sampling = varyings.sampling[index];
      if (samples > 1 && sampling !== 'centre') return varyingAt(index, { at: sampling, sample });
      const value = fromTable[atCentre.indexOf(index)];
      return isSmooth(index) ? value.mul(inverseW.reciprocal()) : value;
    };
    return { inverseW, varyingAt, varyings: (sample) => [...indices.map((index) => varying(index, sample)), ...flats] };
  }
  return { prepare: (left, right) => table.fill(left, right), at };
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
  const along = (axis: number, slope: Float4, first: Int, lanes: number[]): Float4 => {
    const origin = Float4.of(0.5).sub(slope.mul(windowCoordinate(vertex, axis).sub(0.5)));
    const pair = slope.mul(inverseW).low().mul(pairFrom(first)).add(origin.mul(inverseW).low());
    return pair.toFloat().shuffle(lanes).mul(inverseW.reciprocal());
  };
  return [along(0, perPixel, quad.x, [0, 1, 0, 1]), along(1, perPixel.neg(), quad.y, [0, 0, 1, 1])];
}
