// The extensions that headless-gl can turn on in ANGLE, with their constants and methods.
import type { Native } from '../native.ts';
import type { Methods } from './objects.ts';

const numbered = (prefix: string, first: number): Record<string, number> =>
  Object.fromEntries(Array.from({ length: 16 }, (_, index) => [`${prefix}${index}_WEBGL`, first + index]));

interface Extension {
  /** The one version of WebGL that has it, if not both. */
  only?: 1 | 2;
  constants?: Record<string, number>;
  /** The core methods of WebGL 2 that it brings, with its vendor's suffix added. */
  methods?: string[];
}

const EXTENSIONS: Record<string, Extension> = {
  ANGLE_instanced_arrays: {
    only: 1,
    constants: { VERTEX_ATTRIB_ARRAY_DIVISOR_ANGLE: 0x88fe },
    methods: ['drawArraysInstanced', 'drawElementsInstanced', 'vertexAttribDivisor'],
  },
  EXT_blend_minmax: { only: 1, constants: { MIN_EXT: 0x8007, MAX_EXT: 0x8008 } },
  EXT_color_buffer_float: { only: 2 },
  EXT_shader_texture_lod: { only: 1 },
  EXT_texture_filter_anisotropic: {
    constants: { TEXTURE_MAX_ANISOTROPY_EXT: 0x84fe, MAX_TEXTURE_MAX_ANISOTROPY_EXT: 0x84ff },
  },
  OES_element_index_uint: { only: 1 },
  OES_standard_derivatives: { only: 1, constants: { FRAGMENT_SHADER_DERIVATIVE_HINT_OES: 0x8b8b } },
  OES_texture_float: { only: 1 },
  OES_texture_float_linear: {},
  OES_vertex_array_object: {
    only: 1,
    constants: { VERTEX_ARRAY_BINDING_OES: 0x85b5 },
    methods: ['bindVertexArray', 'createVertexArray', 'deleteVertexArray', 'isVertexArray'],
  },
  WEBGL_draw_buffers: {
    only: 1,
    constants: {
      ...numbered('COLOR_ATTACHMENT', 0x8ce0),
      ...numbered('DRAW_BUFFER', 0x8825),
      MAX_COLOR_ATTACHMENTS_WEBGL: 0x8cdf,
      MAX_DRAW_BUFFERS_WEBGL: 0x8824,
    },
    methods: ['drawBuffers'],
  },
};

/** `own` holds the extensions that need nothing from ANGLE. */
export function extensionMethods(gl: Native, webgl2: boolean, base: Methods, own: Record<string, object>): Methods {
  const inAngle: string[] = gl.getSupportedExtensions().split(' ');
  /** When WebGL 1 runs on a WebGL 2 context, its extensions are core features there. */
  const isCore = ({ only }: Extension): boolean => only === 1 && 'TEXTURE_3D' in gl;
  const offered = Object.entries(EXTENSIONS)
    .filter(([name, extension]) => extension.only !== (webgl2 ? 1 : 2) && (isCore(extension) || inAngle.includes(name)))
    .map(([name]) => name);
  const supported = [...offered, ...Object.keys(own)];
  const enabled = { ...own };

  const enable = (name: string): object => {
    const extension = EXTENSIONS[name];
    if (!isCore(extension)) gl.getExtension(name);
    const [vendor] = name.split('_');
    const methods = (extension.methods ?? []).map((core) => {
      const method = isCore(extension) ? base[core] : (base[core + vendor] ?? base[`_${core}${vendor}`]);
      return [core + vendor, method];
    });
    return { ...extension.constants, ...Object.fromEntries(methods) };
  };

  return {
    getSupportedExtensions: () => [...supported],
    getExtension(asked: string) {
      const name = supported.find((candidate) => candidate.toLowerCase() === asked.toLowerCase());
      return name === undefined ? null : (enabled[name] ??= enable(name));
    },
  };
}
