import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'expect';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createCanvas } from '../../rasterizer/index.ts';
import { assertGolden, toMatchGolden } from '../index.ts';

const top = mkdtempSync(join(tmpdir(), 'exact-gl-'));
let dir;
test.before.each(() => void (dir = mkdtempSync(join(top, 'baselines-'))));

const check = (subject, name, options) => assertGolden(subject, name, { dir, out: join(top, 'out'), ...options });
const store = (name, { width, height, data }) =>
  writeFileSync(join(dir, `${name}.png`), PNG.sync.write({ width, height, data: Buffer.from(data) }));

/** Grey, with some pixels set. Their coordinates are from the bottom left. */
function picture(...pixels) {
  const data = Uint8Array.from({ length: 4 * 4 * 4 }, (_, at) => (at % 4 === 3 ? 255 : 100));
  for (const [x, y, rgba] of pixels) data.set(rgba, ((3 - y) * 4 + x) * 4);
  return { width: 4, height: 4, data };
}

test('a context, a canvas, an image in either row order and a PNG file are one picture', () => {
  const image = picture([1, 0, [255, 0, 0, 255]]);
  store('a', image);
  const canvas = createCanvas(4, 4);
  const gl = canvas.getContext('webgl2', { antialias: false });
  gl.clearColor(100 / 255, 100 / 255, 100 / 255, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  assert.throws(() => check(gl, 'a'), /1 of 16 pixels differs/);
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(1, 0, 1, 1);
  gl.clearColor(1, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  const data = new Uint8Array(64);
  gl.readPixels(0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, data);

  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
  gl.pixelStorei(gl.PACK_ROW_LENGTH, 9);
  const flat = { width: 4, height: 4, getContext: (type) => (type === '2d' ? { getImageData: () => image } : null) };
  const file = readFileSync(join(dir, 'a.png'));
  for (const subject of [gl, canvas, flat, image, { ...image, data, firstRow: 'bottom' }, file]) check(subject, 'a');
  assert.is(gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING), buffer);
  assert.equal([gl.getParameter(gl.PACK_ROW_LENGTH), gl.getError()], [9, gl.NO_ERROR]);
});

test('each kind of tolerance forgives what it names, and no more', () => {
  store('a', picture());
  const actual = picture([0, 0, [103, 100, 100, 255]], [3, 1, [100, 95, 100, 255]], [2, 3, [255, 255, 0, 255]]);
  const differing = (tolerance) => {
    try {
      check(actual, 'a', { tolerance });
      return 0;
    } catch ({ message }) {
      return Number(/^(\d+) of 16/.exec(message)[1]);
    }
  };
  for (const [tolerance, pixels] of [
    [{}, 3],
    [{ channel: 2 }, 3],
    [{ channel: 3 }, 2],
    [{ channel: [2, 5, 0, 0] }, 2],
    [{ pixels: 2 }, 3],
    [{ pixels: 3 }, 0],
    [{ ignore: [{ x: 3, y: 1, width: 9, height: 9 }] }, 2],
    [{ ignore: [{ x: 1, y: 0, width: 2, height: 3 }] }, 3],
    [{ perceptual: 0.1 }, 1],
    [{ channel: 3, ignore: [{ x: 2, y: 3, width: 1, height: 1 }], pixels: 1 }, 0],
  ]) {
    assert.is(differing(tolerance), pixels, JSON.stringify(tolerance));
  }
});

test('a failure gives the count, the largest differences, the box and the first pixel', () => {
  store('a', picture());
  const actual = picture([3, 1, [101, 100, 100, 255]], [1, 2, [100, 100, 93, 253]]);
  const figures = /^2 of 16 .*\n.*red 1, green 0, blue 7, alpha 2\n.* 3x2 at 1,1 .*\n.* 3,1 is \[101, 100, 100, 255\]/;
  assert.throws(() => check(actual, 'a'), figures);
});

test('another size and an unreadable file fail by name, and only an update replaces them', () => {
  store('small', { width: 1, height: 2, data: new Uint8Array(8) });
  writeFileSync(join(dir, 'pointer.png'), 'version https://git-lfs.github.com/spec/v1\n');
  assert.throws(() => check(picture(), 'small'), /is 4x4, and .*small\.png is 1x2/);
  assert.throws(() => check(picture(), 'pointer'), /pointer\.png: it is a Git LFS pointer/);
  check(picture(), 'pointer', { update: true });
  assert.is(PNG.sync.read(readFileSync(join(dir, 'pointer.png'))).width, 4);
});

test('names stay in the folder, and fit every file system', () => {
  for (const name of ['../a', 'a/../../b', '/a', '..\\a', '']) {
    assert.throws(() => check(picture(), name, { update: true }), /cannot name a baseline/);
  }
  assert.not(existsSync(join(top, 'a.png')));
  for (const name of ['<a>', 'nul', 'é'.repeat(300), `${'é'.repeat(300)}2`]) check(picture(), name, { update: true });
  assert.equal(readdirSync(dir).slice(0, 2), ['_a_.png', 'nul_.png']);
  assert.is(readdirSync(dir).length, 4);
});

test('names that collide are an error, in a run and on disk', () => {
  const update = (subject, name) => () => check(subject, name, { update: true });
  update(picture(), 'a?')();
  assert.throws(update(picture(), 'A*'), /"a\?" and "A\*" would share a baseline/);
  assert.throws(update(picture([0, 0, [0, 0, 0, 0]]), 'a?'), /has the same name/);
  store('Sky', picture());
  assert.throws(update(picture(), 'sky'), /differ only in letter case/);
  store('e\u0301', picture([0, 0, [0, 0, 0, 0]]));
  assert.throws(() => check(picture(), '\u00e9'), /1 of 16 pixels/);
});

test('a second try does not store a picture whose first try failed', () => {
  const gl = createCanvas(4, 4).getContext('webgl');
  assert.throws(() => check(gl, 'a', { update: true }), /Nothing was drawn/);
  gl.clear(gl.COLOR_BUFFER_BIT);
  assert.throws(() => check(gl, 'a', { update: true }), /An earlier try at this picture failed/);
  assert.equal(readdirSync(dir), []);
});

test("under another runner, only a test's first picture can go without a name", () => {
  expect.extend({ toMatchGolden });
  expect.setState({ currentTestName: 'noon' });
  const match = () => expect(picture()).toMatchGolden({ dir, out: join(top, 'out'), update: true });
  match();
  assert.throws(match, /cannot be told from a retry/);
  assert.equal(readdirSync(dir), ['noon.png']);
});

test('misuse is named', () => {
  assert.throws(() => check(undefined, 'a'), /Expected a WebGL context/);
  assert.throws(() => check({ ...picture(), width: 5 }, 'a'), /four bytes for each pixel/);
  assert.throws(() => check(picture(), 'a', { threshold: 1 }), /"threshold" is not an option/);
  assert.throws(() => check(picture(), 'a', { tolerance: { pixels: NaN } }), /tolerance is wrong\. pixels/);
});

test.after(() => rmSync(top, { recursive: true }));
test.run();
