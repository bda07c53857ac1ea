// Decodes the kind of PNG that large textures are: RGB or RGBA, 8 bits a level, not interlaced. pngjs, which reads
// every kind, is several times slower.
import { HEADER, inflatePixels, sizeInHeader } from '../../../../support/image/png-structure.ts';
import type { Bitmap } from '../../../images/bitmap.ts';
import { damaged } from './format.ts';

/** By colour type. */
const CHANNELS: Record<number, number | undefined> = { 2: 3, 6: 4 };
const FILTER = { none: 0, sub: 1, up: 2, average: 3, paeth: 4 };

/** Undefined for another kind. The file must have no transparent colour. */
export function decodeTrueColor(file: Buffer): Bitmap | undefined {
  const channels = CHANNELS[file[HEADER.colorType]];
  if (channels === undefined || file[HEADER.bitDepth] !== 8 || file[HEADER.interlace] !== 0) return undefined;
  const { width, height } = sizeInHeader(file);
  const filtered = inflatePixels(file);
  const data = new Uint8Array(4 * width * height).fill(255);
  const rowBytes = channels * width;
  // Each has a pixel of zeros before its first one.
  let [row, above] = [new Uint8Array(channels + rowBytes), new Uint8Array(channels + rowBytes)];
  for (let y = 0, at = 0; y < height; y++, at += 1 + rowBytes) {
    row.set(filtered.subarray(at + 1, at + 1 + rowBytes), channels);
    unfilter(filtered[at], row, above, channels);
    if (channels === 4) data.set(row.subarray(4), y * rowBytes);
    else copyColors(row, data, 4 * y * width);
    [row, above] = [above, row];
  }
  return { width, height, data, premultiplied: false };
}

function copyColors(row: Uint8Array, data: Uint8Array, start: number): void {
  for (let from = 3, to = start; from < row.length; from += 3, to += 4) {
    data[to] = row[from];
    data[to + 1] = row[from + 1];
    data[to + 2] = row[from + 2];
  }
}

/** Each byte is stored less a prediction from its neighbours (PNG, "Filtering"). */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  const end = row.length;
  if (filter === FILTER.sub) for (let x = step; x < end; x++) row[x] += row[x - step];
  else if (filter === FILTER.up) for (let x = step; x < end; x++) row[x] += above[x];
  else if (filter === FILTER.average) for (let x = step; x < end; x++) row[x] += (row[x - step] + above[x]) >> 1;
  else if (filter === FILTER.paeth)
    for (let x = step; x < end; x++) row[x] += paeth(row[x - step], above[x], above[x - step]);
  else if (filter !== FILTER.none) throw damaged(`a row has the unknown filter ${filter}`);
}

/** The neighbour that is nearest to `left + up - corner`. */
function paeth(left: number, up: number, corner: number): number {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}
