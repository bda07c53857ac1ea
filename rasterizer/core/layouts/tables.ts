// Tables of floats that lie at the same address in every heap, for generated code to look up.
import { estimateRoot, ROOT_ESTIMATES } from '../numbers/root-estimate.ts';
import { toLinear } from '../numbers/srgb.ts';
import { type HeapViews, layout } from './layout.ts';

export const FALLOFF_STEPS = 1024;

export const TABLES = layout({
  unused: 64,
  srgbToLinear: 4 * 256,
  exactSrgbToLinear: 4 * 256,
  falloff: 4 * FALLOFF_STEPS,
  inverseRoot: 4 * ROOT_ESTIMATES,
});

const { fround } = Math;

/** What the reference's shaders make of an sRGB byte: a cubic that stays within half a step of the true curve. */
function approximateLinear(byte: number): number {
  if (byte < 16) return byte * fround(1 / fround(fround(12.6) * 255));
  const [c0, c1, c2, c3] = [0.0023, 0.003, 0.6935, 0.3012].map((factor, power) =>
    fround(fround(factor) / [1, 255, 255 * 255, 255 * 255 * 255][power]),
  );
  return fround(byte * byte * c3 + c1) * byte + fround(byte * byte * c2 + c0);
}

/** The true curve, as the reference's table has it: to eight digits. */
const exactLinear = (byte: number): number => Number(toLinear(byte / 255).toPrecision(8));

/** The Gaussian weight of anisotropic filtering, exp(-2r²) in float32 and then to six decimals, by the exponential's series. */
function falloff(step: number): number {
  const exponent = 2 * fround(step / (FALLOFF_STEPS - 1));
  let growth = 1;
  for (let term = 30; term > 0; term--) growth = 1 + (growth * exponent) / term;
  return Math.round(1e6 * fround(1 / growth)) / 1e6;
}

/** Few programs need a table, and working them all out would add a tenth to the time to a first picture. */
function lazyTableWriter(
  address: number,
  length: number,
  entry: (index: number) => number,
): (views: HeapViews) => void {
  let table: Float32Array | undefined;
  return ({ f32 }) => {
    const isWritten = f32[(address >> 2) + length - 1] !== 0;
    if (!isWritten) f32.set((table ??= Float32Array.from({ length }, (_, index) => entry(index))), address >> 2);
  };
}

export const writeSrgbTable = lazyTableWriter(TABLES.srgbToLinear, 256, approximateLinear);
export const writeExactSrgbTable = lazyTableWriter(TABLES.exactSrgbToLinear, 256, exactLinear);
export const writeFalloffTable = lazyTableWriter(TABLES.falloff, FALLOFF_STEPS, falloff);
export const writeRootTable = lazyTableWriter(TABLES.inverseRoot, ROOT_ESTIMATES, estimateRoot);
