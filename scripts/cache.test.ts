// The cache on disk, as users of the built package meet it.
import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { globSync } from 'tinyglobby';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { SCENE_HASHES } from './hashes.ts';
import { ROOT } from './process.mjs';
import { createProject } from './test-project.ts';

const project = createProject();
const PACKAGE = project.path('node_modules/exact-gl');
test.after(() => project.remove());

const onLinux = process.platform === 'linux' ? test : test.skip;
/** With more, which routines prove hot, and so which are built, can differ from run to run. */
const ONE_THREAD = { EXACT_GL_THREADS: '1' };
let folders = 0;
const newFolder = () => project.path(`caches/${folders++}`);
const entriesIn = (folder) => globSync('exact-gl-*', { cwd: folder, absolute: true, ignore: '*tally' }).sort();
/** An entry that is written again is a new file. */
const identitiesIn = (folder) => entriesIn(folder).map((path) => `${path} ${fs.statSync(path).ino}`);

function run(args, cache, env = {}) {
  const { status, stdout, stderr } = project.node(args, { EXACT_GL_CACHE: cache, ...env });
  assert.is(status, 0, stderr);
  return stdout + stderr;
}

function damage(folder) {
  entriesIn(folder).forEach((path, at) => {
    const bytes = fs.readFileSync(path);
    if (at % 3 === 0) bytes[(at * 7919) % bytes.length] ^= 1 << (at % 8);
    fs.writeFileSync(path, at % 3 === 0 ? bytes : bytes.subarray(0, at % 3 === 1 ? bytes.length - 1 : 0));
  });
}

/** It prints a pixel, and all that WebGL says about a program that links, one that does not, and a bad shader. */
const DRAW = `
  const gl = createContext(4, 4, { createWebGL2Context: true, antialias: true });
  const said = [];
  function link(...sources) {
    const program = gl.createProgram();
    sources.forEach((source, at) => {
      const shader = gl.createShader(at === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
      gl.shaderSource(shader, '#version 300 es\\n#extension GL_none : warn\\nprecision highp float;' + source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      said.push(gl.getShaderParameter(shader, gl.COMPILE_STATUS), gl.getShaderInfoLog(shader));
    });
    gl.bindAttribLocation(program, Number(process.env.LOCATION ?? 3), 'place');
    gl.linkProgram(program);
    gl.bindAttribLocation(program, 9, 'place');
    said.push(gl.getProgramParameter(program, gl.LINK_STATUS), gl.getProgramInfoLog(program));
    for (let at = 0; at < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); at++) said.push({ ...gl.getActiveUniform(program, at) });
    return program;
  }
  const vertex = 'in vec4 place; void main() { gl_Position = place; gl_PointSize = 8.0 * gl_DepthRange.far; }';
  link(vertex, 'void main() { missing; }');
  link(vertex, 'in vec4 missing; out vec4 color; void main() { color = missing; }');
  const program = link(vertex, 'uniform vec4 tint[2]; out vec4 color[1]; void main() { color[0] = tint[1] * 0.2; }');
  gl.useProgram(program);
  gl.uniform4f(gl.getUniformLocation(program, 'tint[1]'), 1, 2, 3, 5);
  gl.clear(gl.COLOR_BUFFER_BIT);
  if (process.env.BLEND) gl.enable(gl.BLEND), gl.blendFunc(gl.SRC_COLOR, gl.ZERO);
  gl.drawArrays(gl.POINTS, 0, 1);
  const pixel = new Uint8Array(4);
  gl.readPixels(1, 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  const location = gl.getAttribLocation(program, 'place');
  console.log(pixel.join(), location, gl.getFragDataLocation(program, 'color[0]'), JSON.stringify(said));`;
project.write('draw.js', `import createContext from 'exact-gl';${DRAW}`);
const EXPECTED = run(['draw.js'], 'off');

test('the catalogue and the fuzzed scenes give the same bytes with the cache off, cold, warm and damaged', () => {
  const folder = newFolder();
  const hashes = (cache) =>
    ['1/3', '2/3', '3/3']
      .map((shard) => run([join(PACKAGE, SCENE_HASHES), '--shard', shard], cache, ONE_THREAD))
      .join('');
  const off = hashes('off');
  assert.ok(off.split('\n').length > 500);
  assert.is(hashes(folder), off);
  const written = identitiesIn(folder);
  assert.ok(written.length > 1000);
  assert.is(hashes(folder), off);
  assert.equal(identitiesIn(folder), written);
  damage(folder);
  assert.is(hashes(folder), off);
});

test('statuses, logs and reflection are the same in each state, and damaged entries are replaced', () => {
  assert.match(EXPECTED, /^51,102,153,255 3 0 .*WARNING.*false,"WARNING[^"]*ERROR.*tint\[0\].*gl_DepthRange.far/);
  const folder = newFolder();
  for (let round = 0; round < 2; round++) assert.is(run(['draw.js'], folder), EXPECTED);
  const sizes = () => entriesIn(folder).map((path) => fs.statSync(path).size > 32);
  const before = sizes();
  damage(folder);
  assert.is(run(['draw.js'], folder), EXPECTED);
  assert.equal(sizes(), before);
});

test('a stored program gets the routine of a new state, and other bindings or instructions get other entries', () => {
  const folder = newFolder();
  run(['draw.js'], folder);
  for (const env of [{ BLEND: '1' }, { LOCATION: '5' }, { EXACT_GL_SIMD: 'plain' }]) {
    const before = entriesIn(folder).length;
    assert.is(run(['draw.js'], folder, env), run(['draw.js'], 'off', env));
    assert.ok(entriesIn(folder).length > before, JSON.stringify(env));
  }
});

test('a warm run neither parses a shader nor builds a routine, for a three.js scene or for a page', () => {
  project.write(
    'watch.cjs',
    `const session = new (require('node:inspector').Session)();
    session.connect();
    session.post('Profiler.enable');
    session.post('Profiler.startPreciseCoverage', { callCount: true });
    process.on('exit', () => session.post('Profiler.takePreciseCoverage', (_, { result }) => {
      const called = result.flatMap(({ functions }) => functions).filter(({ ranges }) => ranges[0].count > 0);
      const steps = ['preprocess', 'lowerAndOptimize', 'encodeRoutine'];
      console.log('steps:', steps.filter((step) => called.some(({ functionName }) => functionName === step)).length);
    }));`,
  );
  project.write(
    'page.js',
    `import 'exact-gl/globals'; const createContext = () => document.createElement('canvas').getContext('webgl2');${DRAW}`,
  );
  for (const args of [[join(PACKAGE, 'dist/bench/cold/first-picture.js'), 'ours', 'three-bloom'], ['page.js']]) {
    const folder = newFolder();
    // V8 counts no calls in stored bytecode, and source maps turn that off.
    const watched = ['--enable-source-maps', '--require', './watch.cjs', ...args];
    for (const steps of [3, 0]) assert.match(run(watched, folder, ONE_THREAD), `steps: ${steps}`);
  }
});

test('a stored program can be traced', () => {
  const folder = newFolder();
  const explain = (cache) =>
    run(
      [
        join(PACKAGE, 'dist/cli/index.js'),
        'explain',
        join(PACKAGE, 'dist/examples/triangle.js'),
        '--pixel',
        '128,128',
        '--json',
      ],
      cache,
    );
  const off = explain('off');
  assert.match(off, '"varyings"');
  for (let round = 0; round < 2; round++) assert.is(explain(folder), off);
});

test('processes and threads that fill one folder at once all draw the same, and leave only whole entries', async () => {
  const [folder, alone] = [newFolder(), newFolder()];
  project.write(
    'threads.js',
    `import { Worker } from 'node:worker_threads'; for (const _ of 'ab') new Worker('./draw.js');`,
  );
  const options = { cwd: project.path(''), env: { EXACT_GL_CACHE: folder } };
  const files = ['draw.js', 'draw.js', 'draw.js', 'threads.js', 'threads.js'];
  const outputs = await Promise.all(files.map((file) => promisify(execFile)(process.execPath, [file], options)));
  assert.is(outputs.map(({ stdout, stderr }) => stdout + stderr).join(''), EXPECTED.repeat(7));
  run(['draw.js'], alone);
  for (const path of entriesIn(alone)) assert.ok(fs.existsSync(path.replace(alone, folder)), path);
  assert.not.ok(entriesIn(folder).some((path) => /\.[\w-]+$/.test(path)));
  assert.is(run(['draw.js'], folder), EXPECTED);
});

onLinux("by default it is in the user's cache folder, and off writes nothing", () => {
  const [HOME, XDG_CACHE_HOME] = [newFolder(), newFolder()];
  run(['draw.js'], 'off', { HOME });
  assert.not.ok(fs.existsSync(HOME) || fs.existsSync(project.path('off')));
  run(['draw.js'], undefined, { HOME });
  run(['draw.js'], undefined, { HOME, XDG_CACHE_HOME });
  for (const caches of [join(HOME, '.cache'), XDG_CACHE_HOME])
    assert.ok(entriesIn(join(caches, 'exact-gl')).length > 5);
});

onLinux('a home that cannot be written to, or a disk with no room, changes nothing and leaves nothing', () => {
  for (const HOME of ['/proc/self/fd', project.path('draw.js'), ''])
    assert.is(run(['draw.js'], undefined, { HOME }), EXPECTED);
  assert.not.ok(fs.existsSync(project.path('.cache')));
  const folder = newFolder();
  const { stdout, stderr } = project.shell(`ulimit -f 0; EXACT_GL_CACHE='${folder}' '${process.execPath}' draw.js`);
  assert.is(stdout + stderr, EXPECTED);
  assert.equal(entriesIn(folder), []);
});

test("it draws under Node's permission model, whether or not the cache may be read", () => {
  const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
  const folder = newFolder();
  const confined = (readable) =>
    run(['--no-warnings', flag, ...readable.map((path) => `--allow-fs-read=${path}`), 'draw.js'], folder);
  assert.is(confined(['*']), EXPECTED);
  assert.not.ok(fs.existsSync(folder));
  run(['draw.js'], folder);
  for (const readable of [['*'], ['draw.js', 'package.json', 'node_modules/*'].map(project.path)])
    assert.is(confined(readable), EXPECTED);
});

test("the bytecode is accepted by the next process, and the user's code sees no difference", () => {
  project.write(
    'look.cjs',
    `const v8 = require('node:v8');
    const tag = v8.cachedDataVersionTag();
    const gl = require('exact-gl')(1, 1);
    try { gl.useProgram({}); } catch (error) { console.log(error instanceof TypeError, error.stack); }
    console.log(tag === v8.cachedDataVersionTag(), require('node:module').getCompileCacheDir?.(), process.eventNames());`,
  );
  const folder = newFolder();
  const off = run(['look.cjs'], 'off');
  assert.match(off, /^true TypeError[^]*\ntrue undefined/);
  assert.is(run(['look.cjs'], folder), off);
  const written = identitiesIn(folder);
  assert.is(written.length, 1);
  assert.is(run(['look.cjs'], folder), off);
  assert.equal(identitiesIn(folder), written);
  assert.match(run(['--enable-source-maps', 'look.cjs'], folder), /rasterizer[\\/]webgl.*\.ts:/);
});

test('the DOM is the same with no stored bytecode, with it, and when it is damaged', () => {
  project.write(
    'dom.js',
    `import 'exact-gl/globals';
    document.body.innerHTML = '<input type=number step=0.1 value=0.2 style="color: #f00; zoom: 2">';
    const input = document.querySelector('body > input');
    input.stepUp();
    document.cookie = 'a=1; domain=localhost';
    console.log(input.value, input.style.color, input.style.zoom, document.cookie);`,
  );
  const folder = newFolder();
  const check = (cache) => assert.is(run(['dom.js'], cache), '0.3 rgb(255, 0, 0) 2 a=1\n');
  check('off');
  check(folder);
  const written = identitiesIn(folder);
  assert.ok(written.length >= 2);
  check(folder);
  assert.equal(identitiesIn(folder), written);
  damage(folder);
  check(folder);
});

test("in Jest's sandbox, shaders are stored and found again, and errors are of the sandbox's own classes", () => {
  project.write('jest/package.json', '{}');
  project.write(
    'jest/draw.test.js',
    `test('draws', () => {
      const createContext = require('exact-gl');
      const console = { log: (...parts) => expect(parts.join(' ') + '\\n').toBe(${JSON.stringify(EXPECTED)}) };
      ${DRAW}
      expect(() => gl.useProgram({})).toThrow(TypeError);
    });`,
  );
  const folder = newFolder();
  const jest = (env) =>
    run([`${ROOT}/node_modules/jest/bin/jest.js`, '--config', 'jest/package.json', '--env', env], folder);
  jest('node');
  const written = identitiesIn(folder);
  assert.ok(written.length > 5);
  for (const env of ['node', 'jsdom']) jest(env);
  assert.equal(identitiesIn(folder), written);
});

test("a user's own bundle shares the entries of the package that it was made from", () => {
  const [folder, outfile] = [newFolder(), project.path('../server/draw.mjs')];
  buildSync({ entryPoints: [project.path('draw.js')], outfile, bundle: true, platform: 'node', format: 'esm' });
  assert.is(run([outfile], folder), EXPECTED);
  const written = identitiesIn(folder);
  assert.ok(written.length > 5);
  run(['draw.js'], folder);
  // The one more is the package's bytecode.
  assert.is(identitiesIn(folder).filter((entry) => !written.includes(entry)).length, 1);
});

test('run from source, it meets no entry from before an edit, and stores none after one that it has not loaded', () => {
  const folder = newFolder();
  fs.cpSync(join(ROOT, 'rasterizer'), project.path('source'), { recursive: true });
  const edited = project.path('source/compiler/glsl/diagnostics.ts');
  const edit = `fs.writeFileSync(${JSON.stringify(edited)}, fs.readFileSync(${JSON.stringify(edited)}, 'utf8').replace('WARNING', 'NOTE'));`;
  const imports = `import fs from 'node:fs'; import createContext from './source/index.ts';`;
  project.write('source.js', `${imports} if (process.env.EDIT) ${edit} ${DRAW}`);
  const fromSource = (env) => run(['--import', 'tsx', 'source.js'], folder, env);
  assert.is(fromSource(), EXPECTED);
  assert.ok(entriesIn(folder).length > 5);
  assert.is(fromSource({ EDIT: '1' }), EXPECTED);
  assert.is(fromSource(), EXPECTED.replaceAll('WARNING', 'NOTE'));
});

test.run();
