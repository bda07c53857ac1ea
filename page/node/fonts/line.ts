// Lays out one line of text: splits it into runs of one font and direction, shapes them, and puts them side by side.
import bidiFactory, { type Bidi } from 'bidi-js';
import type { Realm } from '../realm/realm.ts';
import { facesOf } from './faces/page-faces.ts';
import type { Settings, SizedFont, VerticalMetrics } from './files/font-file.ts';
import { shapeRun } from './files/harfbuzz.ts';
import { FontList } from './matching.ts';
import type { FontDescription } from './shorthand.ts';

export interface LineOptions {
  isRightToLeft?: boolean;
  /** In pixels. */
  letterSpacing?: number;
  wordSpacing?: number;
  hasKerning?: boolean;
  /** Chromium's canvas shapes each word alone, so that nothing is kerned against a space. */
  isWordByWord?: boolean;
}

export interface GlyphRun {
  readonly font: SizedFont;
  readonly glyphs: number[];
  /** Pairs of x and y, from the left end of the baseline. */
  readonly positions: number[];
}

export interface Line {
  readonly runs: GlyphRun[];
  readonly width: number;
  readonly primary: SizedFont;
  /** The first character that should be seen and that no font has. */
  readonly missing: number | undefined;
}

interface Item {
  text: string;
  font: SizedFont;
  /** The embedding level of the bidirectional algorithm. Odd levels run from right to left. */
  level: number;
  /** Set where capitals of a smaller size stand for the small capitals that the font lacks. */
  isReduced: boolean;
}

/** A character with the marks and the invisible characters that follow it. */
const CLUSTER = /.[\p{M}\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}]*/gsu;
const INVISIBLE = /^[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}](?<!\p{Co}|\p{Cn})/u;
const MAY_RUN_RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc]/;
const LOWER_CASE = /^\p{Changes_When_Uppercased}/u;
const SMALL_CAPS_SCALE = 0.7;

/** For each value of `font-variant-caps`: its features, and the letters that are reduced if the font lacks them. */
const CAPS: Record<string, [features: string[], reduced?: RegExp]> = {
  normal: [[]],
  'small-caps': [['smcp'], LOWER_CASE],
  'all-small-caps': [['smcp', 'c2sc'], /^/],
  'petite-caps': [['pcap'], LOWER_CASE],
  'all-petite-caps': [['pcap', 'c2pc'], /^/],
  unicase: [['unic'], /^\P{Changes_When_Uppercased}/u],
  'titling-caps': [['titl']],
};

export const CAPS_VALUES = Object.keys(CAPS);

let bidi: Bidi | undefined;

export function layOutLine(realm: Realm, font: FontDescription, source: string, options: LineOptions = {}): Line {
  const { letterSpacing = 0, wordSpacing = 0, hasKerning = true } = options;
  const fonts = new FontList(facesOf(realm).all, font);
  const { items, missing } = itemize(source.replace(/[\t\n\v\f\r]/g, ' '), fonts, font.caps, options);
  const features: Settings = {
    ...(hasKerning ? {} : { kern: 0 }),
    ...(letterSpacing === 0 ? {} : { liga: 0, clig: 0, calt: 0 }),
  };
  const capsFeatures = Object.fromEntries(CAPS[font.caps][0].map((tag) => [tag, 1]));
  const runs: GlyphRun[] = [];
  let pen = 0;
  for (const item of inVisualOrder(items)) {
    const sized = item.isReduced ? { ...item.font, size: Math.round(item.font.size * SMALL_CAPS_SCALE) } : item.font;
    const text = item.isReduced ? item.text.toUpperCase() : item.text;
    if (runs.at(-1)?.font !== sized) runs.push({ font: sized, glyphs: [], positions: [] });
    const run = runs.at(-1)!;
    const glyphs = shapeRun(
      text,
      sized,
      item.isReduced ? features : { ...features, ...capsFeatures },
      item.level % 2 === 1,
    );
    for (const [index, { id, cluster, advance, x, y }] of glyphs.entries()) {
      run.glyphs.push(id);
      run.positions.push(pen + x, y);
      pen += advance;
      if (glyphs[index + 1]?.cluster === cluster) continue;
      if (!/\p{Default_Ignorable_Code_Point}/u.test(text[cluster])) pen += letterSpacing;
      if (text[cluster] === ' ' || text[cluster] === '\xa0') pen += wordSpacing;
    }
  }
  return { runs, width: Math.fround(pen), primary: fonts.primary, missing: fonts.isWaiting ? undefined : missing };
}

function itemize(
  text: string,
  fonts: FontList,
  caps: string,
  options: LineOptions,
): { items: Item[]; missing?: number } {
  const levels = embeddingLevels(text, options.isRightToLeft === true);
  const [capsFeatures, reduced] = CAPS[caps];
  const items: Item[] = [];
  let missing: number | undefined;
  for (const { 0: cluster, index } of text.matchAll(CLUSTER)) {
    const codePoint = cluster.codePointAt(0)!;
    const found = fonts.fontFor(codePoint);
    if (found === undefined && !INVISIBLE.test(cluster)) missing ??= codePoint;
    const font = found ?? fonts.primary;
    const level = levels?.[index] ?? 0;
    const isReduced = reduced?.test(cluster) === true && !capsFeatures.every((tag) => font.file.features.has(tag));
    const last = items.at(-1);
    const startsWord = options.isWordByWord === true && (cluster === ' ' || last?.text === ' ');
    const isApart = startsWord || (isReduced && LOWER_CASE.test(cluster) !== LOWER_CASE.test(last?.text ?? ''));
    if (last?.font === font && last.level === level && last.isReduced === isReduced && !isApart) last.text += cluster;
    else items.push({ text: cluster, font, level, isReduced });
  }
  return { items, missing };
}

function embeddingLevels(text: string, isRightToLeft: boolean): Uint8Array | undefined {
  if (!isRightToLeft && !MAY_RUN_RIGHT_TO_LEFT.test(text)) return undefined;
  // The package's types describe an ES module, though Node loads its CommonJS build.
  bidi ??= (bidiFactory as unknown as () => Bidi)();
  return bidi.getEmbeddingLevels(text, isRightToLeft ? 'rtl' : 'ltr').levels;
}

/** Rule L2 of the bidirectional algorithm: from the highest level down, reverse each stretch at that level or above. */
function inVisualOrder(items: Item[]): Item[] {
  let ordered = items;
  for (let level = items.reduce((most, item) => Math.max(most, item.level), 0); level > 0; level--) {
    const stretches: Item[][] = [];
    for (const item of ordered) {
      if (item.level >= level && (stretches.at(-1)?.[0].level ?? -1) >= level) stretches.at(-1)!.push(item);
      else stretches.push([item]);
    }
    ordered = stretches.flatMap((stretch) => stretch.reverse());
  }
  return ordered;
}

/** In pixels. As in Chromium, the ascent and the descent are whole numbers unless the font is tiny. */
export function pixelMetrics({ size, metrics }: SizedFont): VerticalMetrics {
  const [ascent, descent, lineGap] = [metrics.ascent * size, metrics.descent * size, metrics.lineGap * size];
  return ascent < 3
    ? { ascent, descent, lineGap }
    : { ascent: Math.round(ascent), descent: Math.round(descent), lineGap };
}
