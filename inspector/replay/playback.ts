// Replays a recording on a traced context, one step at a time. A step is a call that can change a framebuffer.
// It runs in Node and in the page alike.
import createContext from '../../rasterizer/index.ts';
import { type Entry, type Journal, withWholeJournal } from '../../rasterizer/journal.ts';
import { startTracing } from '../../rasterizer/trace.ts';
import type * as Trace from '../../rasterizer/trace.ts';
import { SceneError } from '../../scene/errors.ts';
import { callLogOf } from '../../scene/faults.ts';
import { readColor } from '../../scene/read-color.ts';
import { pixelWriteOf, RESIZE, respecifiesDrawingBuffer } from '../../scene/recording/methods.ts';
import { type Call, type Recording, SCRATCH } from '../../scene/recording/recording.ts';
import { replaySteps } from '../../scene/recording/replay.ts';
import { closeContext, openContext } from '../../scene/scene.ts';

/** By the number of the draw. */
export type Changes = Record<number, Trace.StateChanges>;

export type StepKind = 'draw' | 'clear' | 'blit' | 'resize';

export interface Step {
  kind: StepKind;
  /** An index into the recording's calls. */
  call: number;
  method: string;
  /** Null unless it is a draw. */
  draw: number | null;
  /** 0 is the drawing buffer. Framebuffer objects count from 1, in the order in which they were made. */
  framebuffer: number;
}

export interface StepResult extends Step {
  /** The GL error that it raised, and why. */
  error: string | null;
  /** None if it drew nothing, and several for a multi-draw. */
  draws: Trace.DrawTrace[];
  clears: Trace.ClearTrace[];
  /** At the watched pixel, for a blit or a resize. */
  change: Trace.PixelChange | null;
  /** What it added to the journal. A draw has one for each of its parts. */
  entries: Entry[];
}

/** With a probe at each step, a shader can be past the size of function that the engine compiles. */
export class TooLargeToDebug extends SceneError {}

export type RequestFor = (step: Step) => Trace.TraceRequest;

export class Playback {
  readonly gl: WebGL2RenderingContext;
  readonly tracing: Trace.Tracing;
  readonly journal: Journal;
  /** For each of the journal's entries, the call that made it. */
  readonly entryCalls: number[] = [];
  private readonly calls: ReturnType<typeof replaySteps>;
  /** The call that comes next. */
  private pending: ReturnType<Playback['calls']['next']>;
  private call = 0;
  private draws = 0;
  private readonly framebufferHandles: unknown[] = [null];
  private readonly framebuffers = new Map<unknown, number>();

  constructor(
    private readonly recording: Recording,
    private readonly changes: Changes = {},
  ) {
    this.gl = withWholeJournal(() =>
      openContext(recording, (width, height, options) => createContext(width, height, { ...options, threads: 1 })),
    );
    this.journal = callLogOf(this.gl)!.journal as Journal;
    this.tracing = startTracing(this.gl);
    this.calls = replaySteps(recording, this.gl, { onStart: (call, args) => this.note(call, args) });
    this.pending = this.calls.next();
  }

  /** Runs up to the next step and through it, as `requestFor` asks. Null once no step is left before the call `end`. */
  step(requestFor: RequestFor, end = Infinity): StepResult | null {
    while (this.pending.done !== true && this.call < end) {
      const [method, args] = this.pending.value;
      const kind = method === RESIZE || respecifiesDrawingBuffer(method) ? 'resize' : pixelWriteOf(method);
      if (kind !== null) return this.runStep(kind, method, requestFor);
      this.note(this.recording.calls[this.call], args);
      this.runCall();
    }
    return null;
  }

  /** Runs all the calls before `end`. */
  steps(requestFor: RequestFor, end = Infinity): StepResult[] {
    const results: StepResult[] = [];
    for (let step; (step = this.step(requestFor, end)) !== null;) results.push(step);
    return results;
  }

  /** The drawing buffer as a picture. This changes state, so it comes last. */
  finalColor(): Uint8Array {
    return readColor(this.gl);
  }

  close(): void {
    closeContext(this.gl);
  }

  /** Closes it once `work` has ended. */
  use<Result>(work: (playback: this) => Result): Result {
    try {
      return work(this);
    } finally {
      this.close();
    }
  }

  private runCall(): void {
    this.pending = this.calls.next();
    while (this.entryCalls.length < this.journal.entries.length) this.entryCalls.push(this.call);
    this.call++;
  }

  private runProbed(draw: number | null): void {
    try {
      this.runCall();
    } catch (error) {
      const { steps, vertex, values } = this.tracing.tracer.request;
      if (!(error instanceof WebAssembly.CompileError) || (steps ?? vertex ?? values) === undefined) throw error;
      throw new TooLargeToDebug(
        `The shader of draw ${draw} is too large to debug. Try it with fewer statements or calls.`,
      );
    }
  }

  private note({ call: method, args: handles, returns }: Call, args: () => unknown[]): void {
    if (method === 'createFramebuffer' && !String(returns).startsWith(`@${SCRATCH}`))
      this.framebufferHandles.push(returns);
    if (method === 'bindFramebuffer') this.framebuffers.set(args()[1], this.framebufferHandles.indexOf(handles[1]));
  }

  private runStep(kind: StepKind, method: string, requestFor: RequestFor): StepResult {
    const { gl, tracing, journal } = this;
    const { tracer } = tracing;
    const bound: unknown = kind === 'resize' ? null : gl.getParameter(gl.FRAMEBUFFER_BINDING);
    const draw = kind === 'draw' ? this.draws++ : null;
    const step = { kind, call: this.call, method, draw, framebuffer: this.framebuffers.get(bound) ?? 0 };
    tracer.request = { ...requestFor(step), changes: draw === null ? undefined : this.changes[draw] };

    tracing.takeError();
    const firstEntry = journal.entries.length;
    const target = kind === 'blit' ? tracing.drawTarget() : null;
    let change = null;
    if (target === null) this.runProbed(draw);
    else change = tracer.changeDuring(target, () => this.runCall());
    if (kind === 'resize') change = tracer.changeDuring(tracing.drawingBuffer(), () => undefined);
    if (gl.isContextLost()) throw new SceneError(`${this.recording.name} lost its context in call ${step.call}.`);

    const traces = tracer.traces.splice(0);
    const draws = traces.filter((trace) => trace.type === 'draw');
    const clears = traces.filter((trace) => trace.type === 'clear');
    return { ...step, error: tracing.takeError(), draws, clears, change, entries: journal.entries.slice(firstEntry) };
  }
}
