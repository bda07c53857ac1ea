// The runner and the recorded reference. A stand-in reference replays on our own context, and can be told to lie.
import { mkdtempSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { Unsupported } from '../../reference/reference.ts';
import { record } from '../../scene/recording/record.ts';
import { sceneOf } from '../../scene/recording/replay.ts';
import { defineScene } from '../../scene/scene.ts';
import { readPng } from '../../support/image/png.ts';
import { tallyByGroup } from '../report/summary.ts';
import { openRecordedReference, saveRecordedReference } from '../validate/recorded/recorded-reference.ts';
import { runCases } from './run.ts';
import { shardOf } from './shard.ts';

const offered = { extensions: [], limits: {} };
const standIn = (alter = () => {}) => ({
  driver: 'stand-in',
  capabilities: { webgl1: offered, webgl2: offered },
  async draw(recording) {
    const { frame } = await record(sceneOf(recording), createContext);
    await alter(recording.name, frame);
    return { ...frame, driver: 'stand-in' };
  },
});

const cleared = (name, red = 1) =>
  defineScene({
    name,
    size: [2, 2],
    draw(gl) {
      gl.clearColor(red, 0, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
    },
  });

async function run(...args) {
  const results = [];
  for await (const result of runCases(...args)) results.push(result);
  return results;
}

test.before.each((context) => void (context.out = mkdtempSync(join(tmpdir(), 'exact-gl-run-'))));
test.after.each(({ out }) => rmSync(out, { recursive: true }));

test('a case that throws or is skipped stops nothing, and each group is counted', async () => {
  const throwing = defineScene({ name: 'a/throws', draw: () => Promise.reject(new Error('out of ink')) });
  const reference = standIn((name) => {
    if (name === 'b/skipped') throw new Unsupported('no such call');
  });
  const results = await run([throwing, cleared('b/skipped'), cleared('a/fine')], reference);
  assert.equal(
    results.map(({ verdict, driver }) => `${verdict} on ${driver}`),
    ['wrong on stand-in', 'skipped on stand-in', 'exact on stand-in'],
  );
  assert.match(results[0].reason, 'out of ink');
  assert.equal(tallyByGroup(results), [
    { group: 'a', total: 2, exact: 1, allowed: 0, wrong: 1, undecided: 0, skipped: 0 },
    { group: 'b', total: 1, exact: 0, allowed: 0, wrong: 0, undecided: 0, skipped: 1 },
  ]);
});

test('the next case is drawn while the reference is busy, and results keep their order', async () => {
  let release;
  const secondArrived = new Promise((resolve) => (release = resolve));
  const reference = standIn((name) => (name === 'first' ? secondArrived : release()));
  const results = await run([cleared('first'), cleared('second')], reference);
  assert.equal(
    results.map(({ name }) => name),
    ['first', 'second'],
  );
});

test('only a case that differs leaves files, with pictures of each buffer that differs', async ({ out }) => {
  const reference = standIn((name, frame) => {
    if (name === 'a/color') frame.color[0] = 254;
    if (name === 'a/depth') frame.depth[0] -= 1;
  });
  const results = await run(
    ['a/same', 'a/color', 'a/depth'].map((name) => cleared(name)),
    reference,
    { out },
  );
  const pictures = (stem) => ['ours', 'reference', 'difference'].map((role) => `${stem}.${role}.png`);
  assert.equal(
    results.map(({ files }) => files.map((file) => relative(join(out, 'a'), file))),
    [
      [],
      [...pictures('color'), 'color.calls.jsonl'],
      [...pictures('depth'), ...pictures('depth.depth'), 'depth.calls.jsonl'],
    ],
  );
  const [ours, theirs] = await Promise.all(results[1].files.slice(0, 2).map(readPng));
  assert.equal([ours.data[0], theirs.data[0]], [255, 254]);
});

test('shards hold every item once', () => {
  const shards = [1, 2, 3].map((index) => shardOf([...'abcdefg'], { index, count: 3 }).join(''));
  assert.equal(shards, ['adg', 'be', 'cf']);
});

async function save(folder, scenes, reference = standIn()) {
  const drawn = [];
  for (const scene of scenes) {
    const { recording } = await record(scene, createContext, { capabilities: offered });
    drawn.push({ recording, frame: await reference.draw(recording) });
  }
  await saveRecordedReference(folder, reference, drawn);
}

test('recorded frames give verdicts, and a changed or new case is skipped', async ({ out }) => {
  const lying = standIn((name, frame) => void (frame.stencil[3] += Number(name === 'b/differs')));
  await save(out, [cleared('a/same'), cleared('a/changed'), cleared('b/differs')], lying);
  const cases = [cleared('a/same'), cleared('b/differs'), cleared('a/changed', 0.5), cleared('a/new')];
  const results = await run(cases, await openRecordedReference(out));
  assert.equal(
    results.map(({ verdict }) => verdict),
    ['exact', 'wrong', 'skipped', 'skipped'],
  );
  assert.is(results[0].driver, 'stand-in');
  assert.match(results[2].reason, /stale.*npm run record-frames/);
});

test('recording again drops the groups that are gone, and a missing or damaged store is named', async ({ out }) => {
  const failure = () => openRecordedReference(out).then(assert.unreachable, (error) => error.message);
  assert.match(await failure(), 'no recorded frames');
  await save(out, [cleared('a/one'), cleared('b/one')]);
  await save(out, [cleared('b/one')]);
  assert.equal(readdirSync(out).sort(), ['b.frames', 'reference.json']);
  truncateSync(join(out, 'b.frames'), 20);
  assert.match(await failure(), 'b.frames is cut off or damaged');
});

test.run();
