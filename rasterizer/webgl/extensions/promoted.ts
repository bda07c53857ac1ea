// The extensions that give WebGL 1 what WebGL 2 has built in, apart from those about images.
import { GL } from '../../core/formats/enums.ts';
import type { Extension, Module } from '../bindings/module.ts';
import { vertexArrays } from '../calls/buffers/vertex-arrays.ts';
import { vertexAttributes } from '../calls/buffers/vertex-attributes.ts';
import { draws } from '../calls/drawing/draw.ts';
import { capabilities } from '../calls/state/capabilities.ts';

type Aliases = Pick<Extension, 'calls' | 'enums' | 'parameters'>;

/** WebGL 2's calls, enums and parameters of the given names, each under its name with the vendor's suffix. */
function aliasesOf(suffix: string, modules: Module[], callNames: string[], enumNames: (keyof typeof GL)[]): Aliases {
  const calls = Object.assign({}, ...modules.map(({ webgl2 }) => webgl2?.calls));
  const parameters = Object.assign({}, ...modules.map(({ webgl2 }) => webgl2?.parameters));
  const values = enumNames.map((name) => GL[name]);
  return {
    calls: Object.fromEntries(callNames.map((name) => [name + suffix, calls[name]])),
    enums: Object.fromEntries(enumNames.map((name) => [`${name}_${suffix}`, GL[name]])),
    parameters: Object.fromEntries(values.filter((it) => it in parameters).map((it) => [it, parameters[it]])),
  };
}

export const PROMOTED_EXTENSIONS: readonly Extension[] = [
  {
    name: 'ANGLE_instanced_arrays',
    ...aliasesOf(
      'ANGLE',
      [draws, vertexAttributes],
      ['drawArraysInstanced', 'drawElementsInstanced', 'vertexAttribDivisor'],
      ['VERTEX_ATTRIB_ARRAY_DIVISOR'],
    ),
  },
  {
    name: 'OES_vertex_array_object',
    ...aliasesOf(
      'OES',
      [vertexArrays],
      ['createVertexArray', 'deleteVertexArray', 'isVertexArray', 'bindVertexArray'],
      ['VERTEX_ARRAY_BINDING'],
    ),
  },
  {
    name: 'OES_standard_derivatives',
    glslName: 'GL_OES_standard_derivatives',
    ...aliasesOf('OES', [capabilities], [], ['FRAGMENT_SHADER_DERIVATIVE_HINT']),
  },
  { name: 'OES_element_index_uint' },
  { name: 'EXT_blend_minmax', ...aliasesOf('EXT', [], [], ['MIN', 'MAX']) },
  { name: 'EXT_frag_depth', glslName: 'GL_EXT_frag_depth' },
  { name: 'EXT_shader_texture_lod', glslName: 'GL_EXT_shader_texture_lod' },
].map((extension) => ({ ...extension, versions: [1] }));
