// Vertex fetch: reads one attribute for four vertices (OpenGL ES 3.0, section 2.9).
import type { Int4, Pointer, Vector } from '../../compiler/wasm/index.ts';
import type { VertexAttribute } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import { type HeapViews, layout } from '../../core/layouts/layout.ts';
import { type ChannelEncoding, decodeChannels, loadWords } from '../common/channels.ts';

interface AttributeType {
  readonly kind: 'signed' | 'unsigned' | 'float';
  /** Of x, y, z and w, in bits. */
  readonly widths: readonly number[];
}

const ATTRIBUTE_TYPES: Readonly<Record<number, AttributeType>> = {
  [GL.BYTE]: { kind: 'signed', widths: [8, 8, 8, 8] },
  [GL.UNSIGNED_BYTE]: { kind: 'unsigned', widths: [8, 8, 8, 8] },
  [GL.SHORT]: { kind: 'signed', widths: [16, 16, 16, 16] },
  [GL.UNSIGNED_SHORT]: { kind: 'unsigned', widths: [16, 16, 16, 16] },
  [GL.INT]: { kind: 'signed', widths: [32, 32, 32, 32] },
  [GL.UNSIGNED_INT]: { kind: 'unsigned', widths: [32, 32, 32, 32] },
  [GL.HALF_FLOAT]: { kind: 'float', widths: [16, 16, 16, 16] },
  [GL.FLOAT]: { kind: 'float', widths: [32, 32, 32, 32] },
  [GL.INT_2_10_10_10_REV]: { kind: 'signed', widths: [10, 10, 10, 2] },
  [GL.UNSIGNED_INT_2_10_10_10_REV]: { kind: 'unsigned', widths: [10, 10, 10, 2] },
};

/** What picks an array's element: the vertex, the instance, or the instance divided by a divisor above 1. */
const RATES = ['vertex', 'instance', 'divided'] as const;
type Rate = (typeof RATES)[number];

export type FetchKey =
  | { readonly rate: 'constant' }
  | { readonly rate: Rate; readonly type: number; readonly size: number; readonly encoding: ChannelEncoding };

const CONSTANT: FetchKey = { rate: 'constant' };

function encodingOf({ type, integer, normalized }: VertexAttribute): ChannelEncoding {
  const { kind } = ATTRIBUTE_TYPES[type];
  if (kind === 'float') return 'float';
  if (kind === 'signed') return integer ? 'int' : normalized ? 'snorm' : 'sscaled';
  return integer ? 'uint' : normalized ? 'unorm' : 'uscaled';
}

/** Equal keys are one object, which is quick to compare. */
const keys = new Map<number, FetchKey>();

export function fetchKey(attribute: VertexAttribute): FetchKey {
  const { buffer, divisor, type, size, integer, normalized } = attribute;
  if (buffer === null) return CONSTANT;
  const rate = divisor === 0 ? 0 : divisor === 1 ? 1 : 2;
  const code = (type << 7) | (size << 4) | (rate << 2) | (integer ? 2 : 0) | (normalized ? 1 : 0);
  let key = keys.get(code);
  if (key === undefined) keys.set(code, (key = { rate: RATES[rate], type, size, encoding: encodingOf(attribute) }));
  return key;
}

/** One attribute's source. `start` is the address of element 0. */
export const STREAM = layout({ constant: 16, start: 4, stride: 4, divisor: 4 });

export function writeStream({ i32 }: HeapViews, address: number, attribute: VertexAttribute): void {
  if (attribute.buffer === null) {
    i32.set(attribute.constant, (address + STREAM.constant) >> 2);
    return;
  }
  i32[(address + STREAM.start) >> 2] = attribute.buffer.address + attribute.offset;
  i32[(address + STREAM.stride) >> 2] = attribute.stride;
  i32[(address + STREAM.divisor) >> 2] = attribute.divisor;
}

function elementIndices(rate: Rate, stream: Pointer, vertexIds: Int4, instanceIds: Int4): Int4 {
  if (rate === 'vertex') return vertexIds;
  if (rate === 'instance') return instanceIds;
  // Wasm divides no vectors of integers.
  const divisor = stream.at(STREAM.divisor).loadInt();
  return [0, 1, 2, 3].reduce(
    (indices, lane) => indices.withLane(lane, instanceIds.lane(lane).divUnsigned(divisor)),
    instanceIds,
  );
}

/** The attribute's four components. Every lane must name a vertex and an instance that lie inside the buffer. */
export function fetchAttribute(key: FetchKey, stream: Pointer, vertexIds: Int4, instanceIds: Int4): Vector[] {
  if (key.rate === 'constant') return [0, 4, 8, 12].map((offset) => stream.at(STREAM.constant + offset).loadSplat());
  const offsets = elementIndices(key.rate, stream, vertexIds, instanceIds).mul(stream.at(STREAM.stride).loadSplat());
  const addresses = offsets.add(stream.at(STREAM.start).loadSplat());

  let end = 0;
  const widths = ATTRIBUTE_TYPES[key.type].widths.slice(0, key.size);
  const channels = widths.map((bits) => ({ offset: (end += bits) - bits, bits }));
  return decodeChannels(loadWords(addresses, end / 8), channels, key.encoding);
}
