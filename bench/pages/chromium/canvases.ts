// In the browser: keeps each WebGL canvas's last picture until it is read.
// A browser clears the drawing buffer after it has shown it, which happens in real time. So the buffer is preserved, and
// cleared here before the first draw that follows a frame of the virtual clock.
import type { EventLoop } from '../../../page/clock/event-loop.ts';
import { wrapMethod } from '../../../page/browser/wrap.ts';

type Context = WebGL2RenderingContext;

const WRITES = /^(clear|clearBuffer.*|blitFramebuffer|(multiD|d)raw(Arrays|Elements|RangeElements).*)$/;
const COMPLETION_STATUS = 0x91b1;

/** Whether the page itself asked for each context's buffer to be preserved. */
const preserves = new Map<Context, boolean>();
/** Where a context is absent, its buffer is as it was cleared. */
const states = new Map<Context, 'drawn' | 'shown'>();

const isVersion2 = (gl: object): boolean => gl instanceof WebGL2RenderingContext;

function clearDrawingBuffer(gl: Context): void {
  const switches = [gl.SCISSOR_TEST, ...(isVersion2(gl) ? [gl.RASTERIZER_DISCARD] : [])].filter((name) =>
    gl.isEnabled(name),
  );
  const color: [number, number, number, number] = gl.getParameter(gl.COLOR_CLEAR_VALUE);
  const colorMask: [boolean, boolean, boolean, boolean] = gl.getParameter(gl.COLOR_WRITEMASK);
  const names = [gl.DEPTH_CLEAR_VALUE, gl.DEPTH_WRITEMASK, gl.STENCIL_CLEAR_VALUE, gl.STENCIL_WRITEMASK];
  const [depth, depthMask, stencil, stencilMask] = names.map((name) => gl.getParameter(name));

  for (const name of switches) gl.disable(name);
  gl.clearColor(0, 0, 0, 0);
  gl.colorMask(true, true, true, true);
  gl.clearDepth(1);
  gl.depthMask(true);
  gl.clearStencil(0);
  gl.stencilMaskSeparate(gl.FRONT, 0xff);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);

  for (const name of switches) gl.enable(name);
  gl.clearColor(...color);
  gl.colorMask(...colorMask);
  gl.clearDepth(depth);
  gl.depthMask(depthMask);
  gl.clearStencil(stencil);
  gl.stencilMaskSeparate(gl.FRONT, stencilMask);
}

export function watchCanvases(loop: EventLoop): void {
  function watchWrites(holder: object, contextOf: (self: Context) => Context): void {
    for (const name of Object.keys(holder).filter((key) => WRITES.test(key))) {
      wrapMethod<Context>(holder, name, (call, self) => {
        const gl = contextOf(self);
        const state = states.get(gl);
        if (state !== 'drawn' && gl.getParameter(gl.FRAMEBUFFER_BINDING) === null) {
          states.set(gl, 'drawn');
          loop.requestFrame();
          if (state === 'shown' && !preserves.get(gl)) clearDrawingBuffer(gl);
        }
        return call();
      });
    }
  }

  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    wrapMethod(prototype, 'getContext', (call, _, [type, given]) => {
      if (!String(type).includes('webgl')) return call();
      const attributes = Object(given) as WebGLContextAttributes;
      const gl = call([type, Object.create(attributes, { preserveDrawingBuffer: { value: true } })]) as Context | null;
      if (gl !== null && !preserves.has(gl)) preserves.set(gl, Boolean(attributes.preserveDrawingBuffer));
      return gl;
    });
  }

  const extensions = new WeakSet<object>();
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    watchWrites(prototype, (gl) => gl);
    wrapMethod<Context>(prototype, 'getContextAttributes', (call, gl) => {
      const attributes = call() as WebGLContextAttributes | null;
      return attributes === null ? null : { ...attributes, preserveDrawingBuffer: preserves.get(gl) };
    });
    wrapMethod<Context>(prototype, 'getExtension', (call, gl) => {
      const extension = call() as Record<string, unknown> | null;
      if (extension === null || extensions.has(extension)) return extension;
      extensions.add(extension);
      for (const name in extension) if (WRITES.test(name)) extension[name] = Reflect.get(extension, name);
      watchWrites(extension, () => gl);
      return extension;
    });
    // Compiling takes no time on the virtual clock.
    for (const name of ['getProgramParameter', 'getShaderParameter']) {
      wrapMethod(prototype, name, (call, _, [, parameter]) => parameter === COMPLETION_STATUS || call());
    }
  }

  loop.onFrame('present', () => {
    for (const gl of states.keys()) states.set(gl, 'shown');
  });
}

export interface CanvasPixels {
  width: number;
  height: number;
  /** As `readPixels` gives them. */
  base64: string;
}

/** Without a selector, the largest canvas. Those in the document come before the others. */
export function readCanvas(selector?: string): CanvasPixels {
  const isShown = ({ canvas }: Context): number => Number('isConnected' in canvas && canvas.isConnected);
  const area = ({ canvas }: Context): number => canvas.width * canvas.height;
  const gl = [...preserves.keys()]
    .filter(({ canvas }) => selector === undefined || canvas === document.querySelector(selector))
    .sort((a, b) => isShown(b) - isShown(a) || area(b) - area(a))
    .at(0);
  if (gl === undefined) throw new Error(`${selector ?? 'The page'} has no WebGL context.`);
  if (gl.isContextLost()) throw new Error('The WebGL context is lost.');

  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.pixelStorei(gl.PACK_ALIGNMENT, 4);
  if (isVersion2(gl)) {
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
    gl.readBuffer(gl.BACK);
    for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS]) gl.pixelStorei(name, 0);
  }
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return { width, height, base64: btoa(Array.from(pixels, (byte) => String.fromCharCode(byte)).join('')) };
}
