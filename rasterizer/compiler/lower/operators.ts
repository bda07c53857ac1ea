// The binary operators, on values that have already been evaluated (GLSL ES 3.00, sections 5.9 and 5.10).
import {
  type BaseType,
  type BinaryOperator,
  componentBases,
  isMatrixProduct,
  type NumericType,
  type Type,
} from '../glsl/index.ts';
import type { Graph } from '../ir/graph.ts';
import type { Node, Values } from '../ir/node.ts';
import type { OperationName } from '../ir/operations.ts';
import { componentWise, type Library } from './library.ts';
import { product } from './linear-algebra.ts';

type EagerOperator = Exclude<BinaryOperator, '&&' | '||'>;

/** For floats, ints and uints. Booleans count as ints. */
const OPERATORS: Record<Exclude<EagerOperator, '>' | '<='>, readonly OperationName[]> = {
  '+': ['add', 'iadd', 'iadd'],
  '-': ['sub', 'isub', 'isub'],
  '*': ['mul', 'imul', 'imul'],
  '/': ['div', 'idiv', 'udiv'],
  '%': ['mod', 'rem', 'rem'],
  '<<': ['shl', 'shl', 'shl'],
  '>>': ['ishr', 'ishr', 'ushr'],
  '&': ['and', 'and', 'and'],
  '|': ['or', 'or', 'or'],
  '^': ['xor', 'xor', 'xor'],
  '^^': ['xor', 'xor', 'xor'],
  '<': ['lt', 'ilt', 'ult'],
  '>=': ['ge', 'ige', 'uge'],
  '==': ['eq', 'ieq', 'ieq'],
  '!=': ['ne', 'ine', 'ine'],
};
const COLUMN: Record<BaseType, number> = { float: 0, int: 1, bool: 1, uint: 2 };

export function applyOperator(graph: Graph, operator: EagerOperator, base: BaseType, a: Node, b: Node): Node {
  if (operator === '>' || operator === '<=') return applyOperator(graph, operator === '>' ? '<' : '>=', base, b, a);
  return graph.op(OPERATORS[operator][COLUMN[base]], a, b);
}

export function binary(
  library: Library,
  operator: EagerOperator,
  { 0: leftType, 1: rightType }: readonly Type[],
  left: Values,
  right: Values,
): Values {
  const { graph } = library;
  if (operator === '==' || operator === '!=') {
    const results = componentBases(leftType).map((base, i) => applyOperator(graph, operator, base, left[i], right[i]));
    return [results.reduce((a, b) => graph.op(operator === '==' ? 'and' : 'or', a, b))];
  }
  const a = leftType as NumericType;
  if (operator === '*' && isMatrixProduct(a, rightType as NumericType)) return product(library, left, a, right);
  return componentWise([left, right], (pair) => applyOperator(graph, operator, a.base, pair[0], pair[1]));
}
