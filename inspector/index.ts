// `exact-gl/inspector`: a pixel's history, a shader's run and the changes between two scenes, as data and as text.
import type { PageOptions } from '../page/options.ts';
import type { SceneSource } from '../scene/loading/load.ts';
import { type DebugTarget, runAt } from './debug/debug.ts';
import type { ShaderRun } from './debug/run.ts';
import { trailOf } from './debug/trail.ts';
import { type Difference, differenceOf } from './diff/diff.ts';
import { historyOf } from './history/history.ts';
import type { Explanation } from './history/text.ts';
import { optionsForEach, recordingOf } from './replay/recording-of.ts';
import { Survey, type Where } from './replay/survey.ts';

export type { Outcome, ShaderEvent, ShaderValue } from '../rasterizer/trace.ts';
export type { ShaderStep } from './debug/run.ts';
export { formatRun } from './debug/text.ts';
export type { TrailStop } from './debug/trail.ts';
export { formatDifference, type ReachingChange } from './diff/diff.ts';
export type { DrawSummary, FillEvent, PixelEvent, PrimitiveEvent } from './history/history.ts';
export { formatExplanation } from './history/text.ts';
export type { Difference, Explanation, ShaderRun };

export interface ExplainOptions extends PageOptions, Where {}
export interface DebugOptions extends PageOptions, DebugTarget {}

const isCount = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;

function checkPixel(pixel: unknown): void {
  if (!Array.isArray(pixel) || pixel.length !== 2 || !pixel.every(isCount)) {
    throw new TypeError('The pixel must be [x, y]: two whole numbers from 0, counted from the bottom left.');
  }
}

function checkCounts(counts: object): void {
  const [name] = Object.entries(counts).find(([, value]) => value !== undefined && !isCount(value)) ?? [];
  if (name !== undefined)
    throw new TypeError(`The ${name === 'before' ? 'option "before"' : name} must be a whole number from 0.`);
}

/** Tells what happened at a pixel, which is counted from the bottom left. */
export async function explain(
  scene: SceneSource,
  pixel: readonly [x: number, y: number],
  { framebuffer, image, layer, before, ...options }: ExplainOptions = {},
): Promise<Explanation> {
  const where = { framebuffer, image, layer, before };
  checkPixel(pixel);
  checkCounts(where);
  const recording = await recordingOf(scene, options);
  const history = historyOf(recording, pixel, where);
  const survey = Survey.of(recording);
  const isInside = pixel[0] < history.image.width && pixel[1] < history.image.height;
  return { ...history, trail: isInside ? trailOf(survey, survey.placeOf(pixel, where)) : [] };
}

/** The fragment shader's run at `pixel`, or the vertex shader's for `vertex`. */
export async function debug(scene: SceneSource, options: DebugOptions): Promise<ShaderRun> {
  const { pixel, framebuffer, image, layer, before, draw, primitive, instance, vertex, ...page } = { ...options };
  const counts = { framebuffer, image, layer, before, draw, primitive, instance, vertex };
  if (vertex === undefined || pixel !== undefined) checkPixel(pixel);
  checkCounts(counts);
  if (draw === undefined && vertex === undefined && (primitive ?? instance) !== undefined) {
    throw new TypeError('A primitive or an instance is one of a draw. Name the draw too.');
  }
  return runAt(await recordingOf(scene, page), { ...counts, pixel });
}

/** What changed from one scene to the other. The options are for those that are pages. */
export async function diff(before: SceneSource, after: SceneSource, options: PageOptions = {}): Promise<Difference> {
  const [first, second] = optionsForEach([before, after], options);
  return differenceOf(await recordingOf(before, first), await recordingOf(after, second));
}
