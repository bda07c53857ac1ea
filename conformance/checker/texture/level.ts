// One level of a texture, as a lookup sees it: with wrapping, a cube's seams, and the comparison of a shadow lookup.
import { channelsOf, type Texels } from '../measure/packing.ts';
import { COMPARISONS, depthRounding } from '../outcome/compare.ts';
import type { Binding, TexelsStep } from '../script/steps.ts';
import { CUBE } from '../script/textures.ts';
import { clamp, type Interval } from '../tolerances.ts';
import { texelsAround } from './cube.ts';
import { type Bounds, empty, Filter, include, newBounds } from './filter.ts';

const modulo = (value: number, size: number): number => value - Math.floor(value / size) * size;

/** Table 3.22. */
function wrapped(wrap: string, at: number, size: number): number {
  if (at >= 0 && at < size) return at;
  if (wrap === 'REPEAT') return modulo(at, size);
  if (wrap === 'MIRRORED_REPEAT') return Math.min(modulo(at, 2 * size), modulo(-1 - at, 2 * size));
  return clamp(wrap === 'CLAMP_TO_EDGE' ? at : Math.max(at, -1 - at), [0, size - 1]);
}

/** Under a box of more texels than this, a lookup is only held to lie among all those of the level. */
const MOST_TEXELS = 2048;

const NEIGHBOUR = newBounds();

/** The bounds of all the texels of a level, which many draws ask for. An array holds one version after another. */
const extremes = new WeakMap<Texels, { version: TexelsStep; all: Bounds }>();

export class Level {
  readonly size: number[];
  /** How many texels have been loaded. */
  loads = 0;
  /** What a shadow lookup compares with. */
  reference: Interval | undefined;
  readonly #version: TexelsStep;
  readonly #texels: Texels;
  readonly #binding: Binding;
  readonly #webgl2: boolean;
  readonly #channels: number;
  readonly #rounding: number;
  readonly #filter = new Filter((x, y, z, into) => {
    if (this.#binding.target === CUBE) this.#loadFromCube(x, y, z, into);
    else this.#loadWrapped(x, y, z, into);
  });
  /** The texels that stand past a face's edge, for each place that has been asked for. */
  readonly #seams = new Map<number, number[][]>();
  #layer = 0;
  #isNearest = false;

  constructor(binding: Binding, number: number, texels: Texels, webgl2: boolean) {
    this.#version = binding.levels[number];
    const { size, format } = this.#version.image;
    [this.size, this.#texels, this.#binding, this.#webgl2] = [size, texels, binding, webgl2];
    [this.#channels, this.#rounding] = [channelsOf(format), depthRounding(format)];
  }

  /** For a texel inside the level. */
  fetch(x: number, y: number, z: number, into: Bounds): void {
    const first = this.#channels * ((z * this.size[1] + y) * this.size[0] + x);
    this.loads++;
    if (this.#channels === 1) return this.#fromDepth(this.#texels[first], this.#texels[first], into);
    for (let channel = 0; channel < 4; channel++)
      into[2 * channel] = into[2 * channel + 1] = this.#texels[first + channel];
  }

  #fromDepth(low: number, high: number, into: Bounds): void {
    const { reference } = this;
    if (reference !== undefined) {
      const passing = COMPARISONS[this.#binding.parameters.COMPARE_FUNC];
      const mayBeLess = reference[0] <= high + this.#rounding;
      const mayBeGreater = reference[1] >= low - this.#rounding;
      const orders = mayBeLess && mayBeGreater ? 3 : 1;
      const passes = orders === 3 ? passing.length : Number(passing.includes(mayBeLess ? -1 : 1));
      low = Number(passes === orders);
      high = Number(passes > 0);
    }
    // WebGL 1 may repeat the depth in green and blue.
    into[2] = into[4] = 0;
    into[0] = low;
    into[1] = high;
    into[3] = into[5] = this.#webgl2 ? 0 : high;
    into[6] = into[7] = 1;
  }

  #loadWrapped(x: number, y: number, z: number, into: Bounds): void {
    const { size } = this;
    const { target, parameters } = this.#binding;
    const layer = target === 'TEXTURE_3D' ? wrapped(parameters.WRAP_R, z, size[2]) : this.#layer;
    this.fetch(wrapped(parameters.WRAP_S, x, size[0]), wrapped(parameters.WRAP_T, y, size[1]), layer, into);
  }

  /** WebGL 1 filters each face by itself. Its implementations wrap there, clamp, or cross the edges all the same. */
  #loadFromCube(x: number, y: number, z: number, into: Bounds): void {
    const side = this.size[0];
    if (x >= 0 && y >= 0 && x < side && y < side) return this.fetch(x, y, this.#layer, into);
    if (this.#webgl2) empty(into);
    else this.#loadWrapped(x, y, z, into);
    if (this.#isNearest || !this.#webgl2) {
      this.fetch(clamp(x, [0, side - 1]), clamp(y, [0, side - 1]), this.#layer, NEIGHBOUR);
      include(into, NEIGHBOUR);
    }
    if (this.#isNearest) return;
    const key = (this.#layer * (side + 2) + clamp(y, [-1, side]) + 1) * (side + 2) + clamp(x, [-1, side]) + 1;
    if (!this.#seams.has(key)) this.#seams.set(key, texelsAround(this.#layer, x, y, side));
    for (const { 0: column, 1: row, 2: face } of this.#seams.get(key)!) {
      this.fetch(column, row, face, NEIGHBOUR);
      include(into, NEIGHBOUR);
    }
  }

  /** `box` is in texels. `any` is some filter that mixes the texels under it. */
  filter(box: number[], layer: number, filter: string, into: Bounds): void {
    let area = 1;
    for (let at = 0; at < box.length; at += 2) area *= box[at + 1] - box[at] + 1;
    if (!(area <= MOST_TEXELS && Math.abs(box[0]) + Math.abs(box[2]) + Math.abs(box[4] ?? 0) < 2 ** 31))
      return this.#amongAll(into);
    this.#layer = layer;
    this.#isNearest = filter === 'NEAREST';
    this.#filter.over(box, filter === 'LINEAR', into);
  }

  #amongAll(into: Bounds): void {
    const known = extremes.get(this.#texels);
    const all = known?.version === this.#version ? known.all : newBounds();
    if (all !== known?.all) {
      extremes.set(this.#texels, { version: this.#version, all });
      this.loads += this.#texels.length / 16;
      empty(all);
      for (let at = 0; at < this.#texels.length; at++) {
        const low = 2 * (at % this.#channels);
        all[low] = Math.min(all[low], this.#texels[at]);
        all[low + 1] = Math.max(all[low + 1], this.#texels[at]);
      }
    }
    if (this.#channels === 1) this.#fromDepth(all[0], all[1], into);
    else into.set(all);
  }
}
