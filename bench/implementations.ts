// The two implementations that run in Node. Each is loaded only when it is asked for, so a process pays for just one.
import type { CreateContext } from '../scene/scene.ts';

export interface Implementation {
  createContext: CreateContext;
  driverOf(gl: WebGL2RenderingContext): string;
}

/** `threads` is for our side only. */
export async function load(side: 'ours' | 'reference', threads?: number): Promise<Implementation> {
  if (side === 'ours') {
    const { default: createContext } = await import('../rasterizer/index.ts');
    return {
      createContext: (width, height, options) => createContext(width, height, { ...options, threads }),
      driverOf: (gl) => gl.getParameter(gl.RENDERER),
    };
  }
  const { ensureDisplay } = await import('../reference/display.ts');
  const { createReferenceContext, driverOf } = await import('../reference/headless-gl/context.ts');
  await ensureDisplay();
  // three.js wants a canvas, and headless-gl has none.
  const canvas = (width: number, height: number): object =>
    Object.assign(new EventTarget(), { width, height, style: {} });
  return {
    createContext: (width, height, options) =>
      Object.assign(createReferenceContext(width, height, options)!, { canvas: canvas(width, height) }),
    driverOf,
  };
}
