// What a <canvas> and an `OffscreenCanvas` have in common: a size, at most one context, and a picture.
import { flipRows } from '../../../support/image/image.ts';
import { PageError } from '../../clock/event-loop.ts';
import type { Shown } from '../../shown.ts';
import { createContext2d } from '../canvas2d/index.ts';
import { unpremultiplied } from '../../images/alpha.ts';
import {
  type Bitmap,
  MAX_BITMAP_PIXELS,
  MAX_BITMAP_SIDE,
  type ReadOptions,
  transparentBitmap,
} from '../../images/bitmap.ts';
import type { Realm } from '../realm/realm.ts';
import { createBitmapRenderer } from './bitmap-renderer.ts';
import type { Renderer, Size } from './renderer.ts';
import { createWebGLRenderer } from './webgl.ts';
import type { ContextTap, WebGLSurface } from '../../webgl/surface.ts';

export const CONTEXT_KINDS = ['2d', 'bitmaprenderer', 'webgl', 'webgl2'] as const;
export type ContextKind = (typeof CONTEXT_KINDS)[number];

/** Keeps track of a page's WebGL canvases. */
export interface BackingHost {
  tap: ((gl: WebGL2RenderingContext) => ContextTap) | undefined;
  /** The canvas has got a WebGL context, or has drawn with it for the first time since a frame. */
  noteUse(backing: CanvasBacking): void;
  /** Those that have drawn, and whose picture a script has read. */
  readonly readSurfaces: WebGLSurface[];
}

export class CanvasBacking {
  /** The element that shows the picture: the owner itself, or an `OffscreenCanvas`'s placeholder. */
  element: HTMLCanvasElement | undefined;
  surface: WebGLSurface | undefined;
  #kind: ContextKind | undefined;
  #renderer: Renderer | undefined;

  /** A transfer changes `realm` and `owner`, which is the canvas that has the context. */
  constructor(
    private readonly host: BackingHost,
    public realm: Realm,
    public owner: EventTarget,
    public size: Size,
  ) {}

  get hasContext(): boolean {
    return this.#renderer !== undefined;
  }

  get isEmpty(): boolean {
    return this.size.width === 0 || this.size.height === 0;
  }

  resize(size: Size): void {
    this.size = size;
    this.#renderer?.resize(size.width, size.height);
  }

  /** A canvas has one context for life: asking for another kind gives null. */
  getContext(kind: ContextKind, options: unknown): object | null {
    this.#renderer ??= this.#createRenderer(kind, Object(options)) ?? undefined;
    if (this.#renderer === undefined) return null;
    this.#kind ??= kind;
    return this.#kind === kind ? this.#renderer.context : null;
  }

  /** What a script gets that reads the canvas now. */
  read(options?: ReadOptions): Bitmap {
    if (this.#renderer !== undefined) return this.#renderer.read(options);
    const { width, height } = this.size;
    if (Math.max(width, height) <= MAX_BITMAP_SIDE && width * height <= MAX_BITMAP_PIXELS) {
      return transparentBitmap(this.size);
    }
    throw this.realm.error('RangeError', `A canvas of ${width}x${height} is too large to read. Make it smaller.`);
  }

  /** HTML's "check the usability of the image argument", and then the picture. */
  readAsSource(options?: ReadOptions): Bitmap {
    if (this.isEmpty) throw this.realm.error('InvalidStateError', 'The canvas has a width or a height of 0.');
    return this.read(options);
  }

  /** The same for a placeholder, which has the frame on show even when the drawing buffer has been cleared. */
  readShown(): Bitmap {
    return this.surface === undefined || this.isEmpty ? this.readAsSource() : this.surface.readShown();
  }

  /** Returns the picture, and leaves the canvas transparent. */
  takeBitmap(): Bitmap {
    const bitmap = this.read();
    this.#renderer?.clear();
    return bitmap;
  }

  shown(): Shown {
    const { surface, size } = this;
    const { faults, loop } = this.realm.environment;
    const refuse = (reason: string): PageError => new PageError([reason, ...faults.all].join('\n'));
    if (loop.isStopped && surface?.untapped.isContextLost()) throw refuse('The page is closed, and its picture gone.');
    if (!this.hasContext) throw refuse('The canvas has no context, so nothing was drawn on it.');
    if (this.isEmpty) throw refuse(`The canvas is ${size.width}x${size.height}, so it has no picture. Give it a size.`);
    if (surface === undefined) {
      const bitmap = unpremultiplied(this.read());
      const image = { width: bitmap.width, height: bitmap.height, data: flipRows(bitmap) };
      const contexts = this.host.readSurfaces.map(({ untapped }) => untapped);
      return { image, isPremultiplied: false, isWebGL: false, contexts, faults: faults.all };
    }
    const image = surface.frame();
    if (image === null) throw refuse(`The canvas lost its context, and so its picture. ${surface.whyLost}`.trim());
    return {
      image,
      isPremultiplied: surface.isPremultiplied,
      isWebGL: true,
      isBlank: surface.isBlank,
      contexts: [surface.untapped],
      faults: faults.all,
    };
  }

  #createRenderer(kind: ContextKind, options: object): Renderer | null {
    const { realm, owner, size, host } = this;
    if (kind === '2d') return createContext2d(realm, owner, size, options);
    if (kind === 'bitmaprenderer') return createBitmapRenderer(realm, owner, size);
    const onDrawn = (): void => host.noteUse(this);
    const version = kind === 'webgl2' ? 2 : 1;
    const renderer = createWebGLRenderer(realm, {
      version,
      owner,
      size,
      attributes: options,
      tap: host.tap,
      listener: { onDrawn },
    });
    this.surface = renderer?.surface;
    if (renderer !== null) host.noteUse(this);
    return renderer;
  }
}
