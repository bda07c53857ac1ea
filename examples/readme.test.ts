// Runs the README's code samples as they stand, with the package's public names resolved to their sources.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

const ROOT = new URL('../', import.meta.url);
const read = (path) => readFileSync(new URL(path, ROOT), 'utf8');
const samples = Array.from(read('README.md').matchAll(/```js\r?\n(.*?)```/gs), ([, code]) => code);
const lengthOf = (sample) => sample.split('\n').filter((line) => line.trim() !== '').length;

function sourceOf(specifier) {
  if (!specifier.startsWith('exact-gl')) return import.meta.resolve(specifier);
  const entry = JSON.parse(read('package.json')).exports[specifier.replace(/^exact-gl/, '.')];
  assert.ok(entry, `${specifier} is not public`);
  return new URL(entry.default.replace('dist/', '').replace(/\.js$/, '.ts'), ROOT);
}

function run(sample, cwd) {
  const code = sample.replace(/from '(.*?)'/g, (_, specifier) => `from ${JSON.stringify(sourceOf(specifier))}`);
  const options = { cwd, input: code, encoding: 'utf8', env: { ...process.env, FORCE_COLOR: '0' } };
  return execFileSync(process.execPath, ['--import', sourceOf('tsx'), '--input-type=module'], options).trim();
}

test('the first sample draws a batch and validates it, in about 20 lines', () => {
  const [sample] = samples;
  assert.ok(lengthOf(sample) <= 22);
  const output = run(sample, ROOT);
  // The triangle covers half of 256x256 pixels.
  assert.is(output, `exact { ours: ${(256 * 256) / 2}, reference: ${(256 * 256) / 2} }`);
  assert.ok(sample.includes(`// ${output}`));
});

test('the three.js sample writes a PNG, in about ten lines', () => {
  const sample = samples.find((code) => code.includes('THREE'));
  assert.ok(lengthOf(sample) <= 12);
  const folder = mkdtempSync(join(tmpdir(), 'exact-gl-readme-'));
  assert.is(run(sample, folder), '');
  const { width, height, data } = PNG.sync.read(readFileSync(join(folder, 'knot.png')));
  rmSync(folder, { recursive: true });
  assert.equal([width, height, [...data.subarray(0, 4)]], [512, 512, [0, 0, 0, 255]]);
  // The material shows each normal n as the colour (n + 1) / 2, and the knot covers about a third of the picture.
  const lengths = Array.from({ length: width * height }, (_, pixel) =>
    Math.hypot(...Array.from(data.subarray(4 * pixel, 4 * pixel + 3), (byte) => byte / 127.5 - 1)),
  );
  const share = lengths.filter((length) => Math.abs(length - 1) < 0.01).length / lengths.length;
  assert.ok(share > 0.2 && share < 0.6, `${share} of the pixels show a normal`);
});

test.run();
