// State queries, where the binding answers with an id or an integer and WebGL with an object or a boolean.
import { constantsOf } from '../../../scene/recording/constants.ts';
import type { Native } from '../native.ts';
import type { Methods, Objects } from './objects.ts';
import type { Conversion } from './pixels.ts';

/** The kind of object that a parameter holds, by the parameter's name. */
const BINDINGS: [name: RegExp, kind: string][] = [
  [/FRAMEBUFFER_BINDING$/, 'Framebuffer'],
  [/^RENDERBUFFER_BINDING$/, 'Renderbuffer'],
  [/BUFFER_BINDING$/, 'Buffer'],
  [/^TEXTURE_BINDING_/, 'Texture'],
  [/^CURRENT_PROGRAM$/, 'Program'],
  [/^SAMPLER_BINDING$/, 'Sampler'],
  [/^TRANSFORM_FEEDBACK_BINDING$/, 'TransformFeedback'],
  [/^VERTEX_ARRAY_BINDING$/, 'VertexArray'],
];

export function queryMethods(
  gl: Native,
  objects: Objects,
  context: { webgl2: boolean; conversion: Conversion; prototype: object },
  base: Methods,
): Methods {
  const { webgl2, conversion, prototype } = context;
  const { names } = constantsOf(Object.create(prototype));
  const answers: Record<string, (() => unknown) | undefined> = {
    VERSION: () => `WebGL ${webgl2 ? '2.0' : '1.0'} (headless-gl)`,
    SHADING_LANGUAGE_VERSION: () => `WebGL GLSL ES ${webgl2 ? '3.00' : '1.0'} (headless-gl)`,
    UNPACK_FLIP_Y_WEBGL: () => conversion.flipY,
    UNPACK_PREMULTIPLY_ALPHA_WEBGL: () => conversion.premultiply,
    COMPRESSED_TEXTURE_FORMATS: () => new Uint32Array(),
    MAX_CLIENT_WAIT_TIMEOUT_WEBGL: () => 0,
  };

  const translated =
    (method: string, parameterAt: number): Methods[string] =>
    (...args) => {
      const name = names.get(args[parameterAt]) ?? '';
      const answer = method === 'getParameter' ? answers[name] : undefined;
      if (answer !== undefined) return answer();
      const value = gl[method](...args);
      const kind = BINDINGS.find(([pattern]) => pattern.test(name))?.[1];
      return kind === undefined ? value : objects.find(kind, value);
    };

  return {
    getParameter: translated('getParameter', 0),
    getVertexAttrib: translated('getVertexAttrib', 1),
    getIndexedParameter: translated('getIndexedParameter', 0),
    getQuery: (target, name) => objects.find('Query', gl.getQuery(target, name)),
    getQueryParameter(query, name) {
      // Asking for the result waits for it, so a replay, which cannot wait for a later frame, always has one.
      const result = base.getQueryParameter(query, name === gl.QUERY_RESULT_AVAILABLE ? gl.QUERY_RESULT : name);
      return name === gl.QUERY_RESULT_AVAILABLE ? true : result;
    },
    isContextLost: () => false,
  };
}
