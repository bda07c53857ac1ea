// Pages as scenes of the commands, from an installed package.
import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createProject } from '../scripts/test-project.ts';

const project = createProject();
const { path, write } = project;
const CLI = 'node_modules/exact-gl/dist/cli/index.js';

test.after(project.remove);

function run(args) {
  const { status, stdout } = project.node([CLI, ...args.split(' '), '--json']);
  return { status, ...JSON.parse(stdout) };
}

const statusesOf = ({ scenes }) => Object.fromEntries(scenes.map(({ name, status }) => [name, status]));
const redIn = (file) => PNG.sync.read(readFileSync(path(file))).data[0];

/** A page whose canvas is as red as the expression says, in each frame. */
const page = (red, before = '') => `<!doctype html><canvas id="view" width="4" height="2"></canvas><script>
  console.log('noise');
  const gl = view.getContext('webgl2');
  requestAnimationFrame(function draw(time) {
    gl.clearColor((${red}) / 255, 0, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    requestAnimationFrame(draw);
  });
  </script><script>${before}</script>`;

test('every command takes a page and its options', () => {
  write('site/level.js', 'const level = 100;');
  write('site/deep/a.html', `<script src="/level.js"></script>${page('level + time / 10 + innerWidth')}`);
  const scene = 'site/deep/a.html --serve site --at 500 --viewport 5x5 --canvas #view';
  const rendered = run(`render ${scene}`);
  assert.equal([rendered.status, rendered.faults, redIn('out/a.png')], [0, [], 155]);
  assert.is(run(`record ${scene}`).status, 0);
  run('render out/a.jsonl --out replayed.png');
  assert.is(redIn('replayed.png'), 155);
  assert.match(JSON.stringify(run(`explain ${scene} --pixel 0,0`)), '[155,0,0,255]');
  assert.is(run(`inspect ${scene}`).file, 'out/a.html');
  const validated = run(`validate ${scene}`);
  assert.equal([validated.status, validated.verdict], [0, 'exact']);
  assert.match(validated.warnings.join(), 'without antialiasing');
  const unserved = run('render site/deep/a.html');
  assert.equal([unserved.status, /level\.js/.test(unserved.faults[0])], [1, true]);
});

/** A page that is one draw, whose red is the root of `level` and whose line 4 says so. */
const shaded = (level) => `<!doctype html><canvas id="view" width="4" height="2"></canvas><script>
  const gl = view.getContext('webgl2');
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, 'void main() { gl_PointSize = 8.0; gl_Position = vec4(0, 0, 0, 1); }'],
    [gl.FRAGMENT_SHADER, 'precision highp float; uniform float level; out vec4 color;\\nvoid main() {\\nfloat red = sqrt(level);\\ncolor = vec4(red, 0, 0, 1); }'],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, '#version 300 es\\n' + source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  requestAnimationFrame(function draw() {
    gl.uniform1f(gl.getUniformLocation(program, 'level'), ${level});
    gl.drawArrays(gl.POINTS, 0, 1);
    requestAnimationFrame(draw);
  });
  </script>`;

test('debug and diff take pages', () => {
  write('shaded/a.html', shaded(0.25));
  write('shaded/b.html', shaded(-1));
  const good = run('debug shaded/a.html --pixel 1,1');
  assert.equal([good.status, good.steps[0], good.firstNonFinite], [0, { line: 4, name: 'red', value: 0.5 }, null]);
  const bad = run('debug shaded/b.html --pixel 1,1');
  assert.equal([bad.steps[0].value, bad.firstNonFinite.line, bad.firstUndefined.line], ['NaN', 4, 4]);
  assert.equal(run('debug shaded/a.html --vertex 0').outputs.gl_PointSize, [8]);
  assert.is(redIn(run('debug shaded/a.html --variable red --line 4 --range 0,0.5').file), 255);
  assert.equal(run('debug shaded/b.html --nans').lines, [{ draw: 0, line: 4, pixels: 8, pixel: [0, 0] }]);
  for (const options of ['', ' --variable red', ' --variable blue --line 4', ' --pixel 4,0', ' --vertex 1'])
    assert.is(run(`debug shaded/a.html${options}`).status, 2, options);

  const { status, pixels, changes } = run('diff shaded/a.html shaded/b.html');
  assert.equal([status, pixels], [1, 8]);
  assert.equal(changes, [
    { command: 'draw', draw: 0, kind: 'uniform', name: 'level', before: 0.25, after: -1, pixels: 8 },
  ]);
  assert.is(run('diff shaded/a.html shaded/a.html').status, 0);
});

test("a page's golden failure names its cause, and links to the draw in the inspector", () => {
  write('caused/a.html', shaded(0.25));
  run('golden update caused --dir caused-base');
  write('caused/a.html', shaded(1));
  const { status, stdout } = project.node([
    CLI,
    ...'golden check caused --dir caused-base --out caused-out'.split(' '),
  ]);
  assert.is(status, 1);
  assert.match(stdout, 'uniform level of draw 0 was 0.25 and is 1');
  assert.match(stdout, /Inspector: file:\S+caused-out\/a\.inspector\.html#draw=0&stage=uniforms/);
  const review = readFileSync(path('caused-out/index.html'), 'utf8');
  assert.match(review, 'uniform level of draw 0 was 0.25 and is 1');
  assert.match(review, './a.inspector.html#draw=0');
  assert.match(readFileSync(path('caused-out/a.inspector.html'), 'utf8'), '<!doctype html>');
});

test('--optional excuses the requests that it names, and no others', () => {
  write('tracked/a.html', page(7, "fetch('count.json'); fetch('model.json')") + '<script src="tracker.js"></script>');
  const { status, faults } = run('render tracked/a.html --optional tracker.js --optional count');
  assert.equal([status, faults.length], [1, 1]);
  assert.match(faults[0], /model\.json.*--optional/);
  const options = '--optional tracker.js --optional .json';
  assert.equal(statusesOf(run(`golden update tracked --dir tracked-base ${options}`)), { a: 'added' });
  write('tracked/a.html', page(8));
  assert.match(run(`golden check tracked --dir tracked-base ${options}`).scenes[0].commands.accept, options);
});

test("golden's printed commands keep a page's options", () => {
  write('flow/a.html', page('time / 10'));
  write('flow/about.html', '<script>document.title = "No WebGL"</script>');
  assert.equal(statusesOf(run('golden update flow --dir flow-base --at 100')), { a: 'added', about: 'skipped' });
  const check = run('golden check flow/a.html --dir flow-base --at 200 --viewport 9x9 --timeout 40');
  const options = '--viewport 9x9 --at 200 --timeout 40';
  assert.equal(check.scenes[0].commands, {
    explain: `node ${CLI} explain flow/a.html --pixel 0,0 ${options}`,
    accept: `node ${CLI} golden update flow/a.html --dir flow-base ${options}`,
  });
  assert.equal([check.status, redIn('flow-base/a.png'), redIn('out/golden/a.actual.png')], [1, 10, 20]);
});

test('no page affects the next', () => {
  const traces = `[window.mark, {}.mark, document.mark, gl.mark, localStorage.mark, sessionStorage.mark, document.cookie,
    new ReadableStream().mark, fetch.mark].filter(Boolean).length`;
  const vandal = `for (const holder of [window, Object.prototype, Node.prototype, localStorage, sessionStorage,
      Object.getPrototypeOf(ReadableStream.prototype), Object.getPrototypeOf(fetch)]) holder.mark = 1;
    document.cookie = 'mark=1';
    WebGL2RenderingContext.prototype.clearColor = () => {};`;
  const troubles = [vandal, 'for (;;);', 'throw new Error("broken")'];
  troubles.forEach((script, index) => {
    write(`many/${index}a.html`, page('0', script));
    write(`many/${index}b.html`, page(`50 + ${traces}`));
  });
  const report = run('golden update many --dir many-base --timeout 5');
  const { '1a': endless, '2a': broken } = statusesOf(report);
  assert.equal([report.status, endless, broken], [1, 'error', 'faulty']);
  assert.match(report.scenes[2].reason, /loop/);
  assert.equal(
    troubles.map((_, index) => redIn(`many-base/${index}b.png`)),
    [50, 50, 50],
  );
});

test('bad options and URLs are bad usage', () => {
  for (const [args, message] of [
    ['render flow/a.html --viewport 800', /such as 800x600/],
    ['render flow/a.html --at soon', /must be a number/],
    ['golden check flow --dir flow-base --viewport 99999x1', /from 1 to 16384/],
    ['golden check ftp://localhost/ --dir flow-base', /is no page/],
    ['render flow/a.html --canvas #none', /matches nothing/],
  ]) {
    const { status, error } = run(args);
    assert.is(status, 2);
    assert.match(error.message, message);
  }
});

test.run();
