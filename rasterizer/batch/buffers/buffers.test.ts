import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../index.ts';
import { spyOn } from '../fixtures/spy.mjs';
import { IndexBuffer, memoryInUse, RESTART, VertexBuffer, VertexFormat } from '../index.ts';

const FORMAT = new VertexFormat({
  position: { type: 'f32', size: 2 },
  color: { type: 'u8', size: 3, fetch: 'normalized' },
});

function open() {
  const gl = createContext(4, 4, { createWebGL2Context: true });
  return { gl, calls: spyOn(gl) };
}

function growthSince(before) {
  const { host, device } = memoryInUse();
  return [host - before.host, device - before.device];
}

test('attributes and columns start on multiples of four bytes', () => {
  const { attributes, stride } = new VertexFormat({
    a: { type: 'u8' },
    b: { type: 'i16', size: 3 },
    c: { type: 'i10_10_10_2' },
    d: { type: 'u16', size: 3, columns: 3 },
    e: { type: 'f32', size: 3 },
  });
  assert.equal(
    attributes.map(({ offset }) => offset),
    [0, 4, 12, 16, 40],
  );
  assert.is(stride, 52);
});

test('a format that WebGL cannot fetch is refused, with the attribute named', () => {
  for (const definition of [
    { type: 'f64' },
    { type: 'f32', size: 5 },
    { type: 'f32', fetch: 'integer' },
    { type: 'f32', fetch: 'normalized' },
    { type: 'u10_10_10_2', size: 3 },
    { type: 'u10_10_10_2', fetch: 'integer' },
    { type: 'u8', size: 2, columns: 2, fetch: 'integer' },
    { type: 'f32', size: 1, columns: 2 },
  ]) {
    assert.throws(() => new VertexFormat({ odd: definition }), /attribute "odd"/);
  }
  const matrix = { type: 'f32', size: 4, columns: 4 };
  assert.throws(() => new VertexFormat({ a: matrix, b: matrix, c: matrix, d: matrix }), /"d" brings the stride to 256/);
  assert.throws(() => new VertexFormat({}), /at least one/);
});

test('values are stored as the specification encodes them', () => {
  const word = (definition, value) =>
    new Uint32Array(VertexBuffer.from(new VertexFormat({ a: definition }), { a: value }).readBytes().buffer)[0];
  assert.is(word({ type: 'u8', size: 4, fetch: 'normalized' }, [0, 0.2, 0.5, 1]), 0xff803300);
  assert.is(word({ type: 'u8', size: 4, fetch: 'normalized' }, Uint8Array.of(1, 2, 3, 255)), 0xff030201);
  assert.is(word({ type: 'i16', size: 2, fetch: 'normalized' }, [-1, 1]), 0x7fff8001);
  assert.is(word({ type: 'i10_10_10_2' }, [-512, 511, -1, -2]), 0b10_1111111111_0111111111_1000000000);
  assert.is(
    word({ type: 'u10_10_10_2', fetch: 'normalized' }, [1, 0, 1 / 1023, 2 / 3]),
    0b10_0000000001_0000000000_1111111111,
  );
  assert.is(word({ type: 'u32', fetch: 'normalized' }, [1]), 0xffffffff);
  assert.is(word({ type: 'f32' }, [1]), 0x3f800000);
});

test('each integer type reads back its extremes, and refuses the next number', () => {
  const extremes = {
    i8: [-128, 127],
    u8: [0, 255],
    i16: [-32768, 32767],
    u16: [0, 65535],
    i32: [-(2 ** 31), 2 ** 31 - 1],
    u32: [0, 2 ** 32 - 1],
  };
  for (const [type, [low, high]] of Object.entries(extremes)) {
    const buffer = VertexBuffer.from(new VertexFormat({ a: { type } }), { a: [low, high] });
    for (const beyond of [low - 1, high + 1, 0.5, NaN])
      assert.throws(() => buffer.write('a', [1, beyond]), /"a".*number 1/);
    assert.equal([...buffer.read('a')], [low, high]);
  }
});

test('a bad write names its attribute or buffer, and changes nothing', () => {
  const { gl, calls } = open();
  const buffer = VertexBuffer.from(FORMAT, { position: [1, 2, 3, 4], color: [1, 0, 0, 0, 1, 0] }, { name: 'leaf' });
  const before = buffer.readBytes();
  buffer.use(gl);
  for (const [misuse, message] of [
    [() => buffer.write('position', [9, 9, 9, 9], 1), /"position" to vertex buffer "leaf".*out of range/],
    [() => buffer.write('position', [9, 9], -1), /"leaf".*out of range/],
    [() => buffer.write('position', [9, 9, 9]), /"position" of vertex buffer "leaf" has 2 components/],
    [() => buffer.write('position', [[9], [9, 9, 9]]), /vector 0 has 1/],
    [() => buffer.write('color', [0, 0, 255]), /"color".*from 0 to 1/],
    [() => buffer.write('colour', [0, 0, 1]), /"colour".*"position", "color"/],
    [() => buffer.update(new Uint8Array(13)), /"leaf" with 13 bytes/],
    [() => buffer.update(new Uint8Array(24), 1), /"leaf".*out of range/],
    [() => buffer.read('color', 1, 2), /"leaf".*out of range/],
    [() => buffer.resize(2 ** 40), /length of vertex buffer "leaf"/],
    [() => (buffer.length = 3), /length of vertex buffer "leaf"/],
    [() => VertexBuffer.from(FORMAT, { position: [1, 2], color: [] }), /"color".*0 values/],
  ]) {
    assert.throws(misuse, message);
  }
  buffer.use(gl);
  assert.equal(buffer.readBytes(), before);
  assert.equal(calls.uploads, [['bufferData', 0, 24]]);
});

test('only dirty ranges are uploaded, and a stream is uploaded whole', () => {
  const uploadsOf = (usage) => {
    const { gl, calls } = open();
    const buffer = new VertexBuffer(FORMAT, { usage, length: 10 });
    assert.equal(calls.all, []);
    buffer.use(gl);
    buffer.use(gl);
    for (const vertex of [7, 2, 3, 2]) buffer.write('position', [1, 1], vertex);
    buffer.use(gl);
    return calls.uploads.slice(1);
  };
  assert.equal(uploadsOf('dynamic'), [
    ['bufferSubData', 24, 24],
    ['bufferSubData', 84, 12],
  ]);
  assert.equal(uploadsOf('stream'), [['bufferData', 0, 120]]);
});

test('after any writes, resizes and uploads, the GL buffer holds what a plain array would', () => {
  const { gl } = open();
  const format = new VertexFormat({ a: { type: 'u32', fetch: 'integer' } });
  const step = fc.tuple(
    fc.constantFrom('write', 'write', 'resize', 'allocate', 'use'),
    fc.nat(12),
    fc.array(fc.nat(), { maxLength: 4 }),
  );
  const property = fc.property(fc.array(step), (steps) => {
    const buffer = new VertexBuffer(format, { length: 12 });
    let model = new Uint32Array(12);
    for (const [action, at, values] of steps) {
      if (action === 'use') buffer.use(gl);
      else if (action !== 'write') {
        buffer[action](at);
        model = Uint32Array.from({ length: at }, (_, index) => (action === 'resize' ? (model[index] ?? 0) : 0));
      } else if (at + values.length <= model.length) {
        buffer.write('a', values, at);
        model.set(values, at);
      }
    }
    const actual = new Uint32Array(model.length);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer.use(gl));
    gl.getBufferSubData(gl.ARRAY_BUFFER, 0, actual);
    assert.equal(actual, model);
  });
  fc.assert(property, { seed: 1 });
});

test('memory is counted until the last release, after which any use is an error', () => {
  const { gl } = open();
  const before = memoryInUse();
  const buffer = new VertexBuffer(FORMAT, { length: 10, name: 'leaf' }).retain();
  assert.equal(growthSince(before), [120, 0]);
  const handle = buffer.resize(20).use(gl);
  const deviceOnly = buffer.duplicate({ usage: 'device-only' });
  buffer.release();
  assert.equal(growthSince(before), [240, 480]);
  buffer.release();
  deviceOnly.release();
  assert.equal(growthSince(before), [0, 0]);
  assert.not(gl.isBuffer(handle));
  for (const use of [() => buffer.use(gl), () => buffer.read('color'), () => buffer.retain(), () => buffer.release()]) {
    assert.throws(use, /vertex buffer "leaf": it has been released/);
  }
});

test('a wrapped buffer is read and updated in place, and never counted, resized or freed', () => {
  const { gl } = open();
  const handle = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, handle);
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(1, 2, 0, 3, 4, 0, 9), gl.STATIC_DRAW);
  const before = memoryInUse();
  const wrapped = VertexBuffer.wrap(gl, handle, FORMAT, { name: 'theirs' }).update(Float32Array.of(5, 6, 0), 1);
  assert.equal([...wrapped.read('position')], [1, 2, 5, 6]);
  assert.equal(growthSince(before), [0, 0]);
  assert.throws(() => wrapped.resize(4), /"theirs".*belongs to another/);
  assert.throws(() => wrapped.write('position', [0, 0]), /"theirs".*device-only/);
  assert.throws(() => wrapped.use(open().gl), /"theirs" in this context/);
  wrapped.release();
  assert.ok(gl.isBuffer(handle));
  const indices = gl.createBuffer();
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
  assert.throws(() => VertexBuffer.wrap(gl, indices, FORMAT), /not a GL buffer of vertices/);
});

test('a data texture is uploaded once, leaves unpacking as it was, and goes with its buffer', () => {
  const { gl, calls } = open();
  const before = memoryInUse();
  const buffer = VertexBuffer.from(FORMAT, { position: [1, 2, 3, 4] });
  gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 3);
  const texture = buffer.bindAsTexture(gl, 'position', 1);
  buffer.bindAsTexture(gl, 'position', 1);
  assert.equal(calls.uploads, [['texImage2D', 0, 32]]);
  assert.equal([...calls.all[0].args[8]], [1, 2, 0, 1, 3, 4, 0, 1]);
  assert.equal(
    [gl.getError(), gl.getParameter(gl.UNPACK_SKIP_ROWS), gl.getParameter(gl.ACTIVE_TEXTURE)],
    [0, 3, gl.TEXTURE0],
  );
  assert.equal(growthSince(before), [24, 32]);
  buffer.release();
  assert.not(gl.isTexture(texture));
  assert.equal(growthSince(before), [0, 0]);
});

test('indices take the smallest type in which none meets the restart value', () => {
  const types = [254, 255, 65534, 65535].map((highest) => new IndexBuffer([3, RESTART, highest]).type);
  assert.equal(types, ['u8', 'u16', 'u16', 'u32']);
  assert.equal(new IndexBuffer([3, RESTART, 255]).read(), Uint16Array.of(3, 0xffff, 255));
  const narrowed = new IndexBuffer(Uint16Array.of(9, 0xffff, 4));
  assert.equal([narrowed.read(), narrowed.range], [Uint8Array.of(9, 0xff, 4), [4, 9]]);
  assert.equal(narrowed.write([2, 1], 1).range, [1, 9]);
  assert.is(new IndexBuffer([RESTART]).range, undefined);
});

test('bad indices are refused', () => {
  for (const index of [-1, 1.5, NaN, 2 ** 32])
    assert.throws(() => new IndexBuffer([0, index], { name: 'i' }), /Index 1 of index buffer "i"/);
  const indices = new IndexBuffer([0, 1, 2]);
  assert.throws(() => indices.write([7, 255]), /index buffer "indices" is 255/);
  assert.throws(() => indices.write([7, 7], 2), /out of range/);
  assert.equal([...indices.read()], [0, 1, 2]);
});

test.run();
