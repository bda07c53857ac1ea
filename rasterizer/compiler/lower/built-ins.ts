// The numeric built-in functions (GLSL ES 3.00, chapter 8). Each formula rounds as the reference's does, so the order
// of its operations matters.
import * as elementary from '../glsl/constants/elementary.ts';
import type { BaseType, NumericType } from '../glsl/index.ts';
import { type Bindings, build, parseFormula } from '../ir/formula.ts';
import type { Graph } from '../ir/graph.ts';
import type { Kind, Node } from '../ir/node.ts';
import { bitsToFloat } from '../wasm/index.ts';
import { determinant, dot, inverse, range, transposed } from './linear-algebra.ts';
import { applyOperator, componentWise } from './operators.ts';

const HALF_PI = Math.PI / 2;
const ASIN_SLOPE = Math.fround(Math.PI / 4) - 1;

/**
 * The functions that work on each component alone, in terms of their arguments x, y and z. An entry under
 * `name/type` or `name/arguments` wins. A function with no entry is the operation of that name.
 */
const FORMULAS: Partial<Record<string, string>> = {
  radians: 'x * 0.0174532925',
  degrees: 'x * 57.29578',
  tan: 'sin(x) / cos(x)',
  asin: 'arcsine(x, 0.086566724, -0.03102955)',
  acos: `${HALF_PI} - arcsine(x, 0.08132463, -0.02363318)`,
  sinh: '0.5 * (exp(x) - exp(-x))',
  cosh: '0.5 * (exp(x) + exp(-x))',
  tanh: 'expRatio(clamp(x, -10, 10))',
  asinh: 'sign(x) * log(abs(x) + sqrt(x * x + 1))',
  acosh: 'log(x + sqrt(x * x - 1))',
  atanh: '0.5 * log((1 + x) / (1 - x))',
  atan: 'unfoldOctant(arctangent(min(abs(x), 1) / max(abs(x), 1)), x)',
  'atan/2': 'angle(x, y, 0 >= y)',
  exp: `exp2(x * ${Math.LOG2E})`,
  log: `log2(x) * ${Math.LN2}`,
  inversesqrt: 'rsqrt(x)',
  roundEven: 'round(x)',
  clamp: 'min(max(x, y), z)',
  'clamp/int': 'imin(imax(x, y), z)',
  'clamp/uint': 'umin(umax(x, y), z)',
  'abs/int': 'iabs(x)',
  'sign/int': 'isub(ilt(x, 0), ilt(0, x))',
  'min/int': 'imin(x, y)',
  'max/int': 'imax(x, y)',
  'min/uint': 'umin(x, y)',
  'max/uint': 'umax(x, y)',
  'mix/bool': 'select(z, y, x)',
  step: 'boolToFloat(y >= x)',
  smoothstep: 'hermite(clamp((z - x) / (y - x), 0, 1))',
  isnan: 'x != x',
  isinf: 'abs(x) == Infinity',
  floatBitsToInt: 'canonical(x)',
  floatBitsToUint: 'canonical(x)',
  matrixCompMult: 'x * y',
  fwidth: 'abs(dFdx(x)) + abs(dFdy(x))',

  // Steps of the functions above.
  hermite: 'x * (x * (3 - 2 * x))',
  expRatio: '(exp(x) - exp(-x)) / (exp(x) + exp(-x))',
  arcsine: `sign(x) * (${HALF_PI} - sqrt(1 - abs(x)) * (${HALF_PI} + abs(x) * (${ASIN_SLOPE} + abs(x) * (y + abs(x) * z))))`,
  unfoldOctant: `mulAdd(boolToFloat(1 < abs(y)), mulAdd(x, -2, ${HALF_PI}), x) * sign(y)`,
};

/** Of x, x^3, x^5 and so on, for x in [0, 1]. */
const ARCTANGENT = [
  0.9999793128310355, -0.3326756418091246, 0.193892497711561, -0.1173503194786851, 0.0536813784310406,
  -0.0121323213173444,
];

function bitsAsFloat(graph: Graph, bits: Node): Node {
  graph.integers.add(bits);
  return bits;
}

/** Functions and steps that are more than one formula. */
const STEPS: Partial<Record<string, (graph: Graph, ...args: Node[]) => Node>> = {
  intBitsToFloat: bitsAsFloat,
  uintBitsToFloat: bitsAsFloat,
  arctangent(graph, x) {
    const square = graph.op('mul', x, x);
    const powers = [x];
    while (powers.length < ARCTANGENT.length) powers.push(graph.op('mul', powers[powers.length - 1], square));
    return powers
      .map((power, i) => graph.op('mul', power, graph.float(ARCTANGENT[i])))
      .reduce((sum, term) => graph.op('add', sum, term));
  },
  /** In the left half plane, measures from the y axis. Huge divisors are scaled to keep their reciprocals normal. */
  angle(graph, y, x, left) {
    const rise = evaluate(graph, 'select(left, abs(x), y)', { x, y, left });
    const run = evaluate(graph, 'select(left, y, abs(x))', { x, y, left });
    const scale = evaluate(graph, 'select(abs(run) >= 1e18, 0.25, 1)', { run });
    const perRun = evaluate(graph, 'rcp(run * scale)', { run, scale });
    const slope = evaluate(graph, 'select(abs(x) == abs(y), 1, abs(rise * scale * perRun))', {
      x,
      y,
      rise,
      scale,
      perRun,
    });
    const size = evaluate(graph, `mulAdd(boolToFloat(left), ${HALF_PI}, atan(slope))`, { left, slope });
    return evaluate(graph, 'select(min(y, perRun) < 0, -size, size)', { y, perRun, size });
  },
};

/** With constant arguments, these give the nearest float and not the value of their formulas. */
const FOLDED_WHOLE: Partial<Record<string, (...values: number[]) => number>> = {
  'exp/1': elementary.exp,
  'log/1': elementary.log,
  'atan/1': elementary.atan,
  'atan/2': elementary.atan2,
};

function evaluate(graph: Graph, text: string, bindings: Bindings): Node {
  return build(graph, parseFormula(text), bindings, (name, args) => scalarFunction(graph, name, args));
}

function scalarFunction(graph: Graph, name: string, args: Node[], base: BaseType = 'float'): Node {
  const fold = args.every(({ kind }) => kind === 'constant') ? FOLDED_WHOLE[`${name}/${args.length}`] : undefined;
  if (fold !== undefined) return graph.float(fold(...args.map(({ known }) => bitsToFloat(known as number))));
  const formula = FORMULAS[`${name}/${base}`] ?? FORMULAS[`${name}/${args.length}`] ?? FORMULAS[name];
  if (formula !== undefined) return evaluate(graph, formula, { x: args[0], y: args[1], z: args[2] });
  return STEPS[name]?.(graph, ...args) ?? graph.make(name as Kind, args);
}

type Values = readonly Node[];
type WholeFunction = (graph: Graph, args: readonly Values[], type: NumericType) => Values;

function each(graph: Graph, text: string, ...args: Values[]): Node[] {
  return componentWise(args, ([x, y, z, w]) => evaluate(graph, text, { x, y, z, w }));
}

const length = (graph: Graph, v: Values): Node[] => [graph.op('sqrt', dot(graph, v, v))];

const comparison =
  (operator: Parameters<typeof applyOperator>[1]): WholeFunction =>
  (graph, args, { base }) =>
    componentWise(args, ([x, y]) => applyOperator(graph, operator, base, x, y));

const pack =
  (toBits: string): WholeFunction =>
  (graph, [pair]) => {
    const [low, high] = each(graph, toBits, pair);
    return [graph.op('or', graph.op('and', low, graph.bits(0xffff)), graph.op('shl', high, graph.bits(16)))];
  };

const unpack =
  (shift: 'ishr' | 'ushr', fromBits: string): WholeFunction =>
  (graph, [[word]]) => {
    const halves = [graph.op('shl', word, graph.bits(16)), word].map((half) => graph.op(shift, half, graph.bits(16)));
    return each(graph, fromBits, halves);
  };

/** The functions that mix components. `type` is that of the first argument. */
const WHOLE_FUNCTIONS: Partial<Record<string, WholeFunction>> = {
  dot: (graph, [a, b]) => [dot(graph, a, b)],
  length: (graph, [v]) => length(graph, v),
  distance: (graph, [a, b]) =>
    a.length === 1 ? each(graph, 'abs(x - y)', a, b) : length(graph, each(graph, 'x - y', a, b)),
  normalize: (graph, [v]) =>
    v.length === 1 ? each(graph, 'sign(x)', v) : each(graph, 'x * y', v, [graph.op('rsqrt', dot(graph, v, v))]),
  cross(graph, [a, b]) {
    const turn = (v: Values, by: number): Values => range(3).map((i) => v[(i + by) % 3]);
    return each(graph, 'x * y - z * w', turn(a, 1), turn(b, 2), turn(a, 2), turn(b, 1));
  },
  faceforward: (graph, [normal, incident, reference]) =>
    each(graph, 'select(y < 0, x, -x)', normal, [dot(graph, reference, incident)]),
  reflect: (graph, [incident, normal]) =>
    each(graph, 'x - 2 * (z * y)', incident, normal, [dot(graph, normal, incident)]),
  refract(graph, [incident, normal, [eta]]) {
    const cosine = dot(graph, normal, incident);
    const k = evaluate(graph, '1 - eta * (eta * (1 - cosine * cosine))', { eta, cosine });
    const bend = evaluate(graph, 'eta * cosine + sqrt(k)', { eta, cosine, k });
    return each(graph, 'select(y < 0, 0, x)', each(graph, 'z * x - w * y', incident, normal, [eta], [bend]), [k]);
  },
  outerProduct: (graph, [column, row]) => row.flatMap((weight) => each(graph, 'x * y', column, [weight])),
  transpose: (_, [matrix], { rows }) => transposed(matrix, rows),
  determinant: (graph, [matrix]) => [determinant(graph, matrix)],
  inverse: (graph, [matrix]) => inverse(graph, matrix),
  lessThan: comparison('<'),
  lessThanEqual: comparison('<='),
  greaterThan: comparison('>'),
  greaterThanEqual: comparison('>='),
  equal: comparison('=='),
  notEqual: comparison('!='),
  any: (graph, [v]) => [v.reduce((a, b) => graph.op('or', a, b))],
  all: (graph, [v]) => [v.reduce((a, b) => graph.op('and', a, b))],
  packSnorm2x16: pack('floatToInt(round(clamp(x, -1, 1) * 32767))'),
  packUnorm2x16: pack('floatToInt(round(clamp(x, 0, 1) * 65535))'),
  packHalf2x16: pack('floatToHalf(x)'),
  unpackSnorm2x16: unpack('ishr', 'clamp(intToFloat(x) / 32767, -1, 1)'),
  unpackUnorm2x16: unpack('ushr', 'intToFloat(x) / 65535'),
  unpackHalf2x16: unpack('ushr', 'halfToFloat(x)'),
};

/** The reference assigns the arguments of these to variables, since their formulas name them more than once. */
export const REREADS_ARGUMENTS: ReadonlySet<string> = new Set(
  'tan asin acos sinh cosh asinh acosh atanh isnan fwidth length normalize cross reflect refract outerProduct'.split(
    ' ',
  ),
);

/** Any built-in function but `modf` and the texture functions. */
export function numericFunction(
  graph: Graph,
  name: string,
  args: readonly Values[],
  types: readonly NumericType[],
): Values {
  const { base } = types[types.length - 1];
  if (name === 'mix' && base === 'float' && args[1].every((end) => end === graph.zero))
    return each(graph, 'x * (1 + -z)', ...args);
  return (
    WHOLE_FUNCTIONS[name]?.(graph, args, types[0]) ??
    componentWise(args, (scalars) => scalarFunction(graph, name, scalars, base))
  );
}
