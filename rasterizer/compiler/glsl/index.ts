// The GLSL ES front end: source text to typed trees, and two typed trees to a program.
import { Diagnostics } from './diagnostics.ts';
import { link } from './linker/link.ts';
import type { CompileOptions, LinkOptions } from './options.ts';
import { parse } from './parser/parse.ts';
import { preprocess } from './preprocessor/preprocess.ts';
import type { Program } from './program.ts';
import { analyze } from './semantics/analyze.ts';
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

export function compileShader(stage: Stage, source: string, options: CompileOptions): CompileResult {
  const diagnostics = new Diagnostics();
  const shader = diagnostics.run(() => {
    const unit = preprocess(source, options, diagnostics);
    return analyze(stage, parse(unit, diagnostics), unit, options, diagnostics);
  });
  return { shader, log: diagnostics.log };
}

/** A source that compiles, as the parser sees it: without comments, conditions or macros, and line by line. */
export function preprocessedSource(source: string, options: CompileOptions): string {
  const { tokens, version, extensions, invariantAll } = preprocess(source, options, new Diagnostics());
  let text = version === 300 ? '#version 300 es' : '#version 100';
  for (const name of extensions) text += `\n#extension ${name} : enable`;
  if (invariantAll !== undefined) text += '\n#pragma STDGL invariant(all)';
  tokens.slice(0, -1).forEach((token, at) => {
    text += (at > 0 && tokens[at - 1].line === token.line ? ' ' : '\n') + token.text;
  });
  return `${text}\n`;
}

export function linkProgram(vertex: Shader, fragment: Shader, options: LinkOptions = {}): LinkResult {
  const diagnostics = new Diagnostics();
  const program = diagnostics.run(() => link(vertex, fragment, options, diagnostics));
  return { program, log: diagnostics.log };
}
