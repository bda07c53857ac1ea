import { join } from 'node:path';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { imageOf } from '../../scene/frame-image.ts';
import { stemIn } from '../files/names.ts';
import { compareImages } from './compare.ts';
import { differencePicture } from './difference-picture.ts';
import { decodePng, encodePng } from './png.ts';

const filled = (width, height, rgba) => ({
  width,
  height,
  data: Uint8Array.from({ length: width * height * 4 }, (_, at) => rgba[at % 4]),
});
const withPixels = (image, ...pixels) => {
  const data = image.data.slice();
  for (const [x, y, rgba] of pixels) data.set(rgba, (y * image.width + x) * 4);
  return { ...image, data };
};
const images = fc
  .tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9 }))
  .chain(([width, height]) =>
    fc
      .uint8Array({ minLength: width * height * 4, maxLength: width * height * 4 })
      .map((data) => ({ width, height, data })),
  );

test('a PNG is upright: the bottom row of GL comes last', () => {
  const image = withPixels(filled(1, 2, [9, 9, 9, 9]), [0, 0, [1, 2, 3, 4]]);
  assert.equal([...PNG.sync.read(encodePng(image)).data], [9, 9, 9, 9, 1, 2, 3, 4]);
});

test('a PNG keeps every byte', () => {
  fc.assert(
    fc.property(images, (image) => assert.equal(decodePng(encodePng(image), 'a.png'), image)),
    { seed: 1 },
  );
});

test('grey and 16-bit PNGs read as the same RGBA, unless 8 bits cannot hold them', () => {
  const write = (data, options) => PNG.sync.write({ width: 1, height: 1, data: Buffer.from(data.buffer) }, options);
  const grey = write(Uint8Array.of(7, 7, 7, 255), { colorType: 0 });
  const wide = (level) => write(Uint16Array.of(level, level, level, 0xffff), { bitDepth: 16 });
  assert.equal([...decodePng(grey, 'a.png').data], [7, 7, 7, 255]);
  assert.equal([...decodePng(wide(0x0707), 'a.png').data], [7, 7, 7, 255]);
  assert.throws(() => decodePng(wide(0x0708), 'a.png'), /a\.png: it has 16-bit levels/);
});

test('a file that cannot be read is named, with the cause', () => {
  const good = encodePng(filled(4, 4, [1, 2, 3, 4]));
  const sized = (width, height) => {
    const file = Buffer.from(good);
    file.writeUInt32BE(width, 16);
    file.writeUInt32BE(height, 20);
    return file;
  };
  for (const [file, cause] of [
    [Buffer.alloc(0), /cut off after 0 bytes/],
    [good.subarray(0, 20), /cut off after 20 bytes/],
    [good.subarray(0, good.length - 16), /cut off after/],
    [Buffer.from('ffd8ffe000104a464946', 'hex'), /JPEG/],
    [Buffer.from('version https://git-lfs.github.com/spec/v1\n'), /Git LFS/],
    [Buffer.from('hello'), /not a PNG/],
    [sized(8193, 8192), /header says 8193x8192/],
    [sized(0, 4), /header says 0x4/],
  ]) {
    assert.throws(
      () => decodePng(file, 'a.png'),
      (error) => error.message.includes('a.png') && cause.test(error.message),
    );
  }
});

test('a comparison gives the count, the largest differences, the box and the first pixel', () => {
  const expected = filled(8, 6, [10, 10, 10, 10]);
  const actual = withPixels(expected, [5, 1, [11, 10, 10, 10]], [2, 4, [10, 3, 10, 12]], [6, 3, [10, 15, 10, 10]]);
  assert.is(compareImages(expected, withPixels(expected)), null);
  assert.equal(compareImages(actual, expected), {
    pixels: 3,
    largest: [1, 7, 0, 2],
    box: { x: 2, y: 1, width: 5, height: 4 },
    first: { x: 5, y: 1, actual: [11, 10, 10, 10], expected: [10, 10, 10, 10] },
  });
  assert.is(compareImages(actual, expected, 1).pixels, 2);
  assert.is(compareImages(actual, expected, 7), null);
  assert.throws(() => compareImages(filled(6, 8, [0, 0, 0, 0]), expected), /6x8 image with a 8x6/);
});

test('one level in one channel is counted and drawn, under any alpha', () => {
  fc.assert(
    fc.property(images, fc.nat(), fc.boolean(), (image, seed, transparent) => {
      const expected = { ...image, data: image.data.map((level, at) => (transparent && at % 4 === 3 ? 0 : level)) };
      const actual = withPixels(expected);
      const changed = seed % actual.data.length;
      actual.data[changed] ^= 1;
      assert.is(compareImages(actual, expected).pixels, 1);
      const { data } = differencePicture(actual, expected);
      for (let at = 0; at < data.length; at += 4) {
        const grey = data[at] === data[at + 1] && data[at] === data[at + 2];
        assert.equal([grey, data[at + 3]], [at >> 2 !== changed >> 2, 255]);
      }
    }),
    { seed: 2 },
  );
});

test('the difference picture is red for darker, blue for lighter and magenta for hidden', () => {
  const expected = withPixels(filled(3, 1, [9, 9, 9, 255]), [2, 0, [9, 9, 9, 0]]);
  const actual = withPixels(expected, [0, 0, [8, 8, 8, 255]], [1, 0, [10, 10, 10, 255]], [2, 0, [8, 9, 9, 0]]);
  assert.equal([...differencePicture(actual, expected).data], [255, 0, 0, 255, 0, 0, 255, 255, 255, 0, 255, 255]);
});

test('depth and stencil become opaque pictures that keep every bit', () => {
  const frame = { width: 2, height: 1, depth: Uint32Array.of(0xfedcba, 1), stencil: Uint8Array.of(200, 1) };
  assert.equal([...imageOf(frame, 'depth').data], [0xfe, 0xdc, 0xba, 255, 0, 0, 1, 255]);
  assert.equal([...imageOf(frame, 'stencil').data], [200, 200, 200, 255, 1, 1, 1, 255]);
  assert.is(imageOf({ ...frame, depth: null }, 'depth'), null);
});

test('a name keeps its groups and cannot leave its folder', () => {
  assert.is(stemIn('out', 'clipping/près-0.5'), join('out', 'clipping', 'près-0.5'));
  assert.is(stemIn('out', '../../a'), join('out', '_', '_', 'a'));
  assert.is(stemIn('out', '/a'), join('out', '_', 'a'));
  assert.is(stemIn('out', 'C:\\..\\<a>'), join('out', 'C__..__a_'));
  assert.is(stemIn('out', ''), join('out', '_'));
});

test.run();
