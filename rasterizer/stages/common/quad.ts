// A quad: 2x2 pixels at even coordinates, one in each lane, in the order (x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1).
import { Double2, Int, Int4, Pointer } from '../../compiler/wasm/index.ts';
import { layout } from '../../core/layouts/layout.ts';
import { SURFACE } from './draw-record.ts';

export interface Quad {
  readonly x: Int;
  readonly y: Int;
  /** The lanes that hold a fragment. */
  readonly mask: Int4;
}

/** A quad with a mask for each sample. Its `mask` has the lanes in which any of them is set. */
export interface SampledQuad extends Quad {
  readonly masks: readonly Int4[];
}

export function sampledQuad(x: Int, y: Int, masks: readonly Int4[]): SampledQuad {
  return { x, y, masks, mask: masks.reduce((either, mask) => either.or(mask)) };
}

export const withMasks = ({ x, y }: Quad, masks: readonly Int4[]): SampledQuad => sampledQuad(x, y, masks);

/**
 * A listed quad: x and y, four bits for each sample's mask, and the address of its primitive's planes. From bit 16 up,
 * `masks` has those from before the tests.
 */
export const QUAD_ENTRY = layout({ x: 4, y: 4, masks: 4, planes: 4 });

const UNTESTED_BIT = 16;

const packMasks = (masks: readonly Int4[], firstBit: number): Int =>
  masks.reduce((bits, mask, i) => bits.or(mask.signBits().shl(firstBit + 4 * i)), Int.of(0));

export function storeQuad(entry: Pointer, { x, y, masks }: SampledQuad, untested?: SampledQuad): void {
  entry.at(QUAD_ENTRY.x).store(x);
  entry.at(QUAD_ENTRY.y).store(y);
  const bits = packMasks(masks, 0);
  entry.at(QUAD_ENTRY.masks).store(untested === undefined ? bits : bits.or(packMasks(untested.masks, UNTESTED_BIT)));
}

export function loadQuad(entry: Pointer, samples: number, which: 'tested' | 'untested' = 'tested'): SampledQuad {
  const firstBit = which === 'tested' ? 0 : UNTESTED_BIT;
  const bits = entry.at(QUAD_ENTRY.masks).loadSplat();
  const masks = Array.from({ length: samples }, (_, sample) => Int4.of(1, 2, 4, 8).shl(firstBit + 4 * sample));
  const [x, y] = [QUAD_ENTRY.x, QUAD_ENTRY.y].map((field) => entry.at(field).loadInt());
  return sampledQuad(
    x,
    y,
    masks.map((laneBits) => bits.and(laneBits).eq(laneBits)),
  );
}

export function laneXs(x: Int): Int4 {
  return x.splat().add(Int4.of(0, 1, 0, 1));
}

export function laneYs(y: Int): Int4 {
  return y.splat().add(Int4.of(0, 0, 1, 1));
}

/** The numbers of a quad's two columns, or of its two rows, plus a fraction. */
export function pairFrom(first: Int, fraction = 0): Double2 {
  return first
    .splat()
    .toDouble()
    .add(Double2.of(fraction, fraction + 1));
}

export function rowOf(surface: Pointer, y: Int, sample: Int | number): Pointer {
  const [address, rowPitch, samplePitch] = [SURFACE.address, SURFACE.rowPitch, SURFACE.samplePitch].map((field) =>
    surface.at(field).loadInt(),
  );
  return Pointer.to(address.add(samplePitch.mul(sample))).at(y.mul(rowPitch));
}

/** One sample of the quad's lower and upper pair of texels in an attachment. */
export function quadRows(surface: Pointer, texelBytes: number, { x, y }: Quad, sample: number): [Pointer, Pointer] {
  const lower = rowOf(surface, y, sample).at(x.shl(31 - Math.clz32(texelBytes)));
  return [lower, lower.at(surface.at(SURFACE.rowPitch).loadInt())];
}
