import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { digestOf, Entries } from './entries.ts';
import { defaultFolder, prepareFolder } from './folder.ts';
import { diskCache } from './index.ts';

const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'exact-gl-')));
test.after(() => fs.rmSync(top, { recursive: true }));

const onPosix = process.platform === 'win32' ? test.skip : test;
/** Only root can give a file away. */
const asRoot = process.geteuid?.() === 0 ? test : test.skip;
const OTHER_USER = 12345;
const [A, B] = ['a', 'b'].map(digestOf);

function folderWith(mode = 0o700) {
  const folder = fs.mkdtempSync(join(top, 'folder-'));
  fs.chmodSync(folder, mode);
  return folder;
}

function filled() {
  const folder = folderWith();
  const entries = new Entries(folder);
  entries.write(A, () => Buffer.from('first'));
  entries.write(B, () => Buffer.from('second'));
  return { folder, entries, a: join(folder, `exact-gl-${A}`), b: join(folder, `exact-gl-${B}`) };
}

test("the default folder follows each platform's convention", () => {
  assert.is(defaultFolder('linux', {}, '/home/a'), '/home/a/.cache/exact-gl');
  assert.is(defaultFolder('linux', { XDG_CACHE_HOME: '/caches' }, '/home/a'), '/caches/exact-gl');
  assert.is(defaultFolder('linux', { XDG_CACHE_HOME: 'caches' }, '/home/a'), '/home/a/.cache/exact-gl');
  assert.is(defaultFolder('darwin', {}, '/Users/a'), '/Users/a/Library/Caches/exact-gl');
  assert.is(defaultFolder('win32', { LOCALAPPDATA: 'C:\\a\\Local' }, 'C:\\a'), 'C:\\a\\Local\\exact-gl\\Cache');
});

test('an entry that is cut short or changed anywhere is missing, until it is written again', () => {
  const { entries, a } = filled();
  assert.is(String(entries.read(A)), 'first');
  const good = fs.readFileSync(a);
  for (let at = 0; at < good.length; at++) {
    for (const damaged of [good.subarray(0, at), good.map((byte, i) => (i === at ? byte ^ 1 : byte))]) {
      fs.writeFileSync(a, damaged);
      assert.is(entries.read(A), undefined);
    }
  }
  entries.write(A, () => Buffer.from('first'));
  assert.is(String(entries.read(A)), 'first');
});

test('an entry under the name of another is missing', () => {
  const { entries, a, b } = filled();
  fs.copyFileSync(b, a);
  assert.is(entries.read(A), undefined);
});

onPosix('a link, a pipe, a folder and a file that others may write are not read', () => {
  const changes = [
    (path) => (fs.renameSync(path, `${path}-moved`), fs.symlinkSync(`${path}-moved`, path)),
    (path) => (fs.rmSync(path), execFileSync('mkfifo', ['-m', '600', path])),
    (path) => (fs.rmSync(path), fs.mkdirSync(path)),
    (path) => fs.chmodSync(path, 0o620),
    (path) => fs.chmodSync(path, 0o602),
  ];
  for (const change of changes) {
    const { folder, entries, a } = filled();
    change(a);
    assert.is(entries.read(A), undefined);
    entries.write(A, () => Buffer.from('first'));
    const drafts = fs.readdirSync(folder).filter((name) => name.includes('.'));
    assert.equal(drafts, []);
  }
});

asRoot("another user's file, folder or link is refused, and nothing is made in such a folder", () => {
  const { entries, a } = filled();
  fs.chownSync(a, OTHER_USER, 0);
  assert.is(entries.read(A), undefined);

  const theirs = folderWith(0o755);
  fs.chownSync(theirs, OTHER_USER, 0);
  for (const path of [theirs, join(theirs, 'cache')]) assert.throws(() => prepareFolder(path), /another user/);
  assert.equal(fs.readdirSync(theirs), []);

  const link = join(folderWith(0o1777), 'link');
  fs.symlinkSync(folderWith(), link);
  fs.lchownSync(link, OTHER_USER, 0);
  assert.throws(() => prepareFolder(link), /another user/);
});

onPosix('a folder is refused if others may write to it, or may replace it or a folder above it', () => {
  for (const mode of [0o770, 0o707, 0o1777]) assert.throws(() => prepareFolder(folderWith(mode)), /another user/);
  const open = folderWith(0o777);
  fs.mkdirSync(join(open, 'mine'), 0o700);
  const link = join(folderWith(), 'link');
  fs.symlinkSync(join(open, 'mine'), link);
  for (const path of [join(open, 'mine/cache'), link]) assert.throws(() => prepareFolder(path), /another user/);
});

onPosix("a folder is made for its user alone, also below one such as /tmp or behind the user's own link", () => {
  const folder = join(folderWith(0o1777), 'a/b');
  assert.is(prepareFolder(folder), folder);
  assert.is(fs.statSync(folder).mode & 0o777, 0o700);
  const link = join(folderWith(), 'link');
  fs.symlinkSync(folder, link);
  assert.is(prepareFolder(link), folder);
});

test("the folder never passes its bound, and loses the entries used longest ago, but none of the user's files", () => {
  const [folder, bound] = [folderWith(), 64 * 4096];
  fs.writeFileSync(join(folder, A), '');
  fs.utimesSync(join(folder, A), 0, 0);
  const pathOf = (at) => join(folder, `exact-gl-${digestOf(String(at))}`);
  for (let at = 0; at < 100; at++) {
    // Each stands for another process.
    new Entries(folder, bound).write(digestOf(String(at)), () => new Uint8Array(5000 * (at % 4)));
    fs.utimesSync(pathOf(at), at + 1, at + 1);
    fs.utimesSync(pathOf(0), at + 1, 1);
    const sizes = fs.readdirSync(folder).map((name) => Math.ceil(fs.statSync(join(folder, name)).size / 4096) * 4096);
    assert.ok(sizes.reduce((sum, size) => sum + size) <= bound);
  }
  assert.equal([join(folder, A), ...[0, 1, 90].map(pathOf)].map(fs.existsSync), [true, true, false, true]);
  new Entries(folder, bound).write(B, () => new Uint8Array(bound));
  assert.is(new Entries(folder).read(B), undefined);
});

test('a folder that has gone is no error', () => {
  const { folder, entries } = filled();
  fs.rmSync(folder, { recursive: true });
  entries.write(A, () => Buffer.from('first'));
  assert.is(entries.read(A), undefined);
});

onPosix('a setting that cannot be followed gives one warning, and no cache', () => {
  const [{ emitWarning }, { EXACT_GL_CACHE = '' }, warnings] = [process, process.env, []];
  process.emitWarning = (text) => warnings.push(text);
  const open = folderWith(0o777);
  try {
    for (const setting of ['off', 'OFF', 'false', 'false', open, open]) {
      process.env.EXACT_GL_CACHE = setting;
      assert.is(diskCache(), null);
    }
  } finally {
    process.emitWarning = emitWarning;
    process.env.EXACT_GL_CACHE = EXACT_GL_CACHE;
  }
  assert.is(warnings.length, 2);
  assert.match(warnings[0], '"off" or the path of a folder');
  assert.match(warnings[1], `another user can write to ${open}`);
});

test.run();
