// Semantic analysis: resolves the names and types of a whole shader, checks it against the language's rules, and gathers
// what the linker and the code generator need to know about it.
import type { Diagnostics } from '../diagnostics.ts';
import { DEFAULT_LIMITS, type CompileOptions } from '../options.ts';
import type { DeclarationSyntax } from '../parser/syntax.ts';
import type { Preprocessed } from '../preprocessor/preprocess.ts';
import type { Shader, Stage, Statement } from '../tree.ts';
import { elementCount } from '../types.ts';
import { checkBlockQualifiers, checkUniformBlock } from './blocks.ts';
import { Context, type FunctionRecord } from './context.ts';
import { calleesFirst, checkFunction } from './functions.ts';
import { declareInvalidBlock, declareSkipped } from './recovery.ts';
import { sizeDistanceArrays } from './redeclarations.ts';
import { checkDefaultPrecision } from './specifiers.ts';
import { checkVariables, makeInvariant } from './variables.ts';
import { declareViews } from './views.ts';

/** GLSL ES 3.00, section 4.3.8.2. */
function checkOutputLocations({ declaredInterface, limits, diagnostics }: Context): void {
  const outputs = declaredInterface.filter(({ storage }) => storage === 'out');
  const unplaced = outputs.length > 1 ? outputs.find(({ location }) => location === undefined) : undefined;
  if (unplaced !== undefined)
    diagnostics.report(unplaced.line, unplaced.name, 'with several outputs, each needs a location');
  const taken = new Set<number>();
  let hasSecondary = false;
  for (const { name, type, line, location, secondary } of outputs) {
    if (location === undefined && unplaced !== undefined) continue;
    if (secondary) {
      if (location! + elementCount(type) > limits.maxDualSourceDrawBuffers)
        diagnostics.report(line, name, 'only location 0 can have an output with index 1');
      else if (hasSecondary) diagnostics.report(line, name, 'another output has location 0 and index 1');
      hasSecondary = true;
      continue;
    }
    const first = location ?? 0;
    if (first + elementCount(type) > limits.maxDrawBuffers) {
      diagnostics.report(line, name, `does not fit in the ${limits.maxDrawBuffers} draw buffers`);
      continue;
    }
    const locations = Array.from({ length: elementCount(type) }, (_, i) => first + i);
    const shared = locations.find((at) => taken.has(at));
    if (shared !== undefined) diagnostics.report(line, name, `another output has location ${shared}`);
    for (const at of locations) taken.add(at);
  }
}

function checkDeclaration(context: Context, syntax: DeclarationSyntax, functions: Set<FunctionRecord>): Statement[] {
  const { diagnostics } = context;
  try {
    if (syntax.kind === 'variables') return checkVariables(context, syntax);
    if (syntax.kind === 'function') {
      const record = checkFunction(context, syntax);
      if (record !== undefined) functions.add(record);
    } else if (syntax.kind === 'precision') checkDefaultPrecision(context, syntax);
    else if (syntax.kind === 'uniformBlock') checkUniformBlock(context, syntax);
    else if (syntax.kind === 'defaultLayout' && syntax.qualifiers.storage === 'in')
      declareViews(context, syntax.qualifiers, syntax.line);
    else if (syntax.kind === 'defaultLayout')
      context.rowMajor = checkBlockQualifiers(context, syntax.qualifiers, syntax.line);
    else if (syntax.kind === 'skipped') declareSkipped(context, syntax);
    else for (const name of syntax.names) diagnostics.attempt(() => makeInvariant(context, name, syntax.line));
  } catch (error) {
    diagnostics.recover(error);
    if (syntax.kind === 'uniformBlock') declareInvalidBlock(context, syntax);
  }
  return [];
}

/** The functions that `main` can reach, with itself last. None if there is no `main`. */
function checkCalls(context: Context, functions: Set<FunctionRecord>, unit: Preprocessed): FunctionRecord[] {
  const { diagnostics } = context;
  const isMissing = (name: string): boolean =>
    !unit.isTruncated && !context.hasSkipped && !context.mayBeLostToError(name);
  const all = calleesFirst(functions, diagnostics);
  const main = all.find(({ definition, defined }) => defined && definition.name === 'main');
  if (main === undefined) {
    const { line } = unit.tokens[unit.tokens.length - 1];
    if (isMissing('main')) diagnostics.report(line, 'main', 'the shader has no main function');
    return [];
  }
  const reachable = calleesFirst([main], diagnostics);
  const reported = new Set<FunctionRecord>();
  for (const [callee, line] of reachable.flatMap(({ usage }) => [...usage.calls])) {
    const { name } = callee.definition;
    if (callee.defined || reported.has(callee) || !isMissing(name)) continue;
    diagnostics.report(line, name, 'the function is called but never defined');
    reported.add(callee);
  }
  return reachable;
}

/** Undefined if any pass has met an error. */
export function analyze(
  stage: Stage,
  declarations: readonly DeclarationSyntax[],
  unit: Preprocessed,
  options: CompileOptions,
  diagnostics: Diagnostics,
): Shader | undefined {
  const { version, extensions, invariantAll } = unit;
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  if (options.webgl === 1 && !options.extensions?.includes('GL_EXT_draw_buffers')) limits.maxDrawBuffers = 1;
  if (invariantAll !== undefined && stage === 'fragment' && version === 300) {
    diagnostics.report(invariantAll, 'invariant(all)', 'not allowed in a fragment shader');
  }
  const context = new Context({ stage, version, extensions }, limits, diagnostics);
  for (const name of unit.invalidNames) context.declareInvalid(name);
  const functions = new Set<FunctionRecord>();
  const globals = declarations.flatMap((syntax) => checkDeclaration(context, syntax, functions));
  if (stage === 'fragment') checkOutputLocations(context);
  sizeDistanceArrays(context);
  const reachable = checkCalls(context, functions, unit);
  if (diagnostics.errorsMet > 0) return undefined;

  const builtIns = [...context.builtIns.values()].filter(({ storage }) => storage !== 'const');
  const variables = [...context.declaredInterface, ...builtIns];
  if (invariantAll !== undefined) for (const variable of variables) variable.invariant ||= variable.storage === 'out';
  const usages = [context.usage, ...reachable.map(({ usage }) => usage)];
  return {
    stage,
    version,
    globals,
    main: reachable[reachable.length - 1].definition,
    functions: reachable.map(({ definition }) => definition),
    interface: variables,
    active: new Set(usages.flatMap((usage) => [...usage.variables])),
    staticallyUsed: context.staticallyUsed,
    usesDiscard: usages.some((usage) => usage.discards),
    views: context.views ?? 1,
    extensions,
  };
}
