// Blits, resolves and copies into textures (sections 3.8.5 and 4.3.3).
import { contains, regionOf } from '../samples/candidates.ts';
import type { Format } from '../script/formats.ts';
import type { Surface } from '../script/framebuffers.ts';
import type { CopyStep } from '../script/steps.ts';
import { combinations, linearOver, type Grid } from '../texture/filter.ts';
import { FILTER_ERROR } from '../texture/lookup.ts';
import { clamp, hull, hullOf, isWithin, widened, type Interval } from '../tolerances.ts';
import type { Content } from './framebuffer.ts';
import { fromSrgb, isEncoded, loaded, stepAt, stored, toSrgb } from './rounding.ts';
import type { Plane, Surfaces } from './surfaces.ts';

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

/** Where a pixel's centre falls in the source, on one axis. */
function sourceOf({ from, to }: CopyStep, at: number, axis: number): Interval {
  const scale = (from[axis + 2] - from[axis]) / (to[axis + 2] - to[axis]);
  return widened(hull(from[axis] + (at + 0.5 - to[axis]) * scale), PLACE_ERROR);
}

function copyPlane(step: CopyStep, source: Surface, surfaces: Surfaces, destination: Surface, isOwn: boolean): void {
  const { state, buffers, to } = step;
  const [{ size, samples, format }, [width, height]] = [source.image, destination.image.size];
  const from: Plane = [...surfaces.plane(source)];
  const into = surfaces.plane(destination);
  const samplesAt = (at: number[]): Content[][] => {
    const [x, y] = at.map((value, axis) => clamp(value, [0, size[axis] - 1]));
    return Array.from({ length: samples }, (_, sample) => from[(sample * size[1] + y) * size[0] + x]);
  };
  const grid: Grid = (at) =>
    resolved(
      samplesAt(at).map((contents) => hullOf(contents.map(({ color }) => color))),
      format,
    );
  const isScaled = [0, 1].some(
    (axis) => Math.abs(step.from[axis + 2] - step.from[axis]) !== Math.abs(to[axis + 2] - to[axis]),
  );
  const isSameFormat = JSON.stringify(format) === JSON.stringify(destination.image.format);

  const copied = (box: Interval[], old: Content[]): Content[] => {
    const nearest = combinations(box.map(([low, high]) => [...new Set([Math.floor(low), Math.floor(high)])]));
    if (format.kind === 'depth') {
      const [takesDepth, takesStencil] = ['DEPTH', 'STENCIL'].map((name) => buffers.includes(name));
      return nearest
        .flatMap(samplesAt)
        .flat()
        .flatMap(({ depth, stencil }) =>
          (takesDepth && takesStencil ? old.slice(0, 1) : old).map((kept) => ({
            ...kept,
            ...(takesDepth && { depth }),
            ...(takesStencil && { stencil }),
          })),
        );
    }
    const isFiltered = step.isLinear && isScaled;
    // The filter may stop at the edge of the source's rectangle, or at that of its image.
    const inRectangle = (at: number[]): number[] =>
      at.map((value, axis) => clamp(value, pixelsBetween(step.from, axis)));
    const colors = isFiltered
      ? [grid, (at: number[]) => grid(inRectangle(at))].map((one) => linearOver(one, box))
      : nearest.map(grid);
    return colors.map((color) => ({
      ...old[0],
      color: color.map((values, channel) => {
        if (isSameFormat && !isFiltered) return values;
        const error = isFiltered ? (FILTER_ERROR / 2) * Math.max(1, -values[0], values[1]) : 0;
        return stored(destination.image.format, channel, widened(loaded(format, channel, values), error), isOwn);
      }),
    }));
  };

  const [columns, rows] = [0, 1].map((axis) => pixelsBetween(to, axis));
  for (let y = Math.max(rows[0], 0); y <= Math.min(rows[1], height - 1); y++) {
    for (let x = Math.max(columns[0], 0); x <= Math.min(columns[1], width - 1); x++) {
      if (state.enabled.has('SCISSOR_TEST') && !contains(regionOf(state.scissor), x, y)) continue;
      const box = [x, y].map((at, axis) => sourceOf(step, at, axis));
      // WebGL leaves a pixel alone if its centre falls outside the source.
      const inside = box.map((ends, axis) => ends.filter((end) => isWithin(end, [0, size[axis]])).length);
      if (inside.includes(0)) continue;
      const old = into[y * width + x];
      into[y * width + x] = [...copied(box, old), ...(inside.includes(1) ? old : [])];
    }
  }
}

/** The first and the last pixel between two corners, on one axis. */
function pixelsBetween(corners: number[], axis: number): Interval {
  const [low, high] = hull(corners[axis], corners[axis + 2]);
  return [low, high - 1];
}

export function copy(step: CopyStep, surfaces: Surfaces, isOwn: boolean): void {
  const { source, target, buffers } = step;
  const pairs = [
    ...(buffers.includes('COLOR') ? target.colors.map((surface) => [source.colors[0], surface]) : []),
    ...(/DEPTH|STENCIL/.test(buffers) ? [[source.depthStencil, target.depthStencil]] : []),
  ];
  for (const [from, to] of pairs)
    if (from !== undefined && to !== undefined) copyPlane(step, from, surfaces, to, isOwn);
}
