// Fills a texture with a source's pixels (WebGL 1.0, "Texture objects" and "Pixel Storage Parameters"). The inner
// context only ever gets plain pixels in the texture's colour space, so a recording of its calls needs no source.
import {
  type ColorSpace,
  convertLevels,
  divideLevelsByAlpha,
  multiplyLevelsByAlpha,
  roundedToBytes,
} from '../../rasterizer/hosted.ts';
import { isOpaque, unpremultiplied } from '../images/alpha.ts';
import type { Bitmap, ImageSource } from '../images/bitmap.ts';
import { inColorSpace } from '../images/color-space.ts';
import { finerLevelsOf } from '../images/levels.ts';

type Methods = Record<string, (...args: unknown[]) => unknown>;
type Kind = ImageSource['kind'];

/** FLOAT, HALF_FLOAT, HALF_FLOAT_OES, UNSIGNED_INT_2_10_10_10_REV and UNSIGNED_INT_10F_11F_11F_REV. */
const TYPES_BEYOND_BYTES: unknown[] = [0x1406, 0x140b, 0x8d61, 0x8368, 0x8c3b];

/** How a source's colours are to be read. */
export interface Conversion {
  /** False to take the levels as they are, whatever space they are in. */
  readonly convertColors: boolean;
  readonly colorSpace: ColorSpace;
  /** Whether the colours are wanted premultiplied, so that a source may give them so. */
  readonly premultiplies?: boolean;
}

/** As in Chromium, only images and videos heed UNPACK_COLORSPACE_CONVERSION_WEBGL. */
export function conversionFor(gl: WebGL2RenderingContext, kind: Kind): Conversion {
  const convertColors = kind !== 'image' || gl.getParameter(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL) !== gl.NONE;
  const premultiplies = gl.getParameter(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL) === true;
  return { convertColors, colorSpace: gl.unpackColorSpace ?? 'srgb', premultiplies };
}

/** With no rounding to bytes on the way. */
function finalLevels(bitmap: Bitmap, colorSpace: ColorSpace, premultiplies: boolean): Float32Array {
  const levels = finerLevelsOf(bitmap)?.slice() ?? Float32Array.from(bitmap.data, (byte) => byte / 255);
  if (bitmap.premultiplied) divideLevelsByAlpha(levels);
  convertLevels(levels, bitmap.colorSpace ?? 'srgb', colorSpace);
  if (premultiplies) multiplyLevelsByAlpha(levels);
  return levels;
}

/** Makes a call of `texImage2D` or one of its kin, with `bitmap` in place of the last argument. */
export function uploadBitmap(
  gl: WebGL2RenderingContext,
  method: string,
  args: unknown[],
  bitmap: Bitmap,
  kind: Kind,
): void {
  const { UNPACK_FLIP_Y_WEBGL: FLIP, UNPACK_PREMULTIPLY_ALPHA_WEBGL: PREMULTIPLY } = gl;
  const isSet = (flag: number): boolean => gl.getParameter(flag) === true;
  const { convertColors, colorSpace } = conversionFor(gl, kind);
  const { width, height, colorSpace: ownSpace = 'srgb' } = bitmap;
  const wantedSpace = convertColors ? colorSpace : ownSpace;
  // An ImageBitmap had its own options.
  const premultiplies = kind === 'bitmap' ? bitmap.premultiplied : isSet(PREMULTIPLY);
  const takesLevels = TYPES_BEYOND_BYTES.includes(args.at(-2));
  const converts = ownSpace !== wantedSpace;
  const divides = (): boolean => bitmap.premultiplied && !premultiplies && !isOpaque(bitmap);
  // Bytes will do if the colours are rounded only once, and the texture takes no more.
  const wouldLose = takesLevels ? converts || divides() : converts && divides();
  const usesLevels = wouldLose || finerLevelsOf(bitmap) !== undefined;

  let data: Uint8Array | Float32Array;
  if (usesLevels) {
    const levels = finalLevels(bitmap, wantedSpace, premultiplies);
    data = takesLevels ? levels : roundedToBytes(levels);
  } else data = inColorSpace(premultiplies ? bitmap : unpremultiplied(bitmap), wantedSpace).data;

  // Premultiplied pixels go as they are, since a round trip would change them.
  const unwanted = kind === 'bitmap' ? [FLIP, PREMULTIPLY] : bitmap.premultiplied || usesLevels ? [PREMULTIPLY] : [];
  const suspended = unwanted.filter(isSet);
  for (const flag of suspended) gl.pixelStorei(flag, false);
  try {
    (gl as unknown as Methods)[method](...args.with(-1, { width, height, data, colorSpace }));
  } finally {
    for (const flag of suspended) gl.pixelStorei(flag, true);
  }
}

/** For an SVG without a size. As in Chromium, even `texSubImage2D` empties the level. It returns why the call is wrong. */
export function uploadSizeless(gl: WebGL2RenderingContext, method: string, [target, level]: unknown[]): string {
  const { RGBA, UNSIGNED_BYTE } = gl;
  if (method.endsWith('2D')) gl.texImage2D(target as number, level as number, RGBA, 0, 0, 0, RGBA, UNSIGNED_BYTE, null);
  return 'the SVG image has no size. Give its <svg> or its <img> a width and a height';
}
