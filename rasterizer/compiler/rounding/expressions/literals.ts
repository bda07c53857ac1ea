// On the reference, ANGLE hands each shader to Mesa as text. It prints a float with eight digits, where some need nine.
//
//   0.100000024   becomes   0.10000002,   which is the float below it
import type { Constant } from '../../glsl/index.ts';

const DIGITS = 8;

export function roundLiteral(constant: Constant): Constant {
  if (constant.values.every(Number.isInteger)) return constant;
  const values = constant.values.map((value) => (Number.isInteger(value) ? value : Number(value.toPrecision(DIGITS))));
  return { ...constant, values };
}
