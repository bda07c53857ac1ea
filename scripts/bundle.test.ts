// Builds the package into a project, and runs the bundles that users get.
import { readFileSync, symlinkSync } from 'node:fs';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { checkServerOutput, JEST_TEST, SERVER } from './install-test/programs.ts';
import { ROOT } from './process.mjs';
import { createProject } from './test-project.ts';

const project = createProject();
const PACKAGE = project.path('node_modules/exact-gl');
test.after(() => project.remove());

function run(code) {
  project.write('user.js', `import createContext from 'exact-gl';\n${code}`);
  return project.node(['user.js']);
}

test('an uncaught error prints a short stack, with the message and the line of the user', () => {
  for (const [code, message] of [
    ['createContext(20000, 1)', /RangeError: A drawing buffer cannot be 20000x1.*\n +at checkDrawingBufferSize/],
    ['createContext(1, 1).clearColor(0)', /TypeError: clearColor needs 4 arguments/],
    ['createContext(1, 1).useProgram({})', /TypeError: Expected a WebGLProgram/],
  ]) {
    const { status, stderr } = run(code);
    assert.is(status, 1);
    assert.ok(stderr.length < 2000, `${stderr.length} characters`);
    assert.match(stderr, message);
    assert.match(stderr, /user\.js:2:/);
  }
});

test('no line of a bundle, which Node would print whole, is longer than a few lines of a terminal', () => {
  const files = globSync('dist/bundle/{core,rasterizer,trace,batch,golden}*.cjs', { cwd: PACKAGE, absolute: true });
  const lines = files.flatMap((file) => readFileSync(file, 'utf8').split('\n'));
  assert.ok(lines.length > 1000);
  assert.equal(
    lines.filter((line) => line.length > (line.includes('throw ') ? 400 : 2000)),
    [],
  );
});

test('the bundle frees dropped objects', () => {
  const { stdout, stderr } = run(`
    const gl = createContext(1, 1);
    const kept = gl.createBuffer();
    for (const [buffer, mebibytes] of [[() => kept, 1900], ...Array(8).fill([gl.createBuffer, 30])]) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer());
      gl.bufferData(gl.ARRAY_BUFFER, mebibytes * 2 ** 20, gl.STATIC_DRAW);
    }
    console.log([gl.getError(), gl.isBuffer(kept)].join(" "));`);
  assert.is(stdout, '0 true\n', stderr);
});

test("the browser's script says so when it is run in Node", () => {
  assert.match(run(`await import('exact-gl/browser.js');`).stderr, /Error: exact-gl\/browser.js runs in a browser/);
});

test('import and require give the very same functions and classes, from every entry point', () => {
  const { exports } = JSON.parse(readFileSync(`${ROOT}/package.json`, 'utf8'));
  const entries = Object.keys(exports).flatMap((path) =>
    /\.js(on)?$/.test(path) ? [] : path.replace('.', 'exact-gl'),
  );
  const { stdout, stderr } = run(`
    const require = (await import('node:module')).createRequire(import.meta.url);
    const unequal = [];
    for (const entry of ${JSON.stringify(entries)}) {
      const [imported, required] = [await import(entry), require(entry)];
      for (const name of Object.keys({ ...imported, ...required }))
        if (imported[name] !== required[name]) unequal.push(entry + ' ' + name);
    }
    console.log(JSON.stringify([unequal, require('exact-gl') === createContext, createContext(1, 1) instanceof WebGLRenderingContext]));`);
  assert.is(stdout, '[[],true,true]\n', stderr);
});

test('a scene that imports the package gets the copy that the command line draws with', () => {
  project.write(
    'scene.ts',
    `import { WebGL2RenderingContext } from 'exact-gl';
    export default (gl: object) => console.log('same:', gl instanceof WebGL2RenderingContext);`,
  );
  const { stdout, stderr } = project.node([`${PACKAGE}/dist/cli/index.js`, 'render', 'scene.ts']);
  assert.match(stdout + stderr, 'same: true');
});

test('Jest requires it with no flag and no configuration', () => {
  project.write('jest/package.json', '{}');
  project.write('jest/red.test.js', JEST_TEST);
  const { status, stderr } = project.node([`${ROOT}/node_modules/jest/bin/jest.js`, '--config', 'jest/package.json']);
  assert.is(status, 0, stderr);
  assert.equal(globSync('**/*.png', { cwd: project.path('jest') }), ['__golden__/red.test.js/is red.png']);
});

test('bundled into one file for a server, it starts its workers and writes a PNG', async () => {
  project.write('server.js', SERVER);
  for (const [format, file] of Object.entries({ cjs: 'server.cjs', esm: 'server.mjs' })) {
    const outfile = project.path(`../server/${file}`);
    const options = { entryPoints: [project.path('server.js')], outfile, bundle: true, platform: 'node', format };
    assert.equal((await build(options)).warnings, []);
    const { stdout, stderr } = project.node([outfile]);
    assert.is(stderr, '');
    checkServerOutput(stdout);
  }
});

test('under the name gl, it serves code written for headless-gl, also when bundled for a browser', async () => {
  symlinkSync(PACKAGE, project.path('node_modules/gl'), 'junction');
  const script = `
    const gl = require('gl')(1, 1, { preserveDrawingBuffer: true });
    gl.getExtension('STACKGL_resize_drawingbuffer').resize(2, 1);
    gl.clearColor(1, 0, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    const pixel = new Uint8Array(4);
    gl.readPixels(1, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    gl.getExtension('STACKGL_destroy_context').destroy();
    console.log(pixel + ' ' + (gl instanceof require('gl').WebGLRenderingContext));`;
  project.write('alias.cjs', script);
  await build({ entryPoints: [project.path('alias.cjs')], outfile: project.path('browser.cjs'), bundle: true });
  for (const file of ['alias.cjs', 'browser.cjs']) assert.is(project.node([file]).stdout, '255,0,0,255 true\n');
});

test('the main entry point and a scene module load nothing of pages', () => {
  const isOfPages = /jsdom|class WindowRealm|WindowRealm = class/;
  const print = `process.on('exit', () => console.error(JSON.stringify(Object.keys(require.cache))));`;
  project.write('loaded.cjs', print);
  project.write('plain.js', `import 'exact-gl'; export default (gl) => gl.clear(gl.COLOR_BUFFER_BIT);`);
  project.write('with-page.js', `import 'exact-gl/page';`);
  const loadsPages = (...args) =>
    JSON.parse(
      project
        .node(['--require', './loaded.cjs', ...args])
        .stderr.trim()
        .split('\n')
        .at(-1),
    )
      .filter((file) => file.startsWith(`${PACKAGE}/dist`))
      .some((file) => isOfPages.test(readFileSync(file, 'utf8')));
  const render = [`${PACKAGE}/dist/cli/index.js`, 'render', 'plain.js'];
  assert.equal([loadsPages('plain.js'), loadsPages(...render), loadsPages('with-page.js')], [false, false, true]);
});

test('the package credits the meshes and the libraries that it holds', () => {
  const notices = readFileSync(`${PACKAGE}/dist/bundle/THIRD-PARTY-NOTICES.txt`, 'utf8');
  for (const credit of [/Stanford 3D scanning repository/i, /Newell/, /^pngjs .*\(MIT\)/m, /^jsdom 27/m, /^meriyah /m])
    assert.match(notices, credit);
});

test.run();
