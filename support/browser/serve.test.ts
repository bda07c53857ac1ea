import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { serveFolder } from './serve.ts';

let folder, served;
const refusals = [];

test.before(async () => {
  folder = mkdtempSync(join(tmpdir(), 'exact-gl-serve-'));
  mkdirSync(join(folder, 'site/sub'), { recursive: true });
  writeFileSync(join(folder, 'site/film.webm'), '0123456789');
  writeFileSync(join(folder, 'site/sub/index.html'), 'index');
  writeFileSync(join(folder, 'outside.txt'), 'outside');
  symlinkSync(join(folder, 'outside.txt'), join(folder, 'site/link.txt'));
  const onUnavailable = (url, { kind }) => refusals.push([new URL(url).pathname, kind]);
  served = await serveFolder(join(folder, 'site'), { headers: { 'x-extra': 'yes' }, onUnavailable });
});

test.after(() => {
  served.close();
  rmSync(folder, { recursive: true });
});

async function ask(path, headers = {}) {
  const response = await fetch(served.origin + path, { headers });
  return [response.status, await response.text(), response.headers.get('content-range')];
}

test('a file comes whole or in the range that was asked for', async () => {
  assert.equal(await ask('/film.webm'), [200, '0123456789', null]);
  assert.equal(await ask('/film.webm', { range: 'bytes=2-4' }), [206, '234', 'bytes 2-4/10']);
  assert.equal(await ask('/film.webm', { range: 'bytes=-2' }), [206, '89', 'bytes 8-9/10']);
  assert.equal(await ask('/film.webm', { range: 'bytes=10-' }), [416, '', 'bytes */10']);
});

test("a folder leads to its own URL, with the caller's headers", async () => {
  const response = await fetch(`${served.origin}/sub?a=1`);
  assert.is(response.url, `${served.origin}/sub/?a=1`);
  assert.equal([await response.text(), response.headers.get('x-extra')], ['index', 'yes']);
});

test('nothing outside the folder is served, and nothing under another name', async () => {
  for (const path of ['/none', '/link.txt', '/..%2foutside.txt']) assert.is((await ask(path))[1], '');
  assert.equal(refusals, [
    ['/none', 'missing'],
    ['/link.txt', 'refused'],
    ['/..%2foutside.txt', 'refused'],
  ]);
  const response = await new Promise((done) =>
    get(`${served.origin}/film.webm`, { headers: { host: 'a.test' } }, done),
  );
  assert.is(response.resume().statusCode, 421);
});

test.run();
