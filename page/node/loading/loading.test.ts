import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf } from '../../fixtures/pages.ts';
import { CASES, FILES, HELPERS } from './fixtures/cases.ts';
import { testCases } from './fixtures/test-cases.ts';

testCases(CASES, FILES);

const PAGE = `<body><script>${HELPERS}</script><script type="module" src="main.js"></script>`;
const run = (script) => logOf({ ...FILES, 'index.html': PAGE, 'main.js': script });

test('a missing file is a 404, and a fault with the line that asked', async () => {
  const { log, faults } = await run(`
    const { status, ok } = await fetch('models/lost.glb');
    const request = new XMLHttpRequest();
    request.open('GET', 'lost.json');
    request.send();
    await next(request, 'load');
    log(status, ok, request.status);`);
  assert.equal(log, [404, false, 404]);
  assert.match(
    faults[0],
    /^http:\/\/localhost\/models\/lost.glb, asked for at http:\/\/localhost\/main.js:2:\d+, is missing/,
  );
  assert.match(faults[1], /lost.json, asked for at http:\/\/localhost\/main.js:4:/);
});

test('a file has ranges, and takes no POST', async () => {
  const { log, faults } = await run(`
    for (const range of ['bytes=1-2', 'bytes=10-', 'bytes=2-1', 'bytes=0-1,3-4']) {
      const response = await fetch('digits.txt', { headers: { range } });
      log([response.status, response.headers.get('content-range'), await response.text()].join());
    }
    log((await fetch('digits.txt', { method: 'POST', body: 'x' })).status);`);
  assert.equal(log, ['206,bytes 1-2/10,12', '416,bytes */10,', '200,,0123456789', '200,,0123456789', 405]);
  assert.is(faults.length, 1);
  assert.match(faults[0], 'A POST request needs a server');
});

test('what is thrown after a read from a stream is a fault of the page', async () => {
  const { faults } = await run(`new Blob(['a']).stream().getReader().read().then(() => { throw new Error('late'); })`);
  assert.match(faults.join(), /Error: late, at http:\/\/localhost\/main.js:1:/);
});

test('integrity is checked', async () => {
  // The SHA-256 of "abc", from FIPS 180.
  const { log, faults } = await run(`
    const integrity = 'sha256-ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=';
    log(await nameOf(() => fetch('data:,abc', { integrity })), await nameOf(() => fetch('digits.txt', { integrity })));`);
  assert.equal(log, ['nothing thrown', 'TypeError']);
  assert.match(faults[0], 'digits.txt does not match the hash');
});

test('results come in the order of the calls, however long each takes, while time stands still', async () => {
  const { log } = await run(`
    const start = Date.now();
    setTimeout(() => log('timer'), 1);
    await Promise.all([
      crypto.subtle.digest('SHA-512', new Uint8Array(20e6)).then(() => log('long')),
      WebAssembly.compile(ADD_WASM).then(() => log('compiled')),
      crypto.subtle.digest('SHA-1', new Uint8Array(1)).then(() => log('short')),
    ]);
    log(Date.now() - start, URL.createObjectURL(new Blob()));`);
  assert.equal(log, ['long', 'compiled', 'short', 0, 'blob:http://localhost/00000000-0000-4000-8000-000000000001']);
});

test('no API connects to a server, and each says so', async () => {
  let connections = 0;
  const server = createServer((socket) => (connections++, socket.destroy())).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  const host = `127.0.0.1:${port}`;
  try {
    const { log, faults } = await run(`
      const frame = document.body.appendChild(document.createElement('iframe'));
      const send = (scope, path, isAsync) => {
        const request = new scope.XMLHttpRequest();
        request.open('GET', 'http://${host}/' + path, isAsync);
        request.send();
        return request;
      };
      log(await nameOf(() => fetch('http://${host}/fetch')), await nameOf(() => send(window, 'sync', false)));
      log((await next(send(window, 'async', true), 'error')).type, (await next(send(frames[0], 'frame', true), 'error')).type);
      log((await next(new WebSocket('ws://${host}/socket'), 'close')).code);
      log((await next(new EventSource('http://${host}/events'), 'error')).target.readyState);
      log(await nameOf(() => fetch('http://localhost:${port}/digits.txt')));
      log(navigator.sendBeacon('http://${host}/beacon'), (await next(new Worker('http://${host}/worker'), 'error')).type);`);
    await setTimeout(20);
    assert.equal(log, ['TypeError', 'NetworkError', 'error', 'error', 1006, 2, 'TypeError', false, 'error']);
    assert.equal(
      faults.map(
        (fault) => new RegExp(`^\\w+://[^/]+:${port}/(\\w+).* asked for at .* was refused.*--serve`).exec(fault)?.[1],
      ),
      ['fetch', 'sync', 'async', 'frame', 'socket', 'events', 'digits', 'beacon', 'worker'],
    );
    assert.is(connections, 0);
  } finally {
    server.close();
  }
});

test.run();
