// PNG files as other programs save them, put together here from the specification's parts.
import { crc32, deflateSync } from 'node:zlib';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decodePng } from './png.ts';

const word = (value) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

function chunk(type, data = []) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  return Buffer.concat([Buffer.from(word(data.length)), body, Buffer.from(word(crc32(body)))]);
}

/** `rows` has the byte for the filter at the start of each. */
function png({ size = [2, 1], depth = 8, colorType, interlace = 0 }, rows, ...chunks) {
  const data = deflateSync(Buffer.from(rows));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', [...size.flatMap(word), depth, colorType, 0, 0, interlace]),
    ...chunks,
    ...[data.subarray(0, 3), [], data.subarray(3)].map((part) => chunk('IDAT', part)),
    chunk('IEND'),
  ]);
}

const read = (file) => [...decodePng(file, 'a.png').data];
const wide = (...levels) => levels.flatMap((level) => [level, level]);

test('every way to save a transparent grey and an opaque one reads the same', () => {
  const rgba = [85, 85, 85, 0, 170, 170, 170, 255];
  const rgb = [85, 85, 85, 170, 170, 170];
  const extras = [chunk('gAMA', word(100000)), chunk('tEXt', Buffer.from('Software\0x'))];
  for (const [kind, file] of Object.entries({
    palette: png({ colorType: 3, depth: 1 }, [0, 0b01000000], chunk('PLTE', rgb), chunk('tRNS', [0])),
    'grey with alpha': png({ colorType: 4 }, [0, 85, 0, 170, 255]),
    'two-bit grey with a key': png({ colorType: 0, depth: 2 }, [0, 0b01100000], chunk('tRNS', [0, 1])),
    'RGB with a key': png({ colorType: 2 }, [0, ...rgb], chunk('tRNS', [0, 85, 0, 85, 0, 85])),
    '16 bits with a key': png({ colorType: 2, depth: 16 }, [0, ...wide(...rgb)], chunk('tRNS', wide(85, 85, 85))),
    interlaced: png({ colorType: 6, interlace: 1 }, [0, ...rgba.slice(0, 4), 0, ...rgba.slice(4)]),
    'extra chunks': png({ colorType: 6 }, [0, ...rgba], ...extras),
    'bytes after the end': Buffer.concat([png({ colorType: 6 }, [0, ...rgba]), Buffer.from('\n')]),
  })) {
    assert.equal(read(file), rgba, kind);
  }
});

test('grey and palette files read the same at every depth and size, interlaced or not', () => {
  // The pass of each pixel in a block of 8x8, as "Interlace methods" draws it.
  const passes = ['16462646', '77777777', '56565656', '77777777', '36463646', '77777777', '56565656', '77777777'];
  const range = (count) => [...Array(count).keys()];
  for (const depth of [1, 2, 4, 8]) {
    const scale = 255 / (2 ** depth - 1);
    const palette = chunk(
      'PLTE',
      range(2 ** depth).flatMap((index) => Array(3).fill(index * scale)),
    );
    const sample = (x, y) => (x * 7 + y * 3 + x * y) % 2 ** depth;
    const row = (columns, y) => {
      const bits = columns.map((x) => sample(x, y).toString(2).padStart(depth, '0')).join('');
      return bits === '' ? [] : [0, ...bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '0'), 2))];
    };
    for (const size of [
      [1, 1],
      [3, 5],
      [13, 9],
    ]) {
      const [xs, ys] = size.map(range);
      const expected = ys.toReversed().flatMap((y) => xs.flatMap((x) => [...Array(3).fill(sample(x, y) * scale), 255]));
      const inPass = (pass) =>
        ys.flatMap((y) =>
          row(
            xs.filter((x) => passes[y % 8][x % 8] === pass),
            y,
          ),
        );
      [ys.flatMap((y) => row(xs, y)), [...'1234567'].flatMap(inPass)].forEach((rows, interlace) => {
        assert.equal(read(png({ size, depth, colorType: 0, interlace }, rows)), expected);
        assert.equal(read(png({ size, depth, colorType: 3, interlace }, rows, palette)), expected);
      });
    }
  }
});

test('all seven passes of an interlaced file are counted', () => {
  // At 9x9 the passes are 2x2, 1x2, 3x1, 2x3, 5x2, 4x5 and 9x4: 81 pixels in 19 rows.
  const file = (bytes) => png({ size: [9, 9], colorType: 0, interlace: 1 }, Buffer.alloc(bytes));
  assert.is(read(file(100)).length, 81 * 4);
  assert.throws(() => read(file(99)), /too few pixels/);
  assert.throws(() => read(file(2 ** 20)), /too many pixels/);
});

test('a file cut at any byte, with too little data, or with a second header is refused', () => {
  const good = png({ colorType: 0 }, [0, 1, 2]);
  for (let end = 0; end < good.length; end++) assert.throws(() => read(good.subarray(0, end)), /a\.png: it is cut off/);
  assert.throws(() => read(png({ size: [2, 2], colorType: 0 }, [0, 1, 2])), /too few pixels/);
  const huge = chunk('IHDR', [...word(60000), ...word(60000), 8, 6, 0, 0, 0]);
  assert.throws(() => read(png({ colorType: 0 }, [0, 1, 2], huge)), /two headers/);
  assert.throws(() => read(Buffer.from(good.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')), /line endings/);
});

test.run();
