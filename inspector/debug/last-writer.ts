// Finds the work that last wrote a pixel, and if that is a draw, its shader's run there.
import { covers, type Entry, sourceOf } from '../../rasterizer/journal.ts';
import { rankOf } from '../../rasterizer/trace.ts';
import { type Changes, Playback, type StepResult } from '../replay/playback.ts';
import { checkInside, type Place, type Survey } from '../replay/survey.ts';
import { debugFragment, type ShaderRun } from './run.ts';

export type Writer =
  | { kind: 'draw'; entry: Entry; run: ShaderRun }
  /** `source` is the pixel that it copied. */
  | { kind: Exclude<Entry['kind'], 'draw'>; entry: Entry; source: Place | null };

/** A draw of no more vertices is likely to be a pass over the whole picture. */
const QUAD_VERTICES = 6;

function stepsOf(survey: Survey, entries: readonly Entry[]): StepResult[] {
  const calls = new Set(entries.map((entry) => survey.callOf(entry)));
  return survey.steps.filter(({ call }) => calls.has(call));
}

/** Those of the steps in which a sample of the pixel passes. Without probes, this costs little more than their vertices. */
function passingSteps(survey: Survey, place: Place, steps: StepResult[], changes?: Changes): StepResult[] {
  const end = steps.at(-1)!.call + 1;
  const atPixel = { pixel: place.pixel, extent: 'pixel' } as const;
  const plan = survey.plan(
    { attachments: [], need: 'pixel', entries: steps.flatMap(({ entries }) => entries) },
    end,
    atPixel,
  );
  return new Playback(survey.recording, changes).use((playback) =>
    steps.filter(({ call }) => {
      playback.steps(plan, call);
      const before = playback.tracing.tracer.samplesPassed();
      playback.step(plan);
      return playback.tracing.tracer.samplesPassed() > before;
    }),
  );
}

/** The draws since the last clear, copy or upload that covered the pixel, and that one. */
function candidatesFor(survey: Survey, place: Place): { base: Entry | undefined; steps: StepResult[] } {
  const writers = survey.writersOf(place);
  const base = writers.findLastIndex((entry) => covers(entry, place.pixel));
  return {
    base: writers[base],
    steps: stepsOf(
      survey,
      writers.slice(base + 1).filter(({ kind }) => kind === 'draw'),
    ),
  };
}

/** Null if nothing in the frame has written it. */
export function lastWriter(survey: Survey, place: Place, changes?: Changes): Writer | null {
  const { pixel, layer } = place;
  const { base, steps } = candidatesFor(survey, place);
  const tryStep = (step: StepResult): Writer | null => {
    const run = debugFragment(survey, step, pixel, { into: place }, changes);
    return run?.outcome === 'written' ? { kind: 'draw', entry: step.entries[run.part], run } : null;
  };
  const last = steps.at(-1)?.entries[0];
  const isLikely = last?.kind === 'draw' && (steps.length === 1 || last.description().count <= QUAD_VERTICES);
  let writer = isLikely ? tryStep(steps.pop()!) : null;
  // A step passes here too if all of it had to be drawn, for a later one that reads the image.
  const passing = writer === null && steps.length > 0 ? passingSteps(survey, place, steps, changes) : [];
  while (writer === null && passing.length > 0) writer = tryStep(passing.pop()!);
  if (writer !== null || base === undefined || base.kind === 'draw') return writer;
  const source = sourceOf(base, pixel, layer);
  return { kind: base.kind, entry: base, source: source && { ...source, before: survey.callOf(base) } };
}

/** The fragment that came nearest to being seen at a pixel that no draw wrote. */
function nearestMiss(survey: Survey, place: Place, changes?: Changes): ShaderRun | null {
  const { pixel, before } = place;
  const calls = new Set(candidatesFor(survey, place).steps.map(({ call }) => call));
  const plan = survey.plan({ attachments: [place], need: 'pixel' }, before, { pixel, extent: 'pixel' });
  const results = new Playback(survey.recording, changes).use((playback) =>
    playback.steps((step) => (calls.has(step.call) ? { ...plan(step), probes: true, pixel } : plan(step)), before),
  );
  const fragments = results.flatMap(({ draw, draws }) =>
    draws.flatMap((part) =>
      part.fragments.filter(({ shader }) => shader !== null).map((fragment) => ({ draw, fragment })),
    ),
  );
  const best = fragments.sort((a, b) => rankOf(a.fragment) - rankOf(b.fragment)).at(-1);
  return best === undefined
    ? null
    : debugFragment(survey, survey.drawStep(best.draw!), pixel, { into: place }, changes);
}

/** The run that a pixel has its colour from, through any copies. Where no draw wrote it, that of one which tried. */
export function runBehind(survey: Survey, place: Place, changes?: Changes): ShaderRun | null {
  checkInside(place.pixel, [place.image], 'the drawing buffer');
  const writer = lastWriter(survey, place, changes);
  if (writer?.kind === 'draw') return writer.run;
  return writer?.source ? runBehind(survey, writer.source, changes) : nearestMiss(survey, place, changes);
}
