// One random draw: its call, its shaders, its attributes and its state.

import type { Size } from '../../../scene/scene.ts';
import {
  COMPONENT_TYPES,
  INTEGER_TYPES,
  isFloat,
  isPacked,
  randomComponents,
  TYPE_NAMES,
  type Attribute,
  type AttributeArray,
} from '../kit/attributes.ts';
import { INDEX_TYPES, METHODS, MODES, RESTART, type DrawCall, type Mode } from '../kit/draw-call.ts';
import { QUERY_TARGETS } from '../kit/query.ts';
import { times, type Random } from '../kit/random.ts';
import { FILTERS, WRAPS, type Texture } from '../kit/texture.ts';
import type { Draw } from './plan.ts';
import { randomMatrix, randomPositions } from './random-positions.ts';
import { randomColor, randomState } from './random-state.ts';
import { COLOR_SOURCES, type Shaders } from './shaders.ts';

/** Triangles have the most rules, so they come up twice as often. */
const MODE_CHOICES = [...MODES, ...MODES.filter((mode) => mode.startsWith('TRIANGLE'))];

export function randomDraw(random: Random, size: Size): Draw {
  const mode = random.pick(MODE_CHOICES);
  const vertices = random.integer(5, random.chance(0.1) ? 60 : 16);
  const call = randomCall(random, mode, vertices);
  const state = randomState(random, size);
  const shaders = randomShaders(random, mode);
  const [, , width, height] = state.viewport ?? [0, 0, ...size];
  const instances = call.instances ?? 1;

  /** An array for each vertex or, with a divisor, for each few instances. */
  const array = (make: () => number[], byInstance: boolean, format: Partial<AttributeArray> = {}): AttributeArray => {
    const divisor = byInstance ? random.pick([1, 1, 2, 3]) : 0;
    const values = times(byInstance ? Math.ceil(instances / divisor) : vertices, make);
    return { values, divisor, ...format, ...randomLayout(random) };
  };
  const floats = (count: number, low: number, high: number) => (): number[] =>
    times(count, () => Math.fround(random.between(low, high)));

  const { tint, tintScale } = randomTint(random, shaders, (make, format) => array(make, random.chance(0.12), format));
  const pointSize = random.chance(0.5) ? floats(1, 0.5, 14) : (): number[] => [random.integer(1, 12)];
  return {
    call,
    shaders,
    attributes: {
      position: {
        ...randomPositions(random, vertices, Math.max(width, 1), Math.max(height, 1), mode.startsWith('TRIANGLE')),
        ...randomLayout(random),
      },
      tint,
      uv: array(floats(2, -1.5, 2.5), false),
      size: mode === 'POINTS' && random.chance(0.7) ? array(pointSize, random.chance(0.1)) : { constant: pointSize() },
      extra: instances > 1 ? array(floats(2, -0.4, 0.4), true) : { constant: [0, 0] },
    },
    tintScale,
    state,
    ...(shaders.matrix && { matrix: randomMatrix(random) }),
    ...(COLOR_SOURCES[shaders.source].includes('TEXTURE') && { texture: randomTexture(random) }),
    ...(random.chance(0.12) && { query: random.pick(QUERY_TARGETS) }),
  };
}

function randomCall(random: Random, mode: Mode, vertices: number): DrawCall {
  const method = random.pick(METHODS);
  const first = random.chance(0.3) ? random.integer(1, 2) : 0;
  const common = { method, mode, first, ...(method.endsWith('Instanced') && { instances: random.integer(1, 4) }) };
  if (method.includes('Arrays')) return { ...common, count: vertices - first - random.integer(0, 1) };

  const count = random.integer(5, vertices + 8);
  const restarts = random.pick([0, 0.15]);
  const indices = times(first + count + random.integer(0, 2), () =>
    random.chance(restarts) ? RESTART : random.integer(0, vertices - 1),
  );
  return { ...common, count, indices, indexType: random.pick(INDEX_TYPES) };
}

function randomShaders(random: Random, mode: Mode): Shaders {
  const forPoints = mode === 'POINTS' ? 5 : 0;
  const source = random.weighted({
    varying: 9,
    texture: 2,
    modulated: 2,
    fragCoord: 1,
    facing: 2,
    pointCoord: forPoints,
    sprite: forPoints,
  });
  const effect = random.weighted({ none: 8, discard: 1, fragDepth: 1 });
  const flat = random.chance(0.25);
  const tintType = random.weighted({ vec4: 12, ivec4: 1, uvec4: 1 });
  const needs300 = flat || effect === 'fragDepth' || tintType !== 'vec4';
  return {
    version: needs300 || random.chance(0.7) ? 300 : 100,
    tintType,
    matrix: random.chance(0.2),
    flat,
    source,
    effect,
  };
}

function randomLayout(random: Random): Partial<AttributeArray> {
  return random.chance(0.3) ? { gap: random.integer(0, 5), skip: random.integer(0, 7) } : {};
}

/** The colour attribute in any format that its input takes, and the factor that brings it to at most 1. */
function randomTint(
  random: Random,
  { tintType }: Shaders,
  array: (make: () => number[], format: Partial<AttributeArray>) => AttributeArray,
): { tint: Attribute; tintScale: number } {
  const integer = tintType !== 'vec4';
  if (!integer && random.chance(0.1)) return { tint: { constant: randomColor(random) }, tintScale: 1 };
  const type = random.pick(
    integer ? INTEGER_TYPES.filter((name) => name.startsWith('UNSIGNED') === (tintType === 'uvec4')) : TYPE_NAMES,
  );
  const normalized = !integer && random.chance(0.65);
  const size = isPacked(type) ? 4 : random.pick([1, 2, 3, 3, 4, 4, 4, 4]);
  return {
    tint: array(() => randomComponents(random, type, size), { type, normalized, integer }),
    tintScale: normalized || isFloat(type) ? 1 : Math.fround(1 / COMPONENT_TYPES[type].range[1]),
  };
}

function randomTexture(random: Random): Texture {
  const [width, height] = times(2, () => (random.chance(0.5) ? 1 << random.integer(0, 5) : random.integer(1, 23)));
  const [wrapS, wrapT] = times(2, () => random.pick(WRAPS));
  const filter = random.pick(FILTERS);
  return {
    width,
    height,
    seed: random.integer(0, 0xffff),
    filter,
    minFilter: random.chance(0.2) ? random.pick(FILTERS) : filter,
    wrapS,
    wrapT,
  };
}
