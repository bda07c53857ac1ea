import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { judgeCatalogue } from './outcomes.mjs';
import { runTestFiles } from './test-processes.mjs';

const counts = ({ passed, failed }) => [passed, failed];

async function runUvu(bodies) {
  const folder = mkdtempSync(join(tmpdir(), 'exact-gl-uvu-'));
  const files = bodies.map((body, at) => {
    writeFileSync(join(folder, `${at}.mjs`), `import { test } from '${import.meta.resolve('uvu')}';\n${body}`);
    return join(folder, `${at}.mjs`);
  });
  const results = await runTestFiles(files);
  rmSync(folder, { recursive: true });
  return results.map(counts);
}

const GOOD = 'test("good", () => {});';

const FILES = [
  ['passing tests', `${GOOD} ${GOOD} test.run();`, [2, 0]],
  ['a failing test', `${GOOD} test("bad", () => { throw new Error("no"); }); test.run();`, [1, 1]],
  ['a hook that throws', `test.before(() => { throw new Error("no"); }); ${GOOD} test.run();`, [0, 1]],
  ['a thrown string', `test("bad", () => { throw "no"; }); ${GOOD} test.run();`, [0, 2]],
  ['an await that never settles', `${GOOD} test.run(); await new Promise(() => {});`, [0, 1]],
  ['a forgotten only()', `${GOOD} test.only("one", () => {}); test.run();`, [1, 1]],
  ['a global that is left', `test("sets", () => { globalThis.left = 1; }); test.run();`, [1, 0]],
  ['the file after it', `test("sees", () => { if (globalThis.left) throw new Error("seen"); }); test.run();`, [1, 0]],
  ['an exit with 0', `test("exits", () => process.exit(0)); test.run();`, [0, 1]],
  ['a missing run()', GOOD, [0, 1]],
  ['a file that does not load', 'throw new Error("no");', [0, 1]],
  ['a crash after the tests', `${GOOD} test.run(); process.on("exit", () => { process.exitCode = 3; });`, [1, 1]],
];

test('each file is judged by itself, whatever went wrong in the one before', async () => {
  const results = await runUvu(FILES.map(([, body]) => body));
  assert.equal(
    results.map((result, at) => [FILES[at][0], result]),
    FILES.map(([name, , expected]) => [name, expected]),
  );
});

test('the catalogue passes only with cases that were compared', () => {
  const judge = (status, document) => counts(judgeCatalogue({ status, stdout: JSON.stringify(document), stderr: '' }));
  const cases = (...verdicts) => ({ cases: verdicts.map((verdict) => ({ name: 'a/b', verdict })) });
  assert.equal(judge(0, cases('exact', 'allowed')), [2, 0]);
  assert.equal(judge(1, cases('exact', 'wrong', 'skipped')), [1, 2]);
  assert.equal(judge(0, cases()), [0, 1]);
  assert.equal(judge(2, { error: { message: 'headless-gl did not load' } }), [0, 1]);
  assert.equal(counts(judgeCatalogue({ status: 'SIGKILL', stdout: '', stderr: '' })), [0, 1]);
});

test.run();
