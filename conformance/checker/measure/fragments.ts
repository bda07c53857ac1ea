// Measures every fragment that one side's rasterizer makes, before any test, with the values that it is given.
//
// A first recording counts the fragments at each sample. In the second the stencil buffer counts them again, and lets
// only the nth through, so the layers come apart in the order of their primitives.
import { COUNT, DEPTH, FACING, LOOKUP, LOOKUP_COUNT, type Sources } from '../instrumentation/shaders.ts';
import { COVER_ALL, SLOPES, MIXED_SLOPE, VERSION } from '../instrumentation/words.ts';
import type { Box } from '../samples/exact.ts';
import type { State } from '../script/state.ts';
import type { DrawStep, Script } from '../script/steps.ts';
import { SAMPLES, Unjudged } from '../tolerances.ts';
import { Derivation, type Replay } from './derive.ts';
import { numbersOf, type Numbers } from './vertices.ts';

export interface Fragments {
  /** The fragments of cell n are those from starts[n] up to starts[n + 1]. Cells go by sample, then row, then column. */
  starts: Uint32Array;
  /** For each of the program's readings, its value for every fragment. Those not in `measured` are all 0. */
  values: Numbers[];
  measured: number[];
  /** Depth as it is with polygon offset turned off. Present if it is on and depth matters. */
  plainDepths?: Numbers;
  /** For the nth lookup of each fragment: the four words of its result, and then perhaps those of each slope. */
  results: Uint32Array[][];
}

/** The stencil buffer counts no further. */
const [MOST_LAYERS, MOST_MULTISAMPLED_LAYERS] = [254, 62];
const MOST_LOOKUPS = 254;
/** Of a scene's fragments and their lookups together. Judging this many takes about two minutes. */
const MOST_WORK = 2 ** 20;

const needsTextures = (draws: DrawStep[]): boolean => draws.some(({ bindings }) => bindings.length > 0);

/** The stencil buffer's top two bits say which sample it is, if there are several, and the others count layers. */
const [FIRST_SAMPLE_BIT, LAYER_MASK] = [6, 63];

const NO_OUTPUT: Sources = [COVER_ALL, `${VERSION}out lowp vec4 color; void main() { color = vec4(0); }`];

function setStencil(derivation: Derivation, face: State['front']): void {
  derivation.set({ front: face, back: face });
}

/** Numbers the samples in the order in which a growing coverage takes them. */
function labelSamples(derivation: Derivation): void {
  derivation.useProgram(NO_OUTPUT);
  derivation.set({ enabled: new Set(['STENCIL_TEST', 'SAMPLE_COVERAGE']) });
  for (let sample = SAMPLES - 1; sample >= 0; sample--) {
    const stencilOp = ['REPLACE', 'REPLACE', 'REPLACE'];
    setStencil(derivation, { stencilFunc: ['ALWAYS', sample << FIRST_SAMPLE_BIT, 255], stencilOp, stencilMask: [255] });
    derivation.set({ sampleCoverage: [(sample + 1) / SAMPLES, false] });
    derivation.call('drawArrays', 'TRIANGLES', 0, 3);
  }
}

/** Sets the state that decides which fragments there are, and turns on some more capabilities. */
function enter(derivation: Derivation, step: DrawStep, more: string[]): Set<string> {
  const { viewport, depthRange, cullFace, frontFace, polygonOffset, lineWidth } = step.state;
  const kept = ['CULL_FACE', 'POLYGON_OFFSET_FILL'].filter((name) => step.state.enabled.has(name));
  const enabled = new Set(['SCISSOR_TEST', 'STENCIL_TEST', ...kept, ...more]);
  derivation.enter(step.target.size, step.target.samples);
  if (step.target.samples > 1) labelSamples(derivation);
  derivation.set({ viewport, depthRange, cullFace, frontFace, polygonOffset, lineWidth, enabled });
  derivation.useVariant(step, 'fragments');
  return enabled;
}

/** Draws one layer, or else all, and gives `receive` the word at each cell of a box, in parts that add up to it. */
function pass(
  derivation: Derivation,
  { call, state, target: { size, samples } }: DrawStep,
  { box, layer }: { box: Box; layer?: number },
  receive: (cell: number, part: number) => void,
): void {
  const [left, bottom, width] = box;
  const layerMask = samples > 1 ? LAYER_MASK : 255;
  const mask = layer === undefined ? 255 - layerMask : 255;
  // Mesa 22 misplaces a scissor box among samples, so they get none that the scene did not have.
  derivation.set({ scissor: samples > 1 ? visibleBox(state, size) : box });
  for (let sample = 0; sample < samples; sample++) {
    const stencilFunc: State['front']['stencilFunc'] = ['EQUAL', (sample << FIRST_SAMPLE_BIT) + (layer ?? 0), mask];
    setStencil(derivation, { stencilFunc, stencilOp: ['INCR', 'INCR', 'INCR'], stencilMask: [layerMask] });
    for (const half of samples > 1 ? [1, 2] : [0]) {
      derivation.uniform('uniform1i', 'exact_half', half);
      derivation.call('clear', 'COLOR_BUFFER_BIT|STENCIL_BUFFER_BIT');
      derivation.add(call);
      derivation.read(box, (words) =>
        words.forEach((word, at) => {
          const cell = (sample * size[1] + bottom + Math.floor(at / width)) * size[0] + left + (at % width);
          receive(cell, half === 2 ? 16 * word : word);
        }),
      );
    }
  }
}

interface Counts {
  /** At each cell. */
  fragments: Uint32Array;
  /** No fragment makes more. */
  lookups: number;
}

/** Unless it `adds`, any number of fragments counts as 1, which needs no blending. */
export async function countFragments(script: Script, replay: Replay, adds = true): Promise<Map<DrawStep, Counts>> {
  const all = new Map<DrawStep, Counts>();
  const derivation = new Derivation(script);
  const options = { wanted: script.draws, needsTextures: needsTextures(script.draws) };
  await derivation.run(adds ? 'counts' : 'coverage', replay, options, (step) => {
    const { size, samples } = step.target;
    const counts = { fragments: new Uint32Array(size[0] * size[1] * samples), lookups: 0 };
    all.set(step, counts);
    const box = visibleBox(step.state, size);
    if (box[2] <= 0 || box[3] <= 0) return;
    enter(derivation, step, adds ? ['BLEND'] : []);
    derivation.set({ blendFuncSeparate: ['ONE', 'ONE', 'ONE', 'ONE'] });
    derivation.uniform('uniform1i', 'exact_pick', COUNT);
    pass(derivation, step, { box }, (cell, part) => (counts.fragments[cell] += part));
    if (!adds || !step.program.uses.textures) return;
    derivation.set({ blendEquationSeparate: ['MAX', 'MAX'] });
    derivation.uniform('uniform1i', 'exact_pick', LOOKUP_COUNT);
    const lookups = new Uint32Array(counts.fragments.length);
    pass(
      derivation,
      step,
      { box },
      (cell, part) => (counts.lookups = Math.max(counts.lookups, (lookups[cell] += part))),
    );
  });
  return all;
}

function visibleBox({ enabled, scissor }: State, size: readonly number[]): Box {
  const box = enabled.has('SCISSOR_TEST') ? scissor : [0, 0, ...size];
  const [left, bottom] = [0, 1].map((axis) => Math.max(box[axis], 0));
  const [right, top] = [0, 1].map((axis) => Math.min(box[axis] + box[axis + 2], size[axis]));
  return [left, bottom, right - left, top - bottom];
}

/** For each layer, the box around the pixels that have a fragment in it. */
function layerBoxes(counts: Uint32Array, { draw, target: { size, samples } }: DrawStep): Box[] {
  const most = samples > 1 ? MOST_MULTISAMPLED_LAYERS : MOST_LAYERS;
  const corners: number[][] = [];
  counts.forEach((count, cell) => {
    if (count > most) throw new Unjudged(`draw ${draw} has more than ${most} fragments at one pixel`);
    const [x, y] = [cell % size[0], Math.floor(cell / size[0]) % size[1]];
    for (let layer = 0; layer < count; layer++) {
      const [left, bottom, right, top] = corners[layer] ?? [x, y, x, y];
      corners[layer] = [Math.min(left, x), Math.min(bottom, y), Math.max(right, x), Math.max(top, y)];
    }
  });
  return corners.map(([left, bottom, right, top]) => [left, bottom, right - left + 1, top - bottom + 1]);
}

/** Whether a result's slopes can matter: to a derivative, or to the level of detail of a later lookup. */
const needsSlopes = ({ program, bindings }: DrawStep, lookups: number): boolean =>
  program.uses.derivatives ||
  (lookups > 1 && bindings.some(({ parameters }) => parameters.MIN_FILTER !== parameters.MAG_FILTER));

/** `isZero` says which of a draw's varyings are 0 at every vertex, and so need no pass. */
export async function measureFragments(
  script: Script,
  replay: Replay,
  isZero: (step: DrawStep, varying: number) => boolean,
): Promise<Map<DrawStep, Fragments>> {
  const allCounts = await countFragments(script, replay);
  const work = [...allCounts.values()].reduce(
    (sum, { fragments, lookups }) => sum + (1 + lookups) * fragments.reduce((total, count) => total + count, 0),
    0,
  );
  if (work > MOST_WORK)
    throw new Unjudged(`the scene has ${work} fragments and lookups, and the limit is ${MOST_WORK}`);
  const all = new Map<DrawStep, Fragments>();
  const derivation = new Derivation(script);
  const options = { wanted: script.draws, needsTextures: needsTextures(script.draws) };
  await derivation.run('fragments', replay, options, (step) => {
    const { program, state, mode, target } = step;
    const { fragments: counts, lookups } = allCounts.get(step)!;
    if (lookups > MOST_LOOKUPS)
      throw new Unjudged(`a fragment of draw ${step.draw} makes over ${MOST_LOOKUPS} lookups`);
    const starts = new Uint32Array(counts.length + 1);
    counts.forEach((count, cell) => (starts[cell + 1] = starts[cell] + count));
    const boxes = layerBoxes(counts, step);

    const peel = (pick: number): Uint32Array => {
      const words = new Uint32Array(starts[counts.length]);
      derivation.uniform('uniform1i', 'exact_pick', pick);
      boxes.forEach((box, layer) =>
        pass(derivation, step, { box, layer }, (cell, part) => {
          if (counts[cell] > layer) words[starts[cell] + layer] += part;
        }),
      );
      return words;
    };

    const testsDepth = target.hasDepth && state.enabled.has('DEPTH_TEST');
    const matters = (pick: number): boolean => {
      const { input, axis } = program.readings[pick];
      // Each sample has a depth of its own, which follows from the slopes.
      const isTested = axis === undefined || (target.samples > 1 && axis !== MIXED_SLOPE);
      if (input.kind === 'depth') return program.uses.depth || (testsDepth && isTested);
      if (pick === FACING) return program.uses.facing || state.enabled.has('STENCIL_TEST');
      if (axis !== undefined && !program.uses.textures && !program.uses.derivatives) return false;
      return input.varying === undefined || !isZero(step, input.index);
    };
    // SwiftShader applies polygon offset only while it tests depth.
    const enabled = enter(derivation, step, testsDepth ? ['DEPTH_TEST'] : []);
    derivation.set({ depthFunc: ['ALWAYS'] });
    const measured = [...program.readings.keys()].filter(matters);
    const values = program.readings.map(({ input }, pick) =>
      numbersOf(measured.includes(pick) ? peel(pick) : new Uint32Array(starts[counts.length]), input.type),
    );
    const results = Array.from({ length: lookups }, (_, lookup) =>
      Array.from({ length: needsSlopes(step, lookups) ? 4 * (1 + SLOPES.length) : 4 }, (_, word) => {
        derivation.uniform('uniform3i', 'exact_which', lookup, word % 4, word >> 2);
        return peel(LOOKUP);
      }),
    );
    const isOffset = matters(DEPTH) && mode.startsWith('TRIANGLE') && enabled.has('POLYGON_OFFSET_FILL');
    derivation.set({ enabled: new Set([...enabled].filter((name) => name !== 'POLYGON_OFFSET_FILL')) });
    const plainDepths = isOffset ? numbersOf(peel(DEPTH), 'float') : undefined;
    all.set(step, { starts, values, measured, plainDepths, results });
  });
  return all;
}
