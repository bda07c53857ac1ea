// Draws a scene and reads what it left in the drawing buffer.
import { SceneError } from './errors.ts';
import type { Frame } from './frame.ts';
import { withGlobalsAdvice } from './loading/missing-global.ts';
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

/** `whenDrawn` gets the context before it is closed. */
export async function render(
  scene: Scene,
  createContext: CreateContext,
  whenDrawn?: (gl: WebGL2RenderingContext) => void,
): Promise<Frame> {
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
    whenDrawn?.(gl);
    return readFrame(gl);
  } catch (error) {
    throw withGlobalsAdvice(error);
  } finally {
    closeContext(gl);
  }
}
