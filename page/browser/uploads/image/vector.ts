// Tells an SVG image from one of pixels, which no property of an <img> does. It matters because an SVG is uploaded at
// the element's size, and any other image at its own.
import { newContext, type Size } from '../natives.ts';

/** CSS's "default object size", which stands in for what an SVG does not say of its size. */
const DEFAULT_SIZE = { width: 300, height: 150 };
/** Primes, so that the edges of an image's pixels fall inside these. */
const PROBE_SIZE = { width: 97, height: 89 };

export const isNamedSvg = (url: string): boolean => /^data:image\/svg|^(?!data:)[^?#]*\.svgz?([?#]|$)/i.test(url);

type Drawing = (context: OffscreenCanvasRenderingContext2D) => void;

function drawAlike(size: Size, ...drawings: [Drawing, Drawing]): boolean {
  const [first, second] = drawings.map((draw) => {
    const context = newContext(size);
    draw(context);
    return context.getImageData(0, 0, size.width, size.height).data;
  });
  return first.every((byte, at) => byte === second[at]);
}

/** Where the URL does not tell: smoothing changes a scaled image of pixels, unless that is all one colour. */
export function isVector(image: HTMLImageElement): boolean {
  if (isNamedSvg(image.currentSrc)) return true;
  if (/^data:|^[^?#]*\.(png|jpe?g|webp|gif|avif|bmp)([?#]|$)/i.test(image.currentSrc)) return false;
  const { width, height } = PROBE_SIZE;
  const scaled =
    (imageSmoothingEnabled: boolean): Drawing =>
    (context) =>
      Object.assign(context, { imageSmoothingEnabled, imageSmoothingQuality: 'high' }).drawImage(
        image,
        0,
        0,
        width,
        height,
      );
  const firstPixel: Drawing = (context) => {
    scaled(false)(context);
    context.drawImage(context.canvas, 0, 0, 1, 1, 0, 0, width, height);
  };
  return drawAlike(PROBE_SIZE, scaled(true), scaled(false)) && !drawAlike(PROBE_SIZE, scaled(false), firstPixel);
}

/** An SVG without a size of its own reports a default one, but takes that of the canvas on which it is drawn. */
export function lacksSize(image: HTMLImageElement): boolean {
  const { naturalWidth: width, naturalHeight: height } = image;
  if (image.hasAttribute('width') || image.hasAttribute('height')) return false;
  if (width !== DEFAULT_SIZE.width && height !== DEFAULT_SIZE.height) return false;
  return !drawAlike(
    { width: 2 * width, height: 2 * height },
    (context) => context.drawImage(image, 0, 0),
    (context) => context.drawImage(image, 0, 0, width, height),
  );
}
