// Tells a file's format by its first bytes, whatever its name or MIME type says.
import { parseBmp, parseIco } from './bmp.ts';
import type { ParsedFile } from './format.ts';
import { parseGif } from './gif.ts';
import { parseJpeg } from './jpeg.ts';
import { parsePng } from './png.ts';
import { parseWebp } from './webp.ts';

/* eslint-disable no-control-regex -- Signatures hold such bytes. */
const SUPPORTED: [start: RegExp, parse: (file: Buffer) => ParsedFile][] = [
  [/^\x89PNG\r\n\x1a\n/, parsePng],
  [/^\xff\xd8\xff/, parseJpeg],
  [/^RIFF[^]{4}WEBP/, parseWebp],
  [/^GIF8[79]a/, parseGif],
  [/^BM[^]{13}\0\0\0/, parseBmp],
  [/^\0\0[\x01\x02]\0[^\0]\0/, parseIco],
];

const UNSUPPORTED: Record<string, RegExp> = {
  AVIF: /^[^]{4}ftyp(?:[^]{4}){0,8}avi[fs]/,
  HEIC: /^[^]{4}ftyp(?:hei[cxms]|hev[cx]|m[is]f1)/,
  'JPEG XL': /^\xff\x0a|^\0\0\0\x0cJXL /,
  'JPEG 2000': /^\0\0\0\x0cjP {2}|^\xff\x4f\xff\x51/,
  TIFF: /^II[*+]\0|^MM\0[*+]/,
  Photoshop: /^8BPS/,
  OpenEXR: /^v\/1\x01/,
  'Radiance HDR': /^#\?(?:RADIANCE|RGBE)/,
  KTX: /^\xabKTX /,
  DDS: /^DDS /,
  QOI: /^qoif/,
  PDF: /^%PDF/,
  video: /^[^]{4}ftyp|^\x1aE\xdf\xa3/,
};

/** What turns up in an image's place by mistake. */
const MISTAKES: [start: RegExp, cause: string][] = [
  [/version https:\/\/git-lfs/, 'it is a Git LFS pointer. Run "git lfs pull" to fetch the picture'],
  [/^\x89PNG[\r\n]/, 'its line endings were converted. Put "*.png binary" in .gitattributes'],
  [/<!doctype html|<html[\s>]/i, "it is an HTML page, perhaps a server's error page that was saved under this name"],
  [/<svg[\s>]/, 'it is an SVG image, which browsers read only in an <img>, and with the type image/svg+xml'],
  [/^\x1f\x8b/, 'it is compressed with gzip. Unpack it'],
];

const startOf = (file: Buffer): string => file.toString('latin1', 0, 1024);

/** What is wrong, if the file is something else that was put in an image's place. */
export const mistakeIn = (file: Buffer): string | undefined =>
  parserOf(file) === undefined ? MISTAKES.find(([start]) => start.test(startOf(file)))?.[1] : undefined;

export const parserOf = (file: Buffer): ((file: Buffer) => ParsedFile) | undefined =>
  SUPPORTED.find(([start]) => start.test(startOf(file)))?.[1];

/** For a file that has no parser. */
export function whyUnsupported(file: Buffer): string {
  if (file.length === 0) return 'it is empty';
  const name = Object.keys(UNSUPPORTED).find((format) => UNSUPPORTED[format].test(startOf(file)));
  const remedy = 'Convert it to PNG, JPEG or WebP';
  if (name !== undefined) return `it is in the ${name} format, which is not supported. ${remedy}`;
  return mistakeIn(file) ?? `it is in no known image format. ${remedy}`;
}
