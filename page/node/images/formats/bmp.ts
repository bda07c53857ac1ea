// Windows's bitmaps, and its icons, which hold bitmaps or PNG files.
import { cutOff, damaged, hasText, type ParsedFile } from './format.ts';
import { parsePng } from './png.ts';
import { decodeWithSkia } from './skia-codec.ts';

const OLDEST_HEADER_BYTES = 12;
/** The methods that store every pixel: plain, and with masks. */
const UNCOMPRESSED = [0, 3];
const ICON = { header: 6, entry: 16 };

export function parseBmp(file: Buffer): ParsedFile {
  const isOldest = file.readUInt32LE(14) === OLDEST_HEADER_BYTES;
  const width = isOldest ? file.readUInt16LE(18) : file.readInt32LE(18);
  // A negative height means that the top row comes first.
  const height = isOldest ? file.readUInt16LE(20) : Math.abs(file.readInt32LE(22));
  if (isOldest || UNCOMPRESSED.includes(file.readUInt32LE(30))) {
    const rowBytes = 4 * Math.ceil((width * file.readUInt16LE(isOldest ? 24 : 28)) / 32);
    if (file.readUInt32LE(10) + height * rowBytes > file.length) throw cutOff(file);
  }
  return { width, height, decode: () => decodeWithSkia(file) };
}

/** Browsers show the largest picture, and of those the one with the most colours. */
export function parseIco(file: Buffer): ParsedFile {
  const entries = Array.from({ length: file.readUInt16LE(4) }, (_, index) =>
    file.subarray(ICON.header + ICON.entry * index),
  );
  // A side of 0 means 256.
  const area = (entry: Buffer): number => (entry.readUInt8(0) || 256) * (entry.readUInt8(1) || 256);
  const entry = entries.sort((a, b) => area(b) - area(a) || b.readUInt16LE(6) - a.readUInt16LE(6)).at(0);
  if (entry === undefined) throw damaged('it has no picture');
  const [length, start] = [entry.readUInt32LE(8), entry.readUInt32LE(12)];
  if (start + length > file.length) throw cutOff(file);
  const picture = file.subarray(start, start + length);
  if (hasText(picture, 0, '\x89PNG')) return parsePng(picture);
  const alone = Buffer.concat([Buffer.of(0, 0, 1, 0, 1, 0), entry.subarray(0, ICON.entry), picture]);
  alone.writeUInt32LE(ICON.header + ICON.entry, ICON.header + 12);
  // The height counts the rows of the mask too.
  return { width: picture.readInt32LE(4), height: picture.readInt32LE(8) >> 1, decode: () => decodeWithSkia(alone) };
}
