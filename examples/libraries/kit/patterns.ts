// Pictures and numbers made by arithmetic, so that the scenes need no files, no clock and no Math.random.

export type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

/** RGBA bytes of a square picture. `colorAt` gets each texel's centre, from 0 to 1. */
export function paint(side: number, colorAt: (u: number, v: number) => Rgba): Uint8Array {
  const pixels = new Uint8ClampedArray(side * side * 4);
  for (let at = 0; at < side * side; at++) {
    pixels.set(colorAt(((at % side) + 0.5) / side, (Math.floor(at / side) + 0.5) / side), at * 4);
  }
  return new Uint8Array(pixels.buffer);
}

export function checker(side: number, light: Rgba, dark: Rgba): Uint8Array {
  return paint(side, (u, v) => (u < 0.5 === v < 0.5 ? light : dark));
}

/** Numbers from 0 to 1, the same on every run: Park and Miller's generator. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
}
