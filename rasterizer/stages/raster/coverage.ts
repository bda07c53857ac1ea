// Coverage: which samples of a tile lie inside a primitive.
//
// A primitive is convex, so in each row it covers one span: from the last crossing of a left edge to the first
// crossing of a right edge. The fill rule is that a sample on a left edge is inside and one on a right edge is not;
// both ends of the span are therefore the first pixel at or past the crossing. With one sample, upright and level
// edges are already in the primitive's bounds. With four, each sample has spans of its own.
import { countUp, type Double2, type Int, Int4, type Pointer, when } from '../../compiler/wasm/index.ts';
import { type SampleOffset, sampleOffsets } from '../../core/formats/samples.ts';
import { PRIMITIVE, type PrimitiveKind, SUBPIXEL_BITS, SUBPIXELS, TILE_SIZE } from '../../core/layouts/records.ts';
import { laneXs, laneYs, pairFrom, sampledQuad, type SampledQuad } from '../common/quad.ts';
import type { MultisampleKey } from '../output/multisample.ts';

/** The corners at which those edges start that can end a span. */
const EDGES: Record<PrimitiveKind, { single: number[]; multisampled: number[] }> = {
  point: { single: [], multisampled: [0, 2] },
  line: { single: [0, 2], multisampled: [0, 1, 2, 3] },
  triangle: { single: [0, 1, 2], multisampled: [0, 1, 2] },
};

/**
 * Doubles make the crossings exact enough. A crossing is a multiple of 1 / (256 * the edge's height in subpixels), so
 * it is a whole pixel or at least 2^-30 from one, and it is computed to within 2^-35. Adding just under a half and
 * rounding to nearest therefore gives its ceiling.
 */
const JUST_UNDER_HALF = 0.5 - 1 / 0x200000000;
/** Adding this leaves the nearest integer in a double's low word. */
const ROUNDING_BIAS = 6755399441055744;

/** The part of a primitive's bounds that lies in one tile. `right` and `top` are just outside. */
export interface TileBounds {
  readonly left: Int;
  readonly bottom: Int;
  readonly right: Int;
  readonly top: Int;
}

/** `rows` may name a band of the tile, which the primitive can miss: then `bottom` is not below `top`. */
export function boundsInTile(primitive: Pointer, tileX: Int, tileY: Int, rows: Int | number = TILE_SIZE): TileBounds {
  const [left, bottom, right, top] = [0, 4, 8, 12].map((offset) => primitive.at(PRIMITIVE.bounds + offset).loadInt());
  return {
    left: left.max(tileX),
    bottom: bottom.max(tileY),
    right: right.min(tileX.add(TILE_SIZE)),
    top: top.min(tileY.add(rows)),
  };
}

export interface CoverageKey {
  readonly kind: PrimitiveKind;
  readonly multisample: MultisampleKey | null;
}

/** The spans of two rows: that of one row in lanes 0 and 1, that of the next in lanes 2 and 3. */
interface Spans {
  readonly left: Int4;
  readonly right: Int4;
}

function narrowByEdges(
  { kind, multisample }: CoverageKey,
  primitive: Pointer,
  bounds: TileBounds,
  y: Int,
  offset: SampleOffset,
): Spans {
  const edges = EDGES[kind][multisample === null ? 'single' : 'multisampled'];
  if (edges.length === 0) return { left: bounds.left.splat(), right: bounds.right.splat() };
  const corner = (field: number, index: number): Double2 =>
    primitive
      .at(field + 4 * index)
      .loadSplat()
      .toDouble()
      .mul(1 / SUBPIXELS);

  let left = bounds.left.splat().toDouble();
  let right = bounds.right.splat().toDouble();
  for (const start of edges) {
    const end = (start + 1) % (kind === 'triangle' ? 3 : 4);
    const [x0, y0] = [corner(PRIMITIVE.cornersX, start), corner(PRIMITIVE.cornersY, start)];
    const [x1, y1] = [corner(PRIMITIVE.cornersX, end), corner(PRIMITIVE.cornersY, end)];
    const advance = pairFrom(y, offset[1])
      .sub(y0)
      .mul(x1.sub(x0).div(y1.sub(y0)));
    // The corners run clockwise, so a rising edge is a left one. On the side that an edge does not bound, its start
    // becomes a NaN, which `max` and `min` pass over.
    const from = x0.add(JUST_UNDER_HALF - offset[0]);
    left = advance.add(from.or(y0.lt(y1).not())).max(left);
    right = advance.add(from.or(y1.lt(y0).not())).min(right);
  }
  const toLanes = (bound: Double2): Int4 => bound.add(ROUNDING_BIAS).asInt4().shuffle([0, 0, 2, 2]);
  return { left: toLanes(left), right: toLanes(right) };
}

/** The lanes whose sample is at a height that the primitive has. */
function withinHeight(
  { multisample }: CoverageKey,
  primitive: Pointer,
  bounds: TileBounds,
  y: Int,
  offset: SampleOffset,
): Int4 {
  const inBounds = laneYs(y).lt(bounds.top.splat()).andNot(laneYs(y).lt(bounds.bottom.splat()));
  if (multisample === null) return inBounds;
  const corners = [0, 4, 8, 12].map((at) => primitive.at(PRIMITIVE.cornersY + at).loadSplat());
  const height = laneYs(y)
    .shl(SUBPIXEL_BITS)
    .add(offset[1] * SUBPIXELS - multisample.topEdgeOwns);
  const [low, high] = [corners.reduce((a, b) => a.min(b)), corners.reduce((a, b) => a.max(b))];
  return inBounds.and(height.lt(high)).andNot(height.lt(low));
}

/** Builds the loops that visit each quad which the primitive may touch within its bounds, row by row from the bottom. */
export function forEachQuad(
  key: CoverageKey,
  primitive: Pointer,
  bounds: TileBounds,
  visit: (quad: SampledQuad) => void,
): void {
  countUp(bounds.bottom.and(~1), bounds.top, 2, (y) => {
    const spans = sampleOffsets(key.multisample === null ? 1 : 4).map((offset) => {
      const { left, right } = narrowByEdges(key, primitive, bounds, y, offset);
      const covers = withinHeight(key, primitive, bounds, y, offset).and(left.lt(right));
      // An empty span starts far to the right and ends at 0.
      return { left: covers.select(left, Int4.of(0x7fffffff)), right: right.and(covers) };
    });
    const left = spans.map((span) => span.left).reduce((a, b) => a.min(b));
    const right = spans.map((span) => span.right).reduce((a, b) => a.max(b));
    const end = right.lane(0).max(right.lane(2));
    when(end.ne(0), () => {
      countUp(left.lane(0).min(left.lane(2)).and(~1), end, 2, (x) => {
        visit(
          sampledQuad(
            x,
            y,
            spans.map((span) => laneXs(x).lt(span.right).andNot(laneXs(x).lt(span.left))),
          ),
        );
      });
    });
  });
}
