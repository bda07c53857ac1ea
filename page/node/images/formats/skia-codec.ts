// Decodes a file with Skia, which has the codecs that Chromium has.
import { skia, withOwned } from '../../skia/load.ts';
import type { Bitmap } from '../../../images/bitmap.ts';
import { damaged } from './format.ts';

/** Skia premultiplies as it decodes, so only opaque pixels keep their exact colour. */
export function decodeWithSkia(file: Uint8Array, target: Bitmap['colorSpace'] = 'srgb'): Bitmap {
  const { AlphaType, ColorSpace, ColorType } = skia();
  return withOwned((own) => {
    const image = own(skia().MakeImageFromEncoded(file));
    if (image === null) throw damaged('its header cannot be read');
    const size = { width: image.width(), height: image.height() };
    const colorSpace = target === 'srgb' ? ColorSpace.SRGB : ColorSpace.DISPLAY_P3;
    const layout = { alphaType: AlphaType.Unpremul, colorType: ColorType.RGBA_8888, colorSpace };
    const data = image.readPixels(0, 0, { ...size, ...layout }) as Uint8Array | null;
    if (data === null) throw damaged('its pixels cannot be decoded');
    return { ...size, data, premultiplied: false, ...(target === 'srgb' ? {} : { colorSpace: target }) };
  });
}
