// The pictures of the review page, as exact bytes. Rows count from the bottom, as in GL.
import type { Bitmap } from '../../html/bitmap.ts';
import { inflate } from '../../html/embedded-bytes.ts';
import type { Layer } from '../../html/scaling.ts';
import type { PictureKind } from '../report.ts';

export interface PackedPicture {
  label: string;
  width: number;
  height: number;
  /** In Base64, the pixel data of a PNG file from `encodePng`: 8-bit RGBA, each row with the filter Up. */
  deflated: string;
}

export interface PackedSet {
  kind: PictureKind;
  expected?: PackedPicture;
  actual?: PackedPicture;
  overlooked?: PackedPicture;
}

export interface Pixels extends Bitmap {
  label: string;
}

export type LabelledLayer = Layer & Pixels;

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
