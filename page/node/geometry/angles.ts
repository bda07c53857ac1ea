// Sines and cosines from sums and products alone. The last bits of `Math.sin` differ between engines.

const QUARTER_TURN = Math.PI / 2;

/** Both are exact at every multiple of a quarter turn. */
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

/** Of `angle` plus `quarters` quarter turns. Within an eighth of a turn, ten terms of Taylor's series are plenty. */
function turned(angle: number, quarters: number): [sin: number, cos: number] {
  let [sin, cos] = [1, 1];
  for (let power = 18; power > 0; power -= 2) {
    sin = 1 - (sin * angle * angle) / (power * (power + 1));
    cos = 1 - (cos * angle * angle) / (power * (power - 1));
  }
  sin *= angle;
  for (let count = quarters & 3; count > 0; count--) [sin, cos] = [cos, 0 - sin];
  return [sin, cos];
}
