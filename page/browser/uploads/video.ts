// Reads the current frame of a video, or a `VideoFrame`.
import type { Bitmap } from '../../images/bitmap.ts';
import type { Conversion } from '../../webgl/upload.ts';
import { STRAIGHT } from './bitmaps.ts';
import { type Context2D, newContext, type Size, withFrame } from './natives.ts';
import { pixelsOf, readStored, spaceOf } from './stored-pixels.ts';

interface LastFrame {
  /** What must stay the same for the context to be used again, and what for its pixels. */
  layout: string;
  frame: unknown[];
  context: Context2D;
  bitmap: Bitmap;
}

/** A page uploads its video in every frame of its own, which is often twice for each of the video's. */
const LAST_FRAMES = new WeakMap<HTMLVideoElement, LastFrame>();

const spaceToDrawIn = ({ convertColors, colorSpace }: Conversion): PredefinedColorSpace =>
  convertColors ? colorSpace : 'srgb';

function draw(context: Context2D, source: CanvasImageSource, { width, height }: Size): Bitmap {
  context.drawImage(source, 0, 0, width, height);
  return pixelsOf(context, spaceOf(context));
}

/** As in Chromium, pixels that are not square are uploaded as they are stored. On show, one side is stretched. */
function storedSizeOf(video: HTMLVideoElement): Size {
  const shown = { width: video.videoWidth, height: video.videoHeight };
  const { width, height } = withFrame(video, ({ visibleRect }) => visibleRect, {}) ?? shown;
  const turned = { width: height, height: width };
  const sizes = [{ width, height }, turned];
  return sizes.find((size) => size.width === shown.width || size.height === shown.height) ?? shown;
}

/** Undefined while the video knows its size, and has no frame. */
export function readVideo(video: HTMLVideoElement, conversion: Conversion): Bitmap | undefined {
  const size = storedSizeOf(video);
  const colorSpace = spaceToDrawIn(conversion);
  const layout = `${size.width} ${size.height} ${colorSpace}`;
  const last = LAST_FRAMES.get(video)?.layout === layout ? LAST_FRAMES.get(video) : undefined;
  // A video that has shown a frame keeps it while it seeks.
  if (video.readyState < video.HAVE_CURRENT_DATA && !video.seeking && video.played.length === 0) return undefined;
  const time = withFrame(video, ({ timestamp }) => timestamp, {}) ?? NaN;
  const frame = [time, video.currentSrc, video.srcObject, video.getVideoPlaybackQuality().totalVideoFrames];
  if (last?.frame.every((part, index) => part === frame[index])) return last.bitmap;
  // A tainted context would be of no further use.
  LAST_FRAMES.delete(video);
  const context = last?.context ?? newContext(size, { colorSpace });
  const bitmap = draw(context, video, size);
  LAST_FRAMES.set(video, { layout, frame, context, bitmap });
  return bitmap;
}

export function readVideoFrame(frame: VideoFrame, conversion: Conversion): Bitmap {
  const size = { width: frame.displayWidth, height: frame.displayHeight };
  const { width, height } = frame.visibleRect!;
  const isWholeRgb = /^(RGB|BGR)/.test(frame.format ?? '') && width * height === size.width * size.height;
  // Chromium makes a frame of a canvas on the GPU as RGBA that is not premultiplied, and of any other as it is.
  if (isWholeRgb)
    return readStored(frame, size, conversion, STRAIGHT.get(frame) ?? (frame.format === 'RGBA' || undefined));
  return draw(newContext(size, { colorSpace: spaceToDrawIn(conversion) }), frame, size);
}
