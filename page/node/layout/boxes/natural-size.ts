// The sizes that canvases, images and controls have of themselves. Those of controls are Chromium's on Linux, roughly.
import { type Box, largest, type Layout, type NaturalSize } from './box.ts';

const DEFAULT_OBJECT = { width: 300, height: 150 };
const FIXED_INPUTS = new Map<string, NaturalSize>([
  ['checkbox', { width: 13, height: 13 }],
  ['radio', { width: 13, height: 13 }],
  ['range', { width: 129, height: 16 }],
  ['file', { width: 253, height: 21, baseline: 15 }],
]);

function withRatio(width: number, height: number): NaturalSize {
  return { width, height, ratio: width > 0 && height > 0 ? width / height : undefined };
}

export function naturalSizeOf(layout: Layout, box: Box): NaturalSize {
  const element = box.element!;
  switch (element.localName) {
    case 'canvas':
      return withRatio((element as HTMLCanvasElement).width, (element as HTMLCanvasElement).height);
    case 'img':
      return withRatio((element as HTMLImageElement).naturalWidth, (element as HTMLImageElement).naturalHeight);
    case 'svg': {
      const [, , width, height] = (element.getAttribute('viewBox') ?? '')
        .trim()
        .split(/[\s,]+/)
        .map(Number);
      return width > 0 && height > 0 ? { ratio: width / height } : DEFAULT_OBJECT;
    }
    case 'audio':
      return { width: 300, height: 54 };
    case 'input':
    case 'select':
    case 'textarea':
      return controlSize(layout, box);
    default:
      return DEFAULT_OBJECT;
  }
}

function controlSize(layout: Layout, { element, style }: Box): NaturalSize {
  const fixed = FIXED_INPUTS.get((element as HTMLInputElement).type);
  if (fixed !== undefined) return { baseline: style.length('height', undefined) ?? fixed.height, ...fixed };
  const { ascent, descent, lineGap } = layout.metricsOf(style);
  const normal = ascent + descent + lineGap;
  const height = style.lineHeight ?? normal;
  const baseline = ascent + Math.floor((height - ascent - descent) / 2);
  const count = (attribute: string, initial: number): number => Number(element!.getAttribute(attribute)) || initial;
  const { localName, type, value } = element as HTMLInputElement;
  if (localName === 'select') {
    const widths = [...element!.querySelectorAll('option')].map(({ text }) => layout.widthOf(style, text));
    if (style.get('appearance') === 'none') return { width: Math.ceil(largest(widths)), height, baseline };
    return { width: Math.ceil(largest(widths)) + 20, height: normal + 2, baseline: ascent + 1 };
  }
  if (localName === 'textarea') {
    return { width: Math.ceil(count('cols', 20) * layout.widthOf(style, '0')) + 15, height: count('rows', 2) * height };
  }
  if (/^(button|submit|reset)$/.test(type))
    return { width: layout.widthOf(style, value || (type === 'button' ? '' : type)), height, baseline };
  return { width: Math.round((count('size', 20) * 0.6 + 1.275) * style.fontSize), height, baseline };
}
