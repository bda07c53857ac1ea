// The WebGL canvases of one window or worker: gives each its context, and shows them in each frame.
import type { ContextTap, SurfaceListener } from '../../webgl/surface.ts';
import { RealmWebGL } from '../../webgl/index.ts';
import type { Agent } from '../agent.ts';
import { prepareThreads } from '../threads.ts';
import { upload } from '../uploads/index.ts';
import { CanvasBacking } from './backing.ts';
import { noteController } from './placeholders.ts';
import type { Context2D } from './put-bitmap.ts';
import { type AnyCanvas, BACKINGS, WeakList } from './registry.ts';

/** The smallest Wasm module. */
const EMPTY_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

const NO_WASM =
  "The page's Content-Security-Policy forbids WebAssembly, with which exact-gl draws. Add 'wasm-unsafe-eval' to its " +
  'script-src. Under Playwright, set bypassCSP: true instead.';

/** Of this window and its frames, or of this worker. */
export const ALL_BACKINGS = new WeakList<CanvasBacking>();

function allowsWasm(): boolean {
  try {
    new WebAssembly.Module(new Uint8Array(EMPTY_MODULE));
    return true;
  } catch {
    return false;
  }
}

export class Canvases {
  readonly webgl: RealmWebGL;
  /** Set it before the page runs, to stand between the page and each context that it makes. */
  tap: ((gl: WebGL2RenderingContext) => ContextTap) | undefined;
  readonly #backings = new WeakList<CanvasBacking>();
  #isWatchingFrames = false;
  #framesShown = 0;
  #isPaintingHeld = false;

  constructor(private readonly agent: Agent) {
    const { global } = agent;
    const { Object, Array, TypeError, RangeError, Float32Array, Int32Array, Uint32Array, Uint8Array } = global;
    this.webgl = new RealmWebGL({
      builtIns: { Object, Array, TypeError, RangeError, Float32Array, Int32Array, Uint32Array, Uint8Array },
      Event: global.Event,
      upload: (surface, method, args) => upload(agent, surface, method, args),
      defer: (action) => agent.defer(action),
      frameNumber: () => this.#framesShown,
      warn: (message) => global.console.warn(message),
    });
  }

  /** `claim` gets the canvas a 2D context of the browser's. It gives null if the canvas has another kind. */
  open(
    canvas: AnyCanvas,
    version: 1 | 2,
    attributes: WebGLContextAttributes,
    claim: (settings: CanvasRenderingContext2DSettings) => Context2D | null,
  ): CanvasBacking | undefined {
    const { agent, tap, webgl } = this;
    if (!allowsWasm()) {
      agent.addFault(NO_WASM);
      webgl.fire(canvas, 'webglcontextcreationerror', NO_WASM);
      return undefined;
    }
    const listener: SurfaceListener = {
      onDrawn: () =>
        backing.surface.isWaitingToShow && backing.element?.isConnected !== false && agent.frames.request(),
      onChange: () => this.#noteChange(backing),
      beforeUse: () => backing.catchUpOnSize(),
    };
    const size = { width: canvas.width, height: canvas.height };
    const open = webgl.open({
      version,
      owner: canvas,
      size,
      attributes,
      threads: agent.options.threads,
      tap,
      listener,
    });
    if (open === null) return undefined;
    let screen: Context2D | null = null;
    try {
      // A canvas that will be read often is kept off the GPU.
      screen = claim({ alpha: open.surface.untapped.getContextAttributes()!.alpha, willReadFrequently: true });
    } finally {
      if (screen === null) open.surface.canvas.destroy();
    }
    if (screen === null) return undefined;

    const backing = new CanvasBacking(agent, canvas, version, open, screen);
    BACKINGS.set(canvas, backing);
    for (const list of [this.#backings, ALL_BACKINGS]) list.add(backing);
    noteController(canvas);
    prepareThreads();
    this.#watchFrames();
    agent.realFrames.request();
    return backing;
  }

  /** While painting is held, nothing goes to the screen. So what is replaced meanwhile need never be drawn. */
  holdPainting(isHeld: boolean): void {
    this.#isPaintingHeld = isHeld;
    this.paint();
  }

  /** Brings the screen up to date. */
  paint(): void {
    if (this.#isPaintingHeld) return;
    for (const backing of this.#backings.members) if (backing.isStale) backing.paint();
  }

  /** Frees the contexts. */
  close(): void {
    for (const { surface } of this.#backings.members) surface.canvas.destroy();
  }

  #noteChange(backing: CanvasBacking): void {
    // A page that resizes a canvas in a `ResizeObserver` draws after the end of the frame, and a blank canvas would flash.
    if (backing.isWiped) {
      backing.isWiped = false;
      void Promise.resolve().then(
        () => backing.isStale && backing.surface.hasDrawn && !this.#isPaintingHeld && backing.paint(),
      );
    }
    backing.isStale = true;
    if (!this.#isPaintingHeld) this.agent.realFrames.request();
  }

  #watchFrames(): void {
    if (this.#isWatchingFrames) return;
    this.#isWatchingFrames = true;
    this.agent.realFrames.onPresent(() => this.paint());
    this.agent.frames.onPresent(() => {
      this.#framesShown++;
      for (const backing of this.#backings.members) {
        if (backing.surface.isWaitingToShow && backing.isPainted) backing.surface.markShown();
      }
    });
  }
}

const OF_AGENT = new WeakMap<Agent, Canvases>();

export function canvasesOf(agent: Agent): Canvases {
  if (!OF_AGENT.has(agent)) OF_AGENT.set(agent, new Canvases(agent));
  return OF_AGENT.get(agent)!;
}
