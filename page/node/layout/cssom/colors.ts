// Colours as the object model writes them. Some pages have the browser parse a colour for them this way.
import { parseColor } from '../../css/color.ts';

export function isColorProperty(name: string): boolean {
  return /^((background|border-(top|right|bottom|left))-)?color$/.test(name);
}

/** Undefined if it is no colour. */
export function colorText(css: string, currentColor?: () => string): string | undefined {
  const color = parseColor(css, currentColor);
  return color?.text.startsWith('#')
    ? `rgb(${color.rgba
        .slice(0, 3)
        .map((channel) => Math.round(channel * 255))
        .join(', ')})`
    : color?.text;
}
