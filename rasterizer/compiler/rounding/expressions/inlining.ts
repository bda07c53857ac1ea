// Mesa regroups each function by itself before it inlines the calls. Only afterwards do an argument and a result join
// the sum or product that they stand in, to be regrouped with it.
//
//   vec4 f(vec4 p) { return p * 0.3; } ... f(a * b) * 0.7   becomes   a * b * 0.3 * 0.7,   whose constants then meet
import type { Library } from '../../lower/library.ts';
import { chain, isChain, type Regroup, type Term } from './term.ts';

/** Regroups each inlined part by itself, and makes it part of the term. */
export function mergeInlined(library: Library, term: Term, regroup: Regroup): Term {
  const merge = (part: Term): Term => {
    if (part.form === 'inlined') return merge(regroup(library, part.inner, part.origin === 'variable'));
    return isChain(part) ? chain(library, part.form, merge(part.left), merge(part.right)) : part;
  };
  return merge(term);
}
