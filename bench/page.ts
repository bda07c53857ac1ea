// The part of the SwiftShader side that runs in Chromium.
import type { Image } from '../support/image/image.ts';
import { type Drawing, drawingOf, type Frames, framesOf } from './frames.ts';
import type { Workload } from './workload.ts';
import { workloadNamed } from './workloads/index.ts';
import { drawingOfRecording } from './workloads/page-frames/replay.ts';

/** A recording, in values that can be sent to a page. */
export interface SentRecording {
  json: string;
  data: [hash: string, bytes: Uint8Array][];
}

let frames: Frames;

/** Returns the name of the driver. */
async function start(drawing: Drawing): Promise<string> {
  const { size, webgl2, attributes } = drawing.surface;
  const canvas = Object.assign(document.createElement('canvas'), { width: size[0], height: size[1] });
  const options = { ...attributes, preserveDrawingBuffer: true };
  const gl = canvas.getContext(webgl2 ? 'webgl2' : 'webgl', options) as WebGL2RenderingContext;
  frames = await framesOf(drawing, gl);
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')!.UNMASKED_RENDERER_WEBGL);
}

export const startWorkload = (name: string): Promise<string> => start(drawingOf(workloadNamed(name) as Workload));

export const startRecording = ({ json, data }: SentRecording): Promise<string> =>
  start(drawingOfRecording({ ...JSON.parse(json), data: new Map(data) }));

export const frame = (): number => frames.draw();
export const image = (): Image => frames.image;
