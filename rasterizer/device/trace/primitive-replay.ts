// Replays answer "what if": they send a copy of one primitive through the real stages and routines, with other
// state and into a framebuffer that has no attachments. So they change no pixel, and their counts are taken back.
import { compileShader, linkProgram, type Program, type Varyings } from '../../compiler/glsl/index.ts';
import type { DrawDescription, RasterState } from '../../core/descriptions/draw.ts';
import { MAX_DISTANCES } from '../../core/layouts/limits.ts';
import { PRIMITIVE, SUBPIXELS, VERTEX } from '../../core/layouts/records.ts';
import { DeviceLostError } from '../../core/layouts/resources.ts';
import { float32Bits } from '../../core/numbers/small-floats.ts';
import { drawRecordSize, writeDrawRecord } from '../../stages/common/draw-record.ts';
import type { PrimitiveBuffer } from '../../stages/primitive/primitive-buffer.ts';
import { setUpPrimitives } from '../../stages/primitive/primitives.ts';
import type { GeometrySettings } from '../../stages/primitive/settings.ts';
import { fragmentKey } from '../cache/keys.ts';
import { geometrySettings } from '../cache/recent-state.ts';
import type { ProgramRoutines } from '../cache/routine-cache.ts';
import type { TraceHooks } from '../index.ts';
import { ProbeBlock, type ProbeResult } from './probe-block.ts';

/**
 * Its first vector is 1 in a different component at each vertex, so interpolation turns it into the weights. The other
 * two have room for the clip and cull distances.
 */
const WEIGHTS_SOURCES = {
  vertex: 'varying vec4 weights[3]; void main() { gl_Position = weights[0] = vec4(1); }',
  fragment: 'varying highp vec4 weights[3]; void main() { gl_FragColor = weights[0]; }',
};
const WEIGHTS = 4;
/** Enough for three slots, their table, and three of the largest vertex records. */
const SCRATCH_BYTES = 4096;

let weightsProgram: Program | undefined;

function linkWeightsProgram(): Program {
  const [vertex, fragment] = (['vertex', 'fragment'] as const).map(
    (stage) => compileShader(stage, WEIGHTS_SOURCES[stage], { webgl: 1 }).shader!,
  );
  return linkProgram(vertex, fragment).program!;
}

/** Where `withWeights` puts the distances of a program that has these varyings. */
export function afterWeights(varyings: Varyings): Varyings {
  const [clip, cull] = [varyings.clipDistances.count, varyings.cullDistances.count];
  const clipDistances = { offset: WEIGHTS, count: clip };
  return { ...varyings, noperspective: 0, clipDistances, cullDistances: { offset: WEIGHTS + clip, count: cull } };
}

/** The same positions and distances, with the varying of the weights program. */
export function withWeights(vertices: readonly Int32Array[], varyings: Varyings): Int32Array[] {
  const first = VERTEX.size >> 2;
  const moved = afterWeights(varyings);
  return vertices.map((words, corner) => {
    const copy = new Int32Array(first + WEIGHTS + MAX_DISTANCES);
    copy.set(words.subarray(0, first));
    copy[first + corner] = float32Bits(1);
    for (const array of ['clipDistances', 'cullDistances'] as const) {
      const { offset, count } = varyings[array];
      copy.set(words.subarray(first + offset, first + offset + count), first + moved[array].offset);
    }
    return copy;
  });
}

function readOutlines({ start, end, views }: PrimitiveBuffer, corners: number): number[][][] {
  const outlines: number[][][] = [];
  for (let record = start; record < end; record += PRIMITIVE.size >> 2) {
    const corner = (i: number): number[] =>
      [PRIMITIVE.cornersX, PRIMITIVE.cornersY].map((field) => views.i32[record + (field >> 2) + i] / SUBPIXELS + 0.5);
    outlines.push(Array.from({ length: corners }, (_, i) => corner(i)));
  }
  return outlines;
}

export class PrimitiveReplayer {
  readonly probes: ProbeBlock;
  readonly weights: ProgramRoutines;
  /** Of the pieces that the last replay set up, in window coordinates. */
  outlines: number[][][] = [];
  /** The routines whose shader logs its steps, if there are any. */
  logged: ProgramRoutines | null = null;
  private readonly scratch: number;
  private readonly records = new Map<ProgramRoutines, number>();

  constructor(private readonly hooks: TraceHooks) {
    const { heap } = hooks.queue;
    this.probes = new ProbeBlock(heap);
    this.scratch = heap.allocate(SCRATCH_BYTES, 'any').address >> 2;
    this.weights = hooks.routinesOf((weightsProgram ??= linkWeightsProgram()));
  }

  /** Without `varyings`, clip and cull distances have no effect, and only smooth varyings can be clipped. */
  settings(draw: DrawDescription, changes: Partial<RasterState>, varyings?: Varyings): GeometrySettings {
    return geometrySettings({ ...draw, raster: { ...draw.raster, ...changes } }, this.hooks.rules, varyings);
  }

  /** Call whenever the queue may have been flushed, or the draw is another. */
  invalidateRecords(): void {
    this.records.clear();
  }

  /** The queue must have been drawn. */
  run(
    routines: ProgramRoutines,
    draw: DrawDescription,
    settings: GeometrySettings,
    vertices: Int32Array[],
  ): ProbeResult {
    const { queue } = this.hooks;
    const { heap } = queue;
    const totals = { ...queue.totals };
    const { varyings } = routines.drawLayout.program;
    const stride = routines.vertexBytes >> 2;
    const out = Object.assign(queue.pass.buffer(stride), {
      drawAddress: this.recordFor(routines, draw, settings),
      vertexWords: stride,
      interpolated: varyings.smooth,
    });
    const [slots, records, first] = [0, 4, 8].map((words) => this.scratch + words);
    vertices.forEach((words, i) => {
      heap.i32[slots + i] = i;
      heap.i32.set(words, (heap.i32[records + i] = first + i * stride));
    });
    out.routines.classify(settings, first, vertices.length, stride);
    const list = { slots: slots << 2, records: records << 2, primitives: 1, instanceWords: 0 };
    setUpPrimitives(out, settings, queue.totals, list, 0, 1);
    this.outlines = readOutlines(out, settings.rasterKind === 'triangle' ? 3 : 4);
    const probed = this.probes.capture(() => this.drawSafely());
    Object.assign(queue.totals, totals);
    return probed;
  }

  /** A shader may loop for ever on a fragment that the real draw never shaded. That must not lose the context. */
  private drawSafely(): void {
    const { queue } = this.hooks;
    try {
      queue.drawPrimitives();
    } catch (error) {
      if (!(error instanceof DeviceLostError)) throw error;
      queue.jobRunner.clearFailure();
      queue.jobRunner.collectStatistics(queue.totals);
    }
  }

  private recordFor(routines: ProgramRoutines, draw: DrawDescription, settings: GeometrySettings): number {
    let record = this.records.get(routines);
    if (record === undefined) {
      const { queue } = this.hooks;
      const bare: DrawDescription = {
        ...draw,
        target: { ...draw.target, colors: [], depth: null, stencil: null },
        fragment: { ...draw.fragment, alphaToCoverage: false, sampleCoverage: false },
      };
      const key = fragmentKey(
        routines.drawLayout,
        bare,
        settings,
        { address: this.probes.address, alwaysShade: true, shader: routines === this.logged ? 'steps' : null },
        this.hooks.rules,
      );
      record = queue.addRecord(routines.fragment.get(key), drawRecordSize(routines.drawLayout, bare));
      writeDrawRecord(queue.heap, record, routines.drawLayout, bare, queue.blockCopies);
      this.records.set(routines, record);
    }
    return record;
  }
}
