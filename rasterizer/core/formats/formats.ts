// How the texels of each format lie in memory. Samplers, blending, clears and pixel transfers are driven by this table.

/** How the bits of a channel stand for a number. `float` has 32, 16, 11 or 10 bits; sRGB's alpha is plain `unorm`. */
export type Encoding = 'unorm' | 'snorm' | 'srgb' | 'float' | 'shared-exponent' | 'uint' | 'int';

/** A run of bits in a little-endian texel. It never crosses a 32-bit word. */
export interface Channel {
  readonly offset: number;
  readonly bits: number;
}

export interface PixelFormat {
  /** A unique name, which routine keys hold in place of the format. */
  readonly name: string;
  readonly bytes: number;
  readonly encoding: Encoding;
  /** Red, green, blue and alpha, as far as the format has them. A missing colour reads 0 and a missing alpha 1. */
  readonly channels: readonly Channel[];
  readonly depth?: Channel;
  readonly stencil?: Channel;
  /** Whether lookups decode sRGB by its true curve. The reference does for BC7, and otherwise approximates it. */
  readonly hasExactCurve?: boolean;
}

/** Channels side by side from bit 0. Three-channel texels are padded to a power of two. */
function color(name: string, encoding: Encoding, ...widths: number[]): PixelFormat {
  let offset = 0;
  const channels = widths.map((bits) => ({ offset: (offset += bits) - bits, bits }));
  let bytes = 1;
  while (bytes * 8 < offset) bytes *= 2;
  return { name, bytes, encoding, channels };
}

/** The R, RG, RGB and RGBA formats of one channel type. */
function family(suffix: string, encoding: Encoding, bits: number): PixelFormat[] {
  return [1, 2, 3, 4].map((count) =>
    color('RGBA'.slice(0, count) + suffix, encoding, ...Array<number>(count).fill(bits)),
  );
}

function depthStencil(name: string, bytes: number, depthBits: number, stencilOffset?: number): PixelFormat {
  return {
    name,
    bytes,
    encoding: depthBits === 32 ? 'float' : 'unorm',
    channels: [],
    depth: depthBits > 0 ? { offset: 0, bits: depthBits } : undefined,
    stencil: stencilOffset === undefined ? undefined : { offset: stencilOffset, bits: 8 },
  };
}

const TABLE: readonly PixelFormat[] = [
  ...family('8', 'unorm', 8),
  ...family('8_SNORM', 'snorm', 8),
  ...family('16', 'unorm', 16),
  ...family('16_SNORM', 'snorm', 16),
  ...family('16F', 'float', 16),
  ...family('32F', 'float', 32),
  ...[8, 16, 32].flatMap((bits) => [...family(`${bits}UI`, 'uint', bits), ...family(`${bits}I`, 'int', bits)]),
  color('SRGB8', 'srgb', 8, 8, 8),
  color('SRGB8_ALPHA8', 'srgb', 8, 8, 8, 8),
  { ...color('SRGB8_ALPHA8 of BC7', 'srgb', 8, 8, 8, 8), hasExactCurve: true },
  color('RGB565', 'unorm', 5, 6, 5),
  color('RGBA4', 'unorm', 4, 4, 4, 4),
  color('RGB5_A1', 'unorm', 5, 5, 5, 1),
  color('RGB10_A2', 'unorm', 10, 10, 10, 2),
  color('RGB10_A2UI', 'uint', 10, 10, 10, 2),
  color('R11F_G11F_B10F', 'float', 11, 11, 10),
  color('RGB9_E5', 'shared-exponent', 9, 9, 9),
  depthStencil('DEPTH_COMPONENT16', 2, 16),
  depthStencil('DEPTH_COMPONENT24', 4, 24),
  depthStencil('DEPTH_COMPONENT32F', 4, 32),
  depthStencil('DEPTH24_STENCIL8', 4, 24, 24),
  depthStencil('DEPTH32F_STENCIL8', 8, 32, 32),
  depthStencil('STENCIL_INDEX8', 1, 0, 0),
];

/** A depth and stencil format as a sampler sees it that reads the stencil: one channel of unsigned integers. */
function stencilViews({ name, bytes, depth, stencil }: PixelFormat): PixelFormat[] {
  return depth && stencil ? [{ name: `stencil of ${name}`, bytes, encoding: 'uint', channels: [stencil] }] : [];
}

/** The formats by the names of their sized internal formats in GL. */
export const FORMATS: Readonly<Record<string, PixelFormat>> = Object.fromEntries(
  [...TABLE, ...TABLE.flatMap(stencilViews)].map((format) => [format.name, format]),
);

/** The format that lookups read an image's texels in. */
export function sampledFormat(stored: PixelFormat, readsStencil = false): PixelFormat {
  return readsStencil ? FORMATS[`stencil of ${stored.name}`] : stored;
}

/** The format that reads an sRGB image's bytes as they are, as pixel transfers do. Any other is returned unchanged. */
export function withoutSrgb(format: PixelFormat): PixelFormat {
  if (format.encoding !== 'srgb') return format;
  return format.channels.length === 4 ? FORMATS.RGBA8 : FORMATS.RGB8;
}

export function isInteger({ encoding }: PixelFormat): boolean {
  return encoding === 'uint' || encoding === 'int';
}
