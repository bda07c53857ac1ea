import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { buildRoutine, instantiate, Pointer } from '../../compiler/wasm/index.ts';
import { FORMATS } from '../../core/formats/formats.ts';
import { writeRootTable, writeSrgbTable } from '../../core/layouts/tables.ts';
import { Heap } from '../../device/memory/heap.ts';
import { colorToTexels } from '../output/color.ts';
import { decodeTexels } from './texel-formats.ts';

const heap = new Heap();
const { address } = heap.allocate(64, 'zeroed');

/** Generated code from one word to another, as a function of numbers. */
function compiled(build, Input, Output) {
  const module = buildRoutine('texels', (at) => Pointer.to(at).store(build(Pointer.to(at).loadSplat())));
  const routine = instantiate(module, heap.memory);
  const [input, output] = [Input, Output].map((View) => new View(heap.memory.buffer, address, 1));
  return (value) => ((input[0] = value), routine(address), output[0]);
}

const decoder = (name) => compiled((word) => decodeTexels(FORMATS[name], [word])[0], Uint32Array, Float32Array);
const encoder = (name, Input = Float32Array) =>
  compiled(
    (red) => colorToTexels(FORMATS[name], [red])[0].and(2 ** FORMATS[name].channels[0].bits - 1),
    Input,
    Uint32Array,
  );

/** Sections 2.1.2 and 2.1.3 of OpenGL ES 3.0. */
function smallFloat(bits, fractionBits) {
  const [exponent, fraction] = [(bits >> fractionBits) & 31, (bits % 2 ** fractionBits) / 2 ** fractionBits];
  const magnitude = exponent === 0 ? fraction / 2 ** 14 : (1 + fraction) * 2 ** (exponent - 15);
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? magnitude : fraction === 0 ? Infinity : NaN);
}

for (const [name, width, fractionBits] of [
  ['R16F', 16, 10],
  ['R11F_G11F_B10F', 11, 6],
]) {
  test(`every ${width}-bit float is read exactly, and written towards zero`, () => {
    const [decode, encode] = [decoder(name), encoder(name)];
    for (let bits = 0; bits < 2 ** width; bits++) {
      const value = smallFloat(bits, fractionBits);
      assert.ok(Object.is(decode(bits), value), `${bits}`);
      if (Number.isNaN(value)) continue;
      assert.is(encode(value), bits);
      const next = smallFloat(bits + 1, fractionBits);
      if (Number.isFinite(value)) assert.is(encode(0.01 * value + 0.99 * Math.max(Math.min(next, 1e30), -1e30)), bits);
    }
    assert.ok(Number.isNaN(decode(encode(NaN))));
  });
}

test('sRGB stays within a step of the true curve, and every byte survives a round trip', () => {
  writeSrgbTable(heap);
  writeRootTable(heap);
  const [decode, encode] = [decoder('SRGB8_ALPHA8'), encoder('SRGB8_ALPHA8')];
  const curve = (linear) => 255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
  for (let byte = 0; byte < 256; byte++) {
    assert.ok(Math.abs(curve(decode(byte)) - byte) < 0.5, `${byte}`);
    assert.is(encode(decode(byte)), byte);
  }
  const isNear = (root) => Math.abs(encode((root / 1e5) ** 2) - curve((root / 1e5) ** 2)) < 0.75;
  fc.assert(fc.property(fc.nat(1e5), isNear), { seed: 1, numRuns: 5000 });
  assert.equal([-1, NaN, 7].map(encode), [0, 0, 255]);
});

test('a shared exponent scales by 2^(e - 24)', () => {
  assert.equal([(24 << 27) | 300, 1, (31 << 27) | 511].map(decoder('RGB9_E5')), [300, 2 ** -24, 65408]);
});

test('integers are clamped to their channel', () => {
  assert.equal([-200, -3, 127, 128].map(encoder('R8I', Int32Array)), [0x80, 0xfd, 127, 127]);
  assert.equal([5, 1024, 2 ** 32 - 1].map(encoder('RGB10_A2UI', Uint32Array)), [5, 1023, 1023]);
});

test.run();
