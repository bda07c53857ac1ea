// Programs such as users write, for the tests of the built package.
import assert from 'node:assert/strict';
import { PNG } from 'pngjs';

const RED = 'gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);';

/** It needs every library that pages use: for modules, layout, text, each format of image, and workers. */
const RED_PAGE = `<!doctype html><canvas style="width: 25%"></canvas><script type="module">
  const canvas = document.querySelector('canvas');
  const [gl, paper] = [canvas.getContext('webgl2'), document.createElement('canvas').getContext('2d')];
  paper.fillText('text', 0, 20);
  const svg = 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><text y="9">a</text></svg>';
  for (const src of [svg, ...['png', 'jpeg', 'webp'].map((type) => paper.canvas.toDataURL('image/' + type))]) {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    paper.drawImage(image, 0, 0);
  }
  await new Promise((resolve) => (new Worker('data:text/javascript,postMessage(1)').onmessage = resolve));
  if (canvas.clientWidth !== 196) throw new Error('The canvas is ' + canvas.clientWidth + ' pixels wide.');
  ${RED}
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  document.title = pixel.join();
</script>`;

export const JEST_TEST = `
  const createContext = require('exact-gl');
  const { toMatchGolden } = require('exact-gl/golden');
  expect.extend({ toMatchGolden });

  test('is red', () => {
    const gl = createContext(2, 2);
    ${RED}
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    expect([...pixel]).toEqual([255, 0, 0, 255]);
    expect(gl.canvas.toBuffer().toString('latin1', 1, 4)).toBe('PNG');
    expect(gl).toMatchGolden();
  });

  test('opens a page', async () => {
    require('node:fs').writeFileSync(__dirname + '/red.html', ${JSON.stringify(RED_PAGE)});
    const page = await require('exact-gl/page').openPage(__dirname + '/red.html');
    expect([page.window.document.title, page.faults]).toEqual(['255,0,0,255', []]);
    page.close();
  });

  test('has the other entry points', async () => {
    require('exact-gl/globals');
    expect(createContext(1, 1)).toBeInstanceOf(WebGLRenderingContext);
    expect(document.createElement('canvas').getContext('webgl2')).toBeInstanceOf(WebGL2RenderingContext);
    expect(require('exact-gl/pipeline').assemble('LINES', 2)).toEqual([[0, 1]]);
    expect([...(await require('exact-gl/batch').reorderTriangles([0, 1, 2]))].sort()).toEqual([0, 1, 2]);
    expect(require('exact-gl/conformance').catalogue.map(({ name }) => name).join()).toMatch('bunny');
    const { events } = await require('exact-gl/inspector').explain({ draw(gl) { ${RED} } }, [0, 0]);
    expect(events.length).toBeGreaterThan(0);
  });`;

/** Draws until a worker has started, and once more when it runs. A worker that fails prints a warning. */
export const SERVER = `
  import createContext from 'exact-gl';

  const gl = createContext(512, 512, { threads: 2 });
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, 'attribute vec4 p; void main() { gl_Position = p; }'],
    [gl.FRAGMENT_SHADER, 'void main() { gl_FragColor = vec4(0, 1, 0, 1); }'],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);

  let workers = 0;
  process.on('worker', (worker) => worker.on('online', () => workers++));
  (async () => {
    for (let frame = 0, since = 0; frame < 2000 && since < 50; frame++, since += workers) {
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.finish();
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    const lossy = ['jpeg', 'webp'].map((type) => gl.canvas.toBuffer('image/' + type).toString('latin1', 6, 12));
    console.log(JSON.stringify({ workers, lossy, png: gl.canvas.toBuffer().toString('base64') }));
  })();`;

export function checkServerOutput(output: string): void {
  const { workers, lossy, png } = JSON.parse(output);
  assert.equal(workers, 1);
  assert.match(lossy.join(), /^JFIF.*WEBP$/);
  const green = Buffer.alloc(4 * 512 * 512, Uint8Array.of(0, 255, 0, 255));
  assert.ok(PNG.sync.read(Buffer.from(png, 'base64')).data.equals(green), 'The picture is not green.');
}

/** Compiles only if each name has a type of its own, which the lines that expect an error show. */
const TYPED = `
  const gl: WebGLRenderingContext & createContext.StackGLExtension = createContext(1, 1, { depth: false });
  const gl2: WebGL2RenderingContext & StackGLExtension = createContext(1, 1, { createWebGL2Context: true });
  const resizer: createContext.STACKGL_resize_drawingbuffer | null = gl.getExtension('STACKGL_resize_drawingbuffer');
  const destroyer: createContext.STACKGL_destroy_context | null = gl2.getExtension('STACKGL_destroy_context');
  resizer?.resize(2, 2);
  destroyer?.destroy();
  gl instanceof createContext.WebGLRenderingContext;
  const options: GoldenOptions & ContextOptions = {};
  assertGolden(createCanvas(1, 1), 'name', options);
  // @ts-expect-error
  resizer?.destroy();
  // @ts-expect-error
  createContext('1', 1);
  void openPage('a.html', { viewport: [1, 1] }).then((page) => page.window.document.title.length);
  // @ts-expect-error
  void openPage();
  // @ts-expect-error
  assertGolden();`;

const TYPED_IMPORTS = `
  import { type ContextOptions, createCanvas, type StackGLExtension } from 'exact-gl';
  import { assertGolden, type GoldenOptions } from 'exact-gl/golden';
  import { openPage } from 'exact-gl/page';
  ${['batch', 'conformance', 'globals', 'inspector', 'pipeline', 'playwright'].map((entry) => `import 'exact-gl/${entry}';`).join('')}`;

/** What each project that the package is installed into starts with. */
export const PROJECT_FILES = {
  'package.json': JSON.stringify({ private: true, allowScripts: { gl: true, esbuild: true, 'exact-gl': true } }),
  'scène.js': `export default function draw(gl) { ${RED} }`,
  'síða.html': RED_PAGE,
  'data.json': '{ "red": 1 }',
  'data.js': `import data from './data.json' with { type: 'json' };
    export default function draw(gl) { if (data.red !== 1) throw new Error('no data'); ${RED} }`,
  'validate.cjs': `const { validate } = require('exact-gl/conformance');
    validate('scène.js').then((result) => console.log(result.verdict));`,
  'scène.ts': `export default function draw(gl: WebGL2RenderingContext): void { ${RED} }`,
  'require.cjs': `const gl = require('exact-gl')(1, 1); ${RED} console.log(gl.canvas.toDataURL());`,
  'dropped.cjs': `for (let i = 0; i < 300; i++) { const gl = require('exact-gl')(1024, 1024); ${RED} gl.finish(); }
    console.log(String(process.resourceUsage().maxRSS >> 10));`,
  'page.mjs': `import { createCanvas } from 'exact-gl';
    import 'exact-gl/batch';
    import 'exact-gl/pipeline';
    const gl = createCanvas(1, 1).getContext('webgl2');
    ${RED}
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);`,
  'red.test.js': JEST_TEST,
  'server.mjs': SERVER,
  'server.cjs': SERVER.replace(/import (\w+) from ('.*')/, 'const $1 = require($2)'),
  'typed.cts': `import createContext = require('exact-gl');${TYPED_IMPORTS}${TYPED}`,
  'typed.mts': `import createContext from 'exact-gl';${TYPED_IMPORTS}${TYPED}`,
};
