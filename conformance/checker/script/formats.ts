// What each internal format holds (tables 3.13 and 3.14).
import type { Value } from '../../../scene/recording/recording.ts';
import { Unjudged } from '../tolerances.ts';
import { word } from './arguments.ts';

export interface Format {
  /** For a compressed format, the other fields are those of what it decodes to. */
  name: string;
  kind: 'unorm' | 'snorm' | 'srgb' | 'float' | 'int' | 'uint' | 'depth';
  /** Of each channel that it has. For a float, those of its fraction. */
  bits: number[];
}

const NAMED: Record<string, [Format['kind'], ...number[]] | undefined> = {
  SRGB8: ['srgb', 8, 8, 8],
  SRGB8_ALPHA8: ['srgb', 8, 8, 8, 8],
  RGB565: ['unorm', 5, 6, 5],
  RGBA4: ['unorm', 4, 4, 4, 4],
  RGB5_A1: ['unorm', 5, 5, 5, 1],
  RGB10_A2: ['unorm', 10, 10, 10, 2],
  RGB10_A2UI: ['uint', 10, 10, 10, 2],
  R11F_G11F_B10F: ['float', 6, 6, 5],
  RGB9_E5: ['float', 8, 8, 8],
  DEPTH_COMPONENT16: ['depth', 16],
  DEPTH_COMPONENT24: ['depth', 24],
  DEPTH_COMPONENT32F: ['depth', 24],
  DEPTH24_STENCIL8: ['depth', 24],
  DEPTH32F_STENCIL8: ['depth', 24],
  STENCIL_INDEX8: ['depth', 24],
};

/** The sized format that an unsized one stands for, by the type of its data. */
const PACKED: Record<string, string | undefined> = {
  UNSIGNED_SHORT_5_6_5: 'RGB565',
  UNSIGNED_SHORT_4_4_4_4: 'RGBA4',
  UNSIGNED_SHORT_5_5_5_1: 'RGB5_A1',
};
const SIZES: Record<string, string | undefined> = { FLOAT: '32F', HALF_FLOAT: '16F', HALF_FLOAT_OES: '16F' };
const ALIASES: Record<string, string | undefined> = {
  SRGB: 'SRGB8',
  SRGB_ALPHA: 'SRGB8_ALPHA8',
  DEPTH_STENCIL: 'DEPTH24_STENCIL8',
};

const KINDS: Record<string, Format['kind']> = { '': 'unorm', _SNORM: 'snorm', F: 'float', I: 'int', UI: 'uint' };
const FRACTION_BITS: Record<string, number> = { 16: 10, 32: 23 };

function decodedFormat(name: string): Format {
  if (name.includes('FLOAT')) return { ...formatOf('RGBA16F'), name };
  const kind = name.includes('SRGB') ? 'srgb' : name.includes('SIGNED') ? 'snorm' : 'unorm';
  return { name, kind, bits: Array<number>(4).fill(name.endsWith('11_EAC') ? 11 : 8) };
}

export function formatOf(given: Value, type?: Value): Format {
  const name = ALIASES[word(given)] ?? word(given);
  if (name === 'RGB' || name === 'RGBA') return formatOf(PACKED[String(type)] ?? name + (SIZES[String(type)] ?? 8));
  if (name === 'DEPTH_COMPONENT') return formatOf(name + (type === 'UNSIGNED_SHORT' ? 16 : 24));
  if (name.startsWith('COMPRESSED')) return decodedFormat(name);
  // These are never drawn into, so it is enough to know what a lookup gives.
  if (/^(LUMINANCE|ALPHA)/.test(name)) return { ...formatOf('RGBA', type), name };
  const [kind, ...bits] = NAMED[name] ?? [];
  if (kind !== undefined) return { name, kind, bits };
  const [, channels, size, suffix] = /^(RG?B?A?)(8|16|32)(|_SNORM|F|I|UI)$/.exec(name) ?? [];
  if (channels === undefined) throw new Unjudged(`it does not know the format ${name}`);
  return {
    name,
    kind: KINDS[suffix],
    bits: [...channels].map(() => (suffix === 'F' ? FRACTION_BITS[size] : Number(size))),
  };
}

/** Only extensions let a framebuffer have signed fractions or a shared exponent, and it has no bounds for those. */
export function checkDrawable({ kind, name }: Format): void {
  if (kind === 'snorm' || name === 'RGB9_E5') {
    throw new Unjudged('it does not know how signed normalized or RGB9_E5 images are drawn to');
  }
}

export const isInteger = ({ kind }: Format): boolean => kind === 'int' || kind === 'uint';
