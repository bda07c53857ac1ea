// The typed tree: what the front end hands to a code generator. Every name is resolved, every expression is typed,
// and constant expressions are folded. GLSL ES has no implicit conversions, so the tree has none.
import type { Field, Precision, Type } from './types.ts';

export type Stage = 'vertex' | 'fragment';
export type LanguageVersion = 100 | 300;
export type Interpolation = 'smooth' | 'noperspective' | 'flat';
/** Where in a pixel a varying is taken. */
export type Sampling = 'centre' | 'centroid' | 'sample';

/** The built-in arrays that pass from the vertex shader to clipping, and on to the fragment shader as varyings do. */
export const DISTANCE_ARRAYS = ['gl_ClipDistance', 'gl_CullDistance'] as const;

export type Storage =
  | 'local'
  | 'global'
  | 'parameter'
  /** Always folded: no expression in the tree names one. */
  | 'const'
  /** An attribute, a fragment shader's varying, or a built-in input such as gl_FragCoord. */
  | 'in'
  /** A vertex shader's varying, a fragment output, or a built-in output such as gl_Position. */
  | 'out'
  /** In the default block, or gl_DepthRange (a structure of near, far and diff). */
  | 'uniform'
  /** A whole uniform block: a structure named as the block is, or an array of them. Members are `field` expressions. */
  | 'block';

/** One object for each declaration, shared by every expression that names it. */
export interface Variable {
  /** Empty for an unnamed parameter and for a block with no instance name. */
  readonly name: string;
  /** This and `line` change only while a built-in array is given its size. */
  type: Type;
  readonly storage: Storage;
  /** Undefined for booleans and structures. */
  readonly precision: Precision | undefined;
  line: number;
  /** A `gl_` variable, known by its name. gl_FragDepthEXT is called gl_FragDepth here. */
  readonly builtIn: boolean;
  /** Parameters only. */
  readonly direction?: 'in' | 'out' | 'inout';
  readonly readOnly: boolean;
  readonly interpolation: Interpolation;
  readonly sampling: Sampling;
  invariant: boolean;
  /** From `layout(location = n)`. */
  readonly location?: number;
  /** A fragment output that is blending's second source: one with `layout(index = 1)`, or a built-in one. */
  readonly secondary?: boolean;
  /** The components of a `const` variable. */
  readonly value?: readonly number[];
  /** What they were folded from. */
  readonly unfolded?: Expression;
}

export interface UserFunction {
  readonly name: string;
  readonly returnType: Type;
  parameters: readonly Variable[];
  body: readonly Statement[];
  line: number;
}

export type UnaryOperator = '-' | '!' | '~';
export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '<<' | '>>' | '&' | '|' | '^';
export type BinaryOperator = ArithmeticOperator | '<' | '>' | '<=' | '>=' | '==' | '!=' | '&&' | '||' | '^^';

type Node<Kind extends string, Fields> = Readonly<{ kind: Kind; line: number } & Fields>;
type Typed<Kind extends string, Fields> = Node<Kind, { type: Type } & Fields>;

export type Expression =
  /**
   * Flattened components: floats rounded to float32, ints signed, uints unsigned, booleans 0 or 1. `unfolded` is the
   * expression that they are the result of, for a reader that does its own arithmetic. A literal has none.
   */
  | Typed<'constant', { values: readonly number[]; unfolded: Expression | undefined }>
  | Typed<'variable', { variable: Variable }>
  /** Of an array, a matrix (a column) or a vector. A constant index is in range; any other needs clamping. */
  | Typed<'index', { target: Expression; index: Expression }>
  | Typed<'field', { target: Expression; field: Field }>
  | Typed<'swizzle', { target: Expression; components: readonly number[] }>
  | Typed<'unary', { operator: UnaryOperator; operand: Expression }>
  | Typed<'increment', { operator: '++' | '--'; prefix: boolean; target: Expression }>
  /**
   * One side of an arithmetic operator may be a scalar, which applies to each component of the other. `*` between a
   * matrix and a matrix or vector is the linear-algebra product. `==` and `!=` compare whole values of any type.
   */
  | Typed<'binary', { operator: BinaryOperator; left: Expression; right: Expression }>
  /** `operator` is that of a compound assignment, and undefined for `=`. */
  | Typed<'assign', { operator: ArithmeticOperator | undefined; target: Expression; value: Expression }>
  | Typed<'conditional', { condition: Expression; whenTrue: Expression; whenFalse: Expression }>
  /** The comma operator. */
  | Typed<'sequence', { left: Expression; right: Expression }>
  /** Any constructor, with its arguments as written (GLSL ES 3.00, section 5.4). */
  | Typed<'construct', { args: readonly Expression[] }>
  | Typed<'call', { callee: UserFunction; args: readonly Expression[] }>
  /**
   * A built-in function under its GLSL ES 3.00 name: texture2D and textureCube are `texture`, texture2DProjLodEXT is
   * `textureProjLod`, and so on. Scalar arguments, as in `min(vec3, float)`, stay scalar. Texel offsets are constants.
   * Only `modf` writes to an argument.
   */
  | Typed<'builtin', { name: string; args: readonly Expression[] }>;

export type Constant = Extract<Expression, { kind: 'constant' }>;

/** One label and the statements up to the next. Control falls through to the following case. */
export interface SwitchCase {
  /** Undefined for `default`. */
  readonly value: number | undefined;
  readonly body: readonly Statement[];
}

export type Statement =
  /** With no initializer, the variable starts as zero each time the declaration runs. */
  | Node<'declare', { variable: Variable; initializer: Expression | undefined }>
  | Node<'expression', { expression: Expression }>
  | Node<'block', { body: readonly Statement[] }>
  | Node<'if', { condition: Expression; whenTrue: readonly Statement[]; whenFalse: readonly Statement[] }>
  /**
   * `for`, `while` and (with `testFirst` false) `do`. `setup` runs once. `continue` goes on to `step`, then to the
   * condition. A missing condition is true.
   */
  | Node<
      'loop',
      {
        setup: readonly Statement[];
        testFirst: boolean;
        condition: Expression | undefined;
        step: Expression | undefined;
        body: readonly Statement[];
      }
    >
  | Node<'switch', { selector: Expression; cases: readonly SwitchCase[] }>
  | Node<'return', { value: Expression | undefined }>
  | Node<'break', object>
  | Node<'continue', object>
  | Node<'discard', object>;

export interface Shader {
  readonly stage: Stage;
  readonly version: LanguageVersion;
  /** Declarations of the `global` variables, to run in order before `main`. */
  readonly globals: readonly Statement[];
  readonly main: UserFunction;
  /** The functions that can be reached, each after those that it calls. There is no recursion. */
  readonly functions: readonly UserFunction[];
  /** Every declared `in`, `out`, `uniform` and `block` variable, in order, then the built-in ones that are named. */
  readonly interface: readonly Variable[];
  /** The interface variables that reachable code names. */
  readonly active: ReadonlySet<Variable>;
  /** The interface variables that any code names: the specification's "static use". */
  readonly staticallyUsed: ReadonlySet<Variable>;
  readonly usesDiscard: boolean;
  /** From a vertex shader's `layout(num_views = n) in;`, and otherwise 1. */
  readonly views: number;
  /** The extensions that `#extension` turned on. */
  readonly extensions: ReadonlySet<string>;
}
