// Compiles and links for all contexts. The results never change, so equal sources and options can share them.
import {
  type CompileOptions,
  type CompileResult,
  compileShader,
  type LinkOptions,
  linkProgram,
  type LinkResult,
  type Stage,
} from '../../compiler/glsl/index.ts';
import { LruCache } from '../../core/lru-cache.ts';
import { whyNotRunnable } from '../../device/index.ts';
import { SHADER_LIMITS } from './limits.ts';

export interface Compilation extends CompileResult {
  /** Everything that the result depends on. */
  readonly key: string;
  readonly source: string;
  readonly options: CompileOptions;
}

const MOST_CHARACTERS = 2 ** 21;
const shaders = new LruCache<Compilation>(128, MOST_CHARACTERS);
const programs = new LruCache<LinkResult>(64, MOST_CHARACTERS);

export function compile(stage: Stage, source: string, options: Omit<CompileOptions, 'limits'>): Compilation {
  const key = JSON.stringify([stage, options, source.length]) + source;
  return shaders.get(key, () => {
    const complete = { ...options, extensions: options.extensions?.slice(), limits: SHADER_LIMITS };
    return { ...compileShader(stage, source, complete), key, source, options: complete };
  });
}

const failure = (reason: string): LinkResult => ({ program: undefined, log: `ERROR: ${reason}\n` });

export function link(
  vertex: Compilation | undefined,
  fragment: Compilation | undefined,
  { attributeBindings, transformFeedback }: Omit<LinkOptions, 'limits'>,
): LinkResult {
  if (!vertex?.shader) return failure('no compiled vertex shader is attached');
  if (!fragment?.shader) return failure('no compiled fragment shader is attached');
  const key = JSON.stringify([[...(attributeBindings ?? [])], transformFeedback]) + vertex.key + fragment.key;
  return programs.get(key, () => {
    const options = { limits: SHADER_LIMITS, attributeBindings, transformFeedback };
    const result = linkProgram(vertex.shader!, fragment.shader!, options);
    const reason = result.program && whyNotRunnable(result.program);
    return reason === undefined ? result : failure(reason);
  });
}
