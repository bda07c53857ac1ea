// Judges the texels that were not drawn: uploads, and the levels of a mipmap.
import type { Violation } from '../../validate/verdict.ts';
import { channelsOf, type Texels } from '../measure/packing.ts';
import { stepAt } from '../outcome/rounding.ts';
import { isInteger } from '../script/formats.ts';
import type { TexelsStep } from '../script/steps.ts';
import type { MeasuredSide } from '../side.ts';
import { Filter, intervalsOf, newBounds } from '../texture/filter.ts';
import { FILTER_ERROR, widen } from '../texture/sampler.ts';
import { clamp, type Interval, isWithin, spelled, Unjudged, widened } from '../tolerances.ts';
import { differencesIn } from './differences.ts';
import type { Trial } from './images.ts';
import { coordinatesOf } from './pixels.ts';
import { placeOf, type Result, resultsOfTexels } from './results.ts';

const firstDrawWith = (step: TexelsStep, { script }: Trial): number | null =>
  script.steps
    .flatMap((later) => (later.kind === 'draw' && later.index >= step.index ? [later] : []))
    .find(({ bindings }) =>
      [...bindings.values()].some(({ levels }) =>
        levels.some(({ image }) => image.level!.texture === step.image.level!.texture),
      ),
    )?.draw ?? null;

const texelAt = (texels: ArrayLike<number>, place: number, channels: number): number[] =>
  Array.from({ length: channels }, (_, channel) => texels[channels * place + channel]);

/** Calls `visit` with the texels of a region that differ, and with each side's values there. */
function forEachDifference(
  step: TexelsStep,
  { sides, audit }: Trial,
  visit: (result: Result, pixels: number[], texels: ArrayLike<number>[]) => void,
): void {
  for (const result of resultsOfTexels(step)) {
    const values = sides.map((side) => result.valuesOn(side));
    const { large, slight } = differencesIn(result, values);
    const pixels =
      audit && typeof step.origin === 'object'
        ? [...Array(result.box[2] * result.box[3]).keys()]
        : [...large, ...slight];
    if (pixels.length > 0)
      visit(
        result,
        pixels,
        values.map(({ color, depth }) => (color ?? depth)!),
      );
  }
}

/**
 * The two sides must make the same of what the scene uploads: the same byte or integer, or else a neighbouring value. The
 * checker has no decoder of its own, so it takes the reference to be right.
 */
export function judgeUpload(step: TexelsStep, trial: Trial): void {
  const [{ format, size }, channels] = [step.image, channelsOf(step.image.format)];
  const isExact = format.bits[0] === 8 || isInteger(format) || format.name.startsWith('COMPRESSED');
  const before = step.previous && trial.sides.map(({ inputs }) => inputs.texelsOf(step.previous!));
  forEachDifference(step, trial, (result, pixels, texels) => {
    const { layer } = (result.color ?? result.depthStencil)!;
    let fresh = 0;
    for (const pixel of pixels) {
      const [our, their] = texels.map((values) => texelAt(values, placeOf(result, pixel), channels));
      const kept = before?.map((old) => texelAt(old, layer * size[0] * size[1] + pixel, channels));
      // The upload left it as it was, and it has been judged.
      if (String(kept) === String([our, their])) continue;
      fresh++;
      const gapAt = (value: number, at: number): number =>
        Math.abs(value - their[at]) / stepAt(format, at, Math.max(Math.abs(value), Math.abs(their[at])));
      if (our.every((value, at) => Object.is(value, their[at]) || gapAt(value, at) < (isExact ? 0.75 : 1.5))) continue;
      const text = `texel (${coordinatesOf(result, pixel).join(', ')}) of ${result.name} has ${spelled(our)} on ours and ${spelled(their)} on the reference`;
      if (format.name.startsWith('COMPRESSED'))
        throw new Unjudged(`the two sides decode ${format.name} differently: ${text}`);
      trial.findings.count({
        draw: null,
        image: result.name,
        side: 'ours',
        pixels: pixels.length,
        pixel: coordinatesOf(result, pixel),
      });
      return trial.findings.blame({ side: 'ours', draw: firstDrawWith(step, trial), fault: 'upload', text });
    }
    if (fresh > 0)
      trial.findings.count({
        draw: null,
        image: result.name,
        rule: 'fixed-point-conversion',
        pixels: fresh,
        pixel: coordinatesOf(result, pixels[0]),
      });
  });
}

/** What a level was made from: the level before as the side made it, or the base level as the side went on with it. */
function sourceOf(source: TexelsStep, { inputs }: MeasuredSide): (layer: number) => Texels {
  const [[width, height], layers] = [source.image.size, [] as Texels[]];
  const madeAt = (layer: number): Texels => (layers[layer] ??= inputs.madeIn(source, layer));
  return typeof source.origin === 'object'
    ? madeAt
    : (layer) => (layers[layer] ??= inputs.texelsOf(source).subarray(4 * layer * width * height));
}

/** No filter is prescribed (section 3.8.10.5), so a texel need only lie among those that it covers. exact-gl's is linear. */
function generatorOf({ image }: TexelsStep, source: TexelsStep, side: MeasuredSide): (place: number[]) => Interval[] {
  const [{ size }, bounds, layerOf] = [source.image, newBounds(), sourceOf(source, side)];
  const [isVolume, isOwn] = [image.level!.texture.target === 'TEXTURE_3D', side.tolerances.rules !== undefined];
  let layer = 0;
  const filter = new Filter((x, y, z, into) => {
    const texels = layerOf(isVolume ? clamp(z, [0, size[2] - 1]) : layer);
    const first = 4 * (clamp(y, [0, size[1] - 1]) * size[0] + clamp(x, [0, size[0] - 1]));
    for (let channel = 0; channel < 4; channel++) into[2 * channel] = into[2 * channel + 1] = texels[first + channel];
  });
  return (place) => {
    const box: number[] = [];
    for (let axis = 0; axis < (isVolume ? 3 : 2); axis++) {
      const [scale, reach] = [size[axis] / image.size[axis], isOwn ? 1 / 256 : 0.499];
      box.push((place[axis] + 0.5 - reach) * scale, (place[axis] + 0.5 + reach) * scale);
    }
    layer = place[2];
    filter.over(box, isOwn, bounds);
    widen(bounds, image.format, false);
    return intervalsOf(bounds);
  };
}

export function judgeMipmap(step: TexelsStep, source: TexelsStep, trial: Trial): void {
  const { sides, findings, tolerance } = trial;
  const generators = sides.map((side) => generatorOf(step, source, side));
  const errorOf = (value: number, channel: number): number =>
    stepAt(step.image.format, channel, value) + FILTER_ERROR / 2 + tolerance;
  forEachDifference(step, trial, (result, pixels, texels) => {
    const row = { draw: null, image: result.name, pixel: coordinatesOf(result, pixels[0]) };
    for (const pixel of pixels) {
      const place = [...coordinatesOf(result, pixel), result.color!.layer];
      const misfits = generators.map((generate, side) => {
        const [values, bounds] = [texelAt(texels[side], pixel, 4), generate(place)];
        if (
          values.every(
            (value, at) => Number.isNaN(bounds[at][0]) || isWithin(value, widened(bounds[at], errorOf(value, at))),
          )
        )
          return undefined;
        return `texel (${place.slice(0, 2).join(', ')}) of ${result.name} is ${spelled(values)}, where the level before leads to ${spelled(bounds)}`;
      });
      const at = misfits.findIndex((text) => text !== undefined);
      if (at < 0) continue;
      const side: Violation['side'] = misfits.includes(undefined) ? sides[at].name : 'both';
      findings.count({ ...row, side, pixels: pixels.length });
      return findings.blame({ side, draw: firstDrawWith(step, trial), fault: 'texture', text: misfits[at]! });
    }
    // The levels and the faces of one mipmap share a row.
    if (!trial.audit)
      findings.count({
        ...row,
        image: `the mipmap of ${step.image.level!.texture.name}`,
        rule: 'mipmap-generation',
        pixels: pixels.length,
      });
  });
}
