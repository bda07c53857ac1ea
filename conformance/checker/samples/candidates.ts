// What the specification says of a draw's samples. A primitive has a candidate at each sample that is required or
// optional; every other sample is forbidden to it.
import type { Pixel, RuleName } from '../../validate/verdict.ts';
import type { Reach } from '../leeway.ts';
import type { State } from '../script/state.ts';
import { type Interval, OWN_PRECISION, type Tolerances } from '../tolerances.ts';
import { PIXEL, type Box } from './exact.ts';
import type { PixelSet, Region } from './pixel-set.ts';
import type { Vertex } from './vertex.ts';

export interface Primitive {
  /** In its draw. */
  number: number;
  /** The last is the provoking vertex. */
  vertices: Vertex[];
  /** For each vertex, a plane [a, b, c]: its barycentric coordinate over clip w is ax + by + c. Absent if degenerate. */
  weights?: number[][];
  /** The values at a sample may be the ideal ones of any place this near to it, in pixels on either axis. */
  reach: Record<Reach, number>;
  /** The smallest w of its visible part, and the largest clip coordinate, which set the size of rounding errors. */
  nearest: number;
  largest: number;
  /** Absent where it may face either way. */
  isFront?: boolean;
  /** For a triangle: by what part of itself the slope of a value may change when the corners move. */
  slopeChange?(): number;
  /** What polygon offset adds to its depth. */
  offset?: Interval;
  /** A point's centre and side, in pixels. */
  sprite?: { x: number; y: number; size: number };
}

export interface Patch {
  /** Its own among the patches at the sample. */
  bit: number;
  last: Candidate;
  /** Whether only one of them covers it. */
  isOnce: boolean;
}

export interface Candidate {
  primitive: Primitive;
  /** The rule that makes it optional; absent if it is required. */
  rule?: RuleName;
  /** For a triangle that is not clipped: the edges that may pass on either side of the sample, by their ends' places. */
  nearEdges?: string[][];
  /** With it: 1 or -1, by its direction, if the sample is inside while nothing moves, and otherwise 0. */
  winding?: number;
  /** Triangles that are certain to cover the sample between them. */
  patch?: Patch;
  /** What was seen at its pixel says of it. Both hold where nothing tells. */
  mayBeHit: boolean;
  mayBeMissed: boolean;
}

/** A limit on how many of some optional samples are produced. A member that cannot be seen is undefined. */
export interface CountLimit {
  members: (Candidate | undefined)[];
  hits: Interval;
  pixel: Pixel;
  subject: string;
}

/** How the limit is broken by what was seen, if it is. */
export function breachOf({ members, hits: [least, most], subject }: CountLimit): string | undefined {
  const certain = members.filter((member) => member?.mayBeMissed === false).length;
  const possible = members.filter((member) => member?.mayBeHit !== false).length;
  if (certain <= most && possible >= least) return undefined;
  return `${subject} has ${possible < least ? possible : certain} fragments, where it must have ${least}${least < most ? ` to ${most}` : ''}`;
}

export const overlap = ([low, high]: Interval, other: Interval): Interval => [
  Math.max(low, other[0]),
  Math.min(high, other[1]),
];

export const regionOf = ([x, y, width, height]: Box): Region => ({
  columns: [x, x + width - 1],
  rows: [y, y + height - 1],
});

export const contains = ({ columns, rows }: Region, x: number, y: number): boolean =>
  x >= columns[0] && x <= columns[1] && y >= rows[0] && y <= rows[1];

/** Where exact-gl has its samples, from a pixel's centre. Anyone else may have them anywhere in the pixel. */
export const OWN_SAMPLES = [
  [-1, -3],
  [3, -1],
  [-3, 1],
  [1, 3],
].map((eighths) => eighths.map((count) => count / 8));

/** The candidates of one draw on one side. With multisampling, they are those for one sample of each pixel. */
export class CoverageMap {
  /** By pixel number, in the order of the primitives. */
  readonly candidates = new Map<number, Candidate[]>();
  readonly countLimits: CountLimit[] = [];
  /** Those that the limits of a line are about, whether or not they are wanted. */
  readonly linePixels: number[] = [];
  /** No other pixel gets candidates. */
  readonly wanted: PixelSet;
  /** That of the primitive at hand. */
  primitiveNumber = 0;
  /** How many were near enough to be looked at. */
  marked = 0;
  /** The window, within the scissor box. */
  readonly region: Region;
  readonly viewport: Region;
  /** Where the scene put it. */
  readonly viewportBox: Box;
  /** Where the sample is taken to be, from the pixel's centre. */
  readonly offset: number[];
  /** In parts of a pixel. */
  readonly subpixel: number;
  /** How far from the origin a window coordinate can be, in pixels. */
  readonly extent: number;
  /** How far a sample may be from where it is taken to be, in parts of a pixel. */
  readonly spread: number;
  /** How far from a sample its values may be taken, in pixels: anywhere in the pixel, if it has several. */
  readonly reach: number;
  readonly isMultisampled: boolean;
  /** The viewport is moved so that the sample falls on the pixel's centre. */
  readonly state: State;
  readonly tolerances: Tolerances;
  readonly width: number;
  readonly #unbounded = new Set<number>();

  constructor(
    state: State,
    tolerances: Tolerances,
    [width, height]: readonly number[],
    wanted: PixelSet,
    sample?: number,
  ) {
    const isPlaced = sample !== undefined && tolerances.rules !== undefined;
    const [[left, bottom, ...size], [dx, dy]] = [state.viewport, isPlaced ? OWN_SAMPLES[sample] : [0, 0]];
    [this.state, this.tolerances, this.width] = [
      { ...state, viewport: [left - dx, bottom - dy, ...size] },
      tolerances,
      width,
    ];
    [this.wanted, this.viewportBox, this.offset] = [wanted, state.viewport, [dx, dy]];
    this.isMultisampled = sample !== undefined;
    [this.spread, this.reach] = isPlaced ? [0, 3 / 8] : this.isMultisampled ? [PIXEL / 2, 1 / 2] : [0, 0];
    const window = regionOf([0, 0, width, height]);
    const box = state.enabled.has('SCISSOR_TEST') ? regionOf(state.scissor) : window;
    this.region = { columns: overlap(window.columns, box.columns), rows: overlap(window.rows, box.rows) };
    this.viewport = regionOf(state.viewport);
    this.subpixel = PIXEL / 2 ** tolerances.subpixelBits;
    // A driver may count rows from the top of the window.
    this.extent = Math.max(height, ...[...this.viewport.columns, ...this.viewport.rows].map((at) => Math.abs(at) + 1));
  }

  /** How far rounding can move a window coordinate, in parts of a pixel. Clipping magnifies it by `magnification`. */
  roundingError(magnification = 1): number {
    return Math.ceil(this.tolerances.precision * this.extent * magnification * PIXEL) + 1;
  }

  /** For corners that rounding may move by `rounding` and the vertex shader by `drift`, in parts of a pixel. */
  reachOf(rounding: number, drift: number): Primitive['reach'] {
    const subpixel = (this.subpixel + rounding + drift) / PIXEL;
    return {
      rounding: ((rounding * OWN_PRECISION) / this.tolerances.precision + drift) / PIXEL,
      subpixel,
      pixel: subpixel + this.reach,
    };
  }

  /** The same where nothing closer can be said than this many pixels. */
  within(pixels: number): Primitive['reach'] {
    return { rounding: pixels, subpixel: pixels, pixel: pixels + this.reach };
  }

  /** Where a coordinate snaps to, if that is certain. */
  snap(coordinate: number, isExact: boolean, drift: number): number | undefined {
    if (isExact && coordinate % this.subpixel === 0) return coordinate;
    if (this.tolerances.rules === undefined) return undefined;
    const [low, high] = [-1, 1].map((sign) =>
      Math.round((coordinate + sign * (this.roundingError() + drift)) / this.subpixel),
    );
    return low === high ? low * this.subpixel : undefined;
  }

  /** Returns nothing for a sample that cannot be seen. */
  add(x: number, y: number, primitive: Primitive, rule?: RuleName): Candidate | undefined {
    if (!contains(this.region, x, y) || !this.wanted.has(x, y)) return undefined;
    if (this.isMultisampled && rule?.endsWith('-edges')) rule = 'multisampling';
    const candidate = { primitive, rule, mayBeHit: true, mayBeMissed: rule !== undefined };
    const pixel = y * this.width + x;
    const list = this.candidates.get(pixel);
    if (list === undefined) this.candidates.set(pixel, [candidate]);
    else list.push(candidate);
    return candidate;
  }

  /** For a wide point or line, which an implementation may or may not cut where the viewport ends. */
  addWide(x: number, y: number, primitive: Primitive, rule?: RuleName): Candidate | undefined {
    if (contains(this.viewport, x, y)) return this.add(x, y, primitive, rule);
    const isCut = this.tolerances.rules?.cutWidePrimitives;
    if (isCut !== true) this.add(x, y, primitive, isCut === false ? rule : 'wide-primitive-clipping');
    return undefined;
  }

  /** Visits the wanted pixels of a region. */
  forEachIn({ columns, rows }: Region, visit: (x: number, y: number) => void): void {
    const [[bottom, top], inside] = [
      overlap(overlap(rows, this.region.rows), this.wanted.rows),
      overlap(columns, this.region.columns),
    ];
    for (let y = bottom; y <= top; y++) for (const x of this.wanted.inRow(y, inside)) visit(x, y);
  }

  /** For a primitive that may be anywhere in a region. Its fragments may be anything, so at a pixel one such stands for all. */
  addAnywhere(vertices: Vertex[], region = this.region): void {
    const primitive = {
      number: this.primitiveNumber,
      vertices,
      reach: this.within(Infinity),
      nearest: 0,
      largest: Infinity,
    };
    this.forEachIn(region, (x, y) => {
      if (!this.#unbounded.has(y * this.width + x)) this.add(x, y, primitive, 'vertex-precision');
      this.#unbounded.add(y * this.width + x);
    });
  }
}

/** Whether nothing is known of the primitive but that it may be there. */
export const isUnbounded = ({ largest }: Primitive): boolean => largest === Infinity;

/** How far the vertex shader's errors may move a visible place of a primitive, in parts of a pixel. */
export const driftOf = (vertices: Vertex[], nearest: number): number =>
  Math.ceil(
    Math.max(
      ...vertices.map(
        ({ drift, window, error }) =>
          drift / Math.max(0, (vertices.every((one) => one.window) ? window!.w : nearest) - error[3]) || 0,
      ),
    ),
  );

/** How far the near and far planes may be from where they cut the primitive ideally, in clip coordinates. */
export const depthMarginOf = (vertices: Vertex[], { precision }: Tolerances): number =>
  vertices.some(({ isNearDepthLimit }) => isNearDepthLimit) && !vertices.every(({ isFar }) => isFar)
    ? precision * largestCoordinate(vertices) + Math.max(...vertices.map(({ depthError }) => depthError))
    : 0;

export const largestCoordinate = (vertices: Vertex[]): number =>
  Math.max(...vertices.flatMap(({ clip }) => clip.map(Math.abs)));
