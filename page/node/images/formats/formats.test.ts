import { deflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createCanvas } from '../../../../rasterizer/index.ts';
import { chunkOf } from '../../../../support/image/png-structure.ts';
import { premultiplied, unpremultiplied } from '../../../images/alpha.ts';
import { decodeImage, openImage } from '../decode.ts';
import { encodeImage } from '../encode.ts';
import { avif, bigEndian, bitmapOf, blankPng, exif, pixelData, png, svg, withSegment } from '../fixtures/files.ts';
import { isSrgbProfile, profileOf } from './icc.ts';
import { openSvg } from './svg.ts';

const levelsOf = (file, options?) => [...decodeImage(file, options).data];
const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const grey = (level) => [level, level, level, 255];
const flat = (color) => bitmapOf(16, Array(256).fill(color).flat());
const FAINT = [200, 100, 50, 3, 10, 20, 30, 255];

function assertNear(actual, expected, tolerance) {
  assert.ok(
    expected.every((level, at) => Math.abs(actual[at] - level) <= tolerance),
    `${actual.slice(0, 8)} for ${expected}`,
  );
}

test('a PNG keeps the colour under its alpha, and 16 bits are rounded', () => {
  assert.equal(levelsOf(png(2, [[200, 100, 50, 3, 9, 8, 7, 0]])), [200, 100, 50, 3, 9, 8, 7, 0]);
  assert.equal(levelsOf(png(1, [[0x10, 0xff]], { bitDepth: 16, colorType: 0 })), grey(17));
});

test('every filter of a PNG is undone, with and without alpha', () => {
  const data = Buffer.from(Array.from({ length: 4 * 9 * 7 }, (_, at) => (at % 4 === 3 ? 255 : (at * at * 31) % 251)));
  for (const colorType of [2, 6]) {
    for (const filterType of [0, 1, 2, 3, 4])
      assert.equal(levelsOf(PNG.sync.write({ width: 9, height: 7, data }, { colorType, filterType })), [...data]);
  }
  const keyed = png(1, [[1, 2, 3]], { colorType: 2, before: [chunkOf('tRNS', hex('0001 0002 0003'))] });
  assert.equal(levelsOf(keyed), [1, 2, 3, 0]);
});

test('gamma and profiles are applied unless that is turned off', () => {
  // Half of the light is 188 in sRGB.
  const linear = profileOf(1, 8);
  const iccp = chunkOf('iCCP', Buffer.concat([Buffer.from('x\0\0'), deflateSync(linear)]));
  for (const chunk of [chunkOf('gAMA', bigEndian(100_000)), chunkOf('cICP', Buffer.of(1, 8, 0, 1)), iccp]) {
    const file = png(1, [[128, 0, 255, 1]], { before: [chunk] });
    assert.equal(levelsOf(file), [188, 0, 255, 1]);
    assert.equal(levelsOf(file, { convertColors: false }), [128, 0, 255, 1]);
  }
  const jpeg = withSegment(encodeImage(flat(grey(128)), 'image/jpeg').bytes, 0xe2, 'ICC_PROFILE\0\x01\x01', linear);
  assert.equal(levelsOf(jpeg).slice(0, 4), grey(188));
  assert.equal(levelsOf(jpeg, { convertColors: false }).slice(0, 4), grey(128));
});

test('what stands for sRGB changes nothing', () => {
  const [usual, linear] = [45455, 100_000].map((gamma) => chunkOf('gAMA', bigEndian(gamma)));
  for (const before of [[usual], [chunkOf('sRGB', Buffer.of(0)), linear]])
    assert.equal(levelsOf(png(1, [grey(12)], { before })), grey(12));
  assert.equal([profileOf(1, 13), profileOf(12, 13), profileOf(1, 4), Buffer.alloc(200)].map(isSrgbProfile), [
    true,
    false,
    false,
    false,
  ]);
});

test('an animated PNG gives its first frame, not the picture for other readers', () => {
  const control = chunkOf('fcTL', Buffer.concat([bigEndian(0, 1, 1, 1, 0), Buffer.alloc(6)]));
  const frame = chunkOf('fdAT', Buffer.concat([bigEndian(1), pixelData([grey(7)])]));
  const file = png(2, [FAINT], { before: [chunkOf('acTL', bigEndian(1, 0))], after: [control, frame] });
  assert.equal(levelsOf(file), [0, 0, 0, 0, ...grey(7)]);
});

test('the eight orientations of EXIF', () => {
  const rows = [
    [1, 2, 3],
    [4, 5, 6],
  ];
  ['123456', '321654', '654321', '456123', '142536', '415263', '635241', '362514'].forEach((expected, index) => {
    const { width, data } = decodeImage(png(3, rows, { colorType: 0, before: [chunkOf('eXIf', exif(index + 1))] }));
    assert.equal([width, data.filter((_, at) => at % 4 === 0).join('')], [index < 4 ? 3 : 2, expected]);
  });
  const darkOnTheLeft = bitmapOf(16, Array.from({ length: 128 }, (_, at) => grey(at % 16 < 8 ? 0 : 255)).flat());
  const turned = decodeImage(withSegment(encodeImage(darkOnTheLeft, 'image/jpeg').bytes, 0xe1, 'Exif\0\0', exif(8)));
  assert.equal([turned.width, turned.height, turned.data[4 * 7], turned.data.at(-4 * 8)], [8, 16, 255, 0]);
});

test('WebP keeps the colour under its alpha', () => {
  assert.equal(levelsOf(encodeImage(bitmapOf(2, FAINT), 'image/webp', 1).bytes), FAINT);
  const lossy = levelsOf(encodeImage(flat([200, 100, 50, 2]), 'image/webp', 0.95).bytes);
  assertNear(lossy, [200, 100, 50], 3);
  assert.is(lossy[3], 2);
});

const GIF = hex(
  '474946383961 0200 0100 80 00 00 010203 040506 21f9 04 01 0000 01 00 2c 0000 0000 0200 0100 00 02 02 440a 00 3b',
);
const BMP_HEADER = (height) => `28000000 01000000 ${height}000000 0100 1800 ${'00'.repeat(24)}`;
const BMP = hex(`424d 3e000000 00000000 36000000 ${BMP_HEADER('02')} 03020100 06050400`);

test('GIF, BMP and ICO', () => {
  assert.equal(levelsOf(GIF), [1, 2, 3, 255, 0, 0, 0, 0]);
  assert.equal(levelsOf(BMP), [4, 5, 6, 255, 1, 2, 3, 255]);
  const icon = hex(`0000 0100 0100 01010000 0100 1800 30000000 16000000 ${BMP_HEADER('02')} 03020100 00000000`);
  assert.equal(levelsOf(icon), [1, 2, 3, 255]);
});

test('a file that is cut off anywhere says so', () => {
  const saved = ['image/png', 'image/jpeg', 'image/webp'].map((type) => encodeImage(bitmapOf(2, FAINT), type).bytes);
  for (const file of [...saved, GIF.subarray(0, -1), BMP]) {
    for (let length = 20; length < file.length; length++)
      assert.throws(() => openImage(file.subarray(0, length)), new RegExp(`^it is cut off after ${length} bytes`));
  }
});

test('what is not supported is named', () => {
  for (const [file, message] of [
    [avif(8), /AVIF format/],
    ['\0\0\0\x18ftypheic\0\0\0\0mif1', /HEIC format/],
    ['\xff\x0a\x00', /JPEG XL format/],
    ['II*\0', /TIFF format/],
    ['version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
    ['\n<!DOCTYPE html><title>404</title>', /HTML page/],
    [blankPng(1, 1).toString('latin1').replaceAll('\r\n', '\n'), /line endings/],
    ['', /empty/],
  ])
    assert.throws(() => openImage(Buffer.from(file, 'latin1')), message);
});

test('an image past the limits is refused by its header, and so is too much data', () => {
  assert.throws(() => openImage(png(32768, [[]])), /32768x1, and the limits/);
  assert.throws(() => openImage(png(9000, [[]], { height: 9000 })), /9000x9000, and the limits/);
  assert.throws(() => openImage(Buffer.from(GIF).fill(0xff, 6, 10)), /65535x65535, and the limits/);
  assert.throws(() => decodeImage(png(1, [Array(1e5).fill(0)])), /too many pixels/);
});

test('encoding takes its arguments as a browser does', () => {
  const picture = bitmapOf(
    16,
    Array.from({ length: 1024 }, (_, at) => (at % 4 === 3 ? 255 : (at * 37) % 256)),
  );
  const saved = (...args) => encodeImage(picture, ...args);
  assert.equal(
    [undefined, 'image/gif', 'IMAGE/JPEG'].map((type) => saved(type).type),
    ['image/png', 'image/png', 'image/jpeg'],
  );
  assert.equal(levelsOf(saved().bytes), [...picture.data]);
  for (const [type, usual] of [
    ['image/jpeg', 0.92],
    ['image/webp', 0.8],
  ]) {
    for (const quality of [undefined, 2, '0.1']) assert.equal(saved(type, quality), saved(type, usual));
    assert.ok(saved(type, 0.1).bytes.length < saved(type).bytes.length);
  }
  assertNear(levelsOf(encodeImage(flat([200, 100, 50, 128]), 'image/jpeg').bytes), [100, 50, 25, 255], 2);
});

test('the files of a canvas with no page are read back by Skia', async () => {
  const canvas = createCanvas(32, 32);
  const gl = canvas.getContext('webgl', { premultipliedAlpha: false });
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(0, 16, 32, 16);
  gl.clearColor(0.8, 0.4, 0.2, 0.6);
  gl.clear(gl.COLOR_BUFFER_BIT);
  assertNear(levelsOf(canvas.toBuffer('image/jpeg')), [122, 61, 31, 255], 2);
  assertNear(levelsOf(canvas.toBuffer('image/webp')), [204, 102, 51, 153], 4);
  assert.equal(levelsOf(canvas.toBuffer('image/webp', 1)).slice(0, 4), [204, 102, 51, 153]);
  for (const type of ['image/jpeg', 'image/webp']) {
    const file = canvas.toBuffer(type, 0);
    assert.not.ok(file.equals(canvas.toBuffer(type, 0.5)));
    assert.is(canvas.toDataURL(type.toUpperCase(), 0), `data:${type};base64,${file.toString('base64')}`);
    const blob = await new Promise((resolve) => canvas.toBlob(resolve, type, 0));
    assert.equal([blob.type, blob.size], [type, file.length]);
  }
  assert.match(canvas.toDataURL('image/gif'), /^data:image\/png/);
  assert.throws(() => createCanvas(16384, 1).toBuffer('image/webp'), /too large for WebP/);
  assert.is(globalThis.ImageData, undefined);
});

test('premultiplying rounds to the nearest level, and can be undone as far as that allows', () => {
  const result = premultiplied(bitmapOf(2, [255, 101, 1, 128, 9, 9, 9, 0]));
  assert.equal([...result.data], [128, 51, 1, 128, 0, 0, 0, 0]);
  assert.equal([...unpremultiplied(result).data], [255, 102, 2, 128, 0, 0, 0, 0]);
});

const svgFile = (text, warn = assert.unreachable) => openSvg({ bytes: Buffer.from(text), type: 'image/svg+xml' }, warn);

test('the natural size of an SVG is the one in Chromium', () => {
  for (const [attributes, size] of Object.entries({
    'width="40" height="20"': [40, 20],
    'viewBox="0 0 40 30"': [200, 150],
    'width="100%" height="100%" viewBox="0 0 90 30"': [300, 100],
    'width="50" viewBox="0,0,40,30"': [50, 38],
    "width='10mm' height = '20.6pt'": [38, 27],
    '': [300, 150],
  })) {
    const { width, height } = svgFile(`\ufeff<?xml version="1.0"?>\r\n<!-- <svg> -->\r\n${svg(attributes)}`);
    assert.equal([width, height], size);
  }
});

test('an SVG is drawn sharply at the size that is asked for', () => {
  for (const viewBox of ['', 'viewBox="0 0 1 1"']) {
    const file = svgFile(svg(`width="1" height="1" ${viewBox}`, '<rect width=".25" height="1" fill="red"/>'));
    assert.equal([...file.decode({ size: { width: 4, height: 1 } }).data], [255, 0, 0, 255, ...Array(12).fill(0)]);
  }
});

test("an SVG's text has the bundled fonts, however it names them", () => {
  const drawn = (attributes) =>
    svgFile(svg('width="60" height="20"', `<text y="16" ${attributes}>iiii</text>`)).decode();
  const mono = drawn('font-family="monospace" font-size="20"');
  // Courier's letters are 0.6 em wide, so the fourth covers columns 36 to 47.
  const columns = [...mono.data.keys()].filter((at) => mono.data[at] > 0).map((at) => (at >> 2) % 60);
  assert.ok(Math.max(...columns) > 42 && Math.max(...columns) < 48);
  assert.equal(drawn('style="font: 20px &quot;Courier New&quot;"'), mono);
  assert.equal(drawn(`style="font-size: 20px; font-family: 'No Such', Courier" x="0"`), mono);
  assert.equal(drawn(''), drawn('font-family="Times" font-size="16"'));
  assert.not.equal(drawn(''), drawn('font-family="Arial" font-size="16"'));
});

test('an SVG that is damaged, too large or not all drawn says so', () => {
  assert.throws(() => svgFile(svg('', '<g>')), /damaged.*1:\d+/);
  assert.throws(() => svgFile(svg('width="40000" height="1"')), /40000x1, and the limits/);
  const warnings = [];
  for (const body of [
    '<image href="data:image/webp;base64,"/>',
    '<text>Größe</text><desc>地図</desc>',
    '<text>地図</text>',
  ])
    svgFile(svg('', body), (cause) => warnings.push(cause)).decode();
  assert.match(warnings.join('\n'), /^has an embedded WebP.*\nhas text in a script.*$/);
});

test.run();
