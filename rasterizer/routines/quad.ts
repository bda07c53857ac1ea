// A quad: 2x2 pixels at even coordinates, one in each lane, in the order (x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1).
import { type Double2, type Int, Int4, Pointer } from '../wasm/index.ts';
import { SURFACE } from './draw-record.ts';

export interface Quad {
  readonly x: Int;
  readonly y: Int;
  /** The lanes that hold a fragment. */
  readonly mask: Int4;
}

/** A quad in one word: the mask in 4 bits, then x and y in 14 each. */
export function packQuad({ x, y, mask }: Quad): Int {
  return mask.signBits().or(x.shl(4)).or(y.shl(18));
}

export function unpackQuad(word: Int): Quad {
  const laneBits = Int4.of(1, 2, 4, 8);
  return { x: word.shr(4).and(0x3fff), y: word.shrUnsigned(18), mask: word.splat().and(laneBits).eq(laneBits) };
}

export function laneXs(x: Int): Int4 {
  return x.splat().add(Int4.of(0, 1, 0, 1));
}

export function laneYs(y: Int): Int4 {
  return y.splat().add(Int4.of(0, 0, 1, 1));
}

/** The numbers of a quad's two columns, or of its two rows. */
export function pairFrom(first: Int): Double2 {
  return first
    .splat()
    .add(Int4.of(0, 1, 0, 1))
    .toDouble();
}

/** The quad's lower and upper pair of texels in an attachment. */
export function quadRows(surface: Pointer, texelBytes: number, { x, y }: Quad): [Pointer, Pointer] {
  const pitch = surface.at(SURFACE.rowPitch).loadInt();
  const row = Pointer.to(surface.at(SURFACE.address).loadInt()).at(y.mul(pitch));
  const lower = row.at(x.shl(31 - Math.clz32(texelBytes)));
  return [lower, lower.at(pitch)];
}
