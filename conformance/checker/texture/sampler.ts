// Bounds on what one lookup of a complete texture gives (sections 3.8.9 to 3.8.15).
import type { Texels } from '../measure/packing.ts';
import { isEncoded, loaded } from '../outcome/rounding.ts';
import { type Format, isInteger } from '../script/formats.ts';
import type { Binding, TexelsStep } from '../script/steps.ts';
import { CUBE } from '../script/textures.ts';
import { ANYTHING, clamp, clamped, hull, hullOf, type Interval } from '../tolerances.ts';
import { boxOnFace } from './cube.ts';
import { type Bounds, empty, filterAlong, include, type Load, newBounds } from './filter.ts';
import { baseLevelOf, leastSize, mostSize, quotient, stepOnFace, type Steps } from './level-of-detail.ts';
import { Level } from './level.ts';

export interface Lookup {
  /** Two coordinates, or three with a slice or a direction. */
  place: Interval[];
  layer?: Interval;
  reference?: Interval;
  /** Absent where the level is given. */
  steps?: Steps;
  /** For a cube map: a box around the directions at which the steps may have been taken. */
  around?: Interval[];
  /** The level, or the bias. */
  level: Interval;
  offset: number[];
}

// The specification sets no precision for filtering, so these are the checker's own.
/** In texels, for exact-gl and for others. */
const [OWN_PLACE_ERROR, PLACE_ERROR] = [1 / 256, 1 / 128];
/** Some implementations hold a coordinate from 0 to 1 in 16 bits. */
const COORDINATE_ERROR = 2 ** -15;
/** Of a texel's size, in floats. So a mix of equal texels need not equal them. */
const ROUNDING = 2 ** -20;
/** Of a mix of texels: bytes may be mixed as bytes, and floats as half floats. */
export const [FILTER_ERROR, FLOAT_FILTER_ERROR] = [2 / 255, 2 ** -9];

const PART = newBounds();

const FACES = [0, 1, 2, 3, 4, 5];

/** Those that a direction in the box may meet. */
const facesMet = (box: Interval[]): number[] =>
  FACES.filter((face) => {
    const [s, t, major] = boxOnFace(face, box);
    return major[1] * (1 + COORDINATE_ERROR) >= Math.max(leastSize(s), leastSize(t));
  });

const placeOnFace = ([s, t, major]: Interval[]): Interval[] =>
  [s, t].map((minor) => {
    const [low, high] = major[0] > 0 ? quotient(minor, major) : ANYTHING;
    return clamped([(low + 1) / 2, (high + 1) / 2]);
  });

/** Widens the bounds by what reading and mixing the format's texels may be off by. */
export function widen(bounds: Bounds, format: Format, isMixed: boolean): void {
  const { kind, bits } = format;
  if (isInteger(format)) return;
  for (let channel = 0; channel < bits.length; channel++) {
    let low = bounds[2 * channel];
    let high = bounds[2 * channel + 1];
    const size = Math.max(-low, high);
    let error = size * ROUNDING;
    if (kind === 'float')
      error = (isMixed ? size * FLOAT_FILTER_ERROR : 0) + (bits[0] < 23 && size < 2 ** -14 ? 2 ** -14 : 0);
    else if (kind !== 'depth') error += (isMixed ? FILTER_ERROR : 0) + (bits[channel] < 8 ? 1 / 255 : 2 ** -16);
    if (isEncoded(format, channel)) [low, high] = loaded(format, channel, [low, high]);
    // No mix changes the sign that all its texels have, or takes a fraction past 1.
    bounds[2 * channel] = low >= 0 ? Math.max(0, low - error) : low - error;
    bounds[2 * channel + 1] = kind === 'float' ? high + error : Math.min(1, high + error);
  }
}

export class Sampler {
  /** Whether the last lookup may have mixed texels. */
  isMixed = false;
  readonly binding: Binding;
  readonly #levels: Level[] = [];
  readonly #texelsOf: (step: TexelsStep) => Texels;
  readonly #isOwn: boolean;
  readonly #webgl2: boolean;
  /** The two halves of the minification filter. */
  readonly #within: string;
  readonly #between: string | undefined;
  /** The lookup at hand, and its place on one face or layer. */
  #lookup: Lookup | undefined;
  #layer = 0;
  #place: Interval[] = [];

  constructor(
    binding: Binding,
    texelsOf: (step: TexelsStep) => Texels,
    { isOwn, webgl2 }: { isOwn: boolean; webgl2: boolean },
  ) {
    [this.binding, this.#texelsOf, this.#isOwn, this.#webgl2] = [binding, texelsOf, isOwn, webgl2];
    [this.#within, this.#between] = binding.parameters.MIN_FILTER.split('_MIPMAP_');
  }

  get format(): Format {
    return this.binding.levels[0].image.format;
  }

  levelAt(number: number): Level {
    return (this.#levels[number] ??= new Level(
      this.binding,
      number,
      this.#texelsOf(this.binding.levels[number]),
      this.#webgl2,
    ));
  }

  /** How many texels have been loaded since this was last asked. */
  takeLoads(): number {
    return this.#levels.reduce((sum, level) => sum + level.loads - (level.loads = 0), 0);
  }

  lookUp(lookup: Lookup, into: Bounds): void {
    const { target, levels } = this.binding;
    const { place, layer, steps, around = place } = lookup;
    this.isMixed = false;
    empty(into);
    if (target === CUBE) {
      // A quad may have one level, which is chosen on the face of any of its pixels.
      const onFaces = steps?.map((step) =>
        hullOf(facesMet(around).map((face) => stepOnFace(boxOnFace(face, around), boxOnFace(face, step)))),
      );
      for (const face of facesMet(place))
        this.#include(lookup, face, placeOnFace(boxOnFace(face, place)), onFaces, into);
    } else if (layer === undefined) this.#include(lookup, 0, place, steps, into);
    else {
      const layers: Interval = [0, levels[0].image.size[2] - 1];
      const [first, last] =
        layer[0] <= layer[1] ? [-Math.round(-layer[0]), Math.round(layer[1])].map((end) => clamp(end, layers)) : layers;
      for (let number = first; number <= last; number++) this.#include(lookup, number, place, steps, into);
    }
    if (lookup.reference === undefined) widen(into, this.format, this.isMixed);
    else if (into[0] < 1 && into[1] > 0)
      [into[0], into[1]] = [Math.max(0, into[0] - FILTER_ERROR), Math.min(1, into[1] + FILTER_ERROR)];
    else if (this.isMixed) into[0] *= 1 - ROUNDING;
  }

  /** For the face or the layer at hand. `reach` is how much further the box goes on each axis, as a part of the level. */
  #filterLevel(number: number, filter: string, into: Bounds, reach?: number[]): void {
    const level = this.levelAt(Math.min(Math.max(number, 0), this.binding.levels.length - 1));
    const { offset, reference } = this.#lookup!;
    const box: number[] = [];
    for (let axis = 0; axis < this.#place.length; axis++) {
      const { 0: low, 1: high } = this.#place[axis];
      const size = level.size[axis];
      const rounding = (this.#isOwn ? 0 : COORDINATE_ERROR) + 2 ** -22 * Math.max(1, -low, high);
      const error =
        (this.#isOwn ? OWN_PLACE_ERROR : PLACE_ERROR) +
        rounding * size +
        (reach === undefined ? 0 : reach[axis] * size + 1);
      box.push(low * size + offset[axis] - error, high * size + offset[axis] + error);
    }
    level.reference = reference;
    level.filter(box, this.#layer, filter, into);
    this.isMixed ||= filter !== 'NEAREST';
  }

  readonly #minify: Load = (number, into) => this.#filterLevel(number, this.#within, into);

  #includeLevel(number: number, filter: string, into: Bounds, reach?: number[]): void {
    this.#filterLevel(number, filter, PART, reach);
    include(into, PART);
  }

  /** Includes what one face or layer may give. */
  #include(lookup: Lookup, layer: number, place: Interval[], steps: Steps | undefined, into: Bounds): void {
    const { levels, parameters } = this.binding;
    const within = this.#within;
    const between = this.#between;
    const last = levels.length - 1;
    this.#lookup = lookup;
    this.#layer = layer;
    this.#place = place;
    if (last === 0 && within === parameters.MAG_FILTER && parameters.MAX_ANISOTROPY === 1)
      return this.#includeLevel(0, within, into);

    const [low, high] = this.#levelOfDetail(lookup, steps);
    // With this pair of filters, magnification may go on for half a level (section 3.8.11).
    const magnifiesUpTo =
      !this.#isOwn && parameters.MAG_FILTER === 'LINEAR' && within === 'NEAREST' && between !== undefined ? 0.5 : 0;
    if (low <= magnifiesUpTo) this.#includeLevel(0, parameters.MAG_FILTER, into);
    if (high > 0) {
      const [least, most] = [clamp(low, [0, last]), clamp(high, [0, last])];
      // Halfway between two levels, either may be the nearest.
      filterAlong(least + (between === 'LINEAR' ? 0.5 : 0.499), most + 0.5, between === 'LINEAR', this.#minify, PART);
      include(into, PART);
      this.isMixed ||= between === 'LINEAR';
    }
    if (parameters.MAX_ANISOTROPY === 1) return;
    // No filter is prescribed, so the result need only lie among the texels under the pixel's footprint, in the levels from
    // that of its shorter side to that of its longer.
    const reach = place.map((_, axis) => (steps ?? []).reduce((sum, step) => sum + mostSize(step[axis]), 0));
    const [first, final] = [Math.floor(low - Math.log2(parameters.MAX_ANISOTROPY)), Math.ceil(high)].map((end) =>
      clamp(end, [0, last]),
    );
    for (let number = first; number <= final; number++) this.#includeLevel(number, 'any', into, reach);
  }

  /** Equations 3.16 to 3.18. */
  #levelOfDetail({ level }: Lookup, steps: Steps | undefined): Interval {
    const { levels, parameters } = this.binding;
    const base = steps === undefined ? hull(0) : baseLevelOf(steps, levels[0].image.size, this.#isOwn);
    const [low, high] = [base[0] + level[0] - PLACE_ERROR, base[1] + level[1] + PLACE_ERROR];
    const limits: Interval = [parameters.MIN_LOD, parameters.MAX_LOD];
    return low <= high ? [clamp(low, limits), clamp(high, limits)] : hull(...limits);
  }
}
