// The sRGB transfer function (OpenGL ES 3.0, sections 3.8.16 and 4.1.8), with no `Math.pow`, which differs by engine.

/** `base` to the power 2.4, for a base in (0, 1]: its square times the fifth root of its square, by Newton's method. */
function power(base: number): number {
  const square = base * base;
  let root = 1;
  for (let step = 0; step < 24; step++) root = (4 * root + square / (root * root * root * root)) / 5;
  return square * root;
}

function toLinear(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : power((encoded + 0.055) / 1.055);
}

let linearValues: Float32Array | undefined;
/** The linear value from which each byte is nearer than the one before. */
let thresholds: Float64Array | undefined;

export function srgbToLinear(byte: number): number {
  return (linearValues ??= Float32Array.from({ length: 256 }, (_, each) => toLinear(each / 255)))[byte];
}

/** The nearest byte. A NaN gives 0. */
export function linearToSrgb(linear: number): number {
  thresholds ??= Float64Array.from({ length: 256 }, (_, each) => toLinear((each - 0.5) / 255));
  let byte = 0;
  for (let bit = 128; bit > 0; bit >>= 1) if (linear >= thresholds[byte + bit]) byte += bit;
  return byte;
}
