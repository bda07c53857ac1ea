// A canvas that is too large for memory gets a smaller drawing buffer, whose picture must not become a baseline.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { createCanvas } from '../../rasterizer/index.ts';
import { capturingWarnings } from '../../rasterizer/webgl/fixtures/helpers.mjs';
import { assertGolden } from '../index.ts';

const top = mkdtempSync(join(tmpdir(), 'exact-gl-'));
test.after(() => rmSync(top, { recursive: true }));

const CASES = {
  'an antialiased canvas of 8192x8192': [
    [8192, 8192],
    () => {},
    /8192x8192 does not fit, so it is 4096x4096.*antialias/,
  ],
  'a side past 16384': [[16385, 1], () => {}, /16385x1 does not fit, so it is 16384x1/],
  'a resize': [[1, 1], (canvas) => (canvas.height = 16385), /1x16385 does not fit, so it is 1x16384/],
};

for (const [name, [size, change, reason]] of Object.entries(CASES)) {
  test(`${name} warns, and is stored only once it has been made smaller`, () => {
    const dir = mkdtempSync(join(top, 'baselines-'));
    const canvas = createCanvas(...size);
    const check = (picture) => assertGolden(canvas, picture, { dir, out: join(top, 'out'), update: true });
    let gl;
    const warnings = capturingWarnings(() => ((gl = canvas.getContext('webgl2')), change(canvas)));
    assert.is(warnings.length, 1);
    assert.match(warnings[0], reason);
    gl.clear(gl.STENCIL_BUFFER_BIT);
    assert.throws(() => check('large'), reason);
    assert.equal(readdirSync(dir), []);

    capturingWarnings(() => ([canvas.width, canvas.height] = [2, 2]));
    check('small');
    assert.ok(readdirSync(dir).includes('small.png'));
  });
}

test.run();
