import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { groupOf } from '../../report/summary.ts';
import { catalogue } from '../catalogue/index.ts';
import { FAULTS } from './faults.ts';
import { plantedSource } from './plant.ts';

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

test.run();
