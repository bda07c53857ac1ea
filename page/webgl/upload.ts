// Fills a texture with a source's pixels (WebGL 1.0, "Texture objects" and "Pixel Storage Parameters"). The inner
// context only ever gets plain pixels.
import { unpremultiplied } from '../images/alpha.ts';
import type { Bitmap, ImageSource } from '../images/bitmap.ts';

type Methods = Record<string, (...args: unknown[]) => unknown>;

/** Makes a call of `texImage2D` or one of its kin, with `bitmap` in place of the last argument. */
export function uploadBitmap(
  gl: WebGL2RenderingContext,
  method: string,
  args: unknown[],
  bitmap: Bitmap,
  kind: ImageSource['kind'],
): void {
  const { UNPACK_FLIP_Y_WEBGL: FLIP, UNPACK_PREMULTIPLY_ALPHA_WEBGL: PREMULTIPLY } = gl;
  const isSet = (flag: number): boolean => gl.getParameter(flag) === true;
  // An ImageBitmap had its own options. Premultiplied pixels go as they are, since a round trip would change them.
  const unwanted = kind === 'bitmap' ? [FLIP, PREMULTIPLY] : bitmap.premultiplied ? [PREMULTIPLY] : [];
  const { width, height, data } = kind === 'bitmap' || isSet(PREMULTIPLY) ? bitmap : unpremultiplied(bitmap);
  const suspended = unwanted.filter(isSet);
  for (const flag of suspended) gl.pixelStorei(flag, false);
  try {
    (gl as unknown as Methods)[method](...args.with(-1, { width, height, data }));
  } finally {
    for (const flag of suspended) gl.pixelStorei(flag, true);
  }
}
