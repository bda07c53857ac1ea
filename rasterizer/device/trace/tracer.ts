// The tracer of a device. Draws and clears pass through it, and it reports on those that it has a request for.
import type { Attachment, ClearDescription, DrawDescription, RenderTarget } from '../../core/descriptions/draw.ts';
import type { ShaderValue, Texels } from '../../core/descriptions/shader-run.ts';
import type * as Trace from '../../core/descriptions/trace.ts';
import { sampleOffsets } from '../../core/formats/samples.ts';
import type { ProgramRoutines } from '../cache/routine-cache.ts';
import { ShaderDebugger, type ValueChoice, type VertexChoice } from '../debug/debugger.ts';
import { withUniforms } from '../debug/uniforms.ts';
import { DrawCall, type DrawContext } from '../draw/draw.ts';
import type { IndexRange } from '../draw/indices.ts';
import type { DrawInterceptor, TraceHooks } from '../index.ts';
import { clearedBounds } from '../transfer/clear.ts';
import { changeOf, hasPixel, readPicture, readPixel, readTexels } from './attachments.ts';
import { DrawTracer, type FragmentChoice } from './draw-tracer.ts';
import { Listing } from './listing.ts';
import { afterWeights, PrimitiveReplayer, withWeights } from './primitive-replay.ts';
import { type Pixel, ProbeBlock, SampleMap } from './probe-block.ts';
import { stateOf, targetInfo, withChanges, withinSquare } from './state.ts';

export interface TraceRequest {
  /** False draws without probes, and reports nothing. */
  readonly probes: boolean;
  readonly changes?: Trace.StateChanges;
  /** Values to draw with in place of the scene's, by the names of the default block's uniforms. */
  readonly uniforms?: Record<string, ShaderValue>;
  readonly pixel?: Pixel;
  /** How much is drawn, if not all: only `pixel`, its quad, whose other pixels give derivatives, or nothing. */
  readonly extent?: 'pixel' | 'quad' | 'nothing';
  /** With `probes` and `pixel`: logs the fragment shader's steps there. */
  readonly steps?: FragmentChoice;
  /** Logs the vertex shader's steps for this vertex, in place of the draw. */
  readonly vertex?: VertexChoice;
  /** Adds to the debugger's map of values. It takes the place of `probes`. */
  readonly values?: ValueChoice;
  /** Adds to the overdraw map of this name. A clear of all the colour starts the map again. */
  readonly map?: string;
  /** Keeps a listing of each draw. */
  readonly list?: boolean;
}

export class Tracer implements DrawInterceptor {
  request: TraceRequest = { probes: false };
  /** They grow until the caller empties them. */
  readonly traces: (Trace.DrawTrace | Trace.ClearTrace)[] = [];
  readonly listings: Listing[] = [];
  /** Null for a draw that has no such vertex. */
  readonly vertexRuns: (Trace.VertexRun | null)[] = [];
  readonly debugger: ShaderDebugger;

  private readonly probes: ProbeBlock;
  private readonly replayer: PrimitiveReplayer;
  private readonly maps = new Map<string, SampleMap>();

  constructor(
    private readonly hooks: TraceHooks,
    private readonly drawContext: DrawContext,
  ) {
    this.probes = new ProbeBlock(hooks.queue.heap);
    this.replayer = new PrimitiveReplayer(hooks);
    this.debugger = new ShaderDebugger(hooks, drawContext, this.probes);
  }

  draw(routines: ProgramRoutines, given: DrawDescription, range: IndexRange | null): void {
    const { probes, changes, uniforms, pixel, extent, vertex, values, list } = this.request;
    const { program } = routines.drawLayout;
    if (extent === 'nothing') return;
    let draw = changes !== undefined || list ? withChanges(given, changes ?? {}) : given;
    if (uniforms !== undefined) draw = { ...draw, uniforms: withUniforms(program, draw.uniforms, uniforms) };
    if (extent !== undefined) draw = withinSquare(draw, pixel!, extent === 'quad' ? 2 : 1);

    if (vertex !== undefined) this.vertexRuns.push(this.debugger.vertexRun(program, draw, range, vertex));
    // A framebuffer's picture is that of its first view, and so are its values.
    else if (values !== undefined && (draw.viewId ?? 0) === 0) this.debugger.drawValues(program, draw, range, values);
    else if (probes) this.trace(routines, draw, range);
    else new DrawCall(this.drawContext, routines, draw).run(range);
  }

  /** Of all draws so far. */
  samplesPassed(): number {
    this.hooks.queue.flush();
    return this.hooks.queue.totals.samplesPassed;
  }

  private trace(plain: ProgramRoutines, draw: DrawDescription, range: IndexRange | null): void {
    const { request, drawContext, probes, replayer } = this;
    const { steps } = request;
    const { batcher } = drawContext;
    const { queue } = this.hooks;
    const { program } = plain.drawLayout;
    const routines = steps === undefined ? plain : this.debugger.routinesOf(program, 'fragment');
    queue.flush();
    const pixel = hasPixel(draw.target, request.pixel) ? request.pixel : null;
    const listing = request.list ? new Listing(draw, routines.drawLayout, replayer.settings(draw, {}), range) : null;
    // A framebuffer's picture is that of its first view, and so is its map.
    probes.setTarget(pixel, (draw.viewId ?? 0) === 0 ? this.mapOf(draw.target) : null);
    replayer.probes.setTarget(pixel, null);
    if (listing !== null) probes.takeInputs();
    const drawTracer = new DrawTracer({ queue, batcher, probes, replayer, routines, draw, pixel, listing, steps });
    const shadedBefore = queue.totals.fragmentsShaded;
    new DrawCall(drawContext, routines, draw, drawTracer).run(range);
    queue.flush();
    drawTracer.collectCounts();

    const funnel = { ...drawTracer.funnel, fragmentsShaded: queue.totals.fragmentsShaded - shadedBefore };
    const { fragments, logged } = drawTracer;
    this.traces.push({
      type: 'draw',
      target: targetInfo(draw.target),
      state: stateOf(draw, program.views),
      funnel,
      fragments,
      ...(logged !== null && { debugged: this.debugger.fragmentRun(program, draw, range, logged) }),
    });
    if (listing !== null) this.listings.push(listing);
  }

  clear(clear: ClearDescription, run: () => void): void {
    const { target } = clear;
    if (this.request.extent === 'nothing') return;
    if (!this.request.probes) return run();
    const named = {
      color: clear.colors.some((color) => color !== null),
      depth: clear.depth !== null,
      stencil: clear.stencil !== null,
    };
    const bounds = clearedBounds(clear);
    const isInside = (x: number, y: number): boolean =>
      x >= bounds.left && x < bounds.right && y >= bounds.bottom && y < bounds.top;
    const startsPicture = named.color || target.colors.every((color) => color === null);
    if (startsPicture && isInside(0, 0) && isInside(target.width - 1, target.height - 1)) this.freeMap();

    const change = this.changeDuring(target, run);
    const outcome = change !== null && isInside(...this.request.pixel!) ? 'written' : 'scissored';
    const buffers = Object.keys(named).filter((buffer) => named[buffer as keyof typeof named]);
    this.traces.push({ type: 'clear', target: targetInfo(target), buffers, pixel: change && { outcome, ...change } });
  }

  /** How the watched pixel changed while `run` ran; null if the target has no such pixel. */
  changeDuring(target: RenderTarget, run: () => void): Trace.PixelChange | null {
    const { queue } = this.hooks;
    const { pixel } = this.request;
    if (!hasPixel(target, pixel)) return (run(), null);
    queue.flush();
    const before = readPixel(queue.heap, target, pixel);
    run();
    queue.flush();
    const changes = readPixel(queue.heap, target, pixel).map((after, i) => changeOf(target, before[i], after));
    const samples = changes.map((change, sample) => ({ sample, ...change }));
    return { ...changes[0], ...(samples.length > 1 ? { samples } : {}) };
  }

  picture(target: RenderTarget): Trace.Picture {
    this.hooks.queue.flush();
    return readPicture(this.hooks.queue.heap, target);
  }

  texels(attachment: Attachment): Texels {
    this.hooks.queue.flush();
    return readTexels(this.hooks.queue.heap, attachment);
  }

  /** Null if nothing has been drawn into the map since it was last started. */
  overdraw(name: string): Trace.Overdraw | null {
    const map = this.maps.get(name);
    return map === undefined ? null : { covered: map.read('covered'), passed: map.read('passed') };
  }

  /** Replays a listed primitive with culling off. */
  coverage(listing: Listing, number: number): Trace.PrimitiveCoverage {
    const { replayer } = this;
    const { queue } = this.hooks;
    const { draw } = listing;
    const map = new SampleMap(queue.heap, draw.target.width, draw.target.height);
    queue.flush();
    queue.begin({ ...draw.target, colors: [], depth: null, stencil: null });
    replayer.invalidateRecords();
    replayer.probes.setTarget(null, map);
    const { varyings } = listing.drawLayout.program;
    const settings = replayer.settings(draw, { cullEnabled: false }, afterWeights(varyings));
    replayer.run(replayer.weights, draw, settings, withWeights(listing.recordsOf(number), varyings));
    queue.flush();
    const samples = Uint8Array.from(map.read('samples'));
    map.free();
    const positions = sampleOffsets(draw.target.samples).map(([x, y]) => [0.5 + x, 0.5 + y]);
    return { outlines: replayer.outlines, positions, samples };
  }

  private mapOf({ width, height }: RenderTarget): SampleMap | null {
    const { map: name } = this.request;
    if (name === undefined) return null;
    const known = this.maps.get(name);
    if (known?.width === width && known.height === height) return known;
    this.freeMap();
    const map = new SampleMap(this.hooks.queue.heap, width, height);
    this.maps.set(name, map);
    return map;
  }

  private freeMap(): void {
    const { map: name } = this.request;
    if (name === undefined) return;
    this.maps.get(name)?.free();
    this.maps.delete(name);
  }
}
