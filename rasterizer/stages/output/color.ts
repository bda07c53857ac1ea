// The last stage for a quad: converts the shader's colour, blends it, and writes what the masks let through.
import { Float4, Int4, type Pointer, type Vector } from '../../compiler/wasm/index.ts';
import type { DrawBufferState, FragmentState } from '../../core/descriptions/draw.ts';
import { DEFAULT_RULES } from '../../core/descriptions/rules.ts';
import { FORMATS, isInteger, type PixelFormat } from '../../core/formats/formats.ts';
import { colorMaskBits } from '../../core/formats/texels.ts';
import { type HeapViews, layout } from '../../core/layouts/layout.ts';
import { decodeChannel, extractChannel, withDefaults } from '../common/channels.ts';
import { floatsToPairs, joinTexels, splitTexels } from '../common/color-pairs.ts';
import {
  decodeTexels,
  encodeTexels,
  fitsBytes,
  fromBytes,
  joinChannels,
  narrow,
  toBytes,
  toSnorm,
  toUnorm,
  widen,
} from '../common/texel-formats.ts';
import { blend, type BlendKey, blendKey, hasInverseFactor } from './blend.ts';
import {
  byteArithmetic,
  type ByteRules,
  floatArithmetic,
  signedArithmetic,
  wordArithmetic,
} from './blend-arithmetic.ts';
import { loadQuadTexels, storeQuadTexels } from './quad-texels.ts';

type ColorBlend = BlendKey & ByteRules;

export interface ColorKey {
  readonly format: string;
  /** Only the bits of channels that the format has. */
  readonly colorMask: number;
  readonly blend: ColorBlend | null;
}

export function colorKey(
  format: PixelFormat,
  state: DrawBufferState,
  { lerpTies, exactBlendProducts } = DEFAULT_RULES,
): ColorKey {
  const colorMask = state.colorMask & ((1 << format.channels.length) - 1);
  const blends = state.blend.enabled && colorMask !== 0 && !isInteger(format);
  return {
    format: format.name,
    colorMask,
    blend: blends ? { ...blendKey(state.blend, format), lerpTies, exactBlendProducts } : null,
  };
}

/** The blend colour, as four floats. */
export const BLEND = layout({ constant: 16 });

export function writeBlendRecord({ f32 }: HeapViews, address: number, state: FragmentState): void {
  if (state.blend.enabled || state.laterBuffers !== null) f32.set(state.blend.color, (address + BLEND.constant) >> 2);
}

/** How a class of formats turns a colour into texels. `blending` is null when there is no blending. */
type OutputMerger = (
  format: PixelFormat,
  color: readonly Float4[],
  blending: {
    key: ColorBlend;
    stored: readonly Int4[];
    constant: readonly Float4[];
    secondary: readonly Float4[];
  } | null,
) => Int4[];

const mergeBytes: OutputMerger = (format, color, blending) => {
  const hasAlpha = format.channels.length === 4;
  let result = floatsToPairs(hasAlpha || blending !== null ? color : color.with(3, Float4.of(1)));
  if (blending !== null) {
    const destination = splitTexels(toBytes(format, blending.stored[0]).or(hasAlpha ? 0 : 0xff000000));
    result = blend(byteArithmetic(blending.key), blending.key, {
      source: result,
      secondary: floatsToPairs(blending.secondary),
      destination,
      constant: floatsToPairs(blending.constant),
    });
  }
  return [fromBytes(format, joinTexels(result))];
};

const mergeWords: OutputMerger = (format, color, blending) => {
  const toWords = (floats: readonly Float4[]): Int4[] => floats.map((channel) => toUnorm(channel, 16));
  let result: readonly Int4[] = toWords(color);
  if (blending !== null) {
    const stored = format.channels.map((channel) => widen(extractChannel(blending.stored, channel), channel.bits, 16));
    const destination = [0, 0, 0, 0xffff].map((missing, index) => stored.at(index) ?? Int4.of(missing));
    result = blend(wordArithmetic(), blending.key, {
      source: result,
      secondary: toWords(blending.secondary),
      destination,
      constant: toWords(blending.constant),
    });
  }
  return joinChannels(
    format,
    format.channels.map(({ bits }, index) => narrow(result[index], 16, bits)),
  );
};

const mergeSigned: OutputMerger = (format, color, blending) => {
  const { channels } = format;
  const { bits } = channels[0];
  const toSigned = (floats: readonly Float4[]): Int4[] => floats.map((channel) => toSnorm(channel, bits));
  let result: readonly Int4[] = toSigned(color);
  if (blending !== null) {
    const math = signedArithmetic(bits, hasInverseFactor(blending.key));
    // The lowest two numbers both stand for -1.
    const stored = channels.map((channel) =>
      decodeChannel(blending.stored, channel, 'int').asInt4().max(math.one.neg()),
    );
    result = blend(math, blending.key, {
      source: result,
      secondary: toSigned(blending.secondary),
      destination: [0, 1, 2, 3].map((index) => stored.at(index) ?? (index === 3 ? math.one : Int4.of(0))),
      constant: toSigned(blending.constant),
    });
  }
  return joinChannels(
    format,
    result.map((value) => value.and((1 << bits) - 1)),
  );
};

const mergeFloats: OutputMerger = (format, color, blending) => {
  let result = color;
  if (blending !== null) {
    const [source, secondary, constant] = [color, blending.secondary, blending.constant].map((floats) =>
      format.encoding === 'srgb' ? floats.map((channel) => channel.clamp(0, 1)) : floats,
    );
    const destination = withDefaults(decodeTexels(format, blending.stored), false).map((channel) => channel.asFloat4());
    result = blend(floatArithmetic(), blending.key, { source, secondary, destination, constant });
  }
  // The bits of a NaN that arithmetic made depend on the processor.
  const storesBits = format.encoding === 'float' && format.channels[0].bits === 32;
  return encodeTexels(format, storesBits ? result.map((one) => one.canonical()) : result);
};

/** The words of the texels that hold a colour of four floats or integers. */
export function colorToTexels(
  format: PixelFormat,
  color: readonly Vector[],
  blending: Parameters<OutputMerger>[2] = null,
): Int4[] {
  const { encoding } = format;
  const merge = fitsBytes(format)
    ? mergeBytes
    : encoding === 'unorm'
      ? mergeWords
      : encoding === 'snorm'
        ? mergeSigned
        : mergeFloats;
  return merge(
    format,
    withDefaults(color, isInteger(format)).map((channel) => channel.asFloat4()),
    blending,
  );
}

/**
 * Each row points at two adjacent texels of the quad. The lanes outside `mask` are written back as they were, so no
 * other thread may be drawing to this quad. Only the factors of WEBGL_blend_func_extended read `secondColor`.
 */
export function writeColor(
  key: ColorKey,
  blendRecord: Pointer,
  lowerRow: Pointer,
  upperRow: Pointer,
  color: readonly Vector[],
  mask: Int4,
  secondColor = color,
): void {
  if (key.colorMask === 0) return;
  const format = FORMATS[key.format];
  const stored = loadQuadTexels(format.bytes, lowerRow, upperRow);
  const constant = [0, 4, 8, 12].map((at) =>
    blendRecord
      .at(BLEND.constant + at)
      .loadSplat()
      .asFloat4(),
  );
  const secondary = secondColor.map((channel) => channel.asFloat4());
  const words = colorToTexels(
    format,
    color,
    key.blend === null ? null : { key: key.blend, stored, constant, secondary },
  );
  const writable = colorMaskBits(format, key.colorMask);
  const merged = words.map((word, i) => mask.select(Int4.of(writable[i]).selectBits(word, stored[i]), stored[i]));
  storeQuadTexels(format.bytes, lowerRow, upperRow, merged);
}
