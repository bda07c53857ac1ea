// Coverage: which samples of a tile lie inside a primitive.
//
// A primitive is convex, so in each row it covers one span: from the last crossing of a left edge to the first
// crossing of a right edge. The fill rule is that a sample on a left edge is inside and one on a right edge is not;
// both ends of the span are therefore the first pixel at or past the crossing. Upright and level edges are already
// in the primitive's bounds.
import { PRIMITIVE, type PrimitiveKind, SUBPIXELS, TILE_SIZE } from '../state/records.ts';
import { countUp, type Double2, type Int, Int4, type Pointer, when } from '../wasm/index.ts';
import { laneXs, laneYs, pairFrom, type Quad } from './quad.ts';

/** The corner at which each edge starts that may slant. */
const SLANTED_EDGES: Record<PrimitiveKind, number[]> = { point: [], line: [0, 2], triangle: [0, 1, 2] };

/**
 * Doubles make the crossings exact enough. A crossing is a multiple of 1 / (256 * the edge's height in subpixels), so
 * it is a whole pixel or at least 2^-30 from one, and it is computed to within 2^-35. Adding just under a half and
 * rounding to nearest therefore gives its ceiling.
 */
const JUST_UNDER_HALF = 0.5 - 1 / 0x200000000;
/** Adding this leaves the nearest integer in a double's low word. */
const ROUNDING_BIAS = 6755399441055744;

/** The part of a primitive's bounds that lies in one tile. It is never empty; `right` and `top` are just outside. */
export interface Window {
  readonly left: Int;
  readonly bottom: Int;
  readonly right: Int;
  readonly top: Int;
}

export function windowInTile(primitive: Pointer, tileX: Int, tileY: Int): Window {
  const [left, bottom, right, top] = [0, 4, 8, 12].map((offset) => primitive.at(PRIMITIVE.bounds + offset).loadInt());
  return {
    left: left.max(tileX),
    bottom: bottom.max(tileY),
    right: right.min(tileX.add(TILE_SIZE)),
    top: top.min(tileY.add(TILE_SIZE)),
  };
}

/** Narrows the spans of two rows by the slanted edges. The results are in lanes 0 and 1 for one row, 2 and 3 for the next. */
function spans(kind: PrimitiveKind, primitive: Pointer, window: Window, y: Int): [left: Int4, right: Int4] {
  if (SLANTED_EDGES[kind].length === 0) return [window.left.splat(), window.right.splat()];
  const corner = (field: number, index: number): Double2 =>
    primitive
      .at(field + 4 * index)
      .loadSplat()
      .toDouble()
      .mul(1 / SUBPIXELS);

  let left = window.left.splat().toDouble();
  let right = window.right.splat().toDouble();
  for (const start of SLANTED_EDGES[kind]) {
    const end = kind === 'triangle' ? (start + 1) % 3 : start + 1;
    const [x0, y0] = [corner(PRIMITIVE.cornersX, start), corner(PRIMITIVE.cornersY, start)];
    const [x1, y1] = [corner(PRIMITIVE.cornersX, end), corner(PRIMITIVE.cornersY, end)];
    const advance = pairFrom(y)
      .sub(y0)
      .mul(x1.sub(x0).div(y1.sub(y0)));
    // The corners run clockwise, so a rising edge is a left one. On the side that an edge does not bound, its start
    // becomes a NaN, which `max` and `min` pass over.
    const from = x0.add(JUST_UNDER_HALF);
    left = advance.add(from.or(y0.lt(y1).not())).max(left);
    right = advance.add(from.or(y1.lt(y0).not())).min(right);
  }
  const toLanes = (bound: Double2): Int4 => bound.add(ROUNDING_BIAS).asInt4().shuffle([0, 0, 2, 2]);
  return [toLanes(left), toLanes(right)];
}

/** Builds the loops that visit each quad which the primitive may touch in the window, row by row from the bottom. */
export function forEachQuad(
  kind: PrimitiveKind,
  primitive: Pointer,
  window: Window,
  visit: (quad: Quad) => void,
): void {
  countUp(window.bottom.and(~1), window.top, 2, (y) => {
    const [spanLeft, spanRight] = spans(kind, primitive, window, y);
    const inWindow = laneYs(y).ge(window.bottom.splat()).and(laneYs(y).lt(window.top.splat()));
    const covers = inWindow.and(spanLeft.lt(spanRight));
    when(covers.any(), () => {
      const left = covers.select(spanLeft, Int4.of(0x7fffffff));
      const right = spanRight.and(covers);
      countUp(left.lane(0).min(left.lane(2)).and(~1), right.lane(0).max(right.lane(2)), 2, (x) => {
        visit({ x, y, mask: laneXs(x).lt(right).andNot(laneXs(x).lt(left)) });
      });
    });
  });
}
