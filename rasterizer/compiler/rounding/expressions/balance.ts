// Mesa pairs up the operands of a long sum or product, so that the pairs need not wait for each other.
//
//   abs(a + b + c + d)   becomes   abs((a + b) + (c + d))
//
// It does so only for four or more simple operands, with at most one constant and no matrix among them, and not for
// the whole right side of an assignment.
import type { Library } from '../../lower/library.ts';
import { chain, type Chain, isChain, isConstant, isMatrix, isSimple, type Term } from './term.ts';

export function balance(library: Library, term: Term, isAssigned = false): Term {
  if (!isChain(term)) return term;
  const { form, type } = term;
  const join = (left: Term, right: Term): Term => chain(library, form, left, right);
  const operandsOf = (part: Term): Term[] =>
    part.form === form && part.type === type ? [...operandsOf(part.left), ...operandsOf(part.right)] : [part];
  const items = operandsOf(term);
  const allSimple = items.every((item) => (isSimple(item) || isConstant(item)) && !isMatrix(item));
  if (!isAssigned && items.length > 3 && allSimple && items.filter(isConstant).length < 2) {
    for (let links = items.length - 1; links > 1; links -= (links >> 1) + 1) {
      for (let pair = 0; pair < links >> 1; pair++) items.splice(pair, 2, join(items[pair], items[pair + 1]));
    }
    term = items.reduceRight((rest, item) => join(item, rest)) as Chain;
  }
  return join(balance(library, term.left), balance(library, term.right));
}
