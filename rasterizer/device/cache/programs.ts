// Compiles and links for all contexts. The results never change, so equal sources and options can share them.
// Where an earlier process has stored the outcome, the work is put off until something needs the typed trees.
import {
  type CompileOptions,
  compileShader,
  type LinkOptions,
  linkProgram,
  type LinkResult,
  type Program,
  type Shader,
  type Stage,
} from '../../compiler/glsl/index.ts';
import { compileProgram, ShaderTooLarge } from '../../compiler/index.ts';
import { LruCache } from '../../core/lru-cache.ts';
import { outlineOf, programFrom } from './program-outline.ts';
import { type DiskKey, diskKey, stored } from './stored.ts';

export interface Compilation {
  readonly succeeded: boolean;
  readonly log: string;
  /** Everything that the result depends on. */
  readonly key: string;
  readonly diskKey: DiskKey;
  readonly source: string;
  readonly options: CompileOptions;
  /** Only if it succeeded. */
  tree(): Shader;
}

const MOST_CHARACTERS = 2 ** 21;
const shaders = new LruCache<Compilation>(128, MOST_CHARACTERS);
const programs = new LruCache<LinkResult>(64, MOST_CHARACTERS);
const programKeys = new WeakMap<Program, DiskKey>();

/** For the keys of what is made from a program. */
export const diskKeyOf = (program: Program): DiskKey => programKeys.get(program) ?? null;

function once<Result extends object>(work: () => Result): () => Result {
  let result: Result | undefined;
  return () => (result ??= work());
}

export function compile(stage: Stage, source: string, given: CompileOptions): Compilation {
  const key = JSON.stringify([stage, given, source.length]) + source;
  return shaders.get(key, () => {
    const options = { ...given, extensions: given.extensions?.slice() };
    const result = once(() => compileShader(stage, source, options));
    const onDisk = diskKey('shader', [], key);
    const outcome = stored(onDisk, () => ({ succeeded: result().shader !== undefined, log: result().log }));
    return { ...outcome, key, diskKey: onDisk, source, options, tree: () => result().shader! };
  });
}

const failure = (reason: string): LinkResult => ({ program: undefined, log: `ERROR: ${reason}\n` });

/** A program that links also fails if no device can run it. */
function linkAndCheck(vertex: Compilation, fragment: Compilation, options: LinkOptions): LinkResult {
  const result = linkProgram(vertex.tree(), fragment.tree(), options);
  try {
    if (result.program !== undefined) compileProgram(result.program);
    return result;
  } catch (error) {
    if (error instanceof ShaderTooLarge) return failure(error.message);
    throw error;
  }
}

function linkOrRestore(key: DiskKey, vertex: Compilation, fragment: Compilation, options: LinkOptions): LinkResult {
  if (key === null) return linkAndCheck(vertex, fragment, options);
  let linked: LinkResult | undefined;
  const { outline, log } = stored(key, () => {
    linked = linkAndCheck(vertex, fragment, options);
    return { outline: linked.program && outlineOf(linked.program), log: linked.log };
  });
  const whole = once(() => linkProgram(vertex.tree(), fragment.tree(), options).program!);
  return linked ?? { program: outline === undefined ? undefined : programFrom(outline, whole), log };
}

export function link(
  vertex: Compilation | undefined,
  fragment: Compilation | undefined,
  { attributeBindings, transformFeedback }: Omit<LinkOptions, 'limits'>,
): LinkResult {
  if (!vertex?.succeeded) return failure('no compiled vertex shader is attached');
  if (!fragment?.succeeded) return failure('no compiled fragment shader is attached');
  const settings = JSON.stringify([[...(attributeBindings ?? [])], transformFeedback]);
  return programs.get(settings + vertex.key + fragment.key, () => {
    const options = { limits: vertex.options.limits, attributeBindings: new Map(attributeBindings), transformFeedback };
    const key = diskKey('program', [vertex.diskKey, fragment.diskKey], settings);
    const result = linkOrRestore(key, vertex, fragment, options);
    if (result.program !== undefined) programKeys.set(result.program, key);
    return result;
  });
}
