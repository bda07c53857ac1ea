// A value of the fragment shader at every pixel: a variable at one line, or the line that first has a NaN.
import { covers } from '../../rasterizer/journal.ts';
import { NoSuchVariable, type PixelValues, type VariableWatch } from '../../rasterizer/trace.ts';
import { SceneError } from '../../scene/errors.ts';
import { type Changes, Playback, type StepResult } from '../replay/playback.ts';
import { isAt, type Survey } from '../replay/survey.ts';
import { checkDrawn } from './run.ts';

/** The pixels at which one line of one draw's fragment shader is the first with a NaN or an infinity. */
export interface NonFiniteLine {
  draw: number;
  line: number;
  pixels: number;
  pixel: [x: number, y: number];
}

/** The last value that the variable has at the line, in the fragments of the draw that pass. */
export function variableValues(survey: Survey, step: StepResult, watch: VariableWatch, changes?: Changes): PixelValues {
  checkDrawn(step);
  try {
    return survey.replayStep(step, { probes: false, values: watch }, changes, (_, { tracing }) =>
      tracing.tracer.debugger.values()!,
    );
  } catch (error) {
    throw error instanceof NoSuchVariable ? new SceneError(`Draw ${step.draw}: ${error.message}`) : error;
  }
}

/**
 * For each pixel of the step's framebuffer, the line and the draw of the fragment on show, if that had a NaN or an
 * infinity. It goes back to the last clear of the whole picture. Null if nothing has been drawn since.
 */
export function nonFiniteValues(survey: Survey, step: StepResult, changes?: Changes): PixelValues | null {
  const [target] = step.entries.at(0)?.attachments ?? [];
  if (target === undefined) return null;
  const end = step.call + 1;
  const writers = survey.writersOf({ ...target, pixel: [0, 0], before: end });
  const { width, height } = target.image;
  const start = writers.findLastIndex((entry) => covers(entry, [0, 0]) && covers(entry, [width - 1, height - 1]));
  const draws = writers
    .slice(start + 1)
    .filter(({ kind, attachments }) => kind === 'draw' && attachments.some((one) => isAt(one, target)));
  const calls = new Set(draws.map((entry) => survey.callOf(entry)));
  const plan = survey.plan({ attachments: [], need: 'whole', entries: draws }, end);
  return new Playback(survey.recording, changes).use((playback) => {
    playback.steps(
      (next) => (calls.has(next.call) ? { probes: false, values: { draw: next.draw! } } : plan(next)),
      end,
    );
    return playback.tracing.tracer.debugger.values();
  });
}

/** Those with the most pixels come first. */
export function nonFiniteLines({ width, values, reached }: PixelValues): NonFiniteLine[] {
  const lines = new Map<string, NonFiniteLine>();
  reached.forEach((isReached, at) => {
    if (isReached === 0) return;
    const [line, draw] = values.subarray(4 * at);
    const key = `${draw} ${line}`;
    if (!lines.has(key)) lines.set(key, { draw, line, pixels: 0, pixel: [at % width, Math.floor(at / width)] });
    lines.get(key)!.pixels++;
  });
  return [...lines.values()].sort((a, b) => b.pixels - a.pixels);
}
