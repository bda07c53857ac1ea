// Anisotropic filtering as the reference does it: Heckbert's elliptical weighted average, within one level.
// A pixel covers an ellipse of the texture, and each texel inside counts by a Gaussian of its distance from the centre.
import { Float4, Int, Int4, loop, type Pointer, Variable, when } from '../../../compiler/wasm/index.ts';
import { FORMATS } from '../../../core/formats/formats.ts';
import { FALLOFF_STEPS, TABLES } from '../../../core/layouts/tables.ts';
import { lookUp } from '../../common/texel-formats.ts';
import type { TextureKey } from '../key.ts';
import { chooseLevels } from '../level-of-detail.ts';
import { loadLevel } from '../record.ts';
import type { SampleRequest } from '../request.ts';
import { axesOf } from '../wrap.ts';
import type { Filtering } from './filter.ts';
import { floatFiltering } from './float-filter.ts';
import { ifElse } from './if-else.ts';

/** A quad whose ellipses need a larger box than this, in texels, is filtered linearly, so that every lookup ends. */
const MAX_BOX_AREA = 1 << 16;
/** Past this many texels from the origin, adding 1 to a float no longer moves it reliably. */
const MAX_DISTANCE = 1 << 22;

/** The points where `a u² + b u v + c v²` is at most the last step of the falloff table, and half of their extent. */
interface Ellipse {
  readonly a: Float4;
  readonly b: Float4;
  readonly c: Float4;
  readonly radii: readonly Float4[];
}

/** From the steps along x and y, in texels. Adding 1 keeps it at least a texel wide. */
function ellipseOf([[ux, vx], [uy, vy]]: readonly (readonly Float4[])[]): Ellipse {
  const a = vx.mul(vx).add(vy.mul(vy)).add(1);
  const b = ux.mul(vx).add(uy.mul(vy)).mul(-2);
  const c = ux.mul(ux).add(uy.mul(uy)).add(1);
  const f = a.mul(c).sub(b.mul(b).mul(0.25));
  const d = f.mul(4);
  const radii = [c, a].map((other) => Float4.of(2).div(d).mul(d.mul(other).mul(f).sqrt()));
  const scale = Float4.of(FALLOFF_STEPS - 1).div(f);
  return { a: a.mul(scale), b: b.mul(scale), c: c.mul(scale), radii };
}

function largestInQuad(value: Float4): Float4 {
  const inRow = value.max(value.shuffle([1, 0, 3, 2]));
  return inRow.max(inRow.shuffle([1, 0]));
}

/**
 * Counts in every lane from `first` until the last lane has passed its `last`. The body gets the lanes that have not, and
 * may give those that have any use for more.
 */
function countLanes(first: Float4, last: Float4, body: (value: Float4, within: Int4) => Int4 | void): void {
  const counter = new Variable(first);
  loop((repeat) => {
    const wanting = body(counter.value, counter.value.le(last)) ?? Int4.of(-1);
    counter.value = counter.value.add(1);
    repeat(counter.value.le(last).and(wanting).signBits());
  });
}

export function sampleAnisotropically(key: TextureKey, record: Pointer, request: SampleRequest): readonly Float4[] {
  const { probe } = request;
  /** Its probe multiplies the weights by `factor`. */
  const filtering = (factor: () => Float4): Filtering<Float4> =>
    floatFiltering(key, {
      ...request,
      probe: probe && { ...probe, texel: (level, texel, weight) => probe.texel(level, texel, weight.mul(factor())) },
    });
  const index = key.mipFilter === 'none' ? Int4.of(0) : chooseLevels(key, record, request).level;
  const level = loadLevel(key, record, request.perQuad ? index.lane(0) : index);
  const axes = axesOf(key, level, request);
  const coordinates = request.coordinates.slice(0, 2);

  // The base level's sides times 2^-level, which unlike the level's own sides are not rounded down.
  const shrink = Int4.of(127).sub(index).shl(23).asFloat4();
  const sides = loadLevel(key, record, Int.of(0)).size.map((side) => side.toFloat().mul(shrink));
  const gradients =
    request.gradients ??
    [1, 2].map((lane) =>
      coordinates.map((one) => one.shuffle([lane, lane, lane, lane]).sub(one.shuffle([0, 0, 0, 0]))),
    );
  const { a, b, c, radii } = ellipseOf(gradients.map((steps) => steps.map((step, axis) => step.mul(sides[axis]))));
  const centre = coordinates.map((coordinate, axis) => coordinate.mul(sides[axis]).sub(0.5));
  const distance = centre[0].abs().add(centre[1].abs());
  // The lanes walk their boxes together, so the widest and the tallest decide how long that takes.
  const [wide, tall] = radii.map((own) => largestInQuad(own.min(MAX_BOX_AREA)));
  const bounded = wide
    .mul(tall)
    .le(MAX_BOX_AREA / 4)
    .and(distance.lt(MAX_DISTANCE));
  const [left, bottom] = centre.map((middle, axis) => middle.sub(radii[axis]).floor().and(bounded));
  const [right, top] = centre.map((middle, axis) => bounded.select(middle.add(radii[axis]).ceil(), Float4.of(-1)));

  const channels = Math.max(FORMATS[key.format].channels.length, 1);
  const sums = Array.from({ length: channels }, () => new Variable(Float4.of(0)));
  const total = new Variable(Float4.of(0));
  const u = left.sub(centre[0]);
  countLanes(bottom, top, (y, inRows) => {
    // The quadratic is stepped along the row by its differences.
    const v = y.sub(centre[1]);
    const radius = new Variable(c.mul(v).add(b.mul(u)).mul(v).add(u.mul(u).mul(a)));
    const slope = new Variable(v.mul(b).add(u.add(u).add(1).mul(a)));
    // A lane whose rows have run out has no columns.
    countLanes(left, inRows.select(right, Float4.of(-Infinity)), (x, inColumns) => {
      const inside = radius.value.lt(FALLOFF_STEPS).and(inColumns);
      when(inside.signBits(), () => {
        const step = radius.value
          .clamp(0, FALLOFF_STEPS - 1)
          .floor()
          .wholeToInt();
        const weight = lookUp(TABLES.falloff, step).and(inside);
        const atTexel = axes.map((axis, i) =>
          i < 2 ? { ...axis, coordinate: [x, y][i].div(axis.size.toFloat()) } : axis,
        );
        filtering(() => weight)
          .nearest(level, atTexel)
          .forEach((channel, i) => {
            sums[i].value = sums[i].value.add(channel.mul(weight).and(inside));
          });
        total.value = total.value.add(weight);
      });
      radius.value = radius.value.add(slope.value);
      slope.value = slope.value.add(a.add(a));
      // Once the quadratic is too large and rising, the row has left the ellipse for good.
      return radius.value.ge(FALLOFF_STEPS).and(slope.value.ge(0)).and(a.ge(0)).not();
    });
  });

  const average = sums.map((sum) => sum.value.div(total.value));
  const empty = total.value.eq(0);
  const patched = (): Float4[] =>
    filtering(() => Float4.of(1).and(empty))
      .linear(level, axes)
      .map((linear, i) => empty.select(linear, average[i]));
  return ifElse(empty.signBits(), patched, average);
}
