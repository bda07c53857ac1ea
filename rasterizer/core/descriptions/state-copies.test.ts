import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { initialFragmentState, initialRasterState } from './initial.ts';
import { StateCopies } from './state-copies.ts';

const MUTABLE_PARTS = ['stencilFront', 'stencilBack', 'blend'];

function changed(value) {
  if (typeof value === 'object') return value === null ? [] : structuredClone(value);
  return typeof value === 'boolean' ? !value : value + 1;
}

test('a copy serves until any one field of its state changes', () => {
  const fresh = () => ({ raster: initialRasterState(4, 4), fragment: initialFragmentState() });
  const places = [
    ['raster', (state) => state.raster],
    ['fragment', (state) => state.fragment],
    ...MUTABLE_PARTS.map((part) => ['fragment', (state) => state.fragment[part]]),
  ];
  for (const [name, holderIn] of places) {
    for (const field of Object.keys(holderIn(fresh())).filter((field) => !MUTABLE_PARTS.includes(field))) {
      const [state, copies] = [fresh(), new StateCopies()];
      copies.update(state);
      const first = copies[name];
      copies.update(state);
      assert.is(copies[name], first);
      holderIn(state)[field] = changed(holderIn(state)[field]);
      copies.update(state);
      assert.is.not(copies[name], first, field);
      assert.equal(copies[name], state[name]);
      assert.equal(first, fresh()[name]);
    }
  }
});

test.run();
