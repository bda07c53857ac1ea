// JPEG, read as segments (ITU T.81, annex B). Skia decodes it.
import { orientationIn } from './exif.ts';
import { cutOff, damaged, hasText, type ParsedFile } from './format.ts';
import { decodeWithSkia } from './skia-codec.ts';

const MARKER = { startOfScan: 0xda, endOfImage: 0xd9, exif: 0xe1, profile: 0xe2 };
/** The starts of a frame that browsers decode: baseline, extended and progressive. */
const HUFFMAN_FRAMES = [0xc0, 0xc1, 0xc2];
const OTHER_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];

interface Segment {
  marker: number;
  /** Where its data starts in the file. */
  start: number;
  data: Buffer;
}

function segmentsOf(file: Buffer): Segment[] {
  const segments: Segment[] = [];
  for (let at = file.indexOf(0xff, 2); at >= 0; at = file.indexOf(0xff, at)) {
    const marker = file[++at];
    if (marker === MARKER.endOfImage) return segments;
    // Padding, an escaped byte of a scan, and restarts have no length.
    if (marker === 0xff || marker < 0xc0 || (marker >= 0xd0 && marker <= 0xd8)) continue;
    if (at + 3 > file.length) break;
    const start = at + 3;
    at += 1 + file.readUInt16BE(at + 1);
    segments.push({ marker, start, data: file.subarray(start, at) });
  }
  throw cutOff(file);
}

export function parseJpeg(file: Buffer): ParsedFile {
  const segments = segmentsOf(file);
  const frame = segments.find(({ marker }) => HUFFMAN_FRAMES.includes(marker) || OTHER_FRAMES.includes(marker));
  if (frame === undefined || frame.data.length < 6 || !segments.some(({ marker }) => marker === MARKER.startOfScan))
    throw damaged('it has no frame');
  if (OTHER_FRAMES.includes(frame.marker) || frame.data[0] !== 8) {
    throw new Error('it is an arithmetic, lossless or 12-bit JPEG, which is not supported. Save it as an ordinary one');
  }
  const exif = segments.filter(({ marker, data }) => marker === MARKER.exif && hasText(data, 0, 'Exif\0'));
  const profile = segments.filter(({ marker, data }) => marker === MARKER.profile && hasText(data, 0, 'ICC_PROFILE'));
  return {
    width: frame.data.readUInt16BE(3),
    height: frame.data.readUInt16BE(1),
    orientation: exif.length === 0 ? undefined : orientationIn(exif[0].data.subarray(6)),
    decode(target) {
      // Skia applies all that it finds, and does not find a segment that has lost its name.
      const copy = Buffer.from(file);
      for (const { start } of target !== undefined ? exif : [...exif, ...profile]) copy[start] = 0;
      return decodeWithSkia(copy, target);
    },
  };
}
