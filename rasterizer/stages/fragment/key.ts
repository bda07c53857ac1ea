// The part of a draw's state that changes its fragment routine, and the order of tests and shader that follows from it.
import type { Program } from '../../compiler/index.ts';
import { GL } from '../../core/formats/enums.ts';
import type { ProbeKey } from '../common/probes.ts';
import type { ColorKey } from '../output/color.ts';
import type { DepthStencilKey } from '../output/depth-stencil.ts';
import { writesOnFailure } from '../output/stencil.ts';
import type { CoverageKey } from '../raster/coverage.ts';
import type { SamplerKey } from '../texture/index.ts';

export interface FragmentKey extends CoverageKey {
  readonly depthStencil: DepthStencilKey | null;
  /** By output location; null where nothing is written. */
  readonly colors: readonly (ColorKey | null)[];
  readonly samplers: readonly (SamplerKey | null)[];
  /** Null unless the draw is traced. */
  readonly probe: ProbeKey | null;
  /** Whether quads are shaded in waves. That takes longer to build, and less time to run. */
  readonly waves?: boolean;
}

export interface FragmentOrder {
  readonly samples: number;
  /** The tests must wait for a shader that can take samples away or that sets the depth. */
  readonly testsLate: boolean;
  /** Even then an early look can spare the shader, if fragments that fail have no effect. */
  readonly testsEarly: boolean;
  readonly shades: boolean;
  readonly shadesEachSample: boolean;
  /** Whether a primitive's quads may wait to be shaded while later primitives are covered and tested. */
  readonly mayWait: boolean;
}

/** Whether a fragment that fails the tests now would fail them after any later write of the same draw. */
function failsForGood({ depth, stencil }: DepthStencilKey): boolean {
  const writesStencil = stencil?.some((face) => writesOnFailure(face) || face.depthPass !== GL.KEEP) === true;
  return !writesStencil && !(depth?.write === true && depth.func === GL.NOTEQUAL);
}

export function fragmentOrder(
  { flags }: Program,
  { multisample, depthStencil, colors, probe }: FragmentKey,
): FragmentOrder {
  const { usesDiscard, writesFragDepth, writesSampleMask, shadesEachSample } = flags;
  const dropsSamples = usesDiscard || (multisample !== null && (multisample.alphaToCoverage || writesSampleMask));
  const testsLate = dropsSamples || writesFragDepth;
  const testsEarly = !writesFragDepth && !(dropsSamples && depthStencil?.stencil?.some(writesOnFailure) === true);
  const looksAhead = testsEarly && testsLate && depthStencil !== null;
  return {
    samples: multisample === null ? 1 : 4,
    testsLate,
    testsEarly,
    shades: testsLate || colors.some((color) => color !== null) || probe?.alwaysShade === true,
    shadesEachSample: shadesEachSample && multisample !== null,
    mayWait: probe === null && (!looksAhead || failsForGood(depthStencil)),
  };
}
