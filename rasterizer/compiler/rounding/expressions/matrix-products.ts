// Two products with a vector are less work than one product of two matrices, so Mesa moves the brackets.
//
//   projection * view * position   becomes   projection * (view * position)
import { chain, isMatrix, type TermRule } from './term.ts';

export const multiplyVectorFirst: TermRule = (library, { form, left, right }) => {
  if (form !== '*' || left.form !== '*' || !isMatrix(left.left) || !isMatrix(left.right)) return undefined;
  if (isMatrix(right) || right.type.components === 1) return undefined;
  return chain(library, form, left.left, chain(library, form, left.right, right));
};
