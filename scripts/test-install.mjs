// `npm run test:install`: packs the last commit, lints the package, installs it outside the checkout in the ways that
// users do, and runs it there. It needs the npm registry, and what headless-gl needs to compile and to run.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { lastLines, ROOT, say } from './process.mjs';
import { setUp } from './set-up.mjs';

const AWKWARD = 'mín prøject 世界';
const NOT_FOR_USERS = /fixtures|khronos|baselines|mutation|robustness|examples|bench|\.test\./;
const RED = 'gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);';
const FILES = {
  'package.json': JSON.stringify({ private: true, allowScripts: { gl: true, esbuild: true, 'exact-gl': true } }),
  'scène.js': `export default function draw(gl) { ${RED} }`,
  'scène.ts': `export default function draw(gl: WebGL2RenderingContext): void { ${RED} }`,
  'require.cjs': `const gl = require('exact-gl')(1, 1); ${RED} console.log(gl.canvas.toDataURL());`,
  'dropped.cjs': `for (let i = 0; i < 300; i++) { const gl = require('exact-gl')(1024, 1024); ${RED} gl.finish(); }
    console.log(process.resourceUsage().maxRSS >> 10);`,
  'page.mjs': `import { createCanvas } from 'exact-gl';
    import 'exact-gl/batch';
    import 'exact-gl/pipeline';
    const gl = createCanvas(1, 1).getContext('webgl2');
    ${RED}
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);`,
};

const top = realpathSync(mkdtempSync(join(tmpdir(), 'exact-gl-')));
const tool = (name) => join(ROOT, 'node_modules/.bin', name);

/** Returns all that the command printed. */
function run(cwd, command, args, expectedStatus = 0) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  const output = error?.message ?? stdout + stderr;
  assert.equal(status, expectedStatus, `${command} ${args.join(' ')} ended with ${status}:\n${lastLines(output, 40)}`);
  return output;
}

const cli = (cwd, args, status) => run(cwd, join(cwd, 'node_modules/.bin/exact-gl'), args, status);

function install(name, source, ...options) {
  const folder = join(top, name);
  mkdirSync(folder);
  for (const [file, text] of Object.entries(FILES)) writeFileSync(join(folder, file), text);
  run(folder, 'npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...options, source]);
  return folder;
}

function pack(clone) {
  symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'), 'junction');
  const tarball = join(clone, run(clone, 'npm', ['pack']).match(/^exact-gl-\S+\.tgz$/m)[0]);
  const strays = run(top, 'tar', ['-tzf', tarball])
    .split('\n')
    .filter((path) => NOT_FOR_USERS.test(path));
  assert.deepEqual(strays, []);
  run(clone, tool('publint'), ['--strict', tarball]);
  run(clone, tool('attw'), [tarball]);
  return tarball;
}

/** gl does not compile in a path with spaces, so the project moves to one afterwards. */
function checkWithReference(name, source) {
  const folder = join(top, `${name} ${AWKWARD}`);
  renameSync(install(name, source), folder);
  for (const scene of ['scène.js', 'scène.ts']) assert.match(cli(folder, ['validate', scene]), /\bexact\b/);
}

async function checkWithoutReference(tarball) {
  const { build } = await import('esbuild');
  const folder = install(AWKWARD, tarball, '--omit=optional');
  assert.match(run(folder, process.execPath, ['require.cjs']), /data:image\/png/);
  // Uncollected, the contexts' colours alone would take 1,200 MB.
  assert.ok(Number(run(folder, process.execPath, ['dropped.cjs'])) < 600, 'Dropped contexts are not collected.');
  cli(folder, ['render', 'scène.ts', '--out', 'red.png']);
  cli(folder, ['record', 'scène.js', '--out', 'red.jsonl']);
  cli(folder, ['inspect', 'red.jsonl', '--out', 'red.html']);
  for (const action of ['update', 'check']) cli(folder, ['golden', action, 'scène.ts', '--dir', 'baselines']);
  cli(folder, ['conformance', '--reference', 'recorded', '--filter', 'clear/']);
  assert.match(cli(folder, ['validate', 'scène.js'], 2), /npm install/);

  // Bundling fails on an import of a file that the package has left out.
  const options = { absWorkingDir: folder, bundle: true, format: 'esm', write: false, logLevel: 'error' };
  const shipped = ['node_modules/exact-gl/dist/**/*.js'];
  await build({
    ...options,
    entryPoints: shipped,
    platform: 'node',
    packages: 'external',
    splitting: true,
    outdir: 'x',
  });

  // A new realm has the language and WebAssembly, and nothing of Node.
  const { outputFiles } = await build({ ...options, entryPoints: ['page.mjs'], platform: 'browser', format: 'iife' });
  const { runInNewContext } = await import('node:vm');
  const { Event, EventTarget, TextEncoder, performance } = globalThis;
  const pixel = new Uint8Array(4);
  runInNewContext(outputFiles[0].text, { pixel, Event, EventTarget, TextEncoder, performance });
  assert.deepEqual([...pixel], [255, 0, 0, 255]);
}

setUp();
const clone = join(top, `clone ${AWKWARD}`);
run(top, 'git', ['clone', '--quiet', ROOT, clone]);
say(`working in ${top}, which is kept if a step fails`);
const tarball = pack(clone);
say('the package passes publint and are-the-types-wrong');
await checkWithoutReference(tarball);
say('with --omit=optional, everything but the live reference works, and it bundles for a browser');
checkWithReference('packed', tarball);
say('installed from npm pack, it validates a JavaScript and a TypeScript scene');
checkWithReference('git', `git+${pathToFileURL(ROOT)}`);
say('installed from a git URL, it does too');
rmSync(top, { recursive: true });
