// The formats and colour spaces of a drawing buffer, in both hosts of a page, against Chromium's own WebGL.
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf } from '../../page/fixtures/pages.ts';
import { closeBrowsers, withSite } from './fixtures/site.ts';

test.after(closeBrowsers);

/** Lists of levels, by the case and the way in which they were read. The last canvas stays on the page. */
const SCRIPT = `
const results = {};
const reader = new OffscreenCanvas(1, 1).getContext('webgl2');
reader.getExtension('EXT_color_buffer_float');
function uploaded(source, space, inFloats) {
  const gl = reader, texture = gl.createTexture(), type = inFloats ? gl.FLOAT : gl.UNSIGNED_BYTE;
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.unpackColorSpace = space;
  gl.texImage2D(gl.TEXTURE_2D, 0, inFloats ? gl.RGBA32F : gl.RGBA8, gl.RGBA, type, source);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const values = new (inFloats ? Float32Array : Uint8Array)(12);
  gl.readPixels(0, 0, 1, 3, gl.RGBA, type, values);
  return [...values].map((value) => (inFloats ? 255 * value : value));
}
function drawn(source, width = 1, height = 3) {
  const context = new OffscreenCanvas(width, height).getContext('2d');
  context.fillRect(0, 0, width, height);
  context.drawImage(source, 0, 0);
  return [...context.getImageData(0, 0, width, height).data];
}
function open(format, space, attributes, colors) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 3 });
  const gl = canvas.getContext('webgl2', attributes);
  gl.getExtension('EXT_color_buffer_float');
  gl.drawingBufferStorage(gl[format], 1, colors.length);
  gl.drawingBufferColorSpace = space;
  gl.enable(gl.SCISSOR_TEST);
  colors.forEach((color, row) => {
    gl.scissor(0, row, 1, 1);
    gl.clearColor(...color);
    gl.clear(gl.COLOR_BUFFER_BIT);
  });
  return gl;
}
for (const premultipliedAlpha of [true, false]) for (const space of ['srgb', 'display-p3']) {
  for (const format of ['RGBA8', 'SRGB8_ALPHA8', 'RGBA16F']) {
    const gl = open(format, space, { premultipliedAlpha }, [[0.8, 0.4, 0.2, 1], [0.16, 0.2, 0.12, 0.8], [1.2, 0.6, -0.1, 1]]);
    const note = (way, levels) => (results[[format, space, premultipliedAlpha, way].join(' ')] = levels);
    note('drawn', drawn(gl.canvas));
    for (const to of ['srgb', 'display-p3']) note('uploaded to ' + to, uploaded(gl.canvas, to));
    if (format === 'RGBA16F') note('uploaded as floats', uploaded(gl.canvas, 'srgb', true));
    const image = Object.assign(new Image(), { src: gl.canvas.toDataURL() });
    const bitmap = await createImageBitmap(gl.canvas);
    await image.decode();
    // Chromium keeps half floats in both, and so converts what is out of range before it clamps.
    const rows = format === 'RGBA16F' ? 4 : 0;
    note('saved', uploaded(image, space).slice(rows));
    note('as a bitmap', uploaded(bitmap, space).slice(rows));
    gl.getExtension('WEBGL_lose_context').loseContext();
  }
}
const cleared = open('RGBA8', 'srgb', { preserveDrawingBuffer: true }, Array(3).fill([1, 0, 0, 1]));
cleared.drawingBufferColorSpace = 'srgb';
results.kept = drawn(cleared.canvas);
cleared.drawingBufferColorSpace = 'display-p3';
cleared.readPixels(0, 0, 1, 1, cleared.RGBA, cleared.UNSIGNED_BYTE, (results.cleared = new Uint8Array(4)));
results.cleared = [...results.cleared];
const { canvas } = open('RGBA16F', 'display-p3', {}, [[0.8, 0.4, 0.2, 1]]);
results.stretched = drawn(document.body.appendChild(canvas), 2, 4);`;

const inBrowser = (webgl) =>
  withSite(
    { webgl, files: { 'index.html': '<!doctype html><body style="margin:0;display:flex;align-items:start">' } },
    async (page, errors) => {
      const results = await page.evaluate(`(async () => { ${SCRIPT}; return results; })()`);
      const shown = [...PNG.sync.read(await page.screenshot({ clip: { x: 0, y: 0, width: 2, height: 4 } })).data];
      assert.equal(errors, []);
      return { results, shown };
    },
  );

let chromium;
const expected = async () => (chromium ??= await inBrowser('browser'));

/** Chromium converts in half floats on some of these ways, and its rasterizer rounds sRGB otherwise than ours. */
function assertNear(actual, wanted) {
  assert.equal(Object.keys(actual), Object.keys(wanted));
  const isNear = (name) => wanted[name].every((level, at) => Math.abs(level - actual[name][at]) <= 2);
  const far = Object.keys(wanted).filter((name) => !isNear(name));
  assert.equal(
    far.map((name) => `${name}: ${actual[name]} for ${wanted[name]}`),
    [],
  );
}

test('in a browser, the canvas is shown, drawn, saved and uploaded as Chromium does it', async () => {
  const [ours, theirs] = [await inBrowser('injected'), await expected()];
  assertNear({ ...ours.results, shown: ours.shown }, { ...theirs.results, shown: theirs.shown });
});

test('in Node too', async () => {
  const page = `<!doctype html><body><script type="module">${SCRIPT}; log(JSON.stringify(results));</script>`;
  const { log, faults } = await logOf(page, 500);
  assert.equal(faults, []);
  assertNear(JSON.parse(log[0]), (await expected()).results);
});

test.run();
