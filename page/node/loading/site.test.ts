import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Faults } from '../realm/faults.ts';
import { MAX_FILE_BYTES } from '../../../support/files/site-files.ts';
import { Site } from './site.ts';
import { decodeText } from './text.ts';

const folder = mkdtempSync(join(tmpdir(), 'exact-gl-site-'));
const root = join(folder, 'site');
const FILES = ['site/a.js', 'site/docs/index.html', 'site/e\u0301 1%.PNG', 'site/huge', 'site-2/secret', 'secret'];
for (const path of FILES) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), path);
}
test.after(() => rmSync(folder, { recursive: true }));

/** The text and the type, or the kind of failure and the fault. */
function read(url, from = root) {
  const faults = new Faults();
  try {
    const resource = new Site(from, 'http://localhost', faults).read(
      url.startsWith('/') ? `http://localhost${url}` : url,
    );
    return `${decodeText(resource)} as ${resource.type} from ${resource.url}`;
  } catch (error) {
    assert.not.match(error.message.replace(url, ''), folder);
    return `${error.kind}: ${faults.all.join()}`;
  }
}

test('a path is a file under the root', () => {
  assert.is(read('/a.js?v=2#x'), 'site/a.js as text/javascript from http://localhost/a.js?v=2#x');
  assert.is(read('/docs?q'), 'site/docs/index.html as text/html from http://localhost/docs/?q');
  assert.match(read('/%C3%A9%201%25.PNG'), 'as image/png');
  assert.match(read('/a.js/'), /^missing/);
});

test('dots never leave the root', () => {
  for (const path of ['/../secret', '/%2e%2E/secret', '/..\\secret', '/docs/../../secret']) {
    assert.match(read(path), /^missing.*--serve/);
  }
  for (const url of ['/..%2fsecret', '/..%5Csecret', '/a.js%00', pathToFileURL(join(folder, 'secret')).href]) {
    assert.match(read(url), /^refused.*--serve/);
  }
  assert.match(read(`/${join(folder, 'secret')}`), /^missing/);
});

if (process.platform !== 'win32') {
  test('a link is followed only inside the root', () => {
    const links = { inside: 'docs', out: '../secret', up: '..', beside: '../site-2', loop: 'loop', broken: 'none' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
    symlinkSync(root, join(folder, 'linked-root'));
    assert.match(read('/inside/'), /^site\/docs\/index.html/);
    assert.match(read('/a.js', join(folder, 'linked-root')), /^site\/a.js/);
    for (const path of ['/out', '/up/secret', '/up/none', '/beside/secret'])
      assert.match(read(path), /^refused.*link.*--serve/);
    for (const path of ['/loop', '/broken']) assert.match(read(path), /^missing/);
  });

  test('a pipe and a huge file are refused unread', () => {
    execFileSync('mkfifo', [join(root, 'pipe')]);
    truncateSync(join(root, 'huge'), MAX_FILE_BYTES + 1);
    assert.match(read('/pipe'), /^refused.*not a regular file/);
    assert.match(read('/huge'), /^refused.*the limit is 1073741824/);
  });
}

test('a missing file comes with its likely cause', () => {
  assert.match(read('/A.js'), 'Case matters: "A.js" is "a.js" on disk.');
  assert.match(read('/../a.js', join(root, 'docs')), `try --serve ${root}`);
  assert.match(read('/my/app/docs/index.html'), 'base path /my/app/');
  assert.match(read('/b.js'), `There is no file ${join(root, 'b.js')}.`);
});

test('bad data: and blob: URLs are refused', () => {
  for (const url of [
    'data:text/plain',
    'data:;base64,Y',
    'data:;base64,Y*==',
    'data:;base64,YQ=',
    'blob:http://localhost/1',
  ]) {
    assert.match(read(url), /^refused/);
  }
});

test('text follows its byte-order mark, and then its charset', () => {
  const type = 'text/css; charset=windows-1252';
  assert.is(decodeText({ bytes: Uint8Array.of(0xff, 0xfe, 0xe9, 0), type }), 'é');
  assert.is(decodeText({ bytes: Uint8Array.of(0x80), type }), '€');
  assert.is(decodeText({ bytes: Buffer.from('é'), type: '' }), 'é');
});

test.run();
