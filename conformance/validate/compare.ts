// Compares our frame with the reference's, exactly. Any difference is `undecided` until the checker has judged it.
import type { Frame, Observation } from '../../scene/frame.ts';
import { isBlank } from '../../support/image/image.ts';
import { counted } from '../../support/messages.ts';
import type { BufferDifference, Comparison, DrawComparison } from './verdict.ts';

const BUFFERS = [
  { name: 'color', label: 'colour', channels: 4 },
  { name: 'depth', label: 'depth', channels: 1 },
  { name: 'stencil', label: 'stencil', channels: 1 },
] as const;

/** Of each kind. The counts of all draws are in `draws` in any case. */
const MOST_SENTENCES = 10;

type Values = Uint8Array | Uint32Array;

function abridged(sentences: string[]): string[] {
  const more = sentences.length - MOST_SENTENCES;
  return more > 0 ? [...sentences.slice(0, MOST_SENTENCES), `and ${more} more like it`] : sentences;
}

/** Sets `marks` at each pixel that differs. */
function compareBuffer(
  [ours, reference]: Values[],
  { channels, width, marks }: { channels: number; width: number; marks: Uint8Array },
): BufferDifference | undefined {
  let difference: BufferDifference | undefined;
  for (let pixel = 0; pixel < marks.length; pixel++) {
    const start = pixel * channels;
    let largest = 0;
    for (let at = start; at < start + channels; at++) largest = Math.max(largest, Math.abs(ours[at] - reference[at]));
    if (largest === 0) continue;
    marks[pixel] = 1;
    difference ??= {
      pixels: 0,
      largest,
      first: {
        x: pixel % width,
        y: Math.floor(pixel / width),
        ours: [...ours.subarray(start, start + channels)],
        reference: [...reference.subarray(start, start + channels)],
      },
    };
    difference.pixels++;
    difference.largest = Math.max(difference.largest, largest);
  }
  return difference;
}

function describeBuffer(label: string, { pixels, largest, first }: BufferDifference): string {
  return (
    `${label} differs in ${counted(pixels, 'pixel')}, by up to ${largest}; first at (${first.x}, ${first.y}) from the ` +
    `bottom left: ours ${first.ours.join(',')}, reference ${first.reference.join(',')}`
  );
}

function compareDraws(ours: Frame, reference: Frame): DrawComparison[] {
  const longer = ours.draws.length >= reference.draws.length ? ours : reference;
  return longer.draws.map(({ method }, draw) => {
    const sides = [ours.draws.at(draw), reference.draws.at(draw)];
    const [reason] = sides.flatMap((side) => (side?.samples === null ? [side.reason] : []));
    const samples = { ours: sides[0]?.samples ?? null, reference: sides[1]?.samples ?? null };
    return { draw, method, samples, ...(reason === undefined ? {} : { reason }) };
  });
}

export const sampleCountsDiffer = ({ samples: { ours, reference } }: DrawComparison): boolean =>
  ours !== null && reference !== null && ours !== reference;

function describeObservation(observation: Observation | undefined): string {
  if (observation === undefined) return 'raises no error';
  const { kind, value, detail } = observation;
  if (kind === 'error') return `raises ${value}`;
  if (kind !== 'status') return `returns ${value instanceof Uint8Array ? counted(value.length, 'byte') : value}`;
  return value === true ? 'succeeds' : `fails${detail ? ` (${detail.split('\n')[0]})` : ''}`;
}

function describeDisagreement(ours: Observation | undefined, reference: Observation | undefined): string | undefined {
  const [our, their] = [ours?.value, reference?.value];
  if (!(our instanceof Uint8Array && their instanceof Uint8Array && our.length === their.length)) {
    return our === their
      ? undefined
      : `ours ${describeObservation(ours)}, the reference ${describeObservation(reference)}`;
  }
  const first = our.findIndex((byte, at) => byte !== their[at]);
  if (first < 0) return undefined;
  return `what is read back differs, first at byte ${first}: ours ${our[first]}, reference ${their[first]}`;
}

function compareObservations(ours: Frame, reference: Frame, warnings: string[]): string[] {
  const [our, their] = [ours, reference].map((frame) => new Map(frame.observations.map((seen) => [seen.call, seen])));
  const calls = [...new Set([...our.keys(), ...their.keys()])].sort((a, b) => a - b);
  let unavailable = 0;
  const differences = calls.flatMap((call) => {
    const { method, kind } = (our.get(call) ?? their.get(call))!;
    if (kind === 'query' && !(our.has(call) && their.has(call))) {
      unavailable++;
      return [];
    }
    const disagreement = describeDisagreement(our.get(call), their.get(call));
    return disagreement === undefined ? [] : [`call ${call} (${method}): ${disagreement}`];
  });
  if (unavailable > 0)
    warnings.push(`${counted(unavailable, 'query result')} not compared: read before being available`);
  return differences;
}

/** Whether the sides differ in size, in their number of draws, or in a call that fails on one of them only. */
export function differsInCalls(ours: Frame, reference: Frame): boolean {
  const [our, their] = [ours, reference].map(({ width, height, draws, observations }) => {
    const outcomes = observations.filter(({ kind }) => kind === 'error' || kind === 'status');
    return JSON.stringify([width, height, draws.length, outcomes.map(({ call, value }) => [call, value])]);
  });
  return our !== their;
}

export function compareFrames(ours: Frame, reference: Frame): Comparison {
  const { width, height } = ours;
  const draws = compareDraws(ours, reference);
  const warnings: string[] = [];
  // Causes come before their effects: a shader that fails on one side explains the pixels that differ.
  const differences = abridged(compareObservations(ours, reference, warnings));
  if (ours.draws.length !== reference.draws.length) {
    differences.push(`ours made ${counted(ours.draws.length, 'draw')}, the reference ${reference.draws.length}`);
  }

  const marks = new Uint8Array(width * height);
  const buffers: Pick<Comparison, 'color' | 'depth' | 'stencil'> = {};
  if (width !== reference.width || height !== reference.height) {
    marks.fill(1);
    differences.push(`ours is ${width}x${height} pixels, the reference's ${reference.width}x${reference.height}`);
  } else {
    for (const { name, label, channels } of BUFFERS) {
      const sides = [ours[name], reference[name]].filter((values) => values !== null);
      if (sides.length === 1) warnings.push(`${label} not compared: it could be read on one side only`);
      const difference = sides.length === 2 ? compareBuffer(sides, { channels, width, marks }) : undefined;
      if (difference === undefined) continue;
      buffers[name] = difference;
      differences.push(describeBuffer(label, difference));
    }
  }

  const miscounted = draws.filter(sampleCountsDiffer);
  const describeDraw = ({ draw, method, samples }: DrawComparison): string =>
    `draw ${draw} (${method}) passes ${counted(samples.ours!, 'sample')}, on the reference ${samples.reference}`;
  differences.push(...abridged(miscounted.map(describeDraw)));
  for (const reason of new Set(draws.flatMap((draw) => draw.reason ?? []))) {
    const count = draws.filter((draw) => draw.reason === reason).length;
    warnings.push(`samples of ${counted(count, 'draw')} not compared: ${reason}`);
  }
  if (isBlank(ours.color) && isBlank(reference.color))
    warnings.push('both images are blank: each is one colour all over');

  const differingPixels = marks.reduce((sum, mark) => sum + mark, 0);
  const findings = { driver: reference.driver, differingPixels, ...buffers, draws, differences, warnings };
  if (differences.length === 0) return { verdict: 'exact', ...findings };
  return { verdict: 'undecided', reason: differences[0], ...findings };
}
