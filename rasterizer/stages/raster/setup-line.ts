// Sets up lines: each is a parallelogram, one line width thick along its minor axis (OpenGL ES 3.0, section 3.5.2).
import type { Float4, Int4, Vector } from '../../compiler/wasm/index.ts';
import { SUBPIXELS } from '../../core/layouts/records.ts';
import type { Settings4, Vertex4 } from '../common/geometry-lanes.ts';
import { endShift, type LineDirection, startShift } from './line-ends.ts';
import { flatShape, parallelogram, type Shape } from './shape.ts';
import { snapAway } from './snap.ts';

export function setUpLine([start, end]: readonly Vertex4[], settings: Settings4): Shape {
  const [dx, dy] = [end.x.sub(start.x), end.y.sub(start.y)];
  const xMajor = dx.abs().ge(dy.abs());
  /** From x and y to the major and the minor axis, or back. */
  const turn = <T extends Vector>(a: T, b: T): [T, T] => [xMajor.select(a, b), xMajor.select(b, a)];
  const [along, across] = turn(dx, dy);
  const direction: LineDirection = { xMajor, along, across, slope: across.div(along) };

  const [from, to] = [turn(start.x, start.y), turn(end.x, end.y)];
  const moved = ([major, minor]: Float4[], shift: Float4): [Int4, Int4] => [
    snapAway(major.add(shift), settings),
    snapAway(minor.add(shift.mul(direction.slope)), settings),
  ];
  const first = moved(from, startShift(direction, ...from, settings.mask('drawLevelStarts')));
  const last = moved(to, endShift(direction, ...to));
  // A short line's end may have moved back past its start.
  const forward = along.gt(0);
  const dropped = along.eq(0).or(forward.select(last[0].le(first[0]), last[0].ge(first[0])));

  const half = settings
    .float('lineWidth')
    .mul(SUBPIXELS / 2)
    .toInt();
  const side = forward.select(half, half.neg());
  const corners = parallelogram(turn(...first), turn(...last), [side.neg().andNot(xMajor), side.and(xMajor)]);
  return flatShape(corners, start, end, dropped);
}
