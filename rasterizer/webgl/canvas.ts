// A canvas that needs no DOM, and the two ways to get a context: a browser's and headless-gl's.
import type { Rules } from '../state/rules.ts';
import { Context, CONTEXT, type ContextSettings, type Facade } from './context.ts';
import type { OwnExtensions } from './extensions/index.ts';
import { checkDrawingBufferSize } from './extensions/stackgl.ts';
import { createRenderingContext } from './rendering-context.ts';

export type ExactWebGLContext = OwnExtensions & WebGLRenderingContext;
export type ExactWebGL2Context = OwnExtensions & WebGL2RenderingContext;

export interface ContextOptions extends WebGLContextAttributes {
  /** The choices that the specification leaves to an implementation. */
  rules?: Partial<Rules>;
  /** How many threads draw. The pixels are the same for any number. */
  threads?: number;
}

export interface HeadlessOptions extends ContextOptions {
  createWebGL2Context?: boolean;
}

const DEFAULT_FLAGS = {
  alpha: true,
  depth: true,
  stencil: false,
  premultipliedAlpha: true,
  preserveDrawingBuffer: false,
  failIfMajorPerformanceCaveat: false,
};

const DEFAULT_SIZE = { width: 300, height: 150 };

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
  return { ...Object.fromEntries(flags), antialias: false, desynchronized: false, powerPreference };
}

/** The key of the method that gives a canvas its context. It keeps that method from users. */
const OPEN = Symbol('open');

export class Canvas extends EventTarget {
  /** Libraries write to it; it has no effect. */
  readonly style: Record<string, string> = {};
  readonly #size = { ...DEFAULT_SIZE };
  #gl: Facade | undefined;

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

  /** A canvas has one context for life: asking for another kind gives null. */
  getContext(type: 'webgl2', options?: ContextOptions): ExactWebGL2Context | null;
  getContext(type: 'webgl' | 'experimental-webgl', options?: ContextOptions): ExactWebGLContext | null;
  getContext(type: string, options?: ContextOptions): ExactWebGLContext | ExactWebGL2Context | null;
  getContext(type: string, options?: ContextOptions): unknown {
    const version = VERSIONS.get(type);
    if (version === undefined) return null;
    const gl = this.#gl ?? this[OPEN](options ?? {}, { version, likeBrowser: true });
    return gl[CONTEXT].version === version ? gl : null;
  }

  [OPEN](options: ContextOptions, kind: Pick<ContextSettings, 'version' | 'likeBrowser'>): Facade {
    const { rules, threads } = options;
    const attributes = resolveAttributes(options);
    this.#gl = createRenderingContext(
      new Context({ ...kind, canvas: this, size: this.#size, attributes, rules, threads }),
    );
    return this.#gl;
  }

  /** As in HTML, a negative value means the default, and any assignment clears the picture. */
  #setSide(side: 'width' | 'height', value: number): void {
    this.#size[side] = (value | 0) < 0 ? DEFAULT_SIZE[side] : value | 0;
    this.#gl?.[CONTEXT].resize();
  }
}

export function createCanvas(width?: number, height?: number): Canvas {
  return new Canvas(width, height);
}

/** Makes a context as headless-gl does. Like it, this returns null at run time when a side is below 1. */
export function createContext(
  width: number,
  height: number,
  options: HeadlessOptions & { createWebGL2Context: true },
): ExactWebGL2Context;
export function createContext(width: number, height: number, options?: HeadlessOptions): ExactWebGLContext;
export function createContext(width: number, height: number, given?: HeadlessOptions): unknown {
  if ((width | 0) < 1 || (height | 0) < 1) return null;
  checkDrawingBufferSize(Math.trunc(width), Math.trunc(height));
  const options = { ...given };
  if (!resolveAttributes(options).alpha) options.premultipliedAlpha = false;
  return new Canvas(width, height)[OPEN](options, { version: options.createWebGL2Context ? 2 : 1, likeBrowser: false });
}
