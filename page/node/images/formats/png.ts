// PNG. Of an animated one, this is the picture that is stored for readers that do not animate.
import { inflateSync } from 'node:zlib';
import { chunksOf, dataOf, sizeInHeader } from '../../../../support/image/png-structure.ts';
import { readLevels } from '../../../../support/image/png.ts';
import { type ColorSpace, convertColors } from './color.ts';
import { orientationIn } from './exif.ts';
import type { ParsedFile } from './format.ts';
import { isSrgbProfile } from './icc.ts';

const MAX_PROFILE_BYTES = 8 * 2 ** 20;
const SRGB_CODE_POINTS = Buffer.of(1, 13, 0, 1);

export function parsePng(file: Buffer): ParsedFile {
  const size = sizeInHeader(file);
  const all = [...chunksOf(file)];
  // What follows the pixels comes too late to count.
  const early = all.slice(
    0,
    all.findIndex(({ type }) => type === 'IDAT'),
  );
  const chunks = new Map(early.map(({ type, bytes }) => [type, bytes]));
  const exif = chunks.get('eXIf');
  return {
    ...size,
    orientation: exif && orientationIn(dataOf(exif)),
    decode(wantsSrgb) {
      const levels = readLevels(file).data;
      const data = levels instanceof Uint16Array ? highBytes(levels) : levels;
      const bitmap = { ...size, data, premultiplied: false };
      const space = wantsSrgb ? colorSpaceOf(chunks) : undefined;
      return space === undefined ? bitmap : convertColors(bitmap, space);
    },
  };
}

function highBytes(levels: Uint16Array): Uint8Array {
  const bytes = new Uint8Array(levels.length);
  for (let at = 0; at < levels.length; at++) bytes[at] = levels[at] >> 8;
  return bytes;
}

/** Undefined for sRGB. The chunks have this order of precedence (PNG, "Color spaces"). */
function colorSpaceOf(chunks: Map<string, Buffer>): ColorSpace | undefined {
  const [codePoints, profile, gamma, primaries] = ['cICP', 'iCCP', 'gAMA', 'cHRM'].map((type) => chunks.get(type));
  if (codePoints !== undefined) return dataOf(codePoints).equals(SRGB_CODE_POINTS) ? undefined : [codePoints];
  if (profile !== undefined) return changesColors(dataOf(profile)) ? [profile] : undefined;
  if (chunks.has('sRGB') || gamma === undefined) return undefined;
  return primaries === undefined ? [gamma] : [gamma, primaries];
}

/** The chunk holds a name, a zero, the method of compression and the profile. Browsers ignore a damaged one. */
function changesColors(chunk: Buffer): boolean {
  try {
    return !isSrgbProfile(inflateSync(chunk.subarray(chunk.indexOf(0) + 2), { maxOutputLength: MAX_PROFILE_BYTES }));
  } catch {
    return false;
  }
}
