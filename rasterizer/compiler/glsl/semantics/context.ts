// What semantic analysis knows as it walks a shader: the scopes, and what each function has used so far.
import { ALREADY_REPORTED, COMPILER_LIMITS, type Diagnostics, fail, failAtLimit } from '../diagnostics.ts';
import type { Limits } from '../options.ts';
import type { Constant, Expression, LanguageVersion, Stage, UserFunction, Variable } from '../tree.ts';
import { elementType, type Field, type Precision, type StructType, type Type, VOID } from '../types.ts';
import type { Dialect } from './built-in-functions.ts';
import { builtInVariable } from './built-in-variables.ts';

/** What one function, or the initializers of the globals, refers to. */
export interface Usage {
  /** Each function called, with the line of a call. */
  readonly calls: Map<FunctionRecord, number>;
  readonly variables: Set<Variable>;
  discards: boolean;
}

export interface FunctionRecord {
  readonly definition: UserFunction;
  readonly usage: Usage;
  defined: boolean;
  prototyped: boolean;
}

export type ScopeEntry =
  | { readonly kind: 'variable'; readonly variable: Variable }
  /** Of a uniform block with no instance name. */
  | { readonly kind: 'member'; readonly variable: Variable; readonly field: Field }
  | { readonly kind: 'struct'; readonly type: StructType }
  /** By the key of their parameter types. They are incomplete if a declaration of this name had an error. */
  | { readonly kind: 'functions'; readonly overloads: Map<string, FunctionRecord>; isIncomplete: boolean }
  | { readonly kind: 'blockName' }
  /** Its declaration had an error, so nothing is said about its uses. */
  | { readonly kind: 'invalid' };

interface Scope {
  names?: Map<string, ScopeEntry>;
  precisions?: Map<string, Precision>;
}

export const newUsage = (): Usage => ({ calls: new Map(), variables: new Set(), discards: false });

/** The name under which a type's default precision is kept, or undefined for a type with no precision. */
export function precisionClass(type: Type): string | undefined {
  const element = elementType(type);
  if (element.kind === 'sampler') return element.name;
  if (element.kind !== 'numeric' || element.base === 'bool') return undefined;
  return element.base === 'float' ? 'float' : 'int';
}

export class Context implements Dialect {
  readonly stage: Stage;
  readonly version: LanguageVersion;
  readonly extensions: ReadonlySet<string>;
  readonly limits: Limits;
  readonly diagnostics: Diagnostics;
  readonly declaredInterface: Variable[] = [];
  readonly builtIns = new Map<string, Variable>();
  readonly redeclared = new Set<Variable>();
  /** Of the built-in arrays that have no declared size: what their indices imply so far. */
  readonly impliedSizes = new Map<Variable, { readonly size: number; isFinal: boolean }>();
  readonly staticallyUsed = new Set<Variable>();
  /** The indices of the enclosing loops, in GLSL ES 1.00. */
  readonly loopIndices = new Set<Variable>();
  /** How many of the enclosing loops have an error in their headers, and so no known index. */
  invalidLoops = 0;
  /** Whether a statement with an error may have been meant to set a default precision. */
  mayHavePrecision = false;
  /** Whether any tokens were skipped after a syntax error. */
  hasSkipped = false;
  /** The undeclared names that have been reported in this function, or since the last one. */
  readonly unknownNames = new Set<string>();
  usage = newUsage();
  isInFunction = false;
  /** Set by `layout(row_major) uniform;`. */
  rowMajor = false;
  /** Set by `layout(num_views = n) in;`. */
  views: number | undefined;
  /** Assignments, increments and calls met so far; a change shows that an expression may have a side effect. */
  sideEffects = 0;
  expressionDepth = 0;
  private readonly scopes: Scope[];
  private readonly typeNumbers = new Map<Type, number>();
  private constantComponents = 0;
  private interfaceComponents = 0;

  constructor(dialect: Dialect, limits: Limits, diagnostics: Diagnostics) {
    this.diagnostics = diagnostics;
    this.stage = dialect.stage;
    this.version = dialect.version;
    this.extensions = dialect.extensions;
    this.limits = limits;
    // GLSL ES 3.00, section 4.5.4.
    const precisions = new Map<string, Precision>().set('sampler2D', 'lowp').set('samplerCube', 'lowp');
    if (this.stage === 'vertex') precisions.set('float', 'highp').set('int', 'highp');
    else precisions.set('int', 'mediump');
    this.scopes = [{ precisions }];
  }

  scoped<Result>(check: () => Result): Result {
    this.scopes.push({});
    const result = check();
    this.scopes.pop();
    return result;
  }

  lookUp(name: string): ScopeEntry | undefined {
    for (let i = this.scopes.length - 1; i >= 0; i--) {
      const meaning = this.scopes[i].names?.get(name);
      if (meaning !== undefined) return meaning;
    }
    if (!name.startsWith('gl_')) return undefined;
    const variable = this.builtIns.get(name) ?? builtInVariable(name, this, this.limits);
    if (variable === undefined) return undefined;
    this.builtIns.set(name, variable);
    return { kind: 'variable', variable };
  }

  report(line: number, subject: string, message: string): void {
    this.diagnostics.report(line, subject, message);
  }

  /** For a name that means nothing. Only its first use in a function is reported. */
  failUnknown(name: string, line: number, message: string): never {
    if (this.unknownNames.has(name)) throw ALREADY_REPORTED;
    this.unknownNames.add(name);
    return fail(line, name, message);
  }

  checkName(name: string, line: number): void {
    const prefix = /^(gl_|webgl_|_webgl_)/.exec(name);
    if (prefix !== null) this.report(line, name, `names that start with ${prefix[0]} are reserved`);
    // The WebGL specification allows these, but its conformance suite and headless-gl both refuse them.
    else if (name.includes('__')) this.report(line, name, 'names with two underscores in a row are reserved');
  }

  declare(name: string, line: number, meaning: ScopeEntry): void {
    this.checkName(name, line);
    const names = this.innermostNames();
    const earlier = names.get(name);
    if (earlier === undefined || earlier.kind === 'invalid') names.set(name, meaning);
    else {
      this.report(line, name, 'redefinition');
      // A later use could mean either.
      names.set(name, { kind: 'invalid' });
    }
  }

  /** For a name whose declaration had an error. */
  declareInvalid(name: string): void {
    const names = this.innermostNames();
    const earlier = names.get(name);
    if (earlier?.kind === 'functions') earlier.isIncomplete = true;
    else names.set(name, { kind: 'invalid' });
  }

  /** Whether an error may have kept some declaration of a name from being known. */
  mayBeLostToError(name: string): boolean {
    const meaning = this.lookUp(name);
    return meaning?.kind === 'invalid' || (meaning?.kind === 'functions' && meaning.isIncomplete);
  }

  private innermostNames(): Map<string, ScopeEntry> {
    return (this.scopes[this.scopes.length - 1].names ??= new Map<string, ScopeEntry>());
  }

  addToInterface(variable: Variable): void {
    this.declaredInterface.push(variable);
    this.interfaceComponents += variable.type.components;
    const limit = COMPILER_LIMITS.interfaceComponents;
    if (this.interfaceComponents > limit) {
      failAtLimit(variable.line, variable.name, `uniforms, inputs and outputs pass the limit of ${limit} components`);
    }
  }

  setDefaultPrecision(name: string, precision: Precision): void {
    (this.scopes[this.scopes.length - 1].precisions ??= new Map<string, Precision>()).set(name, precision);
  }

  /** The precision of a declaration: the one given, or else the default in scope. */
  precisionOf(type: Type, given: Precision | undefined, line: number): Precision | undefined {
    const name = precisionClass(type);
    if (name === undefined) {
      if (given !== undefined) this.report(line, given, `${type.name} has no precision`);
      return undefined;
    }
    let precision = given;
    for (let i = this.scopes.length - 1; i >= 0; i--) precision ??= this.scopes[i].precisions?.get(name);
    if (precision !== undefined || this.mayHavePrecision) return precision;
    this.report(line, type.name, `no precision specified; declare one, as in 'precision highp ${name};'`);
    // That one statement would mend every other declaration of the type.
    this.scopes[0].precisions?.set(name, 'highp');
    return 'highp';
  }

  requireVersion300(line: number, subject: string, feature: string): void {
    if (this.version === 100) fail(line, subject, `${feature} needs GLSL ES 3.00`);
  }

  /** Equal for equal lists of types. Names would not do, since a structure may hide another of its name. */
  signatureKey(typed: readonly { readonly type: Type }[]): string {
    const numbers = this.typeNumbers;
    for (const { type } of typed) if (!numbers.has(type)) numbers.set(type, numbers.size);
    return typed.map(({ type }) => numbers.get(type)).join();
  }

  /** Counts the folding of a value against the limit, since constant arrays can double in size with each line. */
  chargeFolding(type: Type, line: number): void {
    this.constantComponents += type.components * (type.kind === 'numeric' && type.columns > 1 ? type.components : 1);
    if (this.constantComponents > COMPILER_LIMITS.constantComponents) {
      failAtLimit(line, type.name, `constants pass the limit of ${COMPILER_LIMITS.constantComponents} components`);
    }
  }
}

export function constant(type: Type, values: readonly number[], line: number, unfolded?: Expression): Constant {
  return { kind: 'constant', line, type, values, unfolded };
}

/** Stands for an expression whose error has been reported. Whatever has it as an operand is invalid too, in silence. */
export const INVALID: Expression = constant(VOID, [], 0);
