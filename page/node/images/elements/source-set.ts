// Picks an image's URL from its `src`, its `srcset` and its <picture>, for a pixel ratio of 1 (HTML, "Images").
import type { WindowRealm } from '../../document/window-realm.ts';
import { parseMimeType } from '../../loading/text.ts';

export interface Candidate {
  /** As it is written. */
  url: string;
  /** The image's pixels for each CSS pixel. */
  density: number;
}

const SUPPORTED_TYPE = /^image\/(a?png|p?jpe?g|webp|gif|bmp|svg\+xml|x-icon|vnd\.microsoft\.icon)$/;

/** A URL may hold commas, but does not end in one. Its descriptors run up to the next. */
const CANDIDATE = /[\s,]*(\S*[^\s,])(?:,+(?!\S)|([^,]*))/gy;

/** An entry of `sizes`: perhaps a media condition, then a length. */
const SOURCE_SIZE = /^(.*?)\s*([\d.]+)(px|vw|vh|r?em)$/s;
const FONT_SIZE = 16;

const matchesMedia = ({ global }: WindowRealm, query: string | null): boolean =>
  !query?.trim() || global.matchMedia(query).matches;

/** The width in CSS pixels that `sizes` gives. Entries that hold a formula are passed over. */
function sourceSize(realm: WindowRealm, sizes: string): number {
  const { width, height } = realm.environment.viewport;
  const units: Record<string, number> = { px: 1, vw: width / 100, vh: height / 100, em: FONT_SIZE, rem: FONT_SIZE };
  for (const entry of sizes.toLowerCase().split(',')) {
    const match = SOURCE_SIZE.exec(entry.trim());
    if (match !== null && matchesMedia(realm, match[1])) return Number(match[2]) * units[match[3]];
  }
  return width;
}

function candidatesOf(realm: WindowRealm, element: Element): Candidate[] {
  const candidates: Candidate[] = [];
  let hasWidths = false;
  for (const [, url, descriptors = ''] of (element.getAttribute('srcset') ?? '').matchAll(CANDIDATE)) {
    const [, number, unit] = /^([\d.e+-]+)([wx])(?:\s+\d+h)?$/.exec(descriptors.trim() || '1x') ?? [];
    if (!(Number(number) > 0)) continue;
    hasWidths ||= unit === 'w';
    const density = Number(number) / (unit === 'w' ? sourceSize(realm, element.getAttribute('sizes') ?? '') : 1);
    candidates.push({ url, density });
  }
  const url = element.localName === 'img' ? element.getAttribute('src')?.trim() : undefined;
  return url && !hasWidths ? [...candidates, { url, density: 1 }] : candidates;
}

export const isInPicture = (image: Element): boolean => image.parentElement?.localName === 'picture';

/** The <source> elements before the image that apply, and then the image. */
function* offersFor(realm: WindowRealm, image: Element): Generator<Element> {
  for (const sibling of isInPicture(image) ? image.parentElement!.children : []) {
    if (sibling === image) break;
    const type = sibling.getAttribute('type')?.trim();
    const isSupported = !type || SUPPORTED_TYPE.test(parseMimeType(type)?.essence ?? '');
    if (sibling.localName === 'source' && isSupported && matchesMedia(realm, sibling.getAttribute('media')))
      yield sibling;
  }
  yield image;
}

/** The least dense candidate that is sharp enough, or else the densest. */
export function selectSource(realm: WindowRealm, image: Element): Candidate | undefined {
  for (const offer of offersFor(realm, image)) {
    const candidates = candidatesOf(realm, offer).sort((a, b) => a.density - b.density);
    const wanted = Math.min(1, candidates.at(-1)?.density ?? 1);
    if (candidates.length > 0) return candidates.find(({ density }) => density >= wanted);
  }
  return undefined;
}
