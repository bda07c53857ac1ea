// Tells what became of one primitive at the watched pixel: from the probes if it got there, and from replays
// with the stage that dropped it turned off if it did not.
import type { DrawDescription, RasterState, Rectangle } from '../../core/descriptions/draw.ts';
import type {
  Fate,
  FragmentTrace,
  Outcome,
  Plane,
  SampleEvent,
  Shading,
  Variables,
} from '../../core/descriptions/trace.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { float32Value } from '../../core/numbers/small-floats.ts';
import { PLANES } from '../../stages/primitive/clip.ts';
import { cullCode } from '../../stages/primitive/distances.ts';
import type { GeometrySettings } from '../../stages/primitive/settings.ts';
import type { ProgramRoutines } from '../cache/routine-cache.ts';
import { changeOf, depthValue, type StoredSample } from './attachments.ts';
import { afterWeights, type PrimitiveReplayer, withWeights } from './primitive-replay.ts';
import type { Pixel, ProbeResult, RawLog } from './probe-block.ts';
import { distancesIn, outputsOf, positionOf, type ShadedVertex, varyingsOf, vertexOf } from './variables.ts';

/** What the real pipeline did with a primitive. */
export interface PrimitiveRun {
  readonly primitive: number;
  readonly instance: number;
  readonly vertices: ShadedVertex[];
  readonly polygon: Int32Array[] | null;
  readonly fate: Fate;
  readonly probed: ProbeResult;
  readonly before: StoredSample[];
  readonly after: StoredSample[];
}

/** A way to draw the primitive that covers the pixel, and the weights that it gives there. */
interface Replay {
  readonly vertices: Int32Array[];
  readonly weightProbes: ProbeResult;
}

const NO_DISTANCES = { offset: 0, count: 0 };

/** From the furthest that a sample can get to the least. */
const PROGRESS: readonly Outcome[] = ['written', 'depth-failed', 'stencil-failed', 'discarded'];

const hasRun = (result: ProbeResult, index: number): boolean => ((result.word('shaded') >> index) & 1) === 1;

/** The sides of a rectangle that the pixel is beyond. */
function sidesBeyond({ x, y, width, height }: Rectangle, [pixelX, pixelY]: Pixel): Plane[] {
  const beyond = { left: pixelX < x, right: pixelX >= x + width, bottom: pixelY < y, top: pixelY >= y + height };
  return (Object.keys(beyond) as (keyof typeof beyond)[]).filter((side) => beyond[side]);
}

/** With an origin at the upper left, the plane of clip space that lies at a side of the viewport. */
const MIRRORED: Partial<Record<Plane, Plane>> = { top: 'bottom', bottom: 'top' };

function isOutside({ name, axis, sign }: (typeof PLANES)[number], clip: number[], raster: RasterState): boolean {
  if (axis === 2 && raster.depthClamp) return false;
  return sign * clip[axis] + (name === 'near' && raster.zeroToOneDepth ? 0 : clip[3]) < 0;
}

/** The same place in the window under another viewport, at a depth that neither the near nor the far plane cuts. */
function unclipped(words: Int32Array, from: GeometrySettings, to: GeometrySettings): Int32Array {
  const copy = words.slice();
  const clip = new Float32Array(copy.buffer, VERTEX.clip, 4);
  const [x, y, , w] = clip;
  clip[0] = (x * from.scaleX + (from.centreX - to.centreX) * w) / to.scaleX;
  clip[1] = (y * from.scaleY + (from.centreY - to.centreY) * w) / to.scaleY;
  clip[2] = 0;
  return copy;
}

const floatsOf = (words: Int32Array): Float32Array => new Float32Array(words.buffer, words.byteOffset, words.length);

function weightsAt({ weightProbes, vertices }: Replay): number[] {
  return vertices.map((_, i) => float32Value(weightProbes.shaderValue(0, 'varyings', i)));
}

export class FragmentTracer {
  /** For the fragment that was traced last: shades it again for its log. Null if the real run's log is the one. */
  replayLog: (() => RawLog) | null = null;
  /** With no culling and no scissor box, but for one around the pixel, which saves work. */
  private readonly unculled: GeometrySettings;
  /** The same for the weights program. */
  private readonly unculledWithoutOffset: GeometrySettings;
  /** With no distances, and a viewport that reaches far enough past the framebuffer for the largest point. */
  private readonly wideViewport: GeometrySettings;
  private readonly wide: Partial<RasterState>;
  /** For the shader's inputs at a pixel that is clipped. */
  private readonly unclipped: GeometrySettings;

  constructor(
    private readonly replayer: PrimitiveReplayer,
    private readonly routines: ProgramRoutines,
    private readonly draw: DrawDescription,
    private readonly pixel: Pixel,
  ) {
    const scissor = { x: pixel[0], y: pixel[1], width: 1, height: 1 };
    const unculled = { cullEnabled: false, scissorTest: true, scissor };
    const { varyings } = routines.drawLayout.program;
    this.unculled = replayer.settings(draw, unculled, varyings);
    const margin = this.unculled.maxPointSize;
    const [width, height] = [draw.target.width, draw.target.height].map((side) => side + 2 * margin);
    const viewport = { x: -margin, y: -margin, width, height };
    this.unculledWithoutOffset = replayer.settings(
      draw,
      {
        ...unculled,
        polygonOffsetFill: false,
        polygonOffsetLine: false,
      },
      afterWeights(varyings),
    );
    this.wide = { ...unculled, viewport };
    this.wideViewport = replayer.settings(draw, this.wide);
    const uncut = { ...varyings, cullDistances: NO_DISTANCES };
    this.unclipped = replayer.settings(draw, { ...this.wide, clipDistances: 0 }, uncut);
  }

  /** Null if the primitive has nothing to do with the pixel. */
  trace(run: PrimitiveRun): FragmentTrace | null {
    const vertices = run.vertices.map(({ words }) => words);
    const replay = this.replayWeights(this.unculledWithoutOffset, vertices);
    if (run.probed.samples('covered') !== 0) return this.describe(run, replay, null, []);
    if (replay.weightProbes.samples('covered') !== 0) return this.describe(run, replay, this.whyDropped(run), []);

    const { raster } = this.draw;
    const sides = sidesBeyond(raster.viewport, this.pixel).map(
      (side) => (raster.upperLeftOrigin && MIRRORED[side]) || side,
    );
    const positions = vertices.map(positionOf);
    const culledBy = distancesIn(
      'Cull',
      vertices.reduce((shared, words) => shared & cullCode(floatsOf(words), 0, this.unculled), -1),
    );
    if (culledBy.length === 0 && sides.length === 0 && positions.every(({ window }) => window !== null)) return null;
    const moved = vertices.map((words) => unclipped(words, this.unculled, this.wideViewport));
    const whole = this.replayWeights(this.wideViewport, moved);
    if (whole.weightProbes.samples('covered') === 0) return null;
    const weights = weightsAt(whole);
    const clip = [0, 1, 2, 3].map((axis) => positions.reduce((sum, at, i) => sum + weights[i] * at.clip[axis], 0));
    const planes = PLANES.filter((plane) => isOutside(plane, clip, raster) || sides.includes(plane.name));
    const names = [...planes.map(({ name }) => name), ...culledBy, ...this.clipDistancesOutside(whole)];
    return names.length > 0 ? this.describe(run, whole, 'clipped', names) : null;
  }

  /**
   * The clip distances that take the pixel away from a primitive which otherwise covers it. Each is tried alone, since
   * a cut is snapped, and may lie between the pixel's centre and its samples. If none does it alone, all that cut share it.
   */
  private clipDistancesOutside({ vertices }: Replay): Plane[] {
    const { varyings } = this.routines.drawLayout.program;
    const { clipDistances, enabledClipDistances } = this.unculled;
    const layout = { ...afterWeights(varyings), cullDistances: NO_DISTANCES };
    const removes = (bits: number): boolean => {
      const settings = this.replayer.settings(this.draw, { ...this.wide, clipDistances: bits }, layout);
      return this.replayWeights(settings, vertices).weightProbes.samples('covered') === 0;
    };
    const cutting = Array.from({ length: varyings.clipDistances.count }, (_, i) => i)
      .filter((i) => vertices.some((words) => !(floatsOf(words)[clipDistances + i] >= 0)))
      .map((i) => (1 << i) & enabledClipDistances)
      .filter((bit) => bit !== 0);
    const union = (bits: number[]): number => bits.reduce((all, bit) => all | bit, 0);
    if (cutting.length === 0 || !removes(union(cutting))) return [];
    return distancesIn('Clip', union(cutting.filter(removes)) || union(cutting));
  }

  private replayWeights(settings: GeometrySettings, vertices: Int32Array[]): Replay {
    const { replayer } = this;
    return {
      vertices,
      weightProbes: replayer.run(
        replayer.weights,
        this.draw,
        settings,
        withWeights(vertices, this.routines.drawLayout.program.varyings),
      ),
    };
  }

  /** Why a primitive that covers the pixel once culling and the scissor test are off did not reach it. */
  private whyDropped({ fate }: PrimitiveRun): Outcome {
    const { scissorTest, scissor } = this.draw.raster;
    if (fate === 'discarded') return 'discarded';
    return fate !== 'culled' && scissorTest && sidesBeyond(scissor, this.pixel).length > 0 ? 'scissored' : 'culled';
  }

  private describe(run: PrimitiveRun, replay: Replay, dropped: Outcome | null, clippedBy: Plane[]): FragmentTrace {
    const { program } = this.routines.drawLayout;
    const { kind, rasterKind } = this.unculled;
    const { primitive, instance, probed } = run;
    const settings = dropped === 'clipped' ? this.unclipped : this.unculled;
    const isPerSample = program.flags.shadesEachSample && run.before.length > 1;
    let replayed: ProbeResult | undefined;
    const resultOf = (index: number): ProbeResult =>
      hasRun(probed, index)
        ? probed
        : (replayed ??= this.replayer.run(this.routines, this.draw, settings, replay.vertices));
    const shadingOf = (index: number): (Shading & { varyings: Variables }) | null => {
      const result = resultOf(index);
      if (!hasRun(result, index)) return null;
      return {
        ran: result === probed,
        outputs: outputsOf(program, result, index),
        discarded: (result.samples('discarded') & (isPerSample ? 1 << index : -1)) !== 0,
        varyings: varyingsOf(program, (i) => result.shaderValue(index, 'varyings', i)),
      };
    };

    const covered = (dropped === null ? probed : replay.weightProbes).samples('covered');
    const samples = run.before.flatMap((_, i): SampleEvent[] => {
      if (((covered >> i) & 1) === 0) return [];
      const event = this.sample(run, i, dropped);
      return [isPerSample ? { ...event, shading: dropped === 'clipped' ? null : shadingOf(i) } : event];
    });
    const [furthest] = samples.toSorted((a, b) => PROGRESS.indexOf(a.outcome) - PROGRESS.indexOf(b.outcome));
    const index = isPerSample ? furthest.sample : 0;
    const [shaded, shading] = [resultOf(index), shadingOf(index)];
    const replayLog = (): RawLog => {
      this.replayer.probes.startLog(index);
      this.replayer.run(this.routines, this.draw, settings, replay.vertices);
      return this.replayer.probes.readLog();
    };
    this.replayLog = index === 0 && shaded === probed ? null : replayLog;
    const beforeOffset = float32Value(replay.weightProbes.value('z'));
    const afterOffset = float32Value((shading !== null ? shaded : replay.weightProbes).value('z'));
    // An outline's offset is added to the ends of its lines, so no record holds it.
    const offset =
      rasterKind === 'triangle'
        ? float32Value(shaded.word('depthOffset'))
        : kind === 'triangle'
          ? afterOffset - beforeOffset
          : 0;
    const z = { beforeOffset, offset, afterOffset };
    return {
      primitive,
      instance,
      kind,
      vertices: run.vertices.map((vertex) => vertexOf(program, vertex, kind === 'point')),
      polygon: run.polygon?.map(positionOf) ?? null,
      clippedBy,
      facing: kind !== 'triangle' ? null : shaded.word('frontFacing') !== 0 ? 'front' : 'back',
      weights: weightsAt(replay),
      varyings: shading?.varyings ?? {},
      z: dropped === 'clipped' ? null : z,
      shader:
        shading === null || dropped === 'clipped'
          ? null
          : { ran: shading.ran, outputs: shading.outputs, discarded: shading.discarded },
      ...furthest,
      ...(run.before.length > 1 ? { samples } : {}),
    };
  }

  /** A sample that was covered and has no later mark was masked off, as by alpha to coverage. */
  private sample({ probed, before, after }: PrimitiveRun, sample: number, dropped: Outcome | null): SampleEvent {
    const { target, fragment } = this.draw;
    const marks = { written: 'passed', 'depth-failed': 'depthFailed', 'stencil-failed': 'stencilFailed' } as const;
    const tested = (Object.keys(marks) as (keyof typeof marks)[]).find(
      (outcome) => ((probed.samples(marks[outcome]) >> sample) & 1) === 1,
    );
    const testedDepth =
      tested !== undefined && fragment.depthTest && target.depth !== null
        ? depthValue(target.depth.image.format, probed.value('testedDepth', sample))
        : null;
    const outcome = dropped ?? tested ?? 'discarded';
    return { sample, outcome, testedDepth, ...changeOf(target, before[sample], after[sample]) };
  }
}
