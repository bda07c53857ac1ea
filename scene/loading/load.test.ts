import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadScene } from './load.ts';

const folder = mkdtempSync(join(tmpdir(), 'scènes #'));
test.after(() => rmSync(folder, { recursive: true }));

function load(name: string, source: string) {
  writeFileSync(join(folder, name), source);
  return loadScene(join(folder, name));
}

test('loads JavaScript and TypeScript from a folder with no package.json, and fills in the defaults', async () => {
  const plain = await load('plain.js', '\ufeffexport default () => 1;\r\n');
  assert.equal(
    { ...plain, draw: plain.draw(null!) },
    {
      name: 'plain',
      size: [256, 256],
      webgl2: true,
      attributes: { depth: true, stencil: true, antialias: false },
      draw: 1,
    },
  );
  for (const name of ['typed.ts', 'typed.mts']) {
    const source = `export const size: number[] = [3, 5], webgl2 = false, attributes = { stencil: false };
      export default async function draw(gl: unknown) { return 2; }`;
    const typed = await load(name, source);
    assert.equal(
      [typed.size, typed.webgl2, typed.attributes.stencil, typed.attributes.depth],
      [[3, 5], false, false, true],
    );
    assert.is(await typed.draw(null!), 2);
  }
});

test('loads a module that awaits at its top level and imports another', async () => {
  writeFileSync(join(folder, 'size.ts'), 'export const later: unknown = Promise.resolve([3, 5]);');
  for (const name of ['waits.js', 'waits.ts']) {
    const scene = await load(
      name,
      `import { later } from './size.ts'; export const size = await later; export default () => {};`,
    );
    assert.equal(scene.size, [3, 5]);
  }
});

test('loads a recording', async () => {
  const scene = await loadScene(fileURLToPath(new URL('../fixtures/version-1.jsonl', import.meta.url)));
  assert.equal([scene.name, scene.size], ['version-1', [4, 4]]);
});

test('says what is wrong with a file', async () => {
  const failures: [Promise<unknown>, RegExp][] = [
    [loadScene(join(folder, 'absent.js')), /absent\.js: there is no such file/],
    [loadScene(folder), /is a folder/],
    [load('none.mjs', 'export const size = [1, 1];'), /none\.mjs is not a scene/],
    [load('size.mjs', 'export const size = 64; export default () => {};'), /export size: must be \[width, height\]/],
    [load('zero.mjs', 'export const size = [0, 4]; export default () => {};'), /from 1 to 16384/],
    [load('throws.mjs', 'throw new Error("no luck");'), /throws\.mjs does not load: no luck/],
    [load('notes.txt', 'hello'), /notes\.txt:1: this is not a recording/],
  ];
  const messages = await Promise.all(failures.map(([loading]) => loading.catch(String)));
  failures.forEach(([, message], at) => assert.match(messages[at] as string, message));
});

test.run();
