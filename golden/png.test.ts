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
