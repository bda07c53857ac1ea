// Answers the page's questions by replaying the recording. It runs in a worker, so the page never waits for a draw.
import { type DrawInputs, type ImageInfo, inputsOf } from '../../../rasterizer/journal.ts';
import type * as Trace from '../../../rasterizer/trace.ts';
import { SceneError } from '../../../scene/errors.ts';
import type { Recording } from '../../../scene/recording/recording.ts';
import type { Bitmap } from '../../../support/html/bitmap.ts';
import { debugFragment, debugVertex, type FragmentChoice, type ShaderRun } from '../../debug/run.ts';
import { trailOf, type TrailStop } from '../../debug/trail.ts';
import { nonFiniteValues, variableValues } from '../../debug/values.ts';
import { type History, historyOf } from '../../history/history.ts';
import { whyEmpty } from '../../history/why-empty.ts';
import { type Changes, Playback, type Step, type StepResult } from '../../replay/playback.ts';
import { isAt, Survey, type Where } from '../../replay/survey.ts';
import { Cursor } from './cursor.ts';
import { type Filter, type Outlines, outlinesOf, type PrimitivePage, primitivePage } from './primitives.ts';
import { thumbnailOf } from './thumbnail.ts';

export type { Filter, Outlines, PrimitivePage };

export interface StepSummary extends Step {
  /** Why a draw leaves no pixel, or the error of another call. */
  problem: string | null;
  parts: Omit<Trace.DrawTrace, 'fragments'>[];
  buffers: string[];
  /** The images that it is aimed at, the colours first. */
  targets: { image: number; layer: number }[];
}

export interface Overview {
  name: string;
  version: number;
  steps: StepSummary[];
  /** Whether the final picture has the bytes that Node drew. */
  matchesNode: boolean;
}

/** A framebuffer just after a step. */
export interface StepSnapshot {
  /** Null if the framebuffer is incomplete. */
  picture: Trace.Picture | null;
  overdraw: Trace.Overdraw | null;
  /** What this step added to it. */
  added: Trace.Overdraw | null;
}

/** By part of the draw. */
export interface DrawDetails {
  outlines: Outlines[];
  inputs: DrawInputs[];
}

export interface ImageSnapshot {
  info: ImageInfo;
  texels: Trace.Texels;
}

function summarize(result: StepResult, { journal }: Playback): StepSummary {
  const { kind, call, method, draw, framebuffer, draws, clears, error, entries } = result;
  const problem = kind === 'draw' ? whyEmpty(result, journal) : error;
  const targets = (entries.at(0)?.attachments ?? []).map(({ image, layer }) => ({
    image: journal.numberOf(image),
    layer,
  }));
  return { kind, call, method, draw, framebuffer, problem, parts: draws, buffers: clears[0]?.buffers ?? [], targets };
}

function difference(after: Trace.Overdraw, before: Trace.Overdraw | null): Trace.Overdraw {
  if (before?.covered.length !== after.covered.length) return after;
  const minus = (field: keyof Trace.Overdraw): Uint32Array => after[field].map((count, i) => count - before[field][i]);
  return { covered: minus('covered'), passed: minus('passed') };
}

/** Steps are named by their indices. */
export class Engine {
  private readonly survey: Survey;
  /** The picture may be of a later step than the one whose stages are on view. */
  private readonly pictures: Cursor;
  private readonly stages: Cursor;

  constructor(
    private readonly recording: Recording,
    private readonly nodeColor: Uint8Array,
  ) {
    this.survey = Survey.of(recording);
    this.pictures = new Cursor(recording);
    this.stages = new Cursor(recording);
  }

  overview(changes: Changes): Overview {
    return new Playback(this.recording, changes).use((playback) => {
      const steps = this.survey.steps.map(() =>
        summarize(
          playback.step(() => ({ probes: true }))!,
          playback,
        ),
      );
      playback.steps(() => ({ probes: false }));
      const color = playback.finalColor();
      const matchesNode =
        color.length === this.nodeColor.length && color.every((byte, i) => byte === this.nodeColor[i]);
      return { name: this.recording.name, version: this.recording.webgl2 ? 2 : 1, steps, matchesNode };
    });
  }

  history(pixel: Trace.Pixel, where: Where, changes: Changes): History {
    return historyOf(this.recording, pixel, { ...where, changes, tracesAll: false });
  }

  trail(pixel: Trace.Pixel, where: Where, changes: Changes): TrailStop[] {
    return trailOf(this.survey, this.survey.placeOf(pixel, where), changes);
  }

  /** Overdraw is counted for the step's image, through whichever framebuffers it was drawn to. */
  picture(index: number, changes: Changes): StepSnapshot {
    const { steps } = this.survey;
    const [own] = steps[index].entries.at(0)?.attachments ?? [];
    const isSame = (step: StepResult): boolean =>
      own === undefined
        ? step.framebuffer === steps[index].framebuffer
        : step.entries.some(({ attachments }) => attachments.length > 0 && isAt(attachments[0], own));
    const calls = new Set(steps.filter(isSame).map(({ call }) => call));
    const map = `${[...calls][0]}`;
    const playback = this.pictures.before(index, changes, map, ({ call }) =>
      calls.has(call) ? { probes: true, map } : { probes: false },
    );
    const { tracer, drawTarget, drawingBuffer } = playback.tracing;
    const before = tracer.overdraw(map);
    const step = this.pictures.run({ probes: true, map });
    const target = step.framebuffer === 0 ? drawingBuffer() : drawTarget();
    const after = tracer.overdraw(map);
    const overdraw = target !== null && after?.covered.length === target.width * target.height ? after : null;
    const added = step.kind === 'draw' ? overdraw && difference(overdraw, before) : null;
    return { picture: target && tracer.picture(target), overdraw, added };
  }

  details(index: number, changes: Changes): DrawDetails {
    const { journal, tracing } = this.stages.before(index, changes, '', () => ({ probes: false }));
    tracing.tracer.listings.length = 0;
    const { entries } = this.stages.run({ probes: true, list: true });
    const inputs = entries.flatMap((entry) => (entry.kind === 'draw' ? inputsOf(journal, entry) : []));
    return { outlines: tracing.tracer.listings.map(outlinesOf), inputs };
  }

  /** Of the draw whose details were last asked for. */
  primitives(part: number, filter: Filter, wanted: number | null, hints: number[]): PrimitivePage {
    return primitivePage(this.stages.playback.tracing.tracer, part, filter, wanted, hints);
  }

  /** As it is after the step whose details were last asked for. */
  image(number: number, layer: number): ImageSnapshot {
    const { journal, tracing } = this.stages.playback;
    const image = journal.images.get(number);
    if (image === undefined || layer >= image.depth) throw new SceneError(`There is no such image at this step.`);
    return { info: this.survey.infoOf(this.survey.imageOf(number)), texels: tracing.tracer.texels({ image, layer }) };
  }

  thumbnails(numbers: (number | null)[]): (Bitmap | null)[] {
    return numbers.map((number) => (number === null ? null : thumbnailOf(this.image(number, 0).texels)));
  }

  fragmentRun(index: number, pixel: Trace.Pixel, choice: FragmentChoice, changes: Changes): ShaderRun | null {
    return debugFragment(this.survey, this.survey.steps[index], pixel, choice, changes);
  }

  vertexRun(index: number, vertex: number, instance: number, changes: Changes): ShaderRun {
    return debugVertex(this.survey, this.survey.steps[index], vertex, instance, changes);
  }

  /** Of a variable, or without one, the lines that have a NaN. */
  values(index: number, watch: Trace.VariableWatch | null, changes: Changes): Trace.PixelValues | null {
    const { survey } = this;
    const step = survey.steps[index];
    return watch === null ? nonFiniteValues(survey, step, changes) : variableValues(survey, step, watch, changes);
  }
}
