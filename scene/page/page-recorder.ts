// Records one context of a page. An animation draws each frame over a cleared canvas, so its earlier frames are left
// out where nothing depends on them. All that they did to buffers, textures and state is kept.
import type { ContextTap } from '../../page/webgl/surface.ts';
import createContext from '../../rasterizer/index.ts';
import { intercept } from '../recording/intercept.ts';
import { type Method, pixelWriteOf, RESIZE } from '../recording/methods.ts';
import { Recorder } from '../recording/record.ts';
import type { Call, Capabilities, Recording } from '../recording/recording.ts';
import type { Size } from '../scene.ts';

/**
 * How a call bears on the drawing buffer. A `write` changes nothing else. A `read` makes the writes before it matter,
 * as does a draw that a query counts or whose vertices are captured.
 */
type Use = 'write' | 'read';

const READS = /^(readPixels|copyTex|blitFramebuffer)/;

/** The calls between one clearing of the drawing buffer and the next. Each but the first starts with a `resize`. */
function splitAtResizes(calls: Call[]): Call[][] {
  const parts: Call[][] = [[]];
  for (const call of calls) {
    if (call.call === RESIZE) parts.push([call]);
    else parts.at(-1)!.push(call);
  }
  return parts;
}

export class PageRecorder implements ContextTap {
  readonly context: WebGL2RenderingContext;
  readonly #gl: WebGL2RenderingContext;
  readonly #webgl2: boolean;
  readonly #recorder: Recorder;
  readonly #uses = new WeakMap<Call, Use>();
  readonly #extensions = new WeakMap<object, object>();
  /** How many calls drew the frame on show, if later ones have cleared it from the drawing buffer. */
  #shownCalls: number | undefined;

  /** `onWithheld` is called when the page asks for an extension that is not among the capabilities. */
  constructor(
    gl: WebGL2RenderingContext,
    capabilities: Record<'webgl1' | 'webgl2', Capabilities> | undefined,
    private readonly onWithheld: () => void,
  ) {
    this.#gl = gl;
    this.#webgl2 = 'texImage3D' in gl;
    this.#recorder = new Recorder(gl, this.#webgl2, createContext, {
      capabilities: capabilities?.[this.#webgl2 ? 'webgl2' : 'webgl1'],
      countsSamples: false,
    });
    this.context = this.#watch(this.#recorder.context);
  }

  onKeptFrame(isKept: boolean): void {
    this.#shownCalls = isKept ? this.#recorder.log.calls.length : undefined;
  }

  /** Its replay draws the frame on show. The context must not be lost. */
  recording(name: string): Recording {
    const gl = this.#gl;
    const { log } = this.#recorder;
    const { alpha, depth, stencil, antialias, premultipliedAlpha, preserveDrawingBuffer } = gl.getContextAttributes()!;
    const attributes = {
      ...{ alpha, depth, stencil, antialias, premultipliedAlpha, preserveDrawingBuffer },
      maxLineWidth: String(gl.getParameter(gl.ALIASED_LINE_WIDTH_RANGE)[1]),
      maxPointSize: String(gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)[1]),
    };
    const { size, calls } = this.#withoutUnseenFrames(log.firstSize, log.calls.slice(0, this.#shownCalls));
    const used = new Set(calls.flatMap(({ args }) => args.map((value) => Object(value).data as unknown)));
    const data = new Map([...log.encoder.data].filter(([hash]) => used.has(hash)));
    return { name, size, webgl2: this.#webgl2, attributes, calls, data };
  }

  #withoutUnseenFrames(firstSize: Size, all: Call[]): { size: Size; calls: Call[] } {
    const earlier = splitAtResizes(all);
    const last = earlier.pop()!;
    const kept = earlier.flatMap((part) => {
      const lastRead = part.findLastIndex((call) => this.#uses.get(call) === 'read');
      return part.filter((call, at) => at <= lastRead || this.#uses.get(call) !== 'write');
    });
    if (earlier.length === 0 || kept.some((call) => this.#uses.has(call))) {
      return { size: firstSize, calls: [...kept, ...last] };
    }
    // The drawing buffer can have its last size from the start, but the first one gave two rectangles their values.
    const rectangles = ['viewport', 'scissor'].map((call) => ({ call, args: [0, 0, ...firstSize] }));
    const calls = [...rectangles, ...kept, ...last].filter(({ call }) => call !== RESIZE);
    return { size: last[0].args as unknown as Size, calls };
  }

  #watch<Target extends object>(target: Target): Target {
    return intercept(target, (name, method) => {
      if (name === 'getExtension') return (...args) => this.#extension(method(...args) as object | null);
      return pixelWriteOf(name) !== null || READS.test(name) ? this.#noting(name, method) : method;
    });
  }

  #extension(extension: object | null): object | null {
    if (this.#recorder.hasWithheld) this.onWithheld();
    if (extension === null) return null;
    if (!this.#extensions.has(extension)) this.#extensions.set(extension, this.#watch(extension));
    return this.#extensions.get(extension)!;
  }

  #noting(name: string, method: Method): Method {
    return (...args) => {
      const { calls } = this.#recorder.log;
      const index = calls.length;
      const result = method(...args);
      const use = index < calls.length ? this.#useBy(name) : undefined;
      if (use !== undefined) this.#uses.set(calls[index], use);
      return result;
    };
  }

  #useBy(method: string): Use | undefined {
    const gl = this.#gl;
    const isUnbound = (binding: number): boolean => gl.getParameter(binding) === null;
    const readBinding = this.#webgl2 ? gl.READ_FRAMEBUFFER_BINDING : gl.FRAMEBUFFER_BINDING;
    if (READS.test(method) && isUnbound(readBinding)) return 'read';
    if (pixelWriteOf(method) === null || !isUnbound(gl.FRAMEBUFFER_BINDING)) return undefined;
    if (!this.#webgl2) return 'write';
    const queries = [gl.ANY_SAMPLES_PASSED, gl.ANY_SAMPLES_PASSED_CONSERVATIVE];
    const isCounted = queries.some((target) => gl.getQuery(target, gl.CURRENT_QUERY) !== null);
    return isCounted || gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE) === true ? 'read' : 'write';
  }
}
