// Drawing and measuring text, and the attributes of its font.
import type { Font } from 'canvaskit-wasm';
import { lengthUnits, parseValues, quantityOf, remembering, serializeNumber } from '../../css/values.ts';
import { unreadable } from '../../fonts/faces/face.ts';
import { skiaFontOf } from '../../fonts/files/skia-font.ts';
import { CAPS_VALUES, type GlyphRun, layOutLine, type Line, pixelMetrics } from '../../fonts/line.ts';
import { DEFAULT_FONT, parseFont, serializeFont, STRETCHES } from '../../fonts/shorthand.ts';
import type { Realm } from '../../realm/realm.ts';
import { type Own, withOwned } from '../../skia/load.ts';
import type { Drawing, Rectangle } from '../drawing/drawing.ts';
import type { State } from '../drawing/state.ts';
import { areFinite, ContextMixin, DRAWING, REALM } from './mixins.ts';

/** A line, and where the left end of its alphabetic baseline lies from the point that the page gives. */
interface PlacedLine extends Line {
  readonly isHinted: boolean;
  /** The share of its width that lies left of the point. */
  readonly leftShare: number;
  readonly down: number;
}

/** The hanging baseline lies at this share of the ascent. */
const HANGING = 0.8;
const INITIAL_FONT_SIZE = 16;

const valuesOf = remembering(parseValues);

function spacingOf({ realm, state }: Drawing, css: string): number {
  const values = valuesOf(css);
  if (values.length !== 1 || values[0].unit === '') return NaN;
  if (values[0].unit === 'px') return values[0].number;
  return quantityOf(values[0], lengthUnits(state.font.size, realm.environment.viewport));
}

function setSpacing(drawing: Drawing, name: 'letterSpacing' | 'wordSpacing', css: string): void {
  if (!Number.isFinite(spacingOf(drawing, css))) return;
  const [{ number, unit }] = valuesOf(css);
  drawing.update({ [name]: serializeNumber(number) + unit });
}

function isRightToLeft({ state, canvas, realm }: Drawing): boolean {
  if (state.direction !== 'inherit') return state.direction === 'rtl';
  const element = canvas as Partial<Element>;
  const root = element.isConnected ? (canvas as Element) : realm.global.document?.documentElement;
  for (let at: Element | null | undefined = root; at !== null && at !== undefined; at = at.parentElement) {
    const direction = at.getAttribute('dir')?.toLowerCase();
    if (direction === 'ltr' || direction === 'rtl') return direction === 'rtl';
  }
  return false;
}

function baselineOffset({ primary }: Line, baseline: State['textBaseline']): number {
  const { ascent, descent } = pixelMetrics(primary);
  // The em square, in the 64ths of a pixel that Chromium's layout counts in.
  const top = Math.round(primary.file.emAscent * primary.size * 64) / 64;
  const bottom = top - Math.round(primary.size * 64) / 64;
  const hanging = Math.fround(ascent * HANGING);
  return { alphabetic: 0, top, hanging, middle: (top + bottom) / 2, ideographic: -descent, bottom }[baseline];
}

function placeLine(drawing: Drawing, text: string): PlacedLine {
  const { font, fontKerning, textRendering, textAlign, textBaseline, letterSpacing, wordSpacing } = drawing.state;
  const isReversed = isRightToLeft(drawing);
  const line = layOutLine(drawing.realm, font, text, {
    isRightToLeft: isReversed,
    letterSpacing: spacingOf(drawing, letterSpacing),
    wordSpacing: spacingOf(drawing, wordSpacing),
    hasKerning: fontKerning !== 'none',
    isWordByWord: fontKerning !== 'normal' && (textRendering === 'auto' || textRendering === 'optimizeSpeed'),
  });
  const leftShare = { left: 0, center: 0.5, right: 1, start: isReversed ? 1 : 0, end: isReversed ? 0 : 1 }[textAlign];
  const down = baselineOffset(line, textBaseline);
  return Object.assign(line, { leftShare, down, isHinted: textRendering !== 'geometricPrecision' });
}

function forEachRun(realm: Realm, line: PlacedLine, own: Own, visit: (run: GlyphRun, font: Font) => void): void {
  for (const run of line.runs) {
    const font = skiaFontOf(run.font, line.isHinted, own);
    if (font === undefined) realm.environment.faults.add(unreadable(run.font.file.name, 'its outlines are damaged'));
    else if (run.glyphs.length > 0) visit(run, font);
  }
}

function drawText(
  drawing: Drawing,
  use: 'fillStyle' | 'strokeStyle',
  text: unknown,
  x: number,
  y: number,
  maxWidth?: number,
): void {
  if (!areFinite(x, y, maxWidth === undefined ? 1 : maxWidth) || maxWidth! <= 0) return;
  const { realm, state } = drawing;
  const line = placeLine(drawing, String(text));
  const squeeze = maxWidth! < line.width ? maxWidth! / line.width : 1;
  const left = x / squeeze - line.width * line.leftShare;
  drawing.draw(
    {
      ...drawing.styleFor(use),
      isText: true,
      draw(canvas, paint, own) {
        if (line.missing !== undefined) realm.environment.faults.add(noGlyph(line.missing, serializeFont(state.font)));
        canvas.scale(squeeze, 1);
        forEachRun(realm, line, own, ({ glyphs, positions }, font) => {
          canvas.drawGlyphs(glyphs, positions, left, +y + line.down, font, paint);
        });
      },
    },
    { numbers: 3 * String(text).length },
  );
}

function noGlyph(codePoint: number, font: string): string {
  const name = `U+${codePoint.toString(16).toUpperCase().padStart(4, '0')} (${String.fromCodePoint(codePoint)})`;
  return (
    `Text in the font ${font} has a box in place of ${name}. The bundled fonts have Latin, Greek, Cyrillic and ` +
    `Hebrew, and the machine's are never used. Load a font that has the character, with @font-face or FontFace.`
  );
}

export class TextMetrics {
  readonly #realm: Realm;
  readonly #line: PlacedLine;
  #ink: Rectangle | undefined;

  constructor(realm: Realm, line: PlacedLine) {
    this.#realm = realm;
    this.#line = line;
  }

  get width(): number {
    return this.#line.width;
  }

  get actualBoundingBoxLeft(): number {
    return this.#line.width * this.#line.leftShare - this.#inkBounds()[0];
  }

  get actualBoundingBoxRight(): number {
    return this.#inkBounds()[2] - this.#line.width * this.#line.leftShare;
  }

  get fontBoundingBoxAscent(): number {
    return pixelMetrics(this.#line.primary).ascent - this.#line.down;
  }

  get fontBoundingBoxDescent(): number {
    return pixelMetrics(this.#line.primary).descent + this.#line.down;
  }

  get actualBoundingBoxAscent(): number {
    return 0 - this.#inkBounds()[1] - this.#line.down;
  }

  get actualBoundingBoxDescent(): number {
    return this.#inkBounds()[3] + this.#line.down;
  }

  get emHeightAscent(): number {
    return baselineOffset(this.#line, 'top') - this.#line.down;
  }

  get emHeightDescent(): number {
    return this.#line.down - baselineOffset(this.#line, 'bottom');
  }

  get hangingBaseline(): number {
    return baselineOffset(this.#line, 'hanging') - this.#line.down;
  }

  get alphabeticBaseline(): number {
    return 0 - this.#line.down;
  }

  get ideographicBaseline(): number {
    return baselineOffset(this.#line, 'ideographic') - this.#line.down;
  }

  /** Only this needs Skia, so it waits until the page asks. */
  #inkBounds(): Rectangle {
    return (this.#ink ??= withOwned((own) => {
      let ink: Rectangle | undefined;
      forEachRun(this.#realm, this.#line, own, ({ glyphs, positions }, font) => {
        const bounds = font.getGlyphBounds(glyphs);
        for (let index = 0; index < glyphs.length; index++) {
          const [x, y] = positions.slice(2 * index, 2 * index + 2);
          const [left, top, right, bottom] = bounds.subarray(4 * index, 4 * index + 4);
          if (left === right) continue;
          ink ??= [Infinity, Infinity, -Infinity, -Infinity];
          ink = [
            Math.min(ink[0], x + left),
            Math.min(ink[1], y + top),
            Math.max(ink[2], x + right),
            Math.max(ink[3], y + bottom),
          ];
        }
      });
      return ink ?? [0, 0, 0, 0];
    }));
  }
}

export abstract class CanvasText extends ContextMixin {
  get font(): string {
    return serializeFont(this[DRAWING].state.font);
  }

  set font(value: unknown) {
    const drawing = this[DRAWING];
    const parentSize = (): number => {
      if (!(drawing.canvas as Partial<Element>).isConnected) return DEFAULT_FONT.size;
      const size = drawing.styleOfCanvas('font-size');
      return size.endsWith('px') ? parseFloat(size) : INITIAL_FONT_SIZE;
    };
    const font = parseFont(String(value), { parentSize, viewport: this[REALM].environment.viewport });
    if (font !== undefined) drawing.update({ font });
  }

  get fontStretch(): string {
    return this[DRAWING].state.font.stretch;
  }

  set fontStretch(stretch: string) {
    if (STRETCHES.has(stretch)) this[DRAWING].update({ font: { ...this[DRAWING].state.font, stretch } });
  }

  get fontVariantCaps(): string {
    return this[DRAWING].state.font.caps;
  }

  set fontVariantCaps(caps: string) {
    if (CAPS_VALUES.includes(caps)) this[DRAWING].update({ font: { ...this[DRAWING].state.font, caps } });
  }

  get letterSpacing(): string {
    return this[DRAWING].state.letterSpacing;
  }

  set letterSpacing(value: unknown) {
    setSpacing(this[DRAWING], 'letterSpacing', String(value));
  }

  get wordSpacing(): string {
    return this[DRAWING].state.wordSpacing;
  }

  set wordSpacing(value: unknown) {
    setSpacing(this[DRAWING], 'wordSpacing', String(value));
  }

  fillText(text: unknown, x: number, y: number, ...[maxWidth]: number[]): void {
    drawText(this[DRAWING], 'fillStyle', text, x, y, maxWidth);
  }

  strokeText(text: unknown, x: number, y: number, ...[maxWidth]: number[]): void {
    drawText(this[DRAWING], 'strokeStyle', text, x, y, maxWidth);
  }

  measureText(text: unknown): TextMetrics {
    return this[REALM].create(TextMetrics, placeLine(this[DRAWING], String(text)));
  }
}
