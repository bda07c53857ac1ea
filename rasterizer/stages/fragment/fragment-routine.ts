// The fragment routine: draws one draw's primitives into one tile. Each primitive takes two passes:
//
//   1. cover -> early stencil and depth tests -> a list of the quads that are left
//   2. for each listed quad: interpolate -> shade -> late tests -> blend -> write
//
// So a primitive that is hidden, or that slips between the samples, never has its varyings set up.
import { bestQuadCount, emitFragmentShader, type FragmentOutputs, type Invocations } from '../../compiler/index.ts';
import {
  block,
  buildRoutine,
  countUp,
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
  type CompiledRoutine,
  depthRange,
  type RoutineContext,
  shaderResources,
  ThreadMemory,
} from '../common/shader-resources.ts';
import { type ColorKey, writeColor } from '../output/color.ts';
import { type DepthStencilKey, testDepthStencil } from '../output/depth-stencil.ts';
import { applyAlphaToCoverage, applySampleCoverage } from '../output/multisample.ts';
import { writesOnFailure } from '../output/stencil.ts';
import { canRejectCoarsely, isOccluded } from '../raster/coarse-depth.ts';
import { forEachQuad, type CoverageKey, type TileBounds, boundsInTile } from '../raster/coverage.ts';
import type { SamplerKey } from '../texture/index.ts';
import {
  depthAtCorners,
  type FragmentInputs,
  type Interpolated,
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
  readonly z: Float4 | null;
}

/** Builds the code for one primitive. */
class PrimitiveStages {
  private readonly setup: PrimitiveSetup;
  private readonly frontFacing: Int4;
  /** At each sample, for the depth test; and at the pixel's centre, for the shader. Empty where nothing needs it. */
  private readonly sampleDepths: Interpolated<Float4[]>;
  private readonly centreDepth: Interpolated<Float4[]>;
  /** The tests must wait for a shader that can take samples away or that sets the depth. */
  private readonly testsLate: boolean;
  /** Even then an early look can spare the shader, if fragments that fail have no effect. */
  private readonly testsEarly: boolean;
  private readonly probe: FragmentProbe | null;

  constructor(
    private readonly context: RoutineContext,
    private readonly key: FragmentKey,
    primitive: Pointer,
    private readonly counts: Record<'fragmentsShaded' | 'samplesPassed', Variable<Int>>,
  ) {
    const { usesDiscard, writesFragDepth, readsFragCoord } = context.drawLayout.program.flags;
    const setup = (this.setup = { kind: key.kind, samples: key.multisample === null ? 1 : 4, primitive });
    const dropsSamples = usesDiscard || key.multisample?.alphaToCoverage === true;
    const testsDepth = !writesFragDepth && (key.depthStencil?.depth ?? null) !== null;
    this.frontFacing = primitive.at(PRIMITIVE.frontFacing).loadSplat();
    this.testsLate = dropsSamples || writesFragDepth;
    this.testsEarly = !writesFragDepth && !(dropsSamples && key.depthStencil?.stencil?.some(writesOnFailure) === true);
    this.probe = key.probe === null ? null : new FragmentProbe(key.probe, primitive);
    this.sampleDepths = interpolateDepth(context, setup, testsDepth ? sampleOffsets(setup.samples) : []);
    this.centreDepth = interpolateDepth(context, setup, readsFragCoord || this.probe !== null ? [CENTRE] : []);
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
    const { key, setup } = this;
    const list = memory.allocate(thread, QUAD_ENTRY.size * (QUADS_IN_TILE + 1)).address;
    const end = new Variable(list);
    this.sampleDepths.prepare(bounds.left, bounds.right);
    forEachQuad(key, setup.primitive, bounds, (covered) => {
      this.mark('covered', covered);
      let quad = covered;
      if (key.multisample !== null)
        quad = withMasks(quad, applySampleCoverage(quad.masks, draw.at(DRAW.sampleCoverage)));
      if (this.testsEarly) quad = this.test(quad, this.sampleDepths.at(quad), !this.testsLate);
      if (!this.testsLate) this.pass(quad);
      // The quad is always stored and only sometimes kept, which needs no branch.
      storeQuad(Pointer.to(end.value), quad);
      end.value = end.value.add(quad.mask.signBits().ne(0).mul(QUAD_ENTRY.size));
    });

    if (!this.testsLate && key.colors.every((color) => color === null) && !key.probe?.alwaysShade) return;
    when(end.value.ne(list), () => {
      const varyings = interpolateVaryings(this.context, setup);
      for (const values of [varyings, this.centreDepth]) values.prepare(bounds.left, bounds.right);
      // If quads go two at a time, an odd one out is joined by an empty one.
      const quadsPerCall = bestQuadCount(this.context.drawLayout.program);
      if (quadsPerCall > 1) storeQuad(Pointer.to(end.value), withMasks(loadQuad(Pointer.to(list), 1), [Int4.of(0)]));
      countUp(list, end.value, quadsPerCall * QUAD_ENTRY.size, (entry) => {
        const fragments = Array.from({ length: quadsPerCall }, (_, i): Fragments => {
          const quad = loadQuad(Pointer.to(entry).at(i * QUAD_ENTRY.size), setup.samples);
          return { quad, inputs: varyings.at(quad), z: this.centreDepth.at(quad).at(0) ?? null };
        });
        const outputs = emitFragmentShader(
          this.context.drawLayout.program,
          fragments.map((four) => this.invocations(four)),
        );
        fragments.forEach((four, i) => this.finish(four, outputs[i]));
      });
    });
  }

  private finish({ quad: shaded, inputs, z }: Fragments, outputs: FragmentOutputs): void {
    const { draw } = this.context;
    this.probe?.shaded(shaded, z, inputs.varyings, outputs);
    this.count('fragmentsShaded', shaded.mask);
    const quad = this.testsLate ? this.testLate(shaded, outputs) : shaded;
    this.key.colors.forEach((key, location) => {
      const color = outputs.colors[location];
      if (key === null || color === undefined) return;
      quad.masks.forEach((mask, sample) => {
        const rows = quadRows(draw.at(DRAW.colors + location * SURFACE.size), FORMATS[key.format].bytes, quad, sample);
        writeColor(key, draw.at(DRAW.blend), ...rows, color, mask);
      });
    });
  }

  private invocations({ quad, z, inputs: { inverseW, varyings } }: Fragments): Invocations {
    const { context, key } = this;
    const [x, y] = [laneXs(quad.x), laneYs(quad.y)].map((pixel) => pixel.toFloat().add(0.5));
    const builtIns: Record<string, Vector[]> = {
      gl_FragCoord: z === null ? [] : [x, y, z, inverseW],
      gl_FrontFacing: [this.frontFacing],
      gl_PointCoord: pointCoord(this.setup, quad),
      gl_ViewID_OVR: [context.draw.at(DRAW.viewId).loadSplat()],
      gl_DepthRange: depthRange(context.draw),
    };
    const environment: Invocations['environment'] = {
      ...shaderResources(context, key.samplers),
      input: (index) => varyings[index],
      builtIn: (name, component) => builtIns[name][component],
    };
    return { environment, covered: quad.mask };
  }

  private testLate(quad: SampledQuad, { colors, depth, discarded }: FragmentOutputs): SampledQuad {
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
    const depths = depth === undefined ? this.sampleDepths.at(quad) : masks.map(() => depth);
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
    for (const mask of quad.masks) this.count('samplesPassed', mask);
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
export function buildFragmentRoutine(drawLayout: DrawLayout, key: FragmentKey): CompiledRoutine {
  const memory = new ThreadMemory();
  const module = buildRoutine('fragment', (first, last, tileX, tileY, rows, threadAddress) => {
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
  return { module, threadBytes: memory.size };
}
