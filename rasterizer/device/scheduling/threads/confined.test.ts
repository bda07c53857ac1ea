// Drawing in a process that the system or Node has put limits on.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

const folder = mkdtempSync(join(tmpdir(), 'exact-gl-'));
test.after(() => rmSync(folder, { recursive: true }));

// The TypeScript loader needs threads and Wasm memory of its own.
test.before(() => {
  const entryPoints = ['fixtures/confined.mjs', 'worker.ts'].map((name) => join(import.meta.dirname, name));
  buildSync({ entryPoints, entryNames: '[name]', outdir: folder, bundle: true, format: 'esm', platform: 'node' });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
});

function draw(settings, flags = [], before = []) {
  const [program, ...args] = [...before, process.execPath, ...flags, 'confined.js', JSON.stringify(settings)];
  const env = { ...process.env, EXACT_GL_THREADS: '' };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, env, encoding: 'utf8' });
  assert.is(status, 0, stderr);
  return [JSON.parse(stdout), stderr];
}

const onLinux = process.platform === 'linux' ? test : test.skip;
const FOUR_GB = ['sh', '-c', 'ulimit -v 4000000 && exec "$@"', 'sh'];

test("under Node's permission model it draws on one thread, and says so once", () => {
  const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
  const [result, stderr] = draw({ options: { threads: 4 } }, [flag, '--allow-fs-read=*']);
  assert.equal(result, { isWhite: true, workers: 0 });
  assert.is(stderr.match(/exact-gl draws on one thread, since a worker cannot start/g).length, 1);
});

test('a CPU quota lowers the default number of threads, and not one that was asked for', () => {
  const files = (limit) => ({
    '/proc/self/cgroup': '0::/\n',
    '/proc/self/mountinfo': '30 22 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n',
    '/sys/fs/cgroup/cpu.max': `${limit} 100000\n`,
  });
  for (const [limit, options, workers] of [
    [200000, {}, 1],
    ['max', {}, 3],
    [100000, { threads: 3 }, 2],
  ]) {
    assert.equal(draw({ cores: 4, files: files(limit), options })[0], { isWhite: true, workers });
  }
});

onLinux('under ulimit -v it draws, or there is no context and the reason names the limit and the flag', () => {
  const [result, stderr] = draw({}, [], FOUR_GB);
  // Some builds of Node check bounds in code, and so reserve no more than the heap.
  if (result.isWhite) return;
  assert.equal([result.gl, result.ofCanvas], [null, null]);
  for (const message of [stderr, result.event]) assert.match(message, /ulimit -v.*--disable-wasm-trap-handler/);
});

onLinux(
  'with that flag it draws, and starts no worker whose engine would end the process for want of addresses',
  () => {
    const [result] = draw({ options: { threads: 8 } }, ['--disable-wasm-trap-handler'], FOUR_GB);
    assert.equal(result, { isWhite: true, workers: 0 });
  },
);

test.run();
