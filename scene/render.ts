// Draws a scene and reads what it left in the drawing buffer.
import { SceneError } from './errors.ts';
import type { Frame } from './frame.ts';
import { closeContext, openContext, type CreateContext, type Scene } from './scene.ts';

interface DepthStencilReadback {
  readDepth(): Uint32Array;
  readStencil(): Uint8Array;
}

/** Reads the drawing buffer, whatever the scene left bound. It changes the framebuffer binding and the pack state. */
export function readColor(gl: WebGL2RenderingContext): Uint8Array {
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.pixelStorei(gl.PACK_ALIGNMENT, 4);
  if (gl.PIXEL_PACK_BUFFER !== undefined) {
    // Only what differs is set, so that an implementation need not have these calls unless the scene used them.
    const isSet = (name: number): boolean => Boolean(gl.getParameter(name));
    if (isSet(gl.PIXEL_PACK_BUFFER_BINDING)) gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
    if (gl.getParameter(gl.READ_BUFFER) === gl.NONE) gl.readBuffer(gl.BACK);
    for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS].filter(isSet)) {
      gl.pixelStorei(name, 0);
    }
  }
  const color = new Uint8Array(gl.drawingBufferWidth * gl.drawingBufferHeight * 4);
  gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, color);
  return color;
}

/** The buffers of a frame, without draws or observations. */
function readFrame(gl: WebGL2RenderingContext): Frame {
  const attributes = gl.getContextAttributes()!;
  const readback = gl.getExtension('EXACT_depth_stencil_readback') as DepthStencilReadback | null;
  return {
    width: gl.drawingBufferWidth,
    height: gl.drawingBufferHeight,
    color: readColor(gl),
    depth: attributes.depth ? (readback?.readDepth() ?? null) : null,
    stencil: attributes.stencil ? (readback?.readStencil() ?? null) : null,
    draws: [],
    observations: [],
    driver: gl.getParameter(gl.RENDERER),
  };
}

async function renderOnce(scene: Scene, createContext: CreateContext): Promise<Frame> {
  const gl = openContext(scene, createContext);
  let whyLost = '';
  // Not every implementation's context has a canvas.
  (gl.canvas as Partial<EventTarget> | undefined)?.addEventListener?.('webglcontextlost', (event) => {
    whyLost = (event as WebGLContextEvent).statusMessage;
  });
  try {
    await scene.draw(gl);
    // Drawing may be deferred, and the context can be lost in the middle of it.
    gl.finish();
    if (gl.isContextLost())
      throw new SceneError(`${scene.name} lost its context, and so its picture. ${whyLost}`.trim());
    return readFrame(gl);
  } finally {
    closeContext(gl);
  }
}

/**
 * Libraries expect some globals of a web page. They are installed only once a scene has missed one, and the scene is
 * then drawn afresh, so that a scene with stand-ins of its own keeps them.
 */
export async function render(scene: Scene, createContext: CreateContext): Promise<Frame> {
  try {
    return await renderOnce(scene, createContext);
  } catch (error) {
    if (!(error instanceof ReferenceError)) throw error;
    const { installPage, isPageGlobal } = await import('../rasterizer/page.ts');
    if (!isPageGlobal(error.message.replace(' is not defined', ''))) throw error;
    installPage();
    return renderOnce(scene, createContext);
  }
}
