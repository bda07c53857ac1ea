// The adapter: a WebGL 1 or 2 context over headless-gl's native calls. Calls that need no repair are the native
// functions themselves, so it adds next to nothing to a benchmark. What it cannot do throws `Unsupported`.
import type { Context, ContextOptions, CreateContext, Size } from '../../scene/scene.ts';
import { arrayMethods } from './calls/arrays.ts';
import { extensionMethods } from './calls/extensions.ts';
import { framebufferMethods } from './calls/framebuffers.ts';
import { instanceArrayMethods } from './calls/instance-arrays.ts';
import { objectMethods, Objects, type Methods } from './calls/objects.ts';
import { programMethods } from './calls/programs.ts';
import { queryMethods } from './calls/queries.ts';
import { renderTargetMethods } from './calls/render-targets.ts';
import { textureMethods } from './calls/textures.ts';
import { DrawingBuffer } from './drawing-buffer.ts';
import { createNative, type Native } from './native.ts';

export interface Adapter {
  gl: WebGL2RenderingContext;
  native: Native;
  objects: Objects;
  drawingBuffer: DrawingBuffer;
}

const prototypes = new Map<boolean, object>();

/** Holds the constants, and the class's name, by which libraries tell the versions apart. */
function prototypeFor(native: Native, webgl2: boolean): object {
  let prototype = prototypes.get(webgl2);
  if (prototype === undefined) {
    const Class = webgl2 ? class WebGL2RenderingContext {} : class WebGLRenderingContext {};
    // The binding keeps WebGL 1's constants on its prototype, and WebGL 2's on each context.
    const members = Object.entries({ ...Object.getPrototypeOf(native), ...(webgl2 ? native : {}) });
    prototype = Object.assign(Class.prototype, Object.fromEntries(members.filter(([, v]) => typeof v === 'number')));
    prototypes.set(webgl2, prototype);
  }
  return prototype;
}

function nativeMethods(native: Native): Methods {
  const methods: Methods = {};
  for (const name in native) if (typeof native[name] === 'function') methods[name] = native[name].bind(native);
  return methods;
}

/** `native` must be in its initial state. It may be a WebGL 2 context even if the options ask for WebGL 1. */
export function adapt(native: Native, [width, height]: Size, options: ContextOptions): Adapter {
  const { createWebGL2Context: webgl2 = false, alpha = true, depth = true, stencil = false } = options;
  const { premultipliedAlpha = true, preserveDrawingBuffer = false } = options;
  const attributes = { alpha, depth, stencil, antialias: false, premultipliedAlpha, preserveDrawingBuffer };
  const objects = new Objects(native);
  const drawingBuffer = new DrawingBuffer(native, attributes);
  drawingBuffer.resize(width, height);
  native.bindFramebuffer(native.FRAMEBUFFER, drawingBuffer.framebuffer);
  native.viewport(0, 0, width, height);
  native.scissor(0, 0, width, height);

  const prototype = prototypeFor(native, webgl2);
  const base = Object.assign(nativeMethods(native), objectMethods(native, objects));
  const [textures, conversion] = textureMethods(native, objects, webgl2);
  const repaired: Methods = Object.assign(
    { ...base },
    textures,
    webgl2 ? instanceArrayMethods(native, objects, base) : {},
    arrayMethods(native, webgl2),
    programMethods(native, objects, webgl2, base),
    framebufferMethods(native, objects, drawingBuffer, base),
    queryMethods(native, objects, { webgl2, conversion, prototype }, base),
  );
  if ('READ_FRAMEBUFFER' in native) Object.assign(repaired, renderTargetMethods(native, objects, { ...repaired }));
  const extensions = extensionMethods(native, webgl2, repaired, {
    STACKGL_destroy_context: { destroy: () => native.destroy() },
    STACKGL_resize_drawingbuffer: { resize: (...size: [number, number]) => drawingBuffer.resize(...size) },
  });
  const gl = Object.create(prototype, {
    drawingBufferWidth: { get: () => drawingBuffer.size[0] },
    drawingBufferHeight: { get: () => drawingBuffer.size[1] },
  });
  Object.assign(gl, repaired, extensions, { getContextAttributes: () => ({ ...attributes }) });
  return { gl, native, objects, drawingBuffer };
}

/** A live context in this process, with headless-gl's defaults. On Linux, await `ensureDisplay()` first. */
export const createReferenceContext: CreateContext = (width, height, options = {}) =>
  adapt(createNative(options.createWebGL2Context ?? false), [width, height], options).gl;

export function driverOf(gl: Context): string {
  return gl.getParameter(gl.RENDERER);
}
