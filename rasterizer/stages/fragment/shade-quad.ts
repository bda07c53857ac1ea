// The second pass, for one listed quad: interpolate -> shade -> late tests -> blend -> write.
// A shader that tells samples apart goes through it once for each sample of the quad.
import {
  type BuiltInInput,
  emitFragmentShader,
  type FragmentOutputs,
  type ShaderEnvironment,
} from '../../compiler/index.ts';
import {
  countUp,
  type Float4,
  inOrder,
  Int,
  Int4,
  type Pointer,
  type Vector,
  when,
} from '../../compiler/wasm/index.ts';
import { FORMATS } from '../../core/formats/formats.ts';
import { CENTRE, sampleOffsets } from '../../core/formats/samples.ts';
import { DRAW, SURFACE } from '../common/draw-record.ts';
import { shaderBlockOf } from '../common/probes.ts';
import { laneXs, laneYs, loadQuad, QUAD_ENTRY, quadRows, type SampledQuad, withMasks } from '../common/quad.ts';
import { commitValues, keepValues, logSteps, type ProbedSampler, SHADER_PROBE } from '../common/shader-probes.ts';
import { depthRange, shaderResources } from '../common/shader-resources.ts';
import { writeColor } from '../output/color.ts';
import { applyAlphaToCoverage, applySampleMask, offsetsOfSample, sampleBits } from '../output/multisample.ts';
import { FragmentInputs } from './interpolate.ts';
import type { PlaneRecord } from './plane-record.ts';
import { type FragmentContext, SampleTests } from './sample-tests.ts';

/** One run of the shader. */
interface Run {
  /** The sample that is shaded; 0 if one run serves them all. */
  readonly sample: Int4;
  readonly covered: Int4;
  /** gl_SampleMaskIn[0], which the stencil and depth tests have no part in. */
  readonly coverage: Int4;
  readonly z: Float4;
}

/** The quad with holes in place of its other samples' masks. Loops over the masks build no code for a hole. */
function onlySample(quad: SampledQuad, sample: number): SampledQuad {
  const masks: Int4[] = [];
  masks[sample] = quad.masks[sample];
  return withMasks(quad, masks);
}

class QuadShading {
  private readonly inputs: FragmentInputs;
  private readonly tests: SampleTests;
  private readonly quad: SampledQuad;

  constructor(
    private readonly context: FragmentContext,
    planeRecord: PlaneRecord,
    private readonly entry: Pointer,
  ) {
    const { samples } = context.order;
    const planes = planeRecord.load(entry.at(QUAD_ENTRY.planes).follow());
    this.quad = loadQuad(entry, samples);
    this.inputs = new FragmentInputs(
      { kind: context.key.kind, samples, primitive: planes.primitive },
      planes,
      this.quad,
    );
    this.tests = new SampleTests(context, planes.primitive);
  }

  build(): void {
    const { quad, inputs } = this;
    const { samples, shadesEachSample } = this.context.order;
    const coverage = sampleBits(loadQuad(this.entry, samples, 'untested').masks);
    if (shadesEachSample) return this.shadeEachSample(coverage);
    const outputs = this.shade({ sample: Int4.of(0), covered: quad.mask, coverage, z: inputs.depth(CENTRE) });
    // Quads of different primitives may lie on each other.
    inOrder(() => this.finish(quad, outputs, 0));
  }

  /** A loop, so that the routine holds one copy of the shader. */
  private shadeEachSample(coverage: Int4): void {
    const { quad } = this;
    countUp(0, quad.masks.length, 1, (index) => {
      const sample = index.splat();
      const pick = <T extends Vector>(values: readonly T[]): T =>
        values.reduce((earlier, value, i) => sample.eq(i).select(value, earlier));
      const covered = pick(quad.masks);
      when(covered.any(), () => {
        const own = coverage.and(Int.of(1).shl(index).splat());
        const outputs = this.shade({ sample, covered, coverage: own, z: pick(this.sampleDepths()) });
        quad.masks.forEach((_, i) => when(index.eq(i), () => this.finish(onlySample(quad, i), outputs, i)));
      });
    });
  }

  private sampleDepths(): Float4[] {
    return sampleOffsets(this.context.order.samples).map((offset) => this.inputs.depth(offset));
  }

  private shade({ sample, covered, coverage, z }: Run): FragmentOutputs {
    const { context, inputs, quad } = this;
    const { samples, shadesEachSample } = context.order;
    const position = offsetsOfSample(sample, shadesEachSample ? samples : 1).map((at) => at.add(0.5));
    const [x, y] = [laneXs(quad.x), laneYs(quad.y)].map((pixel, axis) => pixel.toFloat().add(position[axis]));
    const builtIns: Partial<Record<BuiltInInput, Vector[]>> = {
      gl_FragCoord: [x, y, z, inputs.inverseW()],
      gl_SampleID: [sample],
      gl_SamplePosition: position,
      gl_SampleMaskIn: [coverage],
      gl_NumSamples: [Int4.of(samples)],
      gl_FrontFacing: [this.tests.frontFacing],
      gl_PointCoord: [inputs.pointCoord(0), inputs.pointCoord(1)],
      gl_ViewID_OVR: [context.draw.at(DRAW.viewId).loadSplat()],
      gl_DepthRange: depthRange(context.draw),
    };
    const resources = shaderResources(context, context.key.samplers);
    return emitFragmentShader(context.drawLayout.program, {
      environment: {
        ...resources,
        probe: this.shaderProbe(sample, covered, resources.sampler),
        countWork: context.countWork,
        input: (index, place) => (place === undefined ? inputs.varying(index, sample) : inputs.varyingAt(index, place)),
        builtIn: (name, component) => builtIns[name]![component],
      },
      covered,
    });
  }

  private shaderProbe(sample: Int4, covered: Int4, sampler: ProbedSampler): ShaderEnvironment['probe'] {
    const { probe } = this.context.key;
    if (!probe?.shader) return undefined;
    const block = shaderBlockOf(probe);
    if (probe.shader !== 'steps') return keepValues(block, probe.shader);
    const isWatchedSample = sample.eq(block.at(SHADER_PROBE.watched).loadSplat());
    return logSteps(
      block,
      this.tests.probe!.watchedLane({ ...this.quad, mask: covered }).and(isWatchedSample),
      sampler,
    );
  }

  private finish(shaded: SampledQuad, outputs: FragmentOutputs, shadedSample: number): void {
    const { context, inputs, tests } = this;
    const { draw, key, order } = context;
    if (tests.probe !== null) {
      const { sampling, flat } = context.drawLayout.program.varyings;
      const varyings = Array.from({ length: sampling.length + flat }, (_, i) =>
        inputs.varying(i, Int4.of(shadedSample)),
      );
      tests.probe.shaded(shaded, inputs.depth(CENTRE), varyings, outputs, shadedSample);
    }
    // While the quad waited, others may have hidden some of it. The count is that of the look which it would get now.
    const looksAgain = order.testsEarly && order.testsLate && order.mayWait;
    tests.count('fragmentsShaded', (looksAgain ? tests.test(shaded, this.sampleDepths(), false) : shaded).mask);
    const quad = order.testsLate ? this.testLate(shaded, outputs) : shaded;
    if (key.probe?.shader === 'variable') commitValues(shaderBlockOf(key.probe), quad, false);
    // What a fragment is blended with still shows.
    if (key.probe?.shader === 'non-finite')
      commitValues(
        shaderBlockOf(key.probe),
        quad,
        key.colors.every((color) => color?.blend !== null),
      );
    key.colors.forEach((key, location) => {
      const color = outputs.colors[location];
      if (key === null || color === undefined) return;
      quad.masks.forEach((mask, sample) => {
        const rows = quadRows(draw.at(DRAW.colors + location * SURFACE.size), FORMATS[key.format].bytes, quad, sample);
        writeColor(key, draw.at(DRAW.blend), ...rows, color, mask, outputs.secondary);
      });
    });
  }

  private testLate(quad: SampledQuad, { colors, depth, sampleMask, discarded }: FragmentOutputs): SampledQuad {
    const { tests } = this;
    const { multisample } = this.context.key;
    tests.mark(
      'discarded',
      withMasks(
        quad,
        quad.masks.map((mask) => mask.and(discarded)),
      ),
    );
    let masks = quad.masks.map((mask) => mask.andNot(discarded));
    const alpha = colors[0]?.[3].asFloat4();
    if (multisample?.alphaToCoverage && alpha !== undefined) masks = applyAlphaToCoverage(masks, alpha);
    if (multisample !== null && sampleMask !== undefined) masks = applySampleMask(masks, sampleMask);
    const passed = tests.test(
      withMasks(quad, masks),
      depth === undefined ? this.sampleDepths() : masks.map(() => depth),
      true,
    );
    tests.pass(passed);
    return passed;
  }
}

/** `entry` points at constant memory. */
export function shadeQuad(context: FragmentContext, planeRecord: PlaneRecord, entry: Pointer): void {
  new QuadShading(context, planeRecord, entry).build();
}
