// What `debug` can be asked, and which draw each question is about.
import type { Pixel } from '../../rasterizer/trace.ts';
import { SceneError } from '../../scene/errors.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import type { Bitmap } from '../../support/html/bitmap.ts';
import { Playback, type StepResult } from '../replay/playback.ts';
import { Survey, type Where } from '../replay/survey.ts';
import { runBehind } from './last-writer.ts';
import { debugFragment, debugVertex, type ShaderRun } from './run.ts';
import { bitmapOf, colorsOf, type Range, rangeIn, withNonFinite } from './value-picture.ts';
import { type NonFiniteLine, nonFiniteLines, nonFiniteValues, variableValues } from './values.ts';

export interface DebugTarget extends Where {
  /** From the bottom left. With `draw` it is in that draw's framebuffer. */
  pixel?: Pixel;
  /** By default, the draw that last wrote the pixel. */
  draw?: number;
  /** With `draw`, where several of its primitives are at the pixel. By default, the last that was written. */
  primitive?: number;
  instance?: number;
  /** In place of `pixel`: the index of a vertex of `draw`. */
  vertex?: number;
}

export interface VariablePicture {
  draw: number;
  /** The values that are shown as black and as white, and the lowest and the highest that there are. */
  range: Range;
  extremes: Range;
  /** How many pixels have a value, and how many of those a NaN or an infinity. */
  pixels: number;
  nonFinite: number;
  picture: Bitmap;
}

/** Without a draw or a pixel, it is the last draw. */
function stepOf(survey: Survey, target: DebugTarget): StepResult {
  const draws = survey.steps.filter(({ kind }) => kind === 'draw').length;
  return survey.drawStep(
    target.draw ?? (target.pixel === undefined ? Math.max(draws - 1, 0) : runAt(survey.recording, target).draw),
  );
}

export function runAt(recording: Recording, target: DebugTarget): ShaderRun {
  const { pixel, draw, vertex, primitive, instance } = target;
  const survey = Survey.of(recording);
  if (vertex !== undefined) return debugVertex(survey, stepOf(survey, target), vertex, instance ?? 0);
  const run =
    draw === undefined
      ? runBehind(survey, survey.placeOf(pixel!, target))
      : debugFragment(survey, survey.drawStep(draw), pixel!, { primitive, instance });
  if (run !== null) return run;
  const which =
    draw === undefined
      ? 'No draw has a fragment'
      : `Draw ${draw} has no ${(primitive ?? instance) === undefined ? '' : 'such '}fragment`;
  throw new SceneError(
    `${which} at pixel ${pixel!.join()}, so no shader ran there. "explain" lists what did happen at it.`,
  );
}

export function variablePicture(
  recording: Recording,
  target: DebugTarget,
  name: string,
  line: number,
  given?: Range,
): VariablePicture {
  const survey = Survey.of(recording);
  const step = stepOf(survey, target);
  const values = variableValues(survey, step, { name, line });
  const { width, height, channels, reached } = values;
  const extremes = rangeIn(values);
  const range = given ?? (extremes[0] >= 0 && extremes[1] <= 1 && channels > 1 ? [0, 1] : extremes);
  const isNonFinite = (at: number): boolean =>
    !values.values.subarray(4 * at, 4 * at + channels).every(Number.isFinite);
  return {
    ...{ draw: step.draw!, range, extremes },
    pixels: reached.filter((flag) => flag === 1).length,
    nonFinite: reached.filter((flag, at) => flag === 1 && isNonFinite(at)).length,
    picture: bitmapOf(width, height, colorsOf(values, range)),
  };
}

/** Of the draw's framebuffer, as it is after that draw. */
export function nonFinitePicture(
  recording: Recording,
  target: DebugTarget,
): { draw: number; lines: NonFiniteLine[]; picture: Bitmap } {
  const survey = Survey.of(recording);
  const step = stepOf(survey, target);
  const values = nonFiniteValues(survey, step);
  const texels = new Playback(recording).use((playback) => {
    const attachment = playback
      .steps(() => ({ probes: false }), step.call + 1)
      .at(-1)!
      .entries.at(0)
      ?.attachments.at(0);
    if (attachment === undefined)
      throw new SceneError(`Draw ${step.draw} draws into no image. Name another with --draw.`);
    return playback.tracing.tracer.texels(attachment);
  });
  const colorAt = withNonFinite(colorsOf(texels, texels.range ?? rangeIn(texels)), values);
  return {
    draw: step.draw!,
    lines: values === null ? [] : nonFiniteLines(values),
    picture: bitmapOf(texels.width, texels.height, colorAt),
  };
}
