// What each file format provides. A function of a format throws a clause that says what is wrong with the file.
import type { ColorSpace } from '../../../../rasterizer/hosted.ts';
import type { Bitmap } from '../../../images/bitmap.ts';

export interface Size {
  width: number;
  height: number;
}

/** A file whose header has been read. Its size and pixels are as stored, before any rotation. */
export interface ParsedFile extends Size {
  /** EXIF's number, from 1 to 8. */
  orientation?: number;
  /** The result is not premultiplied. A file that names a colour space is converted to `target`, if there is one. */
  decode(target: ColorSpace | undefined, cutsLevels?: boolean): Bitmap;
}

export const cutOff = (file: Buffer): Error => new Error(`it is cut off after ${file.length} bytes`);

export const damaged = (detail: string): Error => new Error(`it is damaged (${detail})`);

export const hasText = (bytes: Buffer, at: number, text: string): boolean =>
  bytes.toString('latin1', at, at + text.length) === text;
