// The GLSL ES front end: source text to checked trees, and two checked trees to a program.
import { check } from './checker/check.ts';
import { GlslError } from './diagnostics.ts';
import { link } from './linker/link.ts';
import type { CompileOptions, LinkOptions } from './options.ts';
import { parse } from './parser/parse.ts';
import { preprocess } from './preprocessor/preprocess.ts';
import type { Program } from './program.ts';
import type { Shader, Stage } from './tree.ts';

export type * from './options.ts';
export type * from './program.ts';
export type * from './tree.ts';
export * from './types.ts';

export interface CompileResult {
  /** Undefined when the source does not compile. */
  readonly shader: Shader | undefined;
  readonly log: string;
}

export interface LinkResult {
  /** Undefined when the shaders do not link. */
  readonly program: Program | undefined;
  readonly log: string;
}

function logLine(error: unknown): string {
  if (!(error instanceof GlslError)) throw error;
  return `ERROR: ${error.line === undefined ? '' : `0:${error.line}: `}${error.message}\n`;
}

export function compileShader(stage: Stage, source: string, options: CompileOptions): CompileResult {
  const warnings: string[] = [];
  try {
    const unit = preprocess(source, options, warnings);
    return { shader: check(stage, parse(unit), unit, options), log: warnings.join('') };
  } catch (error) {
    return { shader: undefined, log: warnings.join('') + logLine(error) };
  }
}

export function linkProgram(vertex: Shader, fragment: Shader, options: LinkOptions = {}): LinkResult {
  try {
    return { program: link(vertex, fragment, options), log: '' };
  } catch (error) {
    return { program: undefined, log: logLine(error) };
  }
}
