// The data that a draw reads from its buffers and textures, as rows of bytes: one for each index, vertex or line of texels.
import type { DrawDescription, VertexAttribute } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import { readTexel } from '../../core/formats/texels.ts';
import type { Image } from '../../core/layouts/resources.ts';
import { decodeFloat } from '../../core/numbers/small-floats.ts';
import type { Contents } from './contents.ts';

export interface Rows {
  readonly contents: Contents;
  /** In bytes. */
  readonly start: number;
  readonly stride: number;
  readonly length: number;
  readonly count: number;
  /** Names the item that has a byte of a row, and gives its value. */
  describe(row: number, bytes: Uint8Array, byte: number): { place: string; value: number[] };
}

type Reader = readonly [bytes: number, read: (view: DataView, at: number) => number];

/** Any other type packs a whole attribute into one word. */
const READERS: Record<number, Reader | undefined> = {
  [GL.BYTE]: [1, (view, at) => view.getInt8(at)],
  [GL.UNSIGNED_BYTE]: [1, (view, at) => view.getUint8(at)],
  [GL.SHORT]: [2, (view, at) => view.getInt16(at, true)],
  [GL.UNSIGNED_SHORT]: [2, (view, at) => view.getUint16(at, true)],
  [GL.INT]: [4, (view, at) => view.getInt32(at, true)],
  [GL.UNSIGNED_INT]: [4, (view, at) => view.getUint32(at, true)],
  [GL.HALF_FLOAT]: [2, (view, at) => decodeFloat(view.getUint16(at, true), 16)],
  [GL.FLOAT]: [4, (view, at) => view.getFloat32(at, true)],
};

const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView => new DataView(buffer, byteOffset, length);

function bytesOf({ contents, start, stride, length, count }: Rows): Uint8Array | null {
  return contents.bytes(start, start + Math.max((count - 1) * stride + length, 0));
}

/** Those of the vertices or instances from `first` to `last`. */
export function attributeRows(contents: Contents, attribute: VertexAttribute, [first, last]: readonly number[]): Rows {
  const { type, offset, stride, divisor } = attribute;
  const [[bytes, read], size] = READERS[type] ? [READERS[type], attribute.size] : [READERS[GL.UNSIGNED_INT]!, 1];
  const describe: Rows['describe'] = (row, data) => ({
    place: `${divisor === 0 ? 'vertex' : 'element'} ${first + row}`,
    value: Array.from({ length: size }, (_, at) => read(viewOf(data), at * bytes)),
  });
  return { contents, start: offset + first * stride, stride, length: size * bytes, count: last - first + 1, describe };
}

export function indexRows(contents: Contents, { indices, count }: DrawDescription): Rows {
  const [bytes, read] = READERS[indices!.type]!;
  const describe: Rows['describe'] = (_, data, byte) => ({
    place: `index ${Math.floor(byte / bytes)}`,
    value: [read(viewOf(data), byte - (byte % bytes))],
  });
  return { contents, start: indices!.offset, stride: 0, length: count * bytes, count: 1, describe };
}

/** The lowest and the highest index, restarts left out. Null if they are not known. */
export function indexBounds(rows: Rows, { indices }: DrawDescription): number[] | null {
  const data = bytesOf(rows);
  if (data === null) return null;
  const [[bytes, read], view] = [READERS[indices!.type]!, viewOf(data)];
  const restart = indices!.restart ? -1 >>> (32 - 8 * bytes) : -1;
  let [lowest, highest] = [Infinity, -1];
  for (let at = 0; at < data.length; at += bytes) {
    const index = read(view, at);
    if (index !== restart) [lowest, highest] = [Math.min(lowest, index), Math.max(highest, index)];
  }
  return [Math.min(lowest, highest + 1), highest];
}

/** One `Rows` for each layer. `where` tells the image from the texture's others. */
export function imageRows(contents: Contents, image: Image, where: string): Rows[] {
  const { format, width, height, depth, rowPitch, slicePitch } = image;
  return Array.from({ length: depth }, (_, layer) => {
    const describe: Rows['describe'] = (y, data, byte) => {
      const x = Math.floor(byte / format.bytes);
      const value = readTexel(format, data, x * format.bytes).slice(0, Math.max(format.channels.length, 1));
      return { place: `texel ${x},${y}${depth > 1 ? `,${layer}` : ''}${where}`, value };
    };
    return {
      contents,
      start: layer * slicePitch,
      stride: rowPitch,
      length: width * format.bytes,
      count: height,
      describe,
    };
  });
}

/** FNV-1a on words, with a shift that brings high bits down. It only tells data apart. Null if they are not known. */
export function hashOf(rows: Rows): number | null {
  const bytes = bytesOf(rows);
  if (bytes === null) return null;
  const { stride, length, count } = rows;
  const view = viewOf(bytes);
  let hash = 0x811c9dc5 | 0;
  for (let row = 0; row < count; row++) {
    for (let at = row * stride, end = at + length; at < end;) {
      const isWord = at + 4 <= end;
      hash = Math.imul(hash ^ (isWord ? view.getInt32(at, true) : bytes[at]), 0x01000193);
      hash ^= hash >>> 15;
      at += isWord ? 4 : 1;
    }
  }
  return hash;
}

export interface DataDifference {
  /** Such as `vertex 12` or `texel 3,4`. */
  place: string;
  before: number[];
  after: number[];
}

/** Undefined if they have different shapes, or are equal. */
export function firstDifference(before: readonly Rows[], after: readonly Rows[]): DataDifference | undefined {
  for (const [at, a] of before.entries()) {
    const b = after.at(at);
    const both = [a, b].map((rows) => rows && bytesOf(rows));
    if (b?.length !== a.length || b.count !== a.count || !both[0] || !both[1]) return undefined;
    for (let row = 0; row < a.count; row++) {
      const [old, now] = [a, b].map(({ stride }, side) => both[side]!.subarray(row * stride, row * stride + a.length));
      const byte = old.findIndex((value, i) => value !== now[i]);
      if (byte < 0) continue;
      const { place, value } = b.describe(row, now, byte);
      return { place, before: a.describe(row, old, byte).value, after: value };
    }
  }
  return undefined;
}
