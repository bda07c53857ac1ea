// The first pass over a primitive: finds its quads in a tile, runs the early tests, and lists the quads that are left.
import { type Float4, type Int, Pointer, type Variable, when } from '../../compiler/wasm/index.ts';
import { sampleOffsets } from '../../core/formats/samples.ts';
import { DRAW } from '../common/draw-record.ts';
import { QUAD_ENTRY, storeQuad, withMasks } from '../common/quad.ts';
import { applySampleMask } from '../output/multisample.ts';
import { canRejectCoarsely, isOccluded } from '../raster/coarse-depth.ts';
import { forEachQuad, type TileBounds } from '../raster/coverage.ts';
import { depthAtCorners, interpolateDepth } from './interpolate.ts';
import { planeInLane, type PrimitiveSetup, windowPlanes, Z } from './planes.ts';
import { type FragmentContext, SampleTests } from './sample-tests.ts';

/** `end` is the end of the list, and `planes` the address at which the primitive's planes will be. */
export function listQuads(
  context: FragmentContext,
  setup: PrimitiveSetup,
  bounds: TileBounds,
  end: Variable<Int>,
  planes: Int,
): void {
  const { key, order, draw } = context;
  const { kind, depthStencil, probe } = key;
  const tests = new SampleTests(context, setup.primitive);
  const depthPlane = planeInLane(windowPlanes(setup), Z);
  const offsets = sampleOffsets(setup.samples);

  const list = (): void =>
    forEachQuad(key, setup.primitive, bounds, (covered) => {
      tests.mark('covered', covered);
      let quad = covered;
      if (key.multisample !== null)
        quad = withMasks(quad, applySampleMask(quad.masks, draw.at(DRAW.sampleCoverage).loadSplat()));
      const untested = context.drawLayout.program.flags.readsSampleMask ? quad : undefined;
      const depths = offsets.map((offset) => interpolateDepth(setup, depthPlane, quad, offset));
      if (order.testsEarly) quad = tests.test(quad, depths, !order.testsLate);
      if (!order.testsLate) tests.pass(quad);
      if (!order.shades) return;
      // The quad is always stored and only sometimes kept, which needs no branch.
      storeQuad(Pointer.to(end.value), quad, untested);
      Pointer.to(end.value).at(QUAD_ENTRY.planes).store(planes);
      end.value = end.value.add(quad.mask.signBits().ne(0).mul(QUAD_ENTRY.size));
    });

  // Probes must see every sample fail.
  if (kind !== 'triangle' || !order.testsEarly || probe !== null || !canRejectCoarsely(depthStencil)) return list();
  const corners = (): Float4[] => offsets.map((offset) => depthAtCorners(setup, depthPlane, bounds, offset));
  when(isOccluded(depthStencil, draw, bounds, corners).isZero(), list);
}
