// From a texture coordinate to texel numbers along one axis (OpenGL ES 3.0, section 3.8.10).
// The order of the roundings is the reference's. Every texel number is inside the image, whatever the coordinate.
import { Float4, type Int4 } from '../../compiler/wasm/index.ts';
import type { TextureKey, Wrap } from './key.ts';
import type { Level } from './record.ts';
import type { SampleRequest } from './request.ts';

export interface Axis {
  readonly coordinate: Float4;
  readonly wrap: Wrap;
  /** In texels, as is the offset. */
  readonly size: Int4;
  readonly offset: number;
}

/** The two texels of a linear filter, and the share of the second. */
export interface Span<Weight> {
  readonly first: Int4;
  readonly second: Int4;
  readonly weight: Weight;
}

/** Fixed-point filtering places a coordinate to 1/256 of a texel. */
const SUBTEXEL_BITS = 8;
export const SUBTEXELS = 1 << SUBTEXEL_BITS;

const JUST_BELOW_ONE = 1 - 1 / 0x1000000;

const floorToInt = (value: Float4): Int4 => value.floor().wholeToInt();
const fraction = (value: Float4): Float4 => value.sub(value.floor());

/** Takes whole periods off with no rounding, into [-1/2, 1/2]. */
const centered = (value: Float4): Float4 => value.sub(value.round());

/** The same where it becomes an integer, which would keep a NaN's payload. A NaN gives -1, the start of a period. */
const centeredNumber = (value: Float4): Float4 => centered(value).max(-1);

/** Folds into [0, 1]. A NaN gives 0. */
const mirrored = (value: Float4): Float4 => centered(value.mul(0.5)).mul(2).abs().max(0);

/** The coordinate with the offset added before any scaling. */
function shifted({ coordinate, size, offset }: Axis): Float4 {
  return offset === 0 ? coordinate : coordinate.add(Float4.of(offset).div(size.toFloat()));
}

function plusOffset(texels: Float4, { offset }: Axis): Float4 {
  return offset === 0 ? texels : texels.add(offset);
}

/** The span that starts at texel `first`, which is -1 at the least unless the size is a power of two. */
function spanFrom<Weight>(first: Int4, weight: Weight, { wrap, size }: Axis): Span<Weight> {
  const last = size.sub(1);
  switch (wrap) {
    case 'clamp':
    case 'mirror-once':
      return { first, second: first.add(1).min(last), weight };
    case 'mirror':
      return { first: first.max(0), second: first.add(1).min(last), weight };
    case 'repeat-power-of-two':
      return { first: first.and(last), second: first.add(1).and(last), weight };
    case 'repeat': {
      const inside = first.minUnsigned(last);
      return { first: inside, second: inside.add(1).andNot(inside.eq(last)), weight };
    }
  }
}

/** The fixed-point path adds a clamped coordinate's offset after rounding down, and the float path before. */
export function nearestTexel(axis: Axis, fixedPoint: boolean): Int4 {
  const { coordinate, size, offset } = axis;
  const [length, last] = [size.toFloat(), size.sub(1)];
  switch (axis.wrap) {
    case 'clamp': {
      const scaled = coordinate.mul(length);
      const texel = fixedPoint ? plusOffset(scaled.floor(), axis) : plusOffset(scaled, axis).floor();
      return texel.clamp(0, last.toFloat()).wholeToInt();
    }
    case 'mirror':
      return floorToInt(mirrored(shifted(axis)).mul(length)).min(last);
    case 'mirror-once':
      return floorToInt(plusOffset(coordinate.mul(length), axis).abs().min(last.toFloat()));
    case 'repeat-power-of-two':
      return floorToInt(centeredNumber(coordinate).mul(length)).add(offset).and(last);
    case 'repeat':
      return floorToInt(fraction(shifted(axis)).min(JUST_BELOW_ONE).mul(length));
  }
}

/** In subtexels, from the centre of texel 0. */
function fixedPosition(axis: Axis): Int4 {
  const { coordinate, size, offset } = axis;
  const scale = size.shl(SUBTEXEL_BITS).toFloat();
  const half = SUBTEXELS / 2;
  const shift = offset * SUBTEXELS - half;
  switch (axis.wrap) {
    case 'clamp': {
      const scaled = coordinate.mul(scale);
      if (offset === 0) return scaled.min(scale.sub(half)).max(half).roundSmallToInt(-half);
      return scaled.round().add(shift).min(scale.sub(SUBTEXELS)).max(0).roundSmallToInt();
    }
    case 'repeat-power-of-two':
      return centeredNumber(coordinate).mul(scale).roundSmallToInt(shift);
    case 'repeat':
      return fraction(shifted(axis)).max(0).mul(scale).roundSmallToInt(-half);
    case 'mirror':
    case 'mirror-once':
      throw new Error('Mirrored textures are filtered in floats.');
  }
}

/** The weight is in subtexels. Where clamping leaves one texel, it is 0. */
export function fixedSpan(axis: Axis): Span<Int4> {
  const position = fixedPosition(axis);
  return spanFrom(position.shr(SUBTEXEL_BITS), position.and(SUBTEXELS - 1), axis);
}

/** In texels, from the centre of texel 0. */
function floatPosition(axis: Axis): Float4 {
  const length = axis.size.toFloat();
  switch (axis.wrap) {
    case 'clamp':
      return plusOffset(axis.coordinate.mul(length), axis).min(length).sub(0.5).max(0);
    case 'mirror':
      return mirrored(shifted(axis)).mul(length).sub(0.5);
    case 'mirror-once':
      return plusOffset(axis.coordinate.mul(length), axis).abs().min(length).sub(0.5).max(0);
    case 'repeat-power-of-two':
      return plusOffset(axis.coordinate.mul(length).sub(0.5), axis);
    case 'repeat':
      return fraction(shifted(axis)).mul(length).sub(0.5);
  }
}

export function floatSpan(axis: Axis): Span<Float4> {
  const position = floatPosition(axis);
  // Only repeating lets a NaN through. It becomes 0 or, whatever its bits, a number that `spanFrom` holds to the last texel.
  const saturated = position.floor().toIntOrLowest().xor(position.ge(0x80000000));
  const first = axis.wrap === 'repeat-power-of-two' ? saturated : floorToInt(position);
  return spanFrom(first, fraction(position), axis);
}

/** On a cube map's face. Either texel may be one step outside it, in the next face. */
export function seamlessSpan({ coordinate, size }: Axis): Span<Float4> {
  const length = size.toFloat();
  const position = coordinate.max(0).mul(length).sub(0.5).min(length.sub(0.25));
  const first = floorToInt(position);
  return { first, second: first.add(1), weight: fraction(position) };
}

/** The axes of a level that a lookup is filtered along. */
export function axesOf({ wraps }: TextureKey, { size }: Level, { coordinates, offset }: SampleRequest): Axis[] {
  return wraps.map((wrap, axis) => ({
    coordinate: coordinates[axis],
    wrap,
    size: size[axis],
    offset: offset?.[axis] ?? 0,
  }));
}
