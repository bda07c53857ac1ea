// Runs the README's first code sample as it stands, with the package's public names resolved to their sources.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

const ROOT = new URL('../', import.meta.url);
const read = (path) => readFileSync(new URL(path, ROOT), 'utf8');
const [, sample] = /```js\r?\n(.*?)```/s.exec(read('README.md'));

function sourceOf(specifier) {
  const entry = JSON.parse(read('package.json')).exports[specifier.replace(/^exact-gl/, '.')];
  assert.ok(entry, `${specifier} is not public`);
  return new URL(entry.default.replace('dist/', '').replace(/\.js$/, '.ts'), ROOT);
}

test('the first sample draws a batch and validates it, in about 20 lines', () => {
  assert.ok(sample.split('\n').filter((line) => line.trim() !== '').length <= 22);
  const code = sample.replace(/from '(.*?)'/g, (_, specifier) => `from ${JSON.stringify(sourceOf(specifier))}`);
  const options = { cwd: ROOT, input: code, encoding: 'utf8', env: { ...process.env, FORCE_COLOR: '0' } };
  const output = execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module'], options).trim();
  // The triangle covers half of 256x256 pixels.
  assert.is(output, `exact { ours: ${(256 * 256) / 2}, reference: ${(256 * 256) / 2} }`);
  assert.ok(sample.includes(`// ${output}`));
});

test.run();
