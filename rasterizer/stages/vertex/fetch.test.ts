import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { buildRoutine, createMemory, instantiate, Int4, Pointer, transpose } from '../../compiler/wasm/index.ts';
import { GL } from '../../core/formats/enums.ts';
import { fetchAttribute, fetchKey, writeStream } from './fetch.ts';

const memory = createMemory(1);
const views = { i32: new Int32Array(memory.buffer) };
const [BUFFER, OUTPUT] = [1024, 256];
const { fround } = Math;

/** The attribute's value in each of four lanes. */
function fetch(data, options, vertices = [0, 1, 2, 3], instances = [0, 0, 0, 0]) {
  new Uint8Array(memory.buffer).fill(0xab).set(new Uint8Array(data.buffer), BUFFER);
  const stride = options.size * data.BYTES_PER_ELEMENT;
  const attribute = { buffer: { address: BUFFER }, offset: 0, divisor: 0, stride, ...options };
  writeStream(views, 0, attribute);
  const routine = buildRoutine('fetch', (stream) => {
    const ids = [Int4.of(...vertices), Int4.of(...instances)];
    const lanes = transpose(fetchAttribute(fetchKey(attribute), Pointer.toConstant(stream), ...ids));
    for (const [lane, value] of lanes.entries()) Pointer.to(stream.add(OUTPUT + 16 * lane)).store(value);
  });
  instantiate(routine, memory)(0);
  const Output = options.integer ? Int32Array : Float32Array;
  return [0, 1, 2, 3].map((lane) => [...new Output(memory.buffer, OUTPUT + 16 * lane, 4)]);
}

const padded = (components) => [...components, ...[0, 0, 0, 1].slice(components.length)];
const scaled = (value, largest) => fround(fround(value) * fround(1 / largest));

for (const [name, Data, normalize] of [
  ['BYTE', Int8Array, (value) => Math.max(scaled(value, 127), -1)],
  ['UNSIGNED_BYTE', Uint8Array, (value) => scaled(value, 255)],
  ['SHORT', Int16Array, (value) => Math.max(scaled(value, 32767), -1)],
  ['UNSIGNED_SHORT', Uint16Array, (value) => scaled(value, 65535)],
  ['INT', Int32Array, (value) => scaled(value, 2 ** 31 - 1)],
  ['UNSIGNED_INT', Uint32Array, (value) => scaled(value >>> 9, 2 ** 23 - 1)],
]) {
  test(`${name} in every size, as floats, normalized and as integers`, () => {
    const signBit = 2 ** (8 * Data.BYTES_PER_ELEMENT - 1);
    const extremes = [signBit, signBit - 1, -1];
    const data = Data.from({ length: 16 }, (_, i) => extremes[i] ?? Math.imul(i, 0x9e3779b1));
    const order = [3, 0, 2, 1];
    for (const size of [1, 2, 3, 4]) {
      const check = (mode, convert) => {
        const expected = order.map((id) => padded([...data.slice(id * size, (id + 1) * size)].map(convert)));
        assert.equal(fetch(data, { type: GL[name], size, ...mode }, order), expected);
      };
      check({}, fround);
      check({ normalized: true }, normalize);
      check({ integer: true }, (value) => value | 0);
    }
  });
}

test('floats with a stride and an offset', () => {
  const data = Float32Array.from({ length: 24 }, (_, i) => i + 0.5);
  const lanes = fetch(data, { type: GL.FLOAT, size: 3, stride: 20, offset: 8, normalized: true });
  assert.equal(lanes[0], [2.5, 3.5, 4.5, 1]);
  assert.equal(lanes[3], [17.5, 18.5, 19.5, 1]);
});

test('half floats', () => {
  const data = Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7bff, 0x7c00, 0x3555);
  const lanes = fetch(data, { type: GL.HALF_FLOAT, size: 3 }, [0, 1, 0, 0]);
  assert.equal(lanes[0], [1, -2.5, 2 ** -24, 1]);
  assert.equal(lanes[1], [65504, Infinity, 1365 / 4096, 1]);
});

test('2_10_10_10', () => {
  const data = Uint32Array.of(511 | (512 << 10) | (1023 << 20) | (2 << 30));
  const first = (type, normalized) => fetch(data, { type, size: 4, normalized }, [0, 0, 0, 0])[0];
  assert.equal(first(GL.UNSIGNED_INT_2_10_10_10_REV, false), [511, 512, 1023, 2]);
  assert.equal(first(GL.INT_2_10_10_10_REV, false), [511, -512, -1, -2]);
  assert.equal(first(GL.UNSIGNED_INT_2_10_10_10_REV, true), [scaled(511, 1023), scaled(512, 1023), 1, scaled(2, 3)]);
  assert.equal(first(GL.INT_2_10_10_10_REV, true), [1, -1, scaled(-1, 511), -1]);
});

test('a divisor divides each lane’s instance', () => {
  const data = Uint8Array.from({ length: 12 }, (_, i) => i);
  const read = (divisor) => fetch(data, { type: GL.BYTE, size: 1, divisor }, undefined, [2, 3, 11, 0]).map(([x]) => x);
  assert.equal(read(1), [2, 3, 11, 0]);
  assert.equal(read(3), [0, 1, 3, 0]);
  assert.equal(read(0xffffffff), [0, 0, 0, 0]);
});

test('a disabled array gives every lane the constant’s bits', () => {
  const options = { buffer: null, size: 2, integer: true, constant: Uint32Array.of(1, 0xffffffff, 3, 4) };
  assert.equal(fetch(new Uint8Array(0), options), Array(4).fill([1, -1, 3, 4]));
});

test.run();
