// What the specification says of a draw's samples. A primitive has a candidate at each sample that is required or
// optional; every other sample is forbidden to it.
import type { Pixel, RuleName } from '../../validate/verdict.ts';
import type { State } from '../script/state.ts';
import type { Interval, Tolerances } from '../tolerances.ts';
import { PIXEL, type Box, type Position, type WindowPoint } from './exact.ts';

export interface Vertex {
  /** gl_Position. */
  clip: number[];
  /** The same exactly; absent if it is not finite, and then the specification leaves the result open. */
  position?: Position;
  outcode: number;
  /** Present if the vertex is inside the clip volume. */
  window?: WindowPoint;
  pointSize: number;
  /** Vertices at one position have one number. */
  place: number;
  /** By the index of the input that each one feeds. */
  varyings: number[];
}

export interface Primitive {
  /** The last is the provoking vertex. */
  vertices: Vertex[];
  /** For each vertex, a plane [a, b, c]: its barycentric coordinate over clip w is ax + by + c. Absent if degenerate. */
  weights?: number[][];
  /** The values at a sample may be the ideal ones of any place this near to it, in pixels on either axis. */
  reach: number;
  /** The smallest w of its visible part, and the largest clip coordinate, which set the size of rounding errors. */
  nearest: number;
  largest: number;
  /** Absent where it may face either way. */
  isFront?: boolean;
  /** What polygon offset adds to its depth. */
  offset?: Interval;
  /** A point's centre and side, in pixels. */
  sprite?: { x: number; y: number; size: number };
}

export interface Candidate {
  primitive: Primitive;
  /** The rule that makes it optional; absent if it is required. */
  rule?: RuleName;
  /** What the fragments seen at its pixel say of it. Both hold where they cannot be told from another primitive's. */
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

/** The first and last column, and the first and last row. */
export interface Region {
  columns: Interval;
  rows: Interval;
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
  /** The window, within the scissor box. */
  readonly region: Region;
  readonly viewport: Region;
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

  constructor(state: State, tolerances: Tolerances, [width, height]: readonly number[], sample?: number) {
    const isPlaced = sample !== undefined && tolerances.rules !== undefined;
    const [[left, bottom, ...size], [dx, dy]] = [state.viewport, isPlaced ? OWN_SAMPLES[sample] : [0, 0]];
    [this.state, this.tolerances, this.width] = [
      { ...state, viewport: [left - dx, bottom - dy, ...size] },
      tolerances,
      width,
    ];
    this.isMultisampled = sample !== undefined;
    [this.spread, this.reach] = isPlaced ? [0, 7 / 8] : this.isMultisampled ? [PIXEL / 2, 1 / 2] : [0, 0];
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

  /** Where a coordinate snaps to, if that is certain. */
  snap(coordinate: number, isExact: boolean): number | undefined {
    if (isExact && coordinate % this.subpixel === 0) return coordinate;
    if (this.tolerances.rules === undefined) return undefined;
    const [low, high] = [-1, 1].map((sign) => Math.round((coordinate + sign * this.roundingError()) / this.subpixel));
    return low === high ? low * this.subpixel : undefined;
  }

  /** Returns nothing for a sample that cannot be seen. */
  add(x: number, y: number, primitive: Primitive, rule?: RuleName): Candidate | undefined {
    if (!contains(this.region, x, y)) return undefined;
    const candidate = { primitive, rule, mayBeHit: true, mayBeMissed: true };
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

  /** For a primitive whose place is undefined. */
  addEverywhere(vertices: Vertex[]): void {
    const primitive = { vertices, reach: Infinity, nearest: 0, largest: Infinity };
    const { columns, rows } = this.region;
    for (let y = rows[0]; y <= rows[1]; y++) {
      for (let x = columns[0]; x <= columns[1]; x++) this.add(x, y, primitive, 'vertex-precision');
    }
  }
}

export const largestCoordinate = (vertices: Vertex[]): number =>
  Math.max(...vertices.flatMap(({ clip }) => clip.map(Math.abs)));
