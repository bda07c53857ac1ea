// Answers the page's questions by replaying the recording. It runs in a worker, so the page never waits for a draw.
import type * as Trace from '../../rasterizer/trace.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import { type Explanation, historyOf } from '../history.ts';
import { type Changes, Playback, type Sources, type Step, type StepResult } from '../playback.ts';
import { whyEmpty } from '../why-empty.ts';

const PAGE_LENGTH = 50;

export interface StepSummary extends Step {
  /** Why a draw leaves no pixel, or the error of another call. */
  problem: string | null;
  parts: Omit<Trace.DrawTrace, 'fragments'>[];
  buffers: string[];
}

export interface Overview {
  name: string;
  version: number;
  steps: StepSummary[];
  /** Whether the final picture has the bytes that Node drew. */
  matchesNode: boolean;
}

/** The corners of primitive `n` are the pairs of numbers in `corners` from `starts[n]` to `starts[n + 1]`. */
export interface Outlines {
  starts: Uint32Array;
  corners: Float32Array;
  /** 1 if it was culled, 2 if it was cut, and 3 for both. */
  flags: Uint8Array;
}

/** A framebuffer just after a step. */
export interface StepSnapshot {
  /** Null if the framebuffer is incomplete. */
  picture: Trace.Picture | null;
  overdraw: Trace.Overdraw | null;
  /** What this step added to it. */
  added: Trace.Overdraw | null;
  /** By part of the draw. */
  outlines: Outlines[];
  sources: Sources | null;
  uniforms: Trace.Variables;
}

export type Filter = 'all' | 'clipped' | 'culled' | 'rasterized';

export interface PrimitivePage {
  /** How many match the filter, and which of those is the first row. */
  total: number;
  first: number;
  /** Whether the draw has more primitives than can be listed. */
  isPartial: boolean;
  rows: Trace.ListedPrimitive[];
  selected: (Trace.ListedPrimitive & { coverage: Trace.PrimitiveCoverage }) | null;
  /** Numbers of primitives to go to. */
  moves: Partial<Record<'previous' | 'next' | 'previousPage' | 'nextPage', number>>;
}

const FILTERS: Record<Filter, (listing: Trace.Listing, number: number) => boolean> = {
  all: () => true,
  clipped: (listing, number) => listing.fateOf(number) === 'clipped' || listing.wasCut(number),
  culled: (listing, number) => ['culled', 'degenerate'].includes(listing.fateOf(number)),
  rasterized: (listing, number) => listing.fateOf(number) === 'rasterized',
};

function summarize(result: StepResult): StepSummary {
  const { kind, call, method, draw, framebuffer, draws, clears, error } = result;
  const problem = kind === 'draw' ? whyEmpty(result) : error;
  return { kind, call, method, draw, framebuffer, problem, parts: draws, buffers: clears[0]?.buffers ?? [] };
}

function outlinesOf(listing: Trace.Listing): Outlines {
  const starts = new Uint32Array(listing.length + 1);
  const flags = new Uint8Array(listing.length);
  const corners: number[] = [];
  for (let number = 0; number < listing.length; number++) {
    starts[number + 1] = corners.push(...listing.cornersOf(number));
    flags[number] = Number(FILTERS.culled(listing, number)) + 2 * Number(listing.wasCut(number));
  }
  return { starts, corners: Float32Array.from(corners), flags };
}

/** Of the default block. An array gives its first element. */
function uniformsOf(gl: WebGL2RenderingContext): Trace.Variables {
  const program = gl.getParameter(gl.CURRENT_PROGRAM) as WebGLProgram | null;
  const length = program === null ? 0 : (gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) as number);
  const entries = Array.from({ length }, (_, i) => gl.getActiveUniform(program!, i)!.name).flatMap((name) => {
    const location = gl.getUniformLocation(program!, name);
    if (location === null) return [];
    const value = gl.getUniform(program!, location) as number | boolean | ArrayLike<number>;
    return [[name, Array.from(typeof value === 'object' ? value : [value], Number)] as const];
  });
  return Object.fromEntries(entries);
}

function difference(after: Trace.Overdraw, before: Trace.Overdraw | null): Trace.Overdraw {
  if (before?.covered.length !== after.covered.length) return after;
  const minus = (field: keyof Trace.Overdraw): Uint32Array => after[field].map((count, i) => count - before[field][i]);
  return { covered: minus('covered'), passed: minus('passed') };
}

export class Engine {
  /** It stays where the last picture left it, so that stepping forward draws only what is new. */
  private live: { playback: Playback; changes: string; done: number } | null = null;

  constructor(
    private readonly recording: Recording,
    private readonly nodeColor: Uint8Array,
  ) {}

  overview(changes: Changes): Overview {
    const playback = new Playback(this.recording, changes);
    const steps = Array.from(
      playback.steps(() => ({ probes: true })),
      summarize,
    );
    const color = playback.finalColor();
    playback.close();
    const matchesNode = color.length === this.nodeColor.length && color.every((byte, i) => byte === this.nodeColor[i]);
    return { name: this.recording.name, version: this.recording.webgl2 ? 2 : 1, steps, matchesNode };
  }

  history(pixel: Trace.Pixel, framebuffer: number, changes: Changes): Explanation {
    return historyOf(this.recording, pixel, framebuffer, changes);
  }

  show(index: number, changes: Changes): StepSnapshot {
    if (this.live?.changes !== JSON.stringify(changes) || this.live.done > index) {
      this.live?.playback.close();
      this.live = { playback: new Playback(this.recording, changes), changes: JSON.stringify(changes), done: 0 };
    }
    const { live } = this;
    const { playback } = live;
    const { tracer, drawTarget, drawingBuffer } = playback.tracing;
    tracer.listings.length = 0;
    for (; live.done < index; live.done++)
      playback.step(({ framebuffer }) => ({ probes: true, map: `${framebuffer}` }));

    let before: Trace.Overdraw | null = null;
    live.done++;
    const step = playback.step(({ framebuffer }) => {
      before = tracer.overdraw(`${framebuffer}`);
      return { probes: true, map: `${framebuffer}`, list: true };
    })!;
    const target = step.framebuffer === 0 ? drawingBuffer() : drawTarget();
    const picture = target && tracer.picture(target);
    const map = tracer.overdraw(`${step.framebuffer}`);
    const overdraw = target !== null && map?.covered.length === target.width * target.height ? map : null;
    const isDraw = step.kind === 'draw';
    return {
      picture,
      overdraw,
      added: isDraw ? overdraw && difference(overdraw, before) : null,
      outlines: tracer.listings.map(outlinesOf),
      sources: isDraw ? playback.currentSources() : null,
      uniforms: isDraw ? uniformsOf(playback.gl) : {},
    };
  }

  /** Of the draw that was shown last: the page that holds `wanted`, or else the first hint that matches, or the start. */
  primitives(part: number, filter: Filter, wanted: number | null, hints: number[]): PrimitivePage {
    const { tracer } = this.live!.playback.tracing;
    const listing = tracer.listings[part];
    const numbers = Array.from({ length: listing.length }, (_, i) => i).filter((i) => FILTERS[filter](listing, i));
    const fallback = hints.find((hint) => hint < listing.length && FILTERS[filter](listing, hint)) ?? numbers.at(0);
    const number = wanted !== null && wanted < listing.length ? wanted : fallback;
    if (number === undefined)
      return { total: 0, first: 0, isPartial: listing.isFull, rows: [], selected: null, moves: {} };
    const at = numbers.findLastIndex((other) => other <= number);
    const first = Math.max(at - (at % PAGE_LENGTH), 0);
    return {
      total: numbers.length,
      first,
      isPartial: listing.isFull,
      rows: numbers.slice(first, first + PAGE_LENGTH).map((row) => listing.describe(row)),
      selected: { ...listing.describe(number), coverage: tracer.coverage(listing, number) },
      moves: {
        previous: numbers[numbers[at] === number ? at - 1 : at],
        next: numbers[at + 1],
        previousPage: numbers[first - PAGE_LENGTH],
        nextPage: numbers[first + PAGE_LENGTH],
      },
    };
  }
}
