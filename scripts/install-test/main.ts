// `npm run test:install`: packs the last commit, lints the package, installs it outside the checkout in the ways that
// users do, and runs it there. It needs the npm registry, Chromium, and what headless-gl needs to compile and to run.
import assert from 'node:assert/strict';
import { mkdtempSync, realpathSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { ROOT, say } from '../process.mjs';
import { checkInBrowser } from './browser.ts';
import {
  checkBrowserBundle,
  checkJest,
  checkNothingIsMissing,
  checkServerBundles,
  checkTypes,
  TYPE_OPTIONS,
} from './loading.ts';
import { cli, createProject, node, npmInstall, run, tool } from './project.ts';

const AWKWARD = 'mín prøject 世界';
const NOT_FOR_USERS = /^package\/(?!docs\/).*(fixtures|khronos|baselines|mutation|robustness|examples|bench|\.test\.)/;

const MOST_MEGABYTES = 80;

const top = realpathSync(mkdtempSync(join(tmpdir(), 'exact-gl-')));

function pack(): string {
  const clone = join(top, `clone ${AWKWARD}`);
  run(top, 'git', ['clone', '--quiet', ROOT, clone]);
  symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'), 'junction');
  const tarball = join(clone, run(clone, 'npm', ['pack']).match(/^exact-gl-\S+\.tgz$/m)![0]);
  const paths = run(top, 'tar', ['-tzf', tarball]).split('\n');
  const strays = paths.filter((path) => NOT_FOR_USERS.test(path));
  const manual = run(clone, 'git', ['ls-files', 'docs', 'README.md', 'CHANGELOG.md']).trim().split('\n');
  const missing = manual.filter((path) => !paths.includes(`package/${path}`));
  assert.deepEqual({ strays, missing }, { strays: [], missing: [] });
  tool(clone, 'publint', ['--strict', tarball]);
  // That script exports nothing, and so has no types.
  tool(clone, 'attw', [tarball, '--exclude-entrypoints', 'browser.js']);
  return tarball;
}

function checkCommands(project: string, scene: string): void {
  cli(project, ['render', scene, '--out', 'red.png']);
  cli(project, ['record', scene, '--out', 'red.jsonl']);
  cli(project, ['inspect', 'red.jsonl', '--out', 'red.html']);
  for (const action of ['update', 'check']) cli(project, ['golden', action, scene, '--dir', `baselines of ${scene}`]);
}

function checkInstalledFiles(project: string): void {
  const files = globSync('node_modules/**', { cwd: project, absolute: true, dot: true });
  const megabytes = files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
  say(`without gl, the install has ${megabytes.toFixed(1)} MB`);
  assert.ok(megabytes < MOST_MEGABYTES, `The install must stay under ${MOST_MEGABYTES} MB.`);
  assert.deepEqual(
    files.filter((file) => /\.(node|so|dylib|dll|exe)$/.test(file)),
    [],
  );
}

function checkBareInstall(project: string): void {
  checkInstalledFiles(project);
  assert.match(node(project, 'require.cjs'), /data:image\/png/);
  // Uncollected, the contexts' colours alone would take 1,200 MB.
  assert.ok(Number(node(project, 'dropped.cjs')) < 600, 'Dropped contexts are not collected.');
  for (const scene of ['scène.js', 'data.js', 'síða.html']) checkCommands(project, scene);
  assert.match(
    cli(project, ['conformance', '--reference', 'recorded', '--filter', 'meshes/']),
    /(\d+) cases: \1 exact/,
  );
  assert.match(cli(project, ['validate', 'scène.js'], 2), /npm install/);
  assert.match(cli(project, ['render', 'scène.ts'], 2), /install again without --omit=optional/);
}

/** gl does not compile in a path with spaces, so the project moves to one afterwards. */
function checkWithReference(name: string, source: string): void {
  const project = join(top, `${name} ${AWKWARD}`);
  renameSync(createProject(join(top, name), source), project);
  for (const scene of ['scène.js', 'scène.ts']) assert.match(cli(project, ['validate', scene]), /\bexact\b/);
  assert.equal(node(project, 'validate.cjs'), 'exact\n');
}

say(`working in ${top}, which is kept if a step fails`);
const tarball = pack();
say('the package has its manual, and passes publint and are-the-types-wrong');

const bare = createProject(join(top, AWKWARD), '--ignore-scripts', '--omit=optional', tarball);
checkBareInstall(bare);
await checkNothingIsMissing(bare);
say('with --ignore-scripts --omit=optional, everything works but the live reference and scenes in TypeScript');
checkJest(bare);
checkTypes(bare);
say("Jest requires it with no flag, and it has headless-gl's type names");
await checkServerBundles(bare, join(top, 'servers'));
await checkBrowserBundle(bare);
say('esbuild and webpack bundle it for a server, with its threads, and esbuild for a browser');
npmInstall(bare, '--ignore-scripts');
checkCommands(bare, 'scène.ts');
say('with --ignore-scripts alone, scenes in TypeScript work too');
checkInBrowser(bare, TYPE_OPTIONS);
say('it draws in a Chromium without WebGL: under Playwright Test, from a <script> tag, and with --browser');

checkWithReference('packed', tarball);
say('installed from npm pack, it validates a JavaScript and a TypeScript scene');
checkWithReference('git', `git+${pathToFileURL(ROOT)}`);
say('installed from a git URL, it does too');
rmSync(top, { recursive: true });
