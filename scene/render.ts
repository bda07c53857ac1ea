// Draws a scene and reads what it left in the drawing buffer.
import { SceneError } from './errors.ts';
import type { Frame } from './frame.ts';
import { readColor } from './read-color.ts';
import { closeContext, openContext, type CreateContext, type Scene } from './scene.ts';

interface DepthStencilReadback {
  readDepth(): Uint32Array;
  readStencil(): Uint8Array;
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
