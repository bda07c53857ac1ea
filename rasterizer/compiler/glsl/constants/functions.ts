// The built-in functions on constants (GLSL ES 3.00, chapter 8). Each step of a formula rounds to float32.
import {
  decodeFloat,
  encodeSmallFloat,
  float32Bits,
  float32Value,
  roundHalfEven,
} from '../../../core/numbers/small-floats.ts';
import type { Constant } from '../tree.ts';
import type { NumericType } from '../types.ts';
import * as elementary from './elementary.ts';
import { componentOf, dot, NARROW, tabulate } from './operators.ts';

type Values = readonly number[];

const f32 = Math.fround;

const clamp = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);

const COMPONENTWISE: Record<string, ((x: number, y: number, z: number) => number | boolean) | undefined> = {
  ...elementary,
  atan: (y, x?: number) => (x === undefined ? elementary.atan(y) : elementary.atan2(y, x)),
  radians: (x) => x * f32(Math.PI / 180),
  degrees: (x) => x * f32(180 / f32(Math.PI)),
  log2: (x) => f32(elementary.log(x)) / f32(Math.LN2),
  sqrt: Math.sqrt,
  inversesqrt: (x) => 1 / f32(Math.sqrt(x)),
  abs: Math.abs,
  sign: Math.sign,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  round: roundHalfEven,
  roundEven: roundHalfEven,
  fract: (x) => x - Math.floor(x),
  mod: (x, y) => x - f32(y * Math.floor(f32(x / y))),
  min: (x, y) => (y < x ? y : x),
  max: (x, y) => (x < y ? y : x),
  clamp,
  mix: (x, y, a) => f32(x * f32(1 - a)) + f32(y * a),
  step: (edge, x) => !(x < edge),
  smoothstep: (low, high, x) => {
    const t = clamp(f32(f32(x - low) / f32(high - low)), 0, 1);
    return f32(t * t) * f32(3 - 2 * t);
  },
  isnan: Number.isNaN,
  isinf: (x) => Math.abs(x) === Infinity,
  floatBitsToInt: float32Bits,
  floatBitsToUint: float32Bits,
  intBitsToFloat: float32Value,
  uintBitsToFloat: float32Value,
  matrixCompMult: (x, y) => x * y,
  lessThan: (x, y) => x < y,
  lessThanEqual: (x, y) => x <= y,
  greaterThan: (x, y) => x > y,
  greaterThanEqual: (x, y) => x >= y,
  equal: (x, y) => x === y,
  notEqual: (x, y) => x !== y,
  not: (x) => x === 0,
};

const length = (v: Values): number => f32(Math.sqrt(dot(v, v)));

/**
 * The six products of a 3x3 determinant, three added and three subtracted, each as the indices of its factors. Order
 * decides the rounding, and the reference has one for a mat3, and one each within a mat4's determinant and inverse.
 */
const SARRUS = {
  mat3: ['048', '372', '615', '642', '318', '075'],
  determinant: ['048', '156', '237', '246', '138', '057'],
  inverse: ['048', '156', '237', '057', '138', '246'],
};

/** The signed minor of element `at` of a square matrix. */
function cofactor(m: Values, at: number, products: string[]): number {
  const size = Math.sqrt(m.length);
  const column = Math.floor(at / size);
  const rest = m.filter((_, i) => i % size !== at % size && Math.floor(i / size) !== column);
  return ((column + (at % size)) % 2 === 0 ? 1 : -1) * determinant(rest, products);
}

function determinant(m: Values, products = SARRUS.mat3): number {
  if (m.length === 1) return m[0];
  const size = Math.sqrt(m.length);
  const terms =
    size === 3
      ? products.map(([a, b, c], i) => (i < 3 ? 1 : -1) * f32(m[+a] * m[+b]) * m[+c])
      : tabulate(size, (column) => m[column * size] * cofactor(m, column * size, SARRUS.determinant));
  return terms.map(f32).reduce((sum, term) => f32(sum + term));
}

/** For element `i` of a matrix of the given type, its index in the transpose. */
const transposed = (i: number, { rows, columns }: NumericType): number => (i % rows) * columns + Math.floor(i / rows);

const pack =
  (convert: (x: number) => number) =>
  ([[x, y]]: readonly Values[]): Values => [(convert(x) & 0xffff) | (convert(y) << 16)];

const unpack =
  (convert: (bits: number) => number) =>
  ([[bits]]: readonly Values[]): Values => [convert(bits & 0xffff), convert(bits >>> 16)];

const WHOLE: Record<string, ((args: readonly Values[], result: NumericType) => Values) | undefined> = {
  length: ([v]) => [length(v)],
  distance: ([a, b]) => [length(a.map((x, i) => f32(x - b[i])))],
  dot: ([a, b]) => [dot(a, b)],
  cross: ([a, b]) => tabulate(3, (i) => f32(a[(i + 1) % 3] * b[(i + 2) % 3]) - f32(a[(i + 2) % 3] * b[(i + 1) % 3])),
  normalize: ([v]) => v.map((x) => x / length(v)),
  faceforward: ([normal, incident, reference]) => (dot(reference, incident) < 0 ? normal : normal.map((x) => -x)),
  reflect: ([incident, normal]) => incident.map((x, i) => x - f32(2 * dot(normal, incident) * normal[i])),
  refract: ([incident, normal, [eta]]) => {
    const cosine = dot(normal, incident);
    const k = f32(1 - f32(f32(eta * eta) * f32(1 - f32(cosine * cosine))));
    const scale = f32(f32(eta * cosine) + f32(Math.sqrt(k)));
    return incident.map((x, i) => (k < 0 ? 0 : f32(eta * x) - f32(scale * normal[i])));
  },
  outerProduct: ([column, row]) => row.flatMap((y) => column.map((x) => x * y)),
  transpose: ([m], result) => m.map((_, i) => m[transposed(i, result)]),
  determinant: ([m]) => [determinant(m)],
  inverse: ([m], result) => {
    const divisor = determinant(m);
    return m.map((_, i) => cofactor(m, transposed(i, result), SARRUS.inverse) / divisor);
  },
  any: ([v]) => [Number(v.includes(1))],
  all: ([v]) => [Number(!v.includes(0))],
  packSnorm2x16: pack((x) => roundHalfEven(f32(clamp(x, -1, 1) * 32767))),
  packUnorm2x16: pack((x) => roundHalfEven(f32(clamp(x, 0, 1) * 65535))),
  packHalf2x16: pack((x) => encodeSmallFloat(x, 16, 'nearest')),
  unpackSnorm2x16: unpack((bits) => Math.max(((bits << 16) >> 16) / 32767, -1)),
  unpackUnorm2x16: unpack((bits) => bits / 65535),
  unpackHalf2x16: unpack((bits) => decodeFloat(bits, 16)),
  dFdx: ([v]) => v.map(() => 0),
  dFdy: ([v]) => v.map(() => 0),
  fwidth: ([v]) => v.map(() => 0),
};

/** Undefined for a function that is never constant. */
export function foldBuiltIn(name: string, args: readonly Constant[], result: NumericType): Values | undefined {
  const values = args.map((argument) => argument.values);
  if (name === 'mix' && (args[2].type as NumericType).base === 'bool') {
    return values[2].map((choice, i) => values[choice][i]);
  }
  const narrow = NARROW[result.base];
  const apply = COMPONENTWISE[name];
  if (apply === undefined) return WHOLE[name]?.(values, result).map(narrow);
  return tabulate(result.components, (i) => {
    const [x, y, z] = values.map((argument) => componentOf(argument, i));
    return narrow(Number(apply(x, y, z)));
  });
}
