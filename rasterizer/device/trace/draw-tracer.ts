// Traces one draw. It hands primitives to setup one at a time, so that it can tell what became of each, and draws
// those that come near the watched pixel on their own, so that it can read the pixel before and after.
import type { DrawDescription } from '../../core/descriptions/draw.ts';
import type { Fate, FragmentTrace, Funnel } from '../../core/descriptions/trace.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { MARKS, type ProbeKey } from '../../stages/common/probes.ts';
import { VERTICES_PER_PRIMITIVE } from '../../stages/primitive/assemble.ts';
import { cullCode } from '../../stages/primitive/distances.ts';
import { vertexAt } from '../../stages/primitive/geometry-routines.ts';
import type { GeometrySettings } from '../../stages/primitive/settings.ts';
import type { ProgramRoutines } from '../cache/routine-cache.ts';
import type { Batcher } from '../draw/batcher.ts';
import type { DrawObserver } from '../draw/draw.ts';
import { type Batch, setUpBatch } from '../scheduling/jobs.ts';
import type { Queue } from '../scheduling/queue.ts';
import { readPixel } from './attachments.ts';
import { FragmentTracer } from './fragment-tracer.ts';
import type { Listing } from './listing.ts';
import { mayCover } from './may-cover.ts';
import type { PrimitiveReplayer } from './primitive-replay.ts';
import type { Pixel, ProbeBlock, RawLog } from './probe-block.ts';
import { distancesIn, planesIn, type ShadedVertex } from './variables.ts';

const OUTCODE = VERTEX.outcode >> 2;
const CLIP_W = (VERTEX.clip >> 2) + 3;
const FUNNEL_FIELDS = {
  covered: 'samplesCovered',
  stencilFailed: 'stencilFailed',
  depthFailed: 'depthFailed',
  discarded: 'discarded',
  passed: 'samplesPassed',
} as const;

/** A fragment whose shader's steps are wanted. With no primitive, it is the last of those that came nearest to being seen. */
export interface FragmentChoice {
  readonly primitive?: number;
  readonly instance?: number;
}

/** How well a fragment stands for its pixel. One that the shader has discarded is the next best to one that is seen. */
export const rankOf = ({ outcome }: FragmentTrace): number =>
  ['stencil-failed', 'depth-failed', 'discarded', 'written'].indexOf(outcome);

export interface DrawTraceContext {
  readonly queue: Queue;
  readonly batcher: Batcher;
  readonly probes: ProbeBlock;
  readonly replayer: PrimitiveReplayer;
  readonly routines: ProgramRoutines;
  readonly draw: DrawDescription;
  readonly pixel: Pixel | null;
  readonly listing: Listing | null;
  /** With this, the routines' fragment shader must have a probe at each step. */
  readonly steps?: FragmentChoice;
}

export class DrawTracer implements DrawObserver {
  readonly probe: ProbeKey;
  readonly fragments: FragmentTrace[] = [];
  logged: { fragment: FragmentTrace; log: RawLog } | null = null;
  readonly funnel: Funnel = {
    vertices: 0,
    verticesShaded: 0,
    primitives: 0,
    fates: { rasterized: 0, clipped: 0, culled: 0, degenerate: 0, scissored: 0, missed: 0, discarded: 0 },
    cut: 0,
    outside: { left: 0, right: 0, bottom: 0, top: 0, near: 0, far: 0, notFinite: 0 },
    zeroW: 0,
    samplesCovered: 0,
    stencilFailed: 0,
    depthFailed: 0,
    fragmentsShaded: 0,
    discarded: 0,
    samplesPassed: 0,
  };

  private readonly settings: GeometrySettings;
  private readonly unscissored: GeometrySettings;
  private readonly tracer: FragmentTracer | null;
  private batch!: Batch;
  private instance = -1;
  private firstOfInstance = 0;

  // Of the primitive in hand: its vertices' records, those of the corners that clipping left, and twice its area.
  private readonly vertices: Int32Array;
  private polygon: Int32Array | null = null;
  private area = 0;

  constructor(private readonly context: DrawTraceContext) {
    const { replayer, routines, draw, pixel, probes, steps } = context;
    const { varyings } = routines.drawLayout.program;
    this.probe = { address: probes.address, alwaysShade: false, shader: steps === undefined ? null : 'steps' };
    replayer.logged = steps === undefined ? null : routines;
    if (steps !== undefined) probes.startLog(0);
    this.settings = replayer.settings(draw, {}, varyings);
    this.unscissored = replayer.settings(draw, { scissorTest: false }, varyings);
    this.tracer = pixel && new FragmentTracer(replayer, routines, draw, pixel);
    this.vertices = new Int32Array(VERTICES_PER_PRIMITIVE[this.settings.kind]);
  }

  setUp(batch: Batch, firstNew: number): void {
    const { queue, batcher, replayer, pixel, listing } = this.context;
    const { cache, slots } = batcher;
    const { primitives, firstInstance: instance } = (this.batch = batch);
    const { vertices, funnel } = this;
    const length = primitives * vertices.length;
    if (instance !== this.instance) [this.instance, this.firstOfInstance] = [instance, funnel.primitives];
    if (listing?.isFull === false) this.listVertices(listing, firstNew);
    replayer.invalidateRecords();

    for (let at = 0; at < length; at += vertices.length) {
      for (let i = 0; i < vertices.length; i++) vertices[i] = vertexAt(queue.heap.i32, batch, 0, at + i);
      if (pixel !== null && mayCover(queue.heap.f32, vertices, this.settings, pixel))
        this.traceAtPixel(slots, at, pixel);
      else this.setUpOne(slots, at);
      if (vertices.every((vertex) => queue.heap.f32[vertex + CLIP_W] === 0)) funnel.zeroW++;
      funnel.primitives++;
    }
    funnel.vertices += length;
    funnel.verticesShaded += cache.size - firstNew;
    this.collectCounts();
  }

  /** Moves the probes' counts into the funnel. */
  collectCounts(): void {
    for (const mark of MARKS) this.funnel[FUNNEL_FIELDS[mark]] += this.context.probes.takeCount(mark);
  }

  private traceAtPixel(slots: Uint32Array, at: number, pixel: Pixel): void {
    const { queue, probes, draw } = this.context;
    queue.drawPrimitives();
    const before = readPixel(queue.heap, draw.target, pixel);
    const fate = this.setUpOne(slots, at);
    const polygon = this.copyPolygon();
    const probed = probes.capture(() => queue.drawPrimitives());
    const after = probed.samples('covered') === 0 ? before : readPixel(queue.heap, draw.target, pixel);
    const vertices = Array.from(this.vertices, (_, i) => this.shaded(slots[at + i]));
    const primitive = this.funnel.primitives - this.firstOfInstance;
    const { instance } = this;
    const fragment = this.tracer!.trace({ primitive, instance, vertices, polygon, fate, probed, before, after });
    if (fragment === null) return;
    this.fragments.push(fragment);
    if (this.isChosen(fragment)) this.logged = { fragment, log: this.tracer!.replayLog?.() ?? probes.readLog() };
  }

  private isChosen(fragment: FragmentTrace): boolean {
    const { steps } = this.context;
    if (steps === undefined || fragment.shader === null) return false;
    const { primitive = fragment.primitive, instance = fragment.instance } = steps;
    if (primitive !== fragment.primitive || instance !== fragment.instance) return false;
    return this.logged === null || rankOf(fragment) >= rankOf(this.logged.fragment);
  }

  private setUpOne(slots: Uint32Array, at: number): Fate {
    const { draw, listing } = this.context;
    this.polygon = null;
    this.area = 0;
    const fate = draw.raster.rasterizerDiscard ? 'discarded' : this.setUpAndClassify(at);
    this.funnel.fates[fate]++;
    if (listing?.isFull === false) {
      listing.addPrimitive(slots.subarray(at, at + this.vertices.length), fate, this.area, this.copyPolygon());
    }
    return fate;
  }

  /** Sets the primitive up, and infers its fate from the counts and records that setup leaves. */
  private setUpAndClassify(at: number): Fate {
    const { queue, draw } = this.context;
    const { totals } = queue;
    const { primitivesClipped, primitivesCulled } = totals;
    const made = this.makesRecords(this.settings, totals, at, true);
    if (totals.primitivesClipped > primitivesClipped) {
      if (this.polygon === null) return this.countOutside();
      this.funnel.cut++;
    }
    const corners = this.polygon ?? this.vertices;
    const { geometry } = queue.jobRunner.threadState;
    for (let i = 2; i < corners.length; i++)
      this.area += geometry.signedArea(this.settings, corners[0], corners[i - 1], corners[i]);
    if (made) return 'rasterized';
    if (totals.primitivesCulled > primitivesCulled) return this.area === 0 ? 'degenerate' : 'culled';
    if (!draw.raster.scissorTest) return 'missed';
    return this.makesRecords(this.unscissored, { ...totals }, at, false) ? 'scissored' : 'missed';
  }

  /** Sets up one primitive. Without `keep`, it takes back what that made. */
  private makesRecords(settings: GeometrySettings, counts: Queue['totals'], at: number, keep: boolean): boolean {
    const { batch } = this;
    const out = this.context.queue.pass.buffer(batch.vertexBytes >> 2);
    const { end } = out;
    out.onClipped = (corners, count) => (this.polygon = count > 0 ? corners.slice(0, count) : null);
    const primitive = at / this.vertices.length;
    setUpBatch(out, keep ? batch : { ...batch, settings }, counts, primitive, primitive + 1);
    out.onClipped = null;
    const made = out.end > end;
    if (!keep) out.end = end;
    return made;
  }

  private countOutside(): Fate {
    const { i32, f32 } = this.context.queue.heap;
    const { outside } = this.funnel;
    let shared = -1;
    let culledBy = -1;
    let sum = 0;
    for (const vertex of this.vertices) {
      shared &= i32[vertex + OUTCODE];
      culledBy &= cullCode(f32, vertex, this.settings);
      for (let axis = 0; axis < 4; axis++) sum += f32[vertex + (VERTEX.clip >> 2) + axis];
    }
    const planes = [...planesIn(shared), ...distancesIn('Cull', culledBy)];
    if (Number.isFinite(sum)) for (const plane of planes) outside[plane] = (outside[plane] ?? 0) + 1;
    else outside.notFinite++;
    return 'clipped';
  }

  private listVertices(listing: Listing, firstNew: number): void {
    const inputs = this.context.probes.takeInputs();
    for (let slot = firstNew; slot < this.context.batcher.cache.size; slot++) {
      listing.addVertex(slot, this.shaded(slot), this.instance, inputs, slot - firstNew);
    }
  }

  private shaded(slot: number): ShadedVertex {
    const { batcher, queue, routines } = this.context;
    const record = queue.heap.i32[(this.batch.records >> 2) + slot];
    return { index: batcher.cache.indices[slot], words: this.copy(record, routines.vertexBytes) };
  }

  private copyPolygon(): Int32Array[] | null {
    return this.polygon && Array.from(this.polygon, (record) => this.copy(record, VERTEX.size));
  }

  private copy(record: number, bytes: number): Int32Array {
    return this.context.queue.heap.i32.slice(record, record + (bytes >> 2));
  }
}
