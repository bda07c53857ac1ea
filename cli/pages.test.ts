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
