// Runs the command line as a user would, in a folder of its own.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { programOf } from '../reference/measure/program.ts';
import { readPng } from '../support/image/png.ts';

const folder = mkdtempSync(join(tmpdir(), 'exact-gl clï '));

function cli(args, env) {
  const node = ['--import', import.meta.resolve('tsx'), join(import.meta.dirname, 'index.ts')];
  const options = { cwd: folder, encoding: 'utf8', env: { ...process.env, ...env }, timeout: 60_000 };
  return spawnSync(process.execPath, [...node, ...args.split(' ')], options);
}

function json(args, env) {
  const { status, stdout, stderr } = cli(`${args} --json`, env);
  return { status, stderr, ...JSON.parse(stdout) };
}

function scene(name, body) {
  writeFileSync(join(folder, name), `export const size = [4, 2];\nexport default async function (gl) {\n${body}\n}`);
  return name;
}

/** A red point of one pixel at the bottom left. */
const POINT = `
  const program = (${programOf})(
    gl,
    '#version 300 es\\nvoid main() { gl_PointSize = 1.0; gl_Position = vec4(-0.75, -0.5, 0, 1); }',
    '#version 300 es\\nout lowp vec4 color; void main() { color = vec4(1, 0, 0, 1); }',
  );
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.drawArrays(gl.POINTS, 0, 1);`;
const POINT_PIXELS = Uint8Array.from({ length: 32 }, (_, at) => (at === 0 || at === 3 ? 255 : 0));

/** With no display and no Xvfb to start, there is no live reference. */
const NO_REFERENCE = { PATH: folder, DISPLAY: '' };

test.after(() => rmSync(folder, { recursive: true }));

test('record and render need no reference, and a scene that prints or leaves a timer spoils nothing', async () => {
  const noisy = scene(
    'noisy.mjs',
    `console.log('hello'); process.stdout.write('there'); setInterval(() => {}, 99); ${POINT}`,
  );
  const recorded = json(`record ${noisy} --out calls`, NO_REFERENCE);
  assert.equal([recorded.status, recorded.file, recorded.draws], [0, join('calls', 'noisy.jsonl'), 1]);
  assert.match(recorded.stderr, 'hello\nthere');
  assert.is(cli(`render ${recorded.file} --out new/picture.png`, NO_REFERENCE).status, 0);
  assert.equal((await readPng(join(folder, 'new/picture.png'))).data, POINT_PIXELS);
});

test('explain and inspect need no reference, and JSON keeps a NaN', () => {
  const point = scene('nan.mjs', POINT.replace('vec4(1, 0, 0, 1)', 'vec4(1, 0, uintBitsToFloat(0x7fc00000u), 1)'));
  const { status, events } = json(`explain ${point} --pixel 0,0`, NO_REFERENCE);
  const { draw, outcome, shader } = events.at(-1);
  assert.equal([status, draw, outcome, shader.outputs.color], [0, 0, 'written', [1, 0, 'NaN', 1]]);
  assert.is(cli(`explain ${point} --pixel 4,0`).status, 2);
  assert.is(json(`inspect ${point} --out page.html`, NO_REFERENCE).status, 0);
  assert.match(readFileSync(join(folder, 'page.html'), 'utf8'), '<title>nan - exact-gl inspector</title>');
});

test('an output never replaces the scene', () => {
  const source = readFileSync(join(folder, scene('kept.mjs', '')), 'utf8');
  assert.match(json('record kept.mjs --out ./kept.mjs').error.message, 'would replace the scene');
  assert.is(readFileSync(join(folder, 'kept.mjs'), 'utf8'), source);
});

test('validate gives the verdict, the counts and the driver', () => {
  const { status, verdict, differingPixels, draws, driver, files } = json(`validate ${scene('point.mjs', POINT)}`);
  assert.equal([status, verdict, differingPixels, files], [0, 'exact', 0, []]);
  assert.equal(
    draws.map(({ samples }) => samples),
    [{ ours: 1, reference: 1 }],
  );
  assert.match(driver, 'ANGLE');
});

test('validate exits with 1 and writes the pictures when the sides differ', () => {
  // The copy that is recorded says 0, and our context is handed 1.
  const twoFaced = scene(
    'two-faced.mjs',
    `${POINT}
    let reads = 0;
    gl.clearBufferfv(gl.COLOR, 0, Object.defineProperty([0, 0, 0, 1], 0, { get: () => Math.min(reads++, 1) }));`,
  );
  const { status, stdout } = cli(`validate ${twoFaced} --out evidence`);
  assert.is(status, 1, stdout);
  assert.match(stdout, 'wrong, 8 of 8 pixels differ');
  assert.match(stdout, ' explain two-faced.mjs --pixel 0,0');
  for (const role of ['ours', 'reference', 'difference']) {
    assert.ok(existsSync(join(folder, `evidence/two-faced.${role}.png`)), role);
  }
});

test('a difference that the checker cannot judge is undecided, in the terminal, the JSON, JUnit and the page', () => {
  writeFileSync(
    join(folder, 'raises.mjs'),
    `import createContext from '${new URL('../rasterizer/index.ts', import.meta.url)}';
    export default (...options) => {
      const gl = createContext(...options), clear = gl.clear.bind(gl);
      return Object.assign(gl, { clear: (mask) => clear(mask) ?? gl.enable(0) });
    };`,
  );
  const { status, stdout } = cli(
    'conformance --filter ^culling/ --shard 1/99 --subject raises.mjs --junit u.xml --out u',
  );
  assert.is(status, 1);
  assert.match(stdout, /undecided +culling\/[^]*0 wrong, 1 undecided/);
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const { summary, cases } = JSON.parse(read('u/conformance.1-of-99.json'));
  assert.equal([summary.wrong, summary.undecided, cases[0].verdict], [0, 1, 'undecided']);
  assert.match(read('u.xml'), /failures="1"[^]*type="undecided"/);
  assert.match(read('u/conformance.1-of-99.html'), 'data-status="undecided"');
  const single = json(`validate ${scene('clears.mjs', 'gl.clear(gl.COLOR_BUFFER_BIT);')} --subject raises.mjs`);
  assert.equal([single.status, single.verdict], [1, 'undecided']);
});

test("the catalogue's warnings take one line of the terminal, and are all in the report", () => {
  const { stdout } = cli('conformance --reference recorded --filter ^render-targets/r(8|16)u?i$ --out quiet');
  assert.equal([stdout.match(/not compared/g).length, stdout.includes('notes on 4 cases')], [1, true]);
  const { cases } = JSON.parse(readFileSync(join(folder, 'quiet/conformance.json'), 'utf8'));
  assert.is(cases.filter(({ warnings }) => warnings.length > 0).length, 4);
});

test('every failure is one JSON document and status 2', () => {
  for (const [args, message, env] of [
    ['render', 'missing required argument'],
    ['conformance --shard 3/2', 'i/n'],
    ['conformance --filter (', 'regular expression'],
    ['fuzz --count 1.5', 'whole number'],
    ['render absent.mjs', 'absent.mjs'],
    [`render ${scene('throws.mjs', 'throw new Error("out of ink");')}`, 'out of ink'],
    [`render ${scene('exits.mjs', 'process.exit(0);')}`, 'process.exit'],
    [`render ${scene('waits.mjs', 'await new Promise(() => {});')}`, 'never happens'],
    [`validate ${scene('point.mjs', POINT)}`, 'Xvfb', NO_REFERENCE],
  ]) {
    const { status, error } = json(args, env);
    assert.is(status, 2, args);
    assert.match(error.message, message);
  }
});

test('help exits with 0', () => {
  const { status, stdout } = cli('fuzz --help');
  assert.is(status, 0);
  assert.match(stdout, /--seed[^]*Exit status/);
});

test('conformance runs one shard of the cases that match', () => {
  const { status, cases, groups, reference } = json('conformance --filter ^culling/ --shard 2/4');
  assert.equal([status, reference], [0, 'headless-gl']);
  assert.ok(cases.length > 0 && cases.every(({ name }) => name.startsWith('culling/')));
  assert.equal(
    groups.map(({ group, total }) => [group, total]),
    [['culling', cases.length]],
  );
});

test('without a live reference, auto compares with the recorded frames and says so', () => {
  const { status, stdout } = cli('conformance --reference auto --filter ^culling/', NO_REFERENCE);
  assert.is(status, 0, stdout);
  assert.match(
    stdout,
    /frames recorded from headless-gl, not a live run, on ANGLE[^]* 0 wrong, 0 undecided, 0 skipped/,
  );
});

test('fuzz counts up from its seed', () => {
  const { status, stdout } = cli('fuzz --count 3 --seed 7');
  assert.is(status, 0, stdout);
  assert.match(stdout, /Reference: ANGLE.*\nSeeds 7 to 9, 3 scenes: 3 exact/);
});

test('doctor tells a working machine from one without a display', () => {
  const checks = ({ status, checks }) => [status, ...checks.map(({ name, ok }) => `${name} ${ok}`)];
  assert.equal(checks(json('doctor')), [0, 'rasterizer true', 'headless-gl true', 'validator true']);
  assert.equal(checks(json('doctor', NO_REFERENCE)), [2, 'rasterizer true', 'headless-gl false']);
});

test.run();
