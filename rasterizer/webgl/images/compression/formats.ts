// The compressed formats, by the extension that brings them. Each is decoded into a plain format when it is uploaded.
import { GL } from '../../../core/formats/enums.ts';
import { astcBlocks } from './astc.ts';
import type { BlockKind } from './blocks.ts';
import { BPTC_BLOCKS } from './bptc.ts';
import { ETC_BLOCKS } from './etc.ts';
import { RGTC_BLOCKS, S3TC_BLOCKS } from './s3tc.ts';

/** What an extension lets a program do with its formats. */
export interface CompressionRules {
  /** Whether the sides of level 0 must be multiples of a block's. */
  readonly needsWholeBlocks: boolean;
  /** Those of `TEXTURE_2D_ARRAY` and `TEXTURE_3D` that can have them. */
  readonly volumeTargets: readonly number[];
  readonly allowsSubImages: boolean;
}

type Format = readonly [name: string, id: number, blocks: BlockKind, storage: string];

export interface Compression {
  readonly extension: string;
  readonly rules: CompressionRules;
  readonly formats: readonly Format[];
  /** What `getSupportedProfiles` returns, if the extension has that method. */
  readonly profiles?: readonly string[];
}

const ANY_SIZE: CompressionRules = {
  needsWholeBlocks: false,
  volumeTargets: [GL.TEXTURE_2D_ARRAY],
  allowsSubImages: true,
};
const WHOLE_BLOCKS: CompressionRules = { ...ANY_SIZE, needsWholeBlocks: true };

/** In the order of their enums. */
const ASTC_SIZES = '4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12'.split(' ');

function astcFormats(channels: string, firstId: number, storage: string): Format[] {
  return ASTC_SIZES.map((size, index) => {
    const [width, height] = size.split('x').map(Number);
    const blocks = astcBlocks(width, height, storage === 'SRGB8_ALPHA8');
    return [`COMPRESSED_${channels}_ASTC_${size}_KHR`, firstId + index, blocks, storage];
  });
}

export const COMPRESSIONS: readonly Compression[] = [
  {
    extension: 'WEBGL_compressed_texture_s3tc',
    rules: WHOLE_BLOCKS,
    formats: [
      ['COMPRESSED_RGB_S3TC_DXT1_EXT', 0x83f0, S3TC_BLOCKS.dxt1, 'RGB8'],
      ['COMPRESSED_RGBA_S3TC_DXT1_EXT', 0x83f1, S3TC_BLOCKS.dxt1, 'RGBA8'],
      ['COMPRESSED_RGBA_S3TC_DXT3_EXT', 0x83f2, S3TC_BLOCKS.dxt3, 'RGBA8'],
      ['COMPRESSED_RGBA_S3TC_DXT5_EXT', 0x83f3, S3TC_BLOCKS.dxt5, 'RGBA8'],
    ],
  },
  {
    extension: 'WEBGL_compressed_texture_s3tc_srgb',
    rules: WHOLE_BLOCKS,
    formats: [
      ['COMPRESSED_SRGB_S3TC_DXT1_EXT', 0x8c4c, S3TC_BLOCKS.dxt1, 'SRGB8'],
      ['COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT', 0x8c4d, S3TC_BLOCKS.dxt1, 'SRGB8_ALPHA8'],
      ['COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT', 0x8c4e, S3TC_BLOCKS.dxt3, 'SRGB8_ALPHA8'],
      ['COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT', 0x8c4f, S3TC_BLOCKS.dxt5, 'SRGB8_ALPHA8'],
    ],
  },
  {
    extension: 'EXT_texture_compression_rgtc',
    rules: WHOLE_BLOCKS,
    formats: [
      ['COMPRESSED_RED_RGTC1_EXT', 0x8dbb, RGTC_BLOCKS.red, 'R8'],
      ['COMPRESSED_SIGNED_RED_RGTC1_EXT', 0x8dbc, RGTC_BLOCKS.signedRed, 'R8_SNORM'],
      ['COMPRESSED_RED_GREEN_RGTC2_EXT', 0x8dbd, RGTC_BLOCKS.redGreen, 'RG8'],
      ['COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT', 0x8dbe, RGTC_BLOCKS.signedRedGreen, 'RG8_SNORM'],
    ],
  },
  {
    extension: 'EXT_texture_compression_bptc',
    rules: { ...WHOLE_BLOCKS, volumeTargets: [GL.TEXTURE_2D_ARRAY, GL.TEXTURE_3D] },
    formats: [
      ['COMPRESSED_RGBA_BPTC_UNORM_EXT', 0x8e8c, BPTC_BLOCKS.bytes, 'RGBA8'],
      ['COMPRESSED_SRGB_ALPHA_BPTC_UNORM_EXT', 0x8e8d, BPTC_BLOCKS.bytes, 'SRGB8_ALPHA8 of BC7'],
      ['COMPRESSED_RGB_BPTC_SIGNED_FLOAT_EXT', 0x8e8e, BPTC_BLOCKS.signedFloats, 'RGB16F'],
      ['COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT', 0x8e8f, BPTC_BLOCKS.unsignedFloats, 'RGB16F'],
    ],
  },
  {
    extension: 'WEBGL_compressed_texture_etc1',
    rules: { needsWholeBlocks: false, volumeTargets: [], allowsSubImages: false },
    formats: [['COMPRESSED_RGB_ETC1_WEBGL', 0x8d64, ETC_BLOCKS.rgb, 'RGB8']],
  },
  {
    extension: 'WEBGL_compressed_texture_etc',
    rules: ANY_SIZE,
    formats: [
      ['COMPRESSED_R11_EAC', 0x9270, ETC_BLOCKS.red, 'R16'],
      ['COMPRESSED_SIGNED_R11_EAC', 0x9271, ETC_BLOCKS.signedRed, 'R16_SNORM'],
      ['COMPRESSED_RG11_EAC', 0x9272, ETC_BLOCKS.redGreen, 'RG16'],
      ['COMPRESSED_SIGNED_RG11_EAC', 0x9273, ETC_BLOCKS.signedRedGreen, 'RG16_SNORM'],
      ['COMPRESSED_RGB8_ETC2', 0x9274, ETC_BLOCKS.rgb, 'RGB8'],
      ['COMPRESSED_SRGB8_ETC2', 0x9275, ETC_BLOCKS.rgb, 'SRGB8'],
      ['COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2', 0x9276, ETC_BLOCKS.punchThrough, 'RGBA8'],
      ['COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2', 0x9277, ETC_BLOCKS.punchThrough, 'SRGB8_ALPHA8'],
      ['COMPRESSED_RGBA8_ETC2_EAC', 0x9278, ETC_BLOCKS.rgba, 'RGBA8'],
      ['COMPRESSED_SRGB8_ALPHA8_ETC2_EAC', 0x9279, ETC_BLOCKS.rgba, 'SRGB8_ALPHA8'],
    ],
  },
  {
    extension: 'WEBGL_compressed_texture_astc',
    profiles: ['ldr'],
    rules: ANY_SIZE,
    formats: [...astcFormats('RGBA', 0x93b0, 'RGBA8'), ...astcFormats('SRGB8_ALPHA8', 0x93d0, 'SRGB8_ALPHA8')],
  },
];
