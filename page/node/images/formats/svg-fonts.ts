// Gives the text of an SVG image the bundled fonts. resvg finds a font by its real name alone.
import type { CustomFontsOptions } from '@resvg/resvg-wasm';
import { bundledFamilyFor, bundledFile, type BundledFamily, FALLBACK_FAMILIES } from '../../fonts/files/bundled.ts';
import { parseFont } from '../../fonts/shorthand.ts';

const MARKUP = /<style[\s>][^]*?<\/style>|<[^<>]*>/g;
const FAMILY_ATTRIBUTE = /(\sfont-family\s*=\s*)(["'])(.*?)\2/gs;
/** A quotation mark in a value opens a name, unless it closes the `style` attribute. */
const DECLARATION = /(?<![\w-])(font|font-family)\s*:\s*((?:&#?\w+;|"[^"<>;=]*"|'[^'<>;=]*'|[^;}"'<>!])*)/g;

const FONT_CONTEXT = { parentSize: () => 16, viewport: { width: 0, height: 0 } };

const unescaped = (css: string): string => css.replace(/&(?:quot|apos|#34|#39);/g, "'");

/** The image with each list of families replaced by the one that stands for it, and the files of those. */
export function withBundledFonts(svg: string): { text: string; font: CustomFontsOptions } {
  if (!/<(?:\w+:)?text[\s>]/.test(svg)) return { text: svg, font: { fontBuffers: [] } };
  const used = new Set([FALLBACK_FAMILIES[0]]);
  const standIn = (names: string[]): BundledFamily => {
    const family = names.map((name) => bundledFamilyFor(name.toLowerCase())).find(Boolean) ?? FALLBACK_FAMILIES[0];
    used.add(family);
    return family;
  };
  const replaceList = (list: string): string =>
    list.trim() === 'inherit'
      ? list
      : standIn(
          unescaped(list)
            .replace(/["']/g, '')
            .split(',')
            .map((name) => name.trim()),
        );
  const replaceDeclaration = (whole: string, property: string, value: string): string => {
    if (property === 'font-family') return `font-family:${replaceList(value)}`;
    const font = parseFont(unescaped(value), FONT_CONTEXT);
    if (font === undefined) return whole;
    const [style, weight] = [font.slant === 0 ? 'normal' : 'italic', font.weight < 600 ? 'normal' : 'bold'];
    return `font-style:${style};font-weight:${weight};font-size:${font.size}px;font-family:${standIn(font.families.map(({ name }) => name))}`;
  };
  const text = svg.replace(MARKUP, (markup) =>
    markup
      .replace(
        FAMILY_ATTRIBUTE,
        (_, start: string, quote: string, list: string) => start + quote + replaceList(list) + quote,
      )
      .replace(DECLARATION, replaceDeclaration),
  );
  const styles = [false, true].flatMap((isBold) => [false, true].map((isItalic) => [isBold, isItalic] as const));
  const fontBuffers = [...used].flatMap((family) => styles.map((style) => bundledFile(family, ...style).forShaping));
  return {
    text,
    font: { fontBuffers, defaultFontFamily: FALLBACK_FAMILIES[0], defaultFontSize: FONT_CONTEXT.parentSize() },
  };
}
