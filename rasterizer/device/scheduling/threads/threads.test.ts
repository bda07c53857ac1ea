import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { buildRoutine, createMemory } from '../../../compiler/wasm/index.ts';
import createContext from '../../../index.ts';
import { SLOTS } from './job-slots.ts';
import { nodeHost } from './node.ts';
import { Pool } from './pool.ts';

const FIXTURE = fileURLToPath(new URL('fixtures/busy-frame.mjs', import.meta.url));

/** The process must also end by itself, with its workers still waiting. */
function drawElsewhere(flags, ...args) {
  const output = execFileSync(process.execPath, [...flags, '--import', 'tsx', FIXTURE, ...args], { timeout: 200_000 });
  return JSON.parse(output.toString());
}

test('the bytes and counts are equal with 1, 2 and 5 threads, on both of V8’s compilers, and in a user’s worker', () => {
  const baseline = drawElsewhere(['--liftoff', '--no-wasm-tier-up', '--no-wasm-dynamic-tiering'], 'main', '1', '2');
  const optimised = drawElsewhere(['--no-liftoff'], 'worker', '1', '5');
  const [first] = baseline;
  assert.ok(first.statistics.primitivesClipped > 1000 && first.statistics.samplesPassed > 100_000);
  for (const { threads, tasksShared, hashes, statistics } of [...baseline, ...optimised]) {
    assert.is(tasksShared > 0, threads > 1, `${threads} threads shared ${tasksShared} tasks`);
    assert.equal({ hashes, statistics }, { hashes: first.hashes, statistics: first.statistics });
  }
});

test('a task that fails on a worker is reported, and does not hang', () => {
  const pool = new Pool(nodeHost());
  const failures = [];
  const client = {
    memory: createMemory(1),
    threads: 2,
    routines: new Map([[0, { id: 0, module: buildRoutine('trap', (a) => a.divUnsigned(0)) }]]),
    runTask: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5),
    fail: (reason) => failures.push(reason),
  };
  const job = { kind: 'vertices', batch: { vertexRoutine: 0, vertices: 1024, instances: 1, vertexBytes: 48 } };
  for (let attempt = 0; attempt < 2000 && failures.length === 0; attempt++) {
    pool.post(SLOTS.geometry, client, { job, tasks: 2, heap: 0, heapBytes: 0, threadMemory: 0, threadBytes: 64 }, 2);
    pool.finish(SLOTS.geometry);
  }
  assert.match(failures[0], /^A worker thread failed: RuntimeError: divide by zero/);
});

test('a bad number of threads is refused, by the name under which it was given', () => {
  assert.throws(() => createContext(1, 1, { threads: 0 }), /option threads is 0. Use a whole number from 1 to 64/);
  assert.throws(() => createContext(1, 1, { threads: 65 }), /option threads is 65/);
  const { EXACT_GL_THREADS = '' } = process.env;
  process.env.EXACT_GL_THREADS = 'many';
  try {
    assert.throws(() => createContext(1, 1), /EXACT_GL_THREADS is "many"/);
  } finally {
    process.env.EXACT_GL_THREADS = EXACT_GL_THREADS;
  }
});

test.run();
