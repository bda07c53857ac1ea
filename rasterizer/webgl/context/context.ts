// Everything that one WebGL context remembers. The modules under calls/ read and change it; users never see it.
import type { DrawDescription, FragmentState, RasterState, RenderTarget, Vec4 } from '../../core/descriptions/draw.ts';
import { initialFragmentState, initialRasterState } from '../../core/descriptions/initial.ts';
import { CANVAS_RULES, DEFAULT_RULES, resolveRules, type Rules } from '../../core/descriptions/rules.ts';
import { GL } from '../../core/formats/enums.ts';
import { MAX_IMAGE_SIZE, MAX_VERTEX_ATTRIBS } from '../../core/layouts/limits.ts';
import { DeviceLostError, FragmentationError, OutOfMemoryError } from '../../core/layouts/resources.ts';
import type { ColorSpace } from '../../core/numbers/color-spaces.ts';
import { Device, type DeviceOptions } from '../../device/index.ts';
import type { WebGLBuffer } from '../objects/buffer.ts';
import type { WebGLFramebuffer } from '../objects/framebuffer.ts';
import { IndexedBindings } from '../objects/indexed-bindings.ts';
import type { WebGLProgram } from '../objects/program.ts';
import type { WebGLQuery } from '../objects/query.ts';
import type { WebGLRenderbuffer } from '../objects/renderbuffer.ts';
import type { WebGLSampler } from '../objects/sampler.ts';
import type { WebGLTexture } from '../objects/texture.ts';
import { WebGLTransformFeedback } from '../objects/transform-feedback.ts';
import { CurrentAttribute, WebGLVertexArrayObject } from '../objects/vertex-array.ts';
import { CallLog } from './call-log.ts';
import {
  createDrawingBuffer,
  releaseDrawingBuffer,
  type DrawingBuffer,
  type DrawingBufferStorage,
} from './drawing-buffer.ts';
import { GlError } from './errors.ts';
import { initialPixelLayout } from './initial-state.ts';
import { CONTEXT } from './key.ts';
import { TEXTURE_UNITS, UNIFORM_BUFFER_BINDINGS } from './limits.ts';

export { CONTEXT };

export interface ContextHandle {
  /** Replaced when a lost context is restored. */
  [CONTEXT]: Context;
}

/** The program around a context. */
export interface Host {
  /** Runs `action` in a later task. */
  defer(action: () => void): void;
  warn(message: string): void;
  /** In a page: a number that changes with each frame. */
  frameNumber?(): number;
  /** Stands in for the plain device. */
  readonly Device?: typeof Device;
}

/** A tool may put a `DeviceMaker` on the global object under this key, for all contexts that are made afterwards. */
export const DEVICE_MAKER = Symbol.for('exact-gl.deviceMaker');

export type DeviceMaker = (context: Context, Kind: typeof Device, options: DeviceOptions) => Device;

/** Follows a context while a frame is being captured. */
export interface CallListener {
  /** Makes a call through `run`. `args` are converted, and the caller gave the first `given` of them. */
  call(holder: object, method: string, args: unknown[], given: number, run: () => unknown): unknown;
  /** Replaces the drawing buffer through `run`. */
  resize(run: () => void): void;
}

export const DEFAULT_HOST: Host = {
  defer: (action) => void setTimeout(action, 0),
  warn: (message) => console.warn(message),
};

export interface ContextSettings {
  readonly version: 1 | 2;
  readonly canvas: EventTarget;
  /** The size of the canvas, which the two share. */
  readonly size: { width: number; height: number };
  readonly attributes: WebGLContextAttributes;
  /** Whether it behaves as a browser's context does, and not as headless-gl's. docs/reference/api.md lists the differences. */
  readonly likeBrowser: boolean;
  readonly host: Host;
  readonly rules?: Partial<Rules>;
  readonly threads?: number;
  /** Both are sRGB until they are set. They are kept here because they outlast a loss of the context. */
  unpackColorSpace?: ColorSpace;
  colorSpace?: ColorSpace;
}

export class WebGLContextEvent extends Event {
  readonly statusMessage: string;

  constructor(type: string, init: EventInit & { statusMessage?: string } = {}) {
    super(type, init);
    this.statusMessage = init.statusMessage ?? '';
  }
}

/** The context of each canvas that has one, for uploads from that canvas. */
export const CANVAS_CONTEXTS = new WeakMap<object, Context>();

/** A switch of `enable` and `disable`. */
export interface Capability {
  get(context: Context): boolean;
  set(context: Context, enabled: boolean): void;
}

const MAX_WARNINGS = 32;

export class Context {
  readonly version: 1 | 2;
  readonly device: Device;
  readonly rules: Rules;
  /** Marks the objects that this context made. */
  readonly owner = Symbol('owner');
  /** The objects of the enabled extensions, by name. */
  readonly extensions = new Map<string, object>();
  /** What the enabled extensions add to `getParameter`, and the names that they let shaders enable. */
  readonly extensionParameters: Record<number, ((context: Context) => unknown) | undefined> = {};
  readonly glslExtensions: string[] = [];
  /** What they add to `enable` and `disable`. */
  readonly extensionCapabilities: Record<number, Capability | undefined> = {};
  /** The object that the user holds. */
  handle!: ContextHandle;
  readonly errors = new Set<number>();
  readonly log = new CallLog(this.errors);
  /** Kept with its reason for the inspector. */
  lastError: GlError | null = null;
  listener: CallListener | null = null;
  lost = false;
  /** Lost, and the user has cancelled the event that said so. */
  restorable = false;
  private warnings = 0;

  drawingBuffer: DrawingBuffer;
  storage: DrawingBufferStorage = {};
  readonly raster: RasterState;
  readonly fragment: FragmentState = initialFragmentState();
  readonly clearValues = { color: [0, 0, 0, 0] as Vec4, depth: 1, stencil: 0 };
  /** Only remembered: the specification allows dithering that changes nothing. */
  dither = true;
  readonly hints = new Map<number, number>();
  readonly pack = initialPixelLayout();
  readonly unpack = initialPixelLayout();
  readonly conversions = { flipY: false, premultiplyAlpha: false, colorSpace: GL.BROWSER_DEFAULT_WEBGL as number };

  /** By target. The element array buffer is in the vertex array. */
  readonly buffers = new Map<number, WebGLBuffer | null>();
  readonly uniformBuffers = new IndexedBindings(UNIFORM_BUFFER_BINDINGS);
  readonly defaultTransformFeedback = new WebGLTransformFeedback(this.owner);
  transformFeedback = this.defaultTransformFeedback;
  /** Those that have begun and not ended, whether bound or not. */
  readonly activeFeedbacks = new Set<WebGLTransformFeedback>();
  /** The running total that TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN queries read. */
  primitivesCaptured = 0;
  readonly currentAttributes = Array.from({ length: MAX_VERTEX_ATTRIBS }, () => new CurrentAttribute());
  readonly defaultVertexArray = new WebGLVertexArrayObject(this.owner, this.currentAttributes);
  vertexArray = this.defaultVertexArray;
  activeTexture = 0;
  /** By unit, then by target. */
  readonly textureUnits = Array.from({ length: TEXTURE_UNITS }, () => new Map<number, WebGLTexture>());
  /** By unit. */
  readonly samplers = new Array<WebGLSampler | null>(TEXTURE_UNITS).fill(null);
  renderbuffer: WebGLRenderbuffer | null = null;
  /** Null for the default framebuffer. */
  readonly framebuffers: Record<'draw' | 'read', WebGLFramebuffer | null> = { draw: null, read: null };
  /** What the default framebuffer draws to and reads: BACK or NONE. */
  readonly backBuffer: Record<'draw' | 'read', number> = { draw: GL.BACK, read: GL.BACK };
  program: WebGLProgram | null = null;
  /** By target. Targets that exclude each other share one key. */
  readonly activeQueries = new Map<number, WebGLQuery>();

  /** Filled in anew for each draw, so that describing one allocates nothing. */
  readonly draw: DrawDescription;
  readonly indexSource = { buffer: { address: 0, size: 0, lastUse: 0 }, type: 0, offset: 0, restart: false };

  /** Without the memory for a context, it says why and returns null (WebGL 1.0, section 5.15.4). */
  static open(settings: ContextSettings): Context | null {
    try {
      return new Context(settings);
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
      const statusMessage = `A context of ${settings.size.width}x${settings.size.height} cannot be made. ${error.message}`;
      settings.host.warn(`exact-gl: ${statusMessage}`);
      settings.canvas.dispatchEvent(
        new WebGLContextEvent('webglcontextcreationerror', { cancelable: true, statusMessage }),
      );
      return null;
    }
  }

  private constructor(readonly settings: ContextSettings) {
    const rules = resolveRules(settings.rules, settings.likeBrowser ? CANVAS_RULES : DEFAULT_RULES);
    this.version = settings.version;
    this.rules = rules;
    const [Kind, options] = [settings.host.Device ?? Device, { rules, threads: settings.threads }];
    const maker = Reflect.get(globalThis, DEVICE_MAKER) as DeviceMaker | undefined;
    this.device = maker?.(this, Kind, options) ?? new Kind(options);
    this.drawingBuffer = this.newDrawingBuffer(settings.size);
    this.noteSizeShortfall();
    this.raster = initialRasterState(this.drawingBuffer.width, this.drawingBuffer.height);
    CANVAS_CONTEXTS.set(settings.canvas, this);
    this.indexSource.restart = this.version === 2;
    this.draw = {
      mode: 0,
      first: 0,
      count: 0,
      instanceCount: 0,
      drawId: 0,
      viewId: 0,
      feedback: null,
      indices: null,
      attributes: [],
      uniforms: new Uint32Array(0),
      uniformBlocks: [],
      textures: [],
      target: this.drawingBuffer,
      raster: this.raster,
      fragment: this.fragment,
    };
  }

  /** Where draws and clears go. It throws if the draw framebuffer is incomplete. */
  get drawTarget(): RenderTarget {
    if (this.framebuffers.draw !== null) return this.framebuffers.draw.target(this);
    return this.backBuffer.draw === GL.BACK ? this.drawingBuffer : { ...this.drawingBuffer, colors: [null] };
  }

  /** Whether the context has a feature of WebGL 2, which in WebGL 1 takes the named extension. */
  hasPromoted(extension: string): boolean {
    return this.version === 2 || this.extensions.has(extension);
  }

  /** Replaces the drawing buffer with a cleared one. */
  resize(storage = this.storage): void {
    if (this.lost) return;
    if (this.listener === null) this.replaceDrawingBuffer(storage);
    else this.listener.resize(() => this.replaceDrawingBuffer(storage));
  }

  /** The canvas has a new size, which the drawing buffer takes. Its format stays. */
  followCanvas(): void {
    this.resize({ format: this.storage.format });
  }

  private replaceDrawingBuffer(storage: DrawingBufferStorage): void {
    const oldStorage = this.storage;
    this.storage = storage;
    try {
      // A canvas takes what fits, so it first makes room. Any other context keeps its old size if it has none.
      const old = this.drawingBuffer;
      const { likeBrowser, size } = this.settings;
      if (likeBrowser) releaseDrawingBuffer(this.device, old);
      this.drawingBuffer = this.newDrawingBuffer(storage.size ?? size);
      if (!likeBrowser) releaseDrawingBuffer(this.device, old);
    } catch (error) {
      this.handleError('resize', error);
      const { width, height } = this.drawingBuffer;
      this.storage = oldStorage;
      if (!this.lost && storage.size === undefined) Object.assign(this.settings.size, { width, height });
    }
    if (!this.lost) this.noteSizeShortfall();
  }

  /** For reading the picture from outside the context's own calls: it may be this that finds the context lost. */
  finishDrawing(): void {
    try {
      if (this.lost) return;
      this.device.read(this.drawingBuffer.color);
      this.device.finish();
    } catch (error) {
      this.handleError('finish', error);
    }
  }

  /** Turns what a call threw into an error flag or a lost context, and throws anything else on to the user. */
  handleError(call: string, error: unknown): void {
    if (error instanceof GlError) this.recordError(call, error);
    else if (error instanceof OutOfMemoryError) this.recordError(call, new GlError('OUT_OF_MEMORY', error.message));
    else if (error instanceof DeviceLostError) {
      this.settings.host.warn(`exact-gl: the context is lost: ${error.message}`);
      this.defer(this.lose(error.message));
    } else throw error;
  }

  /** Ends the device. From now on the context behaves as a lost one. */
  destroy(): void {
    this.lost = true;
    this.errors.clear();
    this.errors.add(GL.CONTEXT_LOST_WEBGL);
    this.device.destroy();
  }

  /** Runs `action` once control has returned to the event loop in a browser-like context, and otherwise at once. */
  defer(action: () => void): void {
    if (this.settings.likeBrowser) this.settings.host.defer(action);
    else action();
  }

  /** Like a browser's, a canvas whose picture does not fit in memory gets a smaller one (WebGL 1.0, section 2.2). */
  private newDrawingBuffer(size: ContextSettings['size'], isCompact = false): DrawingBuffer {
    try {
      return createDrawingBuffer(this.device, size, this.settings.attributes, this.storage.format);
    } catch (error) {
      if (error instanceof FragmentationError && !isCompact) {
        this.device.compact();
        return this.newDrawingBuffer(size, true);
      }
      const [width, height] = [size.width, size.height].map((side) => Math.min(side, MAX_IMAGE_SIZE));
      if (!(error instanceof OutOfMemoryError) || !this.settings.likeBrowser || width + height <= 2) throw error;
      return this.newDrawingBuffer({ width: width >> 1, height: height >> 1 });
    }
  }

  private noteSizeShortfall(): void {
    const [asked, given] = [this.storage.size ?? this.settings.size, this.drawingBuffer];
    const shortfall =
      given.width < asked.width || given.height < asked.height
        ? `A drawing buffer of ${asked.width}x${asked.height} does not fit, so it is ${given.width}x${given.height}. ` +
          `Make the canvas smaller${given.samples > 1 ? ', or turn off antialias' : ''}.`
        : undefined;
    if (shortfall !== undefined && shortfall !== this.log.sizeShortfall)
      this.settings.host.warn(`exact-gl: ${shortfall}`);
    this.log.sizeShortfall = shortfall;
  }

  private recordError(call: string, error: GlError): void {
    this.errors.add(error.code);
    this.lastError = error;
    this.log.noteRejection(call, error);
    if (this.settings.likeBrowser && this.warnings++ < MAX_WARNINGS) {
      this.settings.host.warn(`exact-gl: ${error.name} in ${call}: ${error.reason}`);
    }
  }

  /** Ends the device, and returns the task that tells the canvas. */
  lose(reason: string): () => void {
    this.destroy();
    const event = new WebGLContextEvent('webglcontextlost', { cancelable: true, statusMessage: reason });
    return () => (this.restorable = !this.settings.canvas.dispatchEvent(event));
  }
}
