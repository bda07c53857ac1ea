// Images to and from upright PNG files.
import { readFile } from 'node:fs/promises';
import { constants } from 'node:zlib';
import { PNG } from 'pngjs';
import { writeWholeFile } from '../files/write-file.ts';
import { BYTES_PER_PIXEL, flipRows, type Image } from './image.ts';
import { checkStructure } from './png-structure.ts';

/** An 8-bit level `v` is saved in 16 bits as `v * 257`. */
const WIDE_LEVEL = 257;

/** pngjs's settings. The review page's script reads only the quick kind, where a row is stored less the one above. */
const ENCODINGS = {
  quick: { filterType: 2 },
  small: { deflateStrategy: constants.Z_DEFAULT_STRATEGY, deflateLevel: 6 },
};

export function encodePng(image: Image, encoding: keyof typeof ENCODINGS = 'quick'): Buffer {
  const png = new PNG();
  png.width = image.width;
  png.height = image.height;
  png.data = Buffer.from(flipRows(image).buffer);
  // pngjs fills its defaults into the object that it is given.
  return PNG.sync.write(png, { ...ENCODINGS[encoding] });
}

/** `name` says in an error which picture is meant. */
export function decodePng(file: Buffer, name: string): Image {
  try {
    const { width, height, data } = readLevels(file);
    return { width, height, data: flipRows({ width, height, data: toBytes(data) }) };
  } catch (cause) {
    throw new Error(`Cannot read ${name}: ${(cause as Error).message}.`, { cause });
  }
}

export async function readPng(path: string): Promise<Image> {
  return decodePng(await readFile(path), path);
}

export function writePng(path: string, image: Image): void {
  writeWholeFile(path, encodePng(image));
}

/** RGBA, top row first, in 16 bits if the file has them. An error is a clause, such as "it is not a PNG". */
export function readLevels(file: Buffer): { width: number; height: number; data: Uint8Array | Uint16Array } {
  const { bitDepth, essentials } = checkStructure(file);
  try {
    const png = PNG.sync.read(essentials, { skipRescale: bitDepth === 16 });
    restoreKeyedColor(png, bitDepth);
    return png;
  } catch (cause) {
    throw new Error(`it is damaged (${(cause as Error).message})`, { cause });
  }
}

/** A tRNS chunk may name one colour as transparent. pngjs then zeroes that colour too, and here it counts. */
function restoreKeyedColor({ data, transColor }: PNG & { transColor?: number[] }, bitDepth: number): void {
  if (transColor === undefined) return;
  const scale = bitDepth < 8 ? 255 / (2 ** bitDepth - 1) : 1;
  const rgb = [0, 1, 2].map((channel) => (transColor[channel] ?? transColor[0]) * scale);
  for (let at = 0; at < data.length; at += BYTES_PER_PIXEL) if (data[at + 3] === 0) data.set(rgb, at);
}

/** Rounding true 16-bit levels would hide differences, so they are refused. */
function toBytes(levels: Uint8Array | Uint16Array): Uint8Array {
  if (!(levels instanceof Uint16Array)) return levels;
  if (levels.some((level) => level % WIDE_LEVEL !== 0)) {
    throw new Error('it has 16-bit levels that 8 bits cannot hold. Save it with 8 bits a channel');
  }
  return Uint8Array.from(levels, (level) => level / WIDE_LEVEL);
}
