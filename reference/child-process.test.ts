import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { openChildReference } from './child-process.ts';
import { openPool } from './pool.ts';
import type { Reference } from './reference.ts';

const open = (options = {}) => openChildReference(new URL('fixtures/misbehaving-child.mjs', import.meta.url), options);

/** For each name, `name pid` or the error. */
const drawAll = (reference: Reference, ...names: string[]) =>
  Promise.all(names.map((name) => reference.draw({ name } as never).then(({ driver }) => driver, String)));
const pidOf = (answer: string) => Number(answer.split(' ')[1]);

test('a crash fails its own scene with the reason, and those queued around it are answered', async () => {
  const reference = await open();
  const [before, crash, after] = await drawAll(reference, 'before', 'crash', 'after');
  await reference.close();
  assert.match(before, /^before /);
  assert.is(crash, 'ReferenceFailure: The reference crashed (SIGKILL): last words');
  assert.match(after, /^after /);
});

test('a hang fails its own scene, and the run goes on', async () => {
  const reference = await open({ timeoutMs: 1000 });
  const [hang, after] = await drawAll(reference, 'hang', 'after');
  await reference.close();
  assert.is(hang, 'ReferenceFailure: The reference gave no answer in 1 s.');
  assert.match(after, /^after /);
});

test('the child is kept after a refusal, replaced when it has grown, and gone after close', async () => {
  const reference = await open();
  const [first, refused, leak, last] = await drawAll(reference, 'first', 'unsupported', 'leak', 'last');
  await reference.close();
  assert.is(refused, 'Unsupported: no can do');
  assert.is(pidOf(leak), pidOf(first));
  assert.is.not(pidOf(last), pidOf(first));
  assert.throws(() => process.kill(pidOf(last), 0), /ESRCH/);
  assert.equal(await drawAll(reference, 'late'), ['ReferenceFailure: The reference was closed.']);
});

test('a child that dies on starting makes the reference unavailable', async () => {
  assert.match(
    await openChildReference(new URL('fixtures/absent.mjs', import.meta.url)).catch(String),
    'ReferenceUnavailable',
  );
});

test('a pool grows only while scenes overlap, and only to its limit', async () => {
  let opened = 0;
  const openOne = async () => {
    const driver = `member ${++opened}`;
    return { draw: async () => ({ driver }), close: async () => {} } as never;
  };
  const pool = await openPool(openOne, 2);
  for (const name of ['a', 'b']) await drawAll(pool, name);
  assert.is(opened, 1);
  await drawAll(pool, 'a', 'b', 'c');
  assert.equal(await drawAll(pool, 'a', 'b', 'c', 'd'), ['member 1', 'member 2', 'member 1', 'member 2']);
  assert.is(opened, 2);
});

test.run();
