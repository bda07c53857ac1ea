// How texels cross between an implementation and the checker: out of it as bytes of a colour, and back in as an upload.
import { bytesOf } from '../../../scene/recording/values.ts';
import { fromSrgb } from '../outcome/rounding.ts';
import { type Format, isInteger } from '../script/formats.ts';
import { fromHalf } from '../shader/bits.ts';

/** As a lookup gives them: one number for a texel of depth, and four for any other. */
export type Texels = Float32Array | Int32Array | Uint32Array;

/** A texel is one word of four bytes, two words of two half floats, or a word for each channel. */
export type Packing = 'bytes' | 'halves' | 'words';

export const channelsOf = ({ kind }: Format): number => (kind === 'depth' ? 1 : 4);

export function packingOf({ kind, bits }: Format, webgl2: boolean): Packing {
  if (kind === 'srgb' || (kind === 'unorm' && bits[0] <= 8)) return 'bytes';
  return kind === 'float' && bits[0] <= 10 && webgl2 ? 'halves' : 'words';
}

export const wordsOf = (format: Format, packing: Packing): number =>
  ({ bytes: 1, halves: 2, words: channelsOf(format) })[packing];

export const arrayFor = ({ kind }: Format): typeof Float32Array | typeof Int32Array | typeof Uint32Array =>
  kind === 'int' ? Int32Array : kind === 'uint' ? Uint32Array : Float32Array;

const tableOf = (length: number, valueOf: (code: number) => number): Float32Array =>
  Float32Array.from({ length }, (_, code) => valueOf(code));

const [FRACTIONS, DECODED, HALVES] = [
  tableOf(256, (byte) => byte / 255),
  tableOf(256, (byte) => fromSrgb(byte / 255)),
  tableOf(2 ** 16, fromHalf),
];

/** `planes` has each word of every texel. Returns the words texel by texel. */
export function interleaved(planes: Uint8Array[]): Uint32Array {
  const sources = planes.map((bytes) => new Uint32Array(new Uint8Array(bytes).buffer));
  if (sources.length === 1) return sources[0];
  const words = new Uint32Array(sources.length * sources[0].length);
  sources.forEach((source, word) => {
    for (let texel = 0; texel < source.length; texel++) words[texel * sources.length + word] = source[texel];
  });
  return words;
}

export function unpacked(words: Uint32Array, format: Format, packing: Packing): Texels {
  if (packing === 'words') return new (arrayFor(format))(words.buffer as ArrayBuffer);
  const codes = packing === 'bytes' ? bytesOf(words) : new Uint16Array(words.buffer);
  const [colors, alphas] =
    packing === 'halves' ? [HALVES, HALVES] : [format.kind === 'srgb' ? DECODED : FRACTIONS, FRACTIONS];
  const texels = new Float32Array(codes.length);
  for (let at = 0; at < codes.length; at++) texels[at] = (at & 3) === 3 ? alphas[codes[at]] : colors[codes[at]];
  return texels;
}

const LAYOUTS = ['RED', 'RG', 'RGB', 'RGBA'];

/** The format, the type and the data of an upload that gives a texture these texels. Nothing where there is none. */
export function uploadOf(
  words: Uint32Array,
  format: Format,
  webgl2: boolean,
): [string, string, ArrayBufferView] | undefined {
  const { kind, bits, name } = format;
  if (kind === 'depth') {
    // An upload would replace the stencil values too, and WebGL 1 has none for depths.
    if (!webgl2 || name.includes('STENCIL')) return undefined;
    const depths = new Float32Array(words.buffer);
    if (name.endsWith('F')) return ['DEPTH_COMPONENT', 'FLOAT', depths];
    return [
      'DEPTH_COMPONENT',
      'UNSIGNED_INT',
      new Uint32Array(depths.length).map((_, at) => Math.round(depths[at] * (2 ** 32 - 1))),
    ];
  }
  const packing = packingOf(format, webgl2);
  const isPlain =
    /^RGBA?(8|32F)$/.test(name) || (webgl2 && /^S?R/.test(name) && (packing !== 'words' || kind === 'float'));
  if (!isPlain || isInteger(format)) return undefined;
  const [type, channels] = {
    bytes: ['UNSIGNED_BYTE', bytesOf(words)] as const,
    halves: ['HALF_FLOAT', new Uint16Array(words.buffer)] as const,
    words: ['FLOAT', new Float32Array(words.buffer)] as const,
  }[packing];
  return [
    LAYOUTS[bits.length - 1],
    type,
    bits.length === 4 ? channels : channels.filter((_: number, at: number) => at % 4 < bits.length),
  ];
}
