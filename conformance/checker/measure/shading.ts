// Runs a draw's fragment shader, on the implementation under test, for fragments that either side made. What the
// reference drew must follow from this, which tells a permitted difference in the inputs from a fault in the shader.
import { Derivation, type Replay } from './derive.ts';
import type { Fragments } from './fragments.ts';
import { Unjudged } from '../latitude.ts';
import { FEED_WIDTH, FRAG_DEPTH, NOTHING } from '../instruments/shaders.ts';
import type { DrawStep, Script } from '../script/steps.ts';
import { squareFor } from './vertices.ts';

/**
 * A change to every texture lookup: a shift in texels on two axes, an addition to its result, and a factor on its scale.
 * The factor 0 stands for the one that leads to the nearest whole level of detail.
 */
export type Nudge = [s: number, t: number, color: number, scale: number];

export const NO_NUDGE: Nudge = [0, 0, 0, 1];

/** The results of one run for every fragment: red, green, blue, alpha and perhaps depth. */
export interface Shaded {
  outputs: Float32Array[];
  isDiscarded: Uint8Array;
}

/** Every WebGL 2 implementation has this many texture units. */
const UNITS = 32;

/** Each fragment's pixel and then its readings. */
function feedOf({ starts, values }: Fragments, width: number): Uint32Array {
  const columns = values.map(({ buffer }) => new Uint32Array(buffer));
  const stride = columns.length + 1;
  const feed = new Uint32Array(starts.at(-1)! * stride);
  for (let pixel = 0, fragment = 0; fragment * stride < feed.length; fragment++) {
    while (starts[pixel + 1] <= fragment) pixel++;
    feed[fragment * stride] = (pixel % width) | (Math.floor(pixel / width) << 16);
    columns.forEach((column, at) => (feed[fragment * stride + 1 + at] = column[fragment]));
  }
  return feed;
}

function spareUnit({ recording }: Script): number {
  const used = new Set(recording.calls.filter(({ call }) => call === 'activeTexture').map(({ args }) => args[0]));
  const unit = Array.from({ length: UNITS }, (_, at) => at).findLast((at) => at > 0 && !used.has(`TEXTURE${at}`));
  if (unit === undefined) throw new Unjudged('the scene leaves no texture unit free');
  return unit;
}

function upload(derivation: Derivation, unit: number, feeds: Uint32Array[]): number[] {
  const firsts = [0];
  for (const { length } of feeds) firsts.push(firsts.at(-1)! + length);
  const rows = Math.max(1, Math.ceil(firsts.at(-1)! / FEED_WIDTH));
  if (rows > 4 * FEED_WIDTH) throw new Unjudged('the scene has too many fragments');
  const words = new Uint32Array(rows * FEED_WIDTH);
  feeds.forEach((feed, at) => words.set(feed, firsts[at]));
  derivation.data.set('feed', new Uint8Array(words.buffer));
  derivation.call('activeTexture', `TEXTURE${unit}`);
  derivation.add({ call: 'createTexture', args: [], returns: '@exactFeed' });
  derivation.call('bindTexture', 'TEXTURE_2D', '@exactFeed');
  derivation.call('texParameteri', 'TEXTURE_2D', 'TEXTURE_MIN_FILTER', 'NEAREST');
  const pixels = { array: 'Uint8Array', data: 'feed' };
  derivation.call('texImage2D', 'TEXTURE_2D', 0, 'RGBA', FEED_WIDTH, rows, 0, 'RGBA', 'UNSIGNED_BYTE', pixels);
  derivation.call('activeTexture', 'TEXTURE0');
  return firsts;
}

const cellSide = ({ program: { uses } }: DrawStep): number => (uses.textures || uses.derivatives ? 2 : 1);

/** One result for each nudge that `nudgesOf` gives a draw. */
export async function shade(
  script: Script,
  replay: Replay,
  fragments: Map<DrawStep, Fragments>,
  nudgesOf: (step: DrawStep) => Nudge[],
): Promise<Map<DrawStep, Shaded[]>> {
  const totalOf = (step: DrawStep): number => fragments.get(step)!.starts.at(-1)!;
  const draws = script.draws.filter((step) => totalOf(step) > 0 && nudgesOf(step).length > 0);
  const side = draws.reduce((most, step) => Math.max(most, squareFor(totalOf(step) * cellSide(step) ** 2)), 2);
  const feeds = draws.map((step) => feedOf(fragments.get(step)!, script.size[0]));
  const derivation = new Derivation(script, 'shading');
  const unit = spareUnit(script);
  const firsts = upload(derivation, unit, feeds);
  derivation.call('clearColor', 1, 1, 1, 1);
  derivation.call('enable', 'SCISSOR_TEST');

  const results = new Map(script.draws.map((step): [DrawStep, Shaded[]] => [step, []]));
  await derivation.run('shading', [side, side], replay, draws, (step) => {
    const [total, cell, at] = [totalOf(step), cellSide(step), draws.indexOf(step)];
    const [perRow, stride] = [side / cell, feeds[at].length / total];
    const box = [0, 0, side, Math.ceil(total / perRow) * cell] as const;
    /** The fragment's own corner of its cell. */
    const placeOf = (fragment: number): number => {
      const pixel = feeds[at][fragment * stride];
      const row = Math.floor(fragment / perRow) * cell + ((pixel >>> 16) % cell);
      return row * side + (fragment % perRow) * cell + (pixel % cell);
    };
    derivation.call('scissor', ...box);
    derivation.call('depthRange', ...step.state.depthRange);
    derivation.uniform('uniform1i', 'exact_feed', unit);
    derivation.uniform('uniform3i', 'exact_table', firsts[at], perRow, cell);
    for (const nudge of nudgesOf(step)) {
      const shaded: Shaded = { outputs: [], isDiscarded: new Uint8Array(total) };
      results.get(step)!.push(shaded);
      derivation.uniform('uniform4f', 'exact_nudge', ...nudge);
      derivation.call('clear', 'COLOR_BUFFER_BIT');
      for (let pick = 0; pick < FRAG_DEPTH + Number(step.program.uses.fragDepth); pick++) {
        derivation.uniform('uniform1i', 'exact_pick', pick);
        derivation.call('drawArrays', 'TRIANGLES', 0, 3);
        derivation.read(box, (read) => {
          const words = new Uint32Array(total).map((_, fragment) => read[placeOf(fragment)]);
          shaded.outputs[pick] = new Float32Array(words.buffer);
          if (pick === 0) words.forEach((word, fragment) => (shaded.isDiscarded[fragment] = Number(word === NOTHING)));
        });
      }
    }
  });
  return results;
}
