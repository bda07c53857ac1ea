// The whole flow of `exact-gl golden`, from an installed package.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createProject } from '../../scripts/test-project.ts';

const project = createProject();
const { path, write } = project;
const CLI = 'node_modules/exact-gl/dist/cli/index.js';

function golden(args, env) {
  const { status, stdout } = project.node([CLI, 'golden', ...args.split(' '), '--json'], env);
  const report = JSON.parse(stdout);
  const statuses = Object.fromEntries(report.scenes?.map(({ name, status }) => [name, status]) ?? []);
  return { status, statuses, ...report };
}

/** A 4x2 scene of transparent black, but for the pixel at 2,0. */
const dot = (rgba, before = '') => `${before}
  export const size = [4, 2];
  export default function (gl) {
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(2, 0, 1, 1);
    gl.clearColor(...[${rgba}].map((level) => level / 255));
    gl.clear(gl.COLOR_BUFFER_BIT);
  }`;
const dotIn = (file) => [...PNG.sync.read(readFileSync(path(file))).data.subarray(24, 28)];

test('check fails on a missing baseline and writes none; update writes upright PNGs', () => {
  write('flow/a.js', dot([10, 20, 30, 0]));
  write('flow/deep/b.ts', dot([1, 2, 3, 255], 'const unused: number = 1; console.log("noise");'));
  write('flow/helper.js', 'export const one = 1;');
  const check = golden('check flow --dir base');
  assert.equal([check.status, check.statuses], [1, { a: 'missing', b: 'missing', helper: 'skipped' }]);
  assert.not(existsSync(path('base')));
  const update = golden('update flow/**/*.{js,ts} !flow/helper.js --dir base');
  assert.equal([update.status, update.statuses], [0, { a: 'added', b: 'added' }]);
  assert.equal(
    [dotIn('base/a.png'), dotIn('base/b.png')],
    [
      [10, 20, 30, 0],
      [1, 2, 3, 255],
    ],
  );
});

test('one level in one channel under alpha 0 fails, with the figures, the files and the commands', () => {
  write('flow/a.js', dot([10, 21, 30, 0]));
  const { status, scenes, summary } = golden('check flow --dir base --junit reports/golden.xml');
  assert.equal([status, summary.changed, summary.passed, summary.failed], [1, 1, 1, 1]);
  assert.equal(scenes[0].difference, {
    pixels: 1,
    largest: [0, 1, 0, 0],
    box: { x: 2, y: 0, width: 1, height: 1 },
    first: { x: 2, y: 0, actual: [10, 21, 30, 0], expected: [10, 20, 30, 0] },
  });
  assert.is(scenes[0].commands.explain, `node ${CLI} explain flow/a.js --pixel 2,0`);
  assert.equal(
    [dotIn('base/a.png'), dotIn('out/golden/a.actual.png')],
    [
      [10, 20, 30, 0],
      [10, 21, 30, 0],
    ],
  );
  assert.match(readFileSync(path('reports/golden.xml'), 'utf8'), 'tests="3" failures="1" errors="0" skipped="1"');
  assert.match(readFileSync(path('out/golden/index.html'), 'utf8'), `${CLI} golden update flow/a.js --dir base`);
});

test('the options of tolerance reach the comparison', () => {
  const { status, tolerance } = golden(
    'check flow/a.js --dir base --tolerance 0,1,0,0 --ignore 0,1,2,3 --max-pixels 0',
  );
  assert.equal(
    [status, tolerance],
    [0, { channel: [0, 1, 0, 0], pixels: 0, ignore: [{ x: 0, y: 1, width: 2, height: 3 }] }],
  );
  assert.not(existsSync(path('out/golden/a.actual.png')));
});

test('update can be limited, writes only what changed, and prunes only when told', () => {
  write('flow/old/gone.js', dot([1, 1, 1, 1]));
  golden('update flow/old --dir base');
  rmSync(path('flow/old'), { recursive: true });
  write('base/notes.txt', 'x');
  const limited = golden('update flow --dir base --only b');
  assert.equal([limited.statuses, limited.unused], [{ b: 'passed' }, ['base/gone.png']]);
  assert.equal([dotIn('base/a.png')[1], existsSync(path('base/gone.png'))], [20, true]);

  const stamp = () => statSync(path('base/b.png'), { bigint: true }).ctimeNs;
  const before = stamp();
  assert.equal(golden('update flow --dir base --prune').statuses, { a: 'updated', b: 'passed', helper: 'skipped' });
  assert.equal([dotIn('base/a.png')[1], stamp()], [21, before]);
  assert.equal(readdirSync(path('base')).sort(), ['a.png', 'b.png', 'notes.txt']);
});

test('--prune removes only what exact-gl wrote for a scene that is gone', () => {
  for (const name of ['one/x', 'one/gone', 'two/y', 'three/moved']) write(`s/${name}.js`, dot([1, 2, 3, 4]));
  golden('update s --dir s-base');
  write('s-base/photo.png', PNG.sync.write(new PNG({ width: 1, height: 1 })));
  cpSync(path('s-base/gone.png'), path('s-base/copy.png'));
  rmSync(path('s/one/gone.js'));
  renameSync(path('s/three'), path('s/four'));
  const { removed, unused } = golden('update s/one --dir s-base --prune');
  assert.equal(removed, ['s-base/gone.png']);
  assert.equal(unused, ['s-base/copy.png', 's-base/gone.png', 's-base/moved.png', 's-base/photo.png']);
  assert.equal(readdirSync(path('s-base')).sort(), ['copy.png', 'moved.png', 'photo.png', 'x.png', 'y.png']);
  assert.not.match(project.node([CLI, 'golden', 'check', 's/one', '--dir', 's-base']).stdout, '--prune removes');

  // An update lets the baseline follow its scene, so that a later run does not take it for an orphan.
  assert.equal(golden('update s/four --dir s-base').statuses, { moved: 'passed' });
  write('s/three/other.js', dot([1, 2, 3, 4]));
  assert.equal(golden('update s/three --dir s-base --prune').removed, []);
});

test("a scene cannot replace another's baseline, from any working folder", () => {
  write('pair/one/x.js', dot([1, 0, 0, 255]));
  write('pair/two/x.js', dot([2, 0, 0, 255]));
  project.shell(`cd pair/one && "${process.execPath}" ../../${CLI} golden update x.js --dir ../../pair-base`);
  const { status, scenes } = golden('update pair/two/x.js --dir pair-base');
  assert.equal([status, dotIn('pair-base/x.png')[0]], [1, 1]);
  assert.match(scenes[0].reason, 'is the baseline of pair/one/x.js');
  rmSync(path('pair/one/x.js'));
  assert.equal(golden('update pair/two/x.js --dir pair-base').statuses, { x: 'updated' });
});

test('bad usage is refused before anything is drawn or removed', () => {
  write('base/gone.png', 'x');
  write('twins/Sky.js', '');
  write('twins/night/sky.js', '');
  for (const [args, message] of [
    ['update flow --prune --filter a', /whole run/],
    ['update flow --prune --shard 1/1', /whole run/],
    ['check flow --prune', /never changes/],
    ['check flow --only c', /No scene is named "c"/],
    ['check nowhere/*.js', /nowhere/],
    ['update twins', /Sky\.js.*share a baseline/],
  ]) {
    const { status, error } = golden(`${args} --dir base`);
    assert.is(status, 2);
    assert.match(error.message, message);
  }
  assert.ok(existsSync(path('base/gone.png')));
});

test('shards divide the scenes, and with --root the names have folders', () => {
  const [first, second] = [1, 2].map((index) => golden(`update flow --root flow --dir tree --shard ${index}/2`));
  assert.equal([first.statuses, second.statuses], [{ a: 'added', helper: 'skipped' }, { 'deep/b': 'added' }]);
  assert.equal([second.unused, dotIn('tree/deep/b.png')], [[], [1, 2, 3, 255]]);
});

test('a scene that throws, exits, stalls or spins does not stop the others', () => {
  const faults = {
    a: ['throw new Error("no paint")', /no paint/],
    b: ['process.exit(0)', /ended with status 0/],
    c: ['await new Promise(() => {})', /never happens/],
    d: ['Promise.reject(new Error("dropped"))', /dropped/],
  };
  for (const [name, [body]] of Object.entries(faults))
    write(`faulty/${name}.js`, `export default async () => { ${body} }`);
  write('faulty/z.js', dot([9, 9, 9, 9]));
  const { status, scenes } = golden('update faulty --dir faulty-base --jobs 2');
  for (const { name, reason } of scenes.slice(0, -1)) assert.match(reason, faults[name][1]);
  assert.equal([status, readdirSync(path('faulty-base'))], [1, ['z.png']]);

  write('spin.js', 'export default () => { for (;;); }');
  const spun = golden('check spin.js faulty/z.js --dir faulty-base --timeout 5');
  assert.equal(spun.statuses, { spin: 'error', z: 'passed' });
  assert.match(spun.scenes[0].reason, 'did not finish in 5 s');
});

test('a scene that spins does not outlive a command that is killed', async () => {
  write('loud.js', 'import { writeSync } from "node:fs"; export default () => { writeSync(2, "spinning"); for (;;); }');
  const command = spawn(process.execPath, [CLI, 'golden', 'check', 'loud.js', '--dir', 'base'], { cwd: path('') });
  command.stderr.on('data', (text) => text.includes('spinning') && command.kill('SIGKILL'));
  // The pipe closes only when the scene's process, which shares it, has ended too.
  assert.equal(await once(command, 'close'), [null, 'SIGKILL']);
});

test('no scene sees what an earlier one did to a helper or to a global', () => {
  write('shared/_counter.ts', 'let count = 0; export const next = (): number => ++count;');
  for (const name of 'ab') write(`shared/${name}.js`, dot('next(), 0, 0, 0', 'import { next } from "./_counter.ts";'));
  for (const name of 'cd') write(`shared/${name}.js`, dot('Math.seed = (Math.seed ?? 0) + 1, 0, 0, 0'));
  golden('update shared --dir shared-base');
  assert.equal(
    [...'abcd'].map((name) => dotIn(`shared-base/${name}.png`)[0]),
    [1, 1, 1, 1],
  );
});

test('state that a package keeps reaches no baseline, and fails no check', () => {
  write('node_modules/counter/index.js', 'let count = 0; exports.next = () => ++count;');
  for (const name of 'abc') write(`package/${name}.js`, dot('next(), 0, 0, 0', 'import { next } from "counter";'));
  golden('update package --dir package-base');
  assert.equal(
    [...'abc'].map((name) => dotIn(`package-base/${name}.png`)[0]),
    [1, 1, 1],
  );
  assert.equal(golden('check package --dir package-base').statuses, { a: 'passed', b: 'passed', c: 'passed' });
});

test('an update that is killed in the middle of a file leaves each baseline old or new, and whole', () => {
  const paint = (level) => [...'abc'].forEach((name) => write(`killed/${name}.js`, dot([level, 0, 0, 255])));
  const levels = () => [...'abc'].map((name) => dotIn(`killed-base/${name}.png`)[0]);
  write(
    'kill.cjs',
    `const fs = require('node:fs'), { writeSync } = fs;
    let pngs = 0;
    fs.writeSync = (file, data, ...rest) => {
      if (data[0] !== 0x89 || ++pngs < 2) return writeSync(file, data, ...rest);
      writeSync(file, data.subarray(0, data.length >> 1));
      process.kill(process.pid, 'SIGKILL');
    };`,
  );
  paint(1);
  golden('update killed --dir killed-base');
  paint(2);
  const { signal } = project.node([
    '--require',
    './kill.cjs',
    CLI,
    'golden',
    'update',
    'killed',
    '--dir',
    'killed-base',
  ]);
  assert.equal([signal, levels()], ['SIGKILL', [2, 1, 1]]);
  golden('update killed --dir killed-base --prune');
  assert.equal(
    [levels(), readdirSync(path('killed-base'))],
    [
      [2, 2, 2],
      ['a.png', 'b.png', 'c.png'],
    ],
  );
});

test('the printed command accepts a scene whose name is full of shell syntax, and touches no other', () => {
  const name = "-it's $(touch oops) [a] *";
  write(`${name}.js`, dot([5, 5, 5, 5]));
  const { stdout } = project.node([CLI, 'golden', 'check', `./${name}.js`, '--dir', 'odd base']);
  const [, command] = /Accept: (.*)/.exec(stdout);
  assert.is(project.shell(command).status, 0);
  assert.equal([readdirSync(path('odd base')), existsSync(path('oops'))], [["-it's $(touch oops) [a] _.png"], false]);
});

test.after(project.remove);
test.run();
