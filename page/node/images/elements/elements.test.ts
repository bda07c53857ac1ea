// The expected values are those of HTML, and Chromium's where it differs.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf } from '../../../fixtures/pages.ts';
import { avif, blankPng, png, svg } from '../fixtures/files.ts';

const FILES = {
  'a.png': blankPng(4, 2),
  'b.jpg': blankPng(6, 6),
  'c.svg': svg('width="5" height="3"'),
  'd.avif': avif(1),
};
const HELPERS = `
  const outcome = (target) => new Promise((resolve) => {
    for (const type of ['load', 'error']) target.addEventListener(type, () => resolve(type));
    setTimeout(resolve, 1, 'nothing');
  });
  const state = (image) => [image.complete, image.naturalWidth, image.width, image.currentSrc.split('/').pop()].join();
  const imageOf = (src) => Object.assign(new Image(), { src });
  const nameOf = (promise) => promise.then(() => 'resolved', (error) => error.name);`;

const run = (code, files = {}) =>
  logOf({ ...FILES, ...files, 'index.html': `<body><script>${HELPERS}(async () => { ${code} })()</script>` }, 100);

test('an image loads by its content, and keeps the old picture until the new one is there', async () => {
  const { log, faults } = await run(`
    const image = new Image();
    log(state(image));
    for (const src of ['a.png', 'b.jpg', 'c.svg', 'a.png', '']) {
      image.src = src;
      log([state(image), await outcome(image), state(image)].join(' '));
    }
    image.removeAttribute('src');
    log(await outcome(image));`);
  assert.equal(log, [
    'true,0,0,',
    'false,0,0, load true,4,4,a.png',
    'false,4,4,a.png load true,6,6,b.jpg',
    'false,6,6,b.jpg load true,5,5,c.svg',
    'true,4,4,a.png load true,4,4,a.png',
    'true,0,0, error true,0,0,',
    'nothing',
  ]);
  assert.equal(faults, []);
});

test('only the last source of a script is loaded', async () => {
  const result = await run(`
    const image = imageOf('missing.png');
    image.onload = image.onerror = (event) => log(event.type);
    image.setAttribute('src', 'a.png');`);
  assert.equal(result, { log: ['load'], faults: [] });
});

test("the window's load event waits for images, also for one that another's event starts", async () => {
  const { log } = await logOf({
    ...FILES,
    'index.html': `<script>onload = () => log('window')</script><img src="a.png" onload="log(this.naturalWidth);
      Object.assign(new Image(), { src: 'b.jpg', onload: () => log('second') })">`,
  });
  assert.equal(log, [4, 'second', 'window']);
});

test('clones and markup load outside the document, and templates only once they are used', async () => {
  const { log } = await run(`
    log(await outcome(imageOf('a.png').cloneNode()));
    const [div, template] = ['div', 'template'].map((tag) => document.createElement(tag));
    div.innerHTML = template.innerHTML = '<img src="b.jpg">';
    log(await outcome(div.firstChild), await outcome(template.content.firstChild));
    log(await outcome(document.body.appendChild(template.content.firstChild)));`);
  assert.equal(log, ['load', 'load', 'nothing', 'load']);
});

test('srcset and <picture> choose for a ratio of 1, and pass over types that are not supported', async () => {
  const { log, faults } = await run(`
    for (const markup of [
      '<img src="a.png" srcset="b.jpg 2x">',
      '<img srcset="b.jpg 3x, a.png 2x">',
      '<img src="a.png" srcset="a.png 400w,b.jpg 1600w">',
      '<img sizes="50px" srcset="a.png 50w, b.jpg 100w">',
      '<picture><source type="image/avif" srcset="d.avif"><source srcset="b.jpg"><img src="a.png"></picture>',
    ]) {
      const image = Object.assign(document.createElement('p'), { innerHTML: markup }).querySelector('img');
      await outcome(image);
      log(state(image));
    }`);
  assert.equal(log, ['true,4,4,a.png', 'true,2,4,a.png', 'true,3,6,b.jpg', 'true,4,4,a.png', 'true,6,6,b.jpg']);
  assert.equal(faults, []);
});

test('decode() waits for the image, and rejects if there is none or another', async () => {
  const { log } = await run(`
    const image = imageOf('a.png');
    log(await nameOf(image.decode()), image.naturalWidth, await nameOf(new Image().decode()));
    image.src = 'b.jpg';
    const decoding = image.decode();
    await null;
    image.src = 'c.svg';
    log(await nameOf(decoding), await nameOf(imageOf('d.avif').decode()));`);
  assert.equal(log, ['resolved', 4, 'EncodingError', 'EncodingError', 'EncodingError']);
});

test('an image that cannot be decoded is a fault, unless it is a tiny one that a script carries', async () => {
  const inline = (side) => `data:image/avif;base64,${avif(side).toString('base64')}`;
  const probe = await run(`log(await outcome(imageOf('${inline(2)}')),
    await nameOf(createImageBitmap(new Blob([new Uint8Array([${[...avif(2)]}])]))))`);
  assert.equal(probe, { log: ['error', 'InvalidStateError'], faults: [] });

  const { log, faults } = await run(`log(await outcome(imageOf('d.avif')), await outcome(imageOf('${inline(64)}')),
    await nameOf(createImageBitmap(new Blob(['version https://git-lfs.github.com/spec/v1']))))`);
  assert.equal(log, ['error', 'error', 'InvalidStateError']);
  assert.is(faults.length, 3);
  [/d\.avif cannot be decoded.*AVIF/, /data:image.*AVIF/, /Blob.*git lfs pull/].forEach((pattern, at) =>
    assert.match(faults[at], pattern),
  );
});

test('damaged pixels are a fault when they are used', async () => {
  const code = `const image = imageOf('short.png'); log(await outcome(image), await nameOf(createImageBitmap(image)))`;
  const { log, faults } = await run(code, { 'short.png': png(9, [[1]]) });
  assert.equal(log, ['load', 'InvalidStateError']);
  assert.match(faults.join(), /short\.png cannot be decoded: it is damaged \(too few pixels/);
});

test('sound fails quietly, and a video is a fault', async () => {
  const sound = await run(`
    const audio = new Audio('tune.mp3');
    audio.play();
    log(audio.canPlayType('audio/mpeg'), await outcome(audio), audio.error.code, await nameOf(audio.play()));`);
  assert.equal(sound, { log: ['', 'error', 4, 'NotSupportedError'], faults: [] });

  const { log, faults } = await run(`
    const [first, second, source] = ['video', 'video', 'source'].map((tag) => document.createElement(tag));
    first.src = 'first.mp4';
    log(await outcome(first));
    source.src = 'second.mp4';
    log(await outcome(second.appendChild(source)));`);
  assert.equal(log, ['error', 'error']);
  assert.match(faults.join('\n'), /first\.mp4 is a video, and video is not supported.*\n.*second\.mp4 is a video/);
});

test.run();
