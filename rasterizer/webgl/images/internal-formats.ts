// The internal formats of textures and renderbuffers: how each is stored, what can fill it, and what it can be used for.
import type { BaseType } from '../../compiler/glsl/index.ts';
import { GL } from '../../core/formats/enums.ts';
import { FORMATS, type PixelFormat } from '../../core/formats/formats.ts';
import { invalidEnum, invalidOperation, invalidValue } from '../context/errors.ts';
import type { BlockKind } from './compression/blocks.ts';
import { COMPRESSIONS, type CompressionRules } from './compression/formats.ts';
import { HALF_FLOAT_OES, NORM16, SRGB_ALPHA_EXT } from './enums.ts';

/** What decides which formats a context has. */
export interface Features {
  readonly version: 1 | 2;
  readonly extensions: ReadonlyMap<string, unknown>;
}

type Condition = (features: Features) => boolean;

export interface InternalFormat {
  /** The enum that users name it by. An unsized format has one entry for each of its types. */
  readonly id: number;
  readonly sized: boolean;
  readonly storage: PixelFormat;
  /** The format and the types of the pixels that can fill it. The first type loses nothing. */
  readonly format: number;
  readonly types: readonly number[];
  readonly blocks?: BlockKind & CompressionRules;
  /** Whether a texture can have it. A renderbuffer can have any that is sized and renderable. */
  readonly texturable: Condition;
  readonly renderable: Condition;
  readonly filterable: Condition;
}

const always: Condition = () => true;
const never: Condition = () => false;
const webgl2: Condition = ({ version }) => version === 2;

function enabled(...names: string[]): Condition {
  return ({ extensions }) => names.some((name) => extensions.has(name));
}

const floatTargets = enabled('EXT_color_buffer_float');
const halfTargets = enabled('EXT_color_buffer_float', 'EXT_color_buffer_half_float');
const floatFiltering = enabled('OES_texture_float_linear');
const norm16 = enabled('EXT_texture_norm16');
const snormTargets = enabled('EXT_render_snorm');
const srgb = enabled('EXT_sRGB');
const depthTextures = enabled('WEBGL_depth_texture');

type Name = keyof typeof GL;
type Uses = Partial<Pick<InternalFormat, 'texturable' | 'renderable' | 'filterable'>>;

function sized(name: string, format: Name, types: Name[], uses: Uses = {}): InternalFormat {
  const { texturable = webgl2, renderable = webgl2, filterable = always } = uses;
  const id = GL[name as Name] ?? NORM16[`${name}_EXT` as keyof typeof NORM16];
  const [storage, enums] = [FORMATS[name], types.map((type) => GL[type])];
  return { id, sized: true, storage, format: GL[format], types: enums, texturable, renderable, filterable };
}

function unsized(format: number, type: number, storage: string, uses: Uses = {}): InternalFormat {
  const { texturable = always, renderable = always, filterable = always } = uses;
  return {
    id: format,
    sized: false,
    storage: FORMATS[storage],
    format,
    types: [type],
    texturable,
    renderable,
    filterable,
  };
}

/** R, RG, RGB and RGBA. Three channels cannot be drawn to unless `rgb` says so. */
function family(suffix: string, types: Name[], uses: Uses, rgb: Uses = {}, rgba: Uses = {}): InternalFormat[] {
  const kind = suffix.endsWith('I') ? '_INTEGER' : '';
  return [
    sized(`R${suffix}`, `RED${kind}`, types, uses),
    sized(`RG${suffix}`, `RG${kind}`, types, uses),
    sized(`RGB${suffix}`, `RGB${kind}`, types, { ...uses, renderable: never, ...rgb }),
    sized(`RGBA${suffix}`, `RGBA${kind}`, types, { ...uses, ...rgba }),
  ];
}

/** WebGL 1's five formats in one type. Luminance and alpha are stored as the colour that they sample as. */
function unsizedFamily(type: number, suffix: string, uses: Uses = {}): InternalFormat[] {
  const notRenderable = { ...uses, renderable: never };
  return [
    unsized(GL.RGBA, type, `RGBA${suffix}`, uses),
    unsized(GL.RGB, type, `RGB${suffix}`, uses),
    unsized(GL.LUMINANCE_ALPHA, type, `RGBA${suffix}`, notRenderable),
    unsized(GL.LUMINANCE, type, `RGB${suffix}`, notRenderable),
    unsized(GL.ALPHA, type, `RGBA${suffix}`, notRenderable),
  ];
}

const COMPRESSED = COMPRESSIONS.flatMap(({ extension, rules, formats }) =>
  formats.map(([, id, blocks, storage]): InternalFormat => ({
    id,
    sized: true,
    storage: FORMATS[storage],
    format: GL.NONE,
    types: [],
    blocks: { ...blocks, ...rules },
    texturable: enabled(extension),
    renderable: never,
    filterable: always,
  })),
);

const INTEGER_TYPES: Record<string, Name> = {
  '8UI': 'UNSIGNED_BYTE',
  '8I': 'BYTE',
  '16UI': 'UNSIGNED_SHORT',
  '16I': 'SHORT',
  '32UI': 'UNSIGNED_INT',
  '32I': 'INT',
};

const inBothVersions = { renderable: always };
const depthStencil = sized('DEPTH24_STENCIL8', 'DEPTH_STENCIL', ['UNSIGNED_INT_24_8']);

/** OpenGL ES 3.0, tables 3.2, 3.3, 3.13 and 3.14, and the extensions. */
const TABLE: readonly InternalFormat[] = [
  ...unsizedFamily(GL.UNSIGNED_BYTE, '8'),
  unsized(GL.RGBA, GL.UNSIGNED_SHORT_4_4_4_4, 'RGBA4'),
  unsized(GL.RGBA, GL.UNSIGNED_SHORT_5_5_5_1, 'RGB5_A1'),
  unsized(GL.RGB, GL.UNSIGNED_SHORT_5_6_5, 'RGB565'),
  ...unsizedFamily(GL.FLOAT, '32F', { texturable: enabled('OES_texture_float'), filterable: floatFiltering }),
  ...unsizedFamily(HALF_FLOAT_OES, '16F', {
    texturable: enabled('OES_texture_half_float'),
    filterable: enabled('OES_texture_half_float_linear'),
  }),
  unsized(GL.SRGB, GL.UNSIGNED_BYTE, 'SRGB8', { texturable: srgb, renderable: never }),
  unsized(SRGB_ALPHA_EXT, GL.UNSIGNED_BYTE, 'SRGB8_ALPHA8', { texturable: srgb }),
  unsized(GL.DEPTH_COMPONENT, GL.UNSIGNED_SHORT, 'DEPTH_COMPONENT16', { texturable: depthTextures }),
  unsized(GL.DEPTH_COMPONENT, GL.UNSIGNED_INT, 'DEPTH_COMPONENT24', { texturable: depthTextures }),
  unsized(GL.DEPTH_STENCIL, GL.UNSIGNED_INT_24_8, 'DEPTH24_STENCIL8', { texturable: depthTextures }),

  ...family('8', ['UNSIGNED_BYTE'], {}, { renderable: webgl2 }),
  ...family('8_SNORM', ['BYTE'], { renderable: snormTargets }),
  ...family('16', ['UNSIGNED_SHORT'], { texturable: norm16, renderable: norm16 }),
  ...family('16_SNORM', ['SHORT'], {
    texturable: norm16,
    renderable: (features) => norm16(features) && snormTargets(features),
  }),
  ...family(
    '16F',
    ['HALF_FLOAT', 'FLOAT'],
    { renderable: (features) => webgl2(features) && halfTargets(features) },
    { renderable: (features) => !webgl2(features) && halfTargets(features) },
    { renderable: halfTargets },
  ),
  ...family(
    '32F',
    ['FLOAT'],
    { renderable: floatTargets, filterable: floatFiltering },
    {},
    { renderable: enabled('EXT_color_buffer_float', 'WEBGL_color_buffer_float') },
  ),
  ...Object.entries(INTEGER_TYPES).flatMap(([suffix, type]) => family(suffix, [type], { filterable: never })),
  sized('SRGB8', 'RGB', ['UNSIGNED_BYTE'], { renderable: never }),
  sized('SRGB8_ALPHA8', 'RGBA', ['UNSIGNED_BYTE'], { renderable: (features) => webgl2(features) || srgb(features) }),
  sized('RGB565', 'RGB', ['UNSIGNED_SHORT_5_6_5', 'UNSIGNED_BYTE'], inBothVersions),
  sized('RGBA4', 'RGBA', ['UNSIGNED_SHORT_4_4_4_4', 'UNSIGNED_BYTE'], inBothVersions),
  sized('RGB5_A1', 'RGBA', ['UNSIGNED_SHORT_5_5_5_1', 'UNSIGNED_BYTE', 'UNSIGNED_INT_2_10_10_10_REV'], inBothVersions),
  sized('RGB10_A2', 'RGBA', ['UNSIGNED_INT_2_10_10_10_REV']),
  sized('RGB10_A2UI', 'RGBA_INTEGER', ['UNSIGNED_INT_2_10_10_10_REV'], { filterable: never }),
  sized('R11F_G11F_B10F', 'RGB', ['UNSIGNED_INT_10F_11F_11F_REV', 'HALF_FLOAT', 'FLOAT'], { renderable: floatTargets }),
  sized('RGB9_E5', 'RGB', ['UNSIGNED_INT_5_9_9_9_REV', 'HALF_FLOAT', 'FLOAT'], {
    renderable: enabled('WEBGL_render_shared_exponent'),
  }),
  sized('DEPTH_COMPONENT16', 'DEPTH_COMPONENT', ['UNSIGNED_SHORT', 'UNSIGNED_INT'], inBothVersions),
  sized('DEPTH_COMPONENT24', 'DEPTH_COMPONENT', ['UNSIGNED_INT']),
  sized('DEPTH_COMPONENT32F', 'DEPTH_COMPONENT', ['FLOAT']),
  depthStencil,
  sized('DEPTH32F_STENCIL8', 'DEPTH_STENCIL', ['FLOAT_32_UNSIGNED_INT_24_8_REV']),
  sized('STENCIL_INDEX8', 'NONE', [], { texturable: never, renderable: always }),
  // WebGL's own name for a renderbuffer of both.
  { ...depthStencil, id: GL.DEPTH_STENCIL, texturable: never, renderable: always },

  ...COMPRESSED,
];

/** The kind of value that a shader writes to, or samples from, an image of this format. */
export function baseTypeOf({ encoding }: PixelFormat): BaseType {
  return encoding === 'int' || encoding === 'uint' ? encoding : 'float';
}

export function isColor({ storage }: InternalFormat): boolean {
  return storage.channels.length > 0;
}

/** The formats that a texture can have in this context and that `test` accepts. */
export function textureFormats(features: Features, test: (entry: InternalFormat) => boolean): InternalFormat[] {
  return TABLE.filter((entry) => test(entry) && entry.texturable(features));
}

export function checkFormatAndType(features: Features, format: number, type: number): void {
  if (!TABLE.some((entry) => entry.format === format && !entry.blocks && entry.texturable(features))) {
    throw invalidEnum('pixel format', format);
  }
  if (!TABLE.some((entry) => entry.types.includes(type) && entry.texturable(features))) {
    throw invalidEnum('pixel type', type);
  }
}

/** The format that an upload of `format` and `type` into the internal format `id` makes. */
export function uploadFormat(features: Features, id: number, format: number, type: number): InternalFormat {
  const candidates = textureFormats(features, (entry) => entry.id === id && !entry.blocks);
  const found = candidates.find((entry) => entry.format === format && entry.types.includes(type));
  if (found) return found;
  checkFormatAndType(features, format, type);
  if (candidates.length === 0) throw invalidValue(`0x${id.toString(16)} is not an internal format for pixels`);
  throw invalidOperation('the format and type do not fit the internal format');
}

export function sizedTextureFormat(features: Features, id: number): InternalFormat {
  const found = textureFormats(features, (entry) => entry.id === id && entry.sized).at(0);
  if (!found) throw invalidEnum('sized internal format', id);
  return found;
}

export function renderbufferFormat(features: Features, id: number): InternalFormat {
  const found = TABLE.find((entry) => entry.id === id && entry.sized && entry.renderable(features));
  if (!found) throw invalidEnum('renderbuffer format', id);
  return found;
}

/** The sized format that is stored as `storage`. */
export function formatStoredAs(storage: PixelFormat): InternalFormat {
  return TABLE.find((entry) => entry.sized && entry.storage === storage)!;
}
