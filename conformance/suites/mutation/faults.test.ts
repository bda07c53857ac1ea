import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import draw from '../../../examples/triangle.ts';
import { groupOf } from '../../report/summary.ts';
import { catalogue } from '../catalogue/index.ts';
import { FAULTS } from './faults.ts';
import { plant, plantedSource } from './plant.ts';

test('every fault still applies to the source, and names a group of the catalogue', async () => {
  const groups = new Set(catalogue.map(({ name }) => groupOf(name)));
  assert.ok(FAULTS.length >= 30);
  for (const fault of FAULTS) {
    await plantedSource(fault);
    assert.ok(groups.has(fault.group), fault.name);
  }
});

test('an edit that is not found, or is found twice, is refused', async () => {
  for (const from of ['no such text', 'const']) {
    assert.match(await plantedSource({ ...FAULTS[0], from }).catch(String), 'no longer applies');
  }
});

test('a planted copy neither reads nor writes the cache on disk, where its fault would not show', async () => {
  const [folder, setting] = [mkdtempSync(join(tmpdir(), 'exact-gl-')), process.env.EXACT_GL_CACHE];
  process.env.EXACT_GL_CACHE = folder;
  try {
    draw((await plant(FAULTS[0]))(8, 8, { createWebGL2Context: true }));
    // A copy that could read entries would have written them too.
    assert.equal(readdirSync(folder), []);
  } finally {
    process.env.EXACT_GL_CACHE = setting ?? '';
    rmSync(folder, { recursive: true });
  }
});

test.run();
