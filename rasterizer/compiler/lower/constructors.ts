// Constants, conversions and constructors, on values that have already been evaluated (GLSL ES 3.00, section 5.4).
import type { BaseType, NumericType, Type } from '../glsl/index.ts';
import type { Graph } from '../ir/graph.ts';
import type { Node, Values } from '../ir/node.ts';
import { range } from './linear-algebra.ts';
import { applyOperator } from './operators.ts';

const TO_FLOAT = { int: 'intToFloat', uint: 'uintToFloat', bool: 'boolToFloat' } as const;

export function literal(graph: Graph, base: BaseType, value: number): Node {
  return base === 'float' ? graph.float(value) : graph.bits(base === 'bool' ? -value : value);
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
