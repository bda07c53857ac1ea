// The built-in functions that look at the bits of a float, or pack two into a word (GLSL ES 3.00, sections 8.3 and 8.4).
import { clamp } from '../tolerances.ts';
import { integerOperation, isKnown } from './integers.ts';
import { HIGHP, inAllLanes, type Lanes, lowered, map, type Operation, raised, set, type Value, ZERO } from './lanes.ts';

const FLOAT = new Float32Array(1);
const [INT, UINT] = [new Int32Array(FLOAT.buffer), new Uint32Array(FLOAT.buffer)];

const apply = (operation: Operation, lanes: Lanes, total = false): Lanes =>
  map(operation, HIGHP, lanes, ZERO, ZERO, total);

/** Floats of one sign are in the order of their bits. A zero may have either sign. */
const bitsOf =
  (view: Int32Array | Uint32Array) =>
  ([lanes]: Value): Lanes =>
    apply(
      (result, { low, high }) => {
        if (!(low > 0 || high < 0))
          return view === INT ? set(result, -(2 ** 31), 2 ** 31 - 1) : set(result, 0, 2 ** 32 - 1);
        const ends = [low, high].map((end) => ((FLOAT[0] = end), view[0]));
        set(result, Math.min(...ends), Math.max(...ends));
      },
      lanes,
      true,
    );

const fromBits = ([lanes]: Value): Lanes =>
  apply((result, { low, high }) => {
    const ends = [low, high].map((end) => ((UINT[0] = end), FLOAT[0]));
    if (high - low >= 2 ** 23 || (low | 0) < 0 !== (high | 0) < 0) return set(result, NaN, NaN);
    set(result, lowered(Math.min(...ends), 0, HIGHP), raised(Math.max(...ends), 0, HIGHP));
  }, lanes);

/** For each component by itself. */
export const BIT_CASTS: Record<string, ((args: Value) => Lanes) | undefined> = {
  floatBitsToInt: bitsOf(INT),
  floatBitsToUint: bitsOf(UINT),
  intBitsToFloat: fromBits,
  uintBitsToFloat: fromBits,
};

export function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size =
    exponent === 31 ? (fraction === 0 ? Infinity : NaN) : (fraction + (exponent > 0 ? 1024 : 0)) * HALF_STEPS[exponent];
  return bits & 0x8000 ? -size : size;
}

const HALF_STEPS = Array.from({ length: 32 }, (_, exponent) => 2 ** (Math.max(exponent, 1) - 25));

/** The place of a size among the half floats, which is a whole number if it is one of them. */
function placeAmongHalves(size: number): number {
  const exponent = clamp(Math.floor(Math.log2(size)), [-14, 16]);
  return Math.min(0x7c00, (exponent + 14) * 1024 + size / 2 ** (exponent - 10));
}

const normalized =
  (least: number, steps: number): Operation =>
  (result, a) => {
    const [low, high] = [a.low, a.high].map((end) => clamp(end, [least, 1]) * steps);
    const [first, last] = [-Math.round(-lowered(low, 1, HIGHP)), Math.round(raised(high, 1, HIGHP))];
    return first < 0 && last >= 0 ? set(result, 0, 0xffff) : set(result, first & 0xffff, last & 0xffff);
  };

const fraction =
  (valueOf: (bits: number) => number): Operation =>
  (result, { low, high }) => {
    const [first, last] = [valueOf(low), valueOf(high)];
    return first <= last && high - low < 0x8000
      ? set(result, lowered(first, 2, HIGHP), raised(last, 2, HIGHP))
      : set(result, -1, 1);
  };

/** How a float becomes 16 bits, and comes back. */
const PACKINGS: Record<string, [pack: Operation, unpack: Operation]> = {
  Unorm: [normalized(0, 65535), fraction((bits) => bits / 65535)],
  Snorm: [normalized(-1, 32767), fraction((bits) => Math.max(-1, ((bits << 16) >> 16) / 32767))],
  Half: [
    (result, { low, high }) => {
      if (low <= 0 && high >= 0) return set(result, 0, 0xffff);
      const [sign, ends] = [high < 0 ? 0x8000 : 0, [low, high].map((end) => placeAmongHalves(Math.abs(end)))];
      const least = Math.floor(Math.min(...ends));
      set(result, sign + (least < 1024 ? 0 : least), sign + Math.ceil(Math.max(...ends)));
    },
    (result, bits) => {
      if (!isKnown(bits) && bits.low >> 15 !== bits.high >> 15) return set(result, NaN, NaN);
      const ends = [bits.low, bits.high].map(fromHalf).flatMap((end) => (Math.abs(end) < 2 ** -14 ? [end, 0] : [end]));
      set(result, Math.min(...ends), Math.max(...ends));
    },
  ],
};

const [SIXTEEN, LOW_HALF] = [16, 0xffff].map((value) => inAllLanes(value));

export const PACKING_FUNCTIONS: Record<string, (args: Value[]) => Value> = Object.fromEntries(
  Object.entries(PACKINGS).flatMap(([name, [pack, unpack]]): [string, (args: Value[]) => Value][] => [
    [
      `pack${name}2x16`,
      ([pair]) => {
        const [low, high] = pair.map((lanes) => apply(pack, lanes));
        return [integerOperation('+', 'uint', low, integerOperation('<<', 'uint', high, SIXTEEN))];
      },
    ],
    [
      `unpack${name}2x16`,
      ([[word]]) =>
        [integerOperation('&', 'uint', word, LOW_HALF), integerOperation('>>', 'uint', word, SIXTEEN)].map((lanes) =>
          apply(unpack, lanes),
        ),
    ],
  ]),
);
