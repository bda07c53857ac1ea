// A scene: a drawing buffer's size and attributes, and a function that draws into it through WebGL.
import type { Observer } from './observe.ts';
import type { Recording } from './recording/recording.ts';

export type Size = readonly [width: number, height: number];

export type Context = WebGLRenderingContext | WebGL2RenderingContext;

export interface ContextOptions extends WebGLContextAttributes {
  createWebGL2Context?: boolean;
  /** How exact-gl is asked for `antialias`. */
  multisample?: boolean;
}

/** headless-gl's signature, which exact-gl shares. */
export type CreateContext = (width: number, height: number, options?: ContextOptions) => Context | null;

/** A page's canvas has a browser's limits. Its recording has them among the attributes, so that a replay does too. */
export const RECORDED_RULES = ['maxLineWidth', 'maxPointSize'] as const;

/** What it takes to make the context that a scene or a recording draws on. */
export interface Surface {
  size: Size;
  webgl2: boolean;
  attributes: WebGLContextAttributes & Partial<Record<(typeof RECORDED_RULES)[number], string>>;
}

export interface Diagnosis {
  /** Why the picture cannot be trusted, the cause before its effects. Each may have several lines. */
  faults: string[];
  /** What is no fault by itself, and may explain a picture that has changed. */
  hints: string[];
}

/** A page's calls from its beginning, less the draws that nothing came of. */
export interface History {
  recording: Recording;
  /** False if it was too long to reach the frame of the page's picture, and ends with an earlier one. */
  isWhole: boolean;
  /** Whether the picture shows something that an earlier frame drew. */
  isBuiltOn: boolean;
  /** Its first few frames, if it has many. */
  brief?: History;
}

export interface Scene extends Surface {
  name: string;
  /** For a scene that replays a page: what went wrong as the page ran. */
  diagnosis?: Diagnosis;
  /** For a scene that replays a captured frame. */
  capture?: Recording;
  /** For a page that is to be validated, unless its picture is its first frame. */
  history?: History;
  /**
   * May be async. With `webgl2: false` the context lacks the methods of WebGL 2, whatever its type says. Only a captured
   * frame is given an observer.
   */
  draw(gl: WebGL2RenderingContext, observer?: Observer): unknown;
}

export type SceneDefinition = Pick<Scene, 'name' | 'draw'> & Partial<Surface>;

const DEFAULT_SIZE: Size = [256, 256];
const DEFAULT_ATTRIBUTES: WebGLContextAttributes = { depth: true, stencil: true, antialias: false };

/** Fills in the defaults: 256x256, WebGL 2, depth and stencil on, antialias off. */
export function defineScene({ name, draw, size = DEFAULT_SIZE, webgl2 = true, attributes }: SceneDefinition): Scene {
  return { name, size, webgl2, attributes: { ...DEFAULT_ATTRIBUTES, ...attributes }, draw };
}

export function openContext(surface: Surface, createContext: CreateContext): WebGL2RenderingContext {
  const { size, webgl2, attributes } = surface;
  const [width, height] = size;
  const options = { ...attributes, createWebGL2Context: webgl2, ...(attributes.antialias && { multisample: true }) };
  const rules = RECORDED_RULES.filter((name) => name in attributes).map((name) => [name, Number(attributes[name])]);
  const gl = createContext(width, height, {
    ...options,
    ...(rules.length > 0 && { rules: Object.fromEntries(rules) }),
  });
  if (gl === null) throw new Error(`Could not create a WebGL ${webgl2 ? 2 : 1} context of ${width}x${height}.`);
  return gl as WebGL2RenderingContext;
}

/** Frees the context's memory now, where the implementation has a way to. */
export function closeContext(gl: Context): void {
  (gl.getExtension('STACKGL_destroy_context') as { destroy(): void } | null)?.destroy();
}
