// The script in a Chromium without WebGL. Where it can, a test takes the expected values from Chromium's own WebGL.
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { closeBrowsers, withSite } from './fixtures/site.ts';

test.after(closeBrowsers);

/** Red below and, where `alpha` allows, a translucent green above. */
const KIT = `
function paint(gl, top = [0, 0.4, 0, 0.4]) {
  gl.disable(gl.SCISSOR_TEST);
  gl.clearColor(...top);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight / 2);
  gl.clearColor(1, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
}
function open(attributes, type = 'webgl2') {
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 2 });
  return document.body.appendChild(canvas).getContext(type, attributes);
}
function copied(source) {
  const context = new OffscreenCanvas(1, 2).getContext('2d');
  context.drawImage(source, 0, 0);
  return [...context.getImageData(0, 0, 1, 2).data];
}
function read(gl) {
  const pixels = new Uint8Array(8);
  gl.readPixels(0, 0, 1, 2, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return [...pixels];
}
const frame = () => new Promise(requestAnimationFrame);
const frames = async () => { for (let n = 0; n < 4; n++) await frame(); };
const answer = (worker) => new Promise((done, fail) => { worker.onmessage = ({ data }) => done(data); worker.onerror = (e) => fail(new Error(e.message)); });
const thrown = (run) => { try { return run(); } catch (error) { return error.name; } };
`;
const PAGE = `<!doctype html><body style="margin:0;background:#00f;display:flex;align-items:start"><script src="/kit.js"></script>`;
const filesWith = (files) => ({ 'index.html': PAGE, 'kit.js': KIT, ...files });
const evaluate = (page, body) => page.evaluate(`(async () => { ${body} })()`);
const pixelsOf = (png) => [...PNG.sync.read(png).data];

async function asChromium(body, files = {}, finish = async (result) => result) {
  const results = [];
  for (const webgl of ['injected', 'browser']) {
    const run = async (page, errors) => ({ result: await finish(await evaluate(page, body), page), errors });
    results.push(await withSite({ webgl, files: filesWith(files) }, run));
  }
  assert.is(...results.map((each) => JSON.stringify(each)));
  return results[0].result;
}

test('the classes are those of WebGL, and a canvas has one context', async () => {
  const result = await asChromium(`
    const gl = open(), gl1 = open({}, 'experimental-webgl'), plain = document.createElement('canvas');
    let refusals = 0;
    plain.addEventListener('webglcontextcreationerror', (event) => (refusals += event instanceof WebGLContextEvent));
    plain.getContext('2d');
    return [gl instanceof WebGL2RenderingContext, gl instanceof WebGLRenderingContext, gl1.constructor.name, String(gl),
      gl.createBuffer() instanceof WebGLBuffer, gl.canvas instanceof HTMLCanvasElement, gl.canvas.getContext('webgl2') === gl,
      gl.canvas.getContext('2d'), gl.canvas.getContext('webgl'), plain.getContext('webgl'), refusals,
      thrown(() => new WebGLTexture()), thrown(() => gl.canvas.transferControlToOffscreen()),
      thrown(() => new OffscreenCanvas(1, 1).getContext('experimental-webgl')), thrown(() => gl.bindBuffer(0, {})),
      HTMLCanvasElement.prototype.getContext.name, new Worker('/kit.js').constructor === Worker];`);
  assert.is(result[0], true);
});

test('the drawing buffer follows every way of setting a size', async () => {
  const sizes = await asChromium(`
    const gl = open(), { canvas } = gl, sizes = [];
    for (const change of [() => (canvas.width = 5), () => canvas.setAttribute('width', '7'), () => canvas.removeAttribute('width'),
      () => (canvas.attributes.height.value = '9'), () => (canvas.width = 0)]) {
      change();
      sizes.push([gl.drawingBufferWidth, gl.drawingBufferHeight]);
    }
    return sizes;`);
  assert.equal(sizes[2], [300, 2]);
});

test('a canvas is cleared for scripts once it is shown, and stays on the screen', async () => {
  const [before, after, screen] = await asChromium(
    `const all = [open(), open({ preserveDrawingBuffer: true }), open({ alpha: false }), open({ premultipliedAlpha: false }), open(), open()];
    all[4].canvas.remove();
    all[5].canvas.hidden = true;
    all.forEach((gl) => paint(gl));
    const before = all.map((gl) => [read(gl)]);
    await frames();
    return [before, all.map((gl) => [read(gl), copied(gl.canvas)])];`,
    {},
    async (result, page) => [...result, pixelsOf(await page.screenshot({ clip: { x: 0, y: 0, width: 4, height: 2 } }))],
  );
  assert.equal(before[0][0], [255, 0, 0, 255, 0, 102, 0, 102]);
  assert.equal(after[0][0], [0, 0, 0, 0, 0, 0, 0, 0]);
  assert.equal(screen.slice(0, 4), [0, 102, 153, 255]);
});

test('a colour that is larger than its alpha is added to what is behind the canvas', async () => {
  const screen = await asChromium(`paint(open(), [0.8, 0.4, 0, 0]); await frames();`, {}, async (_, page) =>
    pixelsOf(await page.screenshot({ clip: { x: 0, y: 0, width: 1, height: 2 } })),
  );
  assert.equal(screen, [204, 102, 255, 255, 255, 0, 0, 255]);
});

test('all callbacks of one frame draw on one buffer, and the next frame starts on a clear one', async () => {
  const seen = await asChromium(`
    const gl = open(), seen = [];
    await new Promise((done) => {
      requestAnimationFrame(() => {
        requestAnimationFrame(() => done(seen.push(read(gl))));
        paint(gl);
      });
      requestAnimationFrame(() => seen.push(read(gl)));
    });
    return seen;`);
  assert.equal([seen[0][0], seen[1][0]], [255, 0]);
});

test('a canvas is saved and copied as in Chromium, with the colour under alpha', async () => {
  const [files] = await asChromium(
    `const dataUrl = (blob) => new Promise((done) => Object.assign(new FileReader(), { onload() { done(this.result); } }).readAsDataURL(blob));
    const files = [], copies = [];
    for (const premultipliedAlpha of [true, false]) {
      const top = premultipliedAlpha ? undefined : [1, 0.6, 0.2, 1 / 255];
      const gl = open({ premultipliedAlpha, preserveDrawingBuffer: true });
      const off = new OffscreenCanvas(1, 2).getContext('webgl', { premultipliedAlpha });
      for (const each of [gl, off]) paint(each, top);
      files.push(gl.canvas.toDataURL(), await dataUrl(await new Promise((done) => gl.canvas.toBlob(done))), await dataUrl(await off.canvas.convertToBlob()));
      copies.push(gl.canvas.toDataURL('image/jpeg').slice(0, 16), copied(await createImageBitmap(gl.canvas)), copied(off.canvas.transferToImageBitmap()), read(off));
    }
    return [files, copies];`,
    {},
    async ([files, copies]) => [files.map((url) => pixelsOf(Buffer.from(url.split(',')[1], 'base64'))), copies],
  );
  assert.equal(files[3], [255, 153, 51, 1, 255, 0, 0, 255]);
});

const WORKER_BODY = `
  const gl = new OffscreenCanvas(1, 2).getContext('webgl2');
  gl.clearColor(0, 1, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  const report = (text) => postMessage([gl instanceof WebGL2RenderingContext, read(gl), location.pathname.replace(/^http.*/, 'blob'), location.search, text]);`;

test('workers of every kind have WebGL, and keep their own URL', async () => {
  const answers = await asChromium(
    `const source = 'importScripts("' + origin + '/kit.js");' + ${JSON.stringify(WORKER_BODY)} + 'report(name)';
    const url = URL.createObjectURL(new Blob([source]));
    const fromBlob = new Worker(url, { name: 'named' });
    URL.revokeObjectURL(url);
    const workers = [new Worker('in/classic.js?a=1'), new Worker(new URL('/in/module.js', origin), { type: 'module' }), new Worker('in/outer.js'), fromBlob];
    return Promise.all(workers.map(answer));`,
    {
      'in/text.txt': 'beside the worker',
      'in/classic.js': `importScripts('../kit.js'); ${WORKER_BODY} fetch('text.txt').then((it) => it.text()).then(report);`,
      'in/module.js': `import { read } from './kit.mjs'; ${WORKER_BODY} report(await (await fetch(new Request('text.txt'))).text());`,
      'in/kit.mjs': `${KIT} export { read };`,
      'in/outer.js': `new Worker('classic.js').onmessage = ({ data }) => postMessage(data);`,
    },
  );
  assert.equal(answers[0], [true, [0, 255, 0, 255, 0, 255, 0, 255], '/in/classic.js', '?a=1', 'beside the worker']);
});

const DRAWN_BY_WORKER = {
  body: `
    const canvas = document.body.appendChild(Object.assign(document.createElement('canvas'), { width: 1, height: 2 }));
    const offscreen = canvas.transferControlToOffscreen();
    window.worker = new Worker('worker.js');
    worker.postMessage({ deep: [offscreen] }, [offscreen]);
    const result = await answer(worker);
    await frames();
    return result;`,
  files: {
    'worker.js': `importScripts('kit.js');
      onmessage = async ({ data }) => {
        const gl = data.deep[0].getContext('webgl2');
        paint(gl);
        gl.drawArrays(gl.POINTS, 0, 1);
        await frames();
        postMessage([Object.keys(data), read(gl)]);
      };`,
  },
};

test('a canvas that a worker draws is on the screen', async () => {
  const [, screen] = await asChromium(DRAWN_BY_WORKER.body, DRAWN_BY_WORKER.files, async (result, page) => [
    result,
    pixelsOf(await page.screenshot({ clip: { x: 0, y: 0, width: 1, height: 2 } })),
  ]);
  assert.equal(screen, [0, 102, 153, 255, 255, 0, 0, 255]);
});

const PICTURE = `const { image, faults, isWebGL } = await exactGL.picture(); return [[...image.data], isWebGL, faults];`;
const PAINTED = [255, 0, 0, 255, 0, 102, 0, 102];

test("the picture of a worker's canvas has its exact bytes and its faults", () =>
  withSite({ files: filesWith(DRAWN_BY_WORKER.files) }, async (page) => {
    await evaluate(page, DRAWN_BY_WORKER.body);
    const [bytes, isWebGL, faults] = await evaluate(page, PICTURE);
    assert.equal([bytes, isWebGL], [PAINTED, true]);
    assert.match(faults.join(), /rejected draw 0/);
  }));

test('a picture that cannot be had says why', () =>
  withSite({ files: filesWith() }, async (page) => {
    const why = (code) => evaluate(page, `return exactGL.picture(${code}).catch(({ message }) => message)`);
    assert.match(await why(''), /no WebGL context/);
    assert.match(await why('"body"'), /a <body>, which is no canvas/);
    assert.match(await why('document.createElement("canvas")'), /has no context/);
    await evaluate(page, `open().getExtension('WEBGL_lose_context').loseContext()`);
    assert.match(await why(''), /lost its context/);
  }));

for (const webgl of ['injected', 'tag']) {
  test(`frames have WebGL with their own classes, when the script is ${webgl === 'tag' ? 'in a tag' : webgl}`, () => {
    const files = filesWith({
      'index.html': `<!doctype html><script src="/exact-gl.js"></script><body><iframe src="frame.html"></iframe>`,
      'frame.html': `${PAGE}<script>var gl = open(); paint(gl); var isOwn = gl instanceof WebGL2RenderingContext;</script>`,
    });
    return withSite({ webgl, files }, async (page, errors) => {
      const found = await evaluate(
        page,
        `const { contentDocument } = document.body.appendChild(document.createElement('iframe'));
        const gl = contentDocument.createElement('canvas').getContext('webgl');
        return [frames[0].isOwn, gl instanceof frames[1].WebGLRenderingContext, gl.getParameter(gl.VIEWPORT) instanceof frames[1].Int32Array];`,
      );
      assert.equal([found, await evaluate(page, PICTURE), errors], [[true, true, true], [PAINTED, true, []], []]);
    });
  });
}

test("a page's own globals do not disturb the script", () =>
  withSite(
    { files: filesWith({ 'index.html': `${PAGE}<script>class Map {}; var Set = 0, process = {};</script>` }) },
    async (page) =>
      assert.equal(
        await evaluate(page, `paint(open()); return (await exactGL.picture()).image.data.join()`),
        PAINTED.join(),
      ),
  ));

test('the documented Content-Security-Policy is enough, and a stricter one is named', async () => {
  const run = (policy) =>
    withSite(
      { files: filesWith(DRAWN_BY_WORKER.files), headers: { 'content-security-policy': policy } },
      async (page, errors) => {
        const hasContext = await evaluate(page, `return open() !== null`);
        const drew = await evaluate(page, DRAWN_BY_WORKER.body).then(Boolean, () => false);
        await evaluate(page, 'await frames()');
        return { works: [hasContext, drew], said: errors.filter((error) => error.startsWith('exact-gl')).join() };
      },
    );
  assert.equal(await run("default-src 'self'; style-src 'unsafe-inline'; script-src 'self' 'wasm-unsafe-eval' blob:"), {
    works: [true, true],
    said: '',
  });
  const { works, said } = await run("default-src 'self'");
  assert.equal(works, [false, false]);
  assert.match(said, /Add 'wasm-unsafe-eval'.*Add blob:/);
});

const BUSY_FRAMES = `
  const gl = new OffscreenCanvas(256, 256).getContext('webgl2');
  gl.polygonOffset(-0, Infinity);
  const hashes = [];
  for (let round = 0; round < 12; round++) {
    const program = gl.createProgram();
    for (const [type, source] of [
      [gl.VERTEX_SHADER, 'void main() { float n = float(gl_VertexID); gl_Position = vec4(sin(n * 0.001) + sin(n) * 0.1, cos(n * 0.0013) + cos(n * 2.0) * 0.1, 0, 1); }'],
      [gl.FRAGMENT_SHADER, 'out highp vec4 color; void main() { color = sin(gl_FragCoord * ' + round + '.5); }'],
    ]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, '#version 300 es\\n' + source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.drawArrays(gl.TRIANGLES, 0, 30000);
    const pixels = new Uint8Array(4 * 256 * 256);
    gl.readPixels(0, 0, 256, 256, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    hashes.push(pixels.reduce((hash, byte) => Math.imul(hash, 31) + byte, 0));
    await new Promise((done) => setTimeout(done, 50));
  }
  return hashes;`;

test('an isolated page shares its drawing among threads, and gets the same bytes', async () => {
  const headers = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
  // Word 4 of a job's slot counts the tasks that workers have taken.
  const spy = `<script>
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) { window.slots ??= new Int32Array(message.jobSlots); postMessage.call(this, message); };
    setInterval(() => (window.hasShared ||= window.slots?.[16 + 4] > 0), 10);
  </script>`;
  const run = (headers) =>
    withSite({ headers, options: { threads: 3 }, files: { 'index.html': spy } }, async (page, errors) => {
      let hashes = await evaluate(page, BUSY_FRAMES);
      // On a busy machine, the frames can be over before a worker has started.
      for (let left = 10; left > 0 && headers !== undefined && !(await page.evaluate('hasShared')); left--) {
        hashes = await evaluate(page, BUSY_FRAMES);
      }
      return { hashes, shared: [page.workers().length, await page.evaluate('hasShared')], errors };
    });
  const [alone, isolated] = [await run(), await run(headers)];
  assert.is(new Set(alone.hashes).size, 12);
  assert.equal(alone.shared, [0, false]);
  assert.equal(isolated, { hashes: alone.hashes, shared: [2, true], errors: [] });
});

test.run();
