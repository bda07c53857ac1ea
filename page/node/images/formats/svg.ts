// SVG as an image: its natural size, and its pixels at any size.
import type { WindowRealm } from '../../document/window-realm.ts';
import { decodeText } from '../../loading/text.ts';
import { checkSize, type ImageFile } from '../decode.ts';
import { withForeignObjectsDrawn } from '../html/foreign-objects.ts';
import { damaged, type Size } from './format.ts';
import { drawSvg, parseSvg } from './resvg.ts';
import { withBundledFonts } from './svg-fonts.ts';

/** What comes before the root element, then that element's name and attributes. */
const ROOT =
  /^((?:\s|<\?(?:(?!\?>)[^])*\?>|<!--(?:(?!-->)[^])*-->|<!DOCTYPE[^>[]*(?:\[[^\]]*\]\s*)?>)*)<((?:\w+:)?svg)((?:\s+[^\s=>]+\s*=\s*(?:"[^"]*"|'[^']*'))*)/;
const ATTRIBUTE = /\s+([^\s=]+)\s*=\s*(["'])(.*?)\2/gs;

/** A colour in the root's style, which diagram editors set. */
const BACKGROUND =
  /(?:^|;)\s*background(?:-color)?\s*:\s*(#[\da-f]+|(?:rgb|hsl)a?\([^)]*\)|(?!none|inherit|initial|unset)[a-z]+)\s*(?:;|$)/i;

const PIXELS_IN_UNIT: Record<string, number | undefined> = {
  ...{ '': 1, px: 1, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, pt: 96 / 72, pc: 16 },
  ...{ em: 16, rem: 16, ex: 8 },
};

/** CSS's "default object size". */
const DEFAULT_SIZE = { width: 300, height: 150 };

/** What browsers draw, and resvg does not. */
const UNSUPPORTED = {
  'an embedded font for <text>': /^(?=[^]*<text[\s>])[^]*@font-face\s*\{[^}]*url\(["']?data:/,
  'text in a script that the bundled fonts lack':
    /<text[\s>](?:(?!<\/text>)[^])*?(?:\p{Emoji_Presentation}|[^\P{L}\p{sc=Latn}\p{sc=Grek}\p{sc=Cyrl}\p{sc=Hebr}\p{sc=Zyyy}])/u,
  'an embedded WebP or AVIF image': /href\s*=\s*["']data:image\/(?:webp|avif)/,
};

const FOREIGN_OBJECT = /<(?:\w+:)?foreignObject[\s>]/;

const textOf = (attributes: Record<string, string | number>): string =>
  Object.entries(attributes)
    .map(([key, value]) => ` ${key}="${value}"`)
    .join('');

/** Undefined for a percentage, which gives no natural size. */
function pixelsOf(length = ''): number | undefined {
  const [, number, unit] = /^\s*(\+?[\d.]+(?:e[+-]?\d+)?)([a-z]*)\s*$/i.exec(length) ?? [];
  const pixels = Number(number) * (PIXELS_IN_UNIT[unit?.toLowerCase()] ?? NaN);
  return pixels >= 0 ? pixels : undefined;
}

function viewBoxOf(attributes: Map<string, string>): number[] | undefined {
  const box = (attributes.get('viewBox') ?? '')
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  return box[2] > 0 && box[3] > 0 ? box : undefined;
}

/** A side that is missing follows from the proportions of the `viewBox` (CSS Images, "Default sizing algorithm"). */
function naturalSizeOf(attributes: Map<string, string>): Size {
  const [width, height] = [pixelsOf(attributes.get('width')), pixelsOf(attributes.get('height'))];
  const box = viewBoxOf(attributes);
  if (box === undefined) return { width: width ?? DEFAULT_SIZE.width, height: height ?? DEFAULT_SIZE.height };
  const ratio = box[2] / box[3];
  if (width !== undefined) return { width, height: height ?? width / ratio };
  const fitted = height ?? Math.min(DEFAULT_SIZE.height, DEFAULT_SIZE.width / ratio);
  return { width: fitted * ratio, height: fitted };
}

/** `warn` gets a clause about what will be missing from the picture. */
export function openSvg(
  resource: { bytes: Uint8Array; type: string },
  warn: (cause: string) => void,
  realm: WindowRealm,
): ImageFile {
  const text = decodeText(
    resource,
    /^<\?xml[^>]*encoding=["']([\w-]+)/.exec(Buffer.from(resource.bytes.subarray(0, 100)).toString())?.[1],
  );
  const [start, prolog, name, attributeText] = ROOT.exec(text) ?? [];
  if (start === undefined) throw damaged('its root element is not <svg>');
  const attributes = new Map([...attributeText.matchAll(ATTRIBUTE)].map(([, key, , value]) => [key, value]));
  const exact = naturalSizeOf(attributes);
  const natural = { width: Math.round(exact.width), height: Math.round(exact.height) };
  checkSize(natural);

  const withRoot = (changes: Record<string, string | number>): string => {
    const kept = attributeText.replace(ATTRIBUTE, (whole, key: string) => (Object.hasOwn(changes, key) ? '' : whole));
    return `<${name}${kept}${textOf(changes)}${text.slice(start.length)}`;
  };
  /** A picture with a size of its own is stretched. One with only a `viewBox` fits itself into any size. */
  const atSize = ({ width, height }: Size): string => {
    const stretch = { width, height, viewBox: `0 0 ${exact.width} ${exact.height}`, preserveAspectRatio: 'none' };
    if (!attributes.has('viewBox')) return prolog + withRoot(stretch);
    const hasSize = (pixelsOf(attributes.get('width')) ?? pixelsOf(attributes.get('height'))) !== undefined;
    if (!hasSize || width * natural.height === height * natural.width) return prolog + withRoot({ width, height });
    return `${prolog}<svg xmlns="http://www.w3.org/2000/svg"${textOf(stretch)}>${withRoot({ ...exact })}</svg>`;
  };
  const background = BACKGROUND.exec(attributes.get('style') ?? '')?.[1];
  const sides = ['width', 'height'].filter((side) => pixelsOf(attributes.get(side)) !== undefined);
  parseSvg(atSize(DEFAULT_SIZE));
  return {
    ...natural,
    isVector: true,
    lacksSize: sides.length < (viewBoxOf(attributes) === undefined ? 2 : 1),
    decode({ size = natural } = {}) {
      checkSize(size);
      if (size.width * size.height === 0) return { ...size, data: new Uint8Array(), premultiplied: true };
      const onUnsupported = (feature: string): void =>
        warn(`has ${feature}, which is not supported in SVG images. Convert it to PNG`);
      for (const [feature, pattern] of Object.entries(UNSUPPORTED)) if (pattern.test(text)) onUnsupported(feature);
      let plain = atSize(size);
      if (FOREIGN_OBJECT.test(text)) {
        const [, , width = exact.width, height = exact.height] = viewBoxOf(attributes) ?? [];
        const scale = Math.max(size.width / width, size.height / height);
        plain = withForeignObjectsDrawn(realm, plain, { viewport: { width, height }, scale, onUnsupported });
      }
      const sized = withBundledFonts(plain);
      return drawSvg(sized.text, { background, font: sized.font });
    },
  };
}
