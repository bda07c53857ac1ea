// An expression whose sums and products have not become nodes yet, and so can still be regrouped.
import { type NumericType, numericType, type Type } from '../../glsl/index.ts';
import type { Values } from '../../ir/node.ts';
import type { Library } from '../../lower/library.ts';
import { binary } from '../../lower/operators.ts';

/** An operand that has its nodes already. operands.ts tells the three forms apart. */
export interface Leaf {
  readonly form: 'simple' | 'compound' | 'opaque';
  readonly type: Type;
  readonly values: Values;
}

/** A sum or product of floats. */
export interface Chain {
  readonly form: '+' | '*';
  readonly type: NumericType;
  readonly left: Term;
  readonly right: Term;
  /** Its operators. */
  readonly size: number;
}

/** What is one operand at first, and becomes part of the chain around it once calls are inlined. See inlining.ts. */
interface Inlined {
  readonly form: 'inlined';
  readonly type: Type;
  readonly inner: Term;
  /** What it is at first: a call's argument or result, the value of a variable, or a compound expression. */
  readonly origin: 'call' | 'variable' | 'compound';
}

export type Term = Leaf | Chain | Inlined;

export const isChain = (term: Term): term is Chain => 'left' in term;
export const isMatrix = ({ type }: Term): boolean => (type as NumericType).columns > 1;
export const isConstant = (term: Term): term is Leaf =>
  'values' in term && term.form !== 'opaque' && term.values.every(({ kind }) => kind === 'constant');
export const isSimple = (term: Term): boolean =>
  term.form === 'inlined' ? term.origin !== 'compound' : term.form === 'simple';

export const sizeOf = (term: Term): number =>
  isChain(term) ? term.size : term.form === 'inlined' ? sizeOf(term.inner) : 0;

export const simple = (type: Type, values: Values): Leaf => ({ form: 'simple', type, values });

export function inlined(term: Term, origin: Inlined['origin'] = 'call'): Term {
  return term.form === 'inlined' ? term : { form: 'inlined', type: term.type, inner: term, origin };
}

function resultType(form: Chain['form'], left: NumericType, right: NumericType): NumericType {
  if (form === '+' || left.rows === 1 || right.rows === 1) return left.rows === 1 ? right : left;
  if (left.columns > 1) return numericType('float', left.rows, right.columns);
  return right.columns > 1 ? numericType('float', right.columns) : left;
}

/** Two constants are folded at once. */
export function chain(library: Library, form: Chain['form'], left: Term, right: Term): Term {
  const type = resultType(form, left.type as NumericType, right.type as NumericType);
  const term = { form, type, left, right, size: 1 + sizeOf(left) + sizeOf(right) };
  return isConstant(left) && isConstant(right) ? simple(type, nodesOf(library, term)) : term;
}

/** Makes the nodes of a term, grouped as it is now. */
export function nodesOf(library: Library, term: Term): Values {
  if (!isChain(term)) return term.form === 'inlined' ? nodesOf(library, term.inner) : term.values;
  const { form, left, right } = term;
  return binary(library, form, [left.type, right.type], nodesOf(library, left), nodesOf(library, right));
}

/** Gives what takes the place of one operator and its operands, or nothing if the rule does not fit. */
export type TermRule = (library: Library, term: Omit<Chain, 'size'>) => Term | undefined;

/** Applies the first rule that fits to each operator, after its operands. */
export function rewriteBottomUp(library: Library, term: Term, rules: readonly TermRule[]): Term {
  if (!isChain(term)) return term;
  const { form, type } = term;
  const left = rewriteBottomUp(library, term.left, rules);
  const right = rewriteBottomUp(library, term.right, rules);
  for (const rule of rules) {
    const result = rule(library, { form, type, left, right });
    if (result !== undefined) return result;
  }
  return chain(library, form, left, right);
}

/** If the term `isAssigned`, it is the whole right side of an assignment to a whole variable. */
export type Regroup = (library: Library, term: Term, isAssigned: boolean) => Term;
