// Holds what one side ended with (its buffers, textures, counts, reads and queries) to what its own fragments lead to.
import type { Frame } from '../../../scene/frame.ts';
import type { Pixel } from '../../validate/verdict.ts';
import { DEPTH_STEPS } from '../samples/interpolation.ts';
import type { Format } from '../script/formats.ts';
import { surfacesOf, type Surface } from '../script/framebuffers.ts';
import type { DrawStep, TexelsStep, ReadStep, Script } from '../script/steps.ts';
import type { Image } from '../script/textures.ts';
import { nameOfTexel, type TextureMeasurements } from '../texture/check.ts';
import { hullOf, isWithin, spelled, widened, type Finding, type Interval } from '../tolerances.ts';
import { depthRounding } from './compare.ts';
import { copy } from './copy.ts';
import { fragmentsOf } from './fragment.ts';
import type { Content } from './framebuffer.ts';
import { forEachRead, valuesRead } from './reads.ts';
import { isEncoded, stepAt, toSrgb } from './rounding.ts';
import { Surfaces } from './surfaces.ts';

export interface OutcomeMeasurements extends TextureMeasurements {
  frame: Frame;
}

export interface OutcomeTolerances {
  isOwn: boolean;
  /** By how much a draw's fragment shader may be off, relative to a result of at least 1. */
  shaderError(step: DrawStep): number;
  /** On a colour, as a part of 1. */
  tolerance: number;
}

/** How a value that was read or looked up stands to the colours that may be stored. */
interface Reading {
  values: number[];
  /** What is stored, in the reading's own units. */
  convert(stored: Interval, channel: number): Interval;
}

const hasColor = ({ values, convert }: Reading, { color }: Content): boolean =>
  values.every((value, at) => isWithin(value, convert(color[at], at)) || Number.isNaN(color[at][0] - color[at][1]));

const describeColor = ({ values, convert }: Reading, contents: Content[]): string =>
  `${spelled(values)}, where its fragments lead to ${spelled(hullOf(contents.map(({ color }) => color)).map(convert))}`;

/** A value of a format is within half a step of what a lookup gives for it. */
const asLookedUp = (values: number[], format: Format, tolerance: number): Reading => ({
  values,
  convert: ([low, high], channel) => {
    const error = (end: number): number =>
      (Number.isFinite(end) ? 0.499 * stepAt(format, channel, end) : 0) + tolerance;
    return [low - error(low), high + error(high)];
  },
});

/** An sRGB image is read as it is stored, and any other size of channel is rounded to a byte. */
const asBytes = (values: number[], format: Format, tolerance: number): Reading => ({
  values,
  convert: (stored, channel) => {
    const [low, high] = stored.map((end) => 255 * (isEncoded(format, channel) ? toSrgb(end) : end));
    const error = ((format.bits[channel] ?? 8) === 8 ? 0.499 : 0.999) + 255 * tolerance;
    return [Math.ceil(low - error), Math.floor(high + error)];
  },
});

class Outcome {
  readonly findings: Finding[] = [];
  readonly miscounts: Finding[] = [];
  readonly surfaces: Surfaces;
  readonly #measurements: OutcomeMeasurements;
  readonly #tolerances: OutcomeTolerances;
  /** The last draw into each cell of each layer of an image. */
  readonly #lastDraws = new Map<Image, (number | undefined)[][]>();
  readonly #observed: Map<number, unknown>;

  constructor(measurements: OutcomeMeasurements, tolerances: OutcomeTolerances) {
    [this.#measurements, this.#tolerances, this.surfaces] = [measurements, tolerances, new Surfaces(tolerances.isOwn)];
    this.#observed = new Map(measurements.frame.observations.map(({ call, value }) => [call, value]));
  }

  #lastDrawsInto({ image, layer }: Surface): (number | undefined)[] {
    if (!this.#lastDraws.has(image)) this.#lastDraws.set(image, []);
    return (this.#lastDraws.get(image)![layer] ??= []);
  }

  draw(step: DrawStep): void {
    const { draw, state, target } = step;
    const [fragments, shaded] = [this.#measurements.fragments.get(step)!, this.#measurements.shaded.get(step)];
    const passed: Interval = [0, 0];
    if (shaded !== undefined) {
      const framebuffer = this.surfaces.open(target);
      const lastDraws = surfacesOf(target).map((surface) => this.#lastDrawsInto(surface));
      const fragmentAt = fragmentsOf(step, fragments, shaded, {
        ...this.#tolerances,
        error: this.#tolerances.shaderError(step),
      });
      for (let cell = 0; cell < framebuffer.cells.length; cell++) {
        for (let at = fragments.starts[cell]; at < fragments.starts[cell + 1]; at++) {
          const fragment = fragmentAt(at, Math.floor(cell / (target.size[0] * target.size[1])));
          const [fewest, most] = fragment === undefined ? [0, 0] : framebuffer.draw(cell, fragment, state);
          [passed[0], passed[1]] = [passed[0] + fewest, passed[1] + most];
          for (const cells of lastDraws) cells[cell] = draw;
        }
      }
    }
    const { samples } = this.#measurements.frame.draws[draw];
    if (samples === null || isWithin(samples, passed)) return;
    const fault = state.enabled.has('DEPTH_TEST')
      ? 'depth'
      : state.enabled.has('STENCIL_TEST')
        ? 'stencil'
        : 'coverage';
    this.miscounts.push({
      draw,
      fault,
      text: `${samples} samples pass, where its fragments lead to ${spelled([passed])}`,
    });
  }

  query(index: number, draws: number[]): void {
    const counts = draws.map((number) => this.#measurements.frame.draws[number].samples);
    if (!this.#observed.has(index)) return;
    if (!counts.includes(null) && this.#observed.get(index) === Number(counts.some(Boolean))) return;
    const text = `call ${index} gives a query's result that the counts do not bear out`;
    this.findings.push({ draw: null, fault: 'coverage', text });
  }

  read(step: ReadStep): void {
    const { colors, size } = step.source;
    const [plane, { format }] = [this.surfaces.peek(colors[0]!), colors[0]!.image];
    const values = valuesRead(step, this.#observed.get(step.index) as Uint8Array);
    const as = values instanceof Uint8Array ? asBytes : asLookedUp;
    forEachRead(step, (cell, at) => {
      const reading = as([...values.subarray(at, at + 4)], format, this.#tolerances.tolerance);
      if (plane[cell].some((content) => hasColor(reading, content))) return;
      const text = `call ${step.index} reads ${describeColor(reading, plane[cell])}`;
      const pixel: Pixel = [cell % size[0], Math.floor(cell / size[0])];
      this.findings.push({
        draw: this.#lastDrawsInto(colors[0]!)[cell] ?? null,
        fault: 'color',
        pixel,
        text,
      });
    });
  }

  /** What was drawn into a texture must be what it holds. Then that is known, and bounds need not add up further. */
  checkTexels(step: TexelsStep): void {
    const { image, origin } = step;
    const { format, size } = image;
    const texels = this.#measurements.texels.get(step)!;
    const fault = format.kind === 'depth' ? 'depth' : 'color';
    for (let layer = 0; origin === 'drawing' && layer < size[2]; layer++) {
      const plane = this.surfaces.plane({ image, layer });
      for (const [cell, contents] of plane.entries()) {
        const texel = layer * plane.length + cell;
        const values = [...texels.subarray(4 * texel, 4 * texel + (fault === 'depth' ? 1 : 4))];
        const held =
          fault === 'depth'
            ? contents.map((one) => ({ ...one, color: [widened(one.depth, depthRounding(format))] }))
            : contents;
        const reading = asLookedUp(values, format, fault === 'depth' ? 0 : this.#tolerances.tolerance);
        if (held.some((content) => hasColor(reading, content))) continue;
        const text = `${nameOfTexel(image, texel)} is ${describeColor(reading, held)}`;
        this.findings.push({ draw: this.#lastDrawsInto({ image, layer })[cell] ?? null, fault, text });
      }
    }
    // A lookup does not show stencil.
    if (origin !== 'drawing' || fault !== 'depth') this.surfaces.fill(image, texels);
  }

  finish({ drawingBuffer }: Script): void {
    const { frame } = this.#measurements;
    const { format } = drawingBuffer.colors[0]!.image;
    this.surfaces.open(drawingBuffer).cells.forEach((contents, cell) => {
      const color = asBytes([...frame.color.subarray(4 * cell, 4 * cell + 4)], format, this.#tolerances.tolerance);
      const finding = checkPixel(contents, color, frame.depth?.[cell], frame.stencil?.[cell]);
      const pixel: Pixel = [cell % frame.width, Math.floor(cell / frame.width)];
      if (finding !== undefined)
        this.findings.push({ ...finding, draw: this.#lastDrawsInto(drawingBuffer.colors[0]!)[cell] ?? null, pixel });
    });
  }
}

function checkPixel(
  contents: Content[],
  color: Reading,
  depth?: number,
  stencil?: number,
): Omit<Finding, 'draw'> | undefined {
  const rounding = depthRounding({ kind: 'depth', bits: [24] });
  const byDepth = contents.filter(
    (content) => depth === undefined || isWithin(depth / DEPTH_STEPS, widened(content.depth, rounding)),
  );
  if (byDepth.length === 0) {
    const expected = Math.round(contents[0].depth[0] * DEPTH_STEPS);
    return { fault: 'depth', text: `the depth is ${depth}, where its fragments lead to ${expected}` };
  }
  const byBoth = byDepth.filter((content) => stencil === undefined || content.stencil === stencil);
  if (byBoth.length === 0) {
    return {
      fault: 'stencil',
      text: `the stencil value is ${stencil}, where its fragments lead to ${byDepth[0].stencil}`,
    };
  }
  if (byBoth.some((content) => hasColor(color, content))) return undefined;
  return { fault: 'color', text: `the colour is ${describeColor(color, byBoth)}` };
}

export function checkOutcome(
  script: Script,
  measurements: OutcomeMeasurements,
  tolerances: OutcomeTolerances,
): Finding[] {
  const outcome = new Outcome(measurements, tolerances);
  for (const step of script.steps) {
    if (step.kind === 'clear') outcome.surfaces.open(step.target).clear(step);
    else if (step.kind === 'copy') copy(step, outcome.surfaces, tolerances.isOwn);
    else if (step.kind === 'draw') outcome.draw(step);
    else if (step.kind === 'query') outcome.query(step.index, step.draws);
    else if (step.kind === 'read') outcome.read(step);
    else if (step.kind === 'texels') outcome.checkTexels(step);
  }
  outcome.finish(script);
  return [...outcome.findings, ...outcome.miscounts];
}
