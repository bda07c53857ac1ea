import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { StartFailure, Supervisor } from './supervisor.ts';

const execArgv = ['--import', import.meta.resolve('tsx')];

const supervise = (options = {}) =>
  new Supervisor({
    entry: new URL('fixtures/echo.ts', import.meta.url),
    execArgv,
    shownOutput: 'none',
    isSpent: ({ request }) => request === 'last',
    explain: (ending, output) => `${Object.values(ending).join(' ')}: ${output}`,
    ...options,
  });

const askAll = (supervisor, ...requests) =>
  Promise.all(requests.map((request) => supervisor.ask(request).catch(({ message }) => message)));

const startParent = (request) =>
  spawn(process.execPath, [...execArgv, fileURLToPath(new URL('fixtures/parent.ts', import.meta.url)), request]);

test('a crash or a hang fails its own request, and a new child answers the rest', async () => {
  const supervisor = supervise({ replySeconds: 1 });
  const [before, crash, spin, after] = await askAll(supervisor, 'before', 'crash', 'spin', 'after');
  await supervisor.close();
  assert.equal(
    [before.request, crash, spin, after.request],
    ['before', 'exit 3 : last words', 'timeout 1: spinning', 'after'],
  );
});

test('a child serves until it is spent, and none is left after close', async () => {
  const supervisor = supervise();
  const [first, last, next] = await askAll(supervisor, 'first', 'last', 'next');
  const open = askAll(supervisor, 'spin', 'queued');
  await supervisor.close();
  assert.is(last.pid, first.pid);
  assert.is.not(next.pid, first.pid);
  for (const { pid } of [first, next]) assert.throws(() => process.kill(pid, 0), /ESRCH/);
  for (const message of [...(await open), ...(await askAll(supervisor, 'late'))]) assert.match(message, /^stopped/);
});

test('a child that refuses to serve is a failure to start, with its reason', async () => {
  const supervisor = supervise({ args: ['no driver'], refusalIn: (ready) => new RangeError(ready) });
  const error = await supervisor.ask('anything').catch((error) => error);
  await supervisor.close();
  assert.instance(error, StartFailure);
  assert.equal([error.message, error.cause.name], ['no driver', 'RangeError']);
});

// In these, the pipe closes only when the child, which shares it, has ended too.
test('an idle child neither holds its parent back nor outlives it', async () => {
  assert.equal(await once(startParent('idle'), 'close'), [0, null]);
});

test('a child in an endless loop does not outlive a parent that is killed', async () => {
  const parent = startParent('spin');
  parent.stderr.on('data', (text) => text.includes('spinning') && parent.kill('SIGKILL'));
  assert.equal(await once(parent, 'close'), [null, 'SIGKILL']);
});

test('a child that stops on disconnect runs its exit handlers', async () => {
  assert.match(await text(startParent('close').stderr), 'farewell');
});

test.run();
