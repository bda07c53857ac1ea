// Turns an image file into a bitmap. The header is read first, so that a file that is too large costs nothing.
import { type Bitmap, MAX_BITMAP_PIXELS, MAX_BITMAP_SIDE, type ReadOptions } from '../../images/bitmap.ts';
import { upright, uprightSize } from '../../images/orientation.ts';
import { cutOff, damaged, type ParsedFile, type Size } from './formats/format.ts';
import { parserOf, whyUnsupported } from './formats/identify.ts';

/** An image that is not yet decoded. Its size and pixels are upright. */
export interface ImageFile extends Size {
  /** Whether `decode` takes a size. */
  readonly isVector: boolean;
  /** Whether it is a vector image that does not say its size. */
  readonly lacksSize?: boolean;
  decode(options?: ReadOptions): Bitmap;
}

/** Throws a clause, as the other functions here do: "it is cut off after 20 bytes". */
export function checkSize({ width, height }: Size): void {
  if (Math.max(width, height) <= MAX_BITMAP_SIDE && width * height <= MAX_BITMAP_PIXELS) return;
  throw new RangeError(
    `it is ${width}x${height}, and the limits are ${MAX_BITMAP_SIDE} pixels a side and ${MAX_BITMAP_PIXELS} in all. Scale it down`,
  );
}

export const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

function parse(file: Buffer): ParsedFile {
  const parser = parserOf(file);
  if (parser === undefined) throw new Error(whyUnsupported(file));
  try {
    return parser(file);
  } catch (error) {
    // Each read of a Buffer checks its bounds.
    throw /^ERR_(BUFFER_)?OUT_OF_/.test((error as NodeJS.ErrnoException).code ?? '') ? cutOff(file) : error;
  }
}

/** Any format but SVG. */
export function openImage(bytes: Uint8Array): ImageFile {
  const parsed = parse(bufferOf(bytes));
  if (parsed.width < 1 || parsed.height < 1) throw damaged(`its header says ${parsed.width}x${parsed.height}`);
  checkSize(parsed);
  return {
    ...uprightSize(parsed, parsed.orientation),
    isVector: false,
    decode: ({ convertColors = true, colorSpace = 'srgb', cutsLevels } = {}) =>
      upright(parsed.decode(convertColors ? colorSpace : undefined, cutsLevels), parsed.orientation),
  };
}

/** The result is upright, and not premultiplied. */
export function decodeImage(bytes: Uint8Array, options?: ReadOptions): Bitmap {
  return openImage(bytes).decode(options);
}
