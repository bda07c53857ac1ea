import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf } from '../../fixtures/pages.ts';
import { HELPERS } from '../loading/fixtures/cases.ts';
import { testCases } from '../loading/fixtures/test-cases.ts';
import { CASES, FILES } from './fixtures/cases.ts';

testCases(CASES, FILES);

const run = (script, files = {}, milliseconds = 0) =>
  logOf(
    { ...FILES, ...files, 'index.html': `<script>${HELPERS}</script><script type="module">${script}</script>` },
    milliseconds,
  );

test('an error that nobody handles is one fault, with its place, from any depth', async () => {
  const { log, faults } = await run(`new Worker('outer.js').onerror = ({ lineno }) => log(lineno)`, {
    'outer.js': `new Worker('workers/throws.js')`,
  });
  assert.equal(log, [3]);
  assert.equal(faults, ['Uncaught RangeError: too far, at http://localhost/workers/throws.js:3:7']);
});

test('each way in which a worker fails is a fault', async () => {
  const files = {
    'syntax.js': '\nlet let;',
    'imports.js': 'import "./gone.js";',
    'scripts.js': 'try { importScripts("absent.js"); } catch ({ name }) { postMessage(name); }',
    'awaits.js': 'await 0; throw new Error("late");',
    'handler.js': 'onmessage = () => null.x;',
    'rejects.js': 'Promise.reject(new Error("dropped"));',
  };
  const { log, faults } = await run(
    `for (const [url, type] of [['lost.js'], ['lost.mjs', 'module'], ['syntax.js'], ['imports.js', 'module'], ['awaits.js', 'module'], ['handler.js']]) {
       const worker = new Worker(url, { type });
       worker.postMessage(0);
       log('message' in await next(worker, 'error'));
     }
     log((await next(new Worker('scripts.js'))).data);
     new Worker('rejects.js');`,
    files,
  );
  assert.equal(log, [false, false, true, false, true, true, 'NetworkError']);
  const expected = [
    /lost.js.*missing/,
    /lost.mjs.*missing/,
    /SyntaxError.*syntax.js:2/,
    /gone.js.*missing/,
    /imports.js:1/,
  ];
  for (const pattern of [
    ...expected,
    /late.*awaits.js:1/,
    /TypeError.*handler.js:1/,
    /absent.js.*scripts.js:1/,
    /dropped/,
  ]) {
    assert.is(faults.filter((fault) => pattern.test(fault)).length, 1, `${pattern} in ${faults.join('\n')}`);
  }
});

test('workers share the clock, and end with their parent', async () => {
  const { log } = await run(
    `const outer = new Worker('outer.js');
     new BroadcastChannel('ticks').onmessage = ({ data }) => (log(data), data === 200 && outer.terminate());`,
    {
      'outer.js': `new Worker('ticks.js')`,
      'ticks.js': `const channel = new BroadcastChannel('ticks'); setInterval(() => channel.postMessage(Math.round(performance.now())), 100)`,
    },
    500,
  );
  assert.equal(log, [100, 200]);
});

test("a WebAssembly memory's buffer stays where it is", async () => {
  const { log } = await run(`const { buffer } = new WebAssembly.Memory({ initial: 1 });
    const shared = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
    log(await nameOf(() => structuredClone(buffer, { transfer: [buffer] })), buffer.byteLength, await nameOf(() => structuredClone(shared)));`);
  assert.equal(log, ['DataCloneError', 65536, 'DataCloneError']);
});

test('our own classes are cloned and transferred', async () => {
  const { log } =
    await run(`const pixels = new ImageData(Uint8ClampedArray.of(1, 2, 3, 255), 1), bitmap = await createImageBitmap(pixels);
    const worker = new Worker(scriptUrl('onmessage = ({ data: [pixels, bitmap] }) => postMessage([pixels instanceof ImageData, pixels.data[1], bitmap.width])'));
    worker.postMessage([pixels, bitmap], [bitmap]);
    log(bitmap.width, ...(await next(worker)).data);`);
  assert.equal(log, [0, true, 2, 1]);
});

test.run();
