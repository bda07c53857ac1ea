// Interpolation: the depth, 1/w and varyings of a quad's fragments (OpenGL ES 3.0, sections 3.4 to 3.6).
//
// A plane is evaluated as fused(slopeY, y, fused(slopeX, x, origin)), where `fused` rounds a multiply and an add as
// one. Wasm has no such instruction, but doubles give the same bits. The inner step depends on x alone, so it is done
// once for each column of a primitive and kept in a table.
import { PRIMITIVE, type PrimitiveKind, SUBPIXELS, TILE_SIZE, VERTEX } from '../state/records.ts';
import { countUp, type Double2, Float4, type Int, type Pointer, type Vector } from '../wasm/index.ts';
import { type Planes, planesOf, vertexOf, windowCoordinate } from './planes.ts';
import { pairFrom, type Quad } from './quad.ts';
import type { RoutineContext } from './resources.ts';

const Z = 2;
const INVERSE_W = 3;

/** One value's plane, with each number in both lanes. */
type Plane = Record<keyof Planes, Double2>;

function planeInLane({ slopeX, slopeY, origin }: Planes, lane: number): Plane {
  const pick = (four: Float4): Double2 => (lane < 2 ? four.low() : four.high()).shuffle([lane & 1, lane & 1]);
  return { slopeX: pick(slopeX), slopeY: pick(slopeY), origin: pick(origin) };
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
      this.planes.forEach(({ slopeX, origin }, i) => {
        this.entry(x, i).store(slopeX.mul(pairFrom(x)).add(origin).toFloat().low());
      });
    });
  }

  evaluate({ x, y }: Quad): Float4[] {
    return this.planes.map(({ slopeY }, i) => {
      const rise = slopeY.mul(pairFrom(y));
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
  at(quad: Quad): T;
}

const loadFloats = (vertex: Pointer, offset: number): Float4 => vertex.at(offset).loadVector().asFloat4();

function windowPlane(kind: 'line' | 'triangle', primitive: Pointer, axis: number): Plane {
  return planeInLane(
    planesOf(kind, primitive, (vertex) => loadFloats(vertex, VERTEX.window)),
    axis,
  );
}

/** Window z, with any polygon offset, and not yet clamped. */
export function interpolateDepth(
  context: RoutineContext,
  kind: PrimitiveKind,
  primitive: Pointer,
): Interpolated<Float4> {
  if (kind === 'point') return { prepare: () => {}, at: () => windowCoordinate(vertexOf(primitive, 0), Z) };
  const table = new PlaneTable(context, [windowPlane(kind, primitive, Z)]);
  const offset = primitive.at(PRIMITIVE.depthOffset).loadSplat().asFloat4();
  return {
    prepare: (left, right) => table.fill(left, right),
    at: (quad) => (kind === 'triangle' ? table.evaluate(quad)[0].add(offset) : table.evaluate(quad)[0]),
  };
}

export interface FragmentInputs {
  readonly inverseW: Float4;
  readonly varyings: Vector[];
}

/** A varying is not linear in the window, but varying/w and 1/w are, so it is their quotient. */
export function interpolateVaryings(
  context: RoutineContext,
  kind: PrimitiveKind,
  primitive: Pointer,
): Interpolated<FragmentInputs> {
  const { varyings, flags } = context.parts.program;
  const indices = Array.from({ length: varyings.smooth + varyings.centroid }, (_, i) => i);
  const provoking = primitive.at(PRIMITIVE.provoking).follow();
  const flats = Array.from({ length: varyings.flat }, (_, i) =>
    provoking.at(VERTEX.size + 4 * (indices.length + i)).loadSplat(),
  );
  const divide = ([inverseW, ...overW]: Float4[]): FragmentInputs => ({
    inverseW,
    varyings: [...overW.map((value) => value.mul(inverseW.reciprocal())), ...flats],
  });

  if (kind === 'point' || (indices.length === 0 && !flags.readsFragCoord)) {
    const vertex = vertexOf(primitive, 0);
    const inverseW = windowCoordinate(vertex, INVERSE_W);
    const values = indices.map((i) => vertex.at(VERTEX.size + 4 * i).loadSplat());
    return {
      prepare: () => {},
      at: () => divide([inverseW, ...values.map((value) => value.asFloat4().mul(inverseW))]),
    };
  }
  const overW = (index: number): Plane => {
    const fourOverW = (vertex: Pointer): Float4 =>
      loadFloats(vertex, VERTEX.size + 4 * (index & ~3)).mul(windowCoordinate(vertex, INVERSE_W));
    return planeInLane(planesOf(kind, primitive, fourOverW), index & 3);
  };
  const table = new PlaneTable(context, [windowPlane(kind, primitive, INVERSE_W), ...indices.map(overW)]);
  return { prepare: (left, right) => table.fill(left, right), at: (quad) => divide(table.evaluate(quad)) };
}

/** gl_PointCoord runs from (0, 0) at the sprite's top left to (1, 1) at its bottom right, and is 0 for other primitives. */
export function pointCoord(kind: PrimitiveKind, primitive: Pointer, quad: Quad): Float4[] {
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
