// The numeric built-in functions, as the specification defines them (GLSL ES 3.00, sections 8.1 to 8.7 and 8.9).
// Those that are missing here, such as `sin` and `floor`, are operations of the graph: see ir/operations.ts.
import type { Node, Values } from '../ir/node.ts';
import { componentWise, type Definitions, type Library, type VectorDefinition } from './library.ts';
import { determinant, dot, inverse, range, transposed } from './linear-algebra.ts';
import { applyOperator } from './operators.ts';

/** A node has no type, so this changes nothing. packed-bits.ts needs to know of it. */
function bitsAsFloat({ graph }: Library, bits: Node): Node {
  graph.integers.add(bits);
  return bits;
}

const SCALAR: Definitions['scalar'] = {
  // Angles and trigonometry.
  radians: `x * ${Math.PI / 180}`,
  degrees: `x * ${180 / Math.PI}`,
  tan: 'sin(x) / cos(x)',
  sinh: '0.5 * (exp(x) - exp(-x))',
  cosh: '0.5 * (exp(x) + exp(-x))',
  // Past 10 the result is 1 as a float, and the exponentials would soon overflow.
  tanh: 'smallTanh(clamp(x, -10, 10))',
  smallTanh: '(exp(x) - exp(-x)) / (exp(x) + exp(-x))',
  asinh: 'sign(x) * log(abs(x) + sqrt(x * x + 1))',
  acosh: 'log(x + sqrt(x * x - 1))',
  atanh: '0.5 * log((1 + x) / (1 - x))',

  // Exponentials.
  exp: `exp2(x * ${Math.LOG2E})`,
  log: `log2(x) * ${Math.LN2}`,
  inversesqrt: 'rsqrt(x)',

  // Common functions. A true comparison is -1.
  'abs/int': 'iabs(x)',
  'sign/int': 'isub(ilt(x, 0), ilt(0, x))',
  roundEven: 'round(x)',
  'min/int': 'imin(x, y)',
  'min/uint': 'umin(x, y)',
  'max/int': 'imax(x, y)',
  'max/uint': 'umax(x, y)',
  clamp: 'min(max(x, y), z)',
  'clamp/int': 'imin(imax(x, y), z)',
  'clamp/uint': 'umin(umax(x, y), z)',
  'mix/bool': 'select(z, y, x)',
  step: 'boolToFloat(y >= x)',
  smoothstep: 'hermite(clamp((z - x) / (y - x), 0, 1))',
  hermite: 'x * x * (3 - 2 * x)',
  isnan: 'x != x',
  isinf: 'abs(x) == Infinity',
  floatBitsToInt: 'canonical(x)',
  floatBitsToUint: 'canonical(x)',
  intBitsToFloat: bitsAsFloat,
  uintBitsToFloat: bitsAsFloat,

  matrixCompMult: 'x * y',
  fwidth: 'abs(dFdx(x)) + abs(dFdy(x))',
  // Snell's law, for `refract`: x is the ratio of the indices, and y the cosine of the angle of incidence.
  refractedSineSquared: 'x * x * (1 - y * y)',
};

const comparison =
  (operator: Parameters<typeof applyOperator>[1]): VectorDefinition =>
  ({ graph }, args, [{ base }]) =>
    componentWise(args, ([x, y]) => applyOperator(graph, operator, base, x, y));

const pack =
  (toBits: string): VectorDefinition =>
  (library, [pair]) => {
    const { graph } = library;
    const [low, high] = library.each(toBits, pair);
    return [graph.op('or', graph.op('and', low, graph.bits(0xffff)), graph.op('shl', high, graph.bits(16)))];
  };

const unpack =
  (shift: 'ishr' | 'ushr', fromBits: string): VectorDefinition =>
  (library, [[word]]) => {
    const { graph } = library;
    const halves = [graph.op('shl', word, graph.bits(16)), word].map((half) => graph.op(shift, half, graph.bits(16)));
    return library.each(fromBits, halves);
  };

const VECTOR: Definitions['vector'] = {
  packSnorm2x16: pack('floatToInt(round(clamp(x, -1, 1) * 32767))'),
  packUnorm2x16: pack('floatToInt(round(clamp(x, 0, 1) * 65535))'),
  packHalf2x16: pack('floatToHalf(x)'),
  unpackSnorm2x16: unpack('ishr', 'clamp(intToFloat(x) / 32767, -1, 1)'),
  unpackUnorm2x16: unpack('ushr', 'intToFloat(x) / 65535'),
  unpackHalf2x16: unpack('ushr', 'halfToFloat(x)'),

  // Geometry.
  dot: ({ graph }, [a, b]) => [dot(graph, a, b)],
  length: (library, [v]) => [library.graph.op('sqrt', library.dot(v, v))],
  distance: (library, [a, b]) => library.call('length', [library.each('x - y', a, b)]),
  normalize: (library, [v]) => library.each('x / y', v, library.call('length', [v])),
  cross(library, [a, b]) {
    const rotated = (v: Values, by: number): Values => range(3).map((i) => v[(i + by) % 3]);
    return library.each('x * y - z * w', rotated(a, 1), rotated(b, 2), rotated(a, 2), rotated(b, 1));
  },
  faceforward: (library, [normal, incident, reference]) =>
    library.each('select(y < 0, x, -x)', normal, [library.dot(reference, incident)]),
  reflect: (library, [incident, normal]) =>
    library.each('x - 2 * z * y', incident, normal, [library.dot(normal, incident)]),
  refract(library, [incident, normal, [eta]]) {
    const cosine = library.dot(normal, incident);
    const k = library.formula('1 - refractedSineSquared(eta, cosine)', { eta, cosine });
    const bend = library.formula('eta * cosine + sqrt(k)', { eta, cosine, k });
    const refracted = library.each('z * x - w * y', incident, normal, [eta], [bend]);
    return library.each('select(y < 0, 0, x)', refracted, [k]);
  },

  // Matrices.
  outerProduct: (library, [column, row]) => row.flatMap((weight) => library.each('x * y', column, [weight])),
  transpose: (_, [matrix], [{ rows }]) => transposed(matrix, rows),
  determinant: ({ graph }, [matrix]) => [determinant(graph, matrix)],
  inverse: ({ graph }, [matrix]) => inverse(graph, matrix),

  // Relations of vectors.
  lessThan: comparison('<'),
  lessThanEqual: comparison('<='),
  greaterThan: comparison('>'),
  greaterThanEqual: comparison('>='),
  equal: comparison('=='),
  notEqual: comparison('!='),
  any: ({ graph }, [v]) => [v.reduce((a, b) => graph.op('or', a, b))],
  all: ({ graph }, [v]) => [v.reduce((a, b) => graph.op('and', a, b))],

  // What `textureProj` and its like do to their coordinates.
  project: (library, [coordinates, divisor]) => library.each('x / y', coordinates, divisor),
};

export const BUILT_INS: Definitions = { scalar: SCALAR, vector: VECTOR };
