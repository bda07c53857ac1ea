// The bounds on a shader's results: narrow where GLSL ES is exact, and around the ideal value everywhere.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileShader } from '../../../rasterizer/compiler/glsl/index.ts';
import { Random, times } from '../../suites/kit/random.ts';
import { runShader } from './interpreter.ts';
import { highAt, HIGHP, lowAt } from './lanes.ts';
import { Widening } from './widening.ts';

/** Each lane has a range for `x`, and perhaps one for `y`. Returns each lane's range of `r`. */
function run(body: string, lanes: number[][], { functions = '', reduces = false, precision = 'highp', widening } = {}) {
  const source = `#version 300 es\nprecision ${precision} float; in float x, y; out float r; ${functions}\nvoid main() {\n${body}\n}`;
  const { shader, log } = compileShader('fragment', source, { webgl: 2 });
  assert.is(log, '');
  const inputOf = ({ name }) => [lanes.flatMap((ends) => (name === 'x' ? ends.slice(0, 2) : ends.slice(2)))];
  const { outputs, discarded } = runShader(shader, {
    lanes: lanes.length,
    accuracy: HIGHP,
    reduces,
    inputOf,
    spend() {},
    widening,
  });
  const ranges = (value) => lanes.map((_, lane) => [lowAt(value, lane), highAt(value, lane)]);
  return Object.assign(ranges(outputs.get('r')[0]), { discarded: ranges(discarded), output: outputs.get('r') });
}
const plain = (ranges) => ranges.map(([low, high]) => [low + 0, high + 0]);

const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const IDEAL = {
  'x * y - x / (y * y + 1.0)': (x, y) => x * y - x / (y * y + 1),
  'sin(x) * cos(y)': (x, y) => Math.sin(x) * Math.cos(y),
  'tan(x * 0.3)': (x) => Math.tan(x * Math.fround(0.3)),
  'atan(y, x)': (x, y) => Math.atan2(y, x),
  'asin(x / 5.0) + acos(y / 5.0)': (x, y) => Math.asin(x / 5) + Math.acos(y / 5),
  'pow(abs(x), y)': (x, y) => Math.abs(x) ** y,
  'exp(x) - log(abs(y) + 1.0)': (x, y) => Math.exp(x) - Math.log(Math.abs(y) + 1),
  'cosh(x) + tanh(y)': (x, y) => Math.cosh(x) + Math.tanh(y),
  'mod(x, y)': (x, y) => x - y * Math.floor(x / y),
  'fract(x) + floor(y) + sign(x)': (x, y) => x - Math.floor(x) + Math.floor(y) + Math.sign(x),
  'mix(x, 2.0, y)': (x, y) => x + (2 - x) * y,
  'smoothstep(-1.0, 2.0, x) + step(x, y)': (x, y) =>
    ((t) => t * t * (3 - 2 * t))(clamp((x + 1) / 3, 0, 1)) + Number(y >= x),
  'normalize(vec3(x, y, 1)).x + length(vec2(x, y))': (x, y) => x / Math.hypot(x, y, 1) + Math.hypot(x, y),
  'cross(vec3(x, y, 1), vec3(2, x, y)).z': (x, y) => x * x - 2 * y,
  '(inverse(mat2(x, 1, 0, 9)) * vec2(y, 1)).y': (x, y) => (1 - y / x) / 9,
  'float(int(x * 9.0) / 2 + (int(abs(y) * 9.0) & 5))': (x, y) =>
    Math.trunc(Math.trunc(x * 9) / 2) + (Math.trunc(Math.abs(y) * 9) & 5),
  'x < y ? x * x : float[](1.0, 5.0, 3.0)[int(abs(y) * 0.5)]': (x, y) =>
    x < y ? x * x : [1, 5, 3][Math.trunc(Math.abs(y) * 0.5)],
};

for (const [expression, ideal] of Object.entries(IDEAL)) {
  test(`${expression} holds its ideal value over any range, and is narrow at most points`, () => {
    const random = new Random(7);
    const boxes = times(400, (at) =>
      times(2, () => Math.fround(random.between(-4, 3))).flatMap((low) => [
        low,
        at < 200 ? low : Math.fround(low + random.between(0, 1)),
      ]),
    );
    const ranges = run(`r = ${expression};`, boxes);
    boxes.forEach(([left, right, bottom, top], lane) => {
      const [low, high] = ranges[lane];
      for (const value of times(8, () => ideal(random.between(left, right), random.between(bottom, top)))) {
        assert.not.ok(value < low || value > high, `${value} is not in ${ranges[lane]} over ${boxes[lane]}`);
      }
    });
    assert.ok(
      ranges.slice(0, 200).filter(([low, high]) => high - low < 0.01 * Math.max(1, Math.abs(low))).length > 190,
    );
  });
}

test('what a float holds exactly is not widened, and what it rounds is', () => {
  assert.equal(plain(run('r = floor(x / 2.0) * 3.0 + y;', [[6, 6, 0.25, 0.25]])), [[9.25, 9.25]]);
  assert.equal(plain(run('r = floor(x / 3.0);', [[6, 6]])), [[1, 2]]);
});

test('constants are worked out again, with the error that a driver may have', () => {
  const [[low, high]] = run('const float s = sin(1.0); r = s;', [[]]);
  assert.ok(Math.abs(high - low - 2 ** -10) < 1e-6 && low < Math.sin(1) && high > Math.sin(1));
});

test('a lane whose condition is in doubt takes both branches, and the others only theirs', () => {
  const lanes = [
    [0, 0],
    [2, 2],
    [0, 2],
  ];
  assert.equal(plain(run('if (x < 1.0) r = 5.0; else r = 7.0;', lanes)), [
    [5, 5],
    [7, 7],
    [5, 7],
  ]);
  const functions = 'float f(float v, out float w) { w = 1.0; if (v < 1.0) return 10.0; w = 2.0; return 20.0; }';
  assert.equal(plain(run('float w; r = f(x, w); r += w;', lanes, { functions })), [
    [11, 11],
    [22, 22],
    [11, 22],
  ]);
  const cases = 'switch (int(x)) { case 0: r = 1.0; case 1: r += 2.0; break; default: r = 9.0; }';
  assert.equal(plain(run(cases, lanes)), [
    [3, 3],
    [9, 9],
    [2, 9],
  ]);
  assert.equal(plain(run('r = 0.0; if (x < 1.0) discard;', lanes).discarded), [
    [1, 1],
    [0, 0],
    [0, 1],
  ]);
});

test('a loop may end at any turn that is in doubt, and one that may never end is undefined', () => {
  const counting = 'for (int i = 0; i < 9; i++) { if (i == 1) continue; if (float(i) > x) break; r += 1.0; }';
  assert.equal(
    plain(
      run(counting, [
        [3, 3],
        [2, 5],
        [20, 20],
      ]),
    ),
    [
      [3, 3],
      [2, 5],
      [8, 8],
    ],
  );
  assert.equal(
    plain(
      run('while (r < sqrt(x)) r += 1.0;', [
        [6, 6],
        [-1, 1],
      ]),
    ),
    [
      [3, 3],
      [NaN, NaN],
    ],
  );
});

test('a derivative is between those of the two rows, and undefined if a neighbour may be elsewhere', () => {
  const quad = [1, 3, 2, 7].map((x) => [x, x]);
  assert.equal(plain(run('r = dFdx(x);', quad))[0], [2, 5]);
  assert.equal(plain(run('r = dFdy(x);', quad))[3], [1, 4]);
  assert.equal(plain(run('if (x < 5.0) r = dFdx(x);', quad)), [
    [NaN, NaN],
    [NaN, NaN],
    [NaN, NaN],
    [0, 0],
  ]);
});

test('mediump has ten bits only where that is granted', () => {
  const widthOf = (options) => run('r = x * y;', [[0.7, 0.7, 0.9, 0.9]], options).map(([low, high]) => high - low)[0];
  assert.ok(widthOf({ precision: 'mediump' }) < 1e-6 && widthOf({ reduces: true }) < 1e-6);
  assert.ok(widthOf({ precision: 'mediump', reduces: true }) > 2 ** -10);
});

test('the line at which a bound becomes too wide is found, through later lines and past a harmless one', () => {
  const widening = new Widening(0);
  const lines = [
    'float unused = fract(sin(y) * 1e6);',
    'float s = sin(x) * 43758.5;',
    'float hash = fract(s);',
    'r = 0.2 + 0.8 * hash;',
  ];
  const { output } = run(lines.join('\n'), [[0.3, 0.3, 2, 2]], { widening });
  assert.is(widening.lineOf(output), 6);
});

test.run();
