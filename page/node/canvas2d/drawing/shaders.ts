// Gradients, patterns and images, as Skia paints with them.
import type { FilterMode, Image, MipmapMode, Shader } from 'canvaskit-wasm';
import type { Color } from '../../css/color.ts';
import { type Affine, multiply, rotation, rowsOf } from '../../geometry/affine.ts';
import { premultiplied } from '../../../images/alpha.ts';
import type { Bitmap } from '../../../images/bitmap.ts';
import { WasmCache } from '../../skia/cache.ts';
import { skiaImageOf } from '../../skia/images.ts';
import { type Own, skia } from '../../skia/load.ts';

export interface Gradient {
  readonly kind: 'linear' | 'radial' | 'conic';
  /** The arguments of the method that created it. */
  readonly geometry: readonly number[];
  /** In the order in which they were added. */
  readonly stops: readonly { offset: number; color: Color }[];
}

export interface Pattern {
  readonly kind: 'pattern';
  readonly bitmap: Bitmap;
  readonly repeatsX: boolean;
  readonly repeatsY: boolean;
  readonly transform: Affine;
}

export type Smoothing = ImageSmoothingQuality | 'none';

/** Both parameters of Mitchell and Netravali's cubic filter. */
export const MITCHELL = 1 / 3;

const images = new WasmCache<Bitmap, Image>(64 << 20, (image) => image.delete());

export function imageOf(bitmap: Bitmap): Image {
  return images.use(bitmap, bitmap.data.length, () => skiaImageOf(premultiplied(bitmap)));
}

/** Chromium's choice of filter. Undefined stands for the cubic one, which it takes only to enlarge. */
export function samplingOf(smoothing: Smoothing, [a, b, c, d]: Affine): [FilterMode, MipmapMode] | undefined {
  const { FilterMode, MipmapMode } = skia();
  if (smoothing === 'none') return [FilterMode.Nearest, MipmapMode.None];
  if (smoothing === 'low') return [FilterMode.Linear, MipmapMode.None];
  if (smoothing === 'high' && a * a + b * b > 1 && c * c + d * d > 1) return undefined;
  return [FilterMode.Linear, MipmapMode.Linear];
}

export function patternShader(pattern: Pattern, smoothing: Smoothing, transform: Affine, own: Own): Shader {
  const { Repeat, Decal } = skia().TileMode;
  const [tileX, tileY] = [pattern.repeatsX ? Repeat : Decal, pattern.repeatsY ? Repeat : Decal];
  const sampling = samplingOf(smoothing, multiply(transform, pattern.transform));
  const [image, matrix] = [imageOf(pattern.bitmap), rowsOf(pattern.transform)];
  if (sampling === undefined) return own(image.makeShaderCubic(tileX, tileY, MITCHELL, MITCHELL, matrix));
  return own(image.makeShaderOptions(tileX, tileY, ...sampling, matrix));
}

/** Null for one that paints nothing. */
export function gradientShader({ kind, geometry, stops }: Gradient, own: Own): Shader | null {
  const { Shader, TileMode } = skia();
  if (stops.length === 0) return null;
  const sorted = stops.toSorted((first, second) => first.offset - second.offset);
  if (sorted[0].offset > 0) sorted.unshift({ ...sorted[0], offset: 0 });
  if (sorted.at(-1)!.offset < 1) sorted.push({ ...sorted.at(-1)!, offset: 1 });
  const colors = Float32Array.from(sorted.flatMap(({ color }) => color.rgba));
  const ramp = [colors, sorted.map(({ offset }) => offset), TileMode.Clamp] as const;
  if (kind === 'conic') {
    const [angle, x, y] = geometry;
    return own(Shader.MakeSweepGradient(0, 0, ...ramp, rowsOf(multiply([1, 0, 0, 1, x, y], rotation(angle)))));
  }
  const [start, end] = [geometry.slice(0, geometry.length / 2), geometry.slice(geometry.length / 2)];
  if (start.every((number, index) => number === end[index])) return null;
  if (kind === 'linear') return own(Shader.MakeLinearGradient(start, end, ...ramp));
  return own(Shader.MakeTwoPointConicalGradient(start.slice(0, 2), start[2], end.slice(0, 2), end[2], ...ramp));
}
