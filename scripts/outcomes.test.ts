import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { judgeCatalogue, judgeUvu } from './outcomes.mjs';
import { ROOT } from './process.mjs';

const counts = ({ passed, failed }) => [passed, failed];

function runUvu(body) {
  const folder = mkdtempSync(join(tmpdir(), 'exact-gl-uvu-'));
  writeFileSync(join(folder, 'a.mjs'), `import { test } from '${import.meta.resolve('uvu')}';\n${body}`);
  const result = spawnSync(process.execPath, [join(ROOT, 'node_modules/uvu/bin.js'), folder], { encoding: 'utf8' });
  rmSync(folder, { recursive: true });
  return counts(judgeUvu(result));
}

const GOOD = 'test("good", () => {});';

for (const [name, body, expected] of [
  ['passing tests', `${GOOD} ${GOOD} test.run();`, [2, 0]],
  ['a failing test', `${GOOD} test("bad", () => { throw new Error("no"); }); test.run();`, [1, 1]],
  ['a hook that throws', `test.before(() => { throw new Error("no"); }); ${GOOD} test.run();`, [0, 1]],
  ['a thrown string', `test("bad", () => { throw "no"; }); ${GOOD} test.run();`, [0, 2]],
  ['a missing run()', GOOD, [0, 1]],
  ['an await that never settles', `${GOOD} test.run(); await new Promise(() => {});`, [0, 1]],
  ['a forgotten only()', `${GOOD} test.only("one", () => {}); test.run();`, [1, 1]],
  ['a crash after the tests', `${GOOD} test.run(); process.on("exit", () => { process.exitCode = 3; });`, [1, 1]],
]) {
  test(`uvu with ${name} counts as ${expected[0]} passed, ${expected[1]} failed`, () => {
    assert.equal(runUvu(body), expected);
  });
}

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
