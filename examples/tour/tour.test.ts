import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { explain, formatExplanation } from '../../inspector/index.ts';
import createContext from '../../rasterizer/index.ts';
import * as pipeline from '../../rasterizer/pipeline.ts';
import { imageOf } from '../../scene/frame-image.ts';
import { loadScene } from '../../scene/loading/load.ts';
import { render } from '../../scene/render.ts';
import { readPng } from '../../support/image/png.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const tour = readFileSync(join(ROOT, 'docs/guide/tour.md'), 'utf8');
const all = (pattern) => [...tour.matchAll(pattern)].map((match) => match.slice(1));

test('the tour shows every scene as exact-gl draws it today', async () => {
  const pictures = all(/!\[[^\]]+\]\((.+?)\)/g).flat();
  const scenes = readdirSync(join(ROOT, 'examples/tour')).filter((file) => !/^kit|\.test\./.test(file));
  assert.equal(pictures.map((path) => basename(path).replace('.png', '.ts')).sort(), scenes.sort());
  for (const path of pictures) {
    const scene = await loadScene(join(ROOT, 'examples/tour', basename(path).replace('.png', '.ts')));
    const [drawn, stored] = [
      imageOf(await render(scene, createContext), 'color'),
      await readPng(join(ROOT, 'docs/guide', path)),
    ];
    assert.ok(Buffer.from(drawn.data).equals(Buffer.from(stored.data)), `${path} is stale: npm run golden:update`);
  }
});

test('its links lead to files', () => {
  const links = all(/\]\(([^)#]+)/g).flat();
  assert.equal(
    links.filter((link) => !existsSync(join(ROOT, 'docs/guide', link))),
    [],
  );
});

test('its calls of the stages give the results that it prints', () => {
  const calls = all(/^(\w+\(.*\));\n\/\/ (.*)$/gm);
  assert.ok(calls.length >= 6);
  for (const [call, printed] of calls) {
    const [result, expected] = new Function(...Object.keys(pipeline), `return [${call}, ${printed}]`)(
      ...Object.values(pipeline),
    );
    assert.equal(result, expected, call);
  }
});

test('its commands print the lines that it quotes', async () => {
  const commands = all(/^\$ exact-gl explain (\S+) --pixel (\d+),(\d+)\n([^`]+)```/gm);
  assert.ok(commands.length >= 6);
  for (const [scene, x, y, quoted] of commands) {
    const text = formatExplanation(await explain(join(ROOT, scene), [Number(x), Number(y)]));
    for (const line of quoted.trim().split('\n'))
      assert.ok(text.includes(line.trim()), `${scene} lacks: ${line}\n${text}`);
  }
});

test.run();
