// The run of a shader at one pixel or for one vertex, with the first things in it that are amiss.
import { type DrawInputs, type DrawEntry, inputsOf } from '../../rasterizer/journal.ts';
import { rankOf } from '../../rasterizer/trace.ts';
import type * as Trace from '../../rasterizer/trace.ts';
import { SceneError } from '../../scene/errors.ts';
import { whyEmpty } from '../history/why-empty.ts';
import type { Changes, Playback, StepResult } from '../replay/playback.ts';
import { checkInside, isAt, type Survey } from '../replay/survey.ts';

/** One assignment. */
export interface ShaderStep {
  line: number;
  name: string;
  value: Trace.ShaderValue;
}

export interface Finding {
  line: number;
  /** An index into the run's events. */
  event: number;
}

export interface ShaderRun extends Omit<DrawInputs, 'sources'> {
  name: string;
  stage: 'vertex' | 'fragment';
  draw: number;
  call: number;
  /** Of a multi-draw, or of a draw to several views. */
  part: number;
  instance: number;
  /** For a fragment: where it is, which primitive it is of, and what became of it. */
  pixel?: [x: number, y: number];
  primitive?: number;
  outcome?: Trace.Outcome;
  /** For a vertex: its index. */
  vertex?: number;
  source: string;
  /** Varyings or attributes. */
  inputs: Trace.Variables;
  outputs: Trace.Variables;
  steps: ShaderStep[];
  /** The steps, and all else that happened between them. */
  events: Trace.ShaderEvent[];
  firstNonFinite: Finding | null;
  firstUndefined: Finding | null;
  /** Says so if the run is too long to list whole. */
  cut: string | null;
  /** For a fragment with a varying that is not finite: the run of the vertex that it came from. */
  vertexRun?: ShaderRun;
}

export interface FragmentChoice extends Trace.FragmentChoice {
  readonly part?: number;
  /** Of a draw to several views, only those that go here count. */
  readonly into?: Trace.Attachment;
}

type Common = Pick<ShaderRun, 'name' | 'draw' | 'call' | 'part'> & DrawInputs;

function commonOf(
  { recording }: Survey,
  { draw, call, entries }: StepResult,
  part: number,
  playback: Playback,
): Common {
  const inputs = inputsOf(playback.journal, entries[part] as DrawEntry);
  return { name: recording.name, draw: draw!, call, part, ...inputs };
}

const hasInfinity = (values: Record<string, Trace.ShaderValue>): boolean =>
  Object.values(values)
    .flat()
    .some((part) => part === Infinity || part === -Infinity);

/** Whether it has a NaN, or has made an infinity of finite numbers. */
function isMade(event: Trace.ShaderEvent): boolean {
  if (event.kind === 'operation' && event.operands.flat().every((part) => Number.isFinite(Number(part)))) return true;
  return (event.kind === 'call' ? Object.values(event.arguments) : 'value' in event ? [event.value] : [])
    .flat()
    .some(Number.isNaN);
}

function runOf(
  { sources, uniforms, textures, ...common }: Common,
  own: Pick<ShaderRun, 'stage' | 'instance' | 'inputs' | 'outputs'> & Partial<ShaderRun>,
  { events, eventsRun }: Trace.ShaderLog,
): ShaderRun {
  const first = (test: (event: Trace.ShaderEvent) => boolean): Finding | null => {
    const event = events.findIndex(test);
    return event < 0 ? null : { line: events[event].line, event };
  };
  // Libraries pass an infinity on purpose, as for a light's range. It is then a fault only if it gets to an output.
  const passesInfinity = hasInfinity(uniforms) && !hasInfinity(own.outputs);
  const [listed, all] = [events.length, eventsRun].map((count) => count.toLocaleString('en'));
  return {
    ...common,
    ...own,
    firstNonFinite: first((event) => event.isNonFinite === true && (!passesInfinity || isMade(event))),
    firstUndefined: first((event) => event.undefined !== undefined),
    cut:
      eventsRun > events.length
        ? `The run is cut: of its ${all} events, ${listed} are listed. They are the first, and after those the first that have a NaN, an infinity or an undefined result.`
        : null,
    steps: events.flatMap((event) =>
      event.kind === 'assignment' ? { line: event.line, name: event.name, value: event.value } : [],
    ),
    ...{ events, uniforms, textures, source: sources[own.stage] },
  };
}

function vertexRunOf(common: Common, run: Trace.VertexRun): ShaderRun {
  const { index: vertex, instance, attributes, clip, pointSize, varyings } = run;
  const outputs = { gl_Position: clip, ...(pointSize !== undefined && { gl_PointSize: [pointSize] }), ...varyings };
  return runOf(common, { stage: 'vertex', vertex, instance, inputs: attributes, outputs }, run);
}

/** Throws for a draw that WebGL rejected or that has no vertex. */
export function checkDrawn(step: StepResult): void {
  if (step.entries.length === 0) throw new SceneError(`Draw ${step.draw} runs no shader: ${whyEmpty(step)}.`);
}

/** Null if the draw has no such fragment. One that a test or culling dropped is shaded all the same. */
export function debugFragment(
  survey: Survey,
  step: StepResult,
  pixel: Trace.Pixel,
  { part: wanted, into, ...steps }: FragmentChoice,
  changes?: Changes,
): ShaderRun | null {
  checkDrawn(step);
  checkInside(
    pixel,
    step.entries[0].attachments.map(({ image }) => image),
    `the framebuffer of draw ${step.draw}`,
  );
  return survey.replayStep(step, { probes: true, pixel, extent: 'quad', steps }, changes, (result, playback) => {
    const found = result.draws.flatMap(({ debugged }, part) => {
      const isThere = into === undefined || step.entries[part].attachments.some((attachment) => isAt(attachment, into));
      return debugged !== undefined && isThere && part === (wanted ?? part) ? { ...debugged, part } : [];
    });
    const best = found.sort((a, b) => rankOf(a.fragment) - rankOf(b.fragment)).at(-1);
    if (best === undefined) return null;
    const { primitive, instance, outcome, varyings: inputs, shader } = best.fragment;
    const common = commonOf(survey, result, best.part, playback);
    const where = { stage: 'fragment', pixel: [pixel[0], pixel[1]] as [number, number], primitive, instance } as const;
    const run = runOf(common, { ...where, outcome, inputs, outputs: shader!.discarded ? {} : shader!.outputs }, best);
    return best.nonFiniteVertex === null ? run : { ...run, vertexRun: vertexRunOf(common, best.nonFiniteVertex) };
  });
}

export function debugVertex(
  survey: Survey,
  step: StepResult,
  index: number,
  instance: number,
  changes?: Changes,
): ShaderRun {
  checkDrawn(step);
  return survey.replayStep(step, { probes: false, vertex: { index, instance } }, changes, (result, playback) => {
    const { vertexRuns } = playback.tracing.tracer;
    const part = vertexRuns.findIndex((run) => run !== null);
    if (part >= 0) return vertexRunOf(commonOf(survey, result, part, playback), vertexRuns[part]!);
    const which = instance > 0 ? ` in instance ${instance}` : '';
    throw new SceneError(`Draw ${step.draw} has no vertex ${index}${which}. "explain" lists the vertices at a pixel.`);
  });
}
