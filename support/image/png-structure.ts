// A PNG file as chunks. It checks what pngjs takes on trust: that a file is whole, of a sane size, and has as much data
// as its header says.
import { crc32, inflateSync } from 'node:zlib';

/** pngjs allocates whatever a header claims, so a file of 70 bytes could cost gigabytes. This many cost 256 MiB. */
export const MAX_PIXELS = 8192 * 8192;

export const PNG_SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
/** The signature, then the length and name of the IHDR chunk, which always comes first (PNG, "PNG signature" and "IHDR"). */
const PREAMBLE = Buffer.concat([PNG_SIGNATURE, Buffer.from('\0\0\0\rIHDR')]);
/** Byte offsets in the file. */
export const HEADER = { width: 16, height: 20, bitDepth: 24, colorType: 25, interlace: 28, end: 33 };
/** Byte offsets in a chunk, which starts with the length of its data and ends with a checksum. */
const CHUNK = { type: 4, data: 8 };
const CHECKSUM_BYTES = 4;

/** By colour type: grey, RGB, palette, grey with alpha, RGBA. */
const SAMPLES_PER_PIXEL: Record<number, number | undefined> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
const BIT_DEPTHS = [1, 2, 4, 8, 16];

/** Each pass's first column and row, and its steps across and down (PNG, "Interlace methods"). */
const WHOLE = [[0, 0, 1, 1]];
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** What else turns up under a name that ends in `.png`, by its first bytes. */
const OTHER_FORMATS = [
  { start: /^\xff\xd8\xff/, cause: 'it is a JPEG, whose pixels are not exact. Save the original as a PNG' },
  { start: /version https:\/\/git-lfs/, cause: 'it is a Git LFS pointer. Run "git lfs pull" to fetch the picture' },
  {
    start: /^\x89PNG(\n|\r\r|\r\n.\r)/,
    cause: 'its line endings were converted. Put "*.png binary" in .gitattributes',
  },
  { start: /^RIFF[^]{4}WEBP/, cause: 'it is a WebP picture. Save the original as a PNG' },
];

const cutOff = (file: Buffer): Error => new Error(`it is cut off after ${file.length} bytes`);

function checkPreamble(file: Buffer): void {
  const start = file.subarray(0, PREAMBLE.length);
  if (!start.equals(PREAMBLE.subarray(0, start.length))) {
    const text = file.toString('latin1', 0, HEADER.end);
    throw new Error(OTHER_FORMATS.find((format) => format.start.test(text))?.cause ?? 'it is not a PNG');
  }
  if (file.length < HEADER.end) throw cutOff(file);
}

/** The size of the pixel data once inflated. Each row starts with a byte that names its filter. */
function inflatedSize(file: Buffer): number {
  const { width, height } = sizeInHeader(file);
  if (width * height === 0 || width * height > MAX_PIXELS) {
    throw new Error(`its header says ${width}x${height}, and a picture must have 1 to ${MAX_PIXELS} pixels`);
  }
  const [bitDepth, samples] = [file[HEADER.bitDepth], SAMPLES_PER_PIXEL[file[HEADER.colorType]]];
  if (samples === undefined || !BIT_DEPTHS.includes(bitDepth)) throw new Error('its header is damaged');
  return (file[HEADER.interlace] === 0 ? WHOLE : ADAM7).reduce((size, [left, top, across, down]) => {
    const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
    return columns > 0 ? size + rows * (1 + Math.ceil((columns * samples * bitDepth) / 8)) : size;
  }, 0);
}

/** Those after the header. */
export function* chunksOf(file: Buffer): Generator<{ type: string; bytes: Buffer }> {
  for (let at = HEADER.end, type = ''; type !== 'IEND';) {
    const end = at + CHUNK.data + CHECKSUM_BYTES + (at + CHUNK.type <= file.length ? file.readUInt32BE(at) : 0);
    if (end > file.length) throw cutOff(file);
    type = file.toString('latin1', at + CHUNK.type, at + CHUNK.data);
    if (type === 'IHDR') throw new Error('it is damaged (it has two headers)');
    yield { type, bytes: file.subarray(at, end) };
    at = end;
  }
}

export const dataOf = (chunk: Buffer): Buffer => chunk.subarray(CHUNK.data, -CHECKSUM_BYTES);

export function chunkOf(type: string, data: Buffer): Buffer {
  const chunk = Buffer.concat([Buffer.alloc(CHUNK.type), Buffer.from(type), data, Buffer.alloc(CHECKSUM_BYTES)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(CHUNK.type, -CHECKSUM_BYTES)), chunk.length - CHECKSUM_BYTES);
  return chunk;
}

/** Still deflated and filtered. */
export function pixelDataOf(file: Buffer): Buffer {
  const chunks = [...chunksOf(file)].filter(({ type }) => type === 'IDAT');
  return Buffer.concat(chunks.map(({ bytes }) => dataOf(bytes)));
}

/** An iTXt chunk's data starts with its keyword, two flags of compression, and two empty strings (PNG, "iTXt"). */
const textPrefix = (keyword: string): Buffer => Buffer.from(`iTXt${keyword}\0\0\0\0\0`, 'latin1');

const isText = (chunk: Buffer, prefix: Buffer): boolean =>
  chunk.subarray(CHUNK.type, CHUNK.type + prefix.length).equals(prefix);

/** The text that `withText` stored under a keyword. */
export function textIn(file: Buffer, keyword: string): string | undefined {
  checkPreamble(file);
  const prefix = textPrefix(keyword);
  const chunk = [...chunksOf(file)].find(({ bytes }) => isText(bytes, prefix));
  return chunk?.bytes.toString('utf8', CHUNK.type + prefix.length, chunk.bytes.length - CHECKSUM_BYTES);
}

/** The same picture, with this text in place of any other under the keyword. */
export function withText(file: Buffer, keyword: string, text: string): Buffer {
  const prefix = textPrefix(keyword);
  const chunk = chunkOf('iTXt', Buffer.concat([prefix.subarray('iTXt'.length), Buffer.from(text)]));
  const others = [...chunksOf(file)].map(({ bytes }) => bytes).filter((bytes) => !isText(bytes, prefix));
  return Buffer.concat([file.subarray(0, HEADER.end), chunk, ...others]);
}

export function sizeInHeader(file: Buffer): { width: number; height: number } {
  return { width: file.readUInt32BE(HEADER.width), height: file.readUInt32BE(HEADER.height) };
}

/** The rows, still filtered. */
export function inflatePixels(file: Buffer): Buffer {
  const [size, deflated] = [inflatedSize(file), pixelDataOf(file)];
  try {
    // In one piece, which saves a copy. zlib takes no piece below 64 bytes.
    const rows = inflateSync(deflated, { maxOutputLength: size, chunkSize: size + 64 });
    if (rows.length < size) throw new Error('too few pixels for its header');
    return rows;
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const fault = code === 'ERR_BUFFER_TOO_LARGE' ? 'too many pixels for its header' : message;
    throw new Error(`it is damaged (${fault})`, { cause });
  }
}

/** `essentials` is the file without what follows its end, and without the chunks that leave its levels as they are. */
export function checkStructure(file: Buffer): { bitDepth: number; essentials: Buffer } {
  checkPreamble(file);
  inflatePixels(file);
  // A chunk whose name starts with a capital is one that a reader may not skip (PNG, "Chunk naming conventions").
  const chunks = [...chunksOf(file)].filter(({ type }) => /^[A-Z]|tRNS/.test(type));
  const essentials = Buffer.concat([file.subarray(0, HEADER.end), ...chunks.map(({ bytes }) => bytes)]);
  return { bitDepth: file[HEADER.bitDepth], essentials };
}
