// A recording's work, found by a replay that draws nothing. With it, a later replay can leave out all that a pixel does
// not come from.
import { type Entry, type Goal, imageInfo, type ImageInfo, needsOf } from '../../rasterizer/journal.ts';
import type { Attachment, Image, Pixel, TraceRequest } from '../../rasterizer/trace.ts';
import { SceneError } from '../../scene/errors.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import { counted } from '../../support/messages.ts';
import { type Changes, Playback, type RequestFor, type StepResult } from './playback.ts';

/** A pixel of one layer of an image, as it is just before a call. */
export interface Place extends Attachment {
  readonly pixel: Pixel;
  readonly before: number;
}

/** How a user names a place. With no field, it is the drawing buffer at the end. */
export interface Where {
  /** 0 is the drawing buffer. For any other, the image that it was last drawn to with. */
  framebuffer?: number;
  /** Images count from 1, in the order in which the scene makes them. */
  image?: number;
  layer?: number;
  /** The number of a call. */
  before?: number;
}

const SURVEYS = new WeakMap<Recording, Survey>();

export const isAt = (a: Attachment, b: Attachment): boolean => a.image === b.image && a.layer === b.layer;

export function checkInside([x, y]: Pixel, sizes: { width: number; height: number }[], what: string): void {
  if (sizes.length === 0 || sizes.some(({ width, height }) => x < width && y < height)) return;
  const { width, height } = sizes.at(-1)!;
  throw new SceneError(
    `Pixel ${x},${y} is outside ${what}, which is ${width}x${height}. ` +
      `Pixels run from 0,0 at the bottom left to ${width - 1},${height - 1}.`,
  );
}

/** Its images belong to a context that is closed. They still have their sizes, and stand for those of any other replay. */
export class Survey {
  readonly steps: StepResult[];
  readonly entries: readonly Entry[];
  /** As it is at the end. */
  readonly drawingBuffer: Attachment;
  private readonly playback: Playback;
  private readonly calls: Map<Entry, number>;
  private readonly images = new Map<number, Image>();

  static of(recording: Recording): Survey {
    if (!SURVEYS.has(recording)) SURVEYS.set(recording, new Survey(recording));
    return SURVEYS.get(recording)!;
  }

  private constructor(readonly recording: Recording) {
    const playback = (this.playback = new Playback(recording));
    this.steps = playback.use(() => playback.steps(() => ({ probes: false, extent: 'nothing' })));
    this.entries = playback.journal.entries;
    this.drawingBuffer = playback.tracing.drawingBuffer().colors[0]!;
    this.calls = new Map(this.entries.map((entry, at) => [entry, playback.entryCalls[at]]));
    for (const { attachments, effects } of this.entries) {
      for (const used of [...attachments, ...effects.accesses]
        .map(({ image }) => image)
        .concat(effects.inputs as Image[])) {
        if ('format' in used) this.images.set(this.infoOf(used).number, used);
      }
    }
  }

  infoOf(image: Image): ImageInfo {
    return imageInfo(this.playback.journal, image);
  }

  imageOf(number: number): Image {
    const image = this.images.get(number);
    if (image === undefined)
      throw new SceneError(`${this.recording.name} uses no image ${number}. "explain" gives their numbers.`);
    return image;
  }

  callOf(entry: Entry): number {
    return this.calls.get(entry)!;
  }

  drawStep(draw: number): StepResult {
    const draws = this.steps.filter(({ kind }) => kind === 'draw');
    if (draw < draws.length) return draws[draw];
    throw new SceneError(
      `${this.recording.name} has ${counted(draws.length, 'draw')}, and no draw ${draw}. Draws count from 0.`,
    );
  }

  placeOf(pixel: Pixel, { framebuffer = 0, image, layer = 0, before = Infinity }: Where): Place {
    if (image !== undefined) {
      const found = this.imageOf(image);
      if (layer >= found.depth)
        throw new SceneError(`Image ${image} has ${counted(found.depth, 'layer')}, which count from 0.`);
      checkInside(pixel, [found], `image ${image}`);
      return { image: found, layer, pixel, before };
    }
    const steps = this.steps.filter(
      (step) => step.framebuffer === framebuffer && step.call < before && step.entries.length > 0,
    );
    if (framebuffer === 0) {
      const last = before === Infinity ? undefined : steps.at(-1)?.entries[0].attachments.at(0);
      return { ...(last ?? this.drawingBuffer), pixel, before };
    }
    const last = steps.findLast(({ entries }) => entries[0].attachments.length > 0)?.entries[0].attachments[0];
    if (last === undefined) {
      const used = [...new Set([0, ...this.steps.map((step) => step.framebuffer)])].sort((a, b) => a - b);
      throw new SceneError(
        `${this.recording.name} draws nothing into framebuffer ${framebuffer}. Use one of: ${used.join(', ')}.`,
      );
    }
    checkInside(pixel, [last.image], `framebuffer ${framebuffer}`);
    return { ...last, pixel, before };
  }

  /** Those that may have written the place's layer, in order. */
  writersOf(place: Place): Entry[] {
    return this.entriesBefore(place.before).filter(({ effects }) =>
      effects.accesses.some((access) => access.writes !== 0 && isAt(access, place)),
    );
  }

  /** What a replay must draw of each step before the call `end`, to reach the goal. `atPixel` is for the steps that it needs only there. */
  plan(goal: Goal, end: number, atPixel: Pick<TraceRequest, 'pixel' | 'extent'> = {}): RequestFor {
    const byCall = new Map<number, Pick<TraceRequest, 'pixel' | 'extent'>>();
    for (const [entry, need] of needsOf(this.entriesBefore(end), goal)) {
      const call = this.callOf(entry);
      if (need === 'whole' || !byCall.has(call)) byCall.set(call, need === 'whole' ? {} : atPixel);
    }
    return ({ call }) => ({ probes: false, ...(byCall.get(call) ?? { extent: 'nothing' }) });
  }

  /** Runs the frame up to a step, drawing only what that step's work comes from, and then the step as `request` asks. */
  replayStep<Result>(
    step: StepResult,
    request: TraceRequest,
    changes: Changes | undefined,
    use: (result: StepResult, playback: Playback) => Result,
  ): Result {
    const { call, entries } = step;
    const { pixel, extent } = request;
    const attachments = request.vertex === undefined ? entries.flatMap((entry) => entry.attachments) : [];
    const need = extent === undefined && request.vertex === undefined ? 'whole' : 'pixel';
    const plan = this.plan({ attachments, need, entries }, call + 1, pixel ? { pixel, extent } : { extent: 'nothing' });
    return new Playback(this.recording, changes).use((playback) => {
      playback.steps(plan, call);
      return use(
        playback.step(() => request)!,
        playback,
      );
    });
  }

  private entriesBefore(call: number): Entry[] {
    return this.entries.filter((entry) => this.callOf(entry) < call);
  }
}
