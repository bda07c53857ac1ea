import { test } from 'uvu';
import * as assert from 'uvu/assert';
import type { Frame, Observation } from '../../scene/frame.ts';
import { compareFrames } from './compare.ts';

/** 3x2 pixels and two draws, after `change`. */
function frame(change: (frame) => unknown = () => {}): Frame {
  const made = {
    width: 3,
    height: 2,
    color: new Uint8Array(24).fill(9, 0, 4),
    depth: new Uint32Array(6).fill(0xffffff),
    stencil: new Uint8Array(6),
    draws: [0, 1].map((call) => ({ call, method: 'drawArrays', samples: 5 })),
    observations: [],
    driver: 'a driver',
  };
  change(made);
  return made;
}

const seeing = (kind: Observation['kind'], value: Observation['value'], detail?: string) =>
  frame((f) => f.observations.push({ call: 7, method: 'm', kind, value, detail }));

test('equal frames are exact, and name the driver', () => {
  const { verdict, differingPixels, warnings, driver, draws } = compareFrames(frame(), frame());
  assert.equal([verdict, differingPixels, warnings, driver], ['exact', 0, [], 'a driver']);
  assert.equal(draws[1].samples, { ours: 5, reference: 5 });
});

test('one step in one value of any buffer is a difference, under alpha 0 too', () => {
  for (const [buffer, at] of [
    ['color', 21],
    ['depth', 5],
    ['stencil', 5],
  ] as const) {
    const comparison = compareFrames(
      frame((f) => (f[buffer][at] ^= 1)),
      frame(),
    );
    const { pixels, largest, first } = comparison[buffer]!;
    assert.equal(
      [comparison.verdict, comparison.differingPixels, pixels, largest, first.x, first.y],
      ['undecided', 1, 1, 1, 2, 1],
    );
  }
});

test('equal pixels still differ with another count, number of draws or size', () => {
  const changes: [(f) => unknown, string][] = [
    [(f) => f.draws[1].samples++, 'draw 1 (drawArrays) passes 6 samples, on the reference 5'],
    [(f) => f.draws.pop(), 'ours made 1 draw, the reference 2'],
    [(f) => Object.assign(f, { width: 2, height: 3 }), "ours is 2x3 pixels, the reference's 3x2"],
  ];
  for (const [change, reason] of changes) {
    const comparison = compareFrames(frame(change), frame());
    assert.equal([comparison.verdict, comparison.reason], ['undecided', reason]);
  }
});

test('errors, statuses and what the scene read must agree, though logs need not', () => {
  const reasonOf = (ours: Frame, reference: Frame) => compareFrames(ours, reference).reason;
  assert.is(
    reasonOf(frame(), seeing('error', 'INVALID_ENUM')),
    'call 7 (m): ours raises no error, the reference raises INVALID_ENUM',
  );
  assert.is(
    reasonOf(seeing('status', false, 'ERROR: 0:1'), seeing('status', true)),
    'call 7 (m): ours fails (ERROR: 0:1), the reference succeeds',
  );
  assert.match(reasonOf(seeing('pixels', Uint8Array.of(1, 2)), seeing('pixels', Uint8Array.of(1, 3)))!, 'byte 1');
  assert.match(reasonOf(seeing('query', 0), seeing('query', 1))!, 'ours returns 0');
  assert.is(reasonOf(seeing('status', false, 'one log'), seeing('status', false, 'another')), undefined);
});

test('whatever was not compared gets a warning, and so do two blank images', () => {
  const blank = (f) => f.color.fill(3);
  const reference = frame((f) => {
    blank(f);
    f.depth = null;
    Object.assign(f.draws[0], { samples: null, reason: 'too many' });
  });
  const { verdict, warnings, draws } = compareFrames(frame(blank), reference);
  assert.is(verdict, 'exact');
  assert.equal(draws[0], { draw: 0, method: 'drawArrays', samples: { ours: 5, reference: null }, reason: 'too many' });
  assert.match(
    warnings.join('\n'),
    /^depth not compared.*\nsamples of 1 draw not compared: too many\nboth images are blank/,
  );
});

test.run();
