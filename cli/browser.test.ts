// Pages in Chromium as scenes of the commands, from an installed package. Node's pictures are the expected ones.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { PNG } from 'pngjs';
import { globSync } from 'tinyglobby';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createProject } from '../scripts/test-project.ts';
import { findChromium } from '../support/browser/chromium.ts';

const { path, write, remove } = createProject();

/** A page whose canvas has the colour that the expression gives, in each frame. */
const page = (colour, before = '') => `<!doctype html><link rel="icon" href="none.png">
<canvas id="small" width="2" height="1"></canvas><canvas id="view" width="4" height="2"></canvas><script type="module">
  ${before}
  const contexts = [small, view].map((canvas) => canvas.getContext('webgl2'));
  requestAnimationFrame(function draw(time) {
    for (const gl of contexts) {
      gl.clearColor(...[${colour}].map((level) => level / 255), 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
    requestAnimationFrame(draw);
  });
</script>`;

let blue = 1;
let onHang;
const server = createServer((request, response) => {
  const { pathname } = new URL(request.url, origin);
  const answer = (status, body, headers) =>
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  const isAnn = request.headers.authorization === `Basic ${btoa('ann:hunter 2')}`;
  if (pathname === '/never') onHang?.();
  else if (pathname === '/private' && !isAnn) answer(401, 'Who?', { 'www-authenticate': 'Basic' });
  else if (['/app', '/private'].includes(pathname))
    answer(200, page(`0, 0, ${blue}`), { 'content-security-policy': "script-src 'unsafe-inline'" });
  else if (pathname === '/moved')
    answer(200, '<script>onload = () => setTimeout(() => location.replace("/app"), 100)</script>');
  else if (pathname === '/data') answer(200, '77', { 'access-control-allow-origin': '*' });
  else answer(pathname === '/broken' ? 500 : 404, '');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;

test.after(() => {
  server.close().closeAllConnections();
  remove();
});

function start(args, env) {
  const words = ['node_modules/exact-gl/dist/cli/index.js', ...args.split(' '), '--json'];
  return spawn(process.execPath, words, {
    cwd: path('.'),
    env: { PATH: process.env.PATH, EXACT_GL_CACHE: 'off', EXACT_GL_CHROMIUM: findChromium(), ...env },
  });
}

async function run(args, env) {
  const child = start(args, env);
  const [stdout, stderr, [status]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'exit'),
  ]);
  return { status, output: [...stdout, ...stderr].join(''), ...JSON.parse(stdout.join('')) };
}

const pictureIn = (file) => PNG.sync.read(readFileSync(path(file)));
const colourIn = (file) => [...pictureIn(file).data.subarray(0, 3)];
const statusesOf = ({ scenes }) => Object.fromEntries(scenes.map(({ name, status }) => [name, status]));

test('the options mean what they do in Node, and give the same bytes', async () => {
  write('site/level.json', '5');
  const before =
    "const level = await (await fetch('../level.json')).json(), seeded = 255 * Math.random(); console.log('noise');";
  write(
    'site/demo/a.html',
    page('time / 10 + level, innerWidth * devicePixelRatio + new Date().getHours(), seeded', before),
  );
  const options = '--serve site --viewport 100x50 --at 500 --canvas #small';
  const inBrowser = await run(`render site/demo/a.html ${options} --out browser.png --browser chromium`, {
    TZ: 'Asia/Tokyo',
  });
  assert.equal([inBrowser.status, inBrowser.faults, inBrowser.width], [0, [], 2], inBrowser.output);
  assert.match(inBrowser.output, 'noise');
  await run(`render site/demo/a.html ${options} --out node.png`);
  assert.is(colourIn('node.png')[0], 55);
  assert.equal(pictureIn('browser.png').data, pictureIn('node.png').data);
});

test('a file is isolated and reaches servers, but no file outside its root', async () => {
  write('outside.txt', 'no');
  const before = `const data = await (await fetch('${origin}/data')).json(); fetch('/..%2foutside.txt'); fetch('analytics.js'); new Image().src = 'bricks.png'; setTimeout(() => null.x);`;
  write('reach/a.html', page('data, crossOriginIsolated ? 1 : 0, 0', before));
  const { status, faults, file } = await run('render reach/a.html --browser chromium --optional analytics');
  assert.equal([status, colourIn(file), faults.length], [1, [77, 1, 0], 3], faults.join('\n'));
  const text = faults.join('\n');
  for (const fault of [
    /outside.txt was answered with 403/,
    /^http:\/\/localhost\/bricks.png is missing.*There is no file/m,
    /Uncaught TypeError.*localhost\/a.html:3/,
  ])
    assert.match(text, fault);
});

test('golden takes URLs beside files, goes on after a page that hangs, and writes no credentials', async () => {
  write('mixed/file.html', page('1, 2, 3'));
  write('mixed/endless.html', page('0, 0, 0', 'for (;;);'));
  write('mixed/plain.html', '<script></script>');
  const secret = `${origin.replace('//', '//ann:hunter%202@')}/private?token=swordfish`;
  const operands = `mixed ${origin}/app ${origin}/moved ${secret} --dir base --browser chromium --junit out/junit.xml`;
  const update = await run(`golden update ${operands} --prune`);
  assert.equal(
    Object.values(statusesOf(update)),
    ['added', 'added', 'added', 'error', 'added', 'skipped'],
    update.output,
  );
  assert.match(update.scenes[3].reason, /endless loop|did not finish in 30 s/);
  for (const { baseline } of update.scenes.slice(0, 3)) assert.equal(colourIn(baseline), [0, 0, 1]);

  blue = 2;
  const check = await run(`golden check ${operands} !mixed/endless.html`);
  assert.equal(Object.values(statusesOf(check)), ['changed', 'changed', 'changed', 'passed', 'skipped']);
  assert.equal(check.unused, []);
  assert.equal(
    check.scenes[0].changes.map(({ command, name }) => [command, name]),
    [['clear', 'clearColor']],
  );
  assert.match(check.scenes[0].commands.accept, `golden update ${origin}/app --dir base --browser chromium`);
  const files = globSync(['out/**', 'base/**'], { cwd: path('.') });
  for (const text of [
    update.output,
    check.output,
    ...files,
    ...files.map((file) => readFileSync(path(file), 'latin1')),
  ]) {
    assert.not.match(text, /hunter|swordfish/);
  }
});

test("a frame of a URL is recorded with the page's faults, and explained with or without the page", async () => {
  write('frame/a.html', page('time / 10, 0, 0', "fetch('none.json?token=swordfish');"));
  const { file, faults } = await run('record frame/a.html --browser chromium --at 300');
  assert.match(faults.join(), /none.json\?token=\*\*\* is missing/);
  const replayed = await run(`render ${file} --out replayed.png`);
  assert.equal([colourIn('replayed.png'), replayed.faults], [[30, 0, 0], faults]);
  const { status, events, output } = await run(`explain ${origin}/app --pixel 0,0`);
  assert.equal([status, events.length > 0], [0, true], output);
});

test('what has no picture says why, and what to do', async () => {
  const closed = createServer();
  await once(closed.listen(0, '127.0.0.1'), 'listening');
  const dead = `http://127.0.0.1:${closed.address().port}/`;
  closed.close();
  write('waits.html', `<script src="${origin}/never"></script>`);
  write('module.js', 'export default function draw() {}');
  for (const [args, message, env] of [
    [`render ${dead}`, /ERR_CONNECTION_REFUSED.*Start the server/],
    [`render ${origin}/broken`, /HTTP status 500/],
    [`render ${origin}/private`, /NAME:PASSWORD/],
    [`render ${origin}/data`, /no WebGL context.*--at/],
    [`render ${origin}/app --serve .`, /"serve" is for files/],
    ['render waits.html --browser chromium --timeout 10', /waited 10 s for http:\S+\/never/],
    ['render module.js --browser chromium', /"browser" is for HTML pages/],
    ['render localhost:5173', /write http:\/\/localhost:5173/],
    [
      `golden check ${origin}/app --dir base`,
      /EXACT_GL_CHROMIUM is none, which is not a program/,
      { EXACT_GL_CHROMIUM: 'none' },
    ],
  ]) {
    const { status, error } = await run(args, env);
    assert.is(status, 2, args);
    assert.match(error.message, message, error.message);
  }
});

test('a signal ends the command, and leaves no browser and no profile', async () => {
  if (process.platform !== 'linux') return;
  mkdirSync(path('tmp'));
  const commandOf = (id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  const browsers = () => readdirSync('/proc').filter((id) => commandOf(id).includes(path('tmp')));
  for (const signal of ['SIGINT', 'SIGKILL']) {
    const child = start(`render ${origin}/never`, { TMPDIR: path('tmp'), HOME: path('home') });
    await new Promise((resolve) => (onHang = resolve));
    assert.ok(browsers().length > 0);
    child.kill(signal);
    assert.equal(await once(child, 'exit'), [null, signal]);
    for (let tries = 0; tries < 300 && browsers().length > 0; tries++) await sleep(100);
    assert.equal(browsers(), []);
    if (signal === 'SIGINT') assert.equal(readdirSync(path('tmp')), []);
  }
});

test.run();
