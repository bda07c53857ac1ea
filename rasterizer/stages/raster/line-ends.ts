// The diamond-exit rule at a line's two ends (OpenGL ES 3.0, section 3.5.1): a pixel is drawn if the line leaves
// the diamond |dx| + |dy| < 1/2 around its centre.
//
// Between the ends, a parallelogram gives the same pixels. At an end it draws the pixel if it reaches the pixel's
// centre along the major axis. Where that is not what the diamond asks for, the end moves back along the line to the
// pixel's border. Ties and near misses are decided as llvmpipe decides them, within the one pixel that is allowed.

const { abs, floor, fround } = Math;

/** A line seen along its major axis, the one on which it travels further. */
export interface LineDirection {
  xMajor: boolean;
  /** From the start to the end, in pixels. */
  along: number;
  across: number;
  /** across / along. */
  slope: number;
}

/** Where a coordinate lies in its pixel, from -1/2 to just under 1/2. */
function fromCentre(coordinate: number): number {
  return fround(fround(coordinate - floor(coordinate)) - 0.5);
}

function isInDiamond(along: number, across: number): boolean {
  return fround(abs(along) + abs(across)) < 0.5;
}

/** Whether an offset from the centre points the way the line travels. Zero counts as right in x and as down in y. */
function isAhead(offset: number, travel: number, isX: boolean): boolean {
  return isX ? offset >= 0 === travel >= 0 : offset > 0 === travel > 0;
}

/** For an end outside the diamond: where the line, mirrored at that end, meets the pixel's middle; inside is 0 to 1. */
function crossing(acrossCoordinate: number, along: number, slope: number): number {
  return fround(fround(acrossCoordinate - floor(acrossCoordinate)) + fround(along * slope));
}

function backToBorder(along: number, direction: LineDirection): number {
  return fround((direction.along > 0 ? -0.5 : 0.5) - along);
}

/** How far the start moves on the major axis. The coordinates are the start's, in the window. */
export function startShift(
  direction: LineDirection,
  alongCoordinate: number,
  acrossCoordinate: number,
  drawLevelStarts: boolean,
): number {
  const { xMajor } = direction;
  const along = fromCentre(alongCoordinate);
  const across = fromCentre(acrossCoordinate);
  const forward = direction.along > 0;
  const middle = crossing(acrossCoordinate, along, direction.slope);
  const wanted =
    isInDiamond(along, across) ||
    (!isAhead(along, direction.along, xMajor) &&
      (!isAhead(across, direction.across, !xMajor) || (middle > 0 && middle < 1)));
  // The fill rule leaves out a parallelogram's top edge, and with it the first pixel of a line that goes down from
  // the height of that pixel's centre. Mesa 22 overlooks that and loses the pixel.
  if (wanted && along === 0 && !xMajor && !forward) return backToBorder(along, direction);
  const reached = along === 0 ? (xMajor || drawLevelStarts) === forward : along < 0 === forward;
  return wanted === reached ? 0 : backToBorder(along, direction);
}

/** How far the end moves on the major axis. */
export function endShift(direction: LineDirection, alongCoordinate: number, acrossCoordinate: number): number {
  const { xMajor } = direction;
  const along = fromCentre(alongCoordinate);
  let across = fromCentre(acrossCoordinate);
  // An end on the border between two pixels belongs to the one that the line comes from.
  if (across === -0.5 && direction.across > 0) across = 0.5;

  const pastCentre = isAhead(along, direction.along, xMajor);
  const middle = crossing(acrossCoordinate, along, direction.slope);
  const wanted =
    !isInDiamond(along, across) &&
    pastCentre &&
    (isAhead(across, direction.across, !xMajor) || ((xMajor ? middle > 0 : middle >= 0) && middle < 1));
  const reached = pastCentre || along === 0;
  return wanted === reached ? 0 : backToBorder(along, direction);
}
