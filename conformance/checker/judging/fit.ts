// Whether what a side has at a pixel is among the things that the pixel may hold.
import type { Violation } from '../../validate/verdict.ts';
import { depthRounding } from '../outcome/compare.ts';
import type { Content } from '../outcome/content.ts';
import { isEncoded, stepAt, toSrgb } from '../outcome/rounding.ts';
import { hullOf, type Interval, isWithin, spelled, widened } from '../tolerances.ts';
import { placeOf, type Result, type Values } from './results.ts';

/** One side's values at a pixel. */
export interface Seen {
  color?: number[];
  depth?: number;
  stencil?: number;
}

export function seenAt(result: Result, { color, depth, stencil }: Values, pixel: number): Seen {
  const place = placeOf(result, pixel);
  return {
    color: color && [0, 1, 2, 3].map((channel) => color[4 * place + channel]),
    depth: depth?.[place],
    stencil: stencil?.[place],
  };
}

/** What may be seen of the values that a channel may hold. `tolerance` is a part of 1. */
function visible({ color, isBytes }: Result, [low, high]: Interval, channel: number, tolerance: number): Interval {
  const { format } = color!.image;
  if (!isBytes) {
    // A value of a format is within half a step of what a lookup gives for it.
    const error = (end: number): number =>
      (Number.isFinite(end) ? 0.499 * stepAt(format, channel, end) : 0) + tolerance;
    return [low - error(low), high + error(high)];
  }
  // An sRGB image is read as it is stored, and any other size of channel is rounded to a byte.
  const [least, most] = isEncoded(format, channel) ? [toSrgb(low), toSrgb(high)] : [low, high];
  const error = ((format.bits[channel] ?? 8) === 8 ? 0.499 : 0.999) + 255 * tolerance;
  return [Math.ceil(255 * least - error), Math.floor(255 * most + error)];
}

export const fitsColor = (result: Result, { color }: Seen, channels: Interval[] | undefined, tolerance = 0): boolean =>
  color === undefined ||
  color.every((value, at) => {
    const [low, high] = channels![at];
    return (
      isWithin(value, visible(result, channels![at], at, tolerance)) ||
      Number.isNaN(low - high) ||
      (Number.isNaN(value) && high - low === Infinity)
    );
  });

const fitsDepth = ({ depthStencil }: Result, { depth }: Seen, content: Content): boolean =>
  depth === undefined || isWithin(depth, widened(content.depth.range, depthRounding(depthStencil!.image.format)));

export const fitsDepthAndStencil = (result: Result, seen: Seen, content: Content): boolean =>
  fitsDepth(result, seen, content) && (seen.stencil === undefined || seen.stencil === content.stencil);

/** For a pixel that fits nothing. `colors` are those of the contents whose depth and stencil fit. */
export function describeMisfit(
  result: Result,
  seen: Seen,
  contents: Content[],
  colors: Interval[][],
): Pick<Violation, 'fault' | 'text'> {
  const where = result.step === undefined ? '' : ` in ${result.name}`;
  const must = (options: (number | Interval)[][]): string =>
    [...new Set(options.map(spelled))].slice(0, 4).join(' or ');
  const byDepth = contents.filter((content) => fitsDepth(result, seen, content));
  if (byDepth.length === 0) {
    const digits = (depth: number): string => depth.toFixed(8);
    const bounds = new Set(contents.map(({ depth }) => [...new Set(depth.range.map(digits))].join('..')));
    return {
      fault: 'depth',
      text: `the depth${where} is ${digits(seen.depth!)}, where it must be ${[...bounds].slice(0, 4).join(' or ')}`,
    };
  }
  if (colors.length === 0) {
    return {
      fault: 'stencil',
      text: `the stencil value is ${seen.stencil}, where it must be ${must(byDepth.map(({ stencil }) => [stencil]))}`,
    };
  }
  const bounds = (colors.length > 4 ? [hullOf(colors)] : colors).map((color) =>
    color.map((channel, at) => visible(result, channel, at, 0)),
  );
  return { fault: 'color', text: `the colour${where} is ${spelled(seen.color!)}, where it must be ${must(bounds)}` };
}
