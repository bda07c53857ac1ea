// GIF. Of an animation, this is the first frame.
import { cutOff, damaged, type ParsedFile } from './format.ts';
import { decodeWithSkia } from './skia-codec.ts';

const BLOCK = { extension: 0x21, frame: 0x2c };

const colorTableBytes = (flags: number): number => (flags < 0x80 ? 0 : 3 * 2 ** (1 + (flags & 7)));

/** Data is stored in pieces that start with their length, up to an empty one. */
function endOfPieces(file: Buffer, start: number): number {
  for (let at = start; at < file.length; at += 1 + file[at]) if (file[at] === 0) return at + 1;
  throw cutOff(file);
}

export function parseGif(file: Buffer): ParsedFile {
  let at = 13 + colorTableBytes(file.readUInt8(10));
  while (file.readUInt8(at) === BLOCK.extension) at = endOfPieces(file, at + 2);
  if (file[at] !== BLOCK.frame) throw damaged('it has no frame');
  const [left, top, width, height] = [1, 3, 5, 7].map((offset) => file.readUInt16LE(at + offset));
  endOfPieces(file, at + 11 + colorTableBytes(file.readUInt8(at + 9)));
  // Browsers enlarge a screen that is too small for the first frame.
  return {
    width: Math.max(file.readUInt16LE(6), left + width),
    height: Math.max(file.readUInt16LE(8), top + height),
    decode: () => decodeWithSkia(file),
  };
}
