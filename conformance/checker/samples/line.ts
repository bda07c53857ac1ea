// The samples of a line segment: the diamond-exit rule, and the four limits on departing from it (section 3.5.1).
//
// A segment is seen along its major axis, turned so that it runs forwards. It crosses the middle of each column inside
// one diamond, so the rule gives one fragment for each column whose diamond it leaves, and a wide line stacks more.
import type { RuleName } from '../../validate/verdict.ts';
import { clamp, type Interval } from '../tolerances.ts';
import {
  contains,
  depthMarginOf,
  driftOf,
  largestCoordinate,
  type Candidate,
  type Primitive,
  type CoverageMap,
} from './candidates.ts';
import { clip, floorDivide, PIXEL, toWindow, type WindowPoint } from './exact.ts';
import { lineWeights } from './interpolation.ts';
import type { Vertex } from './vertex.ts';

const HALF = PIXEL / 2;

interface MajorAxis {
  /** 0 for x, 1 for y. */
  axis: number;
  direction: number;
}

/** What clipping leaves. `endErrors` is how much further in each end may be, and `slack` how far both may move. */
export interface Segment {
  ends: WindowPoint[];
  isClipped: boolean[];
  endErrors: number[];
  slack: number;
}

/** A place along the major axis and across it. */
type Place = [along: number, across: number];

/** The samples of a segment along one major axis. The rule gives the columns from `first` up to but not `end`. */
interface SegmentSamples {
  major: MajorAxis;
  samples: { column: number; x: number; y: number; isRequired: boolean }[];
  first: Interval;
  end: Interval;
}

/** What the next segment needs to know of this one. */
export interface SegmentColumns {
  major: MajorAxis;
  columns: Map<number, (Candidate | undefined)[]>;
  first: Interval;
  end: Interval;
}

export function segmentOf(vertices: Vertex[], coverageMap: CoverageMap, guard = 0): Segment | 'outside' | 'undefined' {
  const isClipped = vertices.map(({ window }) => window === undefined);
  if (!isClipped.includes(true)) {
    const slack = coverageMap.subpixel + coverageMap.roundingError() + driftOf(vertices, 0);
    return { ends: vertices.map(({ window }) => window!), isClipped, endErrors: [0, 0], slack };
  }
  const largest = largestCoordinate(vertices);
  const margin = depthMarginOf(vertices, coverageMap.tolerances);
  const positions = vertices.map(({ position }) => position);
  const clipped = [clip(positions, -margin), clip(positions, margin, guard)];
  if (clipped[1].length === 0) return 'outside';
  if (clipped.flat().some((position) => position[3] <= 0n)) return 'undefined';
  const [inner, ends] = clipped.map((pair) => pair.map((end) => toWindow(end, coverageMap.state.viewport)));
  const endErrors = ends.map((end, at) => {
    const other = inner.at(at) ?? ends[1 - at];
    return Math.max(Math.abs(other.x - end.x), Math.abs(other.y - end.y));
  });
  const nearest = Math.min(ends[0].w, ends[1].w);
  const error = coverageMap.roundingError(Math.max(1, largest / nearest)) + driftOf(vertices, nearest);
  return error < PIXEL * coverageMap.extent
    ? { ends, isClipped, endErrors, slack: coverageMap.subpixel + error }
    : 'undefined';
}

/** More than one if the ends can move so that another axis is the major one, or so that the segment turns round. */
function majorAxesOf({ ends: [from, to], slack }: Segment): MajorAxis[] {
  const travel = [to.x - from.x, to.y - from.y];
  return [0, 1].flatMap((axis) =>
    [1, -1]
      .filter(
        (direction) => direction * travel[axis] + 2 * slack >= Math.max(0, Math.abs(travel[1 - axis]) - 2 * slack),
      )
      .map((direction) => ({ axis, direction })),
  );
}

/** The first column whose diamond a segment has yet to leave at this place, if the place can move by `slack`. */
function nextColumn([along, across]: Place, slack: number): Interval {
  const offCentre = Math.abs(across - Math.floor(across / PIXEL) * PIXEL - HALF);
  const at = (shift: number): number => {
    const column = Math.floor((along + shift) / PIXEL);
    const ahead = along + shift - column * PIXEL - HALF;
    return column + Number(ahead > 0 && ahead + offCentre + shift > HALF);
  };
  return [at(-slack), at(slack)];
}

function samplesAlong(
  { ends, endErrors, slack }: Segment,
  major: MajorAxis,
  width: number,
  coverageMap: CoverageMap,
): SegmentSamples {
  const { axis, direction } = major;
  const [from, to] = ends.map(
    ({ x, y }): Place => [direction * [x, y][axis], [y, x][axis] - (width - 1) * HALF], // Section 3.5.2.1.
  );
  const first: Interval = [nextColumn(from, slack)[0], nextColumn(from, slack + endErrors[0])[1]];
  const end: Interval = [nextColumn(to, slack + endErrors[1])[0], nextColumn(to, slack)[1]];
  const length = to[0] - from[0];
  // Between its ends exact-gl claims the rule itself; anyone else may be a pixel off.
  const deviation = coverageMap.tolerances.rules === undefined ? 1 : 0;
  const samples: SegmentSamples['samples'] = [];
  for (let column = first[0] - 1; column <= end[1]; column++) {
    const distance = column * PIXEL + HALF - from[0];
    const isBetween = distance >= 0 && distance <= length && length > 0;
    const rise = floorDivide(
      BigInt(clamp(distance, [0, length])) * BigInt(to[1] - from[1]),
      BigInt(Math.max(1, length)),
    );
    const error = 2 * slack + (isBetween ? 0 : PIXEL);
    const [lowest, highest] = [-1, 1].map(
      (sign) => Math.floor((from[1] + Number(rise) + sign * error) / PIXEL) + sign * deviation,
    );
    const isInner = column > first[1] && column < end[0] - 1;
    for (let row = lowest; row < highest + width; row++) {
      const [x, y] =
        axis === 0 ? [direction > 0 ? column : -1 - column, row] : [row, direction > 0 ? column : -1 - column];
      samples.push({ column, x, y, isRequired: isInner && row >= highest && row < lowest + width });
    }
  }
  return { major, samples, first, end };
}

/** Whether the pixel is in the first row of a steep downward line that starts at the height of that row's centres. */
function isLostByMesa({ ends: [from] }: Segment, { axis, direction }: MajorAxis, y: number): boolean {
  return axis === 1 && direction < 0 && Math.abs(from.y - y * PIXEL - HALF) <= PIXEL / 2 ** 14;
}

/** Returns what `joinLines` needs, if the segment has one major axis. */
export function markLine(vertices: Vertex[], coverageMap: CoverageMap): SegmentColumns | undefined {
  const { state, tolerances } = coverageMap;
  const segment = segmentOf(vertices, coverageMap);
  if (segment === 'undefined') coverageMap.addAnywhere(vertices);
  if (typeof segment === 'string') return undefined;
  const width = Math.max(1, Math.round(clamp(state.lineWidth[0], tolerances.lineWidths)));
  const alternatives = majorAxesOf(segment).map((major) => samplesAlong(segment, major, width, coverageMap));
  const [{ major, samples, first, end }] = alternatives;
  const seen = alternatives.flatMap((one) => one.samples.filter(({ x, y }) => contains(coverageMap.region, x, y)));
  if (!seen.some(({ x, y }) => coverageMap.wanted.has(x, y))) return undefined;
  for (const { x, y } of seen) coverageMap.linePixels.push(y * coverageMap.width + x);

  const [from, to] = segment.ends;
  const shortest = (Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) - 2 * segment.slack) / PIXEL;
  // Beyond its ends a segment's values are extrapolated, which magnifies any movement of the ends.
  const movement = shortest > 0 ? (segment.slack / PIXEL) * (1 + 4 / shortest) : Infinity;
  const primitive: Primitive = {
    number: coverageMap.primitiveNumber,
    vertices,
    weights: lineWeights(vertices, major.axis, state.viewport),
    // The specification projects a sample onto the segment; going by the major axis alone is as far off as this.
    reach: coverageMap.within(movement + (alternatives.length > 1 ? 2 + width / 2 : 1 + (width - 1) / 4)),
    nearest: Math.min(from.w, to.w),
    largest: largestCoordinate(vertices),
    isFront: true,
  };

  if (alternatives.length > 1) {
    markEitherWay(alternatives, primitive, width, coverageMap);
    return undefined;
  }
  const columns: SegmentColumns['columns'] = new Map();
  const starts = new Map<number, number>();
  for (const [at, { column, x, y, isRequired }] of samples.entries()) {
    if (!starts.has(column)) starts.set(column, at);
    const isLost = tolerances.losesFirstPixel && isLostByMesa(segment, major, y);
    const rule: RuleName = isLost ? 'steep-line-first-pixel' : 'line-rasterization';
    const candidate = coverageMap.addWide(x, y, primitive, isRequired ? undefined : rule);
    const members = columns.get(column) ?? [];
    // The lost pixel counts as one that cannot be seen.
    columns.set(column, [...members, isLost ? undefined : candidate]);
  }
  const pixelIn = (column: number): [number, number] => {
    const { x, y } = samples[starts.get(column)! + (columns.get(column)!.length >> 1)];
    return [x, y];
  };
  for (const [column, members] of columns) {
    const hits: Interval = [column > first[1] && column < end[0] - 1 ? width : 0, width];
    coverageMap.countLimits.push({
      members,
      hits,
      pixel: pixelIn(column),
      subject: `a column of a line ${width} wide`,
    });
  }
  if (columns.size > 0) {
    const spare = 1 + segment.isClipped.filter(Boolean).length;
    const hits: Interval = [(end[0] - first[1] - spare) * width, (Math.max(0, end[1] - first[0]) + spare) * width];
    coverageMap.countLimits.push({
      members: [...columns.values()].flat(),
      hits,
      pixel: pixelIn(first[0] - 1),
      subject: 'a line',
    });
  }
  return segment.isClipped.includes(true) ? undefined : { major, columns, first, end };
}

/** A sample is required if it is so along every major axis, and optional if it is along any. */
function markEitherWay(
  alternatives: SegmentSamples[],
  primitive: Primitive,
  width: number,
  coverageMap: CoverageMap,
): void {
  const votes = new Map<string, { x: number; y: number; required: number }>();
  for (const { x, y, isRequired } of alternatives.flatMap(({ samples }) => samples)) {
    votes.set(`${x},${y}`, { x, y, required: (votes.get(`${x},${y}`)?.required ?? 0) + Number(isRequired) });
  }
  const samples = [...votes.values()];
  const members = samples.map(({ x, y, required }) =>
    coverageMap.addWide(x, y, primitive, required === alternatives.length ? undefined : 'line-rasterization'),
  );
  const fewest = Math.min(...alternatives.map(({ first, end }) => end[0] - first[1])) - 2;
  const most = Math.max(0, ...alternatives.map(({ first, end }) => end[1] - first[0])) + 2;
  if (samples.length === 0) return;
  coverageMap.countLimits.push({
    members,
    hits: [fewest * width, most * width],
    pixel: [samples[0].x, samples[0].y],
    subject: 'a line',
  });
}

/** Two segments with one major axis that share an end neither repeat nor leave out a column there. */
export function joinLines(
  before: SegmentColumns,
  after: SegmentColumns,
  { window }: Vertex,
  coverageMap: CoverageMap,
): void {
  if (before.major.axis !== after.major.axis || before.major.direction !== after.major.direction) return;
  const width = Math.max(1, Math.round(clamp(coverageMap.state.lineWidth[0], coverageMap.tolerances.lineWidths)));
  const [low, high] = [Math.max(before.end[0] - 1, before.first[1] + 1), Math.min(before.end[1], after.end[0] - 2)];
  for (let column = low; column <= high; column++) {
    coverageMap.countLimits.push({
      members: [before, after].flatMap(({ columns }) => columns.get(column) ?? []),
      hits: [width, width],
      pixel: [Math.floor(window!.x / PIXEL), Math.floor(window!.y / PIXEL)],
      subject: 'a column where two lines join',
    });
  }
}
