// The records that carry a draw from stage to stage. Offsets are in bytes.
import { GEOMETRY } from './geometry.ts';
import { layout } from './layout.ts';

/** Snapped coordinates count 1/256 pixel, from the centre of pixel (0, 0). */
export const SUBPIXEL_BITS = 8;
export const SUBPIXELS = 1 << SUBPIXEL_BITS;

/** Tiles are squares of 64 pixels. */
export const TILE_BITS = 6;
export const TILE_SIZE = 1 << TILE_BITS;

export type PrimitiveKind = 'point' | 'line' | 'triangle';

/** A shaded vertex. Its varyings follow it, padded to a multiple of four. */
export const VERTEX = layout({
  /** x, y, z and w in clip coordinates, as floats. */
  clip: 16,
  /** x, y and z in window coordinates, and 1/w, as floats. */
  window: 16,
  pointSize: 4,
  /** One bit for each clip plane that the vertex is outside of. */
  outcode: 4,
  /** Window coordinates as triangles snap them. */
  snappedX: 4,
  snappedY: 4,
});

/** A point, line or triangle that is ready for coverage, or the rectangle of a clear. */
export const PRIMITIVE = layout({
  /** Snapped corners, clockwise. A triangle repeats its first; a line's long edges are 0 to 1 and 2 to 3. */
  cornersX: 16,
  cornersY: 16,
  /** Left, bottom, right and top of the pixels that it may cover; right and top are just outside. */
  bounds: 16,
  /** The addresses of the vertices that values are interpolated between. */
  vertices: 12,
  /** The address of the vertex that flat varyings come from. */
  provoking: 4,
  /** The address of the record of its draw or clear, which starts with the number of a routine. */
  draw: 4,
  /** A mask. */
  frontFacing: 4,
  /** A triangle's polygon offset, as a float. */
  depthOffset: 4,
});

/** A tile's number, and where the list of the addresses of its primitives starts and ends. */
export const TILE_LIST = layout({ tile: 4, start: 4, end: 4 });

/** The start of each thread's own memory. Routines take what they need after it. */
export const THREAD = layout({
  /** In the tile that is being drawn. */
  samplesPassed: 4,
  fragmentsShaded: 4,
  /** What the last call of a fragment routine has done, in the units of `EncodedRoutine.wavesAfter`. */
  work: 4,
  /** In all tiles so far, as doubles. */
  totalSamples: 8,
  totalFragments: 8,
  endlessLoop: 4,
  geometry: GEOMETRY.size,
});
