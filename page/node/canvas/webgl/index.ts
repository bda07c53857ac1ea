// WebGL for a page's canvases: the classes as globals, and a context for a canvas that asks for one.
import { HostedCanvas } from '../../../../rasterizer/hosted.ts';
import type { Realm } from '../../realm/realm.ts';
import type { Renderer, Size } from '../renderer.ts';
import { WebGLFacades } from './facade.ts';
import { type ContextTap, WebGLSurface } from './surface.ts';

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

export interface WebGLRequest {
  version: 1 | 2;
  /** The canvas, as the page knows it. */
  owner: EventTarget;
  size: Size;
  attributes: WebGLContextAttributes;
  tap: ((gl: WebGL2RenderingContext) => ContextTap) | undefined;
  onDrawn(): void;
}

export interface WebGLRenderer extends Renderer {
  readonly surface: WebGLSurface;
}

const INSTALLED = new WeakMap<Realm, { facades: WebGLFacades; ContextEvent: typeof WebGLContextEvent }>();

export function installWebGL(realm: Realm): void {
  class WebGLContextEvent extends realm.environment.window.Event {
    readonly #statusMessage: string;

    constructor(type: string, init?: WebGLContextEventInit) {
      super(type, init);
      this.#statusMessage = `${init?.statusMessage ?? ''}`;
    }

    get statusMessage(): string {
      return this.#statusMessage;
    }
  }
  realm.define({ WebGLContextEvent });
  INSTALLED.set(realm, { facades: new WebGLFacades(realm), ContextEvent: WebGLContextEvent });
}

/** Null if there is no memory for it. */
export function createWebGLRenderer(realm: Realm, request: WebGLRequest): WebGLRenderer | null {
  const { version, owner, size } = request;
  const { facades, ContextEvent } = INSTALLED.get(realm)!;
  const canvas = new HostedCanvas(size.width, size.height, {
    defer: (action) => realm.queueTask('an event or a result of WebGL', action),
    warn: (message) => realm.global.console.warn(message),
  });
  const passOn = (type: string): void =>
    canvas.addEventListener(type, (event) => {
      const { statusMessage } = event as WebGLContextEvent;
      if (!owner.dispatchEvent(new ContextEvent(type, { cancelable: true, statusMessage }))) event.preventDefault();
    });
  passOn('webglcontextcreationerror');
  const attributes = Object.fromEntries(ATTRIBUTES.map((name) => [name, request.attributes[name]]));
  const gl = canvas.getContext(version === 2 ? 'webgl2' : 'webgl', attributes) as WebGL2RenderingContext | null;
  if (gl === null) return null;
  const surface = new WebGLSurface(canvas, gl, request.tap?.(gl), request.onDrawn);
  // The tap and the surface must hear of these before the page does.
  for (const type of ['webglcontextlost', 'webglcontextrestored']) passOn(type);
  return {
    context: facades.create(version, surface, owner),
    surface,
    resize: (width, height) => surface.resize(width, height),
    read: () => surface.read(),
    clear: () => surface.clear(),
  };
}
