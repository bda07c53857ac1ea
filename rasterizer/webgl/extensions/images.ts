// The extensions about textures and framebuffers. Most only unlock rows of the table in images/internal-formats.ts.
import { GL, MIRROR_CLAMP_TO_EDGE_EXT } from '../../core/formats/enums.ts';
import { getter, type Extension } from '../bindings/module.ts';
import { DRAW_BUFFER_PARAMETERS, drawBuffers } from '../calls/framebuffers/framebuffers.ts';
import { MAX_ANISOTROPY } from '../context/limits.ts';
import { COMPRESSIONS, type Compression } from '../images/compression/formats.ts';
import { ANISOTROPY, HALF_FLOAT_OES, NORM16, SRGB_ALPHA_EXT, STENCIL_TEXTURING } from '../images/enums.ts';

/** WebGL 2's enums, under the names that an extension of WebGL 1 has for them. */
function suffixed(suffix: string, ...names: string[]): Record<string, number> {
  return Object.fromEntries(names.map((name) => [`${name}_${suffix}`, GL[name as keyof typeof GL]]));
}

function numbered(name: string): string[] {
  return Array.from({ length: 16 }, (_, index) => `${name}${index}`);
}

function compressionExtension({ extension, formats, profiles }: Compression): Extension {
  return {
    name: extension,
    versions: [1, 2],
    enums: Object.fromEntries(formats.map(([name, id]) => [name, id])),
    calls: profiles && { getSupportedProfiles: getter([], () => [...profiles]) },
  };
}

const COMPONENT_TYPE = suffixed('EXT', 'FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE', 'UNSIGNED_NORMALIZED');

export const IMAGE_EXTENSIONS: readonly Extension[] = [
  { name: 'EXT_color_buffer_float', versions: [2], implies: ['EXT_float_blend'] },
  {
    name: 'EXT_color_buffer_half_float',
    versions: [1, 2],
    enums: { ...suffixed('EXT', 'RGBA16F', 'RGB16F'), ...COMPONENT_TYPE },
  },
  { name: 'EXT_float_blend', versions: [1, 2] },
  { name: 'EXT_render_snorm', versions: [2] },
  {
    name: 'EXT_sRGB',
    versions: [1],
    enums: { ...suffixed('EXT', 'SRGB', 'SRGB8_ALPHA8', 'FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING'), SRGB_ALPHA_EXT },
  },
  {
    name: 'EXT_texture_filter_anisotropic',
    versions: [1, 2],
    enums: ANISOTROPY,
    parameters: { [ANISOTROPY.MAX_TEXTURE_MAX_ANISOTROPY_EXT]: () => MAX_ANISOTROPY },
  },
  { name: 'EXT_texture_mirror_clamp_to_edge', versions: [1, 2], enums: { MIRROR_CLAMP_TO_EDGE_EXT } },
  { name: 'EXT_texture_norm16', versions: [2], enums: NORM16 },
  { name: 'OES_fbo_render_mipmap', versions: [1] },
  { name: 'OES_texture_float', versions: [1], implies: ['WEBGL_color_buffer_float'] },
  { name: 'OES_texture_float_linear', versions: [1, 2] },
  {
    name: 'OES_texture_half_float',
    versions: [1],
    enums: { HALF_FLOAT_OES },
    implies: ['EXT_color_buffer_half_float'],
  },
  { name: 'OES_texture_half_float_linear', versions: [1] },
  {
    name: 'WEBGL_color_buffer_float',
    versions: [1],
    enums: { ...suffixed('EXT', 'RGBA32F'), ...COMPONENT_TYPE },
    implies: ['EXT_float_blend'],
  },
  ...COMPRESSIONS.map(compressionExtension),
  { name: 'WEBGL_depth_texture', versions: [1], enums: suffixed('WEBGL', 'UNSIGNED_INT_24_8') },
  {
    name: 'WEBGL_draw_buffers',
    versions: [1],
    enums: suffixed(
      'WEBGL',
      ...numbered('COLOR_ATTACHMENT'),
      ...numbered('DRAW_BUFFER'),
      'MAX_COLOR_ATTACHMENTS',
      'MAX_DRAW_BUFFERS',
    ),
    glslName: 'GL_EXT_draw_buffers',
    calls: { drawBuffersWEBGL: drawBuffers },
    parameters: DRAW_BUFFER_PARAMETERS,
  },
  { name: 'WEBGL_render_shared_exponent', versions: [2] },
  { name: 'WEBGL_stencil_texturing', versions: [2], enums: STENCIL_TEXTURING },
];
