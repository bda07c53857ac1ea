// Canvases as a page sees them. Where the standards leave a choice, the expected values are Chromium's.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf, withPage } from '../../fixtures/pages.ts';
import { shownBy } from '../../shown.ts';

const HELPERS = `
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const attempt = (run) => { try { return run(); } catch (error) { return error.name; } };
  const canvasOf = (width, height) => Object.assign(document.createElement('canvas'), { width, height });
  const fill = (gl, ...color) => { gl.clearColor(...color); gl.clear(gl.COLOR_BUFFER_BIT); return gl; };
  function pixels(gl, width = 1, height = 1) {
    const bytes = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return bytes.join();
  }
  /** The first column of the texture that the source fills. */
  function texels(source, flags = {}, height = 1) {
    const gl = (window.reader ??= new OffscreenCanvas(1, 1).getContext('webgl'));
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flags.flip ?? false);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, flags.premultiply ?? false);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    return gl.getError() || pixels(gl, 1, height);
  }`;
const pageOf = (script, body = '') => `<!doctype html><body>${body}<script type="module">${HELPERS};${script}</script>`;
const QUIET = { console: { warn() {} } };

async function run(script, body) {
  const { log, faults } = await logOf(pageOf(script, body), 500, QUIET);
  assert.equal(faults, []);
  return log;
}

const [RED, NONE] = ['255,0,0,255', '0,0,0,0'];
const firstPixel = (subject) => shownBy(subject).image.data.subarray(0, 4).join();

test('the size follows the attributes, however they are set', async () => {
  const log = await run(
    `const canvas = document.querySelector('canvas');
    log(canvas.width, canvas.height, canvas.cloneNode().getContext('webgl').drawingBufferWidth);
    const gl = fill(canvas.getContext('webgl'), 1, 0, 0, 1);
    canvas.width = 7;
    log(pixels(gl));
    canvas.setAttribute('height', '9.5px');
    log(gl.drawingBufferHeight, pixels(gl));
    canvas.width = -1;
    log(canvas.getAttribute('width'));
    canvas.removeAttribute('height');
    log(gl.drawingBufferHeight);`,
    '<canvas width=" 7px" height="-2"></canvas>',
  );
  assert.equal(log, [7, 150, 7, RED, 9, NONE, '300', 150]);
});

test('a canvas has one context, whose objects, arrays and errors are the page’s own', async () => {
  const log = await run(`
    const canvas = canvasOf(2, 2);
    const gl = canvas.getContext('webgl', { rules: { nonsense: 1 }, threads: -1, stencil: 1 });
    log(canvas.getContext('experimental-webgl') === gl, canvas.getContext('webgl2'), canvas.getContext('2d'));
    log(gl.canvas === canvas, gl.constructor.name, gl instanceof WebGLRenderingContext, gl instanceof WebGL2RenderingContext);
    log(gl.createBuffer() instanceof WebGLBuffer, gl.createTexture().constructor === WebGLTexture, Object.keys(gl));
    log(gl.getParameter(gl.VIEWPORT) instanceof Int32Array, gl.getSupportedExtensions() instanceof Array);
    log(gl.getContextAttributes() instanceof Object, gl.getContextAttributes().stencil, WebGLRenderingContext.RGBA);
    try { gl.bindBuffer(gl.ARRAY_BUFFER, {}); } catch (error) { log(error instanceof TypeError); }
    log(attempt(() => gl.clear.call({}, 0)), attempt(() => new WebGLBuffer()));
    log(gl.getExtension('OES_vertex_array_object') === gl.getExtension('OES_vertex_array_object'));
    const names = [];
    for (const name in gl) names.push(name);
    log(['canvas', 'drawArrays', 'TRIANGLES', 'texImage3D'].map((name) => names.includes(name)));`);
  assert.equal(log, [
    ...[true, null, null],
    ...[true, 'WebGLRenderingContext', true, false],
    ...[true, true, []],
    ...[true, true],
    ...[true, true, 0x1908],
    ...[true, 'TypeError', 'TypeError', true],
    [true, true, true, false],
  ]);
});

test('what one page patches, the next does not have', async () => {
  const look = `const gl = canvasOf(1, 1).getContext('webgl2');
    log(pixels(fill(gl, 1, 0, 0, 1)), 'mark' in gl.createBuffer(), 'mark' in gl.getExtension('WEBGL_lose_context'));`;
  const patch = `WebGL2RenderingContext.prototype.clear = () => {};
    WebGLBuffer.prototype.mark = Object.getPrototypeOf(WebGLBuffer.prototype).mark = 1;`;
  assert.equal(await run(patch + look), [NONE, true, true]);
  assert.equal(await run(look), [RED, false, false]);
});

test('a frame clears the drawing buffer of a canvas that it paints, and the picture stays', async () => {
  const script = `
    const make = (id, attributes) => fill(document.getElementById(id).getContext('webgl2', attributes), 1, 0, 0, 1);
    const all = [make('shown'), make('kept', { preserveDrawingBuffer: true }), make('undisplayed'), make('hidden'), make('far')];
    all.push(fill(canvasOf(1, 1).getContext('webgl2'), 1, 0, 0, 1));
    const before = all.map((gl) => pixels(gl));
    await frame();
    window.found = JSON.stringify([before, all.map((gl) => texels(gl.canvas)), all.map((gl) => pixels(gl))]);`;
  const body = `<canvas id="shown"></canvas><canvas id="kept"></canvas>
    <p style="display: none"><canvas id="undisplayed"></canvas></p><canvas id="hidden" style="visibility: hidden"></canvas>
    <canvas id="far" style="position: absolute; left: -9999px"></canvas>`;
  await withPage(pageOf(script, body), async (page) => {
    await page.advance(100);
    const after = [NONE, ...Array(5).fill(RED)];
    assert.equal(JSON.parse(page.window.found), [Array(6).fill(RED), after, after]);
    assert.is(firstPixel(page.canvas('#shown')), RED);
    assert.is(firstPixel(page.canvas('#shown').getContext('webgl2')), RED);
  });
});

test('a draw to a framebuffer object leaves the frame on show, and one to the canvas starts afresh', async () => {
  await withPage(pageOf('', '<canvas width="2" height="1"></canvas>'), async (page) => {
    const gl = page.window.document.querySelector('canvas').getContext('webgl2');
    gl.clearColor(1, 0, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    await page.advance(20);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 1, 1);
    gl.framebufferRenderbuffer(
      gl.FRAMEBUFFER,
      gl.COLOR_ATTACHMENT0,
      gl.RENDERBUFFER,
      gl.getParameter(gl.RENDERBUFFER_BINDING),
    );
    gl.clear(gl.COLOR_BUFFER_BIT);
    assert.is(shownBy(gl).image.data.join(), `${RED},${RED}`);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(1, 0, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    assert.is(shownBy(gl).image.data.join(), `${NONE},${RED}`);
  });
});

test('uploads flip and premultiply as asked, but never a bitmap, and never twice', async () => {
  const log = await run(`
    const data = new ImageData(new Uint8ClampedArray([200, 100, 50, 128, 1, 2, 3, 255]), 1, 2);
    const both = { flip: true, premultiply: true };
    log(texels(data, {}, 2), texels(data, both, 2));
    log(texels(await createImageBitmap(data, { premultiplyAlpha: 'none' }), both, 2));
    log(reader.getParameter(reader.UNPACK_FLIP_Y_WEBGL), reader.getParameter(reader.UNPACK_PREMULTIPLY_ALPHA_WEBGL));
    // Light beyond its alpha would not survive a division by that.
    const { canvas } = fill(canvasOf(1, 1).getContext('webgl'), 1, 0.2, 0, 0.4);
    log(texels(canvas, { premultiply: true }));
    log(texels(fill(canvasOf(1, 1).getContext('webgl'), 0.2, 0, 0, 0.2).canvas));
    const closed = await createImageBitmap(data);
    closed.close();
    log(texels(closed), texels(new Image()), texels(canvasOf(0, 1)));`);
  const straight = '200,100,50,128,1,2,3,255';
  const invalidValue = 0x501;
  assert.equal(log, [
    ...[straight, '1,2,3,255,100,50,25,128', straight, true, true],
    ...['255,51,0,102', '255,0,0,51', invalidValue, invalidValue, invalidValue],
  ]);
});

test('a video is a fault that names it', async () => {
  const script = `texels(Object.assign(document.createElement('video'), { src: 'clip.mp4' }));`;
  const { faults } = await logOf(pageOf(script), 0, QUIET);
  assert.match(faults.join('\n'), /texImage2D was given a video \(http:\/\/localhost\/clip\.mp4\)/);
});

test('fences and context events wait for a task of the page', async () => {
  const log = await run(`
    const gl = canvasOf(1, 1).getContext('webgl2');
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    const isSignaled = () => gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED;
    log(isSignaled(), await new Promise((resolve) => setTimeout(() => resolve(isSignaled()))));
    const extension = gl.getExtension('WEBGL_lose_context');
    gl.canvas.addEventListener('webglcontextlost', (event) => {
      log(event instanceof WebGLContextEvent, gl.isContextLost());
      event.preventDefault();
      setTimeout(() => extension.restoreContext());
    });
    gl.canvas.addEventListener('webglcontextrestored', () => log(pixels(fill(gl, 1, 0, 0, 1)), performance.now()));
    extension.loseContext();`);
  assert.equal(log, [false, true, true, true, RED, 0]);
});

test('a canvas is saved as a file that decodes to its picture', async () => {
  const log = await run(`
    const { canvas } = fill(canvasOf(3, 2).getContext('webgl'), 1, 0, 0, 1);
    const image = Object.assign(new Image(), { src: canvas.toDataURL('image/none') });
    await image.decode();
    log(image.src.slice(0, 22), image.width, texels(image), canvasOf(0, 1).toDataURL());
    const blob = await new Promise((resolve) => canvas.toBlob(resolve));
    log(blob instanceof Blob, blob.type, texels(await createImageBitmap(blob)));
    log(await new Promise((resolve) => canvasOf(1, 0).toBlob(resolve)));`);
  assert.equal(log, ['data:image/png;base64,', 3, RED, 'data:,', true, 'image/png', RED, null]);
});

test('an OffscreenCanvas hands its picture to a bitmap, and that to a canvas', async () => {
  const log = await run(`
    for (const preserveDrawingBuffer of [false, true]) {
      const gl = fill(new OffscreenCanvas(3, 4).getContext('webgl', { preserveDrawingBuffer }), 1, 0, 0, 1);
      const bitmap = gl.canvas.transferToImageBitmap();
      const canvas = canvasOf(9, 9);
      canvas.getContext('bitmaprenderer').transferFromImageBitmap(bitmap);
      log(pixels(gl), bitmap.width, canvas.width, (await createImageBitmap(canvas)).width, texels(canvas));
    }
    log(attempt(() => new OffscreenCanvas(-1, 1)), attempt(() => new OffscreenCanvas(1, 1).getContext('none')));
    log(attempt(() => new OffscreenCanvas(1, 1).transferToImageBitmap()));
    log(await new OffscreenCanvas(0, 1).convertToBlob().catch((error) => error.name));
    log((await fill(new OffscreenCanvas(1, 1).getContext('webgl'), 0, 0, 0, 1).canvas.convertToBlob()).type);`);
  const handed = [NONE, 0, 9, 3, RED];
  assert.equal(log, [
    ...handed,
    ...handed,
    'TypeError',
    'TypeError',
    'InvalidStateError',
    'IndexSizeError',
    'image/png',
  ]);
});

test('a placeholder shows what a worker draws, even after the worker has ended', async () => {
  const script = `const canvas = document.querySelector('canvas');
    const offscreen = canvas.transferControlToOffscreen();
    const worker = new Worker('worker.js');
    worker.postMessage(offscreen, [offscreen]);
    await frame();
    await frame();
    worker.terminate();
    const refusals = [() => (canvas.width = 1), () => canvas.getContext('2d'), () => offscreen.getContext('2d')];
    window.found = JSON.stringify([offscreen.width, canvas.width, texels(canvas), ...refusals.map(attempt)]);`;
  const worker = `onmessage = ({ data }) => {
    const gl = Object.assign(data, { width: 7 }).getContext('webgl2');
    gl.clearColor(1, 0, 0, Number(gl instanceof WebGL2RenderingContext && data instanceof OffscreenCanvas));
    gl.clear(gl.COLOR_BUFFER_BIT);
  };`;
  await withPage({ 'index.html': pageOf(script, '<canvas></canvas>'), 'worker.js': worker }, async (page) => {
    await page.advance(100);
    assert.equal(JSON.parse(page.window.found), [0, 7, RED, ...Array(3).fill('InvalidStateError')]);
    assert.is(page.canvas(), page.window.document.querySelector('canvas'));
    assert.is(firstPixel(page.canvas()), RED);
  });
});

test('the picture is that of the largest WebGL canvas in the document, or else of one that drew', async () => {
  const script = `
    for (const id of ['small', 'large']) document.getElementById(id).getContext('webgl');
    fill(Object.assign(canvasOf(5, 5), { id: 'drawn' }).getContext('webgl'), 1, 0, 0, 1);
    for (let probe = 0; probe < 12; probe++) canvasOf(50, 50).getContext('webgl', { antialias: false });`;
  const body = `<canvas id="small" width="2" height="2"></canvas><canvas id="large" width="3" height="3"></canvas>
    <canvas id="unused"></canvas>`;
  await withPage(pageOf(script, body), (page) => {
    assert.equal([page.canvas().id, page.canvas('#small').id], ['large', 'small']);
    assert.throws(() => page.canvas('#none'), /matches nothing in the page. Its canvases are: #small, #large, #unused/);
    assert.throws(() => page.canvas('body'), /matches a <body>, which is no canvas/);
    assert.throws(() => page.canvas('##'), /is not a CSS selector/);
    assert.throws(() => shownBy(page.canvas('#unused')), /has no context/);
    page.window.document.body.replaceChildren();
    assert.is(page.canvas().id, 'drawn');
  });
});

test('a 2D canvas can be the picture, and names the contexts that were copied', async () => {
  const script = `const gl = fill(canvasOf(1, 1).getContext('webgl'), 0.2, 0, 0, 0.2);
    document.querySelector('canvas').getContext('2d').drawImage(gl.canvas, 0, 1);
    fill(canvasOf(1, 1).getContext('webgl'), 0, 0, 0, 1);`;
  const check = (page) => {
    const { image, isPremultiplied, contexts } = shownBy(page.canvas('canvas'));
    assert.equal([image.data.join(), isPremultiplied, contexts.length], [`255,0,0,51,${NONE}`, false, 1]);
  };
  await withPage(pageOf(script, '<canvas width="1" height="2"></canvas>'), check, QUIET);
});

test('closing a page frees its contexts', async () => {
  const gl = await withPage(pageOf("fill(canvasOf(1, 1).getContext('webgl'), 1, 0, 0, 1)"), (page) =>
    page.canvas().getContext('webgl'),
  );
  assert.ok(gl.isContextLost());
  assert.throws(() => shownBy(gl), /The page is closed/);
});

test('a page without WebGL says so, with what went wrong in it', async () => {
  await withPage('<canvas></canvas><script>missing()</script>', (page) => {
    assert.throws(() => page.canvas(), /made no WebGL context by 0 ms[^]*missing is not defined/);
  });
});

test.run();
