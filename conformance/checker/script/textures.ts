// Follows a scene's textures and samplers: their images, their parameters, and which of them are complete.
import type { Call, Value } from '../../../scene/recording/recording.ts';
import { clamp } from '../tolerances.ts';
import { handleOf, integer, nameOf, word } from './arguments.ts';
import { formatOf, isInteger, type Format } from './formats.ts';

/** A level of a texture, a renderbuffer, or one of the drawing buffer's. */
export interface Image {
  /** Such as `level 1 of texture 2`. */
  name: string;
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
  /** Such as `texture 2`. */
  name: string;
  target: string;
  levels: (Image | undefined)[];
  parameters: Parameters;
  isImmutable: boolean;
}

export const CUBE = 'TEXTURE_CUBE_MAP';
export const TARGETS = ['TEXTURE_2D', CUBE, 'TEXTURE_3D', 'TEXTURE_2D_ARRAY'];
export const FACES = ['X', 'Y', 'Z'].flatMap((axis) => [`${CUBE}_POSITIVE_${axis}`, `${CUBE}_NEGATIVE_${axis}`]);

const FIRST_UNIT = 0x84c0;
const LATER_UNITS: Record<string, number | undefined> = {
  ACTIVE_TEXTURE: 0x84e0,
  MAX_RENDERBUFFER_SIZE: 0x84e8,
  DEPTH_STENCIL: 0x84f9,
  UNSIGNED_INT_24_8: 0x84fa,
  MAX_TEXTURE_LOD_BIAS: 0x84fd,
  TEXTURE_MAX_ANISOTROPY: 0x84fe,
  MAX_TEXTURE_MAX_ANISOTROPY: 0x84ff,
};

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
  /** As the scene named it. */
  activeUnit: Value = 'TEXTURE0';
  readonly #webgl2: boolean;
  readonly #extensions = new Set<string>();
  readonly #textures = new Map<Value, Texture>();
  readonly #samplers = new Map<Value, Parameters>();
  /** Handles, by unit and target, or by unit alone for a sampler. */
  readonly #bound = new Map<string, Value>();
  /** Which faces of a cube map's level have been given. */
  readonly #faces = new Map<Image, Set<number>>();

  constructor(webgl2: boolean) {
    this.#webgl2 = webgl2;
  }

  /** Past 31, a unit has no name, or that of some other enum with the same number. */
  get unit(): number {
    const number =
      typeof this.activeUnit === 'number'
        ? this.activeUnit
        : LATER_UNITS[String(this.activeUnit).replace(/_(EXT|WEBGL)$/, '')];
    return number === undefined ? Number(String(this.activeUnit).replace('TEXTURE', '')) : number - FIRST_UNIT;
  }

  /** `extension` is in lower case. */
  enable(extension: string): void {
    this.#extensions.add(extension);
  }

  samplerAt(unit: number): Value {
    const handle = this.#bound.get(`${unit}`) ?? null;
    return this.#samplers.has(handle) ? handle : null;
  }

  named(handle: Value): Texture | undefined {
    return this.#textures.get(handle);
  }

  boundTo(target: Value, unit = this.unit): Texture | undefined {
    return this.#textures.get(this.#bound.get(`${unit} ${String(target).startsWith(CUBE) ? CUBE : target}`) ?? null);
  }

  follow({ call: method, args }: Call): void {
    const [first, second] = args;
    if (method === 'activeTexture') this.activeUnit = first;
    else if (method === 'bindSampler') this.#bound.set(`${integer(first)}`, second);
    else if (method === 'deleteSampler') this.#samplers.delete(first);
    else if (method === 'deleteTexture') this.#textures.delete(first);
    else if (method.startsWith('samplerParameter')) {
      this.#samplers.set(first, withParameter(this.#samplers.get(first) ?? DEFAULTS, args));
    } else if (method === 'bindTexture') {
      this.#bound.set(`${this.unit} ${first}`, second);
      const texture = {
        handle: second,
        name: nameOf(second),
        target: String(first),
        levels: [],
        parameters: DEFAULTS,
        isImmutable: false,
      };
      if (handleOf(second) !== null && !this.#textures.has(second)) this.#textures.set(second, texture);
    } else if (method.startsWith('texParameter')) {
      const texture = this.boundTo(first)!;
      texture.parameters = withParameter(texture.parameters, args);
    }
    if (method === 'bindSampler' && handleOf(second) !== null && !this.#samplers.has(second)) {
      this.#samplers.set(second, DEFAULTS);
    }
  }

  #define(texture: Texture, number: number, format: Format, size: number[], faces: number[]): Image {
    const old = texture.levels[number];
    const isKept = texture.target === CUBE && isAlike(old, format, size);
    const name = `${number > 0 ? `level ${number} of ` : ''}${texture.name}`;
    const image = isKept ? old : { name, format, size, samples: 1, level: { texture, number } };
    this.#faces.set(image, new Set([...(this.#faces.get(image) ?? []), ...faces]));
    return (texture.levels[number] = image);
  }

  /** For a call that gives a level its size and format, or all of them. Returns those images. */
  specify({ call: method, args }: Call): Image[] {
    const texture = this.boundTo(args[0])!;
    const source = args.length === 6 && method === 'texImage2D' ? (args[5] as { image: number[] }).image : undefined;
    const [width, height, depth] = source ?? args.slice(method === 'copyTexImage2D' ? 5 : 3).map(integer);
    const size = [width, height, texture.target === CUBE ? FACES.length : method.endsWith('3D') ? depth : 1];
    const format = formatOf(args[2], args[source !== undefined ? 4 : method === 'texImage3D' ? 8 : 7]);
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
  completeAt(unit: number, target: string): { target: string; levels: Image[]; parameters: Parameters } | undefined {
    const texture = this.boundTo(target, unit);
    if (texture === undefined) return undefined;
    const parameters = this.#samplers.get(this.#bound.get(`${unit}`) ?? null) ?? texture.parameters;
    const { MIN_FILTER, MAG_FILTER, COMPARE_MODE } = parameters;
    const numbers = mipmapOf(texture).slice(0, MIN_FILTER.includes('MIPMAP') ? undefined : 1);
    const levels = numbers.map((number) => texture.levels[number]);
    const [base] = levels;
    if (base === undefined || base.size.includes(0)) return undefined;
    const { format, size } = base;
    const isFilterable = format.kind === 'depth' ? COMPARE_MODE !== 'NONE' || !this.#webgl2 : this.#filters(format);
    // WebGL 1 neither repeats a texture whose sides are not powers of two, nor uses its mipmap.
    const isPlain =
      !MIN_FILTER.includes('MIPMAP') &&
      [parameters.WRAP_S, parameters.WRAP_T].every((wrap) => wrap === 'CLAMP_TO_EDGE');
    if (!this.#webgl2 && !isPlain && size.slice(0, 2).some((side) => (side & (side - 1)) !== 0)) return undefined;
    const fits = (image: Image | undefined, at: number): image is Image =>
      isAlike(image, format, shrunk(size, at, target)) &&
      (target !== CUBE || this.#faces.get(image)!.size === FACES.length);
    if (!isFilterable && `${MIN_FILTER}${MAG_FILTER}`.includes('LINEAR')) return undefined;
    return levels.every(fits) ? { target, levels, parameters } : undefined;
  }

  #filters(format: Format): boolean {
    if (format.kind !== 'float') return !isInteger(format);
    if (format.bits[0] === 23) return this.#extensions.has('oes_texture_float_linear');
    return this.#webgl2 || this.#extensions.has('oes_texture_half_float_linear');
  }
}
