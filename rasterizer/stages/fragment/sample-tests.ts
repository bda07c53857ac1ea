// The stencil and depth tests of one primitive's samples, with the counts and the probes that follow them.
import type { Float4, Int, Int4, Pointer, Variable } from '../../compiler/wasm/index.ts';
import { PRIMITIVE } from '../../core/layouts/records.ts';
import { FragmentProbe, type Mark } from '../common/probes.ts';
import { type SampledQuad, withMasks } from '../common/quad.ts';
import type { RoutineContext } from '../common/shader-resources.ts';
import { testDepthStencil } from '../output/depth-stencil.ts';
import type { FragmentKey, FragmentOrder } from './key.ts';

export const COUNTS = ['fragmentsShaded', 'samplesPassed', 'work'] as const;

/** What both passes of a fragment routine are built from. */
export interface FragmentContext extends RoutineContext {
  readonly key: FragmentKey;
  readonly order: FragmentOrder;
  /** Builds the code that adds so many instructions to `THREAD.work`, if the routine counts that. */
  readonly countWork?: (cost: number) => void;
  readonly counts: Readonly<Record<(typeof COUNTS)[number], Variable<Int>>>;
}

export class SampleTests {
  readonly frontFacing: Int4;
  readonly probe: FragmentProbe | null;

  constructor(
    private readonly context: FragmentContext,
    primitive: Pointer,
  ) {
    const { probe } = context.key;
    this.frontFacing = primitive.at(PRIMITIVE.frontFacing).loadSplat();
    this.probe = probe === null ? null : new FragmentProbe(probe, primitive);
  }

  /** Gives the samples that pass. Without `update` it only looks. */
  test(quad: SampledQuad, depths: readonly Float4[], update: boolean): SampledQuad {
    const { frontFacing, probe, context } = this;
    const { depthStencil } = context.key;
    if (depthStencil === null) return quad;
    const masks = quad.masks.map((mask, sample) => {
      const fragments = { quad: { ...quad, mask }, sample, z: depths[sample], frontFacing, probe };
      return testDepthStencil(depthStencil, context.draw, fragments, update);
    });
    return withMasks(quad, masks);
  }

  pass(quad: SampledQuad): void {
    quad.masks.forEach((mask) => this.count('samplesPassed', mask));
    this.mark('passed', quad);
  }

  mark(mark: Mark, quad: SampledQuad): void {
    quad.masks.forEach((mask, sample) => this.probe?.mark(mark, { ...quad, mask }, sample));
  }

  count(name: (typeof COUNTS)[number], mask: Int4): void {
    const count = this.context.counts[name];
    count.value = count.value.add(mask.signBits().countOnes());
  }
}
