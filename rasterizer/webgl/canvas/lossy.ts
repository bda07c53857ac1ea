// The picture of a canvas as a JPEG or WebP file. It needs Node.
import { premultiplyBytes } from '../images/convert.ts';
import { encoderCode } from './encoder-code.ts';
import type { Picture } from './png.ts';

/** Each takes a quality in percent. The default qualities are Chromium's. */
export const LOSSY_FORMATS = new Map([
  ['image/jpeg', { encode: encodeJpeg, defaultQuality: 0.92 }],
  ['image/webp', { encode: encodeWebp, defaultQuality: 0.8 }],
]);

/** libwebp's `WebPConfig` as `WebPConfigInit` leaves it, but for the qualities that `encodeWebp` sets. */
const WEBP_DEFAULTS = {
  ...{ image_hint: 0, target_size: 0, target_PSNR: 0, segments: 4, sns_strength: 50, pass: 1, preprocessing: 0 },
  ...{ filter_strength: 60, filter_sharpness: 0, filter_type: 1, autofilter: 0, partitions: 0, partition_limit: 0 },
  ...{ alpha_compression: 1, alpha_filtering: 1, alpha_quality: 100, near_lossless: 100, exact: 0, method: 4 },
  ...{
    show_compressed: 0,
    emulate_jpeg_size: 0,
    thread_level: 0,
    low_memory: 0,
    use_delta_palette: 0,
    use_sharp_yuv: 0,
  },
};

interface WebpEncoder {
  encode(data: Uint8ClampedArray, width: number, height: number, config: object): Uint8Array | null;
}

let jpegEncoder: ((picture: Picture, quality: number) => { data: Buffer }) | undefined;
let webpEncoder: WebpEncoder | undefined;

/** JPEG has no alpha, so a browser shows the picture on black. This changes `picture`. */
function encodeJpeg(picture: Picture, quality: number): Buffer {
  jpegEncoder ??= new Function('module', `${encoderCode('jpegScript')}\nreturn module.exports;`)({});
  premultiplyBytes(new Uint8Array(picture.data.buffer), 0, picture.width * picture.height);
  // The encoder takes 0 for "not given".
  return jpegEncoder!(picture, Math.max(1, quality)).data;
}

/** Lossless at 100, as in Chromium. There, libwebp's `quality` is only the effort. */
function encodeWebp({ width, height, data }: Picture, quality: number): Buffer {
  const config = { ...WEBP_DEFAULTS, ...(quality === 100 ? { lossless: 1, quality: 75 } : { lossless: 0, quality }) };
  const file = (webpEncoder ??= loadWebpEncoder()).encode(data, width, height, config);
  if (file === null) throw new RangeError(`A canvas of ${width}x${height} is too large for WebP. Save it as a PNG.`);
  return Buffer.from(file);
}

/**
 * The script is an ES module, which cannot be loaded at once everywhere, so it runs as a function's body. It must see
 * no host, or it would define a global `ImageData`.
 */
function loadWebpEncoder(): WebpEncoder {
  const body = String(encoderCode('webpScript'))
    .replace(/import\.meta\.url/g, 'scriptUrl')
    .replace('export default', 'return');
  const start = new Function('scriptUrl', 'process', 'window', 'importScripts', body)() as (module: object) => void;
  const module = {
    locateFile: (name: string) => name,
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => unknown): unknown {
      return receive(
        new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(encoderCode('webpModule'))), imports),
      );
    },
  };
  // It adds its functions to the object.
  start(module);
  return module as typeof module & WebpEncoder;
}
