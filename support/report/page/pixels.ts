// The pictures of the review page, as exact bytes. Rows count from the bottom, as in GL.
import type { PictureKind } from '../report.ts';

export interface PackedPicture {
  label: string;
  width: number;
  height: number;
  /** In Base64, the pixel data of a PNG file from `encodePng`: 8-bit RGBA, each row with the filter Up. */
  deflated: string;
}

export interface Point {
  x: number;
  y: number;
}

export interface PackedSet {
  kind: PictureKind;
  expected?: PackedPicture;
  actual?: PackedPicture;
  overlooked?: PackedPicture;
}

export interface Pixels extends Omit<PackedPicture, 'deflated'> {
  data: Uint8ClampedArray;
}

/** Undoes zlib and then Base64. */
export function inflate(deflated: string): Promise<ArrayBuffer> {
  const bytes = Uint8Array.from(atob(deflated), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
}

export async function unpack(picture: PackedPicture | undefined): Promise<Pixels | undefined> {
  if (picture === undefined) return undefined;
  const filtered = new Uint8Array(await inflate(picture.deflated));
  const rowBytes = picture.width * 4;
  const data = new Uint8ClampedArray(rowBytes * picture.height);
  const row = new Uint8Array(rowBytes);
  // The top row comes first. Each has a byte that names the filter, then its differences from the row above.
  for (let from = 1, to = data.length - rowBytes; to >= 0; from += rowBytes + 1, to -= rowBytes) {
    for (let at = 0; at < rowBytes; at++) row[at] += filtered[from + at];
    data.set(row, to);
  }
  return { ...picture, data };
}

/** Paints the picture upright. `opaque` shows the colour that lies under a low alpha. */
export function paint({ width, height, data }: Pixels, opaque: boolean): HTMLCanvasElement {
  const upright = new ImageData(width, height);
  for (let y = 0; y < height; y++) {
    upright.data.set(data.subarray(y * width * 4, (y + 1) * width * 4), (height - 1 - y) * width * 4);
  }
  if (opaque) for (let at = 3; at < data.length; at += 4) upright.data[at] = 255;
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')!.putImageData(upright, 0, 0);
  return canvas;
}
