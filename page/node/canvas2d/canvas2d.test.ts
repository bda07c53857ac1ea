import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf } from '../../fixtures/pages.ts';
import { sinCos } from '../geometry/angles.ts';
import { skia } from '../skia/load.ts';

const HELPERS = `
  const context = (width = 20, height = 20, options) =>
    Object.assign(document.createElement('canvas'), { width, height }).getContext('2d', options);
  const at = (c, x, y) => [...c.getImageData(x, y, 1, 1).data];
  const c = context();`;
const run = (script, html = '') => logOf(`${html}<script type="module">${HELPERS}${script}</script>`);
const [RED, LIME, BLUE, NONE] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 0],
];

test('a command keeps the state, the path, the stops and the image that it was given', async () => {
  const { log, faults } = await run(`
    const source = context(5, 5);
    source.fillStyle = 'blue';
    source.fillRect(0, 0, 5, 5);
    c.drawImage(source.canvas, 10, 0);
    source.clearRect(0, 0, 5, 5);
    const path = new Path2D();
    path.rect(0, 0, 5, 5);
    c.fillStyle = 'red';
    c.fill(path);
    path.rect(0, 10, 5, 5);
    c.fillStyle = c.createLinearGradient(0, 0, 1, 0);
    c.fillStyle.addColorStop(0, 'lime');
    c.fillRect(5, 0, 5, 5);
    c.fillStyle.addColorStop(1, 'red');
    log(at(c, 2, 2), at(c, 7, 2), at(c, 12, 2), at(c, 2, 12));`);
  assert.equal(log, [RED, LIME, BLUE, NONE]);
  assert.equal(faults, []);
});

test('only what is covered everywhere is dropped', async () => {
  const { log } = await run(`
    for (const cover of [
      () => c.clearRect(0, 0, 20, 20),
      () => c.clearRect(20, 20, -19, -20),
      () => (c.rect(5, 5, 5, 5), c.clip(), c.clearRect(0, 0, 20, 20)),
      () => (c.rotate(0.5), c.translate(5, 0), c.clearRect(0, -20, 90, 90)),
      () => (c.globalAlpha = 0.2, c.fillRect(0, 0, 20, 20)),
      () => (c.globalCompositeOperation = 'lighter', c.fillRect(0, 0, 20, 20)),
      () => (c.scale(0, 0), c.fillRect(0, 0, 20, 20)),
    ]) {
      c.reset();
      c.fillStyle = 'red';
      c.fillRect(0, 0, 20, 20);
      c.fillStyle = 'blue';
      cover();
      log(at(c, 0, 0));
    }`);
  assert.equal(log, [NONE, RED, RED, RED, [204, 0, 51, 255], [255, 0, 255, 255], RED]);
});

test('a clip lasts across reads until it is restored, and putImageData ignores it', async () => {
  const { log } = await run(`
    c.save();
    c.rect(0, 0, 10, 20);
    c.clip();
    c.fillRect(0, 0, 1, 1);
    at(c, 0, 0);
    c.fillStyle = 'red';
    c.fillRect(0, 0, 20, 10);
    c.putImageData(new ImageData(Uint8ClampedArray.of(0, 255, 0, 255), 1), 19, 0);
    c.restore();
    c.fillRect(0, 10, 20, 10);
    log(at(c, 5, 5), at(c, 15, 5), at(c, 19, 0), at(c, 15, 15));`);
  assert.equal(log, [RED, NONE, LIME, [0, 0, 0, 255]]);
});

test('setting a side resets the context, and a transfer keeps its state', async () => {
  const { log } = await run(`
    c.translate(3, 0);
    c.save();
    c.fillRect(0, 0, 9, 9);
    c.canvas.width = 20;
    c.restore();
    log(at(c, 5, 5), c.getTransform().isIdentity);
    const off = new OffscreenCanvas(4, 4).getContext('2d');
    off.fillStyle = 'lime';
    off.fillRect(0, 0, 4, 4);
    c.drawImage(off.canvas.transferToImageBitmap(), 0, 0);
    log(at(c, 1, 1), at(off, 1, 1), off.fillStyle);`);
  assert.equal(log, [NONE, true, LIME, NONE, '#00ff00']);
});

test('a context without alpha stays opaque', async () => {
  const { log } = await run(`
    const opaque = context(4, 1, { alpha: false });
    opaque.putImageData(new ImageData(Uint8ClampedArray.of(0, 255, 0, 9), 1), 1, 0);
    opaque.fillStyle = 'red';
    opaque.fillRect(2, 0, 2, 1);
    opaque.clearRect(2, 0, 1, 1);
    opaque.globalCompositeOperation = 'destination-out';
    opaque.fillRect(3, 0, 1, 1);
    log(...[0, 1, 2, 3].map((x) => at(opaque, x, 0)));`);
  assert.equal(log, [[0, 0, 0, 255], LIME, [0, 0, 0, 255], [0, 0, 0, 255]]);
});

test("the context's members and results are the page's own", async () => {
  const { log } = await run(`
    const { prototype } = CanvasRenderingContext2D;
    log(String(c), Object.keys(c), ['font', 'arc', 'lineWidth'].every((name) => Object.keys(prototype).includes(name)));
    log(c.getLineDash() instanceof Array, c.getImageData(0, 0, 1, 1) instanceof ImageData);
    log(c.getTransform() instanceof DOMMatrix, c.measureText('') instanceof TextMetrics, c.arc.length);
    log(structuredClone(new DOMMatrix().translate(1, 2)).f, new OffscreenCanvas(1, 1).getContext('2d') instanceof OffscreenCanvasRenderingContext2D);`);
  assert.equal(log, ['[object CanvasRenderingContext2D]', [], true, true, true, true, true, 5, 2, true]);
});

test("currentColor, em and the direction are the canvas element's", async () => {
  const { log } = await run(
    `const shown = document.querySelector('canvas').getContext('2d');
    Object.assign(shown, { fillStyle: 'currentColor', font: '2em serif' });
    log(shown.fillStyle, shown.font, shown.measureText('  ').actualBoundingBoxLeft);`,
    '<p dir="rtl"><canvas style="color: lime; font-size: 30px"></canvas>',
  );
  // Two spaces of Times are half an em.
  assert.equal(log, ['#00ff00', '60px serif', 30]);
});

test('what cannot be done is a fault that names it', async () => {
  const { log, faults } = await run(`
    const large = context(40000, 10);
    large.measureText('measuring is fine');
    log(at(large, 0, 0));
    c.filter = 'url(#goo)';
    context(1, 1, { colorSpace: 'display-p3' });
    c.fillText('a\\x7f\\u200b漢', 0, 10);
    at(c, 0, 0);`);
  assert.equal(log, [NONE]);
  assert.is(faults.length, 4);
  ['40000x10', 'url(#goo)', 'display-p3', 'U+6F22'].forEach((name, index) => assert.match(faults[index], name));
});

test("Skia's memory stays flat, and a canvas that was moved out of it keeps its pixels", async () => {
  const churn = (count) =>
    run(`
    c.fillStyle = 'red';
    c.fillRect(0, 0, 9, 9);
    at(c, 0, 0);
    for (let index = 0; index < ${count}; index++) {
      const other = context(1024, 1024);
      other.fillRect(0, 0, 1, 1);
      other.drawImage(other.canvas, 0, 0, 1, 1, 1, 1, 1, 1);
      at(other, 0, 0);
    }
    c.fillRect(10, 0, 9, 9);
    log(at(c, 1, 1), at(c, 11, 1));`);
  await churn(20);
  const before = skia().HEAPU8.length;
  assert.equal((await churn(60)).log, [RED, RED]);
  assert.ok(skia().HEAPU8.length - before < 64 << 20);
});

test('sines and cosines are exact at right angles, and close to the engine’s elsewhere', () => {
  assert.equal([Math.PI / 2, -Math.PI].map(sinCos), [
    [1, 0],
    [0, -1],
  ]);
  for (let angle = -20; angle < 20; angle += 0.037) {
    const [sin, cos] = sinCos(angle);
    assert.ok(Math.abs(sin - Math.sin(angle)) < 4e-15 && Math.abs(cos - Math.cos(angle)) < 4e-15, String(angle));
  }
});

test.run();
