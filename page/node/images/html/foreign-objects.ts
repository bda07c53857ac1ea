// HTML inside an SVG image, which is how pages put styled text into a texture. resvg does not draw a <foreignObject>,
// so each is laid out and painted here, and an <image> of the result takes its place.
import type { WindowRealm } from '../../document/window-realm.ts';
import { facesOf } from '../../fonts/faces/page-faces.ts';
import { overflowOf } from '../../layout/api/geometry.ts';
import { type Fragment, largest } from '../../layout/boxes/box.ts';
import { PageLayout } from '../../layout/page-layout.ts';
import { fontFaceRules } from '../../layout/style-sheets.ts';
import { LoadError, type Site } from '../../loading/site.ts';
import { checkSize } from '../decode.ts';
import { encodeImage } from '../encode.ts';
import { damaged, type Size } from '../formats/format.ts';
import { paintContents } from './paint.ts';

const SVG = 'http://www.w3.org/2000/svg';

/** These apply to the element as a whole, so resvg handles them. */
const KEPT_ATTRIBUTES = ['x', 'y', 'transform', 'opacity', 'clip-path', 'mask', 'filter'];

/** An image can load nothing but `data:` URLs. */
function dataOnly(site: Site): Site {
  const request: Site['request'] = (url) => () => {
    if (url.startsWith('data:')) return site.read(url);
    throw new LoadError('refused', `An SVG image cannot load ${url}.`);
  };
  return { request, read: (url: string) => request(url)() } as Site;
}

/** Calls `use` with the page's realm as the image sees it: with its own document, fonts and viewport. */
function withRealmOf<Result>(
  page: WindowRealm,
  document: Document,
  viewport: Size,
  use: (realm: WindowRealm) => Result,
): Result {
  const { environment } = page;
  const closeSteps: (() => void)[] = [];
  const own: Partial<WindowRealm> = {
    document,
    environment: Object.create(environment, {
      viewport: { value: viewport },
      site: { value: dataOnly(environment.site) },
    }),
    onClose: (step) => void closeSteps.push(step),
    create: page.create.bind(page),
    error: page.error.bind(page),
  };
  const realm: WindowRealm = Object.create(page, Object.getOwnPropertyDescriptors(own));
  facesOf(realm).readRules = () => fontFaceRules(realm);
  try {
    return use(realm);
  } finally {
    for (const step of closeSteps) step();
  }
}

/** A <foreignObject> is often made huge, to be large enough for anything. */
function paintedSizeOf(fragment: Fragment, viewport: Size): Size {
  const rects = overflowOf(fragment);
  return {
    width: Math.min(
      fragment.width,
      largest([viewport.width, ...rects.map(({ x, width }) => Math.min(x + width, 2 * viewport.width))]),
    ),
    height: Math.min(
      fragment.height,
      largest([viewport.height, ...rects.map(({ y, height }) => Math.min(y + height, 2 * viewport.height))]),
    ),
  };
}

export interface ForeignOptions {
  /** In the picture's own units. */
  viewport: Size;
  /** The pixels in one of those units. */
  scale: number;
  /** Gets the name of something that is not drawn. */
  onUnsupported(feature: string): void;
}

/** Returns the text of the same picture without HTML. */
export function withForeignObjectsDrawn(page: WindowRealm, text: string, options: ForeignOptions): string {
  const { viewport, scale, onUnsupported } = options;
  const { DOMParser, XMLSerializer } = page.global;
  const document = new DOMParser().parseFromString(text, 'image/svg+xml');
  if (document.documentElement.localName !== 'svg') throw damaged('it is not well-formed XML');

  const images = new Map<Element, Element>();
  withRealmOf(page, document, viewport, (realm) => {
    const layout = new PageLayout(realm);
    // Percentages refer to the picture's own units, at whatever size it is drawn.
    const { documentElement: svg } = document;
    const sides = (['width', 'height'] as const).map((side) => [side, svg.getAttribute(side)!] as const);
    for (const [side] of sides) svg.setAttribute(side, `${viewport[side]}`);
    layout.include();
    const root = layout.page(true).children.at(0)?.fragment;
    for (const [side, length] of sides) svg.setAttribute(side, length);
    for (const { fragment } of root?.children ?? []) {
      const area = paintedSizeOf(fragment, viewport);
      const size = { width: Math.ceil(area.width * scale), height: Math.ceil(area.height * scale) };
      if (size.width * size.height === 0) continue;
      checkSize(size);
      const { bytes } = encodeImage(paintContents(realm, fragment, size, scale, onUnsupported));
      const [element, image] = [fragment.box.element!, document.createElementNS(SVG, 'image')];
      for (const name of KEPT_ATTRIBUTES)
        if (element.hasAttribute(name)) image.setAttribute(name, element.getAttribute(name)!);
      image.setAttribute('width', `${size.width / scale}`);
      image.setAttribute('height', `${size.height / scale}`);
      image.setAttribute('href', `data:image/png;base64,${Buffer.from(bytes).toString('base64')}`);
      images.set(element, image);
    }
  });
  // Only now, since the style sheets that one of them holds apply to all.
  for (const [element, image] of images) element.replaceWith(image);
  return new XMLSerializer().serializeToString(document.documentElement);
}
