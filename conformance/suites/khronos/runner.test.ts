import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { listPages } from './lists.ts';
import { findUnexpected } from './report.ts';
import { Runner } from './runner.ts';

const root = mkdtempSync(join(tmpdir(), 'exact-gl-khronos-'));
const runner = new Runner(undefined, 60);

function write(name, text) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}

function run(script, { name = 'a/page.html', withoutDrawing = false, bail = false, on = runner } = {}) {
  write(
    name,
    `<canvas width=2 height=2></canvas><script>
      const gl = document.querySelector('canvas').getContext('webgl');
      const check = (success, message) => parent.webglTestHarness.reportResults('', success, message);
      ${script};
      check(true, 'successfullyParsed is true');
      parent.webglTestHarness.notifyFinished();
    </script>`,
  );
  return on.run({ suite: 'webgl1', root, name, withoutDrawing, bail });
}

test.after(async () => {
  await runner.close();
  rmSync(root, { recursive: true });
});

test('lists nest, and their versions are inherited', () => {
  write('00_test_list.txt', '\ufeff// A comment\r\n\r\nold/list.txt\r\n--min-version 2.0.0 new/list.txt\r\n');
  write('old/list.txt', 'both.html\n--max-version 1.9.9 first.html\n--min-version 2.0.2 later.html\n');
  write('new/list.txt', '--slow second.html\n');
  assert.equal(listPages('webgl1', root), ['old/both.html', 'old/first.html']);
  assert.equal(listPages('webgl2', root), ['old/both.html', 'new/second.html']);
});

test('a page passes only if it asserts something and nothing goes wrong', async () => {
  const status = async (script, options) => (await run(script, options)).status;
  assert.is(await status("check(gl.drawingBufferWidth === 2 && gl instanceof WebGLRenderingContext, '')"), 'passed');
  assert.equal((await run("check(true, 'one'); check(false, 'two')")).messages, ['two']);
  assert.equal((await run('')).messages, ['The page asserted nothing.']);
  assert.is(await status("check(true, 'a.skipped.test: successfullyParsed is true')"), 'failed');
  assert.match((await run("check(true, ''); gl.nothing()")).messages[0], /^Uncaught TypeError/);
  const missing = "check(true, '')</script><script src=missing.js></script><script>";
  assert.match((await run(missing)).messages[0], /missing\.js is missing/);
  const absent = "check(gl.getExtension('EXT_unheard_of') === null, '')";
  assert.is(await status(absent, { name: 'extensions/ext-unheard-of.html' }), 'absent');
  const video = "document.createElement('video').play()";
  assert.is(await status(video), 'browser');
  assert.is(await status(`check(false, ''); ${video}`), 'failed');
});

test('draw calls can be ignored', async () => {
  const script = "gl.drawArrays(gl.POINTS, 0, 1); check(gl.getError() === gl.INVALID_OPERATION, '')";
  const [normal, blind] = [await run(script), await run(script, { withoutDrawing: true })];
  assert.equal([normal.status, normal.drew, blind.status], ['passed', true, 'failed']);
});

test('another subject draws in place of exact-gl, and takes the pixels of a 2D canvas', async () => {
  const path = join(root, 'subject.mjs');
  const real = pathToFileURL(join(import.meta.dirname, '../../../rasterizer/index.ts'));
  write(
    'subject.mjs',
    `import gl from '${real}'; export default (...args) => Object.assign(gl(...args), { isOther: true });`,
  );
  const script = `gl.canvas.width = 5;
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, document.createElement('canvas'));
    check(gl.isOther && gl.drawingBufferWidth === 5 && gl.getError() === 0, 'wrong context')`;
  const other = new Runner(path, 60);
  assert.equal((await run(script, { on: other }).finally(() => other.close())).messages, []);
});

test('an endless page is stopped', async () => {
  const { messages } = await run('for (;;);', { on: new Runner(undefined, 1) });
  assert.equal(messages, ['It did not finish within 1 s.']);
});

test('both a new failure and an unexpected pass are surprises', () => {
  const results = [
    { name: 'known', status: 'failed' },
    { name: 'new', status: 'failed' },
    { name: 'mended', status: 'passed' },
    { name: 'fine', status: 'passed' },
  ];
  const surprises = findUnexpected(results, [{ reason: '', pages: ['known', 'mended'] }]);
  assert.equal(surprises, { newFailures: [results[1]], unexpectedPasses: [results[2]] });
});

test.run();
