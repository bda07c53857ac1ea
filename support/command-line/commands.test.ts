// Starts the command in each way that users do, and runs what it printed in a shell, as pasted.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ROOT } from '../../scripts/process.mjs';
import { createProject } from '../../scripts/test-project.ts';

const project = createProject();
const { path, write } = project;
const CLI = 'node_modules/exact-gl/dist/cli/index.js';
const CHECK = 'golden check scenes --dir base';

function link(from) {
  mkdirSync(dirname(path(from)), { recursive: true });
  symlinkSync(path(CLI), path(from));
}

/** As in a user's terminal. npm is kept from the network, so it can only run what is installed. */
function shell(line, { folder = path(''), ...env } = {}) {
  const npm = { npm_config_offline: 'true', npm_config_update_notifier: 'false', npm_config_cache: path('.cache') };
  const options = { cwd: folder, encoding: 'utf8', env: { PATH: process.env.PATH, HOME: path(''), ...npm, ...env } };
  return spawnSync('sh', ['-c', line], options);
}

function printed({ stdout, stderr }, purpose = 'Accept') {
  const found = new RegExp(`${purpose}: (.*)`).exec(stdout);
  assert.ok(found, stdout + stderr);
  return found[1];
}

/** Pastes the Accept command that `start` prints, which must write `baseline`. Returns the command. */
function acceptAfter(start, baseline, place) {
  rmSync(path(baseline), { force: true });
  const line = printed(shell(start, place));
  const { status, stderr } = shell(line, place);
  assert.equal([status, existsSync(path(baseline))], [0, true], `${line}\n${stderr}`);
  return line;
}

const clear = (red) => `export const size = [2, 2];
  export default (gl) => { gl.clearColor(${red}, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT); };`;

test.before(() => {
  chmodSync(path(CLI), 0o755);
  link('node_modules/.bin/exact-gl');
  link('global/bin/exact-gl');
  for (const folder of ['scenes', 'my site/scenes']) write(`${folder}/a.js`, clear(1));
  const scripts = { check: `exact-gl ${CHECK}`, site: `cd 'my site' && exact-gl ${CHECK}` };
  write('package.json', JSON.stringify({ type: 'module', scripts }));
});

test('after npx, a script, a global install or node, the command starts in the same way', () => {
  const PATH = path('global/bin') + delimiter + process.env.PATH;
  const lines = [
    acceptAfter(`npx exact-gl ${CHECK}`, 'base/a.png'),
    acceptAfter('npm run check', 'base/a.png'),
    acceptAfter(`exact-gl ${CHECK}`, 'base/a.png', { PATH }),
    acceptAfter(`node --no-warnings ${CLI} ${CHECK}`, 'base/a.png'),
    acceptAfter(`node_modules/.bin/exact-gl ${CHECK}`, 'base/a.png'),
  ];
  assert.equal(
    lines.map((line) => line.replace(' golden update scenes/a.js --dir base', '')),
    ['npx exact-gl', 'npx exact-gl', 'exact-gl', `node --no-warnings ${CLI}`, `node ${CLI}`],
  );
});

test('a script that ran in another folder than the shell gives a command that goes there and back', () => {
  const folder = path('my site');
  const line = acceptAfter('npm run check', 'base/a.png', { folder });
  assert.is(shell(`${line} > /dev/null; pwd`, { folder }).stdout, `${folder}\n`);
  acceptAfter('npm run site', 'my site/base/a.png');
  assert.match(acceptAfter(`npx exact-gl ${CHECK}`, 'my site/base/a.png', { folder }), /^npx exact-gl golden/);
});

test('each package manager gets its own runner, but only for the copy that it would run', () => {
  const start = (manager, cli = CLI) =>
    printed(shell(`node ${cli} golden check scenes --dir none`, { npm_config_user_agent: `${manager}/1.0.0 npm/?` }));
  assert.equal(
    ['pnpm', 'yarn', 'bun'].map((manager) => start(manager).split(' golden')[0]),
    ['pnpm exec exact-gl', 'yarn exact-gl', 'bunx exact-gl'],
  );
  assert.match(start('npm', `--import tsx '${ROOT}/cli/index.ts'`), /^node --import tsx /);
});

test('in a checkout, the command is a script of the checkout', () => {
  const places = `'${path('scenes')}' --dir '${path('base')}' --out '${path('out')}'`;
  const line = acceptAfter(`npm run cli -- golden check ${places}`, 'base/a.png', { folder: ROOT });
  assert.match(line, /^npm run cli -- golden update /);
});

test('Accept keeps the options that decide the picture, the verdict and the page, in the JSON and JUnit too', () => {
  write('scenes/a.js', clear(0.5));
  const options =
    "--dir base --root scenes --out 'my out' --timeout 77 --isolate process " +
    '--tolerance 1,1,1,0 --ignore 0,0,1,1 --ignore 1,0,1,1 --perceptual 0.0000001 --max-pixels 1';
  const { stdout } = shell(`node ${CLI} golden check scenes ${options} --jobs 2 --only a --junit j.xml --json`);
  const { accept, explain } = JSON.parse(stdout).scenes[0].commands;
  assert.is(accept, `node ${CLI} golden update scenes/a.js ${options}`);
  assert.match(readFileSync(path('j.xml'), 'utf8'), accept);
  assert.equal([shell(explain).status, shell(accept).status], [0, 0]);
  assert.match(readFileSync(path('my out/index.html'), 'utf8'), 'data-status="updated"');
});

const REDLESS = `import createContext from 'exact-gl';
  export default function redless(...args) {
    const gl = createContext(...args);
    const clearColor = gl.clearColor.bind(gl);
    return Object.assign(gl, { clearColor: (_, ...rest) => clearColor(0, ...rest) });
  }`;

test("running one of the fuzzer's seeds again leaves the whole run's report", () => {
  write('redless.js', REDLESS);
  const line = printed(shell('npx exact-gl fuzz --count 2 --no-shrink --subject redless.js --out f'), 'again');
  const before = ['html', 'json'].map((kind) => readFileSync(path(`f/fuzz.${kind}`), 'utf8'));
  assert.match(shell(`${line} --no-shrink`).stdout, 'Seeds 1 to 1, 1 scene: 0 exact, 0 allowed, 1 wrong');
  assert.equal(
    ['html', 'json'].map((kind) => readFileSync(path(`f/fuzz.${kind}`), 'utf8')),
    before,
  );
});

test('a report that a test wrote has commands that run, and none for a subject that only the test can load', () => {
  write(
    'api.test.js',
    `import { runConformance, writeReports } from 'exact-gl/conformance';
    import redless from './redless.js';
    for (const [junit, subject] of [['path.xml', 'redless.js'], ['function.xml', redless]]) {
      await writeReports(await runConformance({ cases: ['scenes/a.js'], subject, out: 'api' }), { out: 'api', junit });
    }`,
  );
  assert.is(shell('node --test api.test.js').status, 0);
  const [, line] = /Replay it: (.*?)(\]\]|$)/m.exec(readFileSync(path('path.xml'), 'utf8'));
  const replay = shell(line);
  assert.match(replay.stdout, 'wrong, 4 of 4 pixels differ');
  assert.is(shell(replay.stdout.trimEnd().split('\n').at(-1)).status, 0);
  assert.not.match(readFileSync(path('function.xml'), 'utf8'), '--subject');
});

test.after(project.remove);
test.run();
