// A measured and shaded fragment, as the per-sample operations get it.
import { DEPTH, FACING } from '../instrumentation/shaders.ts';
import type { Fragments } from '../measure/fragments.ts';
import type { Shaded } from '../measure/shading.ts';
import { OWN_SAMPLES } from '../samples/candidates.ts';
import type { DrawStep } from '../script/steps.ts';
import { clamp, hull, SAMPLES, widened, type Interval } from '../tolerances.ts';
import type { Fragment } from './framebuffer.ts';

/**
 * Whether a sample is kept by a coverage that stands for a fraction (section 4.1.3). The fraction may be rounded either
 * way, and the samples are numbered in the order in which a growing coverage takes them.
 */
function keeps([low, high]: Interval, sample: number): boolean[] {
  return [low * SAMPLES >= sample + 1, high * SAMPLES > sample];
}

/** How the fragments of a draw become ones at a sample. `error` is that of the shader's results. */
export function fragmentsOf(
  { program, state, target, mode }: DrawStep,
  { values }: Fragments,
  { outputs, depths, discarded }: Shaded,
  { error, isOwn }: { error: number; isOwn: boolean },
): (at: number, sample: number) => Fragment | undefined {
  const isMultisampled = target.samples > 1;
  const slopes = [0, 1].map(
    (axis) => values[program.readings.findIndex((one) => one.input.kind === 'depth' && one.axis === axis)],
  );
  // Polygon offset was measured with 24 bits of depth, and its unit is larger with fewer.
  const isOffset = mode.startsWith('TRIANGLE') && state.enabled.has('POLYGON_OFFSET_FILL');
  const bits = target.depthStencil?.image.format.bits[0] ?? 24;
  const units = isOffset && bits < 24 ? state.polygonOffset[1] : 0;
  const offset = hull(0, (2 * units + Math.sign(units)) / (2 ** bits - 1));

  const depthOf = (at: number, sample: number): Interval => {
    const depth = values[DEPTH][at] || 0;
    const centre: Interval = [depth + offset[0], depth + offset[1]];
    if (!isMultisampled) return centre;
    const [dx, dy] = slopes.map((slope) => slope[at]);
    const reach = Math.abs(dx) + Math.abs(dy);
    // A depth that was clamped says nothing of the slope.
    if (!(depth - reach > 0 && depth + reach < 1)) return reach === 0 && depth > 0 && depth < 1 ? centre : [0, 1];
    if (!isOwn) return widened(centre, reach);
    const shift = dx * OWN_SAMPLES[sample][0] + dy * OWN_SAMPLES[sample][1];
    return widened([centre[0] + shift, centre[1] + shift], reach === 0 ? 0 : 2 ** -20);
  };

  return (at, sample) => {
    if (discarded?.[at] === 1) return undefined;
    const output = (values: Shaded['depths']): Interval => {
      // A NaN is stored as 0. The specification leaves that open, but a wrong NaN must not excuse any colour.
      const value = (values?.[at] ?? 0) || 0;
      const isInexact = values instanceof Float32Array && Number.isFinite(value);
      return widened(hull(value), isInexact ? error * Math.max(1, Math.abs(value)) : 0);
    };
    const color = Array.from({ length: 4 * Math.max(1, target.colors.length) }, (_, slot) => output(outputs[slot]));
    const [value, inverts] = state.sampleCoverage;
    const masks: boolean[][] = [];
    if (isMultisampled && state.enabled.has('SAMPLE_COVERAGE')) {
      masks.push(keeps(hull(value), sample).map((isKept) => isKept !== inverts));
    }
    if (isMultisampled && state.enabled.has('SAMPLE_ALPHA_TO_COVERAGE')) {
      masks.push(keeps(color[3].map((alpha) => clamp(alpha, [0, 1])) as Interval, sample));
    }
    if (masks.some((choices) => !choices.includes(true))) return undefined;
    return {
      color,
      depth: depths === undefined ? depthOf(at, sample) : output(depths),
      isFront: values[FACING][at] === 1,
      mayBeDiscarded: masks.flat().includes(false),
    };
  };
}
