// What the checker knows as it walks a shader: the scopes, and what each function has used so far.
import { COMPILER_LIMITS, fail } from '../diagnostics.ts';
import type { Limits } from '../options.ts';
import type { Constant, LanguageVersion, Stage, UserFunction, Variable } from '../tree.ts';
import { elementType, type Field, type Precision, type StructType, type Type } from '../types.ts';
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

export type Meaning =
  | { readonly kind: 'variable'; readonly variable: Variable }
  /** Of a uniform block with no instance name. */
  | { readonly kind: 'member'; readonly variable: Variable; readonly field: Field }
  | { readonly kind: 'struct'; readonly type: StructType }
  /** By the key of their parameter types. */
  | { readonly kind: 'functions'; readonly overloads: Map<string, FunctionRecord> }
  | { readonly kind: 'blockName' };

interface Scope {
  names?: Map<string, Meaning>;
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
  readonly declaredInterface: Variable[] = [];
  readonly builtIns = new Map<string, Variable>();
  readonly staticallyUsed = new Set<Variable>();
  /** The indices of the enclosing loops, in GLSL ES 1.00. */
  readonly loopIndices = new Set<Variable>();
  usage = newUsage();
  /** Undefined at global scope. */
  function: UserFunction | undefined;
  /** Set by `layout(row_major) uniform;`. */
  rowMajor = false;
  /** Assignments, increments and calls met so far; a change shows that an expression may have a side effect. */
  sideEffects = 0;
  expressionDepth = 0;
  private readonly scopes: Scope[];
  private readonly typeNumbers = new Map<Type, number>();
  private constantComponents = 0;
  private interfaceComponents = 0;

  constructor(dialect: Dialect, limits: Limits) {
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

  lookUp(name: string): Meaning | undefined {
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

  checkName(name: string, line: number): void {
    const prefix = /^(gl_|webgl_|_webgl_)/.exec(name);
    if (prefix !== null) fail(line, name, `names that start with ${prefix[0]} are reserved`);
    // The WebGL specification allows these, but its conformance suite and headless-gl both refuse them.
    if (name.includes('__')) fail(line, name, 'names with two underscores in a row are reserved');
  }

  declare(name: string, line: number, meaning: Meaning): void {
    this.checkName(name, line);
    const names = (this.scopes[this.scopes.length - 1].names ??= new Map<string, Meaning>());
    if (names.has(name)) fail(line, name, 'redefinition');
    names.set(name, meaning);
  }

  addToInterface(variable: Variable): void {
    this.declaredInterface.push(variable);
    this.interfaceComponents += variable.type.components;
    const limit = COMPILER_LIMITS.interfaceComponents;
    if (this.interfaceComponents > limit) {
      fail(variable.line, variable.name, `uniforms, inputs and outputs pass the limit of ${limit} components`);
    }
  }

  setDefaultPrecision(name: string, precision: Precision): void {
    (this.scopes[this.scopes.length - 1].precisions ??= new Map<string, Precision>()).set(name, precision);
  }

  /** The precision of a declaration: the one given, or else the default in scope. */
  precisionOf(type: Type, given: Precision | undefined, line: number): Precision | undefined {
    const name = precisionClass(type);
    if (name === undefined) return given === undefined ? undefined : fail(line, given, `${type.name} has no precision`);
    let precision = given;
    for (let i = this.scopes.length - 1; i >= 0; i--) precision ??= this.scopes[i].precisions?.get(name);
    return precision ?? fail(line, type.name, `no precision specified; declare one, as in 'precision highp ${name};'`);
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
      fail(line, type.name, `constants pass the limit of ${COMPILER_LIMITS.constantComponents} components`);
    }
  }
}

export function constant(type: Type, values: readonly number[], line: number): Constant {
  return { kind: 'constant', line, type, values };
}
