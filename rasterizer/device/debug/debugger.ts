// Runs a draw with probes in its shaders: for the steps of one vertex, or for a value at every pixel.
import type { Stage } from '../../compiler/glsl/index.ts';
import type { Program } from '../../compiler/index.ts';
import { type VariableWatch, withStepProbes, withVariableProbes } from '../../compiler/probes/index.ts';
import type { DrawDescription } from '../../core/descriptions/draw.ts';
import type { PixelValues, ShaderLog } from '../../core/descriptions/shader-run.ts';
import type { FragmentRun, ListedVertex, VertexRun } from '../../core/descriptions/trace.ts';
import { GL } from '../../core/formats/enums.ts';
import { float32Bits } from '../../core/numbers/small-floats.ts';
import type { ProbeKey } from '../../stages/common/probes.ts';
import type { ProgramRoutines } from '../cache/routine-cache.ts';
import { DrawCall, type DrawContext } from '../draw/draw.ts';
import type { IndexRange } from '../draw/indices.ts';
import type { TraceHooks } from '../index.ts';
import type { Batch } from '../scheduling/jobs.ts';
import type { DrawTracer } from '../trace/draw-tracer.ts';
import type { ProbeBlock, RawLog } from '../trace/probe-block.ts';
import { attributesOf, vertexOf } from '../trace/variables.ts';
import { readLog } from './read-log.ts';
import { ValueMap } from './value-map.ts';
import { isNonFinite } from './values.ts';

export interface VertexChoice {
  readonly index: number;
  readonly instance: number;
}

/** A variable, or for each pixel the first line with a NaN or an infinity, and beside it the number `draw`. */
export type ValueChoice = VariableWatch | { readonly draw: number };

/** They are shared by all replays, which then also share their compiled routines. */
const STEPPED = { vertex: new WeakMap(), fragment: new WeakMap() } as Record<
  Stage,
  WeakMap<Program, ReturnType<typeof withStepProbes>>
>;

function stepped(program: Program, stage: Stage): ReturnType<typeof withStepProbes> {
  if (!STEPPED[stage].has(program)) STEPPED[stage].set(program, withStepProbes(program, stage));
  return STEPPED[stage].get(program)!;
}

function hasVertex(
  { first, count, instanceCount }: DrawDescription,
  range: IndexRange | null,
  choice: VertexChoice,
): boolean {
  const { index, instance } = choice;
  const isNamed =
    range === null ? index >= first && index < first + count : index <= range.max && range.indices.includes(index);
  return isNamed && instance < instanceCount;
}

export class ShaderDebugger {
  private map: ValueMap | null = null;

  constructor(
    private readonly hooks: TraceHooks,
    private readonly drawContext: DrawContext,
    private readonly probes: ProbeBlock,
  ) {}

  /** The program's routines, with a probe at each step of one stage. */
  routinesOf(program: Program, stage: Stage): ProgramRoutines {
    return this.hooks.routinesOf(stepped(program, stage).program);
  }

  /** Call it just after the draw. A NaN that the fragment was given is followed into the vertex shader. */
  fragmentRun(
    program: Program,
    draw: DrawDescription,
    range: IndexRange | null,
    { fragment, log }: NonNullable<DrawTracer['logged']>,
  ): FragmentRun {
    const { vertices, instance } = fragment;
    const run = this.read(program, 'fragment', draw, log);
    const vertex = vertices.find(({ varyings }) => Object.values(varyings).some(isNonFinite));
    const nonFiniteVertex = vertex && this.vertexRun(program, draw, range, { index: vertex.index, instance });
    return { ...run, fragment, nonFiniteVertex: nonFiniteVertex ?? null };
  }

  /** Shades the vertex as a point of its own, and draws nothing. Null if the draw has no such vertex. */
  vertexRun(
    program: Program,
    given: DrawDescription,
    range: IndexRange | null,
    choice: VertexChoice,
  ): VertexRun | null {
    if (!hasVertex(given, range, choice)) return null;
    const { probes } = this;
    const { queue } = this.hooks;
    const { index, instance } = choice;
    const routines = this.routinesOf(program, 'vertex');
    const target = { ...given.target, colors: [], depth: null, stencil: null };
    const one = { mode: GL.POINTS, first: index, count: 1, instanceCount: instance + 1, indices: null };
    let vertex!: ListedVertex;
    const setUp = ({ records, firstInstance }: Batch): void => {
      const inputs = probes.takeInputs();
      if (firstInstance < instance) return;
      const record = queue.heap.i32[records >> 2];
      const words = queue.heap.i32.slice(record, record + (routines.vertexBytes >> 2));
      const attributes = attributesOf(program, routines.drawLayout.locations, (component) => inputs[4 * component]);
      vertex = { ...vertexOf(program, { index, words }, given.mode === GL.POINTS), instance, attributes };
    };
    queue.flush();
    probes.setTarget([0, 0], null);
    probes.takeInputs();
    probes.startLog(0);
    const observer = { probe: this.keyFor('steps', false), setUp };
    new DrawCall(this.drawContext, routines, { ...given, ...one, target, feedback: null }, observer, {
      ...queue.totals,
    }).run(null);
    queue.flush();
    return { ...vertex, ...this.read(program, 'vertex', given, probes.readLog()) };
  }

  /** Draws as always, and adds to the map of values. Throws `NoSuchVariable`. */
  drawValues(program: Program, draw: DrawDescription, range: IndexRange | null, choice: ValueChoice): void {
    const { queue } = this.hooks;
    const { width, height } = draw.target;
    const isVariable = 'name' in choice;
    const probed = isVariable
      ? withVariableProbes(program, choice)
      : { ...stepped(program, 'fragment'), components: 2 };
    queue.flush();
    if (this.map?.shape.width !== width || this.map.shape.height !== height) this.dropValues();
    const format = isVariable ? choice.name : 'line and draw';
    this.map ??= new ValueMap(queue.heap, { width, height, format, channels: probed.components });
    this.probes.setTarget(null, null);
    this.probes.setForShader({
      map: this.map.block.address,
      mapPitch: this.map.pitch,
      draw: isVariable ? 0 : float32Bits(choice.draw),
    });
    const observer = { probe: this.keyFor(isVariable ? 'variable' : 'non-finite', true) };
    new DrawCall(this.drawContext, this.hooks.routinesOf(probed.program), draw, observer).run(range);
    queue.flush();
  }

  /** Null if no draw has added any since they were dropped. */
  values(): PixelValues | null {
    return this.map?.read() ?? null;
  }

  dropValues(): void {
    this.map?.free();
    this.map = null;
  }

  private keyFor(shader: ProbeKey['shader'], alwaysShade: boolean): ProbeKey {
    return { address: this.probes.address, alwaysShade, shader };
  }

  private read(program: Program, stage: Stage, draw: DrawDescription, log: RawLog): ShaderLog {
    return readLog(log, { sites: stepped(program, stage).sites, program, draw, views: this.hooks.queue.heap });
  }
}
