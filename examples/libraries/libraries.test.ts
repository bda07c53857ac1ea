// A few of the scenes against headless-gl; `npm run libraries` does them all. The libraries need globals, so
// each runs through the command line, in a process of its own.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

const out = mkdtempSync(join(tmpdir(), 'exact-gl-libraries-'));
test.after(() => rmSync(out, { recursive: true }));

for (const scene of ['three-minimal', 'twgl-materials', 'pixi-landscape']) {
  test(`${scene} is exact, with every count compared`, () => {
    const args = [
      '--import',
      'tsx',
      'cli/index.ts',
      'validate',
      `examples/libraries/${scene}.ts`,
      '--json',
      '--out',
      out,
    ];
    const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    const { verdict, draws, warnings } = JSON.parse(stdout);
    assert.equal([verdict, warnings], ['exact', []], stderr);
    assert.ok(draws.some(({ samples }) => samples.reference > 1000));
  });
}

test.run();
