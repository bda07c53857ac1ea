// The built-in functions by name, less those that need a texture or a neighbouring pixel. Those that section 8 of GLSL ES
// 3.00 defines by a formula inherit their error from it.
import type { Type } from '../../../rasterizer/compiler/glsl/index.ts';
import { add, columnsOf, divide, dot, matrixProduct, multiply, negate, rowsOf, subtract } from './arithmetic.ts';
import { BIT_CASTS, PACKING_FUNCTIONS } from './bits.ts';
import { FUNCTIONS, hermite } from './functions.ts';
import { atMost, both, COMPARISONS, either, less, not } from './integers.ts';
import {
  type Accuracy,
  type Lanes,
  lowered,
  map,
  ONE,
  type Operation,
  raised,
  set,
  type Value,
  ZERO,
} from './lanes.ts';

/** A scalar argument stands for each component. */
export const componentwise = (args: Value[], operate: (scalars: Lanes[]) => Lanes): Value =>
  Array.from({ length: Math.max(...args.map(({ length }) => length)) }, (_, at) =>
    operate(args.map((value) => value[value.length > 1 ? at : 0])),
  );

const selection: Operation = (result, isSet, whenSet, whenClear) => {
  const [first, second] = [isSet.high === 1 ? whenSet : whenClear, isSet.low === 1 ? whenSet : whenClear];
  set(result, Math.min(first.low, second.low), Math.max(first.high, second.high));
};

const select = (isSet: Lanes, whenSet: Lanes, whenClear: Lanes, accuracy: Accuracy): Lanes =>
  map(selection, accuracy, isSet, whenSet, whenClear, true);

const call = (name: string, accuracy: Accuracy, ...args: Lanes[]): Lanes =>
  map(FUNCTIONS[name + args.length]!, accuracy, args[0], args[1], args[2]);

const scaled = (vector: Value, factor: Lanes, accuracy: Accuracy): Value =>
  vector.map((lanes) => multiply(lanes, factor, accuracy));

const difference = (a: Value, b: Value, accuracy: Accuracy): Value =>
  a.map((lanes, at) => subtract(lanes, b[at], accuracy));

const lengthOf = (vector: Value, accuracy: Accuracy): Lanes => call('sqrt', accuracy, dot(vector, vector, accuracy));

/** x / sqrt(x * x + rest), which rises with x. Taking x twice as if it were two numbers would widen the range. */
const share: Operation = (result, x, rest, _, accuracy) => {
  const nearest = Math.max(x.low, -x.high, 0) ** 2 + rest.low;
  if (nearest < accuracy.least || Math.max(-x.low, x.high) ** 2 + rest.high > accuracy.largest)
    return set(result, NaN, NaN);
  const low = x.low / Math.sqrt(x.low * x.low + (x.low < 0 ? rest.low : rest.high));
  const high = x.high / Math.sqrt(x.high * x.high + (x.high < 0 ? rest.high : rest.low));
  set(result, lowered(low, 4, accuracy), raised(high, 4, accuracy));
};

function normalize(vector: Value, accuracy: Accuracy): Value {
  return vector.map((lanes, at) => {
    const others = vector.toSpliced(at, 1);
    return map(share, accuracy, lanes, others.length === 0 ? ZERO : dot(others, others, accuracy));
  });
}

function refract([incident, normal, [eta]]: Value[], accuracy: Accuracy): Value {
  const cosine = dot(normal, incident, accuracy);
  const sineSquared = subtract(ONE, multiply(cosine, cosine, accuracy), accuracy);
  const k = subtract(ONE, multiply(multiply(eta, eta, accuracy), sineSquared, accuracy), accuracy);
  const root = call('sqrt', accuracy, call('max', accuracy, k, ZERO));
  const along = scaled(normal, add(multiply(eta, cosine, accuracy), root, accuracy), accuracy);
  return difference(scaled(incident, eta, accuracy), along, accuracy).map((lanes) =>
    select(less(k, ZERO), ZERO, lanes, accuracy),
  );
}

function cofactor(columns: Value[], column: number, row: number, accuracy: Accuracy): Lanes {
  const minor = determinant(
    columns.toSpliced(column, 1).map((kept) => kept.toSpliced(row, 1)),
    accuracy,
  );
  return (column + row) % 2 === 0 ? minor : negate(minor);
}

function determinant(columns: Value[], accuracy: Accuracy): Lanes {
  if (columns.length === 1) return columns[0][0];
  const cofactors = columns[0].map((_, row) => cofactor(columns, 0, row, accuracy));
  return dot(columns[0], cofactors, accuracy);
}

const squareOf = (matrix: Value): Value[] => columnsOf(matrix, Math.sqrt(matrix.length));

function inverse([matrix]: Value[], accuracy: Accuracy): Value {
  const columns = squareOf(matrix);
  const divisor = determinant(columns, accuracy);
  return columns.flatMap((_, column) =>
    columns.map((_, row) => divide(cofactor(columns, row, column, accuracy), divisor, accuracy)),
  );
}

const ON_VECTORS: Record<string, ((args: Value[], accuracy: Accuracy, types: Type[]) => Value) | undefined> = {
  ...PACKING_FUNCTIONS,
  length: ([vector], accuracy) => [lengthOf(vector, accuracy)],
  distance: ([a, b], accuracy) => [lengthOf(difference(a, b, accuracy), accuracy)],
  dot: ([a, b], accuracy) => [dot(a, b, accuracy)],
  cross: ([a, b], accuracy) =>
    [1, 2, 0].map((i) => dot([a[i], negate(a[(i + 1) % 3])], [b[(i + 1) % 3], b[i]], accuracy)),
  normalize: ([vector], accuracy) => normalize(vector, accuracy),
  faceforward: ([normal, incident, reference], accuracy) =>
    normal.map((lanes) => select(less(dot(reference, incident, accuracy), ZERO), lanes, negate(lanes), accuracy)),
  reflect([incident, normal], accuracy) {
    const cosine = dot(normal, incident, accuracy);
    return difference(incident, scaled(normal, add(cosine, cosine, accuracy), accuracy), accuracy);
  },
  refract,
  outerProduct: ([column, row], accuracy) => matrixProduct(column, row, 1, accuracy),
  transpose: ([matrix], _, [type]) => rowsOf(matrix, type.kind === 'numeric' ? type.rows : 1).flat(),
  determinant: ([matrix], accuracy) => [determinant(squareOf(matrix), accuracy)],
  inverse,
  any: ([vector]) => [vector.reduce(either)],
  all: ([vector]) => [vector.reduce(both)],
};

const RELATIONS = {
  lessThan: '<',
  lessThanEqual: '<=',
  greaterThan: '>',
  greaterThanEqual: '>=',
  equal: '==',
  notEqual: '!=',
};

/** An implementation need not have NaNs, so only the absence of one is certain. */
const mayBe =
  (test: (low: number, high: number) => boolean) =>
  (args: Lanes[], accuracy: Accuracy): Lanes =>
    map((result, { low, high }) => set(result, 0, Number(test(low, high))), accuracy, args[0], ZERO, ZERO, true);

const ON_SCALARS: Record<string, ((args: Lanes[], accuracy: Accuracy) => Lanes) | undefined> = {
  ...BIT_CASTS,
  ...Object.fromEntries(
    Object.entries(RELATIONS).map(([name, operator]) => [name, ([a, b]: Lanes[]) => COMPARISONS[operator](a, b)]),
  ),
  not: ([a]) => not(a),
  tan: ([angle], accuracy) => divide(call('sin', accuracy, angle), call('cos', accuracy, angle), accuracy),
  step: ([edge, x]) => atMost(edge, x),
  // The specification leaves edges in falling order undefined, but every implementation follows the formula.
  smoothstep([from, to, x], accuracy) {
    const t = divide(subtract(x, from, accuracy), subtract(to, from, accuracy), accuracy);
    return call('min', accuracy, map(hermite, accuracy, call('clamp', accuracy, t, ZERO, ONE)), ONE);
  },
  matrixCompMult: ([a, b], accuracy) => multiply(a, b, accuracy),
  isnan: mayBe((low, high) => !(low <= high)),
  isinf: mayBe((low, high) => !Number.isFinite(high - low)),
};

export function callBuiltIn(name: string, args: Value[], types: Type[], accuracy: Accuracy): Value {
  const onVectors = ON_VECTORS[name];
  if (onVectors !== undefined) return onVectors(args, accuracy, types);
  if (name === 'mix' && /^b/.test(types[2].name)) {
    return componentwise(args, ([whenClear, whenSet, isSet]) => select(isSet, whenSet, whenClear, accuracy));
  }
  return componentwise(args, (scalars) => ON_SCALARS[name]?.(scalars, accuracy) ?? call(name, accuracy, ...scalars));
}
