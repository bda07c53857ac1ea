// `npm run pages:repeat`: checks that each example page gives the same bytes in every run, while all cores are busy.
// The runs take turns with 1 and 4 threads, and with this Node and those of `--node PATH`, which may be repeated.
// `--runs N` is their number, and `--filter PATTERN` chooses pages.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { fail, hashesFrom, PAGE_HASHES } from '../hashes.ts';
import { runQuietly } from '../process.mjs';
import { builtExamplePages } from './build.ts';

const THREADS = ['1', '4'];

const { values } = parseArgs({
  options: {
    runs: { type: 'string', default: '20' },
    node: { type: 'string', multiple: true, default: [] },
    filter: { type: 'string', default: '' },
  },
});

const setups = [process.execPath, ...values.node].flatMap((node) => {
  const { ok, stdout } = runQuietly(node, ['--version']);
  if (!ok) fail(`${node} does not start. Give --node the path of a node program.`);
  return THREADS.map((threads) => ({ node, version: stdout.trim(), threads }));
});
const runs = Number(values.runs);
if (!Number.isInteger(runs) || runs < setups.length) fail(`--runs must be a whole number from ${setups.length} up.`);
const pages = builtExamplePages(values.filter);

// Here each page has a process to itself. The runs share one, in changing order, so a page that affects another shows.
const expected = new Map<string, string>();
for (const page of pages) {
  for await (const [name, hash] of hashesFrom([process.execPath, PAGE_HASHES, page])) expected.set(name, hash);
}

for (let core = 0; core < availableParallelism(); core++) new Worker('for (;;);', { eval: true }).unref();

let passed = 0;
for (let run = 0; run < runs; run++) {
  const { node, version, threads } = setups[run % setups.length];
  const order = pages.map((_, at) => pages[(at + run) % pages.length]);
  const differing = new Set(pages);
  const env = { ...process.env, EXACT_GL_THREADS: threads };
  for await (const [name, hash] of hashesFrom([node, PAGE_HASHES, ...order], env)) {
    if (expected.get(name) === hash) differing.delete(name);
  }
  passed += pages.length - differing.size;
  const outcome = differing.size === 0 ? 'the same' : `DIFFERENT: ${[...differing].join(', ')}`;
  console.log(`Run ${run + 1}, Node ${version}, EXACT_GL_THREADS=${threads}: ${outcome}`);
}
console.log(`${passed} passed, ${runs * pages.length - passed} failed`);
process.exitCode = passed === runs * pages.length ? 0 : 1;
