// The limits on a shader's size, each at its value and just past it. compiler/glsl tests the front end's others.
import { throws } from 'node:assert/strict';
import { test } from 'uvu';
import { open, POSITION, use } from '../../fixtures/helpers.mjs';

const repeat = (count, piece) => Array.from({ length: count }, (_, i) => piece(i)).join('');
const main = (body) => `uniform sampler2D image; void main() { ${body} }`;

/** Each has a fragment shader of any size, the largest that fits, and what the log says of the next. */
const LIMITS = {
  'the length of a token': [(n) => main(`float ${'a'.repeat(n)};`), 1024, /longer than 1024 characters/],
  // A call and each statement in it count as half an operation, and the shader starts with two.
  operations: [
    (n) => `void f() { ${'0;'.repeat(999)} } ${main('f();'.repeat(n / 1000) + '0;'.repeat(n % 1000))}`,
    499_996,
    /more than 250000 operations/,
  ],
  // A statement and a call count as two levels each.
  'nesting once functions are inlined': [
    (n) =>
      `void f0() { ${'{'.repeat(n)}${'}'.repeat(n)} }` +
      repeat(249, (i) => `void f${i + 1}() { f${i}(); }`) +
      main('f249();'),
    (1100 - 4 * 250) / 2,
    /more than 1100 levels of nesting/,
  ],
  // A lookup counts as 100 instructions.
  instructions: [(n) => main('color = texture(image, color.xy);'.repeat(n)), 4000, /more than 400000 instructions/],
  'scalars in arrays': [
    (n) => main(`float a[262144], b[262079], c[${n}];`),
    524288 - 262144 - 262079,
    /more than 524288 scalars/,
  ],
  // A use of B counts as one token, and a use of A as 1,024.
  'macro expansion': [
    (n) =>
      `\n#define E\n#define B E\n#define A ${'E '.repeat(1024)}\n${'A '.repeat(n >> 10)}${'B '.repeat(n % 1024)}${main('')}`,
    2 ** 21,
    /macro expansion passes the limit of 2097152 tokens/,
  ],
  'nesting in a condition': [
    (n) => `\n#if ${'~'.repeat(n)}1\n#endif\n${main('')}`,
    256,
    /deeper than the limit of 256/,
  ],
};

for (const [name, [shaderOf, largest, message]] of Object.entries(LIMITS)) {
  test(`the limit on ${name}`, () => {
    const gl = open();
    use(gl, POSITION, shaderOf(largest));
    throws(() => use(gl, POSITION, shaderOf(largest + 1)), message);
  });
}

test.run();
