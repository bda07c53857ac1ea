// The picture that every tool passes around.

/** RGBA, one byte a channel, in the order of `readPixels`: the first row is the bottom one. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

export const BYTES_PER_PIXEL = 4;

export const isSameSize = (a: Image, b: Image): boolean => a.width === b.width && a.height === b.height;

/** The same rows in the opposite order. GL counts rows from the bottom, and picture files from the top. */
export function flipRows({ width, height, data }: Image): Uint8Array {
  const rowBytes = width * BYTES_PER_PIXEL;
  const flipped = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++) {
    flipped.set(data.subarray(y * rowBytes, (y + 1) * rowBytes), (height - 1 - y) * rowBytes);
  }
  return flipped;
}

/** Whether all pixels have one colour. */
export const isBlank = (rgba: Image['data']): boolean => rgba.every((byte, at) => byte === rgba[at % 4]);
