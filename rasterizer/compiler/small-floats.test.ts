import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { floatToHalf, halfToFloat } from './small-floats.ts';
import { buildRoutine, createMemory, instantiate, Pointer } from './wasm/index.ts';

const memory = createMemory(1);
const [words, floats] = [new Int32Array(memory.buffer), new Float32Array(memory.buffer)];
const inPlace = (convert) =>
  instantiate(
    buildRoutine('half', (at) => Pointer.to(at).store(convert(Pointer.to(at).loadVector()))),
    memory,
  );
const [widen, narrow] = [inPlace(halfToFloat), inPlace((bits) => floatToHalf(bits.asFloat4()))];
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

test.run();
