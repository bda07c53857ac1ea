// Builds the rasterizer in a copy of the project, and runs the bundle that users get.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ROOT } from './process.mjs';

const copy = realpathSync(mkdtempSync(join(tmpdir(), 'exact-gl-')));
test.after(() => rmSync(copy, { recursive: true }));

test.before(() => {
  const needed = [
    'package.json',
    'tsconfig.json',
    'rasterizer',
    'scripts/build',
    'support',
    'inspector',
    'scene',
    'reference',
    'bench',
    'examples',
    'conformance',
  ];
  for (const path of [...needed, ...globSync('scripts/*.mjs', { cwd: ROOT })])
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
  mkdirSync(join(copy, 'cli'));
  writeFileSync(join(copy, 'cli/index.ts'), '');
  const build = "import('./scripts/compile.mjs').then(({ compile }) => compile('--noCheck', '--declaration', 'false'))";
  execFileSync(process.execPath, ['-e', build], { cwd: copy });
});

function run(code) {
  writeFileSync(join(copy, 'user.js'), `import createContext from 'exact-gl';\n${code}`);
  return spawnSync(process.execPath, ['user.js'], { cwd: copy, encoding: 'utf8' });
}

test('an uncaught error prints a short stack, with the message and the line of the user', () => {
  for (const [code, message] of [
    ['createContext(20000, 1)', /RangeError: A drawing buffer cannot be 20000x1.*\n +at checkDrawingBufferSize/],
    ['createContext(1, 1).clearColor(0)', /TypeError: clearColor needs 4 arguments/],
    ['createContext(1, 1).useProgram({})', /TypeError: Expected a WebGLProgram/],
  ]) {
    const { status, stderr } = run(code);
    assert.is(status, 1);
    assert.ok(stderr.length < 2000, `${stderr.length} characters`);
    assert.match(stderr, message);
    assert.match(stderr, /user\.js:2:/);
  }
});

test('no line of a bundle, which Node would print whole, is longer than a few lines of a terminal', () => {
  const files = globSync(['dist/rasterizer/*.js'], { cwd: copy, absolute: true });
  const lines = files.flatMap((file) => readFileSync(file, 'utf8').split('\n'));
  assert.ok(lines.length > 1000);
  assert.equal(
    lines.filter((line) => line.length > (line.includes('throw ') ? 400 : 2000)),
    [],
  );
});

test('the bundle frees dropped objects', () => {
  const { stdout, stderr } = run(`
    const gl = createContext(1, 1);
    const kept = gl.createBuffer();
    for (const [buffer, mebibytes] of [[() => kept, 1900], ...Array(8).fill([gl.createBuffer, 30])]) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer());
      gl.bufferData(gl.ARRAY_BUFFER, mebibytes * 2 ** 20, gl.STATIC_DRAW);
    }
    console.log([gl.getError(), gl.isBuffer(kept)].join(" "));`);
  assert.is(stdout, '0 true\n', stderr);
});

test.run();
