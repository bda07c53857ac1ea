// The fragment routine: draws one draw's primitives into one tile. Each primitive takes two passes:
//
//   1. cover -> early stencil and depth tests -> a list of the quads that are left
//   2. for each listed quad: interpolate -> shade -> late tests -> blend -> write
//
// So a primitive that is hidden, or that slips between the samples, never has its varyings set up.
// A shader that tells samples apart goes through the second pass once for each sample of the quad.
import { bestQuadCount, emitFragmentShader, type FragmentOutputs, type Invocations } from '../../compiler/index.ts';
import {
  block,
  countUp,
  encodeRoutine,
  type Float4,
  Int,
  Int4,
  loop,
  Pointer,
  Variable,
  type Vector,
  when,
} from '../../compiler/wasm/index.ts';
import { FORMATS } from '../../core/formats/formats.ts';
import { CENTRE, sampleOffsets } from '../../core/formats/samples.ts';
import { PRIMITIVE, THREAD, TILE_SIZE } from '../../core/layouts/records.ts';
import { DRAW, type DrawLayout, SURFACE } from '../common/draw-record.ts';
import { FragmentProbe, type Mark, type ProbeKey } from '../common/probes.ts';
import {
  laneXs,
  laneYs,
  loadQuad,
  type Quad,
  QUAD_ENTRY,
  quadRows,
  sampledQuad,
  type SampledQuad,
  storeQuad,
} from '../common/quad.ts';
import {
  type EncodedRoutine,
  depthRange,
  type RoutineContext,
  shaderResources,
  ThreadMemory,
} from '../common/shader-resources.ts';
import { type ColorKey, writeColor } from '../output/color.ts';
import { type DepthStencilKey, testDepthStencil } from '../output/depth-stencil.ts';
import { applyAlphaToCoverage, applySampleMask, offsetsOfSample, sampleBits } from '../output/multisample.ts';
import { writesOnFailure } from '../output/stencil.ts';
import { canRejectCoarsely, isOccluded } from '../raster/coarse-depth.ts';
import { forEachQuad, type CoverageKey, type TileBounds, boundsInTile } from '../raster/coverage.ts';
import type { SamplerKey } from '../texture/index.ts';
import {
  depthAtCorners,
  type FragmentInputs,
  interpolateDepth,
  interpolateVaryings,
  pointCoord,
} from './interpolate.ts';
import type { PrimitiveSetup } from './planes.ts';

const QUADS_IN_TILE = (TILE_SIZE * TILE_SIZE) / 4;

const withMasks = ({ x, y }: Quad, masks: readonly Int4[]): SampledQuad => sampledQuad(x, y, masks);

export interface FragmentKey extends CoverageKey {
  readonly depthStencil: DepthStencilKey | null;
  /** By output location; null where nothing is written. */
  readonly colors: readonly (ColorKey | null)[];
  readonly samplers: readonly (SamplerKey | null)[];
  /** Null unless the draw is traced. */
  readonly probe: ProbeKey | null;
}

/** A quad that is ready for the shader. */
interface Fragments {
  readonly quad: SampledQuad;
  readonly inputs: FragmentInputs;
  /** The sample that is shaded; 0 if one run of the shader serves them all. */
  readonly sample: Int4;
  /** gl_SampleMaskIn[0], which the stencil and depth tests have no part in. */
  readonly coverage: Int4;
  /** At the pixel's centre. */
  readonly z: Float4;
}

/** The quad with holes in place of its other samples' masks. Loops over the masks build no code for a hole. */
function onlySample(quad: SampledQuad, sample: number): SampledQuad {
  const masks: Int4[] = [];
  masks[sample] = quad.masks[sample];
  return withMasks(quad, masks);
}

/** Builds the code for one primitive. */
class PrimitiveStages {
  private readonly setup: PrimitiveSetup;
  private readonly frontFacing: Int4;
  /** The tests must wait for a shader that can take samples away or that sets the depth. */
  private readonly testsLate: boolean;
  /** Even then an early look can spare the shader, if fragments that fail have no effect. */
  private readonly testsEarly: boolean;
  private readonly shadesEachSample: boolean;
  private readonly probe: FragmentProbe | null;

  constructor(
    private readonly context: RoutineContext,
    private readonly key: FragmentKey,
    primitive: Pointer,
    private readonly counts: Record<'fragmentsShaded' | 'samplesPassed', Variable<Int>>,
  ) {
    const { usesDiscard, writesFragDepth, writesSampleMask, shadesEachSample } = context.drawLayout.program.flags;
    const setup = (this.setup = { kind: key.kind, samples: key.multisample === null ? 1 : 4, primitive });
    const dropsSamples =
      usesDiscard || (key.multisample !== null && (key.multisample.alphaToCoverage || writesSampleMask));
    this.frontFacing = primitive.at(PRIMITIVE.frontFacing).loadSplat();
    this.shadesEachSample = shadesEachSample && setup.samples > 1;
    this.testsLate = dropsSamples || writesFragDepth;
    this.testsEarly = !writesFragDepth && !(dropsSamples && key.depthStencil?.stencil?.some(writesOnFailure) === true);
    this.probe = key.probe === null ? null : new FragmentProbe(key.probe, primitive);
  }

  draw(bounds: TileBounds): void {
    const { setup } = this;
    const { kind, depthStencil, probe } = this.key;
    // Probes must see every sample fail.
    if (kind !== 'triangle' || !this.testsEarly || probe !== null || !canRejectCoarsely(depthStencil))
      return this.rasterize(bounds);
    const corners = (): Float4[] => sampleOffsets(setup.samples).map((offset) => depthAtCorners(setup, bounds, offset));
    when(isOccluded(depthStencil, this.context.draw, bounds, corners).isZero(), () => this.rasterize(bounds));
  }

  private rasterize(bounds: TileBounds): void {
    const { memory, thread, draw } = this.context;
    const { program } = this.context.drawLayout;
    const { key, setup } = this;
    const list = memory.allocate(thread, QUAD_ENTRY.size * (QUADS_IN_TILE + 1)).address;
    const end = new Variable(list);
    forEachQuad(key, setup.primitive, bounds, (covered) => {
      this.mark('covered', covered);
      let quad = covered;
      if (key.multisample !== null)
        quad = withMasks(quad, applySampleMask(quad.masks, draw.at(DRAW.sampleCoverage).loadSplat()));
      const untested = program.flags.readsSampleMask ? quad : undefined;
      if (this.testsEarly) quad = this.test(quad, this.sampleDepths(quad), !this.testsLate);
      if (!this.testsLate) this.pass(quad);
      // The quad is always stored and only sometimes kept, which needs no branch.
      storeQuad(Pointer.to(end.value), quad, untested);
      end.value = end.value.add(quad.mask.signBits().ne(0).mul(QUAD_ENTRY.size));
    });

    if (!this.testsLate && key.colors.every((color) => color === null) && !key.probe?.alwaysShade) return;
    when(end.value.ne(list), () => {
      // If quads go two at a time, an odd one out is joined by an empty one.
      const quadsPerCall = this.shadesEachSample ? 1 : bestQuadCount(program);
      if (quadsPerCall > 1) storeQuad(Pointer.to(end.value), withMasks(loadQuad(Pointer.to(list), 1), [Int4.of(0)]));
      countUp(list, end.value, quadsPerCall * QUAD_ENTRY.size, (entry) => {
        const fragments = Array.from({ length: quadsPerCall }, (_, i): Fragments => {
          const listed = Pointer.to(entry).at(i * QUAD_ENTRY.size);
          const quad = loadQuad(listed, setup.samples);
          const [inputs, sample] = [interpolateVaryings(program, setup, quad), Int4.of(0)];
          const coverage = sampleBits(loadQuad(listed, setup.samples, 'untested').masks);
          const z = interpolateDepth(setup, quad, CENTRE);
          return { quad, inputs, sample, coverage, z };
        });
        if (this.shadesEachSample) this.shadeEachSample(fragments[0]);
        else this.shade(fragments);
      });
    });
  }

  private sampleDepths(quad: Quad): Float4[] {
    return sampleOffsets(this.setup.samples).map((offset) => interpolateDepth(this.setup, quad, offset));
  }

  private shade(fragments: readonly Fragments[]): void {
    const invocations = fragments.map((four) => this.invocations(four, four.quad.mask, four.z));
    const outputs = emitFragmentShader(this.context.drawLayout.program, invocations);
    fragments.forEach((four, i) => this.finish(four, outputs[i]));
  }

  /** A loop, so that the routine holds one copy of the shader. */
  private shadeEachSample(pixels: Fragments): void {
    const { quad, inputs, coverage } = pixels;
    const depths = this.sampleDepths(quad);
    countUp(0, this.setup.samples, 1, (index) => {
      const sample = index.splat();
      const pick = <T extends Vector>(values: readonly T[]): T =>
        values.reduce((earlier, value, i) => sample.eq(i).select(value, earlier));
      const covered = pick(quad.masks);
      when(covered.any(), () => {
        const own = coverage.and(Int.of(1).shl(index).splat());
        const samples = { ...pixels, sample, coverage: own };
        const invocations = this.invocations(samples, covered, pick(depths));
        const [outputs] = emitFragmentShader(this.context.drawLayout.program, [invocations]);
        quad.masks.forEach((_, i) =>
          when(index.eq(i), () => this.finish({ ...samples, quad: onlySample(quad, i) }, outputs, i)),
        );
      });
    });
  }

  private finish({ quad: shaded, inputs, sample, z }: Fragments, outputs: FragmentOutputs, shadedSample = 0): void {
    const { draw } = this.context;
    const { smooth, noperspective, flat } = this.context.drawLayout.program.varyings;
    const varyings = (): Vector[] =>
      Array.from({ length: smooth + noperspective + flat }, (_, i) => inputs.varying(i, sample));
    this.probe?.shaded(shaded, z, varyings(), outputs, shadedSample);
    this.count('fragmentsShaded', shaded.mask);
    const quad = this.testsLate ? this.testLate(shaded, outputs) : shaded;
    this.key.colors.forEach((key, location) => {
      const color = outputs.colors[location];
      if (key === null || color === undefined) return;
      quad.masks.forEach((mask, sample) => {
        const rows = quadRows(draw.at(DRAW.colors + location * SURFACE.size), FORMATS[key.format].bytes, quad, sample);
        writeColor(key, draw.at(DRAW.blend), ...rows, color, mask, outputs.secondary);
      });
    });
  }

  private invocations({ quad, inputs, sample, coverage }: Fragments, covered: Int4, z: Float4): Invocations {
    const { context, key } = this;
    const position = offsetsOfSample(sample, this.shadesEachSample ? this.setup.samples : 1).map((at) => at.add(0.5));
    const [x, y] = [laneXs(quad.x), laneYs(quad.y)].map((pixel, axis) => pixel.toFloat().add(position[axis]));
    const builtIns: Record<string, Vector[]> = {
      gl_FragCoord: [x, y, z, inputs.inverseW],
      gl_SampleID: [sample],
      gl_SamplePosition: position,
      gl_SampleMaskIn: [coverage],
      gl_NumSamples: [Int4.of(this.setup.samples)],
      gl_FrontFacing: [this.frontFacing],
      gl_PointCoord: pointCoord(this.setup, quad),
      gl_ViewID_OVR: [context.draw.at(DRAW.viewId).loadSplat()],
      gl_DepthRange: depthRange(context.draw),
    };
    const environment: Invocations['environment'] = {
      ...shaderResources(context, key.samplers),
      input: (index, place) => (place === undefined ? inputs.varying(index, sample) : inputs.varyingAt(index, place)),
      builtIn: (name, component) => builtIns[name][component],
    };
    return { environment, covered };
  }

  private testLate(quad: SampledQuad, { colors, depth, sampleMask, discarded }: FragmentOutputs): SampledQuad {
    this.mark(
      'discarded',
      withMasks(
        quad,
        quad.masks.map((mask) => mask.and(discarded)),
      ),
    );
    let masks = quad.masks.map((mask) => mask.andNot(discarded));
    const alpha = colors[0]?.[3].asFloat4();
    if (this.key.multisample?.alphaToCoverage && alpha !== undefined) masks = applyAlphaToCoverage(masks, alpha);
    if (this.key.multisample !== null && sampleMask !== undefined) masks = applySampleMask(masks, sampleMask);
    const depths = depth === undefined ? this.sampleDepths(quad) : masks.map(() => depth);
    const passed = this.test(withMasks(quad, masks), depths, true);
    this.pass(passed);
    return passed;
  }

  private test(quad: SampledQuad, depths: readonly Float4[], update: boolean): SampledQuad {
    const { frontFacing, probe, key, context } = this;
    const { depthStencil } = key;
    if (depthStencil === null) return quad;
    const masks = quad.masks.map((mask, sample) => {
      const fragments = { quad: { ...quad, mask }, sample, z: depths.at(sample) ?? null, frontFacing, probe };
      return testDepthStencil(depthStencil, context.draw, fragments, update);
    });
    return withMasks(quad, masks);
  }

  private pass(quad: SampledQuad): void {
    quad.masks.forEach((mask) => this.count('samplesPassed', mask));
    this.mark('passed', quad);
  }

  private mark(mark: Mark, quad: SampledQuad): void {
    quad.masks.forEach((mask, sample) => this.probe?.mark(mark, { ...quad, mask }, sample));
  }

  private count(name: keyof typeof this.counts, mask: Int4): void {
    this.counts[name].value = this.counts[name].value.add(mask.signBits().countOnes());
  }
}

/**
 * The routine takes the start and end of a list of primitives' addresses, the first pixel and the number of rows of a
 * tile or a band of one, and the address of the thread's memory.
 * It stops at the first primitive of another draw, and returns that place in the list.
 */
export function buildFragmentRoutine(drawLayout: DrawLayout, key: FragmentKey): EncodedRoutine {
  const memory = new ThreadMemory();
  const bytes = encodeRoutine('fragment', (first, last, tileX, tileY, rows, threadAddress) => {
    const drawAt = (entry: Int): Pointer => Pointer.toConstant(entry).follow().at(PRIMITIVE.draw).follow();
    const draw = drawAt(first);
    const thread = Pointer.to(threadAddress);
    const counts = { fragmentsShaded: new Variable(Int.of(0)), samplesPassed: new Variable(Int.of(0)) };
    const entry = new Variable(first);
    block((exit) => {
      loop((repeat) => {
        const primitive = Pointer.toConstant(entry.value).follow();
        const stages = new PrimitiveStages({ drawLayout, draw, thread, memory, exit }, key, primitive, counts);
        const bounds = boundsInTile(primitive, tileX, tileY, rows);
        when(bounds.bottom.lt(bounds.top), () => stages.draw(bounds));
        entry.value = entry.value.add(4);
        const more = entry.value.lt(last);
        repeat(more.and(drawAt(more.select(entry.value, first)).address.eq(draw.address)));
      });
    });
    for (const name of ['fragmentsShaded', 'samplesPassed'] as const) {
      thread.at(THREAD[name]).store(thread.at(THREAD[name]).loadInt().add(counts[name].value));
    }
    return entry.value;
  });
  return { bytes, threadBytes: memory.size };
}
