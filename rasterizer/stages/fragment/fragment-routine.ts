// The fragment routine: draws one draw's primitives into one tile, in two passes.
//
//   1. for each primitive:   cover -> early stencil and depth tests -> list the quads that are left
//   2. for each listed quad: interpolate -> shade -> late tests -> blend -> write
//
// So a primitive that is hidden, or that slips between the samples, never has its varyings set up. The second pass
// waits until the list holds enough quads, which may be those of many small primitives.
import { fragmentShaderSize, varyingsRead } from '../../compiler/index.ts';
import {
  WAVE_SIZE,
  block,
  countUp,
  encodeRoutine,
  inWaves,
  Int,
  loop,
  Pointer,
  Variable,
  when,
} from '../../compiler/wasm/index.ts';
import { PRIMITIVE, THREAD, TILE_SIZE } from '../../core/layouts/records.ts';
import type { DrawLayout } from '../common/draw-record.ts';
import { QUAD_ENTRY } from '../common/quad.ts';
import { type EncodedRoutine, ThreadMemory } from '../common/shader-resources.ts';
import { boundsInTile, type TileBounds } from '../raster/coverage.ts';
import { type FragmentKey, fragmentOrder } from './key.ts';
import { listQuads } from './list-quads.ts';
import { PlaneRecord } from './plane-record.ts';
import { COUNTS, type FragmentContext } from './sample-tests.ts';
import { shadeQuad } from './shade-quad.ts';

export type { FragmentKey };

const QUADS_IN_TILE = (TILE_SIZE * TILE_SIZE) / 4;
/** The last wave of a list is seldom full, so a list should make several. */
const ENOUGH_QUADS = 4 * WAVE_SIZE;

/** Work is counted in this many instructions, so that a call's fits 32 bits. */
const WORK_UNIT = 16;
/** About what the stages around the shader take for each quad, and what building anything at all takes. */
const STAGES_COST = 64;
const BUILDING_COST = 512;
/** Building for waves takes about as long as running each instruction so many times. */
const RUNS_PER_BUILD = 100_000;

/** The quads that wait for the second pass, and the planes of their primitives. */
class QuadList {
  private readonly planeRecord: PlaneRecord;
  private readonly start: Int;
  private readonly firstPlanes: Int;
  private readonly end: Variable<Int>;
  private readonly nextPlanes: Variable<Int>;

  constructor(private readonly context: FragmentContext) {
    const { drawLayout, key, memory, thread } = context;
    const { varyings } = drawLayout.program;
    const needed = key.probe === null ? varyingsRead(drawLayout.program) : varyings.sampling.keys();
    this.planeRecord = new PlaneRecord(varyings, needed);
    this.start = memory.allocate(thread, QUAD_ENTRY.size * (ENOUGH_QUADS + QUADS_IN_TILE)).address;
    this.firstPlanes = memory.allocate(thread, this.planeRecord.size * ENOUGH_QUADS).address;
    this.end = new Variable(this.start);
    this.nextPlanes = new Variable(this.firstPlanes);
  }

  add(primitive: Pointer, bounds: TileBounds): void {
    const { context, end, nextPlanes } = this;
    const setup = { kind: context.key.kind, samples: context.order.samples, primitive };
    const before = end.value;
    listQuads(context, setup, bounds, end, nextPlanes.value);
    if (!context.order.shades) return;
    when(end.value.ne(before), () => {
      this.planeRecord.store(Pointer.to(nextPlanes.value), setup);
      nextPlanes.value = nextPlanes.value.add(this.planeRecord.size);
    });
  }

  shadeIfDue(isLast: Int): void {
    const { context, start, end } = this;
    if (!context.order.shades) return;
    const enough = context.order.mayWait ? isLast.select(1, ENOUGH_QUADS * QUAD_ENTRY.size) : 1;
    when(end.value.sub(start).ge(enough), () => {
      this.shade();
      end.value = start;
      this.nextPlanes.value = this.firstPlanes;
    });
  }

  private shade(): void {
    const { context, planeRecord, start, end } = this;
    const { key, memory, thread } = context;
    // The list and the planes stay as they are while one entry is shaded, and no load can move ahead of its address.
    const shade = (entry: Int, placeInWave?: Int): void => {
      context.countWork?.(STAGES_COST + fragmentShaderSize(context.drawLayout.program).cost);
      shadeQuad({ ...context, placeInWave }, planeRecord, Pointer.toConstant(entry));
    };
    if (!key.waves) return countUp(start, end.value, QUAD_ENTRY.size, (entry) => shade(entry));
    inWaves(start, end.value, { address: thread.address, reserve: (bytes) => memory.reserve(bytes) }, shade);
  }
}

/**
 * The routine takes the start and end of a list of primitives' addresses, the first pixel and the number of rows of a
 * tile or a band of one, and the address of the thread's memory.
 * It stops at the first primitive of another draw, and returns that place in the list.
 */
export function buildFragmentRoutine(drawLayout: DrawLayout, key: FragmentKey): EncodedRoutine {
  const memory = new ThreadMemory();
  const order = fragmentOrder(drawLayout.program, key);
  const { cost, fitsWaves } = fragmentShaderSize(drawLayout.program);
  const couldUseWaves = fitsWaves && order.shades && !order.shadesEachSample && key.probe === null && !key.waves;
  const bytes = encodeRoutine('fragment', (first, last, tileX, tileY, rows, threadAddress) => {
    const drawAt = (entry: Int): Pointer => Pointer.toConstant(entry).follow().at(PRIMITIVE.draw).follow();
    const draw = drawAt(first);
    const thread = Pointer.to(threadAddress);
    const counts = {
      fragmentsShaded: new Variable(Int.of(0)),
      samplesPassed: new Variable(Int.of(0)),
      work: new Variable(Int.of(0)),
    };
    const addWork = (cost: number): void =>
      void (counts.work.value = counts.work.value.add(Math.ceil(cost / WORK_UNIT)));
    const entry = new Variable(first);
    block((exit) => {
      const quads = new QuadList({
        drawLayout,
        draw,
        thread,
        memory,
        exit,
        key,
        order,
        counts,
        countWork: couldUseWaves ? addWork : undefined,
      });
      loop((repeat) => {
        const primitive = Pointer.toConstant(entry.value).follow();
        const bounds = boundsInTile(primitive, tileX, tileY, rows);
        when(bounds.bottom.lt(bounds.top), () => quads.add(primitive, bounds));
        entry.value = entry.value.add(4);
        const inList = entry.value.lt(last);
        const more = inList.and(drawAt(inList.select(entry.value, first)).address.eq(draw.address));
        quads.shadeIfDue(more.isZero());
        repeat(more);
      });
    });
    for (const name of COUNTS) thread.at(THREAD[name]).store(thread.at(THREAD[name]).loadInt().add(counts[name].value));
    return entry.value;
  });
  const wavesAfter = couldUseWaves ? (RUNS_PER_BUILD * (cost + BUILDING_COST)) / WORK_UNIT : undefined;
  return { bytes, threadBytes: memory.size, wavesAfter };
}
