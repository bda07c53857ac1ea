// The last stage for a quad: converts the shader's colour, blends it, and writes what the masks let through.
import type { FragmentState } from '../state/draw.ts';
import { FORMATS, type PixelFormat } from '../state/formats.ts';
import { type HeapViews, layout } from '../state/layout.ts';
import { colorMaskBits, packColor } from '../state/texels.ts';
import { Float4, type Int4, type Pointer, type Vector } from '../wasm/index.ts';
import { blend, type BlendKey, blendKey } from './blend.ts';
import { floatsToPairs, joinTexels, splitTexels } from './color-pairs.ts';

export interface ColorKey {
  readonly format: string;
  /** Only the bits of channels that the format has. */
  readonly colorMask: number;
  readonly blend: BlendKey | null;
}

export function colorKey(format: PixelFormat, state: FragmentState): ColorKey {
  if (format !== FORMATS.RGBA8 && format !== FORMATS.RGB8) {
    throw new Error(`Drawing to a ${format.name} image is not built yet. Use RGBA8 or RGB8.`);
  }
  const colorMask = state.colorMask & ((1 << format.channels.length) - 1);
  const blends = state.blend.enabled && colorMask !== 0;
  return { format: format.name, colorMask, blend: blends ? blendKey(state.blend, format.channels.length === 4) : null };
}

/** The blend colour, as an RGBA8 texel. */
export const BLEND = layout({ constant: 4 });

export function writeBlendRecord({ i32 }: HeapViews, address: number, state: FragmentState): void {
  if (state.blend.enabled) i32[(address + BLEND.constant) >> 2] = packColor(FORMATS.RGBA8, state.blend.color)[0];
}

/**
 * Each row points at two adjacent texels of the quad. The lanes outside `mask` are written back as they were, so no
 * other thread may be drawing to this quad.
 */
export function writeColor(
  key: ColorKey,
  blendRecord: Pointer,
  lowerRow: Pointer,
  upperRow: Pointer,
  color: readonly Vector[],
  mask: Int4,
): void {
  if (key.colorMask === 0) return;
  const format = FORMATS[key.format];
  const stored = upperRow.loadLane(lowerRow.loadLow(64), 64, 1);

  const needsAlpha = format.channels.length === 4 || key.blend !== null;
  let result = floatsToPairs(needsAlpha ? color : color.with(3, Float4.of(1)));
  if (key.blend !== null) {
    const constant = splitTexels(blendRecord.at(BLEND.constant).loadSplat());
    result = blend(key.blend, { source: result, destination: splitTexels(stored), constant });
  }

  const texels = mask.and(colorMaskBits(format, key.colorMask)[0]).select(joinTexels(result), stored);
  lowerRow.storeLane(texels, 64, 0);
  upperRow.storeLane(texels, 64, 1);
}
