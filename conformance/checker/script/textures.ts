// Follows a scene's textures and samplers: their images, their parameters, and which of them are complete.
import type { Call, Value } from '../../../scene/recording/recording.ts';
import { clamp } from '../tolerances.ts';
import { integer, word } from './arguments.ts';
import { formatOf, isInteger, type Format } from './formats.ts';

/** A level of a texture, a renderbuffer, or one of the drawing buffer's. */
export interface Image {
  format: Format;
  /** The third is its slices, its layers or its six faces. */
  size: number[];
  samples: number;
  /** Absent unless it is a texture's. */
  level?: { texture: Texture; number: number };
}

/** By their names after `TEXTURE_`. */
const DEFAULTS = {
  MIN_FILTER: 'NEAREST_MIPMAP_LINEAR',
  MAG_FILTER: 'LINEAR',
  WRAP_S: 'REPEAT',
  WRAP_T: 'REPEAT',
  WRAP_R: 'REPEAT',
  MIN_LOD: -1000,
  MAX_LOD: 1000,
  BASE_LEVEL: 0,
  MAX_LEVEL: 1000,
  COMPARE_MODE: 'NONE',
  COMPARE_FUNC: 'LEQUAL',
  MAX_ANISOTROPY: 1,
};

export type Parameters = Readonly<typeof DEFAULTS>;

export interface Texture {
  handle: Value;
  target: string;
  levels: (Image | undefined)[];
  parameters: Parameters;
  isImmutable: boolean;
}

/** A complete texture, as a draw finds it on a unit. */
export interface Binding {
  unit: number;
  target: string;
  /** From the base level to the last that a lookup can reach. */
  levels: Image[];
  parameters: Parameters;
}

export const CUBE = 'TEXTURE_CUBE_MAP';
export const TARGETS = ['TEXTURE_2D', CUBE, 'TEXTURE_3D', 'TEXTURE_2D_ARRAY'];
const FACES = ['X', 'Y', 'Z'].flatMap((axis) => [`${CUBE}_POSITIVE_${axis}`, `${CUBE}_NEGATIVE_${axis}`]);

export const faceOf = (target: Value): number => Math.max(0, FACES.indexOf(String(target)));

const shrunk = (size: number[], by: number, target: string): number[] =>
  size.map((side, axis) => (axis < 2 || target === 'TEXTURE_3D' ? Math.max(1, side >> by) : side));

const isAlike = (image: Image | undefined, format: Format, size: number[]): image is Image =>
  JSON.stringify([image?.format, image?.size]) === JSON.stringify([format, size]);

/** A recording keeps a parameter's value as a number where it could be one. */
const SMALL_ENUMS = new Map(
  ['NEVER', 'LESS', 'EQUAL', 'LEQUAL', 'GREATER', 'NOTEQUAL', 'GEQUAL', 'ALWAYS'].map((name, at) => [0x200 + at, name]),
).set(0, 'NONE');

function withParameter(parameters: Parameters, [, name, value]: Value[]): Parameters {
  const key = word(name).replace('TEXTURE_', '') as keyof Parameters;
  const number = key.endsWith('LEVEL') ? Math.round(Number(value)) : Number(value);
  return {
    ...parameters,
    [key]: typeof DEFAULTS[key] === 'number' ? number : (SMALL_ENUMS.get(number) ?? String(value)),
  };
}

/** The numbers of the base level and of those that a mipmap has above it (section 3.8.10.4). */
function mipmapOf({ target, levels, parameters, isImmutable }: Texture): number[] {
  const last = isImmutable ? levels.length - 1 : Infinity;
  const base = Math.min(parameters.BASE_LEVEL, last);
  const sides = levels[base]?.size.slice(0, target === 'TEXTURE_3D' ? 3 : 2) ?? [1];
  const top = clamp(Math.min(parameters.MAX_LEVEL, base + 31 - Math.clz32(Math.max(...sides))), [base, last]);
  return Array.from({ length: top - base + 1 }, (_, at) => base + at);
}

export class Textures {
  unit = 0;
  /** Whether the scene has asked for linear filtering of 32-bit floats. */
  filtersFloats = false;
  readonly #textures = new Map<Value, Texture>();
  readonly #samplers = new Map<Value, Parameters>();
  /** Handles, by unit and target, or by unit alone for a sampler. */
  readonly #bound = new Map<string, Value>();
  /** Which faces of a cube map's level have been given. */
  readonly #faces = new Map<Image, Set<number>>();

  named(handle: Value): Texture | undefined {
    return this.#textures.get(handle);
  }

  boundTo(target: Value, unit = this.unit): Texture | undefined {
    return this.#textures.get(this.#bound.get(`${unit} ${String(target).startsWith(CUBE) ? CUBE : target}`) ?? null);
  }

  follow({ call: method, args }: Call): void {
    const [first, second] = args;
    if (method === 'activeTexture') this.unit = Number(String(first).replace('TEXTURE', ''));
    else if (method === 'bindSampler') this.#bound.set(`${integer(first)}`, second);
    else if (method === 'deleteSampler') this.#samplers.delete(first);
    else if (method === 'deleteTexture') this.#textures.delete(first);
    else if (method.startsWith('samplerParameter')) {
      this.#samplers.set(first, withParameter(this.#samplers.get(first) ?? DEFAULTS, args));
    } else if (method === 'bindTexture') {
      this.#bound.set(`${this.unit} ${first}`, second);
      const texture = { handle: second, target: String(first), levels: [], parameters: DEFAULTS, isImmutable: false };
      if (String(second).startsWith('@') && !this.#textures.has(second)) this.#textures.set(second, texture);
    } else if (method.startsWith('texParameter')) {
      const texture = this.boundTo(first)!;
      texture.parameters = withParameter(texture.parameters, args);
    }
    if (method === 'bindSampler' && String(second).startsWith('@') && !this.#samplers.has(second)) {
      this.#samplers.set(second, DEFAULTS);
    }
  }

  #define(texture: Texture, number: number, format: Format, size: number[], faces: number[]): Image {
    const old = texture.levels[number];
    const isKept = texture.target === CUBE && isAlike(old, format, size);
    const image = isKept ? old : { format, size, samples: 1, level: { texture, number } };
    this.#faces.set(image, new Set([...(this.#faces.get(image) ?? []), ...faces]));
    return (texture.levels[number] = image);
  }

  /** For a call that gives a level its size and format, or all of them. Returns those images. */
  specify({ call: method, args }: Call): Image[] {
    const texture = this.boundTo(args[0])!;
    const source = args.length === 6 && method === 'texImage2D' ? (args[5] as { image: number[] }).image : undefined;
    const [width, height, depth] = source ?? args.slice(method === 'copyTexImage2D' ? 5 : 3).map(integer);
    const size = [width, height, texture.target === CUBE ? FACES.length : method.endsWith('3D') ? depth : 1];
    const format = formatOf(args[2], source === undefined ? args[7] : args[4]);
    if (!method.startsWith('texStorage')) {
      return [this.#define(texture, integer(args[1]), format, size, [faceOf(args[0])])];
    }
    [texture.levels, texture.isImmutable] = [[], true];
    return Array.from({ length: integer(args[1]) }, (_, number) =>
      this.#define(texture, number, format, shrunk(size, number, texture.target), [...FACES.keys()]),
    );
  }

  /** Returns the base level and then those that are made from it. */
  generateMipmap(target: Value): Image[] {
    const texture = this.boundTo(target)!;
    const numbers = mipmapOf(texture);
    const { format, size } = texture.levels[numbers[0]]!;
    return numbers.map((number, at) =>
      at === 0 || texture.isImmutable
        ? texture.levels[number]!
        : this.#define(texture, number, format, shrunk(size, at, texture.target), [...FACES.keys()]),
    );
  }

  /** Nothing if the texture is not complete (section 3.8.13). */
  bindingAt(unit: number, target: string): Binding | undefined {
    const texture = this.boundTo(target, unit);
    if (texture === undefined) return undefined;
    const parameters = this.#samplers.get(this.#bound.get(`${unit}`) ?? null) ?? texture.parameters;
    const { MIN_FILTER, MAG_FILTER, COMPARE_MODE } = parameters;
    const numbers = mipmapOf(texture).slice(0, MIN_FILTER.includes('MIPMAP') ? undefined : 1);
    const levels = numbers.map((number) => texture.levels[number]);
    const [base] = levels;
    if (base === undefined || base.size.includes(0)) return undefined;
    const { format, size } = base;
    const isFilterable =
      format.kind === 'depth'
        ? COMPARE_MODE !== 'NONE'
        : !isInteger(format) && (format.bits[0] < 23 || this.filtersFloats);
    const fits = (image: Image | undefined, at: number): image is Image =>
      isAlike(image, format, shrunk(size, at, target)) &&
      (target !== CUBE || this.#faces.get(image)!.size === FACES.length);
    if (!isFilterable && `${MIN_FILTER}${MAG_FILTER}`.includes('LINEAR')) return undefined;
    return levels.every(fits) ? { unit, target, levels, parameters } : undefined;
  }
}
