import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { encodeSmallFloat } from '../core/numbers/small-floats.ts';
import { halfToFloat, toSmallFloat } from './small-floats.ts';
import { buildRoutine, createMemory, instantiate, Pointer } from './wasm/index.ts';

const memory = createMemory(1);
const [words, floats] = [new Int32Array(memory.buffer), new Float32Array(memory.buffer)];
const inPlace = (convert) =>
  instantiate(
    buildRoutine('half', (at) => Pointer.to(at).store(convert(Pointer.to(at).loadVector()))),
    memory,
  );
const [widen, narrow] = [inPlace(halfToFloat), inPlace((bits) => toSmallFloat(bits.asFloat4(), 16, 'nearest'))];
const toFloat = (bits) => ((words[0] = bits), widen(0), floats[0]);
const toHalf = (value) => ((floats[0] = value), narrow(0), words[0]);

/** By IEEE 754's definition. The pattern of infinity gives the next step past the largest half. */
const valueOf = (bits) => (bits < 1024 ? bits * 2 ** -24 : (1024 + (bits & 1023)) * 2 ** ((bits >> 10) - 25));

test('every finite half converts both ways, and halfway goes to even', () => {
  for (let bits = 0; bits < 0x7c00; bits++) {
    const [value, middle] = [valueOf(bits), (valueOf(bits) + valueOf(bits + 1)) / 2];
    const actual = [
      toFloat(bits),
      toFloat(bits | 0x8000),
      toHalf(-value),
      toHalf(middle * 0.999999),
      toHalf(middle),
      toHalf(middle * 1.000001),
    ];
    assert.is(actual.join(), [value, -value, bits | 0x8000, bits, bits + (bits & 1), bits + 1].join());
  }
});

test('infinities and NaNs stay what they are', () => {
  assert.equal([toFloat(0x7c00), toFloat(0xfc00), String(toFloat(0x7c01))], [Infinity, -Infinity, 'NaN']);
  assert.equal([toHalf(1e30), toHalf(-Infinity), toHalf(NaN)], [0x7c00, 0xfc00, 0x7e00]);
});

test('rounding toward zero gives the half below, and infinity only for infinity', () => {
  const cut = (value) => encodeSmallFloat(value, 16, 'toward-zero');
  for (let bits = 0; bits < 0x7c00; bits++) {
    assert.is([cut(valueOf(bits)), cut(valueOf(bits + 1) * -0.999999)].join(), [bits, bits | 0x8000].join());
  }
  assert.equal([1e30, Infinity, NaN].map(cut), [0x7bff, 0x7c00, 0x7e00]);
});

test('the SIMD encoder and the scalar one agree, at every width and in both roundings', () => {
  for (const width of [16, 11, 10]) {
    for (const rounding of ['nearest', 'toward-zero']) {
      const encode = inPlace((bits) => toSmallFloat(bits.asFloat4(), width, rounding));
      // Each sign and exponent, with fractions that are ties at each width, and their neighbours.
      for (let top = 0; top < 512; top++) {
        for (const fraction of [0, 0x1000, 0x3000, 0x10000, 0x30000, 0x20000, 0x60000, 0x400000, 0x7ff000]) {
          for (const step of [-1, 0, 1]) {
            words[0] = (top << 23) + fraction + step;
            const value = floats[0];
            encode(0);
            assert.is(words[0], encodeSmallFloat(value, width, rounding), `${value} as ${width} bits, ${rounding}`);
          }
        }
      }
    }
  }
});

test.run();
