// Draws a scene on a context and writes down its calls.
import { UPLOAD, type Upload } from '../../page/shown.ts';
import { hasExtension, sharedLimit } from '../capabilities.ts';
import { observeCapture } from '../capture/observe-capture.ts';
import { SceneError } from '../errors.ts';
import { callLogOf } from '../faults.ts';
import type { Frame } from '../frame.ts';
import { Observer, statisticsCounter } from '../observe.ts';
import { render } from '../render.ts';
import type { CreateContext, Scene, Size } from '../scene.ts';
import { canvasPixels, isCanvasWithout2d } from './canvas-pixels.ts';
import { constantsOf } from './constants.ts';
import { Encoder, kindReturnedBy } from './encode.ts';
import { intercept } from './intercept.ts';
import { COLOR_SPACE, isRecorded, leavesNoCalls, RESIZE, type Method } from './methods.ts';
import type { Call, Capabilities, Recording, Value } from './recording.ts';

export interface RecordOptions {
  /** Those of the implementation that will replay. The scene is offered no extension or limit beyond them. */
  capabilities?: Capabilities;
}

/** Methods that change nothing, and those that are not WebGL's at all. */
const isQuery = (method: string): boolean => /^(get|is|_)/.test(method) || method in Object.prototype;

const sizeOf = (gl: WebGL2RenderingContext): Size => [gl.drawingBufferWidth, gl.drawingBufferHeight];

/** What is recorded in one life of a context. A restored context keeps nothing from before it was lost. */
class ContextLog {
  readonly calls: Call[] = [];
  readonly extensions = new Map<string, object>();
  readonly encoder: Encoder;
  readonly observer: Observer;
  readonly firstSize: Size;
  size: Size;
  colorSpace = 'srgb';

  constructor(gl: WebGL2RenderingContext, webgl2: boolean) {
    this.encoder = new Encoder(gl, webgl2);
    this.observer = new Observer(gl, statisticsCounter(gl));
    this.firstSize = this.size = sizeOf(gl);
    this.noteColorSpace(gl);
  }

  /** Libraries set it on every context, mostly to what it is. A restored context keeps the one that it had. */
  noteColorSpace({ drawingBufferColorSpace: name = 'srgb' }: WebGL2RenderingContext): void {
    if (name === this.colorSpace) return;
    this.colorSpace = name;
    this.calls.push({ call: COLOR_SPACE, args: [{ text: name }] });
  }
}

class Recorder {
  log: ContextLog;
  /** Whether the scene asked for an extension that only this side has. */
  hasWithheld = false;
  /** What the scene draws on. */
  readonly context: WebGL2RenderingContext;
  readonly #gl: WebGL2RenderingContext;
  readonly #createContext: CreateContext;
  readonly #capabilities: Capabilities | undefined;
  /** The log in which each of the context's objects was made. */
  readonly #origins = new WeakMap<object, ContextLog>();

  constructor(
    gl: WebGL2RenderingContext,
    webgl2: boolean,
    createContext: CreateContext,
    { capabilities }: RecordOptions,
  ) {
    this.#gl = gl;
    this.#createContext = createContext;
    this.#capabilities = capabilities;
    this.log = new ContextLog(gl, webgl2);
    const own = new Map<string | symbol, unknown>([
      ['getError', () => this.#getError()],
      ['getExtension', (name: string) => this.#getExtension(String(name))],
      ['getSupportedExtensions', () => gl.getSupportedExtensions()?.filter((name) => this.#offers(name)) ?? null],
      ['getParameter', (name: number) => this.#getParameter(name)],
    ]);
    const canvas = gl.canvas as Partial<EventTarget> | undefined;
    canvas?.addEventListener?.('webglcontextrestored', () => (this.log = new ContextLog(gl, webgl2)));
    if (canvas) own.set('canvas', this.#interceptCanvas(canvas));
    this.context = intercept(
      gl,
      (name, method) => this.#wrap(name, method),
      own,
      () => this.log.noteColorSpace(gl),
    );
  }

  #offers(extension: string): boolean {
    return this.#capabilities === undefined || leavesNoCalls(extension) || hasExtension(this.#capabilities, extension);
  }

  /** Recorded only where it excuses a rejected draw, which a replay would otherwise take for a fault. */
  #getError(): number {
    const { observer, calls } = this.log;
    const error = observer.getError();
    if (callLogOf(this.#gl)?.noteRead(error)) calls.push({ call: 'getError', args: [] });
    return error;
  }

  #getParameter(parameter: number): unknown {
    const value: unknown = this.#gl.getParameter(parameter);
    const name = constantsOf(this.#gl).names.get(parameter);
    return this.#capabilities === undefined || name === undefined
      ? value
      : sharedLimit(name, value, this.#capabilities);
  }

  #getExtension(name: string): object | null {
    const { log } = this;
    const key = name.toLowerCase();
    if (leavesNoCalls(name) || this.#gl.isContextLost()) return this.#gl.getExtension(name);
    const known = log.extensions.get(key);
    if (known !== undefined) return known;
    if (!this.#offers(name)) {
      this.hasWithheld ||= hasExtension({ extensions: this.#gl.getSupportedExtensions() ?? [] }, name);
      return null;
    }
    const extension = this.#gl.getExtension(name) as object | null;
    if (extension === null) return null;

    const on = key.startsWith('stackgl_') ? undefined : log.encoder.name(extension, 'extension');
    if (on !== undefined) log.calls.push({ call: 'getExtension', args: [{ text: name }], returns: on });
    log.encoder.addConstants(extension);
    // A scene may tidy up after itself, but its picture is still to be read.
    const own = new Map(key === 'stackgl_destroy_context' ? [['destroy', () => undefined]] : []);
    const wrap = (method: string, invoke: Method): Method => {
      const recorded = method === RESIZE ? this.#trackingSize(invoke) : this.#wrap(method, invoke, on);
      return (...args) => (log === this.log ? recorded : invoke)(...args);
    };
    log.extensions.set(key, intercept(extension, wrap, own));
    return log.extensions.get(key)!;
  }

  #interceptCanvas(canvas: object): object {
    const wrap = (name: string, method: Method): Method =>
      this.#trackingSize((...args) => {
        const result = method(...args);
        if (name === 'present') this.#notePresenting();
        return result === this.#gl ? this.context : result;
      });
    return intercept(canvas, wrap, undefined, () => this.#noteSize());
  }

  #trackingSize(method: Method): Method {
    return (...args) => {
      const result = method(...args);
      this.#noteSize();
      return result;
    };
  }

  /** Only a change of size clears the drawing buffer, so only a change is recorded. A lost context has no size. */
  #noteSize(size = sizeOf(this.#gl)): void {
    if (this.#gl.isContextLost() || size.every((side, at) => side === this.log.size[at])) return;
    this.log.size = size;
    this.log.calls.push({ call: RESIZE, args: [...size] });
  }

  /** Presenting clears the drawing buffer whatever the state is, as a change of size and back does. */
  #notePresenting(): void {
    if (this.#gl.getContextAttributes()?.preserveDrawingBuffer !== false) return;
    this.#noteSize([this.log.size[0] === 1 ? 2 : 1, 1]);
  }

  #wrap(name: string, method: Method, on?: string): Method {
    if (/^tex(Sub)?Image/.test(name)) return (...args) => this.#upload(name, method, args);
    if (name === 'drawingBufferStorage') {
      return (...args) => {
        this.#record(name, method, args);
        if (!this.#gl.isContextLost()) this.log.size = sizeOf(this.#gl);
      };
    }
    if (isRecorded(name)) return (...args) => this.#record(name, method, args, on);
    if (isQuery(name)) return method;
    return () => {
      throw new SceneError(`Cannot record ${name}: it is not a method of WebGL 1, WebGL 2 or a known extension.`);
    };
  }

  /**
   * Records a WebGL canvas as its pixels, and any picture in the texture's colour space. Premultiplied pixels go as
   * they are, since light may exceed their alpha.
   */
  #upload(name: string, method: Method, args: unknown[]): unknown {
    const gl = this.#gl;
    const source = args.at(-1) === this.context.canvas ? gl.canvas : args.at(-1);
    const upload = (source as { [UPLOAD]?: Upload } | null | undefined)?.[UPLOAD];
    if (upload !== undefined) return upload(this.context, name, args);
    const colorSpace = gl.unpackColorSpace ?? 'srgb';
    const isPicture = typeof source === 'object' && source !== null && 'width' in source;
    const changesSpace = isPicture && ((source as Partial<ImageData>).colorSpace ?? 'srgb') !== colorSpace;
    if (!changesSpace && !isCanvasWithout2d(source)) return this.#record(name, method, args);
    const premultiplied = gl.getParameter(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL) === true;
    const premultiply = (value: boolean): unknown =>
      this.#record('pixelStorei', gl.pixelStorei.bind(gl) as Method, [gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, value]);
    if (premultiplied) premultiply(false);
    this.#record(
      name,
      method,
      args.with(-1, canvasPixels(source as HTMLCanvasElement, premultiplied, colorSpace, this.#createContext)),
    );
    return premultiplied ? premultiply(true) : undefined;
  }

  #record(name: string, method: Method, args: unknown[], on?: string): unknown {
    const { log } = this;
    // A lost context ignores every call, and a restored one refuses the objects from before.
    const hasNoEffect = this.#gl.isContextLost() || args.some((arg) => (this.#origins.get(arg!) ?? log) !== log);
    const result = hasNoEffect ? method(...args) : this.#logCall(name, method, args, on);
    if (typeof result === 'object' && result !== null) this.#origins.set(result, log);
    return result;
  }

  #logCall(name: string, method: Method, args: unknown[], on: string | undefined): unknown {
    const { calls, encoder, observer } = this.log;
    const call: Call = { call: name, args: encoder.encodeArguments(name, args) };
    if (on !== undefined) call.on = on;
    const result = observer.watch(calls.length, name, args, () => method(...args));
    if (typeof result === 'object' && result !== null) call.returns = encoder.name(result, kindReturnedBy(name));
    else if (name === 'linkProgram') call.returns = this.#attributeLocations(args[0] as WebGLProgram);
    calls.push(call);
    return result;
  }

  /** The linker chooses these, and later calls hold them as plain numbers. */
  #attributeLocations(program: WebGLProgram): Value {
    const gl = this.#gl;
    if (!gl.isProgram(program) || gl.getProgramParameter(program, gl.LINK_STATUS) !== true) return {};
    const length = gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES) as number;
    const names = Array.from({ length }, (_, index) => gl.getActiveAttrib(program, index)!.name);
    return Object.fromEntries(
      names.filter((name) => !name.startsWith('gl_')).map((name) => [name, gl.getAttribLocation(program, name)]),
    );
  }
}

/** The frame has depth, stencil and counts where the context has the EXACT_ extensions. */
export async function record(
  scene: Scene,
  createContext: CreateContext,
  { capabilities }: RecordOptions = {},
): Promise<{ recording: Recording; frame: Frame }> {
  if (scene.capture !== undefined) return observeCapture(scene, createContext, capabilities);
  const { name, webgl2 } = scene;
  const attributes = { ...scene.attributes };
  let recorder: Recorder | undefined;
  const draw = (gl: WebGL2RenderingContext): unknown => {
    // Asking for antialiasing is only a request, and a replay must match what was granted.
    attributes.antialias = gl.getContextAttributes()?.antialias ?? false;
    recorder = new Recorder(gl, webgl2, createContext, { capabilities });
    return scene.draw(recorder.context);
  };
  try {
    const buffers = await render({ ...scene, draw }, createContext);
    const { calls, encoder, observer, firstSize: size } = recorder!.log;
    return {
      recording: { name, size, webgl2, attributes, calls, data: encoder.data },
      frame: { ...buffers, draws: observer.draws, observations: observer.observations },
    };
  } catch (error) {
    // A scene that cannot do without the extension gets it, and the other side then says that it lacks it.
    if (recorder?.hasWithheld) return record(scene, createContext);
    throw error;
  }
}
