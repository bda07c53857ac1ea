// The setup routines: take primitives four at a time, drop those that cannot be seen, and write records for the others.
import {
  block,
  encodeRoutine,
  Int,
  Int4,
  loop,
  Pointer,
  transpose,
  Variable,
  type Vector,
  when,
} from '../../compiler/wasm/index.ts';
import { GEOMETRY } from '../../core/layouts/geometry.ts';
import { PRIMITIVE, THREAD } from '../../core/layouts/records.ts';
import { loadVertices, Settings4, type Vertex4 } from '../common/geometry-lanes.ts';
import { signedAreas } from '../primitive/cull.ts';
import type { GeometryRoutineName } from '../primitive/geometry-routines.ts';
import { buildClassifyRoutine } from '../vertex/classify.ts';
import { polygonOffset } from './polygon-offset.ts';
import { setUpLine } from './setup-line.ts';
import { setUpPoint } from './setup-point.ts';
import { setUpRectangle } from './setup-rectangle.ts';
import { setUpTriangle } from './setup-triangle.ts';
import { boundsOf, type Shape } from './shape.ts';

type SetUp = (vertices: readonly Vertex4[], settings: Settings4) => Shape;

/** A list of corners, as in geometry-routines.ts. */
interface Corners {
  readonly slots: Int;
  readonly records: Int;
  /** For each instance: the primitives, and the words of their vertices. */
  readonly primitives: Int;
  readonly instanceWords: Int;
}

/** The corners of four primitives, whose numbers count through one instance after another. */
function loadCorners({ slots, records, primitives, instanceWords }: Corners, size: number, numbers: Int4): Vertex4[] {
  // Wasm divides no vectors of integers. These are small enough for floats.
  const quotient = numbers.toFloat().add(0.5).mul(primitives.splat().toFloat().reciprocal());
  const instances = quotient.sub(0.5).roundSmallToInt();
  const offsets = numbers.sub(instances.mul(primitives.splat())).mul(4 * size);
  const shifts = instances.mul(instanceWords.splat());
  const addressOf = (lane: number, corner: number): Int => {
    const slot = Pointer.toConstant(slots)
      .at(offsets.lane(lane))
      .at(4 * corner)
      .loadInt();
    return Pointer.toConstant(records).at(slot.shl(2)).loadInt().add(shifts.lane(lane)).shl(2);
  };
  return Array.from({ length: size }, (_, corner) => loadVertices([0, 1, 2, 3].map((lane) => addressOf(lane, corner))));
}

/** Every lane's record is stored, and the next overwrites it unless it is kept. That needs no branch. */
function storeRecords(
  end: Variable<Int>,
  shape: Shape,
  bounds: Int4[],
  provoking: Vertex4,
  draw: Int,
  kept: Int,
): void {
  const corners = [0, 1, 2, 3].map((i) => shape.corners[i % shape.corners.length]);
  const records = [0, 1, 2, 3].map((lane) => {
    const keptBefore = kept.and((1 << lane) - 1).countOnes();
    return Pointer.to(end.value.add(keptBefore.mul(PRIMITIVE.size)));
  });
  const store = (offset: number, fourWords: readonly Vector[]): void =>
    transpose(fourWords).forEach((words, lane) => records[lane].at(offset).store(words));
  store(
    PRIMITIVE.cornersX,
    corners.map(([x]) => x),
  );
  store(
    PRIMITIVE.cornersY,
    corners.map(([, y]) => y),
  );
  store(PRIMITIVE.bounds, bounds);
  store(
    PRIMITIVE.vertices,
    [...shape.vertices, provoking].map(({ address }) => address),
  );
  store(PRIMITIVE.draw, [draw.splat(), shape.frontFacing, shape.depthOffset, Int4.of(0)]);
  end.value = end.value.add(kept.countOnes().mul(PRIMITIVE.size));
}

/**
 * The routine takes the address of the thread's memory; a list of corners; the numbers of the first primitive and of
 * the one after the last; and the addresses of their draw's record and of the first record to write. It stops at a
 * primitive that must be clipped, returns the number at which it stopped, and reports the rest in the thread's memory.
 */
function buildSetupRoutine(name: string, size: number, setUp: SetUp): Uint8Array<ArrayBuffer> {
  return encodeRoutine(name, (thread, slots, records, primitives, instanceWords, from, to, draw, start) => {
    const settings = new Settings4(thread);
    const [next, end, clipped, culled] = [from, start, Int.of(0), Int.of(0)].map((value) => new Variable(value));
    block((leave) =>
      loop((repeat) => {
        const numbers = next.value.splat().add(Int4.of(0, 1, 2, 3));
        const last = to.sub(1).splat();
        const vertices = loadCorners({ slots, records, primitives, instanceWords }, size, numbers.min(last));
        const outcodes = vertices.map(({ outcode }) => outcode);
        const inside = outcodes.reduce((a, b) => a.or(b)).eq(0);
        const outside = outcodes.reduce((a, b) => a.and(b)).ne(0);
        // From here on, lane n is bit n. Only the lanes before the first that stops the routine are taken.
        const stops = inside.or(outside).andNot(numbers.gt(last)).signBits().xor(0b1111);
        const taken = stops.sub(1).and(stops.xor(0b1111));
        const visible = inside.signBits().and(taken);
        clipped.value = clipped.value.add(taken.xor(visible).countOnes());

        const shape = setUp(vertices, settings);
        const dropped = shape.dropped.signBits().and(visible);
        if (size === 3) culled.value = culled.value.add(dropped.countOnes());
        when(visible.ne(dropped), () => {
          const bounds = boundsOf(shape.corners, settings);
          const hasPixels = bounds[0].lt(bounds[2]).and(bounds[1].lt(bounds[3]));
          const kept = visible.xor(dropped).and(hasPixels.signBits());
          when(kept, () => storeRecords(end, shape, bounds, vertices[size - 1], draw, kept));
        });
        // A branch, so that the processor can start on the next four before it knows what became of these.
        when(stops, () => {
          next.value = next.value.add(taken.countOnes());
          leave();
        });
        next.value = next.value.add(4);
        repeat(next.value.lt(to));
      }),
    );
    const report = Pointer.to(thread).at(THREAD.geometry);
    report.at(GEOMETRY.end).store(end.value);
    report.at(GEOMETRY.clipped).store(clipped.value);
    report.at(GEOMETRY.culled).store(culled.value);
    return next.value;
  });
}

/** For outlines and tools. The routine takes the addresses of the thread's memory and of a triangle's vertices. */
function buildMeasureRoutine(): Uint8Array<ArrayBuffer> {
  return encodeRoutine('measure', (thread, first, second, third) => {
    const [a, b, c] = [first, second, third].map((address) => loadVertices([address, address, address, address]));
    const report = Pointer.to(thread).at(THREAD.geometry);
    report.at(GEOMETRY.area).storeLane(signedAreas(a, b, c)[0], 64, 0);
    report.at(GEOMETRY.polygonOffset).storeLane(polygonOffset(a, b, c, new Settings4(thread)), 32, 0);
  });
}

export const GEOMETRY_BUILDERS: Readonly<Record<GeometryRoutineName, () => Uint8Array<ArrayBuffer>>> = {
  classify: buildClassifyRoutine,
  measure: buildMeasureRoutine,
  point: () => buildSetupRoutine('points', 1, setUpPoint),
  line: () => buildSetupRoutine('lines', 2, setUpLine),
  rectangle: () => buildSetupRoutine('rectangles', 2, setUpRectangle),
  triangle: () => buildSetupRoutine('triangles', 3, setUpTriangle),
  offsetTriangle: () =>
    buildSetupRoutine('triangles', 3, (vertices, settings) => setUpTriangle(vertices, settings, true)),
};
