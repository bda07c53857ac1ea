// Operators, conversions and constructors, on values that have already been evaluated (GLSL ES 3.00, chapter 5).
import {
  type BaseType,
  type BinaryOperator,
  componentBases,
  isMatrixProduct,
  type NumericType,
  type Type,
} from '../glsl/index.ts';
import type { Graph } from '../ir/graph.ts';
import type { Node } from '../ir/node.ts';
import type { OperationName } from '../ir/operations.ts';
import { product, range } from './linear-algebra.ts';

type Values = readonly Node[];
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
const TO_FLOAT = { int: 'intToFloat', uint: 'uintToFloat', bool: 'boolToFloat' } as const;
const COLUMN: Record<BaseType, number> = { float: 0, int: 1, bool: 1, uint: 2 };

export function applyOperator(graph: Graph, operator: EagerOperator, base: BaseType, a: Node, b: Node): Node {
  if (operator === '>' || operator === '<=') return applyOperator(graph, operator === '>' ? '<' : '>=', base, b, a);
  return graph.op(OPERATORS[operator][COLUMN[base]], a, b);
}

/** A scalar argument serves every component. */
export function componentWise(args: readonly Values[], apply: (scalars: Node[]) => Node): Node[] {
  const results: Node[] = [];
  // Once V8 has optimised `map`, it makes another kind of array, and all code that reads nodes would be compiled anew.
  for (let i = 0; args.some((arg) => i < arg.length); i++) {
    const scalars: Node[] = [];
    for (const arg of args) scalars.push(arg[i % arg.length]);
    results.push(apply(scalars));
  }
  return results;
}

export function binary(
  graph: Graph,
  operator: EagerOperator,
  { 0: leftType, 1: rightType }: readonly Type[],
  left: Values,
  right: Values,
): Values {
  if (operator === '==' || operator === '!=') {
    const results = componentBases(leftType).map((base, i) => applyOperator(graph, operator, base, left[i], right[i]));
    return [results.reduce((a, b) => graph.op(operator === '==' ? 'and' : 'or', a, b))];
  }
  const a = leftType as NumericType;
  if (operator === '*' && isMatrixProduct(a, rightType as NumericType)) return product(graph, left, a, right);
  return componentWise([left, right], (pair) => applyOperator(graph, operator, a.base, pair[0], pair[1]));
}

/** The reference hands a shader from one compiler to the next as text, with this many digits in a fraction. */
const LITERAL_DIGITS = 8;

export function literal(graph: Graph, base: BaseType, value: number): Node {
  if (base !== 'float') return graph.bits(base === 'bool' ? -value : value);
  return graph.float(Number.isInteger(value) ? value : Number(value.toPrecision(LITERAL_DIGITS)));
}

function convert(graph: Graph, value: Node, from: BaseType, to: BaseType): Node {
  if (from === to) return value;
  if (to === 'bool') return applyOperator(graph, '!=', from, value, graph.zero);
  if (to === 'float') return graph.op(TO_FLOAT[from as keyof typeof TO_FLOAT], value);
  if (from === 'float') return graph.op(to === 'int' ? 'floatToInt' : 'floatToUint', value);
  return from === 'bool' ? graph.op('ineg', value) : value;
}

export function construct(graph: Graph, type: Type, args: readonly Values[], argTypes: readonly Type[]): Values {
  if (type.kind !== 'numeric') return args.flat();
  const sources = argTypes as NumericType[];
  const given = args.flatMap((arg, i) => arg.map((value) => convert(graph, value, sources[i].base, type.base)));
  if (type.columns === 1) return range(type.rows).map((i) => given[i % given.length]);
  const [source] = sources;
  return range(type.components).map((at) => {
    const [column, row] = [Math.floor(at / type.rows), at % type.rows];
    if (given.length === 1) return column === row ? given[0] : graph.zero;
    if (source.columns === 1) return given[at];
    return column < source.columns && row < source.rows
      ? given[column * source.rows + row]
      : graph.float(Number(column === row));
  });
}
