// Prototypes and definitions of functions (GLSL ES 3.00, section 6.1), and the graph of their calls.
import { COMPILER_LIMITS, type Diagnostics, fail, failAtLimit } from '../diagnostics.ts';
import type { FunctionSyntax, StatementSyntax, VariablesSyntax } from '../parser/syntax.ts';
import type { Statement, UserFunction, Variable } from '../tree.ts';
import { holdsArray, type Type, VOID } from '../types.ts';
import { builtInOverloads, isAvailable } from './built-in-functions.ts';
import { makeVariable } from './built-in-variables.ts';
import { findBuiltIn } from './calls.ts';
import { newUsage, type Context, type FunctionRecord, type Usage } from './context.ts';
import { applySize } from './expressions.ts';
import { declareInvalidType } from './recovery.ts';
import { allowQualifiers, resolveType } from './specifiers.ts';
import { BodyAnalyzer } from './statements.ts';

function checkParameter(context: Context, syntax: VariablesSyntax): Variable {
  const [{ name, size, initializer, line }] = syntax.declarators;
  const { qualifiers } = syntax;
  const { storage: direction = 'in' } = qualifiers;
  allowQualifiers(qualifiers, ['const', 'storage', 'precision'], 'a parameter', line);
  if (direction !== 'in' && direction !== 'out' && direction !== 'inout')
    fail(line, direction, 'not allowed on a parameter');
  if (syntax.type.members !== undefined) fail(line, 'struct', 'cannot be defined in a parameter');
  if (initializer !== undefined) fail(line, name, 'a parameter cannot have an initializer');
  const type = applySize(context, resolveType(context, syntax.type), size, line);
  if (type === VOID) fail(line, name || 'void', 'a parameter cannot be void');
  if (direction !== 'in' && (qualifiers.const || type.samplers > 0)) {
    fail(line, direction, 'not allowed on a constant or a sampler');
  }
  context.checkName(name, line);
  const precision = context.precisionOf(type, qualifiers.precision, line);
  return makeVariable({
    name,
    type,
    storage: 'parameter',
    line,
    precision,
    direction,
    readOnly: qualifiers.const ?? false,
  });
}

function checkReturnType(context: Context, syntax: FunctionSyntax): Type {
  const { name, line } = syntax;
  allowQualifiers(syntax.qualifiers, ['precision'], 'a return type', line);
  if (syntax.returnType.members !== undefined && context.version === 300) {
    fail(line, 'struct', 'cannot be defined in a return type');
  }
  const returnType = resolveType(context, syntax.returnType);
  context.precisionOf(returnType, syntax.qualifiers.precision, line);
  if (returnType.samplers > 0) fail(line, name, 'a function cannot return a sampler');
  if (holdsArray(returnType)) context.requireVersion300(line, name, 'returning an array');
  return returnType;
}

function checkSignature(context: Context, { name, line, returnType, parameters }: UserFunction): void {
  if (name === 'main' && (returnType !== VOID || parameters.length > 0)) fail(line, name, "must be 'void main()'");
  // GLSL ES 1.00 may add overloads to a built-in function; 3.00 may not.
  const clashes =
    context.version === 100
      ? findBuiltIn(context, name, parameters) !== undefined
      : builtInOverloads(name).some((overload) => isAvailable(overload, context));
  if (clashes) fail(line, name, 'a built-in function cannot be redeclared');
}

/** The one record of a signature, made at its first declaration. */
function recordOf(context: Context, header: UserFunction): FunctionRecord {
  const { name, line, parameters } = header;
  let meaning = context.lookUp(name);
  if (meaning?.kind !== 'functions') {
    meaning = { kind: 'functions', overloads: new Map(), isIncomplete: meaning?.kind === 'invalid' };
    context.declare(name, line, meaning);
  }
  const key = context.signatureKey(parameters);
  const record = meaning.overloads.get(key) ?? {
    definition: header,
    usage: newUsage(),
    defined: false,
    prototyped: false,
  };
  meaning.overloads.set(key, record);
  const earlier = record.definition;
  if (earlier.returnType !== header.returnType) fail(line, name, 'declared earlier with another return type');
  if (
    earlier.parameters.some(
      (old, i) => old.direction !== parameters[i].direction || old.readOnly !== parameters[i].readOnly,
    )
  ) {
    fail(line, name, 'declared earlier with other parameter qualifiers');
  }
  return record;
}

function declareFunction(context: Context, header: UserFunction, hasBody: boolean): FunctionRecord {
  const { name, line } = header;
  checkSignature(context, header);
  const record = recordOf(context, header);
  if (hasBody) {
    if (record.defined) fail(line, name, 'the function already has a body');
    record.defined = true;
    record.definition.parameters = header.parameters;
    record.definition.line = line;
  } else {
    if (record.prototyped) context.requireVersion300(line, name, 'repeating a prototype');
    record.prototyped = true;
  }
  return record;
}

/** A function's header, with undefined for each part that had an error. */
interface PartialHeader {
  readonly returnType: Type | undefined;
  readonly parameters: readonly (Variable | undefined)[];
}

function checkBody(
  context: Context,
  syntax: FunctionSyntax,
  body: readonly StatementSyntax[],
  { returnType, parameters }: PartialHeader,
  usage: Usage,
): Statement[] {
  const { name, line } = syntax;
  const globalUsage = context.usage;
  context.usage = usage;
  context.isInFunction = true;
  context.unknownNames.clear();
  const analyzer = new BodyAnalyzer(context, name, returnType);
  const statements = context.scoped(() => {
    parameters.forEach((variable, i) => {
      if (variable === undefined) context.declareInvalid(syntax.parameters[i].declarators[0].name);
      else if (variable.name !== '') context.declare(variable.name, variable.line, { kind: 'variable', variable });
    });
    // The parameters and the body share one scope.
    return analyzer.list(body);
  });
  if (returnType !== undefined && returnType !== VOID && !analyzer.mayReturn && name !== 'main') {
    context.report(line, name, 'the function does not return a value');
  }
  context.unknownNames.clear();
  context.usage = globalUsage;
  context.isInFunction = false;
  return statements;
}

/** Undefined if the header has an error. The body is checked even then. */
export function checkFunction(context: Context, syntax: FunctionSyntax): FunctionRecord | undefined {
  const { diagnostics } = context;
  const { name, line, body } = syntax;
  const returnType = diagnostics.attempt(() => checkReturnType(context, syntax));
  if (returnType === undefined) declareInvalidType(context, syntax.returnType);
  const parameters = syntax.parameters.map((parameter) =>
    diagnostics.attempt(() => checkParameter(context, parameter)),
  );
  let record: FunctionRecord | undefined;
  if (returnType !== undefined && parameters.every((parameter) => parameter !== undefined)) {
    const header = { name, returnType, parameters, body: [], line };
    record = diagnostics.attempt(() => declareFunction(context, header, body !== undefined));
  }
  if (record === undefined) context.declareInvalid(name);
  if (body === undefined) return record;
  const statements = checkBody(context, syntax, body, { returnType, parameters }, record?.usage ?? newUsage());
  if (record !== undefined) record.definition.body = statements;
  return record;
}

/** The roots and all that they call, each after its callees. Refuses recursion and long chains of calls. */
export function calleesFirst(roots: Iterable<FunctionRecord>, diagnostics: Diagnostics): FunctionRecord[] {
  const heights = new Map<FunctionRecord, number>();
  const path = new Set<FunctionRecord>();

  function visit(record: FunctionRecord, line: number): number {
    const { name } = record.definition;
    let height = heights.get(record);
    if (path.size + (height ?? 1) > COMPILER_LIMITS.nesting) {
      failAtLimit(line, name, `calls nest deeper than the limit of ${COMPILER_LIMITS.nesting}`);
    }
    if (height !== undefined) return height;
    height = 1;
    path.add(record);
    for (const [callee, callLine] of record.usage.calls) {
      if (!path.has(callee)) height = Math.max(height, visit(callee, callLine) + 1);
      else {
        diagnostics.report(callLine, callee.definition.name, 'recursion is not allowed');
        // Another walk would report the same cycle at another of its calls.
        record.usage.calls.delete(callee);
      }
    }
    path.delete(record);
    heights.set(record, height);
    return height;
  }

  for (const root of roots) visit(root, root.definition.line);
  return [...heights.keys()];
}
