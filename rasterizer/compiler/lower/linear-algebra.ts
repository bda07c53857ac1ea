// Products, determinants and inverses (GLSL ES 3.00, sections 5.10 and 8.6). Matrices are flat, column by column.
import type { NumericType } from '../glsl/index.ts';
import type { Graph } from '../ir/graph.ts';
import type { Node, Values } from '../ir/node.ts';
import type { Library } from './library.ts';

export function range(length: number): number[] {
  const indices: number[] = [];
  while (indices.length < length) indices.push(indices.length);
  return indices;
}

export function dot(graph: Graph, a: Values, b: Values): Node {
  let sum = graph.op('mul', a[0], b[0]);
  for (let i = 1; i < a.length; i++) sum = graph.op('add', sum, graph.op('mul', a[i], b[i]));
  return sum;
}

function columnsOf(matrix: Values, rows: number): Values[] {
  return range(matrix.length / rows).map((column) => matrix.slice(column * rows, (column + 1) * rows));
}

/** A vector on the left takes a dot product with each column. A matrix on the left sums its scaled columns. */
export function product(library: Library, left: Values, { columns, rows }: NumericType, right: Values): Node[] {
  const { graph } = library;
  if (columns === 1) return columnsOf(right, rows).map((column) => library.dot(left, column));
  return columnsOf(right, columns).flatMap((weights) =>
    range(rows).map((row) =>
      weights
        .map((weight, column) => graph.op('mul', left[column * rows + row], weight))
        .reduce((sum, term) => graph.op('add', sum, term)),
    ),
  );
}

export function transposed(matrix: Values, rows: number): Node[] {
  return range(rows).flatMap((row) => columnsOf(matrix, rows).map((column) => column[row]));
}

function minor(graph: Graph, matrix: Values, column: number, row: number): Node {
  const size = Math.sqrt(matrix.length);
  const rest = matrix.filter((_, at) => Math.floor(at / size) !== column && at % size !== row);
  return determinant(graph, rest);
}

export function cofactor(graph: Graph, matrix: Values, column: number, row: number): Node {
  const value = minor(graph, matrix, column, row);
  return (column + row) % 2 === 0 ? value : graph.op('neg', value);
}

/** Expands along the first column. */
export function determinant(graph: Graph, matrix: Values): Node {
  if (matrix.length === 1) return matrix[0];
  return range(Math.sqrt(matrix.length))
    .map((row) => graph.op('mul', matrix[row], minor(graph, matrix, 0, row)))
    .reduce((sum, term, row) => graph.op(row % 2 === 1 ? 'sub' : 'add', sum, term));
}

/** The transpose of the matrix of cofactors. */
export function adjugate(graph: Graph, matrix: Values): Node[] {
  const size = Math.sqrt(matrix.length);
  return matrix.map((_, at) => cofactor(graph, matrix, at % size, Math.floor(at / size)));
}

export function inverse(graph: Graph, matrix: Values): Node[] {
  const elements = adjugate(graph, matrix);
  const divisor = determinant(graph, matrix);
  return elements.map((element) => graph.op('div', element, divisor));
}
