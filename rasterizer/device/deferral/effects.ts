// What each kind of command reads and writes. The log knows nothing else about a command.
import type { Program } from '../../compiler/index.ts';
import type { BlitDescription } from '../../core/descriptions/blit.ts';
import {
  type Attachment,
  type ClearDescription,
  drawBufferState,
  type DrawDescription,
} from '../../core/descriptions/draw.ts';
import type { Image, Resource } from '../../core/layouts/resources.ts';
import type { Bounds } from '../../stages/primitive/settings.ts';
import { mapBlit } from '../transfer/blit.ts';
import { clearedBounds } from '../transfer/clear.ts';

/** The parts of a layer that can be replaced apart from one another, as bits. */
export const ASPECTS = {
  color: 1,
  depth: 2,
  stencil: 4,
  'depth-stencil': 6,
  /** The bits between channels and between rows, which only the first contents of an image set. */
  padding: 8,
  all: 15,
} as const;

/** A command's use of one layer of an image. Each number is a set of aspects. */
export interface Access extends Attachment {
  /** Those that affect something else than themselves. */
  readonly reads: number;
  readonly writes: number;
  /** Those of `writes` in which nothing is left of the old contents. */
  readonly replaces: number;
  /** Set if it replaces the colours of these pixels, and writes no others. */
  readonly area: Bounds | null;
}

export interface Effects {
  /** It may read any part of these. */
  readonly inputs: readonly Resource[];
  readonly accesses: readonly Access[];
}

function reading({ image, layer }: Attachment, reads: number): Access {
  return { image, layer, reads, writes: 0, replaces: 0, area: null };
}

function writing({ image, layer }: Attachment, writes: number, isWhole: boolean, area: Bounds | null = null): Access {
  return { image, layer, reads: 0, writes, replaces: isWhole ? writes : 0, area };
}

export function pixelsIn({ left, bottom, right, top }: Bounds): number {
  return (right - left) * (top - bottom);
}

function writesAllChannels({ format }: Image, colorMask: number): boolean {
  return (~colorMask & ((1 << format.channels.length) - 1)) === 0;
}

/** Of a command that replaces these aspects in every layer. */
export function replacementEffects(image: Image, aspects: number, inputs: readonly Resource[] = []): Effects {
  const accesses: Access[] = [];
  for (let layer = 0; layer < image.depth; layer++) accesses.push(writing({ image, layer }, aspects, true));
  return { inputs, accesses };
}

export function copyEffects(source: Attachment, destination: Attachment, aspects: number, isWhole: boolean): Effects {
  return { inputs: [], accesses: [reading(source, aspects), writing(destination, aspects, isWhole)] };
}

export function blitEffects(blit: BlitDescription): Effects {
  const { source, destination, aspect } = blit;
  const { width, height } = mapBlit(blit).area;
  const isWhole = width === destination.image.width && height === destination.image.height;
  return copyEffects(source, destination, ASPECTS[aspect], isWhole);
}

export function clearEffects(clear: ClearDescription): Effects {
  const { target, colors, colorMasks, depth, stencil, stencilMask } = clear;
  const { left, bottom, right, top } = clearedBounds(clear);
  const isWhole = right - left === target.width && top - bottom === target.height;
  const accesses: Access[] = [];
  target.colors.forEach((attachment, index) => {
    const colorMask = colorMasks[index];
    if (attachment === null || (colors.at(index) ?? null) === null || colorMask === 0) return;
    accesses.push(writing(attachment, ASPECTS.color, isWhole && writesAllChannels(attachment.image, colorMask)));
  });
  if (target.depth !== null && depth !== null) accesses.push(writing(target.depth, ASPECTS.depth, isWhole));
  if (target.stencil !== null && stencil !== null && stencilMask !== 0) {
    accesses.push(writing(target.stencil, ASPECTS.stencil, isWhole && stencilMask === 0xff));
  }
  return { inputs: [], accesses };
}

function drawInputs(program: Program, draw: DrawDescription): Resource[] {
  const inputs: Resource[] = [];
  if (draw.indices !== null) inputs.push(draw.indices.buffer);
  for (const { location, type } of program.attributes) {
    for (let column = 0; column < type.columns; column++) {
      const { buffer } = draw.attributes[location + column];
      if (buffer !== null) inputs.push(buffer);
    }
  }
  for (const { buffer } of draw.uniformBlocks) inputs.push(buffer);
  program.uniforms.samplers.forEach((slot, index) => {
    const binding = draw.textures[index];
    if (binding === null || (draw.raster.rasterizerDiscard && !slot.vertex)) return;
    for (const faces of binding.levels) for (const image of faces) inputs.push(image);
  });
  return inputs;
}

/** `opaque`, if known, is the rectangle that it draws, giving each sample a colour that owes nothing to the old one. */
export function drawEffects(program: Program, draw: DrawDescription, opaque: Bounds | null): Effects {
  const { depthTest, depthMask, stencilTest, stencilFront, stencilBack } = draw.fragment;
  const { colors, depth, stencil, width, height } = draw.target;
  const accesses: Access[] = [];
  const effects = { inputs: drawInputs(program, draw), accesses };
  if (draw.raster.rasterizerDiscard) return effects;
  for (let index = 0; index < colors.length; index++) {
    const attachment = colors[index];
    const { colorMask } = drawBufferState(draw.fragment, index);
    if (attachment === null || colorMask === 0) continue;
    const area = writesAllChannels(attachment.image, colorMask) ? opaque : null;
    accesses.push(writing(attachment, ASPECTS.color, area !== null && pixelsIn(area) === width * height, area));
  }
  const test = ({ image, layer }: Attachment, aspect: number, updates: boolean): unknown =>
    accesses.push({ image, layer, reads: aspect, writes: updates ? aspect : 0, replaces: 0, area: null });
  if (depth !== null && depthTest) test(depth, ASPECTS.depth, depthMask);
  if (stencil !== null && stencilTest) {
    test(stencil, ASPECTS.stencil, ((stencilFront.writeMask | stencilBack.writeMask) & 0xff) !== 0);
  }
  return effects;
}
