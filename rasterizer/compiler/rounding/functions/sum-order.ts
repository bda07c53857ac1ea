// A sum of floats depends on the order of its terms, which GLSL leaves open. Mesa's `dot` starts from the last
// component, and so do `length`, a vector times a matrix and the determinant of a mat4, which are made of it.
//
//   dot(a, b)   is   (a.z * b.z + a.y * b.y) + a.x * b.x
import type { Node, Values } from '../../ir/node.ts';
import type { Definitions, Library } from '../../lower/library.ts';
import { adjugate, cofactor, determinant, dot, range } from '../../lower/linear-algebra.ts';

const isMat4 = (matrix: Values): boolean => matrix.length === 16;

function determinantOfMat4(library: Library, matrix: Values): Node {
  const cofactors = range(4).map((row) => cofactor(library.graph, matrix, 0, row));
  return library.dot(matrix.slice(0, 4), cofactors);
}

/** A mat4's determinant is summed in yet another order here. A smaller one shares these products, in their places. */
function inverse(library: Library, matrix: Values): Values {
  const { graph } = library;
  const size = Math.sqrt(matrix.length);
  const elements = adjugate(graph, matrix);
  const [a, b, c, d] = range(size).map((row) => graph.op('mul', matrix[row], elements[size * row]));
  const divisor = isMat4(matrix) ? library.formula('a + (b + (c + d))', { a, b, c, d }) : determinant(graph, matrix);
  return library.each('x / y', elements, [divisor]);
}

export const SUM_ORDER: Definitions = {
  vector: {
    dot: ({ graph }, [a, b]) => [dot(graph, a.toReversed(), b.toReversed())],
    determinant: (library, [m]) => [isMat4(m) ? determinantOfMat4(library, m) : determinant(library.graph, m)],
    inverse: (library, [m]) => inverse(library, m),
  },
};
