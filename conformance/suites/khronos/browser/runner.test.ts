import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { countVerdicts } from './report.ts';
import { BrowserRunner } from './runner.ts';

const NAME = 'extensions/ext-unheard-of.html';
/** A stand-in with the interface of the suite's harness. Each run loads the next numbered copy of the one page. */
const HARNESS = `<ul id=testlist><li id=page0></ul><p id=error></p><iframe></iframe>
  <p id=nowebgl style=display:none><p id=noselectedwebgl style=display:none><p id=loading style=display:none>
  <script>
    var WebGLTestHarnessModule = { TestHarness: { reportType: { TEST_RESULT: 4, FINISH_PAGE: 5 } } };
    let failed;
    var webglTestHarness = {
      files: [{ url: '${NAME}' }],
      setTimeoutDelay() {},
      async runTests() {
        failed = false;
        const copy = await (await fetch('copy.txt', { cache: 'no-store' })).text();
        document.querySelector('iframe').src = '${NAME}?' + copy;
      },
      reportFunc(type, url, message, success) {
        failed ||= !success;
        if (type === 5) page0.className = failed ? 'testpagefail' : 'testpagesuccess';
      },
    };
  </script>`;

const root = mkdtempSync(join(tmpdir(), 'exact-gl-khronos-'));
mkdirSync(join(root, 'extensions'));
writeFileSync(join(root, 'webgl-conformance-tests.html'), HARNESS);
writeFileSync(join(root, '00_test_list.txt'), NAME);
const runner = new BrowserRunner(undefined, 60);
let copies = 0;

async function run(script) {
  writeFileSync(join(root, 'copy.txt'), String(copies++));
  writeFileSync(
    join(root, NAME),
    `<script type=module>
      const gl = document.createElement('canvas').getContext('webgl');
      const check = (success, message = '') => parent.webglTestHarness.reportFunc(4, '', message, success);
      ${script};
      check(true, 'successfullyParsed is true');
      parent.webglTestHarness.reportFunc(5, '', '', true);
    </script>`,
  );
  const { harness, status, messages } = await runner.run({ suite: 'webgl2', root, name: NAME });
  return [harness, status, ...messages];
}

test.after(async () => {
  await runner.close();
  rmSync(root, { recursive: true });
});

test("a pass that tested nothing is told apart, beside the harness's verdict", async () => {
  assert.equal(await run('check(gl.drawingBufferWidth === 300)'), ['passed', 'passed']);
  assert.equal(await run("check(true, 'one'); check(false, 'two')"), ['failed', 'failed', 'two']);
  assert.equal(await run(''), ['passed', 'failed', 'The page asserted nothing.']);
  const absent = await run("check(gl.getExtension('EXT_unheard_of') === null, 'this is legal')");
  assert.equal(absent, ['passed', 'absent', 'EXT_unheard_of is not offered.']);
  assert.equal(await run("check(true, 'No such support')"), ['passed', 'absent', 'No such support']);
  assert.equal(await run("check(true, 'No such support'); check(true, 'another part')"), ['passed', 'passed']);
});

test('a page reaches the second origin, and no other server', async () => {
  const other = createServer((_, response) => response.end());
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const verdict = await run(`
    const reaches = (host) => fetch('http://' + host + '/copy.txt', { mode: 'no-cors' }).then(() => true, () => false);
    check(await reaches('localhost:' + location.port), 'the second origin');
    check(!(await reaches('127.0.0.1:${other.address().port}')), 'another server')`);
  other.close();
  assert.equal(verdict, ['passed', 'passed']);
});

test('an endless page costs only itself', async () => {
  runner.secondsPerPage = 1;
  assert.equal(await run('for (;;);'), ['timeout', 'failed', 'It did not finish within 1 s.']);
  runner.secondsPerPage = 60;
  assert.equal(await run('check(true)'), ['passed', 'passed']);
});

test('every page is in the denominator', () => {
  const verdicts = [
    'passed passed',
    'passed absent',
    'passed failed',
    'passed failed',
    'timeout failed',
    'failed failed',
  ];
  const results = verdicts.map((text) => text.split(' ')).map(([harness, status]) => ({ name: NAME, harness, status }));
  const row = countVerdicts({ ours: results }).split('\n')[2];
  assert.is(row.replace(/ +/g, ' '), '| `extensions` | 6 | 4 (66.6%) | 1 | 2 |');
});

test.run();
