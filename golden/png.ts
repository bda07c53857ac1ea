// Images to and from upright PNG files.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { PNG } from 'pngjs';
import { flipRows, type Image } from './image.ts';

/** pngjs allocates whatever a header claims, so a file of 70 bytes could cost gigabytes. This many cost 256 MiB. */
const MAX_PIXELS = 8192 * 8192;

/** The signature, then the length and name of the IHDR chunk, which always comes first (PNG, sections 5.2 and 11.2). */
const PREAMBLE = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');
/** Byte offsets in the file. */
const HEADER = { width: 16, height: 20, bitDepth: 24, end: 33 };

/** What else turns up under a name that ends in `.png`, by its first bytes. */
const IMPOSTORS = [
  { start: '\xff\xd8\xff', cause: 'it is a JPEG, whose pixels are not exact. Save the original as a PNG' },
  { start: 'version https://git-lfs', cause: 'it is a Git LFS pointer. Run "git lfs pull" to fetch the picture' },
];

/** An 8-bit level `v` is saved in 16 bits as `v * 257`. */
const WIDE_LEVEL = 257;

export function encodePng(image: Image): Buffer {
  const png = new PNG();
  png.width = image.width;
  png.height = image.height;
  png.data = Buffer.from(flipRows(image).buffer);
  return PNG.sync.write(png);
}

/** `name` says in an error which picture is meant. */
export function decodePng(file: Buffer, name: string): Image {
  try {
    checkHeader(file);
    const { width, height, data } = parse(file);
    return { width, height, data: flipRows({ width, height, data: toBytes(data) }) };
  } catch (cause) {
    throw new Error(`Cannot read ${name}: ${(cause as Error).message}.`, { cause });
  }
}

export async function readPng(path: string): Promise<Image> {
  return decodePng(await readFile(path), path);
}

/** Makes the folder too. */
export async function writePng(path: string, image: Image): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, encodePng(image));
}

function checkHeader(file: Buffer): void {
  const start = file.subarray(0, PREAMBLE.length);
  if (!start.equals(PREAMBLE.subarray(0, start.length))) {
    const text = file.toString('latin1', 0, HEADER.end);
    throw new Error(IMPOSTORS.find((impostor) => text.startsWith(impostor.start))?.cause ?? 'it is not a PNG');
  }
  if (file.length < HEADER.end) throw new Error(`it is cut off after ${file.length} bytes`);
  const width = file.readUInt32BE(HEADER.width);
  const height = file.readUInt32BE(HEADER.height);
  if (width * height === 0 || width * height > MAX_PIXELS) {
    throw new Error(`its header says ${width}x${height}, and a picture must have 1 to ${MAX_PIXELS} pixels`);
  }
}

function parse(file: Buffer): { width: number; height: number; data: Uint8Array | Uint16Array } {
  try {
    return PNG.sync.read(file, { skipRescale: file[HEADER.bitDepth] === 16 });
  } catch (cause) {
    throw new Error(`it is cut off or damaged (${(cause as Error).message})`, { cause });
  }
}

/** Rounding true 16-bit levels would hide differences, so they are refused. */
function toBytes(levels: Uint8Array | Uint16Array): Uint8Array {
  if (!(levels instanceof Uint16Array)) return levels;
  if (levels.some((level) => level % WIDE_LEVEL !== 0)) {
    throw new Error('it has 16-bit levels that 8 bits cannot hold. Save it with 8 bits a channel');
  }
  return Uint8Array.from(levels, (level) => level / WIDE_LEVEL);
}
