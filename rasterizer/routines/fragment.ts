// The fragment routine: draws one draw's primitives into one tile. Each primitive takes two passes:
//
//   1. cover -> early stencil and depth tests -> a list of the quads that are left
//   2. for each listed quad: interpolate -> shade -> late tests -> blend -> write
//
// So a primitive that is hidden, or that slips between the samples, never has its varyings set up.
import { emitFragmentShader, type FragmentOutputs } from '../shader/index.ts';
import { FORMATS } from '../state/formats.ts';
import { PRIMITIVE, type PrimitiveKind, THREAD, TILE_SIZE } from '../state/records.ts';
import {
  block,
  buildRoutine,
  countUp,
  type Float4,
  Int,
  type Int4,
  loop,
  Pointer,
  Variable,
  type Vector,
  when,
} from '../wasm/index.ts';
import { type ColorKey, writeColor } from './color.ts';
import { forEachQuad, type Window, windowInTile } from './coverage.ts';
import { type DepthStencilKey, testDepthStencil } from './depth-stencil.ts';
import { DRAW, type DrawLayout, SURFACE } from './draw-record.ts';
import {
  type FragmentInputs,
  type Interpolated,
  interpolateDepth,
  interpolateVaryings,
  pointCoord,
} from './interpolate.ts';
import { FragmentProbe, type ProbeKey } from './probes.ts';
import { laneXs, laneYs, packQuad, type Quad, quadRows, unpackQuad } from './quad.ts';
import { type CompiledRoutine, depthRange, type RoutineContext, shaderResources, ThreadMemory } from './resources.ts';
import type { SamplerKey } from './sampler/index.ts';
import { writesOnFailure } from './stencil.ts';

const QUADS_IN_TILE = (TILE_SIZE * TILE_SIZE) / 4;

export interface FragmentKey {
  readonly kind: PrimitiveKind;
  readonly depthStencil: DepthStencilKey | null;
  /** By output location; null where nothing is written. */
  readonly colors: readonly (ColorKey | null)[];
  readonly samplers: readonly (SamplerKey | null)[];
  /** Null unless the draw is traced. */
  readonly probe: ProbeKey | null;
}

/** Builds the code for one primitive. */
class PrimitiveStages {
  private readonly frontFacing: Int4;
  private readonly depth: Interpolated<Float4>;
  /** The tests must wait for a shader that can discard or that sets the depth. */
  private readonly testsLate: boolean;
  /** Even then an early look can spare the shader, if fragments that fail have no effect. */
  private readonly testsEarly: boolean;
  private readonly needsDepth: boolean;
  private readonly probe: FragmentProbe | null;

  constructor(
    private readonly context: RoutineContext,
    private readonly key: FragmentKey,
    private readonly primitive: Pointer,
    private readonly counts: Record<'fragmentsShaded' | 'samplesPassed', Variable<Int>>,
  ) {
    const { usesDiscard, writesFragDepth, readsFragCoord } = context.parts.program.flags;
    this.frontFacing = primitive.at(PRIMITIVE.frontFacing).loadSplat();
    this.depth = interpolateDepth(context, key.kind, primitive);
    this.testsLate = usesDiscard || writesFragDepth;
    this.testsEarly = !writesFragDepth && !(usesDiscard && key.depthStencil?.stencil?.some(writesOnFailure) === true);
    this.probe = key.probe === null ? null : new FragmentProbe(key.probe, primitive);
    this.needsDepth =
      readsFragCoord || this.probe !== null || (!writesFragDepth && (key.depthStencil?.depth ?? null) !== null);
  }

  draw(window: Window): void {
    const { memory, thread } = this.context;
    const list = memory.allocate(thread, 4 * (QUADS_IN_TILE + 1)).address;
    const end = new Variable(list);
    if (this.needsDepth) this.depth.prepare(window.left, window.right);
    forEachQuad(this.key.kind, this.primitive, window, (quad) => {
      this.probe?.mark('covered', quad);
      const mask = this.testsEarly ? this.test(quad, this.depthAt(quad), !this.testsLate) : quad.mask;
      if (!this.testsLate) this.pass({ ...quad, mask });
      // The quad is always stored and only sometimes kept, which needs no branch.
      Pointer.to(end.value).store(packQuad({ ...quad, mask }));
      end.value = end.value.add(mask.signBits().ne(0).shl(2));
    });

    if (!this.testsLate && this.key.colors.every((color) => color === null) && !this.key.probe?.alwaysShade) return;
    when(end.value.ne(list), () => {
      const varyings = interpolateVaryings(this.context, this.key.kind, this.primitive);
      varyings.prepare(window.left, window.right);
      countUp(list, end.value, 4, (entry) => {
        const quad = unpackQuad(Pointer.to(entry).loadInt());
        this.finish(quad, varyings.at(quad));
      });
    });
  }

  private finish(quad: Quad, inputs: FragmentInputs): void {
    const { draw } = this.context;
    const z = this.depthAt(quad);
    const { colors, depth, discarded } = this.shade(quad, z, inputs);
    this.probe?.shaded(quad, z, inputs.varyings, { colors, depth, discarded });
    let { mask } = quad;
    this.count('fragmentsShaded', mask);
    if (this.testsLate) {
      this.probe?.mark('discarded', { ...quad, mask: mask.and(discarded) });
      mask = this.test({ ...quad, mask: mask.andNot(discarded) }, depth ?? z, true);
      this.pass({ ...quad, mask });
    }
    this.key.colors.forEach((key, location) => {
      const color = colors[location];
      if (key === null || color === undefined) return;
      const rows = quadRows(draw.at(DRAW.colors + location * SURFACE.size), FORMATS[key.format].bytes, quad);
      writeColor(key, draw.at(DRAW.blend), ...rows, color, mask);
    });
  }

  private shade(quad: Quad, z: Float4 | null, { inverseW, varyings }: FragmentInputs): FragmentOutputs {
    const { context, key } = this;
    const [x, y] = [laneXs(quad.x), laneYs(quad.y)].map((pixel) => pixel.toFloat().add(0.5));
    const builtIns: Record<string, Vector[]> = {
      gl_FragCoord: z === null ? [] : [x, y, z, inverseW],
      gl_FrontFacing: [this.frontFacing],
      gl_PointCoord: pointCoord(key.kind, this.primitive, quad),
      gl_DepthRange: depthRange(context.draw),
    };
    return emitFragmentShader(
      context.parts.program,
      {
        ...shaderResources(context, key.samplers),
        input: (index) => varyings[index],
        builtIn: (name, component) => builtIns[name][component],
      },
      quad.mask,
    );
  }

  private depthAt(quad: Quad): Float4 | null {
    return this.needsDepth ? this.depth.at(quad) : null;
  }

  private test(quad: Quad, z: Float4 | null, update: boolean): Int4 {
    const { depthStencil } = this.key;
    if (depthStencil === null) return quad.mask;
    const { frontFacing, probe } = this;
    return testDepthStencil(depthStencil, this.context.draw, { quad, z, frontFacing, probe }, update);
  }

  private pass(quad: Quad): void {
    this.count('samplesPassed', quad.mask);
    this.probe?.mark('passed', quad);
  }

  private count(name: keyof typeof this.counts, mask: Int4): void {
    this.counts[name].value = this.counts[name].value.add(mask.signBits().countOnes());
  }
}

/**
 * The routine takes the start and end of a list of primitives' addresses, the tile's first pixel, and the address of
 * the thread's memory. It stops at the first primitive of another draw, and returns that place in the list.
 */
export function buildFragmentRoutine(parts: DrawLayout, key: FragmentKey): CompiledRoutine {
  const memory = new ThreadMemory();
  const module = buildRoutine('fragment', (first, last, tileX, tileY, threadAddress) => {
    const drawAt = (entry: Int): Pointer => Pointer.toConstant(entry).follow().at(PRIMITIVE.draw).follow();
    const draw = drawAt(first);
    const thread = Pointer.to(threadAddress);
    const counts = { fragmentsShaded: new Variable(Int.of(0)), samplesPassed: new Variable(Int.of(0)) };
    const entry = new Variable(first);
    block((abandon) => {
      loop((repeat) => {
        const primitive = Pointer.toConstant(entry.value).follow();
        const stages = new PrimitiveStages({ parts, draw, thread, memory, abandon }, key, primitive, counts);
        stages.draw(windowInTile(primitive, tileX, tileY));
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
