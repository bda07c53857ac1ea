// Draws a scene on a context and writes down its calls. The scene gets a proxy of the real context, so that
// `instanceof`, the constructor's name and every property are what a library expects.
import { hasExtension, sharedLimit } from './capabilities.ts';
import { constantsOf } from './constants.ts';
import { Encoder } from './encode.ts';
import { SceneError } from './errors.ts';
import type { Frame } from './frame.ts';
import { coreName, isRecorded, RESIZE, type Method } from './methods.ts';
import { Observer, statisticsCounter } from './observe.ts';
import type { Call, Capabilities, Recording, Value } from './recording.ts';
import { render } from './render.ts';
import type { CreateContext, Scene } from './scene.ts';

export interface RecordOptions {
  /** Those of the implementation that will replay. The scene is offered no extension or limit beyond them. */
  capabilities?: Capabilities;
}

/** Methods that change nothing, and those that are not WebGL's at all. */
const isQuery = (method: string): boolean => /^(get|is|_)/.test(method) || method in Object.prototype;

/** Stands in for `target`, with each method replaced by what `wrap` makes of it, and `own` properties on top. */
function intercept<T extends object>(
  target: T,
  wrap: (name: string, method: Method) => Method,
  own = new Map<string | symbol, unknown>(),
): T {
  return new Proxy(target, {
    get(_, key) {
      if (own.has(key)) return own.get(key);
      const value: unknown = Reflect.get(target, key);
      if (typeof value !== 'function' || typeof key !== 'string' || key === 'constructor') return value;
      own.set(key, wrap(key, value.bind(target) as Method));
      return own.get(key);
    },
    set(_, key, value) {
      // A library's patch of a method calls the wrapped method, so it must not be wrapped again.
      if (typeof value !== 'function') return Reflect.set(target, key, value);
      own.set(key, value);
      return true;
    },
  });
}

/** `createVertexArrayOES` returns a `vertexArray`. */
function kindReturnedBy(method: string): string {
  const kind = coreName(method).replace(/^(create|getUniform|get|fence)/, '');
  return kind[0].toLowerCase() + kind.slice(1);
}

class Recorder {
  readonly calls: Call[] = [];
  readonly encoder: Encoder;
  readonly observer: Observer;
  /** What the scene draws on. */
  readonly context: WebGL2RenderingContext;
  readonly #gl: WebGL2RenderingContext;
  readonly #capabilities: Capabilities | undefined;
  readonly #extensions = new Map<string, object>();

  constructor(gl: WebGL2RenderingContext, webgl2: boolean, capabilities: Capabilities | undefined) {
    this.#gl = gl;
    this.#capabilities = capabilities;
    this.encoder = new Encoder(gl, webgl2);
    this.observer = new Observer(gl, statisticsCounter(gl));
    const own = new Map<string | symbol, unknown>([
      ['getError', () => this.observer.getError()],
      ['getExtension', (name: string) => this.#getExtension(String(name))],
      ['getSupportedExtensions', () => gl.getSupportedExtensions()?.filter((name) => this.#offers(name)) ?? null],
      ['getParameter', (name: number) => this.#getParameter(name)],
    ]);
    if (gl.canvas !== undefined && gl.canvas !== null) own.set('canvas', this.#interceptCanvas(gl.canvas));
    this.context = intercept(gl, (name, method) => this.#wrap(name, method), own);
  }

  #offers(extension: string): boolean {
    return this.#capabilities === undefined || hasExtension(this.#capabilities, extension);
  }

  #getParameter(parameter: number): unknown {
    const value: unknown = this.#gl.getParameter(parameter);
    const name = constantsOf(this.#gl).names.get(parameter);
    return this.#capabilities === undefined || name === undefined
      ? value
      : sharedLimit(name, value, this.#capabilities);
  }

  #getExtension(name: string): object | null {
    const key = name.toLowerCase();
    // These only read, and what a scene does with their answers is in its later calls.
    if (key.startsWith('exact_')) return this.#gl.getExtension(name);
    const known = this.#extensions.get(key);
    if (known !== undefined) return known;
    const extension = this.#offers(name) ? (this.#gl.getExtension(name) as object | null) : null;
    if (extension === null) return null;

    const on = key.startsWith('stackgl_') ? undefined : this.encoder.name(extension, 'extension');
    if (on !== undefined) this.calls.push({ call: 'getExtension', args: [{ text: name }], returns: on });
    this.encoder.addConstants(extension);
    // A scene may tidy up after itself, but its picture is still to be read.
    const own = new Map(key === 'stackgl_destroy_context' ? [['destroy', () => undefined]] : []);
    const proxy = intercept(extension, (method, invoke) => this.#wrap(method, invoke, on), own);
    this.#extensions.set(key, proxy);
    return proxy;
  }

  #interceptCanvas(canvas: object): object {
    const getContext =
      (method: Method): Method =>
      (...args) => {
        const context = method(...args);
        return context === this.#gl ? this.context : context;
      };
    const methods = intercept(canvas, (name, method) => (name === 'getContext' ? getContext(method) : method));
    return new Proxy(methods, {
      set: (_, key, value) => {
        const accepted = Reflect.set(methods, key, value);
        const { drawingBufferWidth, drawingBufferHeight } = this.#gl;
        if (key === 'width' || key === 'height') {
          this.calls.push({ call: RESIZE, args: [drawingBufferWidth, drawingBufferHeight] });
        }
        return accepted;
      },
    });
  }

  #wrap(name: string, method: Method, on?: string): Method {
    if (isRecorded(name)) return (...args) => this.#record(name, method, args, on);
    if (isQuery(name)) return method;
    return () => {
      throw new SceneError(`Cannot record ${name}: it is not a method of WebGL 1, WebGL 2 or a known extension.`);
    };
  }

  #record(name: string, method: Method, args: unknown[], on: string | undefined): unknown {
    const call: Call = { call: name, args: this.encoder.encodeArguments(name, args) };
    if (on !== undefined) call.on = on;
    const result = this.observer.watch(this.calls.length, name, args, () => method(...args));
    if (typeof result === 'object' && result !== null) call.returns = this.encoder.name(result, kindReturnedBy(name));
    else if (name === 'linkProgram') call.returns = this.#attributeLocations(args[0] as WebGLProgram);
    this.calls.push(call);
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

/** Draws the scene once. The frame has depth, stencil and counts where the context has the EXACT_ extensions. */
export async function record(
  scene: Scene,
  createContext: CreateContext,
  { capabilities }: RecordOptions = {},
): Promise<{ recording: Recording; frame: Frame }> {
  const { name, size, webgl2 } = scene;
  const attributes = { ...scene.attributes };
  let recorder: Recorder | undefined;
  const draw = (gl: WebGL2RenderingContext): unknown => {
    // Asking for antialiasing is only a request, and a replay must match what was granted.
    attributes.antialias = gl.getContextAttributes()?.antialias ?? false;
    recorder = new Recorder(gl, webgl2, capabilities);
    return scene.draw(recorder.context);
  };
  const buffers = await render({ ...scene, draw }, createContext);
  const { calls, encoder, observer } = recorder!;
  return {
    recording: { name, size, webgl2, attributes, calls, data: encoder.data },
    frame: { ...buffers, draws: observer.draws, observations: observer.observations },
  };
}
