// The sRGB transfer function (OpenGL ES 3.0, sections 3.8.16 and 4.1.8), with no `Math.pow`, which differs by engine.

/** A positive `base` to the power 2.4: its square times the fifth root of its square, by Newton's method. */
function power(base: number): number {
  const square = base * base;
  let root = Math.max(1, Math.sqrt(base));
  for (let step = 0; step < 24; step++) root = (4 * root + square / (root * root * root * root)) / 5;
  return square * root;
}

/** The reverse, the power 5/12: the cube root times the fourth root of that. */
function inversePower(base: number): number {
  let root = Math.sqrt(Math.sqrt(base));
  for (let step = 0; step < 8; step++) root = (2 * root + base / (root * root)) / 3;
  return root * Math.sqrt(Math.sqrt(root));
}

/** The curve goes on above 1, and is mirrored below 0 (CSS Color 4, "The Predefined sRGB Color Space"). */
export function toLinear(encoded: number): number {
  const size = Math.abs(encoded);
  return size <= 0.04045 ? encoded / 12.92 : Math.sign(encoded) * power((size + 0.055) / 1.055);
}

export function fromLinear(linear: number): number {
  const size = Math.abs(linear);
  return size <= 0.0031308 ? linear * 12.92 : Math.sign(linear) * (1.055 * inversePower(size) - 0.055);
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
