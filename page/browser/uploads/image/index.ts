// Reads an <img>. Drawing it is enough unless it has alpha, or its colour space is to be ignored.
import { isOpaque } from '../../../images/alpha.ts';
import { type Bitmap, MAX_BITMAP_PIXELS, transparentBitmap } from '../../../images/bitmap.ts';
import { crop } from '../../../images/crop.ts';
import type { Conversion } from '../../../webgl/upload.ts';
import type { Agent } from '../../agent.ts';
import { requestNow, type Size, withFrame } from '../natives.ts';
import { readPng } from '../png.ts';
import { readDrawn, readStored, UNCONVERTED } from '../stored-pixels.ts';
import { type Decoded, decodedOf, decodesAtLoad, lastDecodedAt } from './decode-at-load.ts';
import { decodeNow } from './decode-now.ts';
import { isNamedSvg, isVector, lacksSize } from './vector.ts';

/** With `srcset`, the file has more or fewer pixels than its natural size. */
function pixelSizeOf(image: HTMLImageElement): Size {
  const natural = { width: image.naturalWidth, height: image.naturalHeight };
  if (image.srcset === '' && image.parentElement?.localName !== 'picture') return natural;
  return withFrame(image, ({ displayWidth: width, displayHeight: height }) => ({ width, height })) ?? natural;
}

/** Whether `straight` gives `drawn` once it is premultiplied, however the browser rounds. */
function agrees(straight: Bitmap, drawn: Bitmap): boolean {
  if (straight.width !== drawn.width || straight.height !== drawn.height) return false;
  const { data } = straight;
  return drawn.data.every((level, at) => {
    const alpha = data[at | 3];
    return Math.abs(level - (at % 4 === 3 ? alpha : (data[at] * alpha) / 255)) < 1.5;
  });
}

function readDecoded(decoded: Decoded | undefined, conversion: Conversion): Bitmap | undefined {
  const bitmap = conversion.convertColors ? decoded?.converted : decoded?.plain;
  return bitmap && readStored(bitmap, bitmap, conversion, true);
}

interface ImageFile {
  readonly url: string;
  readonly png: Bitmap | undefined;
  /** A GIF has no colour under alpha, and an SVG is drawn premultiplied for Chromium's WebGL too. */
  readonly hasNoHiddenColor: boolean;
}

const FILES = new WeakMap<HTMLImageElement, ImageFile>();

/** It is asked for once, however often the image is uploaded. */
function fileOf(image: HTMLImageElement): ImageFile {
  const url = image.currentSrc;
  if (FILES.get(image)?.url !== url) {
    const bytes = requestNow(url, image.crossOrigin === 'use-credentials') ?? new Uint8Array();
    const hasNoHiddenColor = /^GIF8|<svg/.test(String.fromCharCode(...bytes.subarray(0, 1024)));
    FILES.set(image, { url, png: readPng(bytes), hasNoHiddenColor });
  }
  return FILES.get(image)!;
}

/** For an image that is uploaded before its `load` event. What is found counts only if it is what the browser draws. */
function readElsewhere(agent: Agent, image: HTMLImageElement, drawn: Bitmap, conversion: Conversion): Bitmap {
  const url = image.currentSrc;
  const other = lastDecodedAt(url);
  const levels = readDecoded(other, UNCONVERTED);
  const drawnLevels = readStored(image, drawn, UNCONVERTED);
  if (levels !== undefined && agrees(levels, drawnLevels)) return readDecoded(other, conversion) ?? drawn;
  if (!image.complete) return drawn;
  const { png, hasNoHiddenColor } = fileOf(image);
  if (png !== undefined && agrees(png, drawn)) return { ...png, colorSpace: drawn.colorSpace };
  if (png !== undefined && agrees(png, drawnLevels) && drawnLevels.colorSpace !== undefined)
    return { ...png, colorSpace: drawnLevels.colorSpace };
  if (!hasNoHiddenColor && !conversion.premultiplies) {
    agent.addFault(
      `The image ${url.slice(0, 200)} has translucent pixels that could not be read exactly. Upload it after ` +
        "image.decode(), or let the Content-Security-Policy's connect-src allow its URL.",
    );
  }
  return drawn;
}

/** The pixels, or why there are none. They are empty for an SVG that has no size. */
export function readImage(agent: Agent, image: HTMLImageElement, conversion: Conversion): Bitmap | string {
  const { naturalWidth, naturalHeight, width, height } = image;
  if (naturalWidth * naturalHeight === 0) return 'the image has not loaded';
  const decoded = decodedOf(image);
  const isResized = width !== naturalWidth || height !== naturalHeight;
  if (decoded?.isVector || isNamedSvg(image.currentSrc) || (isResized && isVector(image))) {
    if (width * height > MAX_BITMAP_PIXELS) return `an SVG of ${width}x${height} is too large`;
    if (width * height === 0 || lacksSize(image)) return transparentBitmap({ width: 0, height: 0 });
    return readDrawn(image, { width, height }, UNCONVERTED);
  }
  const ready = readDecoded(decoded, conversion);
  if (ready !== undefined) return ready;

  const drawn = readStored(image, pixelSizeOf(image), conversion);
  const hasAlpha = !isOpaque(drawn);
  if (!decodesAtLoad() && (hasAlpha || !conversion.convertColors)) {
    const bitmap = decodeNow(image, drawn, conversion.convertColors);
    const padded = bitmap && readStored(bitmap, bitmap, conversion, true);
    bitmap?.close();
    if (padded !== undefined) return crop(padded, { x: 0, y: 0, width: drawn.width, height: drawn.height });
  }
  return hasAlpha ? readElsewhere(agent, image, drawn, conversion) : drawn;
}
