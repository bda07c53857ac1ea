import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { FORMATS } from './formats.ts';
import { colorMaskBits, packClearColor, packColor, readTexel, writeTexel } from './texels.ts';

test('a colour is clamped and rounded half to even', () => {
  assert.equal([...packColor(FORMATS.RGBA8, [0.5, -1, 2, NaN])], [0x00ff0080]);
  // In float32 these products are exactly 0.5, 1.5, 2.5 and 254.5.
  assert.equal([...packColor(FORMATS.RGBA8, [0.5 / 255, 1.5 / 255, 2.5 / 255, 254.5 / 255])], [0xfe020200]);
});

test('padding is ones, and a short texel stays in its bytes', () => {
  assert.equal([...packColor(FORMATS.RGB8, [1, 0, 0.2, 0])], [0xff3300ff]);
  assert.equal([...packColor(FORMATS.RGB565, [0, 1, 0, 1])], [0x07e0]);
});

test('a colour mask selects the bits of its channels', () => {
  assert.equal([...colorMaskBits(FORMATS.RGBA8, 0b1001)], [0xff0000ff]);
  assert.equal([...colorMaskBits(FORMATS.RGB8, 0b1000)], [0]);
  assert.equal([...colorMaskBits(FORMATS.RGB8, 0b0111)], [0xffffffff]);
  assert.equal([...colorMaskBits(FORMATS.RGBA32F, 0b0110)], [0, 0xffffffff, 0xffffffff, 0]);
});

test('floats of every width have the bits of the specification', () => {
  const halves = [1, -2, 65504, 65520, 2 ** -24, 1 + 2 ** -11, 1 + 3 * 2 ** -11];
  const expected = [0x3c00, 0xc000, 0x7bff, 0x7c00, 1, 0x3c00, 0x3c02];
  assert.equal(
    halves.map((value) => packColor(FORMATS.R16F, [value])[0]),
    expected,
  );
  assert.equal([...packColor(FORMATS.R11F_G11F_B10F, [1e9, -1, 1])], [0x780007bf]);
  assert.equal([...packColor(FORMATS.RGB9_E5, [511.9, 2, 0])], [((25 << 27) | (1 << 9) | 256) >>> 0]);
});

test('what is written is read back, in every format', () => {
  const bytes = new Uint8Array(17);
  for (const format of Object.values(FORMATS).filter(({ channels }) => channels.length > 0)) {
    writeTexel(format, bytes, 1, [1, 0, 1, 0]);
    const expected = [1, 0, 1, 0].map((value, i) => (i < format.channels.length ? value : Number(i === 3)));
    assert.equal(readTexel(format, bytes, 1), expected, format.name);
  }
});

test('sRGB bytes follow the curve of the specification', () => {
  for (let byte = 11; byte < 256; byte++) {
    const [linear] = readTexel(FORMATS.SRGB8, Uint8Array.of(byte, 0, 0, 0), 0);
    assert.is(linear, Math.fround(((byte / 255 + 0.055) / 1.055) ** 2.4));
    assert.is(packColor(FORMATS.SRGB8, [linear, 0, 0])[0] & 0xff, byte);
  }
});

test('a partial clear cuts where a whole one rounds, and halves go towards zero', () => {
  // 0.09 is 2.79 steps of 5 bits, and the byte 23.
  assert.equal(
    [false, true].map((partial) => packClearColor(FORMATS.RGB565, [0.09, 0, 0], partial)[0]),
    [3, 23 >> 3],
  );
  assert.equal([...packClearColor(FORMATS.RG16F, [1.00097, -1e9], false)], [0xfbff3c00]);
});

test.run();
