// The syntax tree: a shader as written, before names and types mean anything.
import type { ArithmeticOperator, BinaryOperator, Interpolation, Sampling, UnaryOperator } from '../tree.ts';
import type { NumericType, Precision } from '../types.ts';

type Node<Kind extends string, Fields> = Readonly<{ kind: Kind; line: number } & Fields>;

/** The brackets of an array: absent, empty, or holding a length. */
export type ArraySize = undefined | 'unsized' | ExpressionSyntax;

export type ExpressionSyntax =
  | Node<'literal', { type: NumericType; value: number }>
  /** A number whose error has been reported. */
  | Node<'invalid', object>
  | Node<'name', { name: string }>
  | Node<'index', { target: ExpressionSyntax; index: ExpressionSyntax }>
  | Node<'member', { target: ExpressionSyntax; name: string }>
  | Node<'length', { target: ExpressionSyntax }>
  /** A function call or a constructor. */
  | Node<'call', { name: string; size: ArraySize; args: readonly ExpressionSyntax[] }>
  | Node<'unary', { operator: UnaryOperator | '+'; operand: ExpressionSyntax }>
  | Node<'increment', { operator: '++' | '--'; prefix: boolean; target: ExpressionSyntax }>
  | Node<'binary', { operator: BinaryOperator; left: ExpressionSyntax; right: ExpressionSyntax }>
  | Node<'assign', { operator: ArithmeticOperator | undefined; target: ExpressionSyntax; value: ExpressionSyntax }>
  | Node<'conditional', { condition: ExpressionSyntax; whenTrue: ExpressionSyntax; whenFalse: ExpressionSyntax }>
  | Node<'sequence', { left: ExpressionSyntax; right: ExpressionSyntax }>;

export interface Qualifiers {
  invariant?: true;
  interpolation?: Interpolation;
  /** Each name in `layout(...)`, in order, with the value that it is given. */
  layout?: readonly { readonly name: string; readonly value: number | undefined }[];
  sampling?: Exclude<Sampling, 'centre'>;
  const?: true;
  storage?: 'in' | 'out' | 'inout' | 'uniform' | 'attribute' | 'varying';
  precision?: Precision;
}

export interface TypeSyntax {
  readonly line: number;
  /** Empty for an anonymous structure. */
  readonly name: string;
  /** Present where a structure is defined. */
  readonly members: readonly VariablesSyntax[] | undefined;
  readonly size: ArraySize;
}

export interface Declarator {
  readonly line: number;
  /** Empty for an unnamed parameter. */
  readonly name: string;
  readonly size: ArraySize;
  readonly initializer: ExpressionSyntax | undefined;
}

/** Declares variables or members, or one parameter. */
export type VariablesSyntax = Node<
  'variables',
  { qualifiers: Qualifiers; type: TypeSyntax; declarators: readonly Declarator[] }
>;

export type FunctionSyntax = Node<
  'function',
  {
    qualifiers: Qualifiers;
    returnType: TypeSyntax;
    name: string;
    parameters: readonly VariablesSyntax[];
    /** Undefined for a prototype. */
    body: readonly StatementSyntax[] | undefined;
  }
>;

export type UniformBlockSyntax = Node<
  'uniformBlock',
  { qualifiers: Qualifiers; name: string; members: readonly VariablesSyntax[]; instance: Declarator | undefined }
>;

export type PrecisionSyntax = Node<'precision', { precision: Precision; type: TypeSyntax }>;

/** Stands for tokens that were skipped after a syntax error. */
export type SkippedSyntax = Node<
  'skipped',
  {
    /** Each name among them, and whether it stands where it could be declared. */
    names: ReadonlyMap<string, boolean>;
    maySetPrecision: boolean;
  }
>;

export type DeclarationSyntax =
  | SkippedSyntax
  | VariablesSyntax
  | PrecisionSyntax
  | FunctionSyntax
  | UniformBlockSyntax
  | Node<'invariant', { names: readonly string[] }>
  /** Such as `layout(row_major) uniform;`. */
  | Node<'defaultLayout', { qualifiers: Qualifiers }>;

export type LoopSyntax = Node<
  'for' | 'while' | 'do',
  {
    setup: StatementSyntax | undefined;
    /** May declare a variable, as in `while (bool more = next())`. */
    condition: ExpressionSyntax | VariablesSyntax | undefined;
    step: ExpressionSyntax | undefined;
    body: StatementSyntax;
  }
>;

export type StatementSyntax =
  | SkippedSyntax
  | VariablesSyntax
  | PrecisionSyntax
  | LoopSyntax
  | Node<'expression', { expression: ExpressionSyntax }>
  | Node<'block', { body: readonly StatementSyntax[] }>
  | Node<'if', { condition: ExpressionSyntax; whenTrue: StatementSyntax; whenFalse: StatementSyntax | undefined }>
  | Node<'switch', { selector: ExpressionSyntax; body: readonly StatementSyntax[] }>
  /** With no value, `default`. */
  | Node<'case', { value: ExpressionSyntax | undefined }>
  | Node<'return', { value: ExpressionSyntax | undefined }>
  | Node<'break' | 'continue' | 'discard' | 'empty', object>;
