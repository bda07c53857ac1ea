// Runs a draw's fragment shader, on the implementation under test, for fragments that either side made. What the
// reference drew must follow from this, which tells a permitted difference in the inputs from a fault in the shader.
import { ARGUMENTS, FIRST_MARKER } from '../instrumentation/lookups.ts';
import { DISCARDED, FRAG_DEPTH, LOOKUP } from '../instrumentation/shaders.ts';
import { FEED_WIDTH } from '../instrumentation/words.ts';
import type { DrawStep, Script } from '../script/steps.ts';
import { CUBE, type Binding } from '../script/textures.ts';
import { Unjudged } from '../tolerances.ts';
import { Derivation, spareUnit, squareFor, type Replay } from './derive.ts';
import type { Fragments } from './fragments.ts';
import { numbersOf, type Numbers } from './vertices.ts';

/** The results for every fragment of a draw. */
export interface Shaded {
  /** By slot. */
  outputs: (Numbers | undefined)[];
  depths?: Numbers;
  discarded?: Numbers;
  /** For the nth lookup, each of its `ARGUMENTS` at the four pixels of every fragment's quad. */
  lookups: (Float32Array | undefined)[][];
  /** Which pixel of its quad each fragment is. */
  lanes: Uint8Array;
}

/** Each fragment's pixel, its readings, and the results of its lookups. */
function feedOf({ starts, values, results }: Fragments, [width, height]: readonly number[]): Uint32Array {
  const columns = [...values.map(({ buffer }) => new Uint32Array(buffer)), ...results.flat()];
  const stride = columns.length + 1;
  const feed = new Uint32Array(starts.at(-1)! * stride);
  for (let cell = 0, fragment = 0; fragment * stride < feed.length; fragment++) {
    while (starts[cell + 1] <= fragment) cell++;
    feed[fragment * stride] = (cell % width) | ((Math.floor(cell / width) % height) << 16);
    columns.forEach((column, at) => (feed[fragment * stride + 1 + at] = column[fragment]));
  }
  return feed;
}

function upload(derivation: Derivation, unit: number, feed: Uint32Array, name: string): void {
  const rows = Math.ceil(feed.length / FEED_WIDTH);
  if (rows > 4 * FEED_WIDTH) throw new Unjudged('a draw has too many fragments');
  const words = new Uint32Array(rows * FEED_WIDTH);
  words.set(feed);
  derivation.data.set(name, new Uint8Array(words.buffer));
  derivation.call('activeTexture', `TEXTURE${unit}`);
  derivation.call('bindTexture', 'TEXTURE_2D', derivation.object('feed', 'createTexture'));
  derivation.call('texParameteri', 'TEXTURE_2D', 'TEXTURE_MIN_FILTER', 'NEAREST');
  const pixels = { array: 'Uint8Array', data: name };
  derivation.call('texImage2D', 'TEXTURE_2D', 0, 'RGBA', FEED_WIDTH, rows, 0, 'RGBA', 'UNSIGNED_BYTE', pixels);
}

/** A texture that the same samplers can look up, and whose width tells the shader which binding it stands for. */
function markerOf(derivation: Derivation, { target, levels: [{ format }], parameters }: Binding, at: number): string {
  const compares = format.kind === 'depth' && parameters.COMPARE_MODE !== 'NONE';
  const name = compares ? 'DEPTH_COMPONENT16' : ({ int: 'RGBA8I', uint: 'RGBA8UI' }[format.kind as string] ?? 'RGBA8');
  return derivation.object(`${target} ${name} ${at}`, 'createTexture', (handle) => {
    const side = FIRST_MARKER + at;
    derivation.call('bindTexture', target, handle);
    if (target === 'TEXTURE_2D' || target === CUBE) derivation.call('texStorage2D', target, 1, name, side, side);
    else derivation.call('texStorage3D', target, 1, name, side, 1, 1);
    for (const filter of ['MIN', 'MAG'])
      derivation.call('texParameteri', target, `TEXTURE_${filter}_FILTER`, 'NEAREST');
    if (compares) derivation.call('texParameteri', target, 'TEXTURE_COMPARE_MODE', 'COMPARE_REF_TO_TEXTURE');
    derivation.call('bindTexture', target, null);
  });
}

function bindMarkers(
  derivation: Derivation,
  bindings: Binding[],
  handleOf: (binding: Binding, at: number) => string | null,
): void {
  bindings.forEach((binding, at) => {
    const handle = handleOf(binding, at);
    derivation.call('activeTexture', `TEXTURE${binding.unit}`);
    derivation.call('bindTexture', binding.target, handle);
  });
}

/** Those that some lookup of the program has. */
function argumentsOf({ program: { sites } }: DrawStep): number[] {
  const hasGradients = sites.some(({ mode }) => mode === 'grad');
  const end = hasGradients ? ARGUMENTS.end : sites.some(({ hasOffset }) => hasOffset) ? ARGUMENTS.dx : ARGUMENTS.offset;
  return [...Array(end).keys()];
}

export async function shade(
  script: Script,
  replay: Replay,
  fragments: Map<DrawStep, Fragments>,
): Promise<Map<DrawStep, Shaded>> {
  const totalOf = (step: DrawStep): number => fragments.get(step)!.starts.at(-1)!;
  const wanted = script.draws.filter((step) => totalOf(step) > 0);
  const derivation = new Derivation(script);
  const unit = spareUnit(script);
  const all = new Map<DrawStep, Shaded>();
  await derivation.run('shading', replay, { wanted, needsTextures: false }, (step) => {
    const { program, bindings } = step;
    const { results } = fragments.get(step)!;
    const [total, feed] = [totalOf(step), feedOf(fragments.get(step)!, step.target.size)];
    const cell = program.uses.textures || program.uses.derivatives ? 2 : 1;
    const side = squareFor(total * cell ** 2);
    const [perRow, stride] = [side / cell, feed.length / total];
    const box = [0, 0, side, Math.ceil(total / perRow) * cell] as const;
    const lanes = new Uint8Array(total).map(
      (_, at) => (feed[at * stride] % cell) + 2 * ((feed[at * stride] >>> 16) % cell),
    );
    const placeOf = (fragment: number, lane: number): number =>
      (Math.floor(fragment / perRow) * cell + (lane >> 1)) * side + (fragment % perRow) * cell + (lane & 1);
    const pass = (pick: number, words: Uint32Array, place: (at: number) => number): Uint32Array => {
      derivation.uniform('uniform1i', 'exact_pick', pick);
      derivation.call('drawArrays', 'TRIANGLES', 0, 3);
      derivation.read(box, (read) => words.forEach((_, at) => (words[at] = read[place(at)])));
      return words;
    };
    const own = (pick: number): Uint32Array => pass(pick, new Uint32Array(total), (at) => placeOf(at, lanes[at]));

    upload(derivation, unit, feed, `feed${step.draw}`);
    bindMarkers(derivation, bindings, (binding, at) => markerOf(derivation, binding, at));
    derivation.enter([side, side]);
    derivation.set({ scissor: box, depthRange: step.state.depthRange, enabled: new Set(['SCISSOR_TEST']) });
    derivation.useVariant(step, 'shading');
    derivation.uniform('uniform1i', 'exact_feed', unit);
    derivation.uniform('uniform3i', 'exact_table', perRow, cell, stride);
    derivation.uniform('uniform2i', 'exact_fed', results.length, Number(results[0]?.length > 4));
    const outputs: Shaded['outputs'] = [];
    for (const { slot, type } of program.outputs) outputs[slot] ??= numbersOf(own(slot), type);
    all.set(step, {
      outputs,
      depths: program.uses.fragDepth ? numbersOf(own(FRAG_DEPTH), 'float') : undefined,
      discarded: program.uses.discard ? own(DISCARDED) : undefined,
      lookups: results.map((_, lookup) =>
        argumentsOf(step).map((word) => {
          derivation.uniform('uniform3i', 'exact_which', lookup, word, 0);
          return new Float32Array(pass(LOOKUP, new Uint32Array(4 * total), (at) => placeOf(at >> 2, at & 3)).buffer);
        }),
      ),
      lanes,
    });
    bindMarkers(derivation, bindings, () => null);
  });
  return all;
}
