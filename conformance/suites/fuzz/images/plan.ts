// The fuzzer's second family: draws that look textures up, into a framebuffer object that is then shown or blitted.

import type { Size } from '../../../../scene/scene.ts';
import { MODES, type Mode } from '../../kit/draw-call.ts';
import { type Image, isBlendable, prefixOf, RENDERABLE_FORMATS } from '../../kit/images.ts';
import type { Style } from '../../kit/painter.ts';
import { Random, times } from '../../kit/random.ts';
import { FILTERS } from '../../kit/texture.ts';
import type { Clear } from '../plan.ts';
import { randomPositions } from '../random-positions.ts';
import { firstClear, randomColor, randomState } from '../random-state.ts';
import { randomImage, randomLookup } from './random-lookup.ts';

export const DEPTH_FORMATS = [
  'DEPTH24_STENCIL8',
  'DEPTH_COMPONENT16',
  'DEPTH_COMPONENT24',
  'DEPTH_COMPONENT32F',
] as const;

export interface ImageDraw {
  mode: Mode;
  /** In clip coordinates. */
  vertices: number[][];
  style: Style;
  texture?: { image: Image; lookup: string };
  alphaToCoverage?: true;
  sampleCoverage?: [value: number, invert: boolean];
}

export type Corners = [x0: number, y0: number, x1: number, y1: number];

export interface ImagePlan {
  size: Size;
  target: { format: string; depth: (typeof DEPTH_FORMATS)[number]; samples: 0 | 4 };
  clear: Clear['clear'];
  draws: ImageDraw[];
  /** How the target reaches the drawing buffer, if not texel by texel. */
  blit?: { from: Corners; to: Corners; filter: (typeof FILTERS)[number] };
}

function randomTarget(random: Random): ImagePlan['target'] {
  const format = random.chance(0.5) ? 'RGBA8' : random.pick(RENDERABLE_FORMATS);
  return {
    format,
    depth: random.chance(0.6) ? 'DEPTH24_STENCIL8' : random.pick(DEPTH_FORMATS),
    samples: isBlendable(format) && random.chance(0.35) ? 4 : 0,
  };
}

function randomDraw(random: Random, size: Size, { format, samples }: ImagePlan['target']): ImageDraw {
  const mode = random.pick(random.chance(0.7) ? MODES.filter((name) => name.startsWith('TRIANGLE')) : MODES);
  const [count, reach] = [random.integer(4, 9), random.pick([1, 1, 4])];
  const { blend, ...state } = randomState(random, size);
  const { values } = randomPositions(random, count, ...size, mode.startsWith('TRIANGLE'), false);
  const image = random.chance(0.7) ? randomImage(random) : undefined;
  return {
    mode,
    vertices: values,
    style: {
      ...state,
      ...(blend !== undefined && isBlendable(format) && { blend }),
      clip: true,
      colors: times(count, () => randomColor(random)),
      uv: times(count, () => times(2, () => Math.fround(random.between(-0.5, 1.5) * reach))),
      size: random.integer(4, 48) / 4,
      output: `${prefixOf(format)}vec4`,
    },
    ...(image !== undefined && { texture: { image, lookup: randomLookup(random, image) } }),
    ...(samples > 0 && random.chance(0.15) && { alphaToCoverage: true }),
    ...(samples > 0 && random.chance(0.15) && { sampleCoverage: [random.integer(0, 16) / 16, random.chance(0.5)] }),
  };
}

/** Within the buffer, and sometimes mirrored. */
function randomCorners(random: Random, size: Size): Corners {
  const [[x0, x1], [y0, y1]] = size.map((side) => {
    const ends = [random.integer(0, side >> 2), side - random.integer(0, side >> 2)];
    return random.chance(0.2) ? ends.reverse() : ends;
  });
  return [x0, y0, x1, y1];
}

export function imagePlan(seed: number): ImagePlan {
  const random = new Random(seed);
  const side = (): number => (random.chance(0.5) ? 32 : random.integer(9, 48));
  const [size, target]: [Size, ImagePlan['target']] = [[side(), side()], randomTarget(random)];
  const { clear } = firstClear(random);
  const draws = times(random.pick([1, 1, 2, 3]), () => randomDraw(random, size, target));
  if (!isBlendable(target.format) || random.chance(0.75)) return { size, target, clear, draws };
  const [from, to] = times(2, () => randomCorners(random, size));
  return { size, target, clear, draws, blit: { from, to, filter: random.pick(FILTERS) } };
}
