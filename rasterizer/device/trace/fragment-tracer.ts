// Tells what became of one primitive at the watched pixel: from the probes if it got there, and from replays
// with the stage that dropped it turned off if it did not.
import type { DrawDescription, Rectangle } from '../../core/descriptions/draw.ts';
import type { Fate, FragmentTrace, Outcome, Plane, SampleEvent, Shading } from '../../core/descriptions/trace.ts';
import { VERTEX } from '../../core/layouts/records.ts';
import { float32Value } from '../../core/numbers/small-floats.ts';
import { PLANES } from '../../stages/primitive/clip.ts';
import type { GeometrySettings } from '../../stages/primitive/settings.ts';
import type { ProgramRoutines } from '../cache/routine-cache.ts';
import { changeOf, depthValue, type Stored } from './attachments.ts';
import { type PrimitiveReplayer, withWeights } from './primitive-replay.ts';
import type { Pixel, ProbeResult } from './probe-block.ts';
import { outputsOf, positionOf, type Shaded, varyingsOf, vertexOf } from './variables.ts';

/** What the real pipeline did with a primitive. */
export interface Passage {
  readonly primitive: number;
  readonly instance: number;
  readonly vertices: Shaded[];
  readonly polygon: Int32Array[] | null;
  readonly fate: Fate;
  readonly probed: ProbeResult;
  readonly before: Stored[];
  readonly after: Stored[];
}

/** A way to draw the primitive that covers the pixel, and the weights that it gives there. */
interface Staging {
  readonly settings: GeometrySettings;
  readonly vertices: Int32Array[];
  readonly weighed: ProbeResult;
}

/** From the furthest that a sample can get to the least. */
const PROGRESS: readonly Outcome[] = ['written', 'depth-failed', 'stencil-failed', 'discarded'];

/** The sides of a rectangle that the pixel is beyond. */
function sidesBeyond({ x, y, width, height }: Rectangle, [pixelX, pixelY]: Pixel): Plane[] {
  const beyond = { left: pixelX < x, right: pixelX >= x + width, bottom: pixelY < y, top: pixelY >= y + height };
  return (Object.keys(beyond) as (keyof typeof beyond)[]).filter((side) => beyond[side]);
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

function weightsAt({ weighed, vertices }: Staging): number[] {
  return vertices.map((_, i) => float32Value(weighed.value('varyings', i)));
}

export class FragmentTracer {
  /** With no culling and no scissor box, but for one around the pixel, which saves work. */
  private readonly open: GeometrySettings;
  private readonly openWithoutOffset: GeometrySettings;
  /** The same, with a viewport that reaches far enough past the framebuffer for the largest point. */
  private readonly wide: GeometrySettings;

  constructor(
    private readonly replayer: PrimitiveReplayer,
    private readonly routines: ProgramRoutines,
    private readonly draw: DrawDescription,
    private readonly pixel: Pixel,
  ) {
    const scissor = { x: pixel[0], y: pixel[1], width: 1, height: 1 };
    const open = { cullEnabled: false, scissorTest: true, scissor };
    this.open = replayer.settings(draw, open);
    const margin = this.open.maxPointSize;
    const [width, height] = [draw.target.width, draw.target.height].map((side) => side + 2 * margin);
    const viewport = { x: -margin, y: -margin, width, height };
    this.openWithoutOffset = replayer.settings(draw, { ...open, polygonOffsetFill: false });
    this.wide = replayer.settings(draw, { ...open, viewport });
  }

  /** Null if the primitive has nothing to do with the pixel. */
  trace(passage: Passage): FragmentTrace | null {
    const vertices = passage.vertices.map(({ words }) => words);
    const staging = this.stage(this.openWithoutOffset, vertices);
    if (passage.probed.samples('covered') !== 0) return this.describe(passage, staging, null, []);
    if (staging.weighed.samples('covered') !== 0) return this.describe(passage, staging, this.dropOf(passage), []);

    const sides = sidesBeyond(this.draw.raster.viewport, this.pixel);
    const positions = vertices.map(positionOf);
    if (sides.length === 0 && positions.every(({ window }) => window !== null)) return null;
    const moved = vertices.map((words) => unclipped(words, this.open, this.wide));
    const whole = this.stage(this.wide, moved);
    if (whole.weighed.samples('covered') === 0) return null;
    const weights = weightsAt(whole);
    const clip = [0, 1, 2, 3].map((axis) => positions.reduce((sum, at, i) => sum + weights[i] * at.clip[axis], 0));
    const planes = PLANES.filter(({ name, axis, sign }) => sides.includes(name) || sign * clip[axis] + clip[3] < 0);
    const names = planes.map(({ name }) => name);
    return names.length > 0 ? this.describe(passage, whole, 'clipped', names) : null;
  }

  private stage(settings: GeometrySettings, vertices: Int32Array[]): Staging {
    const { replayer } = this;
    return {
      settings,
      vertices,
      weighed: replayer.run(replayer.weights, this.draw, settings, withWeights(vertices)),
    };
  }

  /** Why a primitive that covers the pixel once culling and the scissor test are off did not reach it. */
  private dropOf({ fate }: Passage): Outcome {
    const { scissorTest, scissor } = this.draw.raster;
    if (fate === 'discarded') return 'discarded';
    return fate !== 'culled' && scissorTest && sidesBeyond(scissor, this.pixel).length > 0 ? 'scissored' : 'culled';
  }

  private describe(passage: Passage, staging: Staging, dropped: Outcome | null, clippedBy: Plane[]): FragmentTrace {
    const { program } = this.routines.parts;
    const { kind } = this.open;
    const { primitive, instance, probed } = passage;
    const ran = probed.word('shaded') !== 0;
    const settings = dropped === 'clipped' ? staging.settings : this.open;
    const shaded = ran ? probed : this.replayer.run(this.routines, this.draw, settings, staging.vertices);
    const finished = shaded.word('shaded') !== 0;
    const shader: Shading = { ran, outputs: outputsOf(program, shaded), discarded: shaded.samples('discarded') !== 0 };

    const covered = (dropped === null ? probed : staging.weighed).samples('covered');
    const samples = passage.before.flatMap((_, i) =>
      ((covered >> i) & 1) === 1 ? [this.sample(passage, i, dropped)] : [],
    );
    const [furthest] = samples.toSorted((a, b) => PROGRESS.indexOf(a.outcome) - PROGRESS.indexOf(b.outcome));
    const z = {
      beforeOffset: float32Value(staging.weighed.value('z')),
      offset: kind === 'triangle' ? float32Value(shaded.word('depthOffset')) : 0,
      afterOffset: float32Value((finished ? shaded : staging.weighed).value('z')),
    };
    return {
      primitive,
      instance,
      kind,
      vertices: passage.vertices.map((vertex) => vertexOf(program, vertex, kind === 'point')),
      polygon: passage.polygon?.map(positionOf) ?? null,
      clippedBy,
      facing: kind !== 'triangle' ? null : shaded.word('frontFacing') !== 0 ? 'front' : 'back',
      weights: weightsAt(staging),
      varyings: finished ? varyingsOf(program, (i) => shaded.value('varyings', i)) : {},
      z: dropped === 'clipped' ? null : z,
      shader: finished && dropped !== 'clipped' ? shader : null,
      ...furthest,
      ...(passage.before.length > 1 ? { samples } : {}),
    };
  }

  /** A sample that was covered and has no later mark was masked off, as by alpha to coverage. */
  private sample({ probed, before, after }: Passage, sample: number, dropped: Outcome | null): SampleEvent {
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
