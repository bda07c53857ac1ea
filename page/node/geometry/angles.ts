// Sines and cosines that are the same on every engine, and exact at right angles, so that upright shapes stay upright.
import { cos as cosOf, sin as sinOf } from '../../math/trigonometric.ts';

const QUARTER_TURN = Math.PI / 2;

export function sinCos(radians: number): [sin: number, cos: number] {
  const withinTurn = radians % (4 * QUARTER_TURN);
  const quarters = Math.round(withinTurn / QUARTER_TURN);
  return turned(withinTurn - quarters * QUARTER_TURN, quarters);
}

export function sinCosOfDegrees(degrees: number): [sin: number, cos: number] {
  const quarters = Math.round((degrees % 360) / 90);
  return turned(((degrees % 360) - quarters * 90) * (Math.PI / 180), quarters);
}

export function tanOfDegrees(degrees: number): number {
  const [sin, cos] = sinCosOfDegrees(degrees);
  return sin / cos;
}

/** Of `angle` plus `quarters` quarter turns. */
function turned(angle: number, quarters: number): [sin: number, cos: number] {
  let [sin, cos] = [sinOf(angle), cosOf(angle)];
  for (let count = quarters & 3; count > 0; count--) [sin, cos] = [cos, 0 - sin];
  return [sin, cos];
}
