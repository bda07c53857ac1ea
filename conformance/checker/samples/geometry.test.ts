import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { initialState } from '../script/state.ts';
import { tolerancesOf } from '../tolerances.ts';
import { markDraw } from './assemble.ts';
import { breachOf } from './candidates.ts';
import { PixelSet } from './pixel-set.ts';

const SIDE = 8;
const LIMITS = { ALIASED_LINE_WIDTH_RANGE: [1, 8], ALIASED_POINT_SIZE_RANGE: [1, 8] };
const ANY_DRIVER = tolerancesOf('a driver', LIMITS, {});
const OWN = tolerancesOf('exact-gl', LIMITS, { rules: { subpixelBits: 8, horizontalEdge: 'bottom' } });

/** Vertices are window x and y, then perhaps normalized z and the point size. */
function mark(mode: string, points: number[][], tolerances = ANY_DRIVER, state = {}) {
  const words = points.map(([x, y, z = 0, size = 1]) => [x / 4 - 1, y / 4 - 1, z, 1, size]);
  const positions = Float64Array.from(words.flat().flatMap((word) => [Math.fround(word), Math.fround(word)]));
  const step = { mode, target: { size: [SIDE, SIDE], samples: 1 }, state: { ...initialState([SIDE, SIDE]), ...state } };
  const table = { parts: [{ runs: [[...points.keys()]], instances: 1, stride: 0 }], positions };
  return markDraw(step, table, tolerances, new PixelSet(Array(SIDE * SIDE).keys(), SIDE));
}

/** Rows from the bottom up: # is required, ? is optional and . is forbidden. */
function picture(coverageMap, rows: number): string[] {
  const at = (pixel: number) => coverageMap.candidates.get(pixel)?.some(({ rule }) => !rule);
  const symbol = (pixel: number) => (at(pixel) === undefined ? '.' : at(pixel) ? '#' : '?');
  return Array.from({ length: rows }, (_, y) => Array.from({ length: SIDE }, (_, x) => symbol(y * SIDE + x)).join(''));
}

/** What is wrong with a side that made as many fragments at each pixel as the digits say. */
function faults(coverageMap, rows: string[]): string[] {
  const found = [];
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    const [count, candidates = []] = [Number(rows[pixel >> 3]?.[pixel & 7]) || 0, coverageMap.candidates.get(pixel)];
    if (count > candidates.length) found.push('a sample is covered too often');
    for (const one of candidates) Object.assign(one, { mayBeHit: count > 0, mayBeMissed: count < candidates.length });
  }
  return [...found, ...coverageMap.countLimits.flatMap((limit) => breachOf(limit) ?? [])];
}

const parse = (text: string) => text.split(' ').map((point) => point.split(',').map(Number));

test('a sample on an edge is optional, unless the fill rule is known', () => {
  const corners = parse('0.5,0.5 3.5,0.5 0.5,3.5');
  assert.equal(picture(mark('TRIANGLES', corners), 4), ['????....', '?#?.....', '??......', '?.......']);
  assert.equal(picture(mark('TRIANGLES', corners, OWN), 4), ['###.....', '##......', '#.......', '........']);
});

test('a sample within a subpixel of an edge is optional, by the bits that the side has', () => {
  const corners = parse('0.47,-0 2.2,0 2.2,8 0.47,0 2.2,8 0.47,8');
  assert.equal(picture(mark('TRIANGLES', corners), 3).slice(2), ['?#......']);
  assert.equal(picture(mark('TRIANGLES', corners, { ...ANY_DRIVER, subpixelBits: 8 }), 3).slice(2), ['##......']);
});

test('triangles cover a sample between them if all the edges near it are shared', () => {
  const patchAt = (mode, points, x, y) =>
    mark(mode, parse(points))
      .candidates.get(y * SIDE + x)
      .map(({ patch }) => patch?.isOnce);
  assert.equal(patchAt('TRIANGLE_STRIP', '0,0 2,0 0,2 2,2', 1, 0), [true, true]);
  // A fan around the sample itself, whole and with a triangle missing.
  const fan = '2.5,2.5 0,0 5,0 5,5 0,5';
  assert.equal(patchAt('TRIANGLE_FAN', `${fan} 0,0`, 2, 2), [true, true, true, true]);
  assert.equal(patchAt('TRIANGLE_FAN', fan, 2, 2), [undefined, undefined, undefined]);
  // These two lie on one side of their edge.
  assert.equal(patchAt('TRIANGLES', '0,0 4,4 4,0 0,0 4,4 5,0', 1, 1), [undefined, undefined]);
});

test('the far plane cuts a triangle where z reaches w, and a culled one has no samples', () => {
  // z is x / 2 - 1, which is 1 at x = 4.
  const corners = parse('0,-8,-1 8,0,3 0,16,-1');
  assert.equal(picture(mark('TRIANGLES', corners), 1), ['####....']);
  const culling = { enabled: new Set(['CULL_FACE']), cullFace: ['FRONT'] };
  assert.is(mark('TRIANGLES', corners, ANY_DRIVER, culling).candidates.size, 0);
});

test('a line may stray by a pixel and by one fragment, with one fragment in each column', () => {
  // The diamond-exit rule gives columns 1 to 5 of row 2.
  const verdict = (...rows: string[]) => faults(mark('LINES', parse('1.4,2.5 6.4,2.5')), ['', ...rows]).join();
  assert.is(verdict('', '011111'), '');
  assert.is(verdict('001', '0101111'), '');
  assert.match(verdict('', '00111'), 'a line has 3 fragments, where it must have 4 to 6');
  assert.match(verdict('', '011011'), 'a column of a line 1 wide has 0 fragments');
  assert.match(verdict('0001', '011111'), 'a column of a line 1 wide has 2 fragments');
  assert.match(verdict('', '011011', '', '0001'), 'a sample is covered too often');
});

test('two lines that go the same way neither repeat nor skip the pixel where they join', () => {
  const verdict = (row: string) => faults(mark('LINE_STRIP', parse('0.5,2.5 4.5,2.5 7.9,2.5')), ['', '', row]).join();
  assert.is(verdict('1111111'), '');
  assert.match(verdict('1111211'), 'two lines join has 2');
  assert.match(verdict('1111011'), 'two lines join has 0');
});

test('a point covers a square, held to the largest size, and may be dropped if its centre is outside', () => {
  assert.equal(picture(mark('POINTS', parse('2,1,0,3')), 3), ['?##?....', '?##?....', '????....']);
  assert.equal(picture(mark('POINTS', parse('1,1,0,100')), 1), ['#####...']);
  assert.equal(picture(mark('POINTS', parse('-1,1,0,6')), 1), ['??......']);
  assert.is(mark('POINTS', parse('4,4,1.5,6')).candidates.size, 0);
});

test.run();
