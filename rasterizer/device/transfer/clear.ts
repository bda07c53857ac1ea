// Queues a clear as one rectangle for each attachment, so that a tile is cleared just before it is drawn into.
import type { Attachment, ClearDescription } from '../../core/descriptions/draw.ts';
import type { Channel } from '../../core/formats/formats.ts';
import { colorMaskBits, packClearColor } from '../../core/formats/texels.ts';
import { roundHalfEven } from '../../core/numbers/small-floats.ts';
import { writeSurface } from '../../stages/common/draw-record.ts';
import { CLEAR } from '../../stages/output/clear.ts';
import { type Bounds, intersectBounds } from '../../stages/primitive/settings.ts';
import type { Queue } from '../scheduling/queue.ts';
import type { InstalledRoutine } from '../scheduling/threads/pool.ts';

const { fround } = Math;

/** A texel's words, and the bits of them that are written. */
interface Fill {
  readonly value: Uint32Array;
  readonly mask: Uint32Array;
}

/**
 * llvmpipe fills a whole buffer directly, but does a partial clear by drawing a rectangle. That takes the depth through
 * clip coordinates in float32, which can move it by a step.
 */
function storedDepth(depth: number, { bits }: Channel, partial: boolean): number {
  const z = partial ? fround(fround(depth * 2 - 1) * 0.5 + 0.5) : depth;
  if (bits === 32) return new Uint32Array(Float32Array.of(z).buffer)[0];
  const scaled = z * ((1 << bits) - 1);
  return roundHalfEven(partial ? fround(scaled) : scaled);
}

function depthStencilFill({ target, depth, stencil, stencilMask }: ClearDescription, scissored: boolean): Fill {
  const fill = { value: new Uint32Array(2), mask: new Uint32Array(2) };
  const put = ({ offset, bits }: Channel, value: number, mask: number): void => {
    const written = mask & (-1 >>> (32 - bits));
    fill.value[offset >> 5] |= (value & written) << offset;
    fill.mask[offset >> 5] |= written << offset;
  };
  const depthChannel = target.depth?.image.format.depth;
  const stencilChannel = target.stencil?.image.format.stencil;
  if (depth !== null && depthChannel !== undefined) {
    const masked = stencil !== null && stencilChannel !== undefined && (stencilMask & 0xff) % 0xff !== 0;
    put(depthChannel, storedDepth(depth, depthChannel, scissored || masked), -1);
  }
  if (stencil !== null && stencilChannel !== undefined) put(stencilChannel, stencil, stencilMask);
  return fill;
}

/** Fills sixteen bytes with copies of a texel. */
function writeRepeated(i32: Int32Array, address: number, words: Uint32Array, bytes: number): void {
  const first = bytes === 1 ? (words[0] & 0xff) * 0x1010101 : bytes === 2 ? (words[0] & 0xffff) * 0x10001 : words[0];
  for (let i = 0; i < 4; i++) i32[(address >> 2) + i] = bytes <= 4 ? first : words[i % (bytes >> 2)];
}

function addFill(queue: Queue, routine: InstalledRoutine, attachment: Attachment, bounds: Bounds, fill: Fill): void {
  if (fill.mask.every((word) => word === 0)) return;
  const record = queue.addRecord(routine, CLEAR.size);
  const { i32 } = queue.heap;
  const { bytes } = attachment.image.format;
  i32[(record + CLEAR.texelBytes) >> 2] = bytes;
  i32[(record + CLEAR.samples) >> 2] = attachment.image.samples;
  writeSurface(i32, record + CLEAR.surface, attachment);
  writeRepeated(i32, record + CLEAR.value, fill.value, bytes);
  writeRepeated(i32, record + CLEAR.mask, fill.mask, bytes);
  queue.addRectangle(record, bounds);
}

export function clearedBounds({ target, scissor }: ClearDescription): Bounds {
  const bounds = { left: 0, bottom: 0, right: target.width, top: target.height };
  if (scissor !== null) intersectBounds(bounds, scissor);
  return bounds;
}

export function queueClear(queue: Queue, routine: InstalledRoutine, clear: ClearDescription): void {
  const { target, colors, colorMasks } = clear;
  const bounds = clearedBounds(clear);
  if (bounds.left >= bounds.right || bounds.bottom >= bounds.top) return;

  const scissored = bounds.right - bounds.left < target.width || bounds.top - bounds.bottom < target.height;
  queue.begin(target);
  target.colors.forEach((attachment, i) => {
    const color = colors.at(i) ?? null;
    if (attachment === null || color === null) return;
    const { format } = attachment.image;
    const colorMask = colorMasks[i];
    const masked = (~colorMask & ((1 << format.channels.length) - 1)) !== 0;
    addFill(queue, routine, attachment, bounds, {
      value: packClearColor(format, color, scissored || masked),
      mask: colorMaskBits(format, colorMask),
    });
  });
  const depthStencil = target.depth ?? target.stencil;
  if (depthStencil !== null) addFill(queue, routine, depthStencil, bounds, depthStencilFill(clear, scissored));
}
