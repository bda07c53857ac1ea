// Runs the built `exact-gl/globals` in Node, Vitest and Jest, alone and on top of jsdom and happy-dom.
import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ROOT } from '../../../scripts/process.mjs';
import { createProject } from '../../../scripts/test-project.ts';

const project = createProject();
test.after(() => project.remove());

const CHECKS = readFileSync(`${import.meta.dirname}/fixtures/checks.js`, 'utf8');
const CLI = project.path('node_modules/exact-gl/dist/cli/index.js');
const ENV = { NOW: String(Date.now()) };

const FILES = {
  'assets/orange.png': PNG.sync.write({ width: 2, height: 3, data: Buffer.alloc(24, Uint8Array.of(255, 128, 0, 255)) }),
  'assets/orange.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2"><path d="M0 0h2v2H0" fill="#ff8000"/></svg>`,
  'assets/data.json': '{ "a": 1 }',
  'assets/double.js': 'export const double = (x) => 2 * x;',
  'assets/classic.js': 'log.push("classic");',
  'assets/module.js': `import { double } from './double.js'; log.push('module ' + double(2));`,
  'assets/worker.js': `import { double } from './double.js';
    onmessage = ({ data }) => setTimeout(async () => postMessage({ bytes: data.bytes.map(double), text: await data.blob.text() }), 10);`,
  'before.cjs': `const names = 'fetch XMLHttpRequest Response Blob URL Event EventTarget AbortController structuredClone TextDecoder ReadableStream MessageChannel WebAssembly Date setTimeout performance';
    globalThis.had = { ...Object.fromEntries(names.split(' ').map((name) => [name, globalThis[name]])), random: Math.random };`,
  'node.js': `import { test } from 'node:test'; import './before.cjs'; import 'exact-gl/globals';\n${CHECKS}`,
  'vitest.config.js': `export default { test: { globals: true, dir: 'vitest', setupFiles: ['./before.cjs', 'exact-gl/globals'] } };`,
  'jest.config.json': JSON.stringify({ roots: ['jest'], setupFiles: ['./before.cjs', 'exact-gl/globals'] }),
};
for (const [file, contents] of Object.entries(FILES)) project.write(file, contents);

// Jest runs all files in one process, where happy-dom's windows share their classes. So that one comes twice.
const JEST_ENVIRONMENTS = ['node', 'jsdom', '@happy-dom/jest-environment', '@happy-dom/jest-environment'];
JEST_ENVIRONMENTS.forEach((name, at) =>
  project.write(`jest/${at}.test.cjs`, `/** @jest-environment ${name} */\n${CHECKS}`),
);
for (const name of ['node', 'jsdom', 'happy-dom'])
  project.write(`vitest/${name}.test.js`, `// @vitest-environment ${name}\n${CHECKS}`);

function passes(args) {
  const { status, stdout, stderr } = project.node(args, ENV);
  assert.is(status, 0, stdout + stderr);
  return stdout + stderr;
}

function run(code) {
  project.write('program.js', `import 'exact-gl/globals';\n${code}`);
  return project.node(['program.js']);
}

test('in Node', () => assert.match(passes(['--test-reporter=tap', 'node.js']), /# pass 13\n/));

test('in Vitest', () => assert.match(passes([`${ROOT}/node_modules/vitest/vitest.mjs`, 'run']), /Tests +42 passed/));

test('in Jest', () => assert.match(passes([`${ROOT}/node_modules/jest/bin/jest.js`, '-i']), /Tests: +56 passed/));

test('endless frames do not keep the process alive, and a second copy changes nothing', () => {
  const { status, stdout, stderr } = run(`
    import { createRequire } from 'node:module';
    const [require, first] = [createRequire(import.meta.url), [document, Image, fetch]];
    for (const path of Object.keys(require.cache)) delete require.cache[path];
    require('exact-gl/globals');
    (function frame() { requestAnimationFrame(frame); })();
    console.log([document, Image, fetch].every((value, at) => value === first[at]), (await fetch('absent')).status);`);
  assert.equal([status, stdout], [0, 'true 404\n']);
  assert.match(stderr, 'absent is missing');
});

test('what a callback throws ends the process, unless the window handles it', () => {
  for (const code of [
    'requestAnimationFrame(fail); setTimeout(() => {}, 10_000);',
    `Object.assign(new Image(), { src: 'assets/orange.png', onload: fail });`,
    `document.body.onclick = fail; document.body.click();`,
    `new Worker(URL.createObjectURL(new Blob(['throw new Error("no paint")'])));`,
  ]) {
    const { status, stderr } = run(`function fail() { throw new Error('no paint'); } ${code}`);
    assert.is(status, 1, code);
    assert.match(stderr, 'no paint');
  }
  const handled = `addEventListener('error', (event) => event.preventDefault()); reportError(new Error('no paint'));`;
  assert.is(run(handled).status, 0);
});

test("a scene's own canvas goes with the page's elements, and takes its images, also when recorded", () => {
  project.write(
    'scene.js',
    `import 'exact-gl/globals';
    export const size = [2, 3];
    export const attributes = { antialias: false };
    export default async function draw(gl) {
      if (!(gl.canvas instanceof HTMLCanvasElement && gl instanceof WebGL2RenderingContext)) throw new Error('foreign');
      document.body.appendChild(gl.canvas);
      new ResizeObserver(() => {}).observe(gl.canvas);
      const [image, texture] = [Object.assign(new Image(), { src: 'assets/orange.png' }), gl.createTexture()];
      await image.decode();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
      gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      gl.blitFramebuffer(0, 0, 2, 3, 0, 0, 2, 3, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    }`,
  );
  passes([CLI, 'record', 'scene.js', '--out', 'calls.jsonl']);
  for (const scene of ['scene.js', 'calls.jsonl']) {
    passes([CLI, 'render', scene, '--out', 'scene.png']);
    assert.equal(
      PNG.sync.read(readFileSync(project.path('scene.png'))).data,
      PNG.sync.read(FILES['assets/orange.png']).data,
    );
  }
});

test('in golden, the globals of one scene do not reach the next, which is told to import them', () => {
  const draw = 'export default (gl) => { document.title = "a"; gl.clear(gl.COLOR_BUFFER_BIT); };';
  project.write('scenes/a.js', `import 'exact-gl/globals'; ${draw}`);
  project.write('scenes/b.js', draw);
  project.write('scenes/c.js', `window; ${draw}`);
  const { stdout } = project.node([CLI, 'golden', 'update', 'scenes', '--dir', 'base', '--jobs', '1', '--json']);
  const [a, b, c] = JSON.parse(stdout).scenes;
  assert.is(a.status, 'added');
  assert.match(b.reason, /document is not defined.*import 'exact-gl\/globals'/);
  assert.match(c.reason, /window is not defined.*import 'exact-gl\/globals'/);
});

test.run();
