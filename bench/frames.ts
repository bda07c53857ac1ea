// Draws and times a workload's frames on any context. It runs in Node and in a page.
import { defineScene, type Surface } from '../scene/scene.ts';
import type { Image } from '../support/image/image.ts';
import { SIZE, type Workload } from './workload.ts';

/** The context that a side must make, and what it draws there. */
export interface Drawing extends Pick<Workload, 'setUp'> {
  surface: Surface;
}

export function drawingOf({ name, size = SIZE, setUp }: Workload): Drawing {
  return { surface: defineScene({ name, draw: setUp, size: [size, size] }), setUp };
}

export interface Frames {
  /** Draws a frame, and gives its milliseconds. */
  draw(): number;
  /** What the last frame left. */
  image: Image;
}

export async function framesOf(workload: Pick<Workload, 'setUp'>, gl: WebGL2RenderingContext): Promise<Frames> {
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const drawFrame = await workload.setUp(gl);
  const image = { width, height, data: new Uint8Array(width * height * 4) };
  function draw(): number {
    const start = performance.now();
    drawFrame();
    // Every side puts off drawing until the pixels are needed.
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, image.data);
    const milliseconds = performance.now() - start;
    const error = gl.getError();
    if (error !== gl.NO_ERROR) throw new Error(`The workload raised GL error 0x${error.toString(16)}.`);
    return milliseconds;
  }
  return { draw, image };
}
