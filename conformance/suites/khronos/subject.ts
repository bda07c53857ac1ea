// The WebGL under test, as the pages meet it: exact-gl, or any module with headless-gl's interface.
import { pathToFileURL } from 'node:url';
import { isDraw, type Method } from '../../../scene/recording/methods.ts';
import type { PageReporter } from './page.ts';

export type Context = Record<string, Method>;

export interface SubjectCanvas extends EventTarget {
  width: number;
  height: number;
  getContext(type: string, options?: unknown): Context | null;
  present?(): void;
}

type CreateContext = (width: number, height: number, options?: unknown) => Context | null;

export interface Subject {
  createCanvas(width: number, height: number): SubjectCanvas;
  /** `WebGLBuffer` and the other classes that pages expect as globals. */
  classes: Record<string, unknown>;
}

/** Gives a canvas to a module that only makes contexts. */
function canvasOver(createContext: CreateContext, width: number, height: number): SubjectCanvas {
  const size = { width, height };
  let opened: { gl: Context | null; webgl2: boolean } | undefined;
  const sides = (): [number, number] => [Math.max(size.width, 1), Math.max(size.height, 1)];
  const side = (name: keyof typeof size): PropertyDescriptor => ({
    get: () => size[name],
    set(value: number) {
      size[name] = value;
      (opened?.gl?.getExtension('STACKGL_resize_drawingbuffer') as Context | undefined)?.resize(...sides());
    },
  });
  const getContext = (type: string, options?: unknown): Context | null => {
    if (!['webgl', 'experimental-webgl', 'webgl2'].includes(type)) return null;
    const webgl2 = type === 'webgl2';
    opened ??= { gl: createContext(...sides(), { ...Object(options), createWebGL2Context: webgl2 }), webgl2 };
    return opened.webgl2 === webgl2 ? opened.gl : null;
  };
  const properties = { width: side('width'), height: side('height'), getContext: { value: getContext } };
  return Object.defineProperties(new EventTarget(), properties) as SubjectCanvas;
}

export async function loadSubject(path: string): Promise<Subject> {
  const module = await import(pathToFileURL(path).href);
  const createContext: CreateContext = module.default;
  const exported = Object.entries({ ...createContext, ...module });
  return {
    createCanvas: module.createCanvas ?? ((width, height) => canvasOver(createContext, width, height)),
    classes: Object.fromEntries(exported.filter(([name]) => name.startsWith('WebGL'))),
  };
}

/** Puts `replacement` in front of a method of one object. It gets the original call and the arguments. */
export function intercept(
  target: Context,
  name: string,
  replacement: (call: Method, args: unknown[]) => unknown,
): void {
  const call = target[name].bind(target);
  const value = (...args: unknown[]): unknown => replacement(call, args);
  Object.defineProperty(target, name, { value, enumerable: true, writable: true, configurable: true });
}

/** The contexts of one page: notes their draw calls and missing extensions, and frees them afterwards. */
export class ContextTracker {
  readonly #tracked = new WeakSet<Context>();
  readonly #destroyers: (() => void)[] = [];

  constructor(readonly reporter: PageReporter) {}

  /** Returns whether the context is new. */
  track(gl: Context): boolean {
    if (!this.#trackDraws(gl)) return false;
    const destroyer = gl.getExtension('STACKGL_destroy_context') as Context | null;
    this.#destroyers.push(() => destroyer?.destroy());
    intercept(gl, 'getExtension', (call, args) => {
      const extension = call(...args) as Context | null;
      if (extension === null) this.reporter.noteMissingExtension(String(args[0]));
      else {
        this.reporter.noteFoundExtension(String(args[0]));
        this.#trackDraws(extension);
      }
      return extension;
    });
    return true;
  }

  destroyAll(): void {
    for (const destroy of this.#destroyers) destroy();
  }

  #trackDraws(target: Context): boolean {
    if (this.#tracked.has(target)) return false;
    this.#tracked.add(target);
    const names = new Set(Object.getOwnPropertyNames(Object.getPrototypeOf(target)));
    for (const name in target) names.add(name);
    for (const name of [...names].filter(isDraw)) {
      intercept(target, name, (call, args) => {
        this.reporter.drew = true;
        return this.reporter.job.withoutDrawing ? undefined : call(...args);
      });
    }
    return true;
  }
}
