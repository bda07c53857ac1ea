// A multiplication is cheaper than `pow`, so Mesa uses it for an exponent of 2 or 4 in every component. The product
// then regroups with those around it.
//
//   pow(a, 2.0) * b   becomes   a * a * b
import type { Type } from '../../glsl/index.ts';
import type { Values } from '../../ir/node.ts';
import type { Library } from '../../lower/library.ts';
import { chain, inlined, nodesOf, simple, type Term } from './term.ts';

export function power(library: Library, type: Type, base: Values, exponent: Values): Term {
  const square = (values: Values): Term => {
    const factor = simple(type, values);
    return inlined(chain(library, '*', factor, factor), 'compound');
  };
  const exponentIs = (number: number): boolean => exponent.every((value) => value === library.graph.float(number));
  if (exponentIs(2)) return square(base);
  if (exponentIs(4)) return square(nodesOf(library, square(base)));
  return { form: 'compound', type, values: library.call('pow', [base, exponent]) };
}
