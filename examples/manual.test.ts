// Runs the code samples of docs/. Those that are not whole programs get the names that they take for granted.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { resolved, ROOT, run, samplesOf } from './fixtures/samples.mjs';

const folder = mkdtempSync(join(tmpdir(), 'exact-gl-manual-'));
test.after(() => rmSync(folder, { recursive: true }));

/** Each becomes a module. Returns the line that imports it. */
function save(name, code, binding = '* as ' + name.replace(/\W/g, '')) {
  writeFileSync(join(folder, name), resolved(code));
  return `import ${binding} from './${name}';`;
}

const TRIANGLE = `import triangle from '${new URL('examples/triangle.ts', ROOT)}';`;
const [scene] = samplesOf('docs/reference/cli.md');

/** By page: what runs its samples, of which it must take every one. The tour has a test of its own. */
const PAGES = {
  'api.md'([context, canvas, globals, statistics]) {
    const main = `${TRIANGLE} ${context}
      triangle(gl);
      ${statistics}
      console.log(samples > 1000, gl.getContextAttributes().stencil);`;
    const other = save('canvas.mjs', `${canvas} ${globals} console.log(gl instanceof WebGL2RenderingContext);`);
    assert.is(run(other + main, folder), 'true\ntrue true');
  },

  'batches.md'([format, shader, batch, merging]) {
    const code = `import createContext from 'exact-gl';
      import { Batch, FETCH_ELEMENT_GLSL, IndexBuffer, mergeMeshes, Shader, VertexBuffer, VertexFormat } from 'exact-gl/batch';
      ${format} ${shader}
      const gl = createContext(4, 4, { createWebGL2Context: true });
      const shader = new Shader(gl, { vertex, fragment: '#version 300 es\\nout highp vec4 c; void main() { c = vec4(1); }' });
      const buffer = (name, size, count) =>
        VertexBuffer.from(new VertexFormat({ [name]: { type: 'f32', size } }), { [name]: new Float32Array(size * count) });
      const [positions, colors] = [buffer('position', 3, 36), buffer('color', 4, 36)];
      const [matrices, tints] = [buffer('row', 4, 150), buffer('tint', 4, 150)];
      const indices = new IndexBuffer([...Array(36).keys()]);
      const resourceIds = VertexBuffer.from(new VertexFormat({ id: { type: 'i32', size: 1, fetch: 'integer' } }), { id: new Int32Array(150) });
      ${batch}
      const [vertices, granite, matrix] = [positions, {}, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]];
      const rocks = Array(8).fill({ matrix, material: granite });
      ${merging}
      console.log(format.stride, batches.size, gl.getError());`;
    // 12 + 4 + 4 + 64 bytes.
    assert.is(run(code, folder), '84 1 0');
  },

  'cli.md'([sample]) {
    const code = `${save('scene.mjs', sample, 'draw, { size }')}
      import createContext from 'exact-gl';
      const [gl, pixel] = [createContext(...size), new Uint8Array(4)];
      draw(gl);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      console.log(pixel[0], pixel[2]);`;
    assert.is(run(code, folder), '0 255');
  },

  'conformance.md'([runs, subject]) {
    mkdirSync(join(folder, 'scenes'));
    save('scenes/water.mjs', scene);
    save('subject.mjs', subject.replace('my-webgl', 'exact-gl'));
    const short = runs
      .replace('...catalogue', 'catalogue[0]')
      .replace('count: 500', "count: 2, subject: 'subject.mjs'");
    assert.is(run(`${short} console.log(verdict, report.summary.exact, differingSeeds);`, folder), 'exact 2 []');
    assert.ok(existsSync(join(folder, 'out/junit.xml')));
  },

  'golden-images.md'([sky, nodeTest, matcher]) {
    const update = { EXACT_GL_UPDATE: '1' };
    run(save('sky.mjs', sky, 'drawSky') + nodeTest, folder, update);
    assert.ok(existsSync(join(folder, '__golden__/sky.png')));
    const expect = `import { expect } from 'expect';
      import { createCanvas } from 'exact-gl';
      const canvas = createCanvas(2, 2), gl = canvas.getContext('webgl');
      gl.clear(gl.COLOR_BUFFER_BIT);
      expect.setState({ testPath: ${JSON.stringify(join(folder, 'a.test.js'))}, currentTestName: 'noon' });`;
    run(expect + matcher, folder, update);
    assert.equal(readdirSync(join(folder, '__golden__/a.test.js')), ['dawn.png', 'noon.png']);
  },

  'inspector.md'([sample]) {
    save('scene.ts', scene);
    assert.match(run(sample, folder), /'written'[^]*pixel 10,20[^]*clear/);
  },

  'libraries.md'([sample]) {
    assert.is(run(`${sample} console.log(typeof requestAnimationFrame);`, folder), 'function');
  },
};

for (const page of readdirSync(new URL('docs/', ROOT), { recursive: true }).filter((name) =>
  /(?<!tour)\.md$/.test(name),
)) {
  const samples = samplesOf(`docs/${page}`);
  if (samples.length === 0) continue;
  test(`the samples of ${page} run`, () => {
    const left = samples.values();
    // An iterator that has no `return` outlives being destructured.
    PAGES[basename(page)](left);
    assert.equal([...left], []);
  });
}

test.run();
