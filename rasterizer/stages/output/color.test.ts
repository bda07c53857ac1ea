import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { buildRoutine, createMemory, instantiate, Int4, Pointer, transpose } from '../../compiler/wasm/index.ts';
import { GL } from '../../core/formats/enums.ts';
import { FORMATS } from '../../core/formats/formats.ts';
import { pairsToFloats, splitTexels } from '../common/color-pairs.ts';
import { colorKey, writeBlendRecord, writeColor } from './color.ts';

const memory = createMemory(1);
const views = {
  u8: new Uint8Array(memory.buffer),
  i32: new Int32Array(memory.buffer),
  f32: new Float32Array(memory.buffer),
};
const [SOURCE, LOWER, UPPER] = [64, 256, 512];
const UNBLENDED = { blend: { enabled: false }, colorMask: 15, laterBuffers: null };

const loadFloats = (heap) => transpose([0, 16, 32, 48].map((offset) => heap.at(SOURCE + offset).loadVector()));

/** Draws four colours over sixteen bytes, and returns the new bytes. */
function write(format, state, colors, stored, mask = [-1, -1, -1, -1], load = loadFloats) {
  views.f32.set(colors, SOURCE / 4);
  views.u8.set(stored.slice(0, 8), LOWER);
  views.u8.set(stored.slice(8), UPPER);
  writeBlendRecord(views, 0, state);
  const routine = buildRoutine('color', (zero) => {
    const heap = Pointer.toConstant(zero);
    const rows = [LOWER, UPPER].map((row) => Pointer.to(zero).at(row));
    writeColor(colorKey(format, state), heap, ...rows, load(heap), Int4.of(...mask));
  });
  instantiate(routine, memory)(0);
  return [LOWER, UPPER].flatMap((row) => [...views.u8.slice(row, row + 8)]);
}

test('colours are clamped and rounded half to even, and a NaN gives 0', () => {
  const colors = [
    0.5,
    0.5 / 255,
    1.5 / 255,
    2.5 / 255,
    NaN,
    Infinity,
    -Infinity,
    -0,
    1e30,
    -1e30,
    1,
    0,
    0.2,
    0.4,
    0.6,
    0.8,
  ];
  const bytes = [128, 0, 2, 2, 0, 255, 0, 0, 255, 0, 255, 0, 51, 102, 153, 204];
  assert.equal(write(FORMATS.RGBA8, UNBLENDED, colors, Array(16).fill(7)), bytes);
});

test('a float target stores every NaN with the same bits', () => {
  const nans = () => [0, 1, 2, 3].map(() => Int4.of(-1, 0x7f800001, 0xffc00000, 0x7fffffff));
  const bytes = write(FORMATS.R32F, UNBLENDED, [], Array(16).fill(7), undefined, nans);
  assert.equal([...new Uint32Array(Uint8Array.from(bytes).buffer)], Array(4).fill(0x7fc00000));
});

test('a texel that is passed on keeps its bytes under every swizzle', () => {
  for (let swizzle = 0; swizzle < 256; swizzle++) {
    const picks = [0, 2, 4, 6].map((shift) => (swizzle >> shift) & 3);
    const texel = [swizzle, 255 - swizzle, swizzle ^ 0x55, 9];
    const load = () => {
      const floats = pairsToFloats(splitTexels(Int4.of(new Int32Array(Uint8Array.from(texel).buffer)[0])));
      return picks.map((pick) => floats[pick]);
    };
    const bytes = write(FORMATS.RGBA8, UNBLENDED, [], Array(16).fill(0), undefined, load);
    assert.equal(
      bytes.slice(12),
      picks.map((pick) => texel[pick]),
    );
  }
});

const FACTORS = ['ZERO', 'ONE', 'SRC_ALPHA_SATURATE'].concat(
  ['SRC', 'DST', 'CONSTANT'].flatMap((of) =>
    ['COLOR', 'ALPHA'].flatMap((part) => [`${of}_${part}`, `ONE_MINUS_${of}_${part}`]),
  ),
);
const EQUATIONS = {
  FUNC_ADD: (s, d) => Math.min(s + d, 255),
  FUNC_SUBTRACT: (s, d) => Math.max(s - d, 0),
  FUNC_REVERSE_SUBTRACT: (s, d) => Math.max(d - s, 0),
  MIN: Math.min,
  MAX: Math.max,
};

function factor(name, colors, channel) {
  if (name.startsWith('ONE_MINUS_')) return 255 - factor(name.slice(10), colors, channel);
  if (name === 'SRC_ALPHA_SATURATE') return channel === 3 ? 255 : Math.min(colors.SRC[3], 255 - colors.DST[3]);
  const [of, part] = name.split('_');
  return { ZERO: 0, ONE: 255 }[name] ?? colors[of][part === 'ALPHA' ? 3 : channel];
}

function blended([equation, source, destination], colors, channel) {
  const term = (color, name) =>
    equation.startsWith('FUNC')
      ? Math.round((color[channel] * factor(name, colors, channel) * 257) / 65536)
      : color[channel];
  return EQUATIONS[equation](term(colors.SRC, source), term(colors.DST, destination));
}

test('every equation, factor and mask agrees with plain arithmetic', () => {
  const bytes = (length) => fc.array(fc.nat(255), { minLength: length, maxLength: length });
  const anyFactor = fc.constantFrom(...FACTORS);
  const anyFunction = fc.tuple(fc.constantFrom(...Object.keys(EQUATIONS)), anyFactor, anyFactor);
  const anyMask = fc.oneof(fc.constant(15), fc.nat(15));
  const inputs = [fc.constantFrom(FORMATS.RGBA8, FORMATS.RGB8), anyFunction, anyFunction, anyMask, anyMask];
  const agrees = (format, rgb, alpha, colorMask, lanes, source, stored, constant) => {
    const [equationRgb, sourceRgb, destinationRgb] = rgb.map((name) => GL[name]);
    const [equationAlpha, sourceAlpha, destinationAlpha] = alpha.map((name) => GL[name]);
    const functions = { equationRgb, sourceRgb, destinationRgb, equationAlpha, sourceAlpha, destinationAlpha };
    const blend = { enabled: true, color: constant.map((byte) => byte / 255), ...functions };
    const mask = [0, 1, 2, 3].map((lane) => -((lanes >> lane) & 1));
    const actual = write(
      format,
      { blend, colorMask },
      source.map((byte) => byte / 255),
      stored,
      mask,
    );
    for (let at = 0; at < 16; at += 4) {
      const colors = { SRC: source.slice(at, at + 4), DST: stored.slice(at, at + 4), CONSTANT: constant };
      if (format === FORMATS.RGB8) colors.DST[3] = 255;
      for (const channel of format.channels.keys()) {
        const written = mask[at / 4] & colorMask & (1 << channel);
        const expected = written ? blended(channel < 3 ? rgb : alpha, colors, channel) : stored[at + channel];
        assert.is(actual[at + channel], expected);
      }
    }
  };
  fc.assert(fc.property(...inputs, bytes(16), bytes(16), bytes(4), agrees), { seed: 1, numRuns: 1000 });
});

test.run();
