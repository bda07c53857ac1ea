// Keeps track of which texels have changed since they were last measured, and puts in the steps that measure them.
import type { Box } from '../samples/exact.ts';
import type { Region, TexelsStep } from './steps.ts';
import type { Image } from './textures.ts';

/** Of an image with no more texels than this, a whole layer is measured, in case a side draws where it should not. */
const SMALL = 2 ** 16;
/** Of a larger one, this many more on each side. */
const MARGIN = 2;

interface Change {
  /** A `blank` image has been given a size and no data, and so is all zeros. */
  origin: TexelsStep['origin'] | 'blank';
  /** Left, bottom, right and top, by layer. */
  corners: Map<number, number[]>;
}

export const wholeOf = ({ size: [width, height, layers] }: Image): Region[] =>
  Array.from({ length: layers }, (_, layer) => ({ layer, box: [0, 0, width, height] }));

export class Changes {
  readonly #pending = new Map<Image, Change>();
  readonly #latest = new Map<Image, TexelsStep>();
  readonly #add: (step: Omit<TexelsStep, 'index' | 'bindings'>) => TexelsStep;

  constructor(add: (step: Omit<TexelsStep, 'index' | 'bindings'>) => TexelsStep) {
    this.#add = add;
  }

  /** To be called before the change is made. Changes of different kinds are measured, and judged, apart. */
  note(image: Image, origin: Change['origin'], regions: Region[]): void {
    if (image.level === undefined) return;
    const before = this.#pending.get(image)?.origin;
    const isAsBefore = before === undefined || before === origin || before === 'blank' || origin === 'blank';
    if (!isAsBefore) this.measure(image);
    const [width, height] = image.size;
    const corners = this.#pending.get(image)?.corners ?? new Map<number, number[]>();
    for (const { layer, box } of regions) {
      const [x, y, w, h] = width * height <= SMALL ? [0, 0, width, height] : box;
      const [left, bottom, right, top] = corners.get(layer) ?? [width, height, 0, 0];
      corners.set(layer, [
        Math.max(0, Math.min(left, x - MARGIN)),
        Math.max(0, Math.min(bottom, y - MARGIN)),
        Math.min(width, Math.max(right, x + w + MARGIN)),
        Math.min(height, Math.max(top, y + h + MARGIN)),
      ]);
    }
    this.#pending.set(image, { origin: origin === 'blank' ? (before ?? origin) : origin, corners });
  }

  /** The step that has the image's texels as they are now. */
  measure(image: Image): TexelsStep {
    const change = this.#pending.get(image);
    if (change === undefined) return this.#latest.get(image)!;
    this.#pending.delete(image);
    const regions = [...change.corners]
      .map(([layer, [left, bottom, right, top]]) => ({ layer, box: [left, bottom, right - left, top - bottom] as Box }))
      .filter(({ box }) => box[2] > 0 && box[3] > 0);
    const step = this.#add({
      kind: 'texels',
      image,
      origin: change.origin === 'blank' ? 'upload' : change.origin,
      regions,
      previous: this.#latest.get(image),
      parameters: image.level!.texture.parameters,
    });
    this.#latest.set(image, step);
    return step;
  }

  isKnown(image: Image): boolean {
    return this.#pending.has(image) || this.#latest.has(image);
  }

  /** For a level that has just been made from another, whatever it held. */
  replace(image: Image, source: TexelsStep): TexelsStep {
    this.#pending.delete(image);
    this.note(image, source, wholeOf(image));
    return this.measure(image);
  }

  /** What was not drawn must be measured before the checker can follow what is done with it. */
  open(image: Image): void {
    const origin = this.#pending.get(image)?.origin;
    if (origin !== 'drawing' && origin !== 'blank') this.measure(image);
  }

  /** For a draw that tests against the image. */
  testAgainst(image: Image): void {
    const latest = this.#latest.get(image);
    if (latest !== undefined && !this.#pending.has(image)) latest.isTestedAgainst = true;
  }
}
