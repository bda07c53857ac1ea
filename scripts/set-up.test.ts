// Runs the set-up in a small checkout of its own, on a PATH that holds only stand-ins for npm, apt and sudo.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

const LOCK = {
  '': {},
  'node_modules/a': { version: '2.0.0' },
  'node_modules/gl': { version: '9.0.0', optional: true },
  'node_modules/for-another-platform': { version: '1.0.0', optional: true },
};
const INSTALLED = {
  'node_modules/a/package.json': '{"version":"2.0.0"}',
  'node_modules/gl/package.json': '{"version":"9.0.0"}',
  'node_modules/gl/index.js': '',
};

/** Returns what the set-up said, and the commands that it ran. A file or program given as null is absent. */
function setUp({ files = {}, programs = {}, absentPackages = [], uid = 0, folder = 'exact-gl-' } = {}) {
  const root = mkdtempSync(join(tmpdir(), folder));
  const logged = (name, status = 0) => `echo "${name} $*" >> "${root}/log"; exit ${status}`;
  const standIns = {
    'dpkg-query': `shift 2; for name; do case " ${absentPackages.join(' ')} " in *" $name "*) echo "$name config-files";; *) echo "$name installed";; esac; done`,
    env: 'shift; exec "$@"',
    ...Object.fromEntries(['npm', 'apt-get', 'python3', 'make', 'c++'].map((name) => [name, logged(name)])),
    ...programs,
  };
  const scripts = Object.entries(standIns).map(([name, body]) => [`bin/${name}`, body && `#!/bin/sh\n${body}\n`]);
  const contents = { log: '', 'package-lock.json': JSON.stringify({ packages: LOCK }), ...INSTALLED, ...files };
  for (const [path, text] of [...Object.entries(contents), ...scripts].filter(([, text]) => text !== null)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
  }
  cpSync(import.meta.dirname, join(root, 'scripts'), { recursive: true });
  const program = `process.getuid = () => ${uid}; import('./scripts/set-up.mjs').then(({ setUp }) => setUp());`;
  const options = { cwd: root, env: { PATH: join(root, 'bin') }, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--eval', program], options);
  const ran = readFileSync(join(root, 'log'), 'utf8');
  rmSync(root, { recursive: true });
  assert.is(stdout, '');
  return { status, said: stderr, ran };
}

test('a complete checkout runs and says nothing', () => {
  assert.equal(setUp(), { status: 0, said: '', ran: '' });
});

test('a missing or outdated package is installed', () => {
  assert.match(setUp({ files: { 'node_modules/a/package.json': null } }).ran, /^npm install .*\n$/);
  assert.match(setUp({ files: { 'node_modules/a/package.json': '{"version":"1.0.0"}' } }).ran, /^npm install .*\n$/);
});

test('where gl went missing for want of a compiler, the compiler comes before the build', () => {
  const files = { 'node_modules/gl/package.json': null, 'node_modules/gl/index.js': null };
  const { ran, said } = setUp({ files, programs: { 'c++': null } });
  assert.match(ran, /^npm install .*\napt-get .*update\napt-get .*install .* g\+\+\nnpm rebuild gl\n$/);
  assert.match(said, /installing the system packages .*: g\+\+\n/);
});

test('under a path with a space, gl is built in a folder without one', () => {
  const files = { 'node_modules/gl/index.js': 'throw 1', 'node_modules/nan/nan.h': '', 'package.json': '{}' };
  const npm = 'case "$PWD" in *" "*) exit 1;; esac; test -e node_modules/nan/nan.h && /bin/mkdir node_modules/gl/build';
  assert.is(setUp({ folder: 'exact gl ', files, programs: { npm } }).said, 'exact-gl: building headless-gl\n');
});

test('a compiler is not asked for once gl loads', () => {
  assert.is(setUp({ programs: { 'c++': null } }).ran, '');
});

test('root and passwordless sudo install just the missing system packages, and say which', () => {
  const absentPackages = ['libgl1-mesa-dri', 'xvfb'];
  for (const user of [{ uid: 0 }, { uid: 1000, programs: { sudo: '[ "$2" = true ] || { shift; exec "$@"; }' } }]) {
    const { ran, said } = setUp({ absentPackages, ...user });
    assert.match(ran, /install -y --no-install-recommends libgl1-mesa-dri xvfb\n$/);
    assert.match(said, /: libgl1-mesa-dri xvfb\n$/);
  }
});

test('without the rights it prints the command and goes on', () => {
  for (const sudo of [null, 'exit 1']) {
    const { status, ran, said } = setUp({ absentPackages: ['xvfb'], uid: 1000, programs: { sudo } });
    assert.equal([status, ran], [0, '']);
    assert.match(said, 'sudo apt-get update && sudo apt-get install -y --no-install-recommends xvfb\n');
  }
});

test('a failed apt-get shows its reason and the command, and a failed npm ends the run', () => {
  const apt = setUp({ absentPackages: ['xvfb'], programs: { 'apt-get': 'echo no route; exit 100' } });
  assert.match(apt.said, /no route[^]*apt-get install -y --no-install-recommends xvfb/);
  const npm = setUp({ files: { 'node_modules/a/package.json': null }, programs: { npm: 'echo offline; exit 1' } });
  assert.is(npm.status, 2);
  assert.match(npm.said, 'offline');
});

test('on another system, a failed build prints that system’s command', () => {
  const programs = { 'dpkg-query': null, 'apt-get': null, dnf: 'exit 1', npm: 'exit 1' };
  assert.match(setUp({ files: { 'node_modules/gl/index.js': 'throw 1' }, programs }).said, 'sudo dnf install');
});

test.run();
