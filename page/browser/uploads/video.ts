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

interface Facts {
  size: Size;
  timestamp: number;
  isOpaque: boolean;
}

/** A texture gets the frame's own pixels. Where those are not square, the video is shown at another size. */
function factsOf(frame: VideoFrame): Facts {
  const { visibleRect, timestamp, format, rotation = 0 } = frame as VideoFrame & { rotation?: number };
  const { width, height } = visibleRect!;
  const size = rotation % 180 === 0 ? { width, height } : { width: height, height: width };
  return { size, timestamp, isOpaque: format !== null && !format.includes('A') };
}

function draw(context: Context2D, source: CanvasImageSource, { size: { width, height }, isOpaque }: Facts): Bitmap {
  context.drawImage(source, 0, 0, width, height);
  if (!isOpaque) return pixelsOf(context, spaceOf(context));
  // The quickest way, with no pass over the pixels in JavaScript.
  const { data, colorSpace } = context.getImageData(0, 0, width, height);
  return { width, height, data: new Uint8Array(data.buffer), premultiplied: false, colorSpace };
}

/** Not every browser says how a frame is rotated. On show, at most one side is stretched. */
function uprightSizeOf(video: HTMLVideoElement, stored: Size | undefined): Size {
  const shown = { width: video.videoWidth, height: video.videoHeight };
  const sizes = stored === undefined ? [] : [stored, { width: stored.height, height: stored.width }];
  return sizes.find(({ width, height }) => width === shown.width || height === shown.height) ?? shown;
}

/** Undefined while the video knows its size, and has no frame. */
export function readVideo(video: HTMLVideoElement, conversion: Conversion): Bitmap | undefined {
  const known = withFrame(video, factsOf, {});
  if (known === undefined && video.readyState < video.HAVE_CURRENT_DATA) return undefined;
  const facts = { timestamp: NaN, isOpaque: false, ...known, size: uprightSizeOf(video, known?.size) };
  const colorSpace = spaceToDrawIn(conversion);
  const layout = `${facts.size.width} ${facts.size.height} ${colorSpace}`;
  const last = LAST_FRAMES.get(video)?.layout === layout ? LAST_FRAMES.get(video) : undefined;
  const frame = [facts.timestamp, video.currentSrc, video.srcObject, video.getVideoPlaybackQuality().totalVideoFrames];
  if (last?.frame.every((part, index) => part === frame[index])) return last.bitmap;
  // A tainted context would be of no further use.
  LAST_FRAMES.delete(video);
  const context = last?.context ?? newContext(facts.size, { colorSpace });
  const bitmap = draw(context, video, facts);
  LAST_FRAMES.set(video, { layout, frame, context, bitmap });
  return bitmap;
}

export function readVideoFrame(frame: VideoFrame, conversion: Conversion): Bitmap {
  const facts = factsOf(frame);
  if (!/^(RGB|BGR)/.test(frame.format ?? ''))
    return draw(newContext(facts.size, { colorSpace: spaceToDrawIn(conversion) }), frame, facts);
  // Chromium makes a frame of a canvas on the GPU as RGBA that is not premultiplied, and of any other as it is.
  return readStored(frame, facts.size, conversion, STRAIGHT.get(frame) ?? (frame.format === 'RGBA' || undefined));
}
