// Products, determinants and inverses, with their sums in the reference's order. Matrices are flat, column by column.
import type { NumericType } from '../glsl/index.ts';
import { compute } from '../ir/formula.ts';
import type { Graph } from '../ir/graph.ts';
import type { Node } from '../ir/node.ts';

type Values = readonly Node[];

export function range(length: number): number[] {
  const indices: number[] = [];
  while (indices.length < length) indices.push(indices.length);
  return indices;
}

/** Sums from the last component to the first. */
export function dot(graph: Graph, a: Values, b: Values): Node {
  let sum = graph.op('mul', a[a.length - 1], b[a.length - 1]);
  for (let i = a.length - 2; i >= 0; i--) sum = graph.op('add', sum, graph.op('mul', a[i], b[i]));
  return sum;
}

function columnsOf(matrix: Values, rows: number): Values[] {
  return range(matrix.length / rows).map((column) => matrix.slice(column * rows, (column + 1) * rows));
}

/** A vector on the left takes dot products. A matrix on the left sums its scaled columns, first to last. */
export function product(graph: Graph, left: Values, { columns, rows }: NumericType, right: Values): Node[] {
  if (columns === 1) return columnsOf(right, rows).map((column) => dot(graph, left, column));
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
  return determinant(
    graph,
    matrix.filter((_, at) => Math.floor(at / size) !== column && at % size !== row),
  );
}

function cofactor(graph: Graph, matrix: Values, column: number, row: number): Node {
  const value = minor(graph, matrix, column, row);
  return (column + row) % 2 === 0 ? value : graph.op('neg', value);
}

/** Expands along the first column. */
export function determinant(graph: Graph, matrix: Values): Node {
  const size = Math.sqrt(matrix.length);
  if (size === 1) return matrix[0];
  if (size === 4)
    return dot(
      graph,
      matrix.slice(0, 4),
      range(4).map((row) => cofactor(graph, matrix, 0, row)),
    );
  return range(size)
    .map((row) => graph.op('mul', matrix[row], minor(graph, matrix, 0, row)))
    .reduce((sum, term, row) => graph.op(row === 1 ? 'sub' : 'add', sum, term));
}

export function inverse(graph: Graph, matrix: Values): Node[] {
  const size = Math.sqrt(matrix.length);
  const adjugate = matrix.map((_, at) => cofactor(graph, matrix, at % size, Math.floor(at / size)));
  const [a, b, c, d] = range(size).map((row) => graph.op('mul', matrix[row], adjugate[row * size]));
  const divisor = size === 4 ? compute(graph, 'a + (b + (c + d))', { a, b, c, d }) : determinant(graph, matrix);
  return adjugate.map((element) => graph.op('div', element, divisor));
}
