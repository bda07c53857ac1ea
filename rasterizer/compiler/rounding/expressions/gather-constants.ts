// Mesa brings the constants of a sum or product together and folds them, which saves an operation at run time. It drops
// a constant that changes nothing.
//
//   (a * 0.3 * b) * 0.7   becomes   (0.21 * b) * a
import type { Library } from '../../lower/library.ts';
import { chain, type Chain, isConstant, isMatrix, type Term, type TermRule } from './term.ts';

/** Finds another constant in the chain, and trades `constant` for its partner. Gives the partner and the new chain. */
function exchange(library: Library, form: Chain['form'], constant: Term, term: Term): [Term, Term] | undefined {
  if (term.form !== form || isMatrix(term.left) || isMatrix(term.right)) return undefined;
  const { left, right } = term;
  if (isConstant(left)) return [right, chain(library, form, left, constant)];
  if (isConstant(right)) return [left, chain(library, form, constant, right)];
  const inLeft = exchange(library, form, constant, left);
  if (inLeft !== undefined) return [inLeft[0], chain(library, form, inLeft[1], right)];
  const inRight = exchange(library, form, constant, right);
  return inRight && [inRight[0], chain(library, form, left, inRight[1])];
}

export const gatherConstants: TermRule = (library, { form, type, left, right }) => {
  const constant = isConstant(left) ? left : right;
  const other = constant === left ? right : left;
  if (!isConstant(constant) || isMatrix(constant) || isMatrix(other)) return undefined;
  const identity = library.graph.float(form === '+' ? 0 : 1);
  if (other.type === type && constant.values.every((value) => value === identity)) return other;
  const [first, second] = exchange(library, form, constant, other) ?? [constant, other];
  return constant === left ? chain(library, form, first, second) : chain(library, form, second, first);
};
