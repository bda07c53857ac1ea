import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { driftingInputs, randomControlFlow } from './fixtures/random-control-flow.ts';
import { run } from './fixtures/run.ts';
import { randomShader } from './fixtures/random-shader.ts';
import { WAVE_SIZE } from './wasm/index.ts';

const SEEDS = Number(process.env.WAVE_SEEDS ?? 60);
/** Two full waves and a part of one. */
const INPUTS = driftingInputs(2 * WAVE_SIZE + 5);
const UNIFORMS = [0.7, 1.4, 4, 0];

/** What a draw would keep. All NaNs count as one. */
function visible({ floats, discarded, endless }) {
  return { endless, colors: floats.map((color, lane) => (discarded[lane] ? 'discarded' : color)) };
}

const spelled = (result) =>
  JSON.stringify(result, (_, value) =>
    Object.is(value, -0) ? '-0' : typeof value === 'number' ? String(value) : value,
  );

function expectSameInWaves(code, setting = {}) {
  const [alone, inWaves] = [false, true].map((waves) =>
    visible(run(code, INPUTS, { uniforms: UNIFORMS, ...setting, waves })),
  );
  assert.is(spelled(inWaves), spelled(alone), code);
  return alone;
}

test('random branches and loops give each quad in a wave what they give it alone', () => {
  let varied = 0;
  // The first three use, after a branch, a mask, a write to an array and a shared value that were made in it.
  for (const seed of [236, 520, 1911, ...Array(SEEDS).keys()]) {
    const { colors } = expectSameInWaves(randomControlFlow(seed), {
      covered: seed % 3 === 0 ? [0, 1, 0, 1] : undefined,
    });
    if (new Set(colors.map(String)).size > 10) varied++;
  }
  assert.ok(varied > 0.8 * SEEDS, 'the shaders give many colours');
});

test('so does random arithmetic', () => {
  for (let seed = 1; seed <= SEEDS / 2; seed++) expectSameInWaves(randomShader(seed));
});

test('a quad takes stepped values from the one before only if all that they depend on is the same', () => {
  const hash = (x) => `sin(${x}) + cos(${x} * 3.0) + sin(${x} * 5.0)`;
  // The cell is the same for many quads in a row. The loop's counter and the branch are not.
  const { colors } = expectSameInWaves(`uniform vec4 u;
    void main() {
      o = vec4(0);
      for (int i = 0; i < int(u.z); i++) if (b.x < 0.7) { float cell = floor(a.x) + float(i); o[i] = ${hash('cell')}; }
    }`);
  INPUTS.forEach(([x, , , , chance], lane) => {
    const expected = (i, cell = Math.floor(x) + i) => Math.sin(cell) + Math.cos(3 * cell) + Math.sin(5 * cell);
    colors[lane].forEach((value, i) => assert.ok(Math.abs(value - (chance < 0.7 ? expected(i) : 0)) < 1e-5));
  });
});

test('an insertion sort in an array sorts, though each lane stops at its own place', () => {
  const { colors } = expectSameInWaves(`uniform vec4 u;
    void main() {
      float keys[6];
      for (int count = 0; count < int(u.z) + 2; count++) {
        float key = fract(b.x * float(7 * count + 1));
        int at = count;
        for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
      }
      o = vec4(keys[0], keys[2], keys[3], keys[5]);
    }`);
  INPUTS.forEach(([, , , , x], lane) => {
    const sorted = [1, 8, 15, 22, 29, 36]
      .map((factor) => Math.fround(Math.fround(x) * factor) % 1)
      .sort((a, b) => a - b);
    assert.equal(colors[lane], [sorted[0], sorted[2], sorted[3], sorted[5]]);
  });
});

test('one endless quad of a wave is reported', () => {
  const code = (limit) => `float x = 0.0; while (a.x > ${limit} || x < 3.0) x += 1.0; o = vec4(x);`;
  assert.equal(
    ['4.45', '9.0'].map((limit) => expectSameInWaves(code(limit)).endless),
    [true, false],
  );
});

test.run();
