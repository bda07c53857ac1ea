// Holds one side's fragments to the candidates. At each pixel the fragments must belong, in order, to candidates
// whose bounds they are within, and leave out no required one. Then the limits on counts must be met.
import type { Pixel, Violation } from '../../validate/verdict.ts';
import { DEPTH, type Reading } from '../instrumentation/shaders.ts';
import { MIXED_SLOPE } from '../instrumentation/words.ts';
import type { Fragments } from '../measure/fragments.ts';
import { clamp, hull, type Interval } from '../tolerances.ts';
import type { Candidate, Primitive, CountLimit, CoverageMap } from './candidates.ts';
import { boundOf } from './interpolation.ts';

interface SampleFinding extends Pick<Violation, 'fault' | 'text'> {
  pixel: Pixel;
}

const isWithin = (value: number, [low, high]: Interval): boolean =>
  (value >= low && value <= high) || (Number.isNaN(value) && !(Number.isFinite(low) && Number.isFinite(high)));

/** Where the pairs of pixels that a derivative may be taken from start: along its axis, and across it. */
const PAIRS = [0, -1].flatMap((along) => [0, -1, 1].map((across) => [along, across]));

/** The first bound that holds the value, or else the nearest to hand. */
function boundFor(
  primitive: Primitive,
  { input, axis }: Reading,
  value: number,
  [x, y]: Pixel,
  coverageMap: CoverageMap,
): Interval {
  if (axis === undefined) return boundOf(primitive, input, x, y, coverageMap);
  const at = (along: number, across: number): Interval =>
    axis === 0
      ? boundOf(primitive, input, x + along, y + across, coverageMap)
      : boundOf(primitive, input, x + across, y + along, coverageMap);
  let bound: Interval = [0, 0];
  for (const [along, across] of PAIRS) {
    const [from, to] = [at(along, across), at(along + 1, across)];
    bound = [to[0] - from[1], to[1] - from[0]];
    if (isWithin(value, bound)) break;
  }
  return bound;
}

interface OutOfBounds {
  fault: SampleFinding['fault'];
  name: string;
  value: number;
  bound: Interval;
}

/** The first of a fragment's values that the primitive cannot have given it. */
function firstOutOfBounds(
  primitive: Primitive,
  fragment: number,
  pixel: Pixel,
  { coverageMap, readings, fragments }: Context,
): OutOfBounds | undefined {
  const { values, measured, plainDepths } = fragments;
  for (const pick of measured) {
    const reading = readings[pick];
    // The mixed derivative only shapes the quad that a level of detail is bounded by.
    if (reading.axis === MIXED_SLOPE) continue;
    const { kind, expression } = reading.input;
    const value = (pick === DEPTH && plainDepths !== undefined ? plainDepths : values[pick])[fragment];
    const bound = boundFor(primitive, reading, value, pixel, coverageMap);
    if (isWithin(value, bound)) continue;
    const name = reading.axis === undefined ? expression : `the derivative in ${'xy'[reading.axis]} of ${expression}`;
    return { fault: kind === 'depth' ? 'depth' : 'interpolation', name, value, bound };
  }
  if (plainDepths === undefined || primitive.offset === undefined) return undefined;
  // The depth without offset may have been clamped, so the ideal one bounds it from the other side.
  const [plain, range] = [plainDepths[fragment], hull(...coverageMap.state.depthRange)];
  const ideal =
    plain > range[0] && plain < range[1]
      ? [plain, plain]
      : boundOf(primitive, readings[DEPTH].input, ...pixel, coverageMap);
  const sums = primitive.offset.map((offset, end) => ideal[end] + offset);
  const bound = hull(
    ...sums,
    ...sums.map((sum) => clamp(sum, [0, 1])),
    ...(coverageMap.tolerances.rules ? [] : sums.map((sum) => clamp(sum, range))),
  );
  const value = values[DEPTH][fragment];
  return isWithin(value, bound) ? undefined : { fault: 'depth', name: 'depth with polygon offset', value, bound };
}

interface Context {
  coverageMap: CoverageMap;
  readings: Reading[];
  fragments: Fragments;
}

/** Notes on each candidate whether some assignment hits it, and whether some misses it. False if there is none. */
function assign(
  candidates: Candidate[],
  count: number,
  fits: (candidate: Candidate, layer: number) => boolean,
): boolean {
  const spare = candidates.length - count;
  if (spare <= 0) {
    if (spare < 0 || !candidates.every(fits)) return false;
    for (const candidate of candidates) candidate.mayBeMissed = false;
    return true;
  }
  // A path through a grid: one step right gives the next fragment to the next candidate, one step up skips a candidate.
  const [REACHED, HITS, LEADS_ON] = [1, 2, 4];
  const row = count + 1;
  const grid = new Uint8Array(row * (spare + 1));
  grid[0] = REACHED;
  for (let cell = 0; cell < grid.length - 1; cell++) {
    if (grid[cell] === 0) continue;
    const [layer, skipped] = [cell % row, Math.floor(cell / row)];
    const candidate = candidates[layer + skipped];
    if (skipped < spare && candidate.rule !== undefined) grid[cell + row] = REACHED;
    if (layer < count && fits(candidate, layer)) [grid[cell], grid[cell + 1]] = [REACHED | HITS, REACHED];
  }
  if (grid[grid.length - 1] === 0) return false;
  grid[grid.length - 1] |= LEADS_ON;
  for (const candidate of candidates) candidate.mayBeHit = candidate.mayBeMissed = false;
  for (let cell = grid.length - 2; cell >= 0; cell--) {
    if (grid[cell] === 0) continue;
    const candidate = candidates[(cell % row) + Math.floor(cell / row)];
    const isHit = (grid[cell] & HITS) !== 0 && (grid[cell + 1] & LEADS_ON) !== 0;
    const isMissed = candidate.rule !== undefined && cell + row < grid.length && (grid[cell + row] & LEADS_ON) !== 0;
    candidate.mayBeHit ||= isHit;
    candidate.mayBeMissed ||= isMissed;
    if (isHit || isMissed) grid[cell] |= LEADS_ON;
  }
  return true;
}

const range = ([low, high]: Interval): string => (low === high ? `${low}` : `${low} to ${high}`);
const short = (value: number): number => Number(value.toPrecision(9));

function matchPixel(
  candidates: Candidate[],
  start: number,
  count: number,
  pixel: Pixel,
  context: Context,
): SampleFinding | undefined {
  let outOfBounds: OutOfBounds | undefined;
  const fits = ({ primitive, rule }: Candidate, layer: number): boolean => {
    const found = firstOutOfBounds(primitive, start + layer, pixel, context);
    if (found !== undefined && (outOfBounds === undefined || rule === undefined)) outOfBounds = found;
    return found === undefined;
  };
  if (assign(candidates, count, fits)) return undefined;
  const allowed: Interval = [candidates.filter(({ rule }) => rule === undefined).length, candidates.length];
  if (outOfBounds === undefined || !isWithin(count, allowed)) {
    return {
      fault: 'coverage',
      pixel,
      text: `the sample is covered ${count} times, where it must be ${range(allowed)}`,
    };
  }
  const { fault, name, value, bound } = outOfBounds;
  return { fault, pixel, text: `${name} is ${short(value)}, where it must be ${range(hull(...bound.map(short)))}` };
}

function checkCountLimit({ members, hits, pixel, subject }: CountLimit): SampleFinding | undefined {
  const fewest = members.filter((member) => member?.mayBeMissed === false).length;
  const most = members.filter((member) => member?.mayBeHit !== false).length;
  if (fewest <= hits[1] && most >= hits[0]) return undefined;
  const found = most < hits[0] ? most : fewest;
  return { fault: 'coverage', pixel, text: `${subject} has ${found} fragments, where it must have ${range(hits)}` };
}

export function matchFragments(coverageMap: CoverageMap, readings: Reading[], fragments: Fragments): SampleFinding[] {
  const context = { coverageMap, readings, fragments };
  const { starts } = fragments;
  const findings: SampleFinding[] = [];
  for (let number = 0; number < starts.length - 1; number++) {
    const [candidates, count] = [coverageMap.candidates.get(number), starts[number + 1] - starts[number]];
    if (candidates === undefined && count === 0) continue;
    const pixel: Pixel = [number % coverageMap.width, Math.floor(number / coverageMap.width)];
    const finding = matchPixel(candidates ?? [], starts[number], count, pixel, context);
    if (finding !== undefined) findings.push(finding);
  }
  return [...findings, ...coverageMap.countLimits.flatMap((limit) => checkCountLimit(limit) ?? [])];
}
