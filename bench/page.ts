// The part of the SwiftShader side that runs in Chromium.
import { defineScene } from '../scene/scene.ts';
import type { Image } from '../support/image/image.ts';
import { type Frames, framesOf } from './frames.ts';
import { SIZE } from './workload.ts';
import { workloadNamed } from './workloads/index.ts';

let frames: Frames;

/** Returns the name of the driver. */
export async function start(name: string): Promise<string> {
  const workload = workloadNamed(name);
  const { size = SIZE } = workload;
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  const { attributes } = defineScene({ name, draw: workload.setUp });
  const gl = canvas.getContext('webgl2', { ...attributes, preserveDrawingBuffer: true })!;
  frames = await framesOf(workload, gl);
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')!.UNMASKED_RENDERER_WEBGL);
}

export const frame = (): number => frames.draw();
export const image = (): Image => frames.image;
