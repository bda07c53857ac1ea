// The diamond-exit rule at a line's two ends (OpenGL ES 3.0, section 3.5.1): a pixel is drawn if the line leaves
// the diamond |dx| + |dy| < 1/2 around its centre.
//
// Between the ends, a parallelogram gives the same pixels. At an end it draws the pixel if it reaches the pixel's
// centre along the major axis. Where that is not what the diamond asks for, the end moves back along the line to the
// pixel's border. Ties and near misses are decided as llvmpipe decides them, within the one pixel that is allowed.
import { Float4, type Int4 } from '../../compiler/wasm/index.ts';

/** A line seen along its major axis, the one on which it travels further. */
export interface LineDirection {
  readonly xMajor: Int4;
  /** From the start to the end, in pixels. */
  readonly along: Float4;
  readonly across: Float4;
  /** across / along. */
  readonly slope: Float4;
}

const fraction = (coordinate: Float4): Float4 => coordinate.sub(coordinate.floor());

/** Where a coordinate lies in its pixel, from -1/2 to just under 1/2. */
function fromCentre(coordinate: Float4): Float4 {
  return fraction(coordinate).sub(0.5);
}

function isInDiamond(along: Float4, across: Float4): Int4 {
  return along.abs().add(across.abs()).lt(0.5);
}

/** Whether an offset from the centre points the way the line travels. Zero counts as right in x and as down in y. */
function isAhead(offset: Float4, travel: Float4, isX: Int4): Int4 {
  return isX.select(offset.ge(0).eq(travel.ge(0)), offset.gt(0).eq(travel.gt(0)));
}

/** For an end outside the diamond: where the line, mirrored at that end, meets the pixel's middle; inside is 0 to 1. */
function crossing(acrossCoordinate: Float4, along: Float4, slope: Float4): Float4 {
  return fraction(acrossCoordinate).add(along.mul(slope));
}

function backToBorder(along: Float4, direction: LineDirection): Float4 {
  return direction.along.gt(0).select(Float4.of(-0.5), Float4.of(0.5)).sub(along);
}

/** How far the start moves on the major axis. The coordinates are the start's, in the window. */
export function startShift(
  direction: LineDirection,
  alongCoordinate: Float4,
  acrossCoordinate: Float4,
  drawLevelStarts: Int4,
): Float4 {
  const { xMajor } = direction;
  const along = fromCentre(alongCoordinate);
  const across = fromCentre(acrossCoordinate);
  const forward = direction.along.gt(0);
  const middle = crossing(acrossCoordinate, along, direction.slope);
  const meetsMiddle = middle.gt(0).and(middle.lt(1));
  const headsInside = isAhead(across, direction.across, xMajor.not()).not().or(meetsMiddle);
  const wanted = isInDiamond(along, across).or(headsInside.andNot(isAhead(along, direction.along, xMajor)));
  const isLevel = along.eq(0);
  // The fill rule leaves out a parallelogram's top edge, and with it the first pixel of a line that goes down from
  // the height of that pixel's centre. Mesa 22 overlooks that and loses the pixel.
  const wouldBeLost = wanted.and(isLevel).andNot(xMajor.or(forward));
  const reached = isLevel.select(xMajor.or(drawLevelStarts), along.lt(0)).eq(forward);
  return backToBorder(along, direction).and(wanted.ne(reached).or(wouldBeLost));
}

/** How far the end moves on the major axis. */
export function endShift(direction: LineDirection, alongCoordinate: Float4, acrossCoordinate: Float4): Float4 {
  const { xMajor } = direction;
  const along = fromCentre(alongCoordinate);
  const offset = fromCentre(acrossCoordinate);
  // An end on the border between two pixels belongs to the one that the line comes from.
  const across = offset.eq(-0.5).and(direction.across.gt(0)).select(Float4.of(0.5), offset);

  const pastCentre = isAhead(along, direction.along, xMajor);
  const middle = crossing(acrossCoordinate, along, direction.slope);
  const meetsMiddle = xMajor.select(middle.gt(0), middle.ge(0)).and(middle.lt(1));
  const cameFromInside = isAhead(across, direction.across, xMajor.not()).or(meetsMiddle);
  const wanted = pastCentre.and(cameFromInside).andNot(isInDiamond(along, across));
  const reached = pastCentre.or(along.eq(0));
  return backToBorder(along, direction).and(wanted.ne(reached));
}
