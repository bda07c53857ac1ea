import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf, withPage } from '../../fixtures/pages.ts';
import { imageSourceOf } from '../../images/bitmap.ts';
import { png, svg } from './fixtures/files.ts';

const FILES = { 'index.html': '', 'a.svg': svg('width="2" height="1"', '<rect width="1.5" height="1" fill="red"/>') };
const inPage = (use) => withPage(FILES, (page) => use(page.window, page));
const levelsOf = (image) => [...imageSourceOf(image).read().data];
const redsOf = (image) => levelsOf(image).filter((_, at) => at % 4 === 0);
const nameOf = (promise) => promise.then(assert.unreachable, (error) => error.name);

function imageDataOf(window, width, reds) {
  return new window.ImageData(window.Uint8ClampedArray.from(reds.flatMap((red) => [red, 0, 0, 255])), width);
}

test('createImageBitmap crops, then flips and resizes', () =>
  inPage(async (window) => {
    const source = imageDataOf(window, 2, [10, 20, 30, 40]);
    for (const [args, reds] of [
      [[], [10, 20, 30, 40]],
      [[{ imageOrientation: 'flipY' }], [30, 40, 10, 20]],
      [
        [1, -1, 2, 2],
        [0, 0, 20, 0],
      ],
      [
        [2, 2, -1, -2, { imageOrientation: 'flipY' }],
        [40, 20],
      ],
      [
        [0, 0, 2, 1, { resizeWidth: 4, resizeQuality: 'pixelated' }],
        [10, 10, 20, 20, 10, 10, 20, 20],
      ],
      [[{ resizeHeight: 1 }], [25]],
    ])
      assert.equal(redsOf(await window.createImageBitmap(source, ...args)), reds);
  }));

test('it premultiplies unless it is told not to, and takes the source as it was at the call', () =>
  inPage(async (window) => {
    const blob = new window.Blob([png(1, [[200, 100, 50, 51]])]);
    assert.equal(levelsOf(await window.createImageBitmap(blob)), [40, 20, 10, 51]);
    assert.equal(levelsOf(await window.createImageBitmap(blob, { premultiplyAlpha: 'none' })), [200, 100, 50, 51]);
    const source = imageDataOf(window, 1, [7]);
    const promise = window.createImageBitmap(source);
    source.data[0] = 8;
    assert.equal(redsOf(await promise), [7]);
  }));

test('it draws an SVG at the size of the result', () =>
  inPage(async (window) => {
    const image = Object.assign(new window.Image(), { src: 'a.svg' });
    await image.decode();
    assert.equal(
      redsOf(await window.createImageBitmap(image, 1, 0, 1, 1, { resizeWidth: 4, resizeHeight: 1 })),
      [255, 255, 0, 0],
    );
  }));

test('it rejects as Chromium does, and a size past the limits is a fault', () =>
  inPage(async (window, page) => {
    const source = new window.ImageData(1, 1);
    const closed = await window.createImageBitmap(source);
    closed.close();
    assert.is(closed.width, 0);
    for (const [args, name] of [
      [[{}], 'TypeError'],
      [[source, 1, 2], 'TypeError'],
      [[source, { imageOrientation: 'up' }], 'TypeError'],
      [[source, 0, 0, 0, 1], 'RangeError'],
      [[source, { resizeWidth: 0 }], 'InvalidStateError'],
      [[closed], 'InvalidStateError'],
      [[new window.Image()], 'InvalidStateError'],
      [[source, { resizeWidth: 40000 }], 'InvalidStateError'],
    ])
      assert.is(await nameOf(window.createImageBitmap(...args)), name);
    assert.match(page.faults.join('\n'), /^An ImageBitmap cannot be made: it is 40000x40000.*$/);
  }));

test('a worker decodes, and hands bitmaps and ImageData back', async () => {
  const result = await logOf({
    'a.png': png(2, [[1, 2, 3, 255, 4, 5, 6, 255]]),
    'worker.js': `fetch('a.png').then((response) => response.blob()).then(createImageBitmap).then((bitmap) => {
      postMessage([bitmap, new ImageData(3, 1)], [bitmap]);
      postMessage(bitmap.width);
    })`,
    'index.html': `<script>new Worker('worker.js').onmessage = ({ data }) => log(
      data === 0 ? 'detached' : [data[0] instanceof ImageBitmap, data[0].width, data[1].data instanceof Uint8ClampedArray],
    )</script>`,
  });
  assert.equal(result, { log: [[true, 2, true], 'detached'], faults: [] });
});

test('ImageData checks its arguments as Chromium does', () =>
  inPage(({ ImageData, Uint8ClampedArray }) => {
    const data = new Uint8ClampedArray(24);
    assert.is(new ImageData(data, 3).data, data);
    assert.is(new ImageData(data, 3).height, 2);
    assert.instance(new ImageData(1, 1).data, Uint8ClampedArray);
    for (const [args, name] of [
      [[1], 'TypeError'],
      [[0, 1], 'IndexSizeError'],
      [[1e5, 1e5], 'IndexSizeError'],
      [[data, 4], 'IndexSizeError'],
      [[data, 3, 1], 'IndexSizeError'],
      [[data.subarray(1), 1], 'InvalidStateError'],
    ])
      assert.throws(
        () => new ImageData(...args),
        (error) => error.name === name,
      );
  }));

test.run();
