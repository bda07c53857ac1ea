// A pixel's history: replays a recording with the probes on that pixel, and lists what they saw.
import { covers, type Entry, type ImageInfo, sourceOf } from '../../rasterizer/journal.ts';
import { targetOf } from '../../rasterizer/trace.ts';
import type * as Trace from '../../rasterizer/trace.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import { type Changes, Playback, type RequestFor, type StepResult } from '../replay/playback.ts';
import { checkInside, isAt, type Place, Survey, type Where } from '../replay/survey.ts';
import { whyEmpty } from './why-empty.ts';

interface FromCall {
  /** An index into the calls of the scene's recording. */
  call: number;
  method: string;
}

export interface PrimitiveEvent extends FromCall, Trace.FragmentTrace {
  type: 'primitive';
  draw: number;
  /** Which of the draw's `parts`. */
  part: number;
}

/** A call that writes pixels without drawing. */
export interface FillEvent extends FromCall, Trace.PixelChange {
  type: 'clear' | 'blit' | 'resize' | 'copy' | 'mipmap' | 'upload';
  outcome: 'written' | 'scissored';
  /** For a clear: of `color`, `depth` and `stencil`, those that it names. */
  buffers?: string[];
  /** For a clear of a framebuffer that has several views. */
  view?: number;
  /** For a blit, a copy or a mipmap: the texel that it took, or the one in the middle of those. */
  source?: { image: ImageInfo; layer: number; pixel: [x: number, y: number] };
}

export type PixelEvent = PrimitiveEvent | FillEvent;

export interface DrawSummary extends FromCall {
  draw: number;
  framebuffer: number;
  /** Why it leaves no pixel anywhere; null if it leaves one. */
  empty: string | null;
  /** One for most calls, several for a multi-draw or several views, and none if the call drew nothing. */
  parts: Pick<Trace.DrawTrace, 'target' | 'state' | 'funnel'>[];
}

export interface History {
  name: string;
  /** From the bottom left. */
  pixel: [x: number, y: number];
  /**
   * 0 is the drawing buffer. Framebuffer objects count from 1, in the order in which the scene made them. Null if an image
   * was asked for.
   */
  framebuffer: number | null;
  /** The history is that of this layer of this image, whichever framebuffers it was attached to. */
  image: ImageInfo;
  layer: number;
  /**
   * What the pixel holds in the end: for the drawing buffer, the bytes that `readPixels` gives. Null for another image
   * that has no colour or several samples. Of several views, it is the first one's.
   */
  color: number[] | null;
  events: PixelEvent[];
  draws: DrawSummary[];
}

function summaryOf(step: StepResult, playback: Playback): DrawSummary {
  const { call, method, framebuffer } = step;
  const parts = step.draws.map(({ target, state, funnel }) => ({ target, state, funnel }));
  return { draw: step.draw!, call, method, framebuffer, empty: whyEmpty(step, playback.journal), parts };
}

export function eventsOf({ kind, call, method, draw, draws, clears, change, error }: StepResult): PixelEvent[] {
  if (kind === 'draw') {
    return draws.flatMap(({ fragments }, part) =>
      fragments.map(({ outcome, ...fragment }): PixelEvent => ({
        type: 'primitive',
        draw: draw!,
        outcome,
        call,
        method,
        part,
        ...fragment,
      })),
    );
  }
  if (kind === 'clear') {
    return clears.flatMap(({ buffers, pixel }, view) =>
      pixel === null ? [] : [{ type: kind, call, method, buffers, ...(clears.length > 1 && { view }), ...pixel }],
    );
  }
  if (change === null || error !== null) return [];
  // Nothing watches where a blit lands, so it is listed only if it changed the pixel.
  const changes = (change.samples ?? [change]).flatMap(({ colors, depth, stencil }) => [...colors, depth, stencil]);
  const isChanged = changes.some((value) => value !== null && String(value.before) !== String(value.after));
  return kind === 'resize' || isChanged ? [{ type: kind, call, method, outcome: 'written', ...change }] : [];
}

function sourceFor(survey: Survey, entry: Entry | undefined, { pixel, layer }: Place): Pick<FillEvent, 'source'> {
  const source = entry !== undefined && covers(entry, pixel) ? sourceOf(entry, pixel, layer) : null;
  return source === null
    ? {}
    : { source: { image: survey.infoOf(source.image), layer: source.layer, pixel: [...source.pixel] } };
}

/** The place's pixel around some calls, if its image exists after them. */
function changeDuring(
  { journal, tracing }: Playback,
  image: number,
  place: Place,
  run: () => void,
): Trace.PixelChange | null {
  const { layer, pixel } = place;
  const existed = journal.images.has(image);
  if (!existed) run();
  const live = journal.images.get(image);
  tracing.tracer.request = { probes: false, pixel };
  return live === undefined
    ? null
    : tracing.tracer.changeDuring(targetOf({ image: live, layer }), existed ? run : () => {});
}

export interface HistoryOptions extends Where {
  changes?: Changes;
  /** False leaves out the draws that the pixel does not come from. They then have no `parts`, and no `empty`. */
  tracesAll?: boolean;
}

export function historyOf(recording: Recording, pixel: Trace.Pixel, options: HistoryOptions = {}): History {
  const { changes, tracesAll = true } = options;
  const survey = Survey.of(recording);
  const place = survey.placeOf(pixel, options);
  const image = survey.infoOf(place.image);
  const framebuffer = options.image === undefined ? (options.framebuffer ?? 0) : null;
  // The drawing buffer's history goes on through a change of its size.
  const ownSteps = survey.steps.filter((step) =>
    framebuffer === 0
      ? step.framebuffer === 0
      : step.entries.some(({ attachments }) => attachments.some((one) => isAt(one, place))),
  );
  const own = new Map(ownSteps.map((step) => [step.call, step]));
  const entries = ownSteps.flatMap((step) => step.entries);
  if (framebuffer === 0)
    checkInside(
      pixel,
      [...entries.flatMap(({ attachments }) => attachments.map((one) => one.image)), image],
      'the drawing buffer',
    );
  const plan = survey.plan({ attachments: [place], need: 'whole', entries }, place.before);
  const requestFor: RequestFor = (step) =>
    own.has(step.call) ? { probes: true, pixel } : tracesAll ? { probes: true } : plan(step);

  return new Playback(recording, changes).use((playback) => {
    const events: PixelEvent[] = [];
    const draws: DrawSummary[] = [];
    const runUntil = (end: number): void => {
      for (let step; (step = playback.step(requestFor, end)) !== null;) {
        const isTraced = tracesAll || own.has(step.call);
        if (step.kind === 'draw') draws.push({ ...summaryOf(step, playback), ...(!isTraced && { empty: null }) });
        const blit = own
          .get(step.call)
          ?.entries.find(({ kind, attachments }) => kind === 'blit' && isAt(attachments[0], place));
        if (own.has(step.call))
          events.push(...eventsOf(step).map((event) => ({ ...event, ...sourceFor(survey, blit, place) })));
      }
    };
    for (const entry of survey.writersOf(place)) {
      const { kind: type } = entry;
      if ((type !== 'copy' && type !== 'mipmap' && type !== 'upload') || !covers(entry, pixel)) continue;
      const call = survey.callOf(entry);
      runUntil(call);
      const change = changeDuring(playback, image.number, place, () => runUntil(call + 1))!;
      events.push({
        type,
        call,
        method: recording.calls[call].call,
        outcome: 'written',
        ...change,
        ...sourceFor(survey, entry, place),
      });
    }
    runUntil(place.before);
    const color = framebuffer === 0 ? shownColor(playback, pixel) : storedColor(playback, image.number, place, events);
    return {
      name: recording.name,
      pixel: [pixel[0], pixel[1]],
      framebuffer,
      image,
      layer: place.layer,
      color,
      events,
      draws,
    };
  });
}

function shownColor(playback: Playback, [x, y]: Trace.Pixel): number[] | null {
  const { width, height } = playback.tracing.drawingBuffer();
  const at = 4 * (y * width + x);
  return x < width && y < height ? [...playback.finalColor().subarray(at, at + 4)] : null;
}

/** Of an image that the scene has deleted, it is what the last event left. */
function storedColor(playback: Playback, image: number, place: Place, events: PixelEvent[]): number[] | null {
  const last = changeDuring(playback, image, place, () => {}) ?? events.at(-1);
  return place.image.samples > 1 ? null : (last?.colors.at(0)?.after ?? null);
}
