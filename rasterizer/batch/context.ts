// Tells contexts apart, and holds all that this layer knows about headless-gl's binding.
import { BatchError } from './errors.ts';

export type GL = WebGL2RenderingContext;

/** A context from its first use to its loss. A restored context is another one, since its objects are gone. */
export interface Context {
  gl: GL;
  /** Whether this is headless-gl's own binding, which departs from WebGL 2 in places. */
  isHeadlessGl: boolean;
}

/** Always on in WebGL 2, and off in headless-gl. */
const PRIMITIVE_RESTART_FIXED_INDEX = 0x8d69;

const contexts = new WeakMap<GL, Context>();

export function contextOf(gl: GL): Context {
  let context = contexts.get(gl);
  if (context === undefined) {
    if (gl?.RGBA32F === undefined) throw new BatchError('Batches need a WebGL 2 context.');
    context = { gl, isHeadlessGl: gl.getParameter(gl.VENDOR) === 'stack-gl' };
    if (gl.isContextLost()) return context;
    contexts.set(gl, context);
    if (context.isHeadlessGl) gl.enable(PRIMITIVE_RESTART_FIXED_INDEX);
    gl.canvas?.addEventListener?.('webglcontextlost', () => contexts.delete(gl), { once: true });
  }
  return context;
}

/** Deletes GL objects, unless they went with their context. */
export function discard(context: Context, remove: (gl: GL) => void): void {
  if (contexts.get(context.gl) !== context) return;
  try {
    remove(context.gl);
  } catch {
    // headless-gl throws from every call once a context is destroyed, and cannot be asked whether it is.
  }
}
