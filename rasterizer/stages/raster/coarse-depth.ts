// Coarse depth rejection: skips a large primitive in a tile where it lies behind everything. Comparing its nearest
// depth with the stored ones takes one load for four samples, a small part of what testing them would take.
import { block, countUp, type Float4, Int, Int4, type Pointer, Variable, when } from '../../compiler/wasm/index.ts';
import { GL } from '../../core/formats/enums.ts';
import { FORMATS } from '../../core/formats/formats.ts';
import { compare } from '../common/compare.ts';
import { DRAW } from '../common/draw-record.ts';
import { rowOf } from '../common/quad.ts';
import { clampToDepthRange, quantizeDepth } from '../output/depth.ts';
import type { DepthStencilKey } from '../output/depth-stencil.ts';
import { writesOnFailure } from '../output/stencil.ts';
import type { TileBounds } from './coverage.ts';

/** In pixels. Smaller bounds are seldom worth the test. */
const MIN_AREA = 1024;

export function canRejectCoarsely(key: DepthStencilKey | null): key is DepthStencilKey {
  if (key === null || FORMATS[key.format].bytes !== 4 || key.stencil?.some(writesOnFailure)) return false;
  return key.depth?.func === GL.LESS || key.depth?.func === GL.LEQUAL;
}

/**
 * `corners` has, for each sample, the primitive's depth at the four corners of its bounds. Each step of interpolation
 * and rounding keeps order, so no fragment between them is nearer than the nearest of them.
 */
export function isOccluded(key: DepthStencilKey, draw: Pointer, bounds: TileBounds, corners: () => Float4[]): Int {
  const { left, bottom, right, top } = bounds;
  const { bits } = FORMATS[key.format].depth!;
  const hidden = new Variable(Int.of(0));
  when(right.sub(left).mul(top.sub(bottom)).ge(MIN_AREA), () => {
    const depths = corners().map((z) => (key.depth!.clamp ? clampToDepthRange(z, draw) : z));
    const nearest = minOfLanes(depths.map((z) => quantizeDepth(z, bits)).reduce((a, b) => a.min(b)));
    const mayPass = new Variable(Int4.of(0));
    block((leave) =>
      countUp(bottom, top, 1, (y) => {
        countUp(left.and(~3).shl(2), right.shl(2), 16, (offset) => {
          depths.forEach((_, sample) => {
            const stored = rowOf(draw.at(DRAW.depthStencil), y, sample).at(offset).loadVector();
            mayPass.value = mayPass.value.or(compare(key.depth!.func, nearest, stored.and(-1 >>> (32 - bits))));
          });
        });
        leave(mayPass.value.any());
      }),
    );
    hidden.value = mayPass.value.any().isZero();
  });
  return hidden.value;
}

function minOfLanes(values: Int4): Int4 {
  const pairs = values.min(values.shuffle([2, 3, 0, 1]));
  return pairs.min(pairs.shuffle([1, 0, 3, 2]));
}
