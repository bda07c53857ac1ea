// Checks a whole shader, and gathers what the linker and the code generator need to know about it.
import { fail } from '../diagnostics.ts';
import { DEFAULT_LIMITS, type CompileOptions } from '../options.ts';
import type { DeclarationSyntax } from '../parser/syntax.ts';
import type { Preprocessed } from '../preprocessor/preprocess.ts';
import type { Shader, Stage, Statement } from '../tree.ts';
import { checkBlockQualifiers, checkUniformBlock } from './blocks.ts';
import { Context, type FunctionRecord } from './context.ts';
import { calleesFirst, checkFunction } from './functions.ts';
import { checkDefaultPrecision } from './specifiers.ts';
import { checkVariables, makeInvariant } from './variables.ts';
import { elementCount } from '../types.ts';

/** GLSL ES 3.00, section 4.3.8.2. */
function checkOutputLocations({ declaredInterface, limits }: Context): void {
  const outputs = declaredInterface.filter(({ storage }) => storage === 'out');
  const taken = new Set<number>();
  for (const { name, type, line, location } of outputs) {
    if (location === undefined && outputs.length > 1) fail(line, name, 'with several outputs, each needs a location');
    const first = location ?? 0;
    const end = first + elementCount(type);
    if (end > limits.maxDrawBuffers) fail(line, name, `does not fit in the ${limits.maxDrawBuffers} draw buffers`);
    for (let at = first; at < end; at++) {
      if (taken.has(at)) fail(line, name, `another output has location ${at}`);
      taken.add(at);
    }
  }
}

function checkDeclaration(context: Context, syntax: DeclarationSyntax, functions: Set<FunctionRecord>): Statement[] {
  if (syntax.kind === 'variables') return checkVariables(context, syntax);
  if (syntax.kind === 'function') functions.add(checkFunction(context, syntax));
  else if (syntax.kind === 'precision') checkDefaultPrecision(context, syntax);
  else if (syntax.kind === 'uniformBlock') checkUniformBlock(context, syntax);
  else if (syntax.kind === 'defaultLayout')
    context.rowMajor = checkBlockQualifiers(context, syntax.qualifiers, syntax.line);
  else for (const name of syntax.names) makeInvariant(context, name, syntax.line);
  return [];
}

export function check(
  stage: Stage,
  declarations: readonly DeclarationSyntax[],
  unit: Preprocessed,
  options: CompileOptions,
): Shader {
  const { version, extensions, invariantAll } = unit;
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  if (options.webgl === 1 && !options.extensions?.includes('GL_EXT_draw_buffers')) limits.maxDrawBuffers = 1;
  if (invariantAll !== undefined && stage === 'fragment' && version === 300) {
    fail(invariantAll, 'invariant(all)', 'not allowed in a fragment shader');
  }
  const context = new Context({ stage, version, extensions }, limits);
  const functions = new Set<FunctionRecord>();
  const globals = declarations.flatMap((syntax) => checkDeclaration(context, syntax, functions));
  if (stage === 'fragment') checkOutputLocations(context);

  const main = calleesFirst(functions).find(({ definition, defined }) => defined && definition.name === 'main');
  if (main === undefined) fail(unit.tokens[unit.tokens.length - 1].line, 'main', 'the shader has no main function');
  const reachable = calleesFirst([main]);
  for (const [{ defined, definition }, line] of reachable.flatMap(({ usage }) => [...usage.calls])) {
    if (!defined) fail(line, definition.name, 'the function is called but never defined');
  }

  const builtIns = [...context.builtIns.values()].filter(({ storage }) => storage !== 'const');
  const variables = [...context.declaredInterface, ...builtIns];
  if (invariantAll !== undefined) for (const variable of variables) variable.invariant ||= variable.storage === 'out';
  const usages = [context.usage, ...reachable.map(({ usage }) => usage)];
  return {
    stage,
    version,
    globals,
    main: main.definition,
    functions: reachable.map(({ definition }) => definition),
    interface: variables,
    active: new Set(usages.flatMap((usage) => [...usage.variables])),
    staticallyUsed: context.staticallyUsed,
    usesDiscard: usages.some((usage) => usage.discards),
    extensions,
  };
}
