// WebP, read as chunks (RFC 9649). Of an animation, this is the first frame.
import type { Bitmap } from '../../../images/bitmap.ts';
import { crop } from '../../../images/crop.ts';
import { colorSpaceOfProfile, convertColors, withAlpha } from './color.ts';
import { cutOff, damaged, type ParsedFile, type Size } from './format.ts';
import { isSrgbProfile } from './icc.ts';
import { decodeWithSkia } from './skia-codec.ts';

type Chunks = Map<string, Buffer>;

const FILE_HEADER_BYTES = 12;
const FRAME_HEADER_BYTES = 16;
/** The same bit in the first byte of VP8X, and in the fifth of VP8L. */
const HAS_ALPHA = 0x10;

/** The first of each type. */
function chunksIn(bytes: Buffer): Chunks {
  const chunks: Chunks = new Map();
  for (let at = 0; at + 8 <= bytes.length;) {
    const [type, length] = [bytes.toString('latin1', at, at + 4), bytes.readUInt32LE(at + 4)];
    if (at + 8 + length > bytes.length) throw damaged('a chunk runs past its end');
    if (!chunks.has(type)) chunks.set(type, bytes.subarray(at + 8, at + 8 + length));
    at += 8 + length + (length % 2);
  }
  return chunks;
}

function chunkOf(type: string, ...parts: Buffer[]): Buffer {
  const data = Buffer.concat(parts);
  const header = Buffer.from(`${type}size`);
  header.writeUInt32LE(data.length, 4);
  return Buffer.concat([header, data, Buffer.alloc(data.length % 2)]);
}

const decodeChunks = (...chunks: Buffer[]): Bitmap => decodeWithSkia(chunkOf('RIFF', Buffer.from('WEBP'), ...chunks));

function sizeOfFrame(frame: Chunks): Size {
  const [lossy, lossless] = [frame.get('VP8 '), frame.get('VP8L')];
  if (lossy !== undefined) return { width: lossy.readUInt16LE(6) & 0x3fff, height: lossy.readUInt16LE(8) & 0x3fff };
  if (lossless === undefined) throw damaged('it has no frame');
  const bits = lossless.readUInt32LE(1);
  return { width: 1 + (bits & 0x3fff), height: 1 + ((bits >> 14) & 0x3fff) };
}

/** Skia premultiplies unless it takes a frame for opaque. So the colours are decoded as such, apart from the alpha. */
function decodeFrame(frame: Chunks): Bitmap {
  const [lossy, lossless, alpha] = [frame.get('VP8 '), frame.get('VP8L'), frame.get('ALPH')];
  if (lossy !== undefined) {
    const colors = decodeChunks(chunkOf('VP8 ', lossy));
    if (alpha === undefined) return colors;
    const header = Buffer.alloc(10);
    header[0] = HAS_ALPHA;
    header.writeUIntLE(colors.width - 1, 4, 3);
    header.writeUIntLE(colors.height - 1, 7, 3);
    return withAlpha(colors, decodeChunks(chunkOf('VP8X', header), chunkOf('ALPH', alpha), chunkOf('VP8 ', lossy)));
  }
  const opaque = Buffer.from(lossless!);
  opaque[4] &= ~HAS_ALPHA;
  const colors = decodeChunks(chunkOf('VP8L', opaque));
  return opaque[4] === lossless![4] ? colors : withAlpha(colors, decodeChunks(chunkOf('VP8L', lossless!)));
}

export function parseWebp(file: Buffer): ParsedFile {
  const end = 8 + file.readUInt32LE(4);
  if (end > file.length) throw cutOff(file);
  const chunks = chunksIn(file.subarray(FILE_HEADER_BYTES, end));
  const [header, animated, profile] = [chunks.get('VP8X'), chunks.get('ANMF'), chunks.get('ICCP')];
  const frame = animated === undefined ? chunks : chunksIn(animated.subarray(FRAME_HEADER_BYTES));
  const [left, top] = [0, 3].map((at) => 2 * (animated?.readUIntLE(at, 3) ?? 0));
  const inner = sizeOfFrame(frame);
  const size =
    header === undefined ? inner : { width: 1 + header.readUIntLE(4, 3), height: 1 + header.readUIntLE(7, 3) };
  if (left + inner.width > size.width || top + inner.height > size.height) throw damaged('its frame does not fit');
  return {
    ...size,
    decode(target) {
      const bitmap = crop(decodeFrame(frame), { x: -left, y: -top, ...size });
      const changesColors = target !== undefined && profile !== undefined && !isSrgbProfile(profile);
      return changesColors ? convertColors(bitmap, colorSpaceOfProfile(profile), target) : bitmap;
    },
  };
}
