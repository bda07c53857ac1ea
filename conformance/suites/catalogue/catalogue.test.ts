import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { catalogue } from './index.ts';

const GROUPS = `glsl fetch draw-calls assembly clipping viewport scissor culling polygon-offset triangles lines points
  interpolation textures formats mipmaps cube-maps volumes shadows samplers render-targets blits
  depth stencil blending mask clear multisample read-pixels queries errors meshes batch`.split(/\s+/);

const names = catalogue.map(({ name }) => name);

test('names are unique, and fit to be file names', () => {
  assert.equal(
    names.filter((name, at) => names.indexOf(name) !== at),
    [],
  );
  assert.equal(
    names.filter((name) => !/^[a-z-]+\/[a-z0-9][a-z0-9.-]*$/.test(name)),
    [],
  );
});

test('every group is there, with five cases or more', () => {
  assert.equal([...new Set(names.map((name) => name.split('/')[0]))], GROUPS);
  for (const group of GROUPS) assert.ok(names.filter((name) => name.startsWith(`${group}/`)).length >= 5, group);
});

test('no scene takes data from a function whose result varies by engine', () => {
  const varying =
    /Math\.(random|a?(sin|cos|tan)h?|atan2|pow|exp|log|hypot|cbrt)\w*\(|\w \*\* |\.(perspective|rotate|fromRotation)\w*\(/;
  for (const folder of ['./', '../kit/', '../fuzz/'].map((path) => new URL(path, import.meta.url))) {
    const sources = readdirSync(folder, { recursive: true }).filter((file) => /(?<!\.test)\.ts$/.test(file));
    assert.ok(sources.length > 0);
    for (const file of sources) assert.not.match(readFileSync(new URL(file, folder), 'utf8'), varying, file);
  }
});

test.run();
