// Mesa rewrites float arithmetic by the laws of real numbers, which changes the last bits. These are its rules that
// ordinary shaders meet. Operations are visited from last to first, and the first rule that fits one applies.
//
// K and L match constants, x and y anything else, and other letters anything. `once(e)` matches an e that has one use.
// Sums and products match in either order.

export interface RuleGroup {
  readonly reason: string;
  /** Whether it also applies to what feeds an invariant output. */
  readonly exact?: true;
  readonly rules: readonly (readonly [pattern: string, replacement: string])[];
}

export const RULES: readonly RuleGroup[] = [
  {
    reason: 'Two signs cancel, and zero and one change nothing.',
    exact: true,
    rules: [
      ['--a', 'a'],
      ['abs(-a)', 'abs(a)'],
      ['abs(nonNegative(a))', 'a'],
      ['a + 0', 'a'],
      ['a * 1', 'a'],
      ['a * -1', '-a'],
    ],
  },
  {
    reason: 'A common factor saves a multiplication.',
    rules: [['a * b + a * c', 'a * (b + c)']],
  },
  {
    reason: 'Infinities and NaNs are assumed not to occur.',
    rules: [
      ['-a + a', '0'],
      ['-a + (a + b)', 'b'],
      ['a + (-a + b)', 'b'],
      ['a * 0', '0'],
      ['0 / a', '0'],
      ['sign(a) * (a * a)', 'abs(a) * a'],
      ['sign(a) * a * a', 'abs(a) * a'],
      ['select(b < a, b, a)', 'min(a, b)'],
      ['select(a < b, b, a)', 'max(a, b)'],
      ['select(a >= b, b, a)', 'min(a, b)'],
      ['select(b >= a, b, a)', 'max(a, b)'],
      ['select(a < 0, -a, a)', 'abs(a)'],
      ['a < a', '0'],
      ['min(a, a)', 'a'],
      ['max(a, a)', 'a'],
    ],
  },
  {
    reason: 'A mix is simpler when its ends are related or its weight is 0 or 1.',
    rules: [
      ['mix(a, b, 0)', 'a'],
      ['mix(a, b, 1)', 'b'],
      ['mix(a, a, t)', 'a'],
      ['mix(0, a, t)', 'a * t'],
      ['mix(a, once(a + b), t)', 'b * t + a'],
      ['mix(a, b, boolToFloat(c))', 'select(c, b, a)'],
      ['mix(a, a + b, t)', 'b * t + a'],
      ['mix(once(a + b), once(a + c), t)', 'mix(b, c, t) + a'],
      ['mix(a, once(a * b), t)', 'mix(1, b, t) * a'],
      ['a * (1 + -boolToFloat(c)) + b * boolToFloat(c)', 'select(c, b, a)'],
      ['a + boolToFloat(c) * (b + -a)', 'select(c, b, a)'],
      ['mix(once(a * b), once(a * c), t)', 'mix(b, c, t) * a'],
      ['mix(a, 0, t)', '-a * t + a'],
    ],
  },
  {
    reason: 'A comparison takes over a constant or a term from a sum.',
    rules: [
      ['a + b < a', 'b < 0'],
      ['a + b >= a', 'b >= 0'],
      ['a + b == a', 'b == 0'],
      ['a + b != a', 'b != 0'],
      ['once(a + K) < L', 'a < L + -K'],
      ['once(-once(a + K)) < L', '-(L + K) < a'],
      ['once(a + K) >= L', 'a >= L + -K'],
      ['once(-once(a + K)) >= L', '-(L + K) >= a'],
      ['once(a + K) == L', 'a == L + -K'],
      ['once(-once(a + K)) == L', '-(L + K) == a'],
      ['once(a + K) != L', 'a != L + -K'],
      ['once(-once(a + K)) != L', '-(L + K) != a'],
    ],
  },
  {
    reason: 'A conversion and its reverse cancel, as if every value were in range.',
    rules: [
      ['intToFloat(floatToInt(a))', 'trunc(a)'],
      ['floatToInt(intToFloat(a))', 'a'],
      ['floatToInt(uintToFloat(a))', 'a'],
      ['floatToUint(intToFloat(a))', 'a'],
      ['floatToUint(uintToFloat(a))', 'a'],
      ['a + -fract(a)', 'floor(a)'],
    ],
  },
  {
    reason: 'The laws of powers and logarithms hold, as if both were exact.',
    rules: [
      ['exp2(log2(a))', 'a'],
      ['log2(exp2(a))', 'a'],
      ['exp2(log2(a) * b)', 'pow(a, b)'],
      ['exp2(log2(a) * b + log2(c) * d)', 'pow(a, b) * pow(c, d)'],
      ['pow(a, 0)', 'boolToFloat(0 < abs(a))'],
      ['pow(a, 1)', 'a'],
      ['pow(a, 2)', 'a * a'],
      ['pow(a, 4)', '(a * a) * (a * a)'],
      ['pow(2, a)', 'exp2(a)'],
      ['sqrt(exp2(a))', 'exp2(0.5 * a)'],
      ['rcp(exp2(a))', 'exp2(-a)'],
      ['rsqrt(exp2(a))', 'exp2(-0.5 * a)'],
      ['log2(sqrt(a))', '0.5 * log2(a)'],
      ['log2(rcp(a))', '-log2(a)'],
      ['log2(rsqrt(a))', '-0.5 * log2(a)'],
      ['log2(pow(a, b))', 'b * log2(a)'],
      ['once(exp2(a)) * once(exp2(b))', 'exp2(a + b)'],
      ['sqrt(a) * sqrt(a)', 'abs(a)'],
      ['1 / a', 'rcp(a)'],
      ['a / 1', 'a'],
      ['rcp(rcp(a))', 'a'],
      ['rcp(sqrt(a))', 'rsqrt(a)'],
      ['rcp(rsqrt(a))', 'sqrt(a)'],
    ],
  },
  {
    reason: 'These are taken apart, so that the other rules see their pieces.',
    exact: true,
    rules: [
      ['a - b', 'a + -b'],
      ['mulAdd(a, b, c)', 'a * b + c'],
      ['mod(a, b)', 'a - b * floor(a / b)'],
      ['-a * b', '-(a * b)'],
    ],
  },
  {
    reason: 'A constant moves inwards, to meet other constants and fold with them.',
    rules: [
      ['once(once(x * y) * K)', 'x * K * y'],
      ['once(once(x + product(b)) + K)', 'x + K + b'],
      ['once(once(x + y) + K)', 'x + K + y'],
      ['K * (x * L)', 'K * L * x'],
      ['K + (x + L)', 'K + L + x'],
      ['K + -(x + L)', 'K + -L + -x'],
    ],
  },
  {
    reason: 'Products are kept apart in a sum, as if each could fuse with an addition.',
    rules: [['once(product(a) + product(b)) + nonProduct(c)', 'a + c + b']],
  },
  {
    reason: 'A choice of constants takes over the next operation.',
    rules: [
      ['once(select(c, -1, 1)) * a', 'select(c, -a, a)'],
      ['once(select(c, 1, -1)) * a', 'select(c, a, -a)'],
      ['once(select(c, K, a)) + L', 'select(c, K + L, a + L)'],
      ['once(select(c, K, a)) * L', 'select(c, K * L, a * L)'],
    ],
  },
];

/** Applied after the others have finished. */
export const LATE_RULES: readonly RuleGroup[] = [
  {
    reason: 'A mix from 1 that was written out by hand takes the form of the built-in one.',
    rules: [['1 + once(t * (a + -1))', '1 + -t + a * t']],
  },
  {
    reason: 'One subtraction is quicker than a negation and an addition, and rounds alike.',
    exact: true,
    rules: [['a + -b', 'a - b']],
  },
];
