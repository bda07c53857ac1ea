// What each internal format holds (tables 3.13 and 3.14).
import type { Value } from '../../../scene/recording/recording.ts';
import { Unjudged } from '../tolerances.ts';

export interface Format {
  kind: 'unorm' | 'snorm' | 'srgb' | 'float' | 'int' | 'uint' | 'depth';
  /** Of each channel that it has. For a float, those of its fraction. */
  bits: number[];
  /** The name of a compressed format. The other fields are then those of what it decodes to. */
  compression?: string;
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
  DEPTH_STENCIL: ['depth', 24],
  STENCIL_INDEX8: ['depth', 24],
};

/** The sized format that an unsized one stands for, by the type of its data. */
const PACKED: Record<string, string | undefined> = {
  UNSIGNED_SHORT_5_6_5: 'RGB565',
  UNSIGNED_SHORT_4_4_4_4: 'RGBA4',
  UNSIGNED_SHORT_5_5_5_1: 'RGB5_A1',
};

const KINDS: Record<string, Format['kind']> = { '': 'unorm', _SNORM: 'snorm', F: 'float', I: 'int', UI: 'uint' };
const FRACTION_BITS: Record<string, number> = { 16: 10, 32: 23 };

function decodedFormat(name: string): Format {
  if (name.includes('FLOAT')) return formatOf('RGBA16F');
  const kind = name.includes('SRGB') ? 'srgb' : name.includes('SIGNED') ? 'snorm' : 'unorm';
  return { kind, bits: Array<number>(4).fill(name.endsWith('11_EAC') ? 11 : 8) };
}

export function formatOf(name: Value, type?: Value): Format {
  const text = String(name);
  if (text === 'RGB' || text === 'RGBA') return formatOf(PACKED[String(type)] ?? `${text}8`);
  if (text.startsWith('COMPRESSED')) return { ...decodedFormat(text), compression: text };
  // These are never drawn into, so it is enough to know what a lookup gives.
  if (/^(LUMINANCE|ALPHA)/.test(text)) return formatOf('RGBA8');
  const [kind, ...bits] = NAMED[text] ?? [];
  if (kind !== undefined) return { kind, bits };
  const [, channels, size, suffix] = /^(RG?B?A?)(8|16|32)(|_SNORM|F|I|UI)$/.exec(text) ?? [];
  if (channels === undefined) throw new Unjudged(`it does not know the format ${text}`);
  return { kind: KINDS[suffix], bits: [...channels].map(() => (suffix === 'F' ? FRACTION_BITS[size] : Number(size))) };
}

/** Only extensions let a framebuffer have signed fractions or a shared exponent, and it has no bounds for those. */
export function checkDrawable({ kind, bits }: Format): void {
  if (kind === 'snorm' || (kind === 'float' && String(bits) === String(formatOf('RGB9_E5').bits))) {
    throw new Unjudged('it does not know how signed normalized or RGB9_E5 images are drawn to');
  }
}

export const isInteger = ({ kind }: Format): boolean => kind === 'int' || kind === 'uint';
