// A picture with a fault behind it, through every command that takes one.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { programOf } from '../reference/measure/program.ts';
import { createProject } from '../scripts/test-project.ts';

const project = createProject();
const { path, write } = project;
test.after(project.remove);

const CLI = 'node_modules/exact-gl/dist/cli/index.js';
const cli = (args) => project.node([CLI, ...args.split(' ')]);
function json(args) {
  const { status, stdout } = cli(`${args} --json`);
  return { status, ...JSON.parse(stdout) };
}

write(
  'kit.js',
  `export function use(gl, color, corners = 'gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1') {
    const program = (${programOf})(
      gl,
      '#version 300 es\\nvoid main() { gl_Position = vec4(' + corners + ', 0, 1); }',
      '#version 300 es\\nout lowp vec4 color;\\nvoid main() { color = ' + color + '; }',
    );
    gl.linkProgram(program);
    gl.useProgram(program);
  }`,
);

const scene = (file, body, top = '') =>
  write(
    file,
    `import { readFile } from 'node:fs/promises';
    import { deflate } from 'node:zlib';
    import { use } from '../kit.js';
    ${top}
    export const size = [4, 4];
    export default function (gl) {
      const draw = () => gl.drawArrays(gl.TRIANGLES, 0, 3);
      ${body}
    }`,
  );

const CLEAR = 'gl.clear(gl.COLOR_BUFFER_BIT);';
const WHITE = `${CLEAR} use(gl, 'vec4(1)');`;
const COMPILE_LOG = /^A fragment shader did not compile: ERROR: 0:3: 'missing'.*\n +3 \| void main/;
const LATE = /^The scene called drawArrays after it had ended/;
const GLOBALS = `import 'exact-gl/globals';`;
const NO_FILE = /^Work that the scene did not await failed: ENOENT.*absent\.png/;

/** The body of each scene, how its failure must begin, and what comes before it in the module. */
const FAULTY = {
  'broken-shader': [`use(gl, 'vec4(missing)'); draw();`, COMPILE_LOG],
  'no-program': [`${CLEAR} draw();`, /^WebGL rejected draw 0 \(drawArrays\).*no linked program/],
  'no-indices': [
    `${WHITE} draw(); gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 0);`,
    /^WebGL rejected draw 1 \(drawElements\).*ELEMENT_ARRAY_BUFFER/,
  ],
  'own-canvas': [
    `const own = createCanvas(4, 4).getContext('webgl2'); own.clear(own.COLOR_BUFFER_BIT);`,
    /^Nothing was drawn.*gl\.canvas/,
    `import { createCanvas } from 'exact-gl';`,
  ],
  'late-timer': [`${WHITE} setTimeout(draw, 20);`, LATE],
  'late-poll': [`${WHITE} let n = 0; const id = setInterval(() => ++n < 5 || draw(clearInterval(id)), 10);`, LATE],
  'late-frame': [`${WHITE} requestAnimationFrame(() => requestAnimationFrame(draw));`, LATE, GLOBALS],
  'late-read': [`${WHITE} readFile('kit.js').then(draw);`, LATE],
  'late-callback': [`${WHITE} deflate(Buffer.alloc(1e7), draw);`, LATE],
  'late-import': [`${WHITE} import('node:os').then(draw);`, LATE],
  'late-throw': [`${WHITE} setTimeout(() => { throw new Error('no paint'); }, 20);`, /^Work that.*no paint/],
  'forgot-await': [`${WHITE} readFile('absent.png').then(draw);`, NO_FILE],
  'forgot-await-on-load': [WHITE, NO_FILE, `setTimeout(() => readFile('absent.png'), 1500);`],
  'too-large': [`gl.canvas.width = 20000; ${CLEAR}`, /^A drawing buffer of 20000x4 does not fit/],
};

const SOUND = {
  'reads-its-error': `${CLEAR} draw(); gl.getError();`,
  'other-error': `${WHITE} gl.enable(0); draw();`,
  'far-timer': `${WHITE} draw(); setTimeout(() => {}, 3600_000); setInterval(() => {}, 10);`,
  'endless-frames': `${WHITE} draw(); (function frame() { requestAnimationFrame(frame); })();`,
};

for (const [name, [body, , top]] of Object.entries(FAULTY)) {
  scene(`scenes/${name}.js`, body, top);
  // It is drawn next, in the same process if that is kept.
  scene(`scenes/${name}_then.js`, `${WHITE} draw(); return new Promise((resolve) => setTimeout(resolve, 30));`);
}
for (const [name, body] of Object.entries(SOUND))
  scene(`scenes/${name}.js`, body, name === 'endless-frames' ? GLOBALS : '');

test('golden stores no faulty picture, leads with the cause, and blames no other scene', () => {
  const { status, scenes } = json('golden update scenes --dir base');
  for (const { name, status, reason } of scenes) {
    assert.equal([name, status], [name, name in FAULTY ? 'faulty' : 'added'], reason);
    if (name in FAULTY) assert.match(reason, FAULTY[name][1]);
  }
  const stored = [...Object.keys(SOUND), ...Object.keys(FAULTY).map((name) => `${name}_then`)];
  assert.equal([status, readdirSync(path('base')).sort()], [1, stored.map((name) => `${name}.png`).sort()]);
});

test('render exits with 1 and names the cause', () => {
  for (const name of ['broken-shader', 'own-canvas', 'late-timer', 'forgot-await']) {
    const { status, faults } = json(`render scenes/${name}.js`);
    assert.is(status, 1, name);
    assert.match(faults[0], FAULTY[name][1]);
  }
  assert.match(cli('render scenes/broken-shader.js').stdout, /^Fault: A fragment shader did not compile/);
  assert.equal(json('render scenes/far-timer.js').status, 0);
});

test('validate warns, once for each fault', () => {
  for (const name of ['broken-shader', 'late-timer', 'forgot-await']) {
    const { status, verdict, warnings } = json(`validate scenes/${name}.js --subject exact.js`);
    assert.equal([status, verdict, new Set(warnings).size], [0, 'exact', warnings.length]);
    assert.match(warnings[0], FAULTY[name][1]);
  }
  const { warnings } = json('validate scenes/reads-its-error.js');
  assert.not.match(warnings.join(), 'rejected');
});
write('exact.js', `export { default } from 'exact-gl';`);

test('a recording has the faults of its scene, and no others', () => {
  for (const [name, status] of [
    ['no-program', 1],
    ['reads-its-error', 0],
  ]) {
    assert.is(json(`record scenes/${name}.js --out calls`).faults.length, status);
    assert.is(cli(`render calls/${name}.jsonl`).status, status);
  }
  assert.match(json('record scenes/late-timer.js').faults[0], LATE);
});

test('when a shader breaks, the failure begins with its log, and update keeps the baseline', () => {
  scene('later/a.js', `${WHITE} draw();`);
  scene('later/checks.js', `${WHITE} draw();`);
  scene('later/stale.js', `${CLEAR} use(gl, 'vec4(0.5)'); use(gl, 'vec4(1)'); draw();`);
  json('golden update later --dir later-base');
  const before = readFileSync(path('later-base/a.png'));
  scene('later/a.js', `use(gl, 'vec4(missing)'); draw();`);
  // It knows of the error, so there is no fault, but the log is still the likely cause.
  scene('later/checks.js', `use(gl, 'vec4(missing)'); draw(); gl.getError();`);
  // WebGL accepts this draw, and makes it with the program before.
  scene('later/stale.js', `${CLEAR} use(gl, 'vec4(0.5)'); use(gl, 'vec4(missing)'); draw();`);

  const { scenes } = json('golden check later --dir later-base --junit later.xml');
  assert.equal(
    scenes.map(({ status }) => status),
    ['faulty', 'changed', 'faulty'],
  );
  for (const { reason } of scenes) assert.match(reason, COMPILE_LOG);
  assert.equal([scenes[0].difference.pixels, scenes[0].commands.accept], [16, undefined]);
  assert.match(readFileSync(path('later.xml'), 'utf8'), 'message="A fragment shader did not compile');
  const { status, stdout } = cli('golden update later --dir later-base');
  assert.match(stdout, /faulty +a: A fragment shader did not compile/);
  assert.equal([status, readFileSync(path('later-base/a.png'))], [1, before]);
});

test('a faulty picture that equals its baseline passes, and the cause is shown', () => {
  scene('equal/a.js', CLEAR);
  json('golden update equal --dir equal-base');
  scene('equal/a.js', FAULTY['broken-shader'][0]);
  const { status, stdout } = cli('golden check equal --dir equal-base');
  assert.is(status, 0);
  assert.match(stdout, /passed +a: A fragment shader did not compile/);
});

test('assertGolden stores no faulty picture, and leads with the cause', () => {
  write(
    'assert.js',
    `import createContext from 'exact-gl';
    import { assertGolden } from 'exact-gl/golden';
    import draw from './scenes/broken-shader.js';
    const gl = createContext(4, 4, { createWebGL2Context: true });
    draw(gl);
    try { assertGolden(gl, 'a', { update: true }); } catch (error) { console.log(error.message); }`,
  );
  assert.match(project.node(['assert.js']).stdout, COMPILE_LOG);
  assert.not(existsSync(path('__golden__/a.png')));
});

test('a scene that asks for antialiasing gets four samples, in every command', () => {
  // The edge runs through the middle of the third column.
  const corners = 'gl_VertexID == 0 ? -9. : .25, gl_VertexID == 0 ? 0 : gl_VertexID * 18 - 27';
  scene('smooth/a.js', `use(gl, 'vec4(1)', '${corners}'); draw();`, 'export const attributes = { antialias: true };');
  const row = (file) =>
    [...PNG.sync.read(readFileSync(path(file))).data.subarray(0, 16)].filter((_, at) => at % 4 === 0);
  cli('render smooth/a.js --out smooth.png');
  cli('golden update smooth --dir smooth-base');
  cli('record smooth/a.js --out smooth.jsonl');
  cli('render smooth.jsonl --out replayed.png');
  for (const file of ['smooth.png', 'smooth-base/a.png', 'replayed.png']) assert.equal(row(file), [255, 255, 128, 0]);
  assert.equal(json('explain smooth/a.js --pixel 2,0').color, [128, 128, 128, 128]);

  const { status, verdict, reason } = json('validate smooth/a.js');
  assert.equal([status, verdict], [2, 'skipped']);
  assert.match(reason, /antialias/);
  // Chromium antialiases too, and may round a half the other way.
  const { color, draws } = json('validate smooth/a.js --reference chromium');
  assert.equal([draws[0].samples.ours, (color?.largest ?? 0) <= 1], [4 * (4 + 4 + 2), true]);
});

test('under a limit on addresses, a command names the limit and the way round it, which works', () => {
  for (const command of ['render scenes/far-timer.js', 'golden update scenes/far-timer.js --dir limited']) {
    const run = (options) =>
      project.shell(`ulimit -v 4000000; "${process.execPath}" ${options} ${CLI} ${command} --json`);
    assert.match(run('').stdout, /ulimit -v.*--disable-wasm-trap-handler/);
    assert.is(run('--disable-wasm-trap-handler').status, 0);
  }
});

test.run();
