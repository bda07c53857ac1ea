// Follows a context of a page, and cuts what it does into segments: a checkpoint, and the calls from there on.
import { GL } from '../../core/formats/enums.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import type { DeferringDevice } from '../../device/deferral/deferring-device.ts';
import type { Effects } from '../../device/deferral/effects.ts';
import type { ResourceWatcher } from '../../device/deferral/watcher.ts';
import { ObjectState, stateOf } from '../bindings/handles.ts';
import { kindOfCall } from '../context/call-log.ts';
import { type CallListener, CONTEXT, type Context, type ContextHandle } from '../context/context.ts';
import { WebGLObject } from '../objects/object.ts';
import type { WebGLProgram } from '../objects/program.ts';
import { Checkpoint } from './checkpoint.ts';
import { copyArgument } from './copy-arguments.ts';
import { attributeLocations, type LoggedCall } from './logged-call.ts';
import { Provenance } from './provenance.ts';
import { restoringCalls } from './restoring/index.ts';

export type Size = [width: number, height: number];

export interface FollowerOptions {
  /** Whether the calls of a method are logged. */
  isLogged(method: string): boolean;
  /** Whether a replay needs an extension, and so whether enabling it and calling its methods are logged. */
  isNeeded(extension: string): boolean;
  /** Comes before each logged call and each change of the drawing buffer. It may begin a segment. */
  before(event: 'call' | 'drawToCanvas' | 'resize'): void;
}

export class Segment {
  /** `resize` stands for a new, cleared drawing buffer, which may have the size of the old one. */
  readonly calls: LoggedCall[] = [];
  /** Whether one of its calls has replaced the drawing buffer. */
  hasOwnDrawingBuffer = false;

  constructor(readonly checkpoint: Checkpoint) {}

  /** Of the drawing buffer at the start. */
  get size(): Size {
    return sizeOf(this.checkpoint);
  }
}

const sizeOf = ({ drawingBuffer }: Pick<Context, 'drawingBuffer'>): Size => [drawingBuffer.width, drawingBuffer.height];

export class ContextFollower implements CallListener, ResourceWatcher {
  /** Set it before the first segment, to have it kept up to date. */
  provenance: Provenance | undefined;
  readonly #context: Context;
  /** Those that have not been dropped. The last one gets the calls. */
  #segments: Segment[] = [];
  readonly #kinds = new Map<string, 'ignored' | 'writesPixels' | 'other'>();
  /** What draws, clears, blits and transform feedback have written. */
  readonly #drawnTo = new WeakSet<Resource>();
  #isInDraw = false;
  #isInCall = false;

  /** `gl` must be the context of a `HostedCanvas`. */
  constructor(
    gl: object,
    private readonly options: FollowerOptions,
  ) {
    this.#context = (gl as ContextHandle)[CONTEXT];
    this.#context.listener = this;
    this.#device.watcher = this;
  }

  get size(): Size {
    return sizeOf(this.#context);
  }

  get #device(): DeferringDevice {
    return this.#context.device as DeferringDevice;
  }

  /** Ends the current segment, if there is one. */
  begin(): Segment {
    for (const { checkpoint } of this.#segments) checkpoint.objects.contents.hasEnded = true;
    this.provenance?.beginFrame();
    const segment = new Segment(new Checkpoint(this.#context));
    this.#segments.push(segment);
    return segment;
  }

  drop(segment: Segment): void {
    this.#segments = this.#segments.filter((other) => other !== segment);
    segment.checkpoint.objects.contents.drop();
  }

  /** The calls that bring a new context, of the segment's size, to the segment's start. */
  startOf({ checkpoint }: Segment): LoggedCall[] {
    const { contents } = checkpoint.objects;
    const isChanging = (resource: Resource): boolean =>
      this.#drawnTo.has(resource) || contents.isChangedByFrame(resource);
    return restoringCalls(checkpoint, { isChanging, isNeeded: this.options.isNeeded });
  }

  stop(): void {
    this.#context.listener = this.#device.watcher = null;
    for (const segment of this.#segments) this.drop(segment);
  }

  call(holder: object, method: string, given: unknown[], count: number, run: () => unknown): unknown {
    const context = this.#context;
    const kind = this.#kindOf(method);
    const on = holder === context.handle ? undefined : holder;
    if (kind === 'ignored' || context.lost || !this.#isReplayed(on, given)) return run();
    const drawsToCanvas = kind === 'writesPixels' && context.framebuffers.draw === null;
    this.options.before(drawsToCanvas ? 'drawToCanvas' : method === 'drawingBufferStorage' ? 'resize' : 'call');
    const segment = this.#segments.at(-1)!;
    const { objects } = segment.checkpoint;
    const args = given.slice(0, count);
    for (let at = 0; at < count; at++) {
      const value = args[at];
      if (typeof value !== 'object' || value === null) continue;
      if (value instanceof ObjectState) objects.reach(value);
      else copyArgument(context, method, args, at);
    }
    const call: LoggedCall = { method, args, on };
    const extensions = context.extensions.size;
    const { drawingBuffer } = context;
    this.#isInCall = true;
    this.#isInDraw = kind === 'writesPixels';
    try {
      const returned = run();
      // Libraries set the colour space of every context, mostly to what it is.
      if (method === 'drawingBufferColorSpace' && context.drawingBuffer === drawingBuffer) return returned;
      if (typeof returned === 'object' && returned !== null)
        objects.noteMade((call.result = stateOf(returned) ?? returned));
      if (method === 'getExtension' && (context.extensions.size === extensions || !this.#isReplayed(call.result, []))) {
        return returned;
      }
      if (method !== 'getError' || returned !== GL.NO_ERROR) segment.calls.push(withChoices(call));
      return returned;
    } finally {
      this.#isInCall = this.#isInDraw = false;
    }
  }

  resize(run: () => void): void {
    if (this.#isInCall) {
      this.#segments.at(-1)!.hasOwnDrawingBuffer = true;
      return run();
    }
    this.options.before('resize');
    const { checkpoint, calls, hasOwnDrawingBuffer } = this.#segments.at(-1)!;
    run();
    if (this.#context.lost) return;
    // A drawing buffer that is replaced unused need not be part of the segment.
    const isImplied = !hasOwnDrawingBuffer && !checkpoint.isDrawingBufferUsed;
    calls.push({ method: 'resize', args: this.size, isImplied });
    if (isImplied) checkpoint.keepDrawingBuffer(true);
  }

  /** What the host reads, to show the picture or to hand it to a script, is no use that a replay makes. */
  read(resource: Resource): void {
    if (!this.#isInCall) return;
    this.#segments.at(-1)!.checkpoint.objects.contents.read(resource);
    this.provenance?.read(resource);
  }

  change(resource: Resource): void {
    if (this.#isInDraw) this.#drawnTo.add(resource);
    for (const { checkpoint } of this.#segments) checkpoint.objects.contents.change(resource);
  }

  command(effects: Effects): void {
    if (!this.#isInCall) return;
    if (this.#isInDraw) for (const { image, writes } of effects.accesses) if (writes !== 0) this.#drawnTo.add(image);
    for (const { checkpoint } of this.#segments) checkpoint.objects.contents.command(effects);
    this.provenance?.command(effects);
  }

  release(resource: Resource): void {
    for (const { checkpoint } of this.#segments) checkpoint.objects.contents.release(resource);
  }

  #kindOf(method: string): 'ignored' | 'writesPixels' | 'other' {
    let kind = this.#kinds.get(method);
    if (kind === undefined) {
      kind = !this.options.isLogged(method) ? 'ignored' : kindOfCall(method) === 'other' ? 'other' : 'writesPixels';
      this.#kinds.set(method, kind);
    }
    return kind;
  }

  /** A call with another context's object does nothing but raise an error. */
  #isReplayed(extension: object | undefined, args: unknown[]): boolean {
    for (const value of args) if (value instanceof WebGLObject && value.owner !== this.#context.owner) return false;
    return extension === undefined || this.options.isNeeded(Reflect.get(extension, Symbol.toStringTag));
  }
}

/** Adds what this implementation chose, and another may choose differently. */
function withChoices(call: LoggedCall): LoggedCall {
  const { method, args } = call;
  if (method === 'linkProgram') call.locations = attributeLocations((args[0] as WebGLProgram).executable);
  if (method === 'uniformBlockBinding') {
    args[1] = {
      block: (args[0] as WebGLProgram).executable?.linked.uniformBlocks.blocks[args[1] as number]?.name ?? '',
    };
  }
  return call;
}
