// Every library's scene against headless-gl. Libraries need globals, so this file runs in a process of its own.
import { globSync } from 'tinyglobby';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { withSession } from '../../conformance/validate/session.ts';
import { validate } from '../../conformance/validate/validate.ts';
import { loadScene } from '../../scene/loading/load.ts';

/** There llvmpipe gives a whole group of pixels the `textureSize` of the first one's level, against the specification. */
const SHOWS_DRIVER_FAULT = 'three-environment';

/** llvmpipe's encoding of sRGB differs between processors, by a level. */
const hasSrgbImage = ({ calls }) => calls.some(({ args }) => args.includes('SRGB8_ALPHA8'));

const paths = globSync('*.ts', { cwd: import.meta.dirname, ignore: '*.test.ts', absolute: true }).sort();
const validations = await withSession({ strict: true }, async ({ reference, options }) => {
  const all = [];
  for (const path of paths)
    all.push(await validate(await loadScene(path), reference, { ...options, findCause: false }));
  return all;
});

for (const { name, recording, comparison, ours, reference } of validations) {
  test(`${name} draws as on headless-gl, with every count compared`, () => {
    const { verdict, reason, draws, warnings } = comparison;
    assert.equal(warnings, []);
    assert.equal(
      draws.map(({ samples }) => samples.ours),
      draws.map(({ samples }) => samples.reference),
    );
    assert.ok(draws.some(({ samples }) => samples.reference > 1000));
    if (name !== SHOWS_DRIVER_FAULT && !hasSrgbImage(recording)) return assert.is(verdict, 'exact', reason);
    // Otherwise at most one pixel in a thousand may be more than two levels off.
    const far = new Set(
      [...ours.color.keys()].filter((i) => Math.abs(ours.color[i] - reference.color[i]) > 2).map((i) => i >> 2),
    );
    assert.ok(far.size <= 0.001 * ours.width * ours.height, reason);
  });
}

test.run();
