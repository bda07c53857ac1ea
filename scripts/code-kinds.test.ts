// The kinds of code that exact-gl may generate for one draw, as users of the built package meet them.
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { SCENE_HASHES } from './hashes.ts';
import { createProject } from './test-project.ts';

const project = createProject();
test.after(() => project.remove());

function run(args, env = {}) {
  const { status, stdout, stderr } = project.node(args, { EXACT_GL_CACHE: 'off', ...env });
  assert.is(status, 0, stderr);
  return stdout.trim();
}

test('the catalogue and the fuzzed scenes give the same bytes in waves, and with no relaxed instruction', () => {
  const hashes = (env) => run([join(project.path('node_modules/exact-gl'), SCENE_HASHES)], env);
  const usual = hashes({ EXACT_GL_WAVES: 'never' });
  assert.ok(usual.split('\n').length > 500);
  assert.is(hashes({ EXACT_GL_WAVES: 'always' }), usual);
  assert.is(hashes({ EXACT_GL_SIMD: 'plain' }), usual);
});

/** `frame` draws overlapping triangles that discard, and gives how many modules that compiled, and what it drew. */
project.write(
  'scene.js',
  `import { createHash } from 'node:crypto';
  import createContext from 'exact-gl';
  let modules = 0;
  WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (Module, args) => (modules++, new Module(...args)) });
  export function start(passes = 50) {
    const gl = createContext(256, 256, { createWebGL2Context: true, threads: 1 });
    const program = gl.createProgram();
    [
      'void main() { float n = float(gl_VertexID); gl_Position = vec4(sin(n * 1.7), cos(n * 2.3), sin(n * 0.9), 1); }',
      'out vec4 o; void main() { float x = gl_FragCoord.x; if (fract(x / 7.0) < 0.3) discard;' +
        'for (int i = 0; i < ' + passes + '; i++) x = sin(x + gl_FragCoord.z) * 3.0; o = vec4(fract(x)); }',
    ].forEach((source, at) => {
      const shader = gl.createShader(at === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
      gl.shaderSource(shader, '#version 300 es\\nprecision highp float;' + source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.enable(gl.DEPTH_TEST);
    const pixels = new Uint8Array(4 * 256 * 256);
    return () => {
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
      const before = modules;
      gl.drawArrays(gl.TRIANGLES, 0, 30);
      gl.readPixels(0, 0, 256, 256, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      return { compiled: modules - before, hash: createHash('sha256').update(pixels).digest('hex'), colors: new Set(pixels).size };
    };
  }`,
);

test('a routine that has done much work is built once more, draws the same, and starts so in the next process', () => {
  project.write(
    'frames.js',
    `import { start } from './scene.js'; console.log(JSON.stringify(Array.from({ length: 8 }, start())));`,
  );
  const env = { EXACT_GL_CACHE: project.path('cache') };
  const [first, second] = [0, 1].map(() => JSON.parse(run(['frames.js'], env)));
  const laterModules = (frames) => frames.slice(1).reduce((sum, { compiled }) => sum + compiled, 0);
  assert.equal([first, second].map(laterModules), [1, 0]);
  assert.is(new Set([...first, ...second].map(({ hash }) => hash)).size, 1);
  assert.ok(first[0].colors > 100);
});

test("V8's flags are left as the user had them", () => {
  // The module's one function has a relaxed instruction, in code that cannot be reached.
  project.write(
    'flags.js',
    `import { cachedDataVersionTag } from 'node:v8';
    const relaxed = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 9, 1, 7, 0, 0, 253, 133, 2, 26, 11);
    const state = () => [cachedDataVersionTag(), WebAssembly.validate(relaxed)];
    const before = state();
    (await import('./scene.js')).start()();
    console.log(JSON.stringify([before, state()]));`,
  );
  const needsFlag = process.versions.node.startsWith('20.');
  for (const flags of needsFlag ? [[], ['--experimental-wasm-relaxed-simd']] : [[]]) {
    const [before, after] = JSON.parse(run([...flags, 'flags.js']));
    assert.equal(after, before);
    assert.is(before[1], !needsFlag || flags.length > 0);
  }
});

test("threads of the user's can compile at the same time", () => {
  project.write(
    'threads.js',
    `import { isMainThread, Worker } from 'node:worker_threads';
    import { start } from './scene.js';
    if (isMainThread) for (let i = 0; i < 3; i++) new Worker(new URL(import.meta.url));
    console.log(Array.from({ length: 25 }, (_, passes) => start(passes)().hash.slice(0, 8)).join());`,
  );
  const lines = run(['threads.js']).split('\n');
  assert.equal([lines.length, new Set(lines).size], [4, 1]);
});

test.run();
