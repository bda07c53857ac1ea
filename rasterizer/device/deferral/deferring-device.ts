// The device of a web page. It logs its work and does it only once the result is read, so a frame that is replaced
// unseen is never drawn. Whatever is read has the same bytes as on the plain device.
import type { Program } from '../../compiler/index.ts';
import type { BlitDescription, Box, CopyDescription } from '../../core/descriptions/blit.ts';
import type { ClearDescription, DrawDescription, IndexSource, RenderTarget } from '../../core/descriptions/draw.ts';
import { StateCopies } from '../../core/descriptions/state-copies.ts';
import type { PipelineStatistics } from '../../core/descriptions/statistics.ts';
import type { Image, Resource } from '../../core/layouts/resources.ts';
import type { Bounds } from '../../stages/primitive/settings.ts';
import type { DrawContext } from '../draw/draw.ts';
import { Device, type DrawInterceptor, type TraceHooks } from '../index.ts';
import type { Allocation } from '../memory/heap.ts';
import { CommandLog } from './command-log.ts';
import {
  ASPECTS,
  blitEffects,
  clearEffects,
  copyEffects,
  drawEffects,
  type Effects,
  pixelsIn,
  replacementEffects,
} from './effects.ts';
import { mayLoopEndlessly } from './endless-loops.ts';
import { coveredRectangle, mayBeOpaqueQuad } from './opaque-quads.ts';
import { copyOfDraw, type DrawCopy, snapshotBytes } from './snapshot.ts';
import type { LateCopy, ResourceWatcher } from './watcher.ts';

/** Less than this is zeroed more quickly than it is logged. */
const MIN_DEFERRED_ZEROS = 64 << 10;
/** An opaque quad with less than this share of its target is taken for a sprite. */
const MIN_QUAD_SHARE = 1 / 8;
const TEXEL_ASPECTS = ASPECTS.all & ~ASPECTS.padding;
const NO_ADDRESS = -1;

export class DeferringDevice extends Device {
  watcher: ResourceWatcher | null = null;
  private readonly log = new CommandLog({
    bytesToWrite: (resource, start, end) => super.write(resource, start, end),
    free: (resource) => (resource.address === NO_ADDRESS ? undefined : super.free(resource)),
  });
  private readonly stateCopies = new StateCopies();
  /** A tracer must see every command when it is given. */
  private isTraced = false;
  /** How many callers have begun counting and not ended. */
  private counters = 0;
  private readonly counted = { ...this.queue.totals };
  /** The queue's totals before the latest draws, if those are counted. */
  private totalsBeforeCounted: PipelineStatistics | null = null;
  /** The target whose colours were cleared by the last clear, and in which an opaque quad so saves nothing. */
  private clearedTarget: RenderTarget | null = null;
  /** By program: how many small draws in a row have been found not to be large opaque quads, or were not looked at. */
  private readonly misses = new WeakMap<Program, number>();

  override get isCatchingUp(): boolean {
    return this.log.isRunning;
  }

  private get isImmediate(): boolean {
    return this.log.isRunning || this.isTraced;
  }

  override read(resource: Resource): Uint8Array {
    if (!this.isImmediate) {
      this.watcher?.read(resource);
      this.log.runWritersOf(resource);
    }
    return super.read(resource);
  }

  override write(resource: Resource, start = 0, end = resource.size): Uint8Array {
    if (!this.isImmediate) this.prepareChange(resource, start, end);
    return super.write(resource, start, end);
  }

  override writeBox(image: Image, box: Box): Uint8Array {
    const isWhole = box.width === image.width && box.height === image.height && box.depth === image.depth;
    if (isWhole && !this.isImmediate) this.watcher?.command(replacementEffects(image, TEXEL_ASPECTS));
    if (isWhole && !this.isImmediate && this.log.isWritten(image)) {
      this.log.runBefore(replacementEffects(image, TEXEL_ASPECTS));
    }
    return super.writeBox(image, box);
  }

  override fill(image: Image, color: readonly number[]): void {
    this.submit(replacementEffects(image, ASPECTS.all), () => super.fill(image, color));
  }

  override copy({ source, destination, isWhole, run }: CopyDescription): void {
    this.submit(copyEffects(source, destination, ASPECTS.color, isWhole), run);
  }

  override blit(blit: BlitDescription): void {
    this.submit(blitEffects(blit), () => super.blit(blit));
  }

  override generateLevel(source: Image, destination: Image): void {
    const effects = replacementEffects(destination, ASPECTS.color, [source]);
    this.submit(effects, () => super.generateLevel(source, destination));
  }

  override clear(clear: ClearDescription): void {
    const effects = clearEffects(clear);
    this.clearedTarget = effects.accesses.some(({ replaces }) => replaces === ASPECTS.color) ? clear.target : null;
    this.submit(effects, () => super.clear(clear));
  }

  override maxIndex(indices: IndexSource, count: number): number {
    this.watcher?.read(indices.buffer);
    return super.maxIndex(indices, count);
  }

  override draw(program: Program, draw: DrawDescription, copy?: DrawCopy): void {
    // Whether a quad is found to be opaque depends on what the log holds, and what a capture keeps must not.
    this.watcher?.command(drawEffects(program, draw, null));
    if (this.counters > 0 || mayLoopEndlessly(program, draw.uniforms)) return this.drawNow(program, draw);
    // What transform feedback captures is written at once, so that the bytes of a buffer never wait for a command.
    if (draw.feedback) this.drawNow(program, { ...draw, raster: { ...draw.raster, rasterizerDiscard: true } });
    if (draw.raster.rasterizerDiscard) return;
    const opaque = this.opaqueRectangle(program, draw);
    const { effects, description } = copy ?? copyOfDraw(program, draw, this.stateCopies);
    const run = (): void => {
      this.setCounting(false);
      super.draw(program, description());
    };
    this.log.add(opaque === null ? effects : drawEffects(program, draw, opaque), run, snapshotBytes(draw));
  }

  /** A copy of a resource as it is now. It is made only if it is asked for, or if the resource must really change. */
  copyLate(resource: Resource): LateCopy {
    // The log takes it for an image that is written, and so keeps what leads up to it. It has no room in the heap.
    const copy = { address: NO_ADDRESS, size: 0, lastUse: 0, depth: 1 } as Image;
    let bytes: Uint8Array;
    this.log.add(replacementEffects(copy, ASPECTS.all, [resource]), () => (bytes = super.read(resource).slice()));
    return {
      bytes: () => (this.log.runWritersOf(copy), bytes),
      release: () => this.log.release(copy),
    };
  }

  override intercept<T extends DrawInterceptor>(create: (hooks: TraceHooks, context: DrawContext) => T): T {
    this.completeAll();
    this.isTraced = true;
    this.beginCounting();
    return super.intercept(create);
  }

  override beginCounting(): void {
    this.counters++;
  }

  override endCounting(): void {
    this.counters--;
  }

  /** Only of the draws that were counted, so it does not depend on what was skipped. */
  override statistics(): PipelineStatistics {
    this.setCounting(false);
    return { ...this.counted };
  }

  override destroy(): void {
    this.log.reset();
    super.destroy();
  }

  protected override allocate(size: number, reserve?: number): Allocation {
    // A drawing buffer that has just been released can then serve again.
    if (!this.isImmediate) this.log.limitSize();
    return super.allocate(size, reserve);
  }

  protected override zero(image: Image, bytes: number): void {
    if (bytes < MIN_DEFERRED_ZEROS) super.zero(image, bytes);
    else this.submit(replacementEffects(image, ASPECTS.all), () => super.zero(image, bytes));
  }

  protected override free(resource: Resource): void {
    if (!this.isImmediate) this.watcher?.release(resource);
    this.log.release(resource);
  }

  protected override completeAll(): void {
    if (!this.isImmediate) this.log.runAll();
    super.completeAll();
  }

  private submit(effects: Effects, run: () => void): void {
    if (this.isImmediate) return run();
    this.watcher?.command(effects);
    this.log.add(effects, run);
  }

  private prepareChange(resource: Resource, start: number, end: number): void {
    this.watcher?.change(resource);
    this.log.prepareChange(resource, start, end);
  }

  private drawNow(program: Program, draw: DrawDescription): void {
    this.log.runBefore(drawEffects(program, draw, null));
    for (const { buffer, offset, size } of draw.feedback ?? []) this.prepareChange(buffer, offset, offset + size);
    this.setCounting(this.counters > 0);
    super.draw(program, draw);
  }

  /** Says whether the draws that run from now on are counted. */
  private setCounting(isCounted: boolean): void {
    const before = this.totalsBeforeCounted;
    if (isCounted === (before !== null)) return;
    const now = super.statistics();
    this.totalsBeforeCounted = isCounted ? now : null;
    if (before === null) return;
    for (const name of Object.keys(now) as (keyof PipelineStatistics)[]) this.counted[name] += now[name] - before[name];
  }

  /** Null is always safe. Finding out takes a run of the vertex shader, so it is tried only where it may pay. */
  private opaqueRectangle(program: Program, draw: DrawDescription): Bounds | null {
    const { target } = draw;
    if (draw.feedback || target === this.clearedTarget || !mayBeOpaqueQuad(program, draw)) return null;
    if (!target.colors.some((attachment) => attachment !== null && this.log.isWritten(attachment.image))) return null;
    // A program that draws sprites is looked at ever more seldom: when its misses are a power of two.
    const misses = this.misses.get(program) ?? 0;
    let area = null as Bounds | null;
    if ((misses & (misses - 1)) === 0) {
      this.setCounting(false);
      this.observe(program, draw, { probe: null, setUp: (batch) => (area = coveredRectangle(this.queue, batch)) });
      this.finish();
    }
    const isLarge = area !== null && pixelsIn(area) >= MIN_QUAD_SHARE * target.width * target.height;
    this.misses.set(program, isLarge ? 0 : misses + 1);
    return area;
  }
}
