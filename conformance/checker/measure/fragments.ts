// Measures every fragment that one side's rasterizer makes, before any test or shader, with the values it is given.
//
// A first recording counts the fragments at each pixel. In the second the stencil buffer counts them again, and lets
// only the nth through, so the layers come apart in the order of their primitives.
import { Derivation, type Replay } from './derive.ts';
import type { Box } from '../samples/exact.ts';
import { Unjudged } from '../latitude.ts';
import { COUNT, DEPTH, FACING } from '../instruments/shaders.ts';
import type { DrawStep, Script } from '../script/steps.ts';
import { numbersOf, type Numbers } from './vertices.ts';

export interface Fragments {
  /** The fragments of pixel n are those from starts[n] up to starts[n + 1]. */
  starts: Uint32Array;
  /** For each of the program's readings, its value for every fragment. Those not in `measured` are all 0. */
  values: Numbers[];
  measured: number[];
  /** Depth as it is with polygon offset turned off. Present if it is on and depth matters. */
  plainDepths?: Numbers;
}

/** The stencil buffer counts no further. */
const MOST_LAYERS = 254;

/** Sets the state that decides which fragments there are. */
function setRasterState(derivation: Derivation, { state }: DrawStep): void {
  for (const name of [
    'viewport',
    'scissor',
    'depthRange',
    'cullFace',
    'frontFace',
    'polygonOffset',
    'lineWidth',
  ] as const) {
    derivation.call(name, ...state[name]);
  }
  for (const name of ['SCISSOR_TEST', 'CULL_FACE', 'POLYGON_OFFSET_FILL'])
    derivation.toggle(name, state.enabled.has(name));
}

/** How many fragments each draw has at each pixel. Unless `adds`, it is 1 for any number, and needs no blending. */
export async function countFragments(script: Script, replay: Replay, adds = true): Promise<Map<DrawStep, Uint32Array>> {
  const counts = new Map<DrawStep, Uint32Array>();
  const derivation = new Derivation(script, 'fragments');
  derivation.toggle('BLEND', adds);
  derivation.call('blendFunc', 'ONE', 'ONE');
  await derivation.run(adds ? 'counts' : 'coverage', script.size, replay, script.draws, (step) => {
    derivation.toggle('SCISSOR_TEST', false);
    derivation.call('clear', 'COLOR_BUFFER_BIT');
    setRasterState(derivation, step);
    derivation.uniform('uniform1i', 'exact_pick', COUNT);
    derivation.add(step.call);
    derivation.read([0, 0, ...script.size], (words) => counts.set(step, words));
  });
  return counts;
}

/** For each layer, the box around the pixels that have a fragment in it. */
function layerBoxes(counts: Uint32Array, width: number, draw: number): Box[] {
  const corners: number[][] = [];
  counts.forEach((count, pixel) => {
    if (count > MOST_LAYERS) throw new Unjudged(`draw ${draw} has more than ${MOST_LAYERS} fragments at one pixel`);
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    for (let layer = 0; layer < count; layer++) {
      const box = (corners[layer] ??= [x, y, x, y]);
      [box[0], box[2], box[3]] = [Math.min(box[0], x), Math.max(box[2], x), y];
    }
  });
  return corners.map(([left, bottom, right, top]) => [left, bottom, right - left + 1, top - bottom + 1]);
}

/** `isZero` says which of a draw's varyings are 0 at every vertex, and so need no pass. */
export async function measureFragments(
  script: Script,
  replay: Replay,
  isZero: (step: DrawStep, varying: number) => boolean,
): Promise<Map<DrawStep, Fragments>> {
  const allCounts = await countFragments(script, replay);
  const all = new Map<DrawStep, Fragments>();
  const [width] = script.size;
  const derivation = new Derivation(script, 'fragments');
  derivation.call('enable', 'STENCIL_TEST');
  derivation.call('depthFunc', 'ALWAYS');
  derivation.call('stencilOp', 'INCR', 'INCR', 'INCR');
  await derivation.run('fragments', script.size, replay, script.draws, (step) => {
    const { program, state, mode } = step;
    const counts = allCounts.get(step)!;
    const starts = new Uint32Array(counts.length + 1);
    counts.forEach((count, pixel) => (starts[pixel + 1] = starts[pixel] + count));
    const boxes = layerBoxes(counts, width, step.draw);

    const peel = (pick: number): Uint32Array => {
      const words = new Uint32Array(starts[counts.length]);
      derivation.uniform('uniform1i', 'exact_pick', pick);
      boxes.forEach((box, layer) => {
        const [left, bottom, boxWidth] = box;
        derivation.call('scissor', ...box);
        derivation.call('clear', 'STENCIL_BUFFER_BIT');
        derivation.call('stencilFunc', 'EQUAL', layer, 255);
        derivation.add(step.call);
        derivation.read(box, (read) =>
          read.forEach((word, at) => {
            const pixel = (bottom + Math.floor(at / boxWidth)) * width + left + (at % boxWidth);
            if (counts[pixel] > layer) words[starts[pixel] + layer] = word;
          }),
        );
      });
      return words;
    };

    const matters = (pick: number): boolean => {
      const { varying, index } = program.readings[pick].input;
      if (pick === DEPTH) return program.uses.depth || state.enabled.has('DEPTH_TEST');
      if (pick === FACING) return program.uses.facing || state.enabled.has('STENCIL_TEST');
      return varying === undefined || !isZero(step, index);
    };
    setRasterState(derivation, step);
    derivation.toggle('SCISSOR_TEST', true);
    // SwiftShader applies polygon offset only while it tests depth.
    derivation.toggle('DEPTH_TEST', state.enabled.has('DEPTH_TEST'));
    const measured = [...program.readings.keys()].filter(matters);
    const values = program.readings.map(({ input }, pick) =>
      numbersOf(measured.includes(pick) ? peel(pick) : new Uint32Array(starts[counts.length]), input.type),
    );
    const isOffset = matters(DEPTH) && mode.startsWith('TRIANGLE') && state.enabled.has('POLYGON_OFFSET_FILL');
    derivation.toggle('POLYGON_OFFSET_FILL', false);
    all.set(step, { starts, values, measured, plainDepths: isOffset ? numbersOf(peel(DEPTH), 'float') : undefined });
  });
  return all;
}
