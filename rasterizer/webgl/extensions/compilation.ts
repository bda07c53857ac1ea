// The extensions that report on compiling and linking.
import { preprocessedSource } from '../../compiler/glsl/index.ts';
import { getter, type Extension } from '../bindings/module.ts';
import { COMPLETION_STATUS_KHR, PARALLEL_SHADER_COMPILE, shaderObject } from '../calls/programs/shaders.ts';
import { existing } from '../objects/object.ts';

export const parallelShaderCompile: Extension = {
  name: PARALLEL_SHADER_COMPILE,
  versions: [1, 2],
  enums: { COMPLETION_STATUS_KHR },
};

/** The Wasm of a shader depends on the state of each draw, so the last form that is the shader's own is given. */
export const debugShaders: Extension = {
  name: 'WEBGL_debug_shaders',
  versions: [1, 2],
  calls: {
    getTranslatedShaderSource: getter([shaderObject], (context, shader) => {
      const { compilation } = existing(context, shader);
      return compilation?.succeeded ? preprocessedSource(compilation.source, compilation.options) : '';
    }),
  },
};
