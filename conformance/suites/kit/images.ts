// Textures and render targets of any format and kind, filled with seeded noise.

import type { Style } from './painter.ts';
import type { GL } from './program.ts';
import { Random, times } from './random.ts';

/** The name of one of the context's enums. */
export type EnumName = { [Name in keyof GL]: GL[Name] extends number ? Name : never }[keyof GL];

type Data = (count: number, random: Random) => ArrayBufferView;

const bytes = (count: number, random: Random): ArrayBuffer =>
  new Uint8Array(times(count, () => random.integer(0, 255))).buffer;
const words: Data = (count, random) => new Uint32Array(bytes(4 * count, random));
const shorts: Data = (count, random) => new Uint16Array(bytes(2 * count, random));

/** Clears and sets bits, to keep the exponents of packed floats near 0. */
const masked =
  (keep: number, set: number): Data =>
  (count, random) =>
    (words(count, random) as Uint32Array).map((word) => (word & keep) | set);

const DATA = {
  UNSIGNED_BYTE: (count, random) => new Uint8Array(bytes(count, random)),
  BYTE: (count, random) => new Int8Array(bytes(count, random)),
  UNSIGNED_SHORT: shorts,
  SHORT: (count, random) => new Int16Array(bytes(2 * count, random)),
  UNSIGNED_INT: words,
  INT: (count, random) => new Int32Array(bytes(4 * count, random)),
  HALF_FLOAT: (count, random) => new Uint16Array(times(count, () => random.integer(0x2c00, 0x3c80))),
  FLOAT: (count, random) => new Float32Array(times(count, () => random.between(0, 1))),
  UNSIGNED_SHORT_5_6_5: shorts,
  UNSIGNED_SHORT_4_4_4_4: shorts,
  UNSIGNED_SHORT_5_5_5_1: shorts,
  UNSIGNED_INT_2_10_10_10_REV: words,
  UNSIGNED_INT_24_8: words,
  UNSIGNED_INT_10F_11F_11F_REV: masked(0x1fc7f8ff, 0x60180300),
  UNSIGNED_INT_5_9_9_9_REV: masked(0x0fffffff, 0x70000000),
} satisfies Record<string, Data>;

/** How a sized format is uploaded: the format, the type, and how many array elements make a texel. */
type Upload = [format: EnumName, type: keyof typeof DATA, elements: number];

function family(suffix: string, type: keyof typeof DATA): [string, Upload][] {
  return ['RED', 'RG', 'RGB', 'RGBA'].map((format, index) => [
    'RGBA'.slice(0, index + 1) + suffix,
    [(suffix.endsWith('I') ? `${format}_INTEGER` : format) as EnumName, type, index + 1],
  ]);
}

const UPLOADS: Record<string, Upload> = {
  ...Object.fromEntries([
    ...family('8', 'UNSIGNED_BYTE'),
    ...family('8_SNORM', 'BYTE'),
    ...family('16F', 'HALF_FLOAT'),
    ...family('32F', 'FLOAT'),
    ...family('8UI', 'UNSIGNED_BYTE'),
    ...family('8I', 'BYTE'),
    ...family('16UI', 'UNSIGNED_SHORT'),
    ...family('16I', 'SHORT'),
    ...family('32UI', 'UNSIGNED_INT'),
    ...family('32I', 'INT'),
  ]),
  SRGB8: ['RGB', 'UNSIGNED_BYTE', 3],
  SRGB8_ALPHA8: ['RGBA', 'UNSIGNED_BYTE', 4],
  RGB565: ['RGB', 'UNSIGNED_SHORT_5_6_5', 1],
  RGBA4: ['RGBA', 'UNSIGNED_SHORT_4_4_4_4', 1],
  RGB5_A1: ['RGBA', 'UNSIGNED_SHORT_5_5_5_1', 1],
  RGB10_A2: ['RGBA', 'UNSIGNED_INT_2_10_10_10_REV', 1],
  RGB10_A2UI: ['RGBA_INTEGER', 'UNSIGNED_INT_2_10_10_10_REV', 1],
  R11F_G11F_B10F: ['RGB', 'UNSIGNED_INT_10F_11F_11F_REV', 1],
  RGB9_E5: ['RGB', 'UNSIGNED_INT_5_9_9_9_REV', 1],
  DEPTH_COMPONENT16: ['DEPTH_COMPONENT', 'UNSIGNED_SHORT', 1],
  DEPTH_COMPONENT24: ['DEPTH_COMPONENT', 'UNSIGNED_INT', 1],
  DEPTH_COMPONENT32F: ['DEPTH_COMPONENT', 'FLOAT', 1],
  DEPTH24_STENCIL8: ['DEPTH_STENCIL', 'UNSIGNED_INT_24_8', 1],
};

export const TEXTURE_FORMATS = Object.keys(UPLOADS);

/** The colour formats that can be drawn into. */
export const RENDERABLE_FORMATS = TEXTURE_FORMATS.filter(
  (format) => !/SNORM|SRGB8$|DEPTH|E5|^RGB(16|32|8U?I)/.test(format),
);

export const isBlendable = (format: string): boolean => prefixOf(format) === '' && !format.endsWith('32F');
export const isFilterable = (format: string): boolean => prefixOf(format) === '' && !format.startsWith('DEPTH');

export const MIPMAP_FILTERS = [
  'NEAREST_MIPMAP_NEAREST',
  'LINEAR_MIPMAP_NEAREST',
  'NEAREST_MIPMAP_LINEAR',
  'LINEAR_MIPMAP_LINEAR',
] as const;

const TARGETS = {
  '2D': 'TEXTURE_2D',
  '3D': 'TEXTURE_3D',
  '2DArray': 'TEXTURE_2D_ARRAY',
  Cube: 'TEXTURE_CUBE_MAP',
} as const;

/** Texture parameters, by their names after `TEXTURE_`. */
export type Settings = Record<string, EnumName | number>;

export interface Image {
  /** As in the name of the sampler type. */
  kind?: keyof typeof TARGETS;
  /** A sized internal format; RGBA8 by default. */
  format?: string;
  size: number[];
  /** Whether it has a mipmap, of noise or made from the base level. */
  mipmap?: 'noise' | 'generated';
  seed?: number;
  /** Both filters start as `NEAREST`. */
  set?: Settings;
}

const ANISOTROPY = 'EXT_texture_filter_anisotropic';

/** The name and the value of each parameter, as numbers. */
export function parametersOf(gl: GL, set: Settings): [number, number][] {
  return Object.entries(set).map(([name, value]) => [
    name === 'MAX_ANISOTROPY'
      ? gl.getExtension(ANISOTROPY)!.TEXTURE_MAX_ANISOTROPY_EXT
      : gl[`TEXTURE_${name}` as EnumName],
    typeof value === 'number' ? value : gl[value],
  ]);
}

/** Makes the texture and leaves it bound to the active unit. */
export function bindImage(gl: GL, { kind = '2D', format = 'RGBA8', size, mipmap, seed = 1, set }: Image): WebGLTexture {
  if (/\dF/.test(format))
    for (const name of ['EXT_color_buffer_float', 'OES_texture_float_linear']) gl.getExtension(name);
  const random = new Random(seed);
  const [layout, type, elements] = UPLOADS[format];
  const [target, texture] = [gl[TARGETS[kind]], gl.createTexture()];
  gl.bindTexture(target, texture);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  const shrinking = size.slice(0, kind === '3D' ? 3 : 2);
  for (let level = 0; level < (mipmap === 'noise' ? 32 - Math.clz32(Math.max(...shrinking)) : 1); level++) {
    const [width, height, depth = size[2] ?? 1] = shrinking.map((side) => Math.max(side >> level, 1));
    const head = [level, gl[format as EnumName], width, height] as const;
    for (let face = 0; face < (kind === 'Cube' ? 6 : 1); face++) {
      const tail = [0, gl[layout], gl[type], DATA[type](width * height * depth * elements, random)] as const;
      if (size.length === 3) gl.texImage3D(target, ...head, depth, ...tail);
      else gl.texImage2D(kind === 'Cube' ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : target, ...head, ...tail);
    }
  }
  if (mipmap === 'generated') gl.generateMipmap(target);
  for (const [name, value] of parametersOf(gl, { MIN_FILTER: 'NEAREST', MAG_FILTER: 'NEAREST', ...set })) {
    gl.texParameterf(target, name, value);
  }
  return texture;
}

function attachmentFor(gl: GL, format: string): GLenum {
  if (!format.startsWith('DEPTH')) return gl.COLOR_ATTACHMENT0;
  return format.includes('STENCIL') ? gl.DEPTH_STENCIL_ATTACHMENT : gl.DEPTH_ATTACHMENT;
}

/** Gives the bound framebuffer a new renderbuffer. */
export function attachRenderbuffer(gl: GL, format: string, [width, height]: readonly number[], samples: number): void {
  const renderbuffer = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
  gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, gl[format as EnumName], width, height);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachmentFor(gl, format), gl.RENDERBUFFER, renderbuffer);
}

/** Makes a framebuffer that draws to a texture, and binds it for reading and drawing. */
export function bindTarget(gl: GL, texture: WebGLTexture, format = 'RGBA8'): WebGLFramebuffer {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, attachmentFor(gl, format), gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}

/** The letter that opens the GLSL types of a format's samplers and colours. */
export function prefixOf(format = 'RGBA8'): '' | 'i' | 'u' {
  return format.endsWith('UI') ? 'u' : format.endsWith('I') ? 'i' : '';
}

/** Shows a lookup of an image. Signed values are moved into view, and all bytes of an integer count. */
export function showing(
  { kind = '2D', format, set }: Omit<Image, 'size'>,
  lookup: string,
  store = (color: string): string => color,
): Style {
  const prefix = prefixOf(format);
  const floats = format?.endsWith('SNORM') ? 'value * 0.5 + 0.5' : 'value';
  const shown = prefix === '' ? floats : `vec4(uvec4(value) % 251u) / 255.0`;
  return {
    sampler: `${prefix}sampler${kind}${set?.COMPARE_MODE === undefined ? '' : 'Shadow'}`,
    fragment: `${prefix}vec4 value = ${prefix}vec4(${lookup}); color = ${store(shown)};`,
  };
}
