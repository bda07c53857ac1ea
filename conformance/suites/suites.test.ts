// `exact-gl/conformance` as a user calls it, against the live headless-gl.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { openChildReference } from '../../reference/child-process.ts';
import { defineScene } from '../../scene/scene.ts';
import { runConformance, runFuzz, validate, writeReports } from '../index.ts';
import { mergeReports } from '../report/merge.ts';
import { runCases } from './run.ts';

const folder = mkdtempSync(join(tmpdir(), 'exact-gl-suites-'));
test.after(() => rmSync(folder, { recursive: true }));

const cleared = (name, red) => ({
  name,
  size: [2, 2],
  draw(gl) {
    gl.clearColor(red, 0, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
  },
});

/** Someone else's implementation, which has no red. */
const subject = join(folder, 'redless.mjs');
writeFileSync(
  subject,
  `import createContext from '${import.meta.resolve('../../rasterizer/index.ts')}';
  export default function (width, height, options) {
    const gl = createContext(width, height, options);
    const clearColor = gl.clearColor.bind(gl);
    return Object.assign(gl, { clearColor: (_, ...rest) => clearColor(0, ...rest) });
  }`,
);

test('a reference that is killed or hangs fails that case with the reason, and the run goes on', async () => {
  const entry = new URL('../../reference/fixtures/mortal-child.ts', import.meta.url);
  const reference = await openChildReference(entry, { timeoutMs: 3000 });
  const cases = ['first', 'killed', 'between', 'hung', 'last'].map((name) => defineScene(cleared(name, 1)));
  const results = [];
  for await (const { verdict, reason } of runCases(cases, reference)) results.push(reason ?? verdict);
  await reference.close();
  assert.equal(results, [
    'exact',
    'The reference crashed (SIGKILL).',
    'exact',
    'The reference gave no answer in 3 s.',
    'exact',
  ]);
});

test('a scene whose first clear is of stencil alone keeps its depth of 1 on both sides', async () => {
  const { verdict } = await validate({ size: [2, 2], default: (gl) => gl.clear(gl.STENCIL_BUFFER_BIT) });
  assert.is(verdict, 'exact');
});

test('shards of cases of our own on a subject merge into the whole run, from wherever they are moved', async () => {
  const cases = [cleared('a/black', 0), cleared('a/<red> & co', 1), cleared('b/black', 0)];
  const [out, moved] = [join(folder, 'out'), join(folder, 'moved')];
  for (const index of [1, 2]) {
    await writeReports(await runConformance({ cases, subject, shard: { index, count: 2 }, out }), { out });
  }
  cpSync(out, moved, { recursive: true });
  rmSync(out, { recursive: true });
  const [one, two] = [1, 2].map((index) => join(moved, `conformance.${index}-of-2.json`));

  const report = await mergeReports([two, one]);
  assert.equal(
    report.cases.map(({ name, verdict }) => `${name} ${verdict}`),
    ['a/black exact', 'a/<red> & co wrong', 'b/black exact'],
  );
  const [page, , junit] = await writeReports(report, { out, junit: join(out, 'junit.xml') });
  assert.match(readFileSync(page, 'utf8'), /ANGLE[^]*subpixelBits[^]*data-pictures/);
  assert.match(readFileSync(junit, 'utf8'), /tests="3" failures="1"[^]*a\/&lt;red(>|&gt;) &amp; co/);

  const other = join(moved, 'other.json');
  writeFileSync(other, `\ufeff${readFileSync(two, 'utf8').replace('"strict": false', '"strict": true')}`);
  for (const [paths, message] of [
    [[one], 'Shard 2 of 2 is missing'],
    [[one, one, two], 'both shard 1'],
    [[one, other], 'differ in their strict'],
    [[page], 'is not the report of a shard'],
  ]) {
    assert.match(await mergeReports(paths).catch(String), message);
  }
});

test('the fuzzer shrinks what is wrong by itself, and gives the seed', async () => {
  const { differingSeeds, cases } = await runFuzz({ count: 1, seed: 1, subject, out: folder });
  assert.equal([differingSeeds, cases[0].shrunk.draws, cases[0].shrunk.calls], [[1], 0, 2]);
  assert.ok(existsSync(join(folder, 'fuzz/1.shrunk.calls.jsonl')));
  assert.match(readFileSync(cases[0].shrunk.module, 'utf8'), /gl\.clearColor\(.*\n {2}gl\.clear\(gl\.COLOR_BUFFER_BIT/);
});

test('bad options are refused with the cause', async () => {
  const scene = cleared('a', 0);
  writeFileSync(join(folder, 'empty.mjs'), '');
  for (const [run, message] of [
    [() => validate(scene, { subject: join(folder, 'empty.mjs') }), 'is not a subject'],
    [() => validate(scene, { subject: join(folder, 'absent.mjs') }), 'does not load'],
    [() => validate(scene, { reference: 'firefox' }), 'no reference "firefox"'],
    [() => validate(scene, { strict: true, tolerance: 1 }), 'no tolerance'],
    [() => runConformance({ cases: [scene, scene] }), 'Two cases are named'],
    [() => runFuzz({ count: 0 }), 'whole number'],
  ]) {
    assert.match(await run().catch(String), message);
  }
});

test.run();
