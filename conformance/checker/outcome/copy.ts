// Blits, resolves and copies into textures (sections 3.8.5 and 4.3.3).
import { contains, regionOf } from '../samples/candidates.ts';
import { PixelSet } from '../samples/pixel-set.ts';
import type { Format } from '../script/formats.ts';
import type { Surface } from '../script/framebuffers.ts';
import type { CopyStep } from '../script/steps.ts';
import { Filter, intervalsOf, newBounds } from '../texture/filter.ts';
import { FILTER_ERROR } from '../texture/sampler.ts';
import { clamp, hull, hullOf, isWithin, widened, type Interval } from '../tolerances.ts';
import { type Color, type Content, eitherColor } from './content.ts';
import { fromSrgb, isEncoded, loaded, stepAt, stored, toSrgb } from './rounding.ts';
import { BLANK, type Held, type Surfaces } from './surfaces.ts';

/** In pixels of the source. */
const PLACE_ERROR = 1 / 128;

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;

/** The samples may be averaged before or after they are decoded from sRGB, and in pairs that are rounded. */
function resolved(samples: Interval[][], format: Format): Interval[] {
  const all = hullOf(samples);
  return all.map(([least, most], channel) => {
    if (least === most) return [least, most];
    const ends = [0, 1].map((end) => samples.map((color) => loaded(format, channel, color[channel])[end]));
    const encoded = isEncoded(format, channel) ? ends.map((values) => fromSrgb(mean(values.map(toSrgb)))) : [];
    const pairs = stepAt(format, channel, Math.max(-least, most)) / 2;
    return stored(format, channel, widened(hull(...ends.map(mean), ...encoded), pairs), false);
  });
}

const samplesAt = (surfaces: Surfaces, surface: Surface, pixel: number): Held[] => {
  const { size, samples } = surface.image;
  return Array.from({ length: samples }, (_, sample) =>
    surfaces.planeOf(surface).at(sample * size[0] * size[1] + pixel),
  );
};

/** A pixel's colour, resolved if it has several samples. */
export function colorAt(surfaces: Surfaces, surface: Surface, pixel: number): Color {
  const held = samplesAt(surfaces, surface, pixel);
  const colorOf = ({ contents, location }: Held): Color =>
    eitherColor(
      contents.map(({ colors }) => colors[location]),
      held.length > 1 ? 'multisampling' : contents.at(-1)!.choice?.rule,
    );
  if (held.length === 1) return colorOf(held[0]);
  const first = colorOf(held[0]);
  const sources = held.map((one) => (one.contents === held[0].contents ? first : colorOf(one)));
  return { sources, combine: (samples) => resolved(samples, surface.image.format) };
}

/** The first and the last pixel between two corners, on one axis. */
function pixelsBetween(corners: number[], axis: number): Interval {
  const [low, high] = hull(corners[axis], corners[axis + 2]);
  return [low, high - 1];
}

const isFiltered = ({ isLinear, from, to }: CopyStep): boolean =>
  isLinear && [0, 1].some((axis) => Math.abs(from[axis + 2] - from[axis]) !== Math.abs(to[axis + 2] - to[axis]));

/** Where the centre of a pixel of the target falls in the source, on each axis. Nothing if it is not copied to. */
function sourceOf({ from, to, state, source, target }: CopyStep, pixel: number): Interval[] | undefined {
  const place = [pixel % target.size[0], Math.floor(pixel / target.size[0])];
  if (state.enabled.has('SCISSOR_TEST') && !contains(regionOf(state.scissor), place[0], place[1])) return undefined;
  if (!place.every((at, axis) => isWithin(at, pixelsBetween(to, axis)))) return undefined;
  const box = place.map((at, axis) => {
    const scale = (from[axis + 2] - from[axis]) / (to[axis + 2] - to[axis]);
    return widened(hull(from[axis] + (at + 0.5 - to[axis]) * scale), PLACE_ERROR);
  });
  // WebGL leaves a pixel alone if its centre falls outside the source.
  return box.every(([low, high], axis) => high >= 0 && low <= source.size[axis]) ? box : undefined;
}

/** Whether the pixel is certain to be copied to. */
export const isCopiedTo = (step: CopyStep, pixel: number): boolean =>
  sourceOf(step, pixel)?.every(([low, high], axis) => low >= 0 && high <= step.source.size[axis]) ?? false;

/** The pixels of the source that the filter may take, by their numbers. */
function pixelsUnder(step: CopyStep, box: Interval[]): number[] {
  const [reach, { size }] = [isFiltered(step) ? 0.5 : 0, step.source];
  const [[left, right], [bottom, top]] = box.map(([low, high], axis) =>
    [low - reach, high + reach].map((end) => clamp(Math.floor(end), [0, size[axis] - 1])),
  );
  const pixels: number[] = [];
  for (let y = bottom; y <= top; y++) for (let x = left; x <= right; x++) pixels.push(y * size[0] + x);
  return pixels;
}

export const sourcesOf = (step: CopyStep, { numbers }: PixelSet): PixelSet =>
  new PixelSet(
    [...numbers].flatMap((pixel) => {
      const box = sourceOf(step, pixel);
      return box === undefined ? [] : pixelsUnder(step, box);
    }),
    step.source.size[0],
  );

/** The filter may stop at the edge of the source's rectangle, or at that of its image. */
function filtered(
  { from, source: { size } }: CopyStep,
  box: Interval[],
  pixels: number[],
  colors: Interval[][],
): Interval[] {
  const limits: Interval[][] = [size.map((side) => [0, side - 1]), [0, 1].map((axis) => pixelsBetween(from, axis))];
  const options = limits.map(([columns, rows]) => {
    const bounds = newBounds();
    const numberOf = (x: number, y: number): number =>
      clamp(clamp(y, rows), limits[0][1]) * size[0] + clamp(clamp(x, columns), limits[0][0]);
    new Filter((x, y, _, into) => into.set(colors[pixels.indexOf(numberOf(x, y))].flat())).over(
      box.flat(),
      true,
      bounds,
    );
    return intervalsOf(bounds);
  });
  return hullOf(options).map((channel) => widened(channel, (FILTER_ERROR / 2) * Math.max(1, -channel[0], channel[1])));
}

/** What a pixel of the destination may become. */
function copied(
  step: CopyStep,
  [source, destination]: Surface[],
  box: Interval[],
  old: Content[],
  surfaces: Surfaces,
  isOwn: boolean,
): Content[] {
  const [pixels, { format }, into] = [pixelsUnder(step, box), source.image, destination.image.format];
  if (format.kind === 'depth') {
    const [takesDepth, takesStencil] = ['DEPTH', 'STENCIL'].map((name) => step.buffers.includes(name));
    const all = new Set(
      pixels.flatMap((pixel) => samplesAt(surfaces, source, pixel)).flatMap(({ contents }) => contents),
    );
    return [...all].flatMap(({ depth, stencil }) =>
      (takesDepth && takesStencil ? old.slice(0, 1) : old).map((kept) => ({
        ...kept,
        ...(takesDepth && { depth }),
        ...(takesStencil && { stencil }),
      })),
    );
  }
  const sources = pixels.map((pixel) => colorAt(surfaces, source, pixel));
  const convert = (color: Interval[]): Interval[] =>
    color.map((values, channel) => stored(into, channel, loaded(format, channel, values), isOwn));
  const options: Color[] = isFiltered(step)
    ? [{ sources, combine: (colors) => convert(filtered(step, box, pixels, colors)), rule: 'blit-filtering' }]
    : sources.map((color) =>
        format.name === into.name ? color : { sources: [color], combine: ([channels]) => convert(channels) },
      );
  return options.map((color) => ({ ...BLANK, colors: [color] }));
}

/** Each source with a destination. */
export const pairsOf = ({ source, target }: CopyStep): Surface[][] =>
  [...target.colors.map((surface) => [source.colors[0], surface]), [source.depthStencil, target.depthStencil]].filter(
    (pair): pair is Surface[] => !pair.includes(undefined),
  );

export function copy(step: CopyStep, pair: Surface[], { numbers }: PixelSet, surfaces: Surfaces, isOwn: boolean): void {
  const plane = surfaces.planeOf(pair[1]);
  for (const pixel of numbers) {
    const box = sourceOf(step, pixel);
    if (box === undefined) continue;
    const { contents, location } = plane.at(pixel);
    const old = contents.map((content) => ({ ...content, colors: [content.colors[location]], choice: undefined }));
    plane.cells.set(pixel, {
      contents: [...copied(step, pair, box, old, surfaces, isOwn), ...(isCopiedTo(step, pixel) ? [] : old)],
      location: 0,
    });
  }
}
