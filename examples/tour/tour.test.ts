// The tour's pictures. examples/manual.test.ts runs its samples.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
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

test.run();
