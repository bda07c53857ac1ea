// An element's CSS transform, as it looks in the plane of the page. Perspective is left out.
import { boundsOf, type Rect } from '../boxes/box.ts';
import type { Style } from '../cascade/style.ts';
import { quantityOf, type Size } from '../css/quantities.ts';
import { parseTerms, type Term } from '../css/syntax.ts';

/** The arguments of `matrix()`. */
export type Matrix = readonly number[];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
const ORIGINS: Record<string, string> = { left: '0%', top: '0%', center: '50%', right: '100%', bottom: '100%' };

/** An unknown position must not make a size unknown, so zero times anything is zero. */
const times = (factor: number, value: number): number => (factor === 0 ? 0 : factor * value);

export function apply([a, b, c, d, e, f]: Matrix, x: number, y: number): number[] {
  return [times(a, x) + times(c, y) + e, times(b, x) + times(d, y) + f];
}

export function multiply(outer: Matrix, [a, b, c, d, e, f]: Matrix): Matrix {
  const linear = [...outer.slice(0, 4), 0, 0];
  return [...apply(linear, a, b), ...apply(linear, c, d), ...apply(outer, e, f)];
}

export function translation(x: number, y: number): Matrix {
  return [1, 0, 0, 1, x, y];
}

export function inverse([a, b, c, d, e, f]: Matrix): Matrix {
  const scale = 1 / (a * d - b * c);
  return [d, -b, -c, a, c * f - d * e, b * e - a * f].map((value) => value * scale);
}

/** The smallest upright rectangle around a transformed box. Like Chromium's, it is in 32-bit floats. */
export function transformedBounds(matrix: Matrix, { width, height }: Size): Rect {
  const [a, b, c, d, e, f] = matrix;
  const corners = [
    [0, 0],
    [width, 0],
    [0, height],
    [width, height],
  ].map(([x, y]) => apply([a, b, c, d, 0, 0], x, y));
  const bounds = boundsOf(corners.map(([x, y]) => ({ x, y, width: 0, height: 0 })));
  const [x, y] = [e + (a >= 0 && c >= 0 ? 0 : bounds.x), f + (b >= 0 && d >= 0 ? 0 : bounds.y)];
  return { x: Math.fround(x), y: Math.fround(y), width: Math.fround(bounds.width), height: Math.fround(bounds.height) };
}

function functionMatrix(name: string, terms: Term[], style: Style, { width, height }: Size): Matrix {
  const bases = name.startsWith('translate') ? (name.endsWith('y') ? [height] : [width, height]) : [];
  const values = terms
    .flatMap((term) => quantityOf(term, style) ?? [])
    .map((quantity, at) => quantity.at(bases[at] ?? 1));
  const [first = 0, second] = values;
  const [angle, secondAngle] = [first, second ?? 0].map((degrees) => (degrees * Math.PI) / 180);
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)].map((value) =>
    first % 90 === 0 ? Math.round(value) : value,
  );
  const matrices: Record<string, Matrix | undefined> = {
    matrix: values.length === 6 ? values : undefined,
    matrix3d: values.length === 16 ? [0, 1, 4, 5, 12, 13].map((at) => values[at]) : undefined,
    translate: translation(first, second ?? 0),
    translatex: translation(first, 0),
    translatey: translation(0, first),
    scale: [first, 0, 0, second ?? first, 0, 0],
    scalex: [first, 0, 0, 1, 0, 0],
    scaley: [1, 0, 0, first, 0, 0],
    rotate: [cosine, sine, -sine, cosine, 0, 0],
    rotatex: [1, 0, 0, cosine, 0, 0],
    rotatey: [cosine, 0, 0, 1, 0, 0],
    skew: [1, Math.tan(secondAngle), Math.tan(angle), 1, 0, 0],
    skewx: [1, 0, Math.tan(angle), 1, 0, 0],
    skewy: [1, Math.tan(angle), 0, 1, 0, 0],
  };
  return matrices[name.replace(/^(translate|scale)3d$|^(rotate)z$/, '$1$2')] ?? IDENTITY;
}

/** The `transform` property alone, about the box's corner. */
export function transformPropertyOf(style: Style, size: Size): Matrix {
  const functions = parseTerms(style.get('transform')).filter(({ type }) => type === 'function');
  return functions.map(({ name, terms }) => functionMatrix(name, terms, style, size)).reduce(multiply, IDENTITY);
}

export function originOf(style: Style, { width, height }: Size): number[] {
  const [first, second = 'center'] = parseTerms(style.get('transform-origin')).map(({ text }) => text);
  const isSwapped = /top|bottom/.test(first) || /left|right/.test(second);
  return (isSwapped ? [second, first] : [first, second]).map(
    (text, at) => quantityOf(parseTerms(ORIGINS[text] ?? text)[0], style)?.at(at === 0 ? width : height) ?? 0,
  );
}

/** All that transforms a box, about its `transform-origin`. */
export function transformOf(style: Style, size: Size): Matrix {
  const names = ['translate', 'rotate', 'scale', 'transform'].filter((name) => style.get(name) !== 'none');
  if (names.length === 0) return IDENTITY;
  const matrices = names.map((name) =>
    name === 'transform'
      ? transformPropertyOf(style, size)
      : functionMatrix(name, parseTerms(style.get(name)), style, size),
  );
  const [x, y] = originOf(style, size);
  return [translation(x, y), ...matrices, translation(-x, -y)].reduce(multiply);
}
