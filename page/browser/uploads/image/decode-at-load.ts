// Decodes each <img> without premultiplying it, just before the page hears that it has loaded.
//
// Only `createImageBitmap` gives an image's colour under alpha, and `texImage2D` cannot wait for its promise. Chromium
// resolves that in a microtask, and microtasks run between the listeners of an event. So the first listener of `load`
// can have the bitmap ready for the second.
import { MAX_BITMAP_PIXELS } from '../../../images/bitmap.ts';
import type { Agent } from '../../agent.ts';
import { interfaceOf, wrapAccessor, wrapMethod } from '../../wrap.ts';
import { listenFirst, makeBitmap, newContext, withFrame } from '../natives.ts';
import { isNamedSvg } from './vector.ts';

/** An opaque image needs its bitmap only to undo a rare kind of profile, so that is closed when it drops out of these. */
const MAX_RECENT_PIXELS = 32 * 2 ** 20;

export interface Decoded {
  readonly url: string;
  readonly pixels: number;
  /** Without the file's colour space. */
  plain?: ImageBitmap;
  /** With it. An opaque image has none, since drawing it loses nothing. */
  converted?: ImageBitmap;
  /** Whether the browser refused, as Chromium does for an SVG that lacks a width or a height. */
  isVector?: boolean;
}

interface Job {
  readonly decoded: Decoded;
  readonly done: Promise<void>;
  /** Whether it began before `load`, which then need not begin another. */
  isEarly: boolean;
}

const JOBS = new WeakMap<HTMLImageElement, Job>();
/** By URL, the latest last. */
const RECENT = new Map<string, Decoded>();
let recentPixels = 0;

/** Learnt long before any image can load. */
let resolvesInMicrotask = false;

export const decodesAtLoad = (): boolean => resolvesInMicrotask;

export function decodedOf(image: HTMLImageElement): Decoded | undefined {
  const decoded = JOBS.get(image)?.decoded;
  return decoded?.url === image.currentSrc ? decoded : undefined;
}

/** Of another element. The file may have changed since. */
export const lastDecodedAt = (url: string): Decoded | undefined => RECENT.get(url);

function forget(decoded: Decoded): void {
  RECENT.delete(decoded.url);
  recentPixels -= decoded.pixels;
  if (decoded.converted !== undefined) return;
  decoded.plain?.close();
  decoded.plain = undefined;
}

function remember(decoded: Decoded): void {
  const earlier = RECENT.get(decoded.url);
  if (earlier !== undefined) forget(earlier);
  RECENT.set(decoded.url, decoded);
  recentPixels += decoded.pixels;
  for (const oldest of RECENT.values()) if (recentPixels > MAX_RECENT_PIXELS && oldest !== decoded) forget(oldest);
}

/** What is drawn beside a canvas taints it, and is not decoded. */
function isTainted(image: HTMLImageElement): boolean {
  const context = newContext({ width: 1, height: 1 });
  try {
    context.drawImage(image, 2, 2, 1, 1);
    context.getImageData(0, 0, 1, 1);
    return false;
  } catch {
    return true;
  }
}

async function decode(image: HTMLImageElement, decoded: Decoded): Promise<void> {
  if (decoded.pixels > MAX_BITMAP_PIXELS || isNamedSvg(decoded.url) || isTainted(image)) return;
  try {
    const plain = await makeBitmap(image, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
    const isOpaque = withFrame(plain, ({ format }) => format?.endsWith('X'));
    const converted = isOpaque ? undefined : await makeBitmap(image, { premultiplyAlpha: 'none' });
    if (image.currentSrc === decoded.url) remember(Object.assign(decoded, { plain, converted }));
  } catch {
    decoded.isVector = true;
  }
}

function start(image: HTMLImageElement, isEarly: boolean): Promise<void> | undefined {
  if (!resolvesInMicrotask || image.naturalWidth === 0) return undefined;
  const job = decodedOf(image) && JOBS.get(image);
  if (job !== undefined && (isEarly || job.isEarly)) {
    job.isEarly &&= isEarly;
    return job.done;
  }
  const decoded = { url: image.currentSrc, pixels: image.naturalWidth * image.naturalHeight };
  JOBS.set(image, { decoded, done: decode(image, decoded), isEarly });
  return JOBS.get(image)!.done;
}

const isImage = (value: unknown): value is HTMLImageElement => interfaceOf(value) === 'HTMLImageElement';

/** An event passes the document, and then reaches the element. */
const HEARD = new WeakSet<Event>();

function onLoad(event: Event): void {
  if (!event.isTrusted || !isImage(event.target) || HEARD.has(event)) return;
  HEARD.add(event);
  void start(event.target, false);
}

function watch(image: unknown): void {
  if (isImage(image)) listenFirst(image, 'load', onLoad);
}

async function learnTiming({ global }: Agent): Promise<void> {
  let isResolved = false;
  void makeBitmap(new global.ImageData(1, 1)).then(() => (isResolved = true));
  for (let turn = 0; turn < 4; turn++) await undefined;
  resolvesInMicrotask ||= isResolved;
}

export function decodeImagesAtLoad(agent: Agent): void {
  const { global } = agent;
  const { EventTarget, HTMLElement, HTMLImageElement, MutationObserver } = global;
  const { prototype } = HTMLImageElement;
  const isComplete = Object.getOwnPropertyDescriptor(prototype, 'complete')!.get!;
  const startIfComplete = (image: HTMLImageElement): unknown => isComplete.call(image) === true && start(image, true);

  // `document.open` removes all listeners and then the document's children. A frame's first page is a new document.
  const observer = new MutationObserver(watchDocument);
  function watchDocument(): void {
    const { document } = global;
    listenFirst(document, 'load', onLoad);
    listenFirst(global, 'readystatechange', watchDocument);
    observer.observe(document, { childList: true });
    for (const image of document.images) if (decodedOf(image) === undefined) startIfComplete(image);
  }
  watchDocument();
  void learnTiming(agent).then(watchDocument);

  // An image outside the document is found by whatever a page does to load it, or to learn that it has loaded.
  for (const name of ['src', 'srcset']) {
    wrapAccessor<HTMLImageElement>(prototype, name, 'set', (call, image) => {
      call();
      watch(image);
      JOBS.delete(image);
      // One from the cache or from a `data:` URL is complete well before its event.
      void Promise.resolve(image).then(startIfComplete);
    });
  }
  wrapAccessor(HTMLElement.prototype, 'onload', 'set', (call, element) => (watch(element), call()));
  wrapAccessor(prototype, 'complete', 'get', (call, image) => (watch(image), call()));
  wrapMethod(EventTarget.prototype, 'addEventListener', (call, target, [type]) => {
    if (type === 'load') watch(target);
    return call();
  });
  wrapMethod<HTMLImageElement>(prototype, 'decode', (call, image) => {
    watch(image);
    return (call() as Promise<void>).then(() => start(image, true));
  });
}
