// What changed between two recordings, with the changes that reach differing pixels first.
import { firstDifference } from '../../rasterizer/journal.ts';
import type { ShaderValue } from '../../rasterizer/trace.ts';
import { type Change, commonEnds, compareCommands, type Comparison, shortest } from '../../scene/changes/compare.ts';
import { describeGroup, groupByName, groupChanges } from '../../scene/changes/wording.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import { linesOf } from '../../support/glsl-rewrite/lines.ts';
import { type Image, isSameSize } from '../../support/image/image.ts';
import { counted } from '../../support/messages.ts';
import { Playback } from '../replay/playback.ts';
import { pictureOf, reachOf } from './reach.ts';
import { Side } from './side.ts';

/** Each takes a replay. */
const MOST_TRIALS = 8;
const MOST_GROUPS = 20;

export interface ReachingChange extends Change {
  /** How many of the pixels that differ it reaches, at most. */
  pixels: number;
}

export interface Difference {
  before: string;
  after: string;
  /** Of the two pictures. */
  sizes: [width: number, height: number][];
  /** How many differ, and the first from the bottom left. Both are null if the sizes differ. */
  pixels: number | null;
  firstPixel: [x: number, y: number] | null;
  changes: ReachingChange[];
}

const wordsOf = ({ data }: Image): Uint32Array => new Uint32Array(data.slice().buffer);

/** Narrows a change of a shader, a buffer or a texture down to the part that differs. */
function narrowed({ change, pair }: Comparison['changes'][0], sides: Side[]): Change {
  const { kind, name } = change;
  if (kind === 'shader') {
    const both = [change.before, change.after].map((source) => linesOf(source as string));
    const [start, end] = commonEnds(both[0], both[1]);
    const [before, after] = both.map((lines) => lines.slice(start, lines.length - end).join('\n'));
    return { ...change, before, after, place: `line ${start + 1}` };
  }
  const [a, b] = [pair.before, pair.after].map((index, at) =>
    index === null ? undefined : sides[at].finder.data.get(sides[at].commands[index])!.get(`${kind} ${name}`),
  );
  const isSameShape = String(change.before).split('#')[0] === String(change.after).split('#')[0];
  const found = a && b && isSameShape ? firstDifference(a, b) : undefined;
  const values = (numbers: number[]): Change['before'] =>
    shortest(numbers.map((part) => (Number.isFinite(part) ? part : String(part))));
  return found === undefined
    ? change
    : { ...change, place: found.place, before: values(found.before), after: values(found.after) };
}

/**
 * One draw may have several changes, of which only some matter. So the second frame is drawn again with one uniform at a
 * time as it was. A uniform that then changes none of the differing pixels reaches none.
 */
function tryUniforms(changes: ReachingChange[], side: Side, [before, after]: Uint32Array[]): ReachingChange[] {
  const groups = groupByName(changes.filter(({ pixels }) => pixels > 0));
  const blocks = side.entries.flatMap((entry) => (entry.kind === 'draw' ? entry.program.uniformBlocks.blocks : []));
  const canTry = ({ kind, name }: Change): boolean =>
    kind === 'uniform' && !blocks.some((block) => name.startsWith(`${block.name}.`));
  const most = new Map<Change, number>();
  for (const group of groups.length > 1 ? groups.filter(([first]) => canTry(first)).slice(0, MOST_TRIALS) : []) {
    const uniforms = new Map(group.map(({ draw, name, before: value }) => [draw, { [name]: value as ShaderValue }]));
    const tried = new Playback(side.recording).use((playback) => {
      playback.steps(({ draw }) => ({ probes: false, uniforms: uniforms.get(draw) }));
      return wordsOf(pictureOf(playback));
    });
    const count = tried.filter((word, at) => word !== after[at] && before[at] !== after[at]).length;
    for (const change of group) most.set(change, count);
  }
  const tested = changes.map((change) => ({
    ...change,
    pixels: Math.min(change.pixels, most.get(change) ?? Infinity),
  }));
  // Two factors that both became 0 each hide the other.
  return tested.some(({ pixels }) => pixels > 0) ? tested : changes;
}

const byReach = (a: ReachingChange, b: ReachingChange): number => b.pixels - a.pixels;

export function differenceOf(before: Recording, after: Recording): Difference {
  const sides: [Side, Side] = [new Side(before), new Side(after)];
  const comparison = compareCommands(sides[0].commands, sides[1].commands);
  const found = comparison.changes.map((item) => narrowed(item, sides));
  for (const side of sides) side.close();

  const { pictures, pixelsOf } = reachOf(sides, comparison);
  const common = {
    before: before.name,
    after: after.name,
    sizes: pictures.map(({ width, height }): [number, number] => [width, height]),
  };
  const changes = found.map((change, at) => ({ ...change, pixels: pixelsOf(comparison.changes[at].pair) }));
  if (!isSameSize(...pictures)) return { ...common, pixels: null, firstPixel: null, changes: changes.sort(byReach) };
  const words = pictures.map(wordsOf);
  const differs = (word: number, at: number): boolean => word !== words[1][at];
  const [pixels, first, { width }] = [words[0].filter(differs).length, words[0].findIndex(differs), pictures[0]];
  const held = changes.map((change) => ({ ...change, pixels: Math.min(change.pixels, pixels) })).sort(byReach);
  return {
    ...common,
    pixels,
    firstPixel: first < 0 ? null : [first % width, Math.floor(first / width)],
    changes: tryUniforms(held, sides[1], words).sort(byReach),
  };
}

function section(heading: string, changes: ReachingChange[]): string[] {
  const lines = groupChanges(changes).map(
    (group) => describeGroup(group) + (group[0].pixels > 0 ? ` (${counted(group[0].pixels, 'pixel')})` : ''),
  );
  const more = lines.length > MOST_GROUPS ? [`and ${lines.length - MOST_GROUPS} more; the JSON has them all`] : [];
  return lines.length === 0
    ? []
    : ['', heading, ...[...lines.slice(0, MOST_GROUPS), ...more].map((line) => `  ${line}`)];
}

export function formatDifference({ before, after, sizes, pixels, firstPixel, changes }: Difference): string {
  const [was, is] = sizes.map((size) => size.join('x'));
  const pictures =
    pixels === null
      ? `the picture was ${was} and is ${is}`
      : pixels === 0
        ? 'the pictures are equal'
        : `${pixels} of ${sizes[0][0] * sizes[0][1]} pixels ${pixels === 1 ? 'differs' : 'differ'}, the first at ${firstPixel!.join()} from the bottom left`;
  const unexplained =
    'No draw has changed. The difference comes from what the frames began with, or from the attributes of their contexts.';
  return [
    `From ${before} to ${after}: ${pictures}.`,
    ...section(
      'Changes that reach pixels which differ:',
      changes.filter((change) => change.pixels > 0),
    ),
    ...section(
      'Changes that reach none:',
      changes.filter((change) => change.pixels === 0),
    ),
    ...(changes.length > 0 ? [] : [pixels === 0 ? 'No draw has changed.' : unexplained]),
  ].join('\n');
}
