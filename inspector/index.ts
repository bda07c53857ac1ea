// `exact-gl/inspector`: a pixel's history, as data and as text.
import createContext from '../rasterizer/index.ts';
import { sceneFrom, type SceneSource } from '../scene/loading/load.ts';
import type { PageOptions } from '../page/options.ts';
import { record } from '../scene/recording/record.ts';
import { type Explanation, historyOf } from './history.ts';

export type { Outcome } from '../rasterizer/trace.ts';
export type { DrawSummary, Explanation, FillEvent, PixelEvent, PrimitiveEvent } from './history.ts';
export { formatExplanation } from './text.ts';

export interface ExplainOptions extends PageOptions {
  /** 0, the default, is the drawing buffer. Framebuffer objects count from 1, in the order in which they are made. */
  framebuffer?: number;
}

const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0;

/** Draws the scene once, and tells what happened at a pixel, which is counted from the bottom left. */
export async function explain(
  scene: SceneSource,
  pixel: readonly [x: number, y: number],
  { framebuffer = 0, ...options }: ExplainOptions = {},
): Promise<Explanation> {
  if (!Array.isArray(pixel) || pixel.length !== 2 || !pixel.every(isCount)) {
    throw new TypeError('The pixel must be [x, y]: two whole numbers from 0, counted from the bottom left.');
  }
  if (!isCount(framebuffer)) throw new TypeError('The framebuffer must be a whole number from 0.');
  const { recording } = await record(await sceneFrom(scene, 'scene', options), createContext);
  return historyOf(recording, [pixel[0], pixel[1]], framebuffer);
}
