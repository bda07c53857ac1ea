// Decodes S3TC's blocks of 4x4 texels. The specification leaves the rounding of the colours between a block's two ends
// open; this is llvmpipe's, which weighs in 256ths.

export type BlockKind = 'dxt1' | 'dxt1-alpha' | 'dxt3' | 'dxt5';

export const BLOCK_SIDE = 4;

/** A third, in 256ths. */
const THIRD = 85;

export function blockBytes(kind: BlockKind): number {
  return kind === 'dxt3' || kind === 'dxt5' ? 16 : 8;
}

function between(first: number, second: number, weight: number): number {
  return first + (((second - first) * weight) >> 8);
}

/** Four RGBA colours. */
const palette = new Uint8Array(16);

function setEnd(at: number, rgb565: number): void {
  const [red, green, blue] = [rgb565 >> 11, (rgb565 >> 5) & 63, rgb565 & 31];
  palette[at] = (red << 3) | (red >> 2);
  palette[at + 1] = (green << 2) | (green >> 4);
  palette[at + 2] = (blue << 3) | (blue >> 2);
}

/** In DXT1, ends in rising order mean one colour between them, and transparent black. */
function fillPalette(data: Uint8Array, at: number, isDxt1: boolean): void {
  const first = data[at] | (data[at + 1] << 8);
  const second = data[at + 2] | (data[at + 3] << 8);
  const hasFourColors = !isDxt1 || first > second;
  palette.fill(255);
  setEnd(0, first);
  setEnd(4, second);
  for (let channel = 0; channel < 3; channel++) {
    const [start, end] = [palette[channel], palette[4 + channel]];
    palette[8 + channel] = hasFourColors ? between(start, end, THIRD) : (start + end + 1) >> 1;
    palette[12 + channel] = between(start, end, 2 * THIRD);
  }
  if (!hasFourColors) palette.fill(0, 12);
}

function dxt5Alpha(data: Uint8Array, at: number, texel: number): number {
  const [first, second] = [data[at], data[at + 1]];
  const byte = at + 2 + ((3 * texel) >> 3);
  const code = ((data[byte] | (data[byte + 1] << 8)) >> ((3 * texel) & 7)) & 7;
  if (code < 2) return data[at + code];
  if (first <= second && code > 5) return code === 6 ? 0 : 255;
  const step = Math.floor((255 * 64) / (first > second ? 7 : 5));
  return between(first, second, (step * (code - 1)) >> 6);
}

/** Decodes rows of blocks to RGBA8 texels. */
export function decodeS3tc(kind: BlockKind, data: Uint8Array, columns: number, rows: number): Uint8Array {
  const size = blockBytes(kind);
  const texels = new Uint8Array(columns * rows * BLOCK_SIDE * BLOCK_SIDE * 4);
  for (let block = 0; block < columns * rows; block++) {
    const start = block * size;
    const colors = start + size - 8;
    fillPalette(data, colors, size === 8);
    for (let texel = 0; texel < 16; texel++) {
      const x = (block % columns) * BLOCK_SIDE + (texel & 3);
      const y = Math.floor(block / columns) * BLOCK_SIDE + (texel >> 2);
      const to = 4 * (y * columns * BLOCK_SIDE + x);
      const code = (data[colors + 4 + (texel >> 2)] >> (2 * (texel & 3))) & 3;
      for (let channel = 0; channel < 4; channel++) texels[to + channel] = palette[4 * code + channel];
      if (kind === 'dxt3') texels[to + 3] = 17 * ((data[start + (texel >> 1)] >> (4 * (texel & 1))) & 15);
      else if (kind === 'dxt5') texels[to + 3] = dxt5Alpha(data, start, texel);
    }
  }
  return texels;
}
