// Finds the steps that some pixels of an image come from, by going back through the script. It stops where an image was
// cleared, copied over or measured.
import { contains, regionOf } from '../samples/candidates.ts';
import { PixelSet } from '../samples/pixel-set.ts';
import type { Surface, Target } from '../script/framebuffers.ts';
import type { ClearStep, CopyStep, DrawStep, Step, TexelsStep } from '../script/steps.ts';
import type { Image } from '../script/textures.ts';
import { widened } from '../tolerances.ts';
import { isCopiedTo, pairsOf, sourcesOf } from './copy.ts';
import { testsDepth, testsStencil } from './operations.ts';

export type Buffer = 'color' | 'depth' | 'stencil';

export type Event =
  | { kind: 'draw'; step: DrawStep; pixels: PixelSet }
  | { kind: 'clear'; step: ClearStep; pixels: PixelSet }
  | { kind: 'copy'; step: CopyStep; pixels: PixelSet; pair: Surface[] }
  | { kind: 'fill'; step: TexelsStep; surface: Surface };

export interface Need {
  surface: Surface;
  buffer: Buffer;
  pixels: PixelSet;
}

export interface Question {
  needs: Need[];
  /** The steps before it, in order. */
  steps: Step[];
  /** Draws whose counts are asked for, at all the pixels. */
  counted?: Map<DrawStep, PixelSet>;
  /** Whether the side went on with measured depths in place of those that it drew. */
  wasHanded(step: TexelsStep): boolean;
}

/** A draw whose scissor box is within this many pixels is kept, to be found if a side lets it stray. */
const STRAY = 4;

class Tracer {
  readonly events: Event[] = [];
  needs: Need[] = [];

  find(surface: Surface | undefined, buffer: Buffer): Need[] {
    return this.needs.filter(
      (need) => need.buffer === buffer && need.surface.image === surface?.image && need.surface.layer === surface.layer,
    );
  }

  add(surface: Surface, buffer: Buffer, pixels: PixelSet): void {
    const [need] = this.find(surface, buffer);
    if (need !== undefined) need.pixels = need.pixels.with(pixels);
    else if (pixels.numbers.length > 0) this.needs.push({ surface, buffer, pixels });
  }

  /** For needs that a step meets, except at some pixels. */
  #meet(needs: Need[], isLeft: (pixel: number) => boolean): void {
    for (const need of needs) {
      const left = need.pixels.numbers.filter(isLeft);
      if (left.length < need.pixels.numbers.length) need.pixels = new PixelSet(left, need.pixels.width);
    }
    this.needs = this.needs.filter(({ pixels }) => pixels.numbers.length > 0);
  }

  #written({ colors, depthStencil }: Target, writes: Record<Buffer, boolean>): Need[] {
    return [
      ...(writes.color ? colors.flatMap((surface) => this.find(surface, 'color')) : []),
      ...(['depth', 'stencil'] as const).flatMap((buffer) => (writes[buffer] ? this.find(depthStencil, buffer) : [])),
    ];
  }

  draw(step: DrawStep, counted: PixelSet | undefined): void {
    const { state, target } = step;
    const writes = {
      color: state.colorMask.includes(true),
      depth: testsDepth(step) && state.depthMask[0],
      stencil: testsStencil(step),
    };
    const pixels = this.#written(target, writes).reduce((all, need) => need.pixels.with(all), counted);
    const { columns, rows } = regionOf(state.scissor);
    const isNear = pixels?.touches({ columns: widened(columns, STRAY), rows: widened(rows, STRAY) });
    if (pixels === undefined || (state.enabled.has('SCISSOR_TEST') && counted === undefined && !isNear)) return;
    if (testsDepth(step)) this.add(target.depthStencil!, 'depth', pixels);
    if (testsStencil(step)) this.add(target.depthStencil!, 'stencil', pixels);
    this.events.push({ kind: 'draw', step, pixels });
  }

  clear(step: ClearStep): void {
    const { state, target, color, depth, stencil } = step;
    const needs = this.#written(target, {
      color: color !== undefined,
      depth: depth !== undefined,
      stencil: stencil !== undefined,
    });
    if (needs.length === 0) return;
    this.events.push({
      kind: 'clear',
      step,
      pixels: needs.reduce((all, { pixels }) => pixels.with(all), needs[0].pixels),
    });
    const isWhole = {
      color: !state.colorMask.includes(false),
      depth: state.depthMask[0],
      stencil: (state.front.stencilMask[0] & 255) === 255,
    };
    const [box, [width]] = [regionOf(state.scissor), target.size];
    this.#meet(
      needs.filter(({ buffer }) => isWhole[buffer]),
      (pixel) => state.enabled.has('SCISSOR_TEST') && !contains(box, pixel % width, Math.floor(pixel / width)),
    );
  }

  copy(step: CopyStep): void {
    for (const pair of pairsOf(step)) {
      const buffers = (['color', 'depth', 'stencil'] as const).filter((buffer) =>
        step.buffers.includes(buffer.toUpperCase()),
      );
      const needs = buffers.flatMap((buffer) => this.find(pair[1], buffer));
      if (needs.length === 0) continue;
      const pixels = needs.reduce((all, need) => need.pixels.with(all), needs[0].pixels);
      this.events.push({ kind: 'copy', step, pixels, pair });
      this.#meet(needs, (pixel) => !isCopiedTo(step, pixel));
      for (const { buffer } of needs) this.add(pair[0], buffer, sourcesOf(step, pixels));
    }
  }

  fill(step: TexelsStep, image: Image): void {
    const needs = this.needs.filter(({ surface }) => surface.image === image);
    for (const { surface } of needs) this.events.push({ kind: 'fill', step, surface });
    this.#meet(needs, () => false);
  }
}

/** In the order in which they happen. */
export function historyOf({ needs, steps, counted = new Map(), wasHanded }: Question): Event[] {
  const tracer = new Tracer();
  for (const { surface, buffer, pixels } of needs) tracer.add(surface, buffer, pixels);
  for (let [at, uncounted] = [steps.length - 1, counted.size]; at >= 0 && tracer.needs.length + uncounted > 0; at--) {
    const step = steps[at];
    if (step.kind === 'draw') {
      tracer.draw(step, counted.get(step));
      uncounted -= Number(counted.has(step));
    } else if (step.kind === 'clear') tracer.clear(step);
    else if (step.kind === 'copy') tracer.copy(step);
    // Measured depths are less exact than the fragments that they come from, and show no stencil.
    else if (
      step.kind === 'texels' &&
      (step.image.format.kind !== 'depth' || step.origin !== 'drawing' || wasHanded(step))
    ) {
      tracer.fill(step, step.image);
    }
  }
  return tracer.events.reverse();
}
