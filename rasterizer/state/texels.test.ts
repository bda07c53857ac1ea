import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { FORMATS } from './formats.ts';
import { colorMaskBits, packColor } from './texels.ts';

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

test.run();
