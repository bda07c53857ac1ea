import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { judge } from './verdict.ts';

/** One row of pixels, the first `count` of which have this much red. The last is white. */
function picture(count = 0, red = 0, width = 100, faults = []) {
  const data = new Uint8Array(4 * width).fill(255, -4);
  for (let pixel = 0; pixel < count; pixel++) data[4 * pixel] = red;
  return { image: { width, height: 1, data }, faults };
}

test('up to 2% of the pixels may differ by over 64', () => {
  assert.equal(judge(picture(99, 64), picture()), { verdict: 'pass', percent: 0, notes: [] });
  assert.equal(judge(picture(2, 65), picture()), { verdict: 'pass', percent: 2, notes: [] });
  assert.equal(judge(picture(3, 65), picture()), { verdict: 'differs', percent: 3, notes: [] });
});

test('a fault, a blank picture, another size or no picture is never a pass, on either side', () => {
  const others = {
    fault: picture(0, 0, 100, ['a.png is missing.']),
    blank: { image: { width: 100, height: 1, data: new Uint8Array(400) }, faults: [] },
    size: picture(0, 0, 101),
    'no picture': { faults: ['The page has no WebGL context.'] },
  };
  for (const [verdict, other] of Object.entries(others)) {
    assert.is(judge(other, picture()).verdict, verdict);
    assert.is(judge(picture(), other).verdict, verdict);
  }
});

test.run();
