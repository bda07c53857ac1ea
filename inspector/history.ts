// A pixel's history: replays a recording with the probes on that pixel, and lists what they saw.
import type * as Trace from '../rasterizer/trace.ts';
import { SceneError } from '../scene/errors.ts';
import type { Recording } from '../scene/recording/recording.ts';
import { type Changes, Playback, type StepResult } from './playback.ts';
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
  type: 'clear' | 'blit' | 'resize';
  outcome: 'written' | 'scissored';
  /** For a clear: of `color`, `depth` and `stencil`, those that it names. */
  buffers?: string[];
  /** For a clear of a framebuffer that has several views. */
  view?: number;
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

export interface Explanation {
  name: string;
  /** From the bottom left. */
  pixel: [x: number, y: number];
  /** 0 is the drawing buffer. Framebuffer objects count from 1, in the order in which the scene made them. */
  framebuffer: number;
  /**
   * What the pixel holds in the end: for the drawing buffer, the bytes that `readPixels` gives. Null for a
   * framebuffer object that has no colour, several samples, or no event. Of several views, it is the first one's.
   */
  color: number[] | null;
  events: PixelEvent[];
  draws: DrawSummary[];
}

function summaryOf(step: StepResult): DrawSummary {
  const { call, method, framebuffer } = step;
  const parts = step.draws.map(({ target, state, funnel }) => ({ target, state, funnel }));
  return { draw: step.draw!, call, method, framebuffer, empty: whyEmpty(step), parts };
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

function viewOf(event: PixelEvent, draws: readonly DrawSummary[]): number | undefined {
  return event.type === 'primitive' ? draws[event.draw].parts[event.part].state.view : event.view;
}

function checkInside([x, y]: Trace.Pixel, sizes: { width: number; height: number }[], what: string): void {
  if (sizes.length === 0 || sizes.some(({ width, height }) => x < width && y < height)) return;
  const { width, height } = sizes.at(-1)!;
  throw new SceneError(
    `Pixel ${x},${y} is outside ${what}, which is ${width}x${height}. ` +
      `Pixels run from 0,0 at the bottom left to ${width - 1},${height - 1}.`,
  );
}

export function historyOf(recording: Recording, pixel: Trace.Pixel, framebuffer = 0, changes?: Changes): Explanation {
  const playback = new Playback(recording, changes);
  try {
    const steps = [...playback.steps((step) => ({ probes: true, ...(step.framebuffer === framebuffer && { pixel }) }))];
    const own = steps.filter((step) => step.framebuffer === framebuffer);
    const events = own.flatMap(eventsOf);
    const sizes = own.flatMap((step) => [...step.draws, ...step.clears]).map(({ target }) => target);
    const draws = steps.filter(({ kind }) => kind === 'draw').map(summaryOf);
    const last = events.findLast((event) => (viewOf(event, draws) ?? 0) === 0);
    let color = last?.samples === undefined ? (last?.colors.at(0)?.after ?? null) : null;
    if (framebuffer === 0) {
      const { width, height } = playback.tracing.drawingBuffer();
      checkInside(pixel, [...sizes, { width, height }], 'the drawing buffer');
      const at = 4 * (pixel[1] * width + pixel[0]);
      color = pixel[0] < width && pixel[1] < height ? [...playback.finalColor().subarray(at, at + 4)] : null;
    } else if (own.length === 0) {
      const used = [...new Set([0, ...steps.map((step) => step.framebuffer)])].sort((a, b) => a - b);
      throw new SceneError(
        `${recording.name} draws nothing into framebuffer ${framebuffer}. Use one of: ${used.join(', ')}.`,
      );
    } else checkInside(pixel, sizes, `framebuffer ${framebuffer}`);
    return { name: recording.name, pixel: [pixel[0], pixel[1]], framebuffer, color, events, draws };
  } finally {
    playback.close();
  }
}
