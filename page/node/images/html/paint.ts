// Paints HTML that has been laid out: background colours, solid borders, and text with its stroke, shadows and lines.
// Boxes are painted in the order of the document.
import { createContext2d } from '../../canvas2d/index.ts';
import { parseColor } from '../../css/color.ts';
import { paddingBoxOf } from '../../layout/api/geometry.ts';
import { transformOf } from '../../layout/api/transforms.ts';
import type { Fragment, Word } from '../../layout/boxes/box.ts';
import type { Style } from '../../layout/cascade/style.ts';
import { quantityOf } from '../../layout/css/quantities.ts';
import { parseTerms, splitTerms, textOf } from '../../layout/css/syntax.ts';
import type { Realm } from '../../realm/realm.ts';
import type { Bitmap } from '../../../images/bitmap.ts';
import type { Size } from '../formats/format.ts';

/** Where one of these has any other value than `none`, the picture would differ from a browser's. */
const UNSUPPORTED = ['background-image', 'box-shadow', 'filter', 'backdrop-filter', 'clip-path', 'mask-image'];

/** CSS's initial value for text, where a canvas has 10. */
const MITER_LIMIT = 4;

interface Shadow {
  color: string;
  x: number;
  y: number;
  blur: number;
}

function colorOf(style: Style, css: string): string {
  const inherited = (): string => (style.parent === undefined ? 'black' : colorOf(style.parent, 'currentcolor'));
  const current = (): string => parseColor(style.get('color'), inherited)?.text ?? 'black';
  return parseColor(css, current)?.text ?? current();
}

/** The last is painted first. */
function shadowsOf(style: Style): Shadow[] {
  const shadows = splitTerms(parseTerms(style.get('text-shadow')), ',').flatMap((terms) => {
    const lengths = terms.map((term) => quantityOf(term, style)?.at(0));
    const [x, y, blur = 0] = lengths.filter((length) => length !== undefined);
    const color = colorOf(style, textOf(terms.filter((_, at) => lengths[at] === undefined)));
    return y === undefined ? [] : [{ color, x, y, blur }];
  });
  return shadows.reverse();
}

/** The lines of an element are drawn on all text inside it. */
function decorationsOf(style: Style | undefined): { line: string; color: string }[] {
  if (style === undefined) return [];
  const own = `${style.get('text-decoration')} ${style.get('text-decoration-line')}`;
  const color = colorOf(style, style.get('text-decoration-color'));
  const lines = own.match(/underline|overline|line-through/g) ?? [];
  return [...decorationsOf(style.parent), ...lines.map((line) => ({ line, color }))];
}

/** A word that may break anywhere comes as letters. Those on one line are shaped together. */
function joined(words: Word[]): Word[] {
  const result: Word[] = [];
  for (const word of words) {
    const last = result.at(-1);
    const continues =
      last?.style === word.style && last.baseline === word.baseline && last.text !== ' ' && word.text !== ' ';
    if (continues && Math.abs(last.x + last.width - word.x) < 1 / 64)
      result[result.length - 1] = { ...last, text: last.text + word.text, width: last.width + word.width };
    else result.push(word);
  }
  return result;
}

class Painter {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly onUnsupported: (feature: string) => void,
  ) {}

  paintInside(fragment: Fragment): void {
    const { context } = this;
    for (const { fragment: child, x, y } of fragment.children) {
      const { style, kind, scrolls } = child.box;
      context.save();
      context.translate(x, y);
      if (kind !== 'inline') context.transform(...(transformOf(style, child) as Parameters<typeof context.transform>));
      context.globalAlpha *= style.number('opacity');
      if (style.get('visibility') === 'visible') this.#paintBox(child);
      if (scrolls) {
        const clip = paddingBoxOf(child);
        context.beginPath();
        context.rect(clip.x, clip.y, clip.width, clip.height);
        context.clip();
      }
      this.paintInside(child);
      context.restore();
    }
    const words = joined(fragment.words ?? []).filter(({ style }) => style.get('visibility') === 'visible');
    const isStrokedFirst = ({ style }: Word): boolean => /^(markers )?stroke/.test(style.get('paint-order'));
    for (const word of words) if (isStrokedFirst(word)) this.#strokeWord(word);
    // As in Chromium, a shadow is that of the fill alone, and covers a stroke that was painted before it.
    for (const word of words) for (const shadow of shadowsOf(word.style)) this.#paintShadow(word, shadow);
    for (const word of words) this.#fillWord(word);
    for (const word of words) if (!isStrokedFirst(word)) this.#strokeWord(word);
  }

  #paintBox({ box: { style, kind, element }, width, height, frame: { border } }: Fragment): void {
    const { context } = this;
    for (const name of UNSUPPORTED) if (!/^(none)?$/.test(style.get(name))) this.onUnsupported(`HTML with ${name}`);
    if (kind === 'replaced') this.onUnsupported(`HTML with <${element!.localName}>`);
    if (style.display === 'list-item' && !/none/.test(listStyleOf(style))) this.onUnsupported('the marker of a list');
    const radius =
      quantityOf(parseTerms(style.get('border-radius') || '0')[0], style)?.at(Math.min(width, height)) ?? 0;
    const outline = (): void => {
      context.beginPath();
      context.roundRect(0, 0, width, height, Math.max(radius, 0));
    };
    outline();
    context.fillStyle = colorOf(style, style.get('background-color'));
    context.fill();

    const [right, bottom] = [width - border.right, height - border.bottom];
    const [middleX, middleY] = [(border.left + right) / 2, (border.top + bottom) / 2];
    const sides = {
      top: [0, 0, width, 0],
      right: [width, 0, width, height],
      bottom: [width, height, 0, height],
      left: [0, height, 0, 0],
    };
    const colors = Object.keys(sides).map((side) => colorOf(style, style.get(`border-${side}-color`)));
    const isUniform = new Set(colors).size === 1;
    for (const [at, [side, [x0, y0, x1, y1]]] of Object.entries(sides).entries()) {
      if (border[side as keyof typeof sides] === 0) continue;
      if (style.get(`border-${side}-style`) !== 'solid') this.onUnsupported('HTML with a border that is not solid');
      context.save();
      if (!isUniform) {
        context.beginPath();
        for (const [x, y] of [
          [x0, y0],
          [x1, y1],
          [middleX, middleY],
        ])
          context.lineTo(x, y);
        context.clip();
      }
      outline();
      const innerRadius = Math.max(radius - border.top, 0);
      context.roundRect(border.left, border.top, right - border.left, bottom - border.top, innerRadius);
      context.fillStyle = colors[at];
      context.fill('evenodd');
      context.restore();
      if (isUniform) return;
    }
  }

  #paintShadow(word: Word, { color, x, y, blur }: Shadow): void {
    const { context } = this;
    const { a, b } = context.getTransform();
    context.save();
    context.translate(x, y);
    // A filter's lengths are in pixels of the canvas, and a shadow's blur is twice its standard deviation.
    if (blur > 0) context.filter = `blur(${(Math.sqrt(a * a + b * b) * blur) / 2}px)`;
    this.#fillWord(word, color);
    context.restore();
  }

  #useFont(style: Style): void {
    const { context } = this;
    context.font = style.font;
    context.letterSpacing = `${style.number('letter-spacing')}px`;
  }

  #strokeWord({ text, style, x, baseline }: Word): void {
    const lineWidth = style.number('-webkit-text-stroke-width');
    if (lineWidth === 0) return;
    this.#useFont(style);
    const strokeStyle = colorOf(style, style.get('-webkit-text-stroke-color'));
    Object.assign(this.context, { strokeStyle, lineWidth, miterLimit: MITER_LIMIT }).strokeText(text, x, baseline);
  }

  #fillWord({ text, style, x, baseline, width }: Word, shadowColor?: string): void {
    const { context } = this;
    this.#useFont(style);
    context.fillStyle = shadowColor ?? colorOf(style, style.get('-webkit-text-fill-color'));
    context.fillText(text, x, baseline);
    for (const decoration of decorationsOf(style)) {
      const ascent = context.measureText(text).fontBoundingBoxAscent;
      const thickness = Math.max(Math.floor(style.fontSize / 10), 1);
      const offsets: Record<string, number> = { underline: Math.ceil(thickness / 2), overline: -ascent - thickness };
      context.fillStyle = shadowColor ?? decoration.color;
      context.fillRect(
        x,
        Math.round(baseline + (offsets[decoration.line] ?? -ascent / 3 - thickness / 2)),
        width,
        thickness,
      );
    }
  }
}

function listStyleOf(style: Style | undefined): string {
  return style === undefined
    ? ''
    : style.get('list-style') || style.get('list-style-type') || listStyleOf(style.parent);
}

/** What is inside the fragment, at `scale` pixels for each of CSS's. */
export function paintContents(
  realm: Realm,
  fragment: Fragment,
  size: Size,
  scale: number,
  onUnsupported: (feature: string) => void,
): Bitmap {
  const renderer = createContext2d(realm, {}, size, {});
  const context = renderer.context as CanvasRenderingContext2D;
  context.scale(scale, scale);
  context.textRendering = 'geometricPrecision';
  new Painter(context, onUnsupported).paintInside(fragment);
  const bitmap = renderer.read();
  renderer.resize(0, 0);
  return bitmap;
}
