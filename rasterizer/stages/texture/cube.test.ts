import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { buildRoutine, createMemory, instantiate, Pointer } from '../../compiler/wasm/index.ts';
import { acrossSeam } from './cube.ts';

/** Table 3.21 of OpenGL ES 3.0, solved for the direction. */
// prettier-ignore
const FACES = [
  (s, t, m) => [m, -t, -s], (s, t, m) => [-m, -t, s],
  (s, t, m) => [s, m, t], (s, t, m) => [s, -m, -t],
  (s, t, m) => [s, -t, m], (s, t, m) => [-s, -t, -m],
];

test('a step off a face lands on the texel of another face that touches the last one', () => {
  const memory = createMemory(1);
  const words = new Int32Array(memory.buffer);
  const module = buildRoutine('seam', (x, y, face, side, zero) =>
    acrossSeam([x.splat(), y.splat(), face.splat()], side.splat()).forEach((part, i) =>
      Pointer.to(zero)
        .at(4 * i)
        .store(part),
    ),
  );
  const routine = instantiate(module, memory);
  for (const side of [1, 2, 5]) {
    const moved = (texel) => (routine(...texel, side, 0), [...words.slice(0, 3)]);
    const centre = ([x, y, face]) => FACES[face](2 * x + 1 - side, 2 * y + 1 - side, side);
    for (let face = 0; face < 6; face++) {
      for (let along = 0; along < side; along++) {
        for (const [last, off] of [
          [0, -1],
          [side - 1, side],
        ]) {
          for (const place of [(across) => [across, along, face], (across) => [along, across, face]]) {
            assert.equal(moved(place(last)), place(last));
            const [here, there] = [place(last), moved(place(off))];
            const distances = centre(here).map((value, axis) => Math.abs(value - centre(there)[axis]));
            assert.equal(distances.sort(), [0, 1, 1]);
            assert.ok(there[2] !== face && there.slice(0, 2).every((texel) => texel >= 0 && texel < side));
          }
        }
      }
    }
  }
});

test.run();
