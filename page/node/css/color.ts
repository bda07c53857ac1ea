// Reads a CSS colour of any syntax, and writes it as HTML's "serialization of a color" does.
import { color, ColorNotation, computedValue, SyntaxFlag } from '@csstools/css-color-parser';
import { parseNodes, remembering } from './values.ts';

export interface Color {
  /** In sRGB, from 0 to 1, and not premultiplied. */
  readonly rgba: readonly number[];
  readonly text: string;
}

export const BLACK: Color = { rgba: [0, 0, 0, 1], text: '#000000' };
export const TRANSPARENT: Color = { rgba: [0, 0, 0, 0], text: 'rgba(0, 0, 0, 0)' };

/** As in Chromium's light colour scheme. */
const SYSTEM_COLORS = new Map(
  Object.entries({
    ...{ canvas: '#fff', canvastext: '#000', field: '#fff', fieldtext: '#000', graytext: '#808080' },
    ...{ linktext: '#00e', visitedtext: '#551a8b', activetext: '#f00', mark: '#ff0', marktext: '#000' },
    ...{ buttonface: '#efefef', buttontext: '#000', buttonborder: '#000' },
    ...{ highlight: '#0041c6cc', highlighttext: '#fff', selecteditem: '#1967d2', selecteditemtext: '#fff' },
  }),
);

const LEGACY_NOTATIONS = [ColorNotation.HEX, ColorNotation.RGB, ColorNotation.HSL, ColorNotation.HWB];
const MODERN_SYNTAXES = [SyntaxFlag.ColorMix, SyntaxFlag.RelativeColorSyntax];

/** Undefined if it is no colour. `currentColor` gives the CSS text that this keyword stands for. */
export function parseColor(css: string, currentColor: () => string = () => 'black'): Color | undefined {
  return parseAbsoluteColor(css.replace(/\bcurrentcolor\b/gi, currentColor));
}

const parseAbsoluteColor = remembering((css): Color | undefined => {
  // The end of the text closes a function, which the parser does not accept.
  const closed = css.includes('(') && !css.includes(')') ? `${css})` : css;
  const nodes = parseNodes(SYSTEM_COLORS.get(css.trim().toLowerCase()) ?? closed);
  const data = nodes.length === 1 && color(nodes[0]);
  if (data === false || typeof data.alpha !== 'number') return undefined;
  const isSrgb = data.colorNotation === ColorNotation.HEX || data.colorNotation === ColorNotation.RGB;
  const inSrgb = isSrgb ? data : color(parseNodes(`color(from ${nodes[0].toString()} srgb r g b)`)[0]);
  if (inSrgb === false) return undefined;
  const [alpha, ...channels] = [data.alpha, ...inSrgb.channels].map(clamp);
  if (LEGACY_NOTATIONS.includes(data.colorNotation) && !MODERN_SYNTAXES.some((flag) => data.syntaxFlags.has(flag))) {
    // A half rounds up, even where the conversion has left it a hair short.
    const bytes = [...channels, alpha].map((channel) => Math.round(channel * 255 + 1e-6));
    return { rgba: bytes.map((byte) => byte / 255), text: serializeBytes(bytes) };
  }
  // Rounding drops the last bits of `Math.pow` and `Math.cos`, which differ between engines.
  const rgb = channels.map((channel) => Math.round(channel * 2 ** 20) / 2 ** 20);
  return { rgba: [...rgb, alpha], text: computedValue(data) };
});

function clamp(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}

function serializeBytes([red, green, blue, alpha]: number[]): string {
  if (alpha === 255) return `#${Buffer.from([red, green, blue]).toString('hex')}`;
  const short = Math.round(alpha / 2.55) / 100;
  const opacity = Math.round(short * 255) === alpha ? short : Math.round(alpha / 0.255) / 1000;
  return `rgba(${red}, ${green}, ${blue}, ${opacity})`;
}
