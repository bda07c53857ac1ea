// A canvas that needs no DOM, and the two ways to get a context: a browser's and headless-gl's.
import type { Rules } from '../../core/descriptions/rules.ts';
import { convertBytes } from '../../core/numbers/color-spaces.ts';
import { createRenderingContext } from '../bindings/rendering-context.ts';
import {
  Context,
  CONTEXT,
  DEFAULT_HOST,
  type ContextSettings,
  type ContextHandle,
  type Host,
} from '../context/context.ts';
import type { OwnExtensions } from '../extensions/index.ts';
import { checkDrawingBufferSize } from '../extensions/stackgl.ts';
import { LOSSY_FORMATS } from './lossy.ts';
import { encodePng, pictureOf } from './png.ts';

/** The members of WebGL that TypeScript's own types lack. */
export interface DrawingBufferMembers {
  readonly drawingBufferFormat: GLenum;
  drawingBufferStorage(sizedFormat: GLenum, width: number, height: number): void;
}

export type ExactWebGLContext = OwnExtensions & DrawingBufferMembers & WebGLRenderingContext;
export type ExactWebGL2Context = OwnExtensions & DrawingBufferMembers & WebGL2RenderingContext;

export interface ContextOptions extends WebGLContextAttributes {
  /** The choices that the specification leaves to an implementation. */
  rules?: Partial<Rules>;
  /** How many threads draw. The pixels are the same for any number. */
  threads?: number;
}

export interface HeadlessOptions extends ContextOptions {
  createWebGL2Context?: boolean;
  /** Four samples a pixel. It stands in for `antialias`, which headless-gl ignores, and so `createContext` does too. */
  multisample?: boolean;
}

const DEFAULT_FLAGS = {
  alpha: true,
  depth: true,
  stencil: false,
  antialias: true,
  premultipliedAlpha: true,
  preserveDrawingBuffer: false,
  failIfMajorPerformanceCaveat: false,
};

const DEFAULT_SIZE = { width: 300, height: 150 };

type ImageType = 'image/png' | 'image/jpeg' | 'image/webp';

const PNG_TYPE = 'image/png';

/** A browser gives a PNG for a type that it lacks. */
function knownType(wanted: unknown): ImageType {
  const type = String(wanted).toLowerCase();
  return LOSSY_FORMATS.has(type) ? (type as ImageType) : PNG_TYPE;
}

const VERSIONS = new Map<string, 1 | 2>([
  ['webgl', 1],
  ['experimental-webgl', 1],
  ['webgl2', 2],
]);

function resolveAttributes(options: ContextOptions): WebGLContextAttributes {
  const flags = Object.entries(DEFAULT_FLAGS).map(([name, fallback]) => {
    const given = options[name as keyof typeof DEFAULT_FLAGS];
    return [name, given === undefined ? fallback : Boolean(given)];
  });
  const powerPreference = options.powerPreference ?? 'default';
  return { ...Object.fromEntries(flags), desynchronized: false, powerPreference };
}

/** The key of the method that gives a canvas its context. It keeps that method from users. */
const OPEN = Symbol('open');

/** The key under which a subclass names another host than Node or the browser itself. */
export const HOST = Symbol('host');

export class Canvas extends EventTarget {
  /** Libraries write to it; it has no effect. */
  readonly style: Record<string, string> = {};
  readonly nodeName = 'CANVAS';
  readonly tagName = 'CANVAS';
  /** The canvas is in no document. */
  readonly parentNode = null;
  readonly parentElement = null;
  id = '';
  declare [HOST]?: Host;
  readonly #attributes = new Map<string, string>();
  readonly #size = { ...DEFAULT_SIZE };
  #gl: ContextHandle | undefined;

  constructor(width = DEFAULT_SIZE.width, height = DEFAULT_SIZE.height) {
    super();
    this.width = width;
    this.height = height;
  }

  get width(): number {
    return this.#size.width;
  }

  set width(value: number) {
    this.#setSide('width', value);
  }

  get height(): number {
    return this.#size.height;
  }

  set height(value: number) {
    this.#setSide('height', value);
  }

  /** With no page to lay it out, the canvas shows one CSS pixel for each of its own. */
  get clientWidth(): number {
    return this.width;
  }

  get clientHeight(): number {
    return this.height;
  }

  getBoundingClientRect(): Omit<DOMRectReadOnly, 'toJSON'> {
    const { width, height } = this;
    return { x: 0, y: 0, left: 0, top: 0, right: width, bottom: height, width, height };
  }

  getAttribute(name: string): string | null {
    return name === 'width' || name === 'height' ? String(this[name]) : (this.#attributes.get(name) ?? null);
  }

  setAttribute(name: string, value: unknown): void {
    if (name === 'width' || name === 'height') this.#setSide(name, Number.parseInt(String(value)));
    else this.#attributes.set(name, String(value));
  }

  /** Does what showing a frame does in a browser: clears the drawing buffer, unless `preserveDrawingBuffer` is set. */
  present(): void {
    const context = this.#gl?.[CONTEXT];
    if (context?.settings.attributes.preserveDrawingBuffer === false) context.resize();
  }

  /** The picture as a file, upright. JPEG and WebP take a quality from 0 to 1, and ignore any other. Needs Node. */
  toBuffer(type: ImageType = PNG_TYPE, quality?: number): Buffer {
    const lossy = LOSSY_FORMATS.get(type);
    if (lossy === undefined && type !== PNG_TYPE)
      throw new TypeError(
        `A canvas cannot be saved as ${type}. Use ${[PNG_TYPE, ...LOSSY_FORMATS.keys()].join(', ')}.`,
      );
    if (this.#isEmpty()) throw new RangeError('A canvas with a side of 0 has no picture to save.');
    const context = this.#gl?.[CONTEXT];
    const shortfall = context?.lost === false ? context.log.sizeShortfall : undefined;
    if (shortfall !== undefined) throw new RangeError(`The canvas cannot be saved. ${shortfall}`);
    const picture = pictureOf(this.#size, context);
    const colorSpace = context?.settings.colorSpace ?? 'srgb';
    if (lossy === undefined) return encodePng(picture, colorSpace);
    convertBytes(new Uint8Array(picture.data.buffer), colorSpace, 'srgb');
    const isInRange = typeof quality === 'number' && quality >= 0 && quality <= 1;
    return lossy.encode(picture, Math.round(100 * (isInRange ? quality : lossy.defaultQuality)));
  }

  toDataURL(wanted?: string, quality?: number): string {
    const type = knownType(wanted);
    return this.#isEmpty() ? 'data:,' : `data:${type};base64,${this.toBuffer(type, quality).toString('base64')}`;
  }

  toBlob(callback: (blob: Blob | null) => void, wanted?: string, quality?: number): void {
    const type = knownType(wanted);
    setTimeout(
      callback,
      0,
      this.#isEmpty() ? null : new Blob([new Uint8Array(this.toBuffer(type, quality))], { type }),
    );
  }

  /** A canvas has one context for life: asking for another kind gives null. */
  getContext(type: 'webgl2', options?: ContextOptions): ExactWebGL2Context | null;
  getContext(type: 'webgl' | 'experimental-webgl', options?: ContextOptions): ExactWebGLContext | null;
  getContext(type: string, options?: ContextOptions): ExactWebGLContext | ExactWebGL2Context | null;
  getContext(type: string, options?: ContextOptions): unknown {
    const version = VERSIONS.get(type);
    if (version === undefined) return null;
    const gl = this.#gl ?? this[OPEN](options ?? {}, { version, likeBrowser: true });
    return gl?.[CONTEXT].version === version ? gl : null;
  }

  /** Null if there is no memory for it. */
  [OPEN](options: ContextOptions, kind: Pick<ContextSettings, 'version' | 'likeBrowser'>): ContextHandle | null {
    const { rules, threads } = options;
    const attributes = resolveAttributes(options);
    const host = this[HOST] ?? DEFAULT_HOST;
    const context = Context.open({ ...kind, host, canvas: this, size: this.#size, attributes, rules, threads });
    return context && (this.#gl = createRenderingContext(context));
  }

  #isEmpty(): boolean {
    return this.width === 0 || this.height === 0;
  }

  /** As in HTML, a negative value means the default. Only a change of size clears the picture. */
  #setSide(side: 'width' | 'height', value: number): void {
    const length = (value | 0) < 0 ? DEFAULT_SIZE[side] : value | 0;
    if (length === this.#size[side]) return;
    this.#size[side] = length;
    this.#gl?.[CONTEXT].followCanvas();
  }
}

// `exact-gl/globals` tells such a canvas from an element by this.
Object.defineProperty(Canvas.prototype, Symbol.for('exact-gl.canvas'), { value: true });

/** The type includes the DOM's, so that libraries accept the canvas. Only the members of `Canvas` exist. */
export function createCanvas(width?: number, height?: number): Canvas & HTMLCanvasElement {
  return new Canvas(width, height) as Canvas & HTMLCanvasElement;
}

/** Makes a context as headless-gl does. Like it, this returns null when a side is below 1 or memory is short. */
export function createContext(
  width: number,
  height: number,
  options: HeadlessOptions & { createWebGL2Context: true },
): ExactWebGL2Context;
export function createContext(width: number, height: number, options?: HeadlessOptions): ExactWebGLContext;
export function createContext(width: number, height: number, given?: HeadlessOptions): unknown {
  if ((width | 0) < 1 || (height | 0) < 1) return null;
  checkDrawingBufferSize(Math.trunc(width), Math.trunc(height));
  const options = { ...given, antialias: Boolean(given?.multisample) };
  if (!resolveAttributes(options).alpha) options.premultipliedAlpha = false;
  return new Canvas(width, height)[OPEN](options, { version: options.createWebGL2Context ? 2 : 1, likeBrowser: false });
}
