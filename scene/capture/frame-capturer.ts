// Captures the frame that a page's canvas shows, without knowing beforehand which one that will be.
//
// A frame is all that a context is given between two of the page's frames, whoever gives it: an animation callback, a
// timer, an event or a loader. Only two are ever held: the last one that drew to the canvas, and the one being made.
import { ContextFollower, type Segment } from '../../rasterizer/snapshot.ts';
import { isRecorded, RESIZE } from '../recording/methods.ts';
import type { Recording } from '../recording/recording.ts';
import type { History } from '../scene.ts';
import { CallEncoder, surfaceOf } from './encode-calls.ts';
import { HistoryKeeper } from './history.ts';

export interface CapturerOptions {
  /** The number of the page's next frame, or anything else that changes with each frame. It is asked at every call. */
  frameNumber(): number;
  /** Whether to keep the context's history too. The context must be new. */
  keepsHistory?: boolean;
}

export interface CapturedFrame {
  recording: Recording;
  /** For `formatRecording`. */
  changing: Set<string>;
  history?: History;
}

interface Frame {
  readonly segment: Segment;
  /** How many came before it. */
  readonly index: number;
  /** Whether no earlier one has drawn to the canvas. Its calls are then mostly those that load the page's data. */
  readonly isFirst: boolean;
  /** Undefined until it has a call. */
  number: number | undefined;
  hasDrawn: boolean;
}

/** These extensions only read, or end the context. */
const isNeeded = (extension: string): boolean =>
  !/^(STACKGL_|EXACT_depth|WEBGL_debug_|WEBGL_lose_context$)/.test(extension);

const isLogged = (method: string): boolean => isRecorded(method) && method !== RESIZE;

export class FrameCapturer {
  #follower!: ContextFollower;
  #history: HistoryKeeper | undefined;
  #current!: Frame;
  #shown: Frame | undefined;
  readonly #follow = (): void => this.#start();

  /** `gl` is the rasterizer's own context of a page's canvas. It may have been in use for any length of time. */
  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly options: CapturerOptions,
  ) {
    this.#start();
    // A restored context keeps nothing from before it was lost.
    gl.canvas.addEventListener('webglcontextrestored', this.#follow);
  }

  /** Whether a frame has drawn to the canvas, and has ended. */
  get hasWholeFrame(): boolean {
    return this.#shown !== undefined || (this.#current.hasDrawn && this.#current.number !== this.options.frameNumber());
  }

  /**
   * The last frame that drew to the canvas, unless the canvas `isBlank` because it was resized since. If there is no such
   * frame, the recording starts with the picture that the canvas has. The context must not be lost.
   */
  capture(name: string, isBlank: boolean): CapturedFrame {
    const current = this.#current;
    const { segment, index, isFirst } = current.hasDrawn || isBlank ? current : (this.#shown ?? current);
    const encoder = new CallEncoder(this.gl, segment.size);
    const start = this.#follower.startOf(segment).flatMap((call) => encoder.encode(call));
    const calls = segment.calls.flatMap((call) => (call.isImplied ? [] : encoder.encode(call, !isFirst)));
    const recording = { name, ...surfaceOf(this.gl, segment.size), start, calls, data: encoder.data };
    const history = this.#history;
    this.#history = undefined;
    history?.add(current.segment.calls, current.hasDrawn);
    return { recording, changing: encoder.changing, history: index === 0 ? undefined : history?.upTo(index, name) };
  }

  /** The context goes on as if it had never been followed. */
  stop(): void {
    this.gl.canvas.removeEventListener('webglcontextrestored', this.#follow);
    this.#follower.stop();
  }

  #start(): void {
    const follower = new ContextFollower(this.gl, { isLogged, isNeeded, before: (event) => this.#before(event) });
    this.#follower = follower;
    this.#history = this.options.keepsHistory ? new HistoryKeeper(this.gl, follower.size) : undefined;
    follower.provenance = this.#history?.provenance;
    this.#shown = undefined;
    this.#current = { segment: follower.begin(), index: 0, isFirst: true, number: undefined, hasDrawn: false };
  }

  #before(event: 'call' | 'drawToCanvas' | 'resize'): void {
    const number = this.options.frameNumber();
    const { hasDrawn, number: began = number } = this.#current;
    // A picture also ends when its drawing buffer is replaced, and may stay on show, as after `transferToImageBitmap`.
    if (began !== number || (event === 'resize' && hasDrawn)) this.#nextFrame();
    this.#current.number = number;
    if (event !== 'drawToCanvas' || this.#current.hasDrawn) return;
    this.#current.hasDrawn = true;
    if (this.#shown !== undefined) this.#follower.drop(this.#shown.segment);
    this.#shown = undefined;
  }

  #nextFrame(): void {
    const ended = this.#current;
    const { segment, index, isFirst, hasDrawn } = ended;
    this.#history?.add(segment.calls, hasDrawn);
    if (hasDrawn) this.#shown = ended;
    else this.#follower.drop(segment);
    const next = this.#follower.begin();
    this.#current = {
      segment: next,
      index: index + 1,
      isFirst: isFirst && !hasDrawn,
      number: undefined,
      hasDrawn: false,
    };
  }
}
