// Cuts each write of each command short. The old file must stay whole, and the command must fail and say why.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createProject } from '../scripts/test-project.ts';

const project = createProject();
const { path, write } = project;
test.after(project.remove);

const CLI = 'node_modules/exact-gl/dist/cli/index.js';
const FULL_DISK = join(import.meta.dirname, 'fixtures/full-disk.cjs');

/** Noise, so that every file of it takes many blocks. */
const noise = (seed) => `
  export const size = [64, 64];
  export default function (gl) {
    let state = ${seed};
    const texels = Uint8Array.from({ length: 64 * 64 * 4 }, () => (state = (state * 48271) % 2147483647) >> 8);
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 64, 64, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.blitFramebuffer(0, 0, 64, 64, 0, 0, 64, 64, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }`;

const assertion = (update) => `
  import createContext from 'exact-gl';
  import { assertGolden } from 'exact-gl/golden';
  import draw from './scenes/a.js';
  const gl = createContext(64, 64, { createWebGL2Context: true });
  draw(gl);
  assertGolden(gl, 'a', { dir: 'files/base', out: 'files/out', update: ${update} });`;
write('update.js', assertion(true));
write('check.js', assertion(false));

const GOLDEN = 'scenes --dir files/base --out files/out --junit files/junit.xml';
/** The command, how many files it writes at least, and the command that makes the baselines that it needs. */
const COMMANDS = {
  'golden update': [`${CLI} golden update ${GOLDEN}`, 4],
  assertGolden: ['update.js', 1],
  'a failing assertGolden': ['check.js', 3, 'update.js'],
  render: [`${CLI} render scenes/a.js --out files`, 1],
  record: [`${CLI} record scenes/a.js --out files`, 1],
  inspect: [`${CLI} inspect scenes/a.js --out files`, 1],
};

const paint = (seed) => ['a', 'b'].forEach((name, at) => write(`scenes/${name}.js`, noise(seed + at)));

function snapshot() {
  const names = readdirSync(path('files'), { recursive: true }).map((name) => join('files', name));
  const files = names.filter((name) => statSync(path(name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(path(name), 'base64')]));
}

function restore() {
  rmSync(path('files'), { recursive: true });
  cpSync(path('old-files'), path('files'), { recursive: true });
}

for (const [name, [command, leastFiles, preparation]] of Object.entries(COMMANDS)) {
  test(`${name} leaves each old file whole, and fails, when a write is cut short`, () => {
    for (const folder of ['files', 'old-files']) rmSync(path(folder), { recursive: true, force: true });
    paint(1);
    if (preparation) project.node([preparation]);
    paint(3);
    project.node(command.split(' '));
    cpSync(path('files'), path('old-files'), { recursive: true });
    const old = snapshot();
    paint(5);

    const cutShort = (file, share) => {
      restore();
      const env = { FULL_DISK_FILE: String(file), FULL_DISK_SHARE: String(share) };
      const { status, stdout, stderr } = project.node(['--require', FULL_DISK, ...command.split(' ')], env);
      const cut = /^cut short: (.*)/m.exec(stderr)?.[1];
      if (cut === undefined) return false;
      const victim = Object.keys(old).find((file) => basename(cut).startsWith(basename(file)));
      const now = snapshot();
      assert.ok(status > 0, `${victim} at ${share}: status ${status}`);
      assert.is(now[victim], old[victim], `${victim} at ${share} has changed`);
      assert.equal(Object.keys(now), Object.keys(old));
      assert.match(stdout + stderr, `Cannot write ${victim}: ENOSPC`);
      return true;
    };
    let files = 0;
    while ([0, 0.5, 1].every((share) => cutShort(files, share))) files++;
    assert.ok(files >= leastFiles, `only ${files} files were cut short`);

    // The same with the system's own short writes. The limit counts blocks of 512 bytes.
    for (const blocks of [1, 16]) {
      restore();
      const { status, stdout, stderr } = project.shell(`ulimit -f ${blocks}; "${process.execPath}" ${command}`);
      const [, victim] = /Cannot write (\S+): EFBIG/.exec(stdout + stderr) ?? assert.unreachable(stdout + stderr);
      assert.equal([status > 0, snapshot()[victim] === old[victim], victim in old], [true, true, true]);
    }
  });
}

test('a write goes through a link, and into a pipe', () => {
  paint(1);
  write('real/picture.png', 'old');
  symlinkSync('real/picture.png', path('link.png'));
  assert.is(project.node([CLI, 'render', 'scenes/a.js', '--out', 'link.png']).status, 0);
  assert.is(readFileSync(path('real/picture.png'), 'latin1').slice(1, 4), 'PNG');

  const reader = 'mkfifo pipe.jsonl; cat pipe.jsonl > read.txt &';
  project.shell(`${reader} "${process.execPath}" ${CLI} record scenes/a.js --out pipe.jsonl; wait`);
  assert.match(readFileSync(path('read.txt'), 'utf8'), '"end":true');
  assert.ok(existsSync(path('pipe.jsonl')) && statSync(path('pipe.jsonl')).isFIFO());
});

test.run();
