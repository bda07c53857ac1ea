// PNG. Of an animation, this is the first frame.
import { inflateSync } from 'node:zlib';
import { chunkOf, chunksOf, dataOf, HEADER, sizeInHeader } from '../../../../support/image/png-structure.ts';
import { readLevels } from '../../../../support/image/png.ts';
import type { Bitmap } from '../../../images/bitmap.ts';
import { crop } from '../../../images/crop.ts';
import { bitmapOf16Bits } from '../../../images/levels.ts';
import { type ColorSpace, colorSpaceOfProfile, convertColors } from './color.ts';
import { orientationIn } from './exif.ts';
import type { ParsedFile } from './format.ts';
import { isSrgbProfile, profileOf } from './icc.ts';
import { decodeTrueColor } from './png-rows.ts';

type Chunk = { type: string; bytes: Buffer };

const MAX_PROFILE_BYTES = 8 * 2 ** 20;
const GAMMA_CHUNK_BYTES = 16;
/** PQ and HLG, by their numbers in ITU-T H.273. */
const HIGH_RANGE_CURVES = [16, 18];
/** The bit of a colour type that grey pictures lack. */
const HAS_COLOR = 2;

export function parsePng(file: Buffer): ParsedFile {
  const size = sizeInHeader(file);
  const all = [...chunksOf(file)];
  // What follows the pixels comes too late to describe them.
  const early = all.slice(
    0,
    all.findIndex(({ type }) => type === 'IDAT'),
  );
  const chunks = new Map(early.map(({ type, bytes }) => [type, bytes]));
  const exif = chunks.get('eXIf');
  return {
    ...size,
    orientation: exif && orientationIn(dataOf(exif)),
    decode(target, cutsLevels) {
      // An animation may keep another picture in the usual place, for readers that do not animate.
      const frame = chunks.has('acTL') && !chunks.has('fcTL') ? firstFrame(file, early, all) : undefined;
      const bitmap = frame ?? (chunks.has('tRNS') ? undefined : decodeTrueColor(file)) ?? pixelsOf(file, cutsLevels);
      const space = target && colorSpaceOf(chunks);
      return space === undefined
        ? bitmap
        : convertColors(bitmap, space, target, (file[HEADER.colorType] & HAS_COLOR) === 0);
    },
  };
}

function pixelsOf(file: Buffer, cutsLevels = false): Bitmap {
  const { width, height, data: levels } = readLevels(file);
  if (!(levels instanceof Uint16Array)) return { width, height, data: levels, premultiplied: false };
  if (!cutsLevels) return bitmapOf16Bits(width, height, levels);
  const data = new Uint8Array(levels.length);
  for (let at = 0; at < levels.length; at++) data[at] = levels[at] >> 8;
  return { width, height, data, premultiplied: false };
}

/** A frame is an fcTL chunk with its size and place, then fdAT chunks. Each starts with a serial number. */
function firstFrame(file: Buffer, early: Chunk[], all: Chunk[]): Bitmap | undefined {
  const [start, end] = all.flatMap(({ type }, index) => (type === 'fcTL' ? [index] : []));
  if (start === undefined) return undefined;
  const control = dataOf(all[start].bytes);
  const header = chunkOf(
    'IHDR',
    Buffer.concat([control.subarray(4, 12), file.subarray(HEADER.bitDepth, HEADER.interlace + 1)]),
  );
  const pixels = all.slice(start, end).filter(({ type }) => type === 'fdAT');
  const still = Buffer.concat([
    file.subarray(0, HEADER.end - header.length),
    header,
    ...early.map(({ bytes }) => bytes),
    ...pixels.map(({ bytes }) => chunkOf('IDAT', dataOf(bytes).subarray(4))),
    all.at(-1)!.bytes,
  ]);
  return crop(pixelsOf(still), { x: -control.readUInt32BE(12), y: -control.readUInt32BE(16), ...sizeInHeader(file) });
}

/** Undefined for sRGB. The chunks have this order of precedence. */
function colorSpaceOf(chunks: Map<string, Buffer>): ColorSpace | undefined {
  const [codePoints, embedded, gamma, primaries] = ['cICP', 'iCCP', 'gAMA', 'cHRM'].map((type) => chunks.get(type));
  const [primariesNumber, curveNumber] = codePoints === undefined ? [] : dataOf(codePoints);
  const profile = profileOf(primariesNumber, curveNumber) ?? (embedded && profileIn(dataOf(embedded)));
  if (profile !== undefined) return isSrgbProfile(profile) ? undefined : colorSpaceOfProfile(profile);
  if (HIGH_RANGE_CURVES.includes(curveNumber))
    throw new Error('it has a high dynamic range, which is not supported. Save it in sRGB');
  if (chunks.has('sRGB') || gamma?.length !== GAMMA_CHUNK_BYTES) return undefined;
  if (primaries !== undefined) return [gamma, primaries];
  // By itself, a gamma within 5% of 1 / 2.2 stands for sRGB, as in Chromium.
  return Math.abs((2.2 * dataOf(gamma).readUInt32BE()) / 100_000 - 1) < 0.05 ? undefined : [gamma];
}

/** The chunk holds a name, a zero, the method of compression and the profile. Browsers ignore a damaged one. */
function profileIn(chunk: Buffer): Buffer | undefined {
  try {
    return inflateSync(chunk.subarray(chunk.indexOf(0) + 2), { maxOutputLength: MAX_PROFILE_BYTES });
  } catch {
    return undefined;
  }
}
