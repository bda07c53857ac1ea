// Runs the README's code samples.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ROOT, run, samplesOf } from './fixtures/samples.mjs';

const samples = samplesOf('README.md');
const lengthOf = (sample) => sample.split('\n').filter((line) => line.trim() !== '').length;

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

test('the plain context clears to orange', () => {
  const sample = samples.find((code) => code.includes('readPixels'));
  assert.is(run(`${sample} console.log(pixels[0], pixels[2]);`, ROOT), '255 0');
});

test.run();
