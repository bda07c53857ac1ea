// WebGL for one window or worker, in Node or in a browser: its classes, and a context for a canvas that asks for one.
import { type Host, HostedCanvas } from '../../rasterizer/hosted.ts';
import { type FacadeRealm, WebGLFacades } from './facade.ts';
import { type ContextTap, type SurfaceListener, WebGLSurface } from './surface.ts';

/** A page cannot choose the rasterizer's own options, such as `rules` and `threads`. */
const ATTRIBUTES = [
  'alpha',
  'antialias',
  'depth',
  'failIfMajorPerformanceCaveat',
  'powerPreference',
  'premultipliedAlpha',
  'preserveDrawingBuffer',
  'stencil',
] as const;

export interface WebGLRealm extends FacadeRealm, Host {
  readonly Event: typeof Event;
}

export interface WebGLRequest {
  version: 1 | 2;
  /** The canvas, as the page knows it. */
  owner: EventTarget;
  size: { width: number; height: number };
  attributes: WebGLContextAttributes;
  threads?: number;
  tap: ((gl: WebGL2RenderingContext) => ContextTap) | undefined;
  listener: SurfaceListener;
}

export interface OpenContext {
  /** What `getContext` returns. */
  readonly context: object;
  readonly surface: WebGLSurface;
}

function contextEventClass(Base: typeof Event): typeof WebGLContextEvent {
  return class extends Base {
    readonly #statusMessage: string;

    constructor(type: string, init?: WebGLContextEventInit) {
      super(type, init);
      this.#statusMessage = `${init?.statusMessage ?? ''}`;
    }

    get statusMessage(): string {
      return this.#statusMessage;
    }
  };
}

export class RealmWebGL {
  readonly #facades: WebGLFacades;
  readonly #ContextEvent: typeof WebGLContextEvent;

  constructor(private readonly realm: WebGLRealm) {
    this.#facades = new WebGLFacades(realm);
    this.#ContextEvent = contextEventClass(realm.Event);
  }

  /** By their global names. */
  get classes(): Record<string, { prototype: object }> {
    return { ...this.#facades.classes, WebGLContextEvent: this.#ContextEvent };
  }

  /** Returns false if a listener cancelled it. */
  fire(owner: EventTarget, type: string, statusMessage: string): boolean {
    return owner.dispatchEvent(new this.#ContextEvent(type, { cancelable: true, statusMessage }));
  }

  /** Null if there is no memory for it. */
  open(request: WebGLRequest): OpenContext | null {
    const { version, owner, size, threads } = request;
    const attributes = Object.fromEntries(ATTRIBUTES.map((name) => [name, request.attributes[name]]));
    const canvas = new HostedCanvas(size.width, size.height, this.realm);
    const passOn = (type: string): void =>
      canvas.addEventListener(type, (event) => {
        if (!this.fire(owner, type, (event as WebGLContextEvent).statusMessage)) event.preventDefault();
      });
    passOn('webglcontextcreationerror');
    const type = version === 2 ? 'webgl2' : 'webgl';
    const gl = canvas.getContext(type, { ...attributes, threads }) as WebGL2RenderingContext | null;
    if (gl === null) return null;
    const surface = new WebGLSurface(canvas, gl, request.tap?.(gl), request.listener);
    // The tap and the surface must hear of these before the page does.
    for (const type of ['webglcontextlost', 'webglcontextrestored']) passOn(type);
    return { context: this.#facades.create(version, surface, owner), surface };
  }
}
