// Differences across a quad (GLSL ES 3.00, section 8.9). Its four lanes are its lower row and then its upper row.
import { add, round } from './arithmetic.ts';
import { FUNCTIONS } from './functions.ts';
import { type Accuracy, blank, type Lanes, map, type Mask, ZERO } from './lanes.ts';

/**
 * For a varying, and for what follows from varyings and uniforms linearly: what gives narrower bounds, which leave out the
 * error that the pixels of a quad share. Only their differences mean anything.
 */
export const UNSHARED = new WeakMap<Lanes, () => Lanes>();

/** For a result that is linear in those of its operands that differ between lanes. */
export function keepUnshared(result: Lanes, operands: Lanes[], operate: (operands: Lanes[]) => Lanes): void {
  if (result.length > 2 && operands.every((lanes) => lanes.length === 2 || UNSHARED.has(lanes))) {
    let made: Lanes | undefined;
    UNSHARED.set(result, () => (made ??= operate(operands.map((lanes) => UNSHARED.get(lanes)?.() ?? lanes))));
  }
}

/** It may be taken along either row, or either column. It is undefined unless the whole quad is there. */
export function differenceAlong(axis: number, given: Lanes, together: Mask): Lanes {
  if (given.length === 2) return ZERO;
  const a = UNSHARED.get(given)?.() ?? given;
  const lanes = blank(a.length);
  const [along, across] = axis === 0 ? [2, 4] : [4, 2];
  for (let quad = 0; quad < a.length; quad += 8) {
    const other = quad + across;
    const low = Math.min(a[quad + along] - a[quad + 1], a[other + along] - a[other + 1]);
    const high = Math.max(a[quad + along + 1] - a[quad], a[other + along + 1] - a[other]);
    for (let at = quad; at < quad + 8; at += 2) {
      lanes[at] = together[at >> 1] === 1 ? low : NaN;
      lanes[at + 1] = together[at >> 1] === 1 ? high : NaN;
    }
  }
  return lanes;
}

/** `name` is dFdx, dFdy or fwidth. */
export function derivative(name: string, a: Lanes, together: Mask, accuracy: Accuracy): Lanes {
  const along = (axis: number): Lanes => round(differenceAlong(axis, a, together), accuracy);
  if (name !== 'fwidth') return along(Number(name === 'dFdy'));
  const [x, y] = [0, 1].map((axis) => map(FUNCTIONS.abs1!, accuracy, along(axis)));
  return add(x, y, accuracy);
}
