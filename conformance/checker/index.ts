// The checker of what the specification allows. It shares no code with the rasterizer, and trusts neither side.
//
// A scene that differs is allowed only if every link of this chain holds:
//   1. the two sides' vertex shaders agree, within the precision of floating point;
//   2. on each side, the fragments are among those that its vertices permit, with values inside their bounds;
//   3. the two sides hold the same uploads, and on each side a lookup's result follows from its own texels;
//   4. on each side, the images and counts follow from its fragments and from one and the same fragment shader.
import type { Frame } from '../../scene/frame.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import type { RuleName, Violation } from '../validate/verdict.ts';
import { driverFaultBehind } from './driver-faults.ts';
import { FIRST_VARYING } from './instrumentation/shaders.ts';
import type { Replay } from './measure/derive.ts';
import { measureFragments, type Fragments } from './measure/fragments.ts';
import { shade } from './measure/shading.ts';
import { measureTexels, type Texels } from './measure/texels.ts';
import { compareVertices, measureVertices, type VertexTable } from './measure/vertices.ts';
import { checkOutcome, type OutcomeMeasurements, type OutcomeTolerances } from './outcome/outcome.ts';
import { forEachRead, valuesRead } from './outcome/reads.ts';
import { differsAt, rulesBehind } from './rules-behind.ts';
import { markDraw } from './samples/assemble.ts';
import type { CoverageMap } from './samples/candidates.ts';
import { matchFragments } from './samples/match.ts';
import { readScript } from './script/read.ts';
import type { DrawStep, Script } from './script/steps.ts';
import { checkTextures, compareTexels } from './texture/check.ts';
import { FILTER_ERROR } from './texture/lookup.ts';
import { Unjudged, type Finding, type Tolerances } from './tolerances.ts';

export interface Side {
  frame: Frame;
  replay: Replay;
  tolerances: Tolerances;
}

export interface Judgement {
  /** The rules that the differences fall under, in the order of the pipeline. */
  rules: RuleName[];
  /** The first of each kind in each draw. Those of `both` sides are no cause of a difference. */
  violations: Violation[];
  /** A known fault of the reference's driver, if it accounts for every violation. */
  driverFault?: string;
}

/** What was measured on a side. */
interface Measurement extends Side {
  vertices: Map<DrawStep, VertexTable>;
  fragments: Map<DrawStep, Fragments>;
  texels: Texels;
}

/** GLSL ES 3.00 leaves the precision of these functions undefined (section 4.5.1), so this is the checker's own. */
const TRIGONOMETRY_ERROR = 2 ** -11;

const errorOf = ({ program }: DrawStep, precision: number): number =>
  program.uses.trigonometry ? TRIGONOMETRY_ERROR : precision;

async function measure(script: Script, side: Side): Promise<Measurement> {
  const vertices = await measureVertices(script, side.replay);
  const isZero = (step: DrawStep, varying: number): boolean =>
    vertices.get(step)!.columns[FIRST_VARYING + varying].every((value) => value === 0);
  const fragments = await measureFragments(script, side.replay, isZero);
  return { ...side, vertices, fragments, texels: await measureTexels(script, side.replay) };
}

/** Holds a side's lookups and its outcome to our fragment shader, with the smallest tolerances that it needs. */
async function checkSide(
  script: Script,
  side: Measurement,
  ours: Measurement,
  { tolerance, rules }: { tolerance: number; rules: Set<RuleName> },
): Promise<Finding[]> {
  const [{ precision }, isOwn] = [side.tolerances, side.tolerances.rules !== undefined];
  const measurements: OutcomeMeasurements = { ...side, shaded: await shade(script, ours.replay, side.fragments) };
  const shaderError = (step?: DrawStep): number =>
    side === ours || step === undefined ? precision : errorOf(step, precision);
  const leastOf = (attempts: [RuleName | undefined, () => Finding[]][]): Finding[] => {
    let findings: Finding[] = [];
    for (const [rule, attempt] of attempts.filter(([rule]) => rule !== 'tolerance' || tolerance > 0)) {
      findings = attempt();
      if (findings.length === 0 && rule !== undefined) rules.add(rule);
      if (findings.length === 0) break;
    }
    return findings;
  };
  const lookups = (tolerance: number) => (): Finding[] =>
    checkTextures(script, measurements, (step) => ({ isOwn, precision: shaderError(step), tolerance }));
  const outcome = (tolerances: Omit<OutcomeTolerances, 'isOwn'>) => (): Finding[] =>
    checkOutcome(script, measurements, { ...tolerances, isOwn });
  return [
    ...leastOf([
      [undefined, lookups(0)],
      ['tolerance', lookups(tolerance / 255)],
    ]),
    ...leastOf([
      [undefined, outcome({ shaderError: () => 0, tolerance: 0 })],
      ['shader-precision', outcome({ shaderError, tolerance: 0 })],
      ['tolerance', outcome({ shaderError, tolerance: tolerance / 255 })],
    ]),
  ];
}

/** Throws unless everything that differs between the frames is something that the checker follows. */
function checkScope(script: Script, [ours, reference]: Frame[]): void {
  const judged = new Set(script.draws.map(({ draw }) => draw));
  ours.draws.forEach(({ samples }, draw) => {
    const other = reference.draws[draw].samples;
    if (judged.has(draw) || samples === null || other === null || samples === other) return;
    throw new Unjudged(`the counts of draw ${draw} differ, though it draws nothing`);
  });
  const theirs = new Map(reference.observations.map(({ call, value }) => [call, value]));
  for (const { call, method, value } of ours.observations) {
    const [other, step] = [theirs.get(call), script.steps.find((step) => 'index' in step && step.index === call)];
    let isExplained = value === other || other === undefined || step?.kind === 'query';
    if (value instanceof Uint8Array && other instanceof Uint8Array) {
      const [rest, their] = [value, other].map((bytes) => (step?.kind === 'read' ? valuesRead(step, bytes) : bytes));
      if (step?.kind === 'read') forEachRead(step, (_, at) => rest.set(their.subarray(at, at + 4), at));
      isExplained = rest.every((element, at) => Object.is(element, their[at]));
    }
    if (!isExplained)
      throw new Unjudged(`what call ${call} (${method}) gives differs, and is not the colour of a pixel`);
  }
}

/**
 * Keeps the first finding of each kind in each draw. It is of both sides if they share it word for word, or at a pixel
 * of the drawing buffer that is equal.
 */
function violationsOf([ours, reference]: Finding[][], { draws }: Script, frames: Frame[]): Violation[] {
  const shown = new Set<number | null>(draws.filter(({ target }) => target.isDrawingBuffer).map(({ draw }) => draw));
  const isEqual = ({ draw, pixel }: Finding): boolean =>
    pixel !== undefined && shown.has(draw) && !differsAt(frames, pixel[1] * frames[0].width + pixel[0]);
  const placeOf = (finding: Finding): string =>
    `${finding.draw} ${finding.fault} ${finding.pixel} ${isEqual(finding) ? '' : finding.text}`;
  const [our, their] = [ours, reference].map((findings) => new Set(findings.map(placeOf)));
  const firsts = new Map<string, Violation>();
  for (const [at, finding] of [...ours, ...reference].entries()) {
    const place = placeOf(finding);
    const side = our.has(place) && their.has(place) ? 'both' : at < ours.length ? 'ours' : 'reference';
    const key = `${side} ${finding.draw} ${finding.fault}`;
    if (!firsts.has(key)) firsts.set(key, { side, ...finding });
  }
  return [...firsts.values()];
}

/**
 * For frames of one size whose calls raised the same errors. Rejects with `Unjudged` for a scene that it cannot
 * follow, and with whatever a side's `replay` rejects with.
 */
export async function check(
  recording: Recording,
  sides: [ours: Side, reference: Side],
  tolerance: number,
): Promise<Judgement> {
  const script = readScript(recording, sides[0].frame);
  const frames = sides.map(({ frame }) => frame);
  checkScope(script, frames);
  const measurements = await Promise.all(sides.map((side) => measure(script, side)));
  const [ours, reference] = measurements;
  const rules = new Set<RuleName>();
  const disagreements: Violation[] = [];
  const findings: Finding[][] = [[], []];
  const naming = rulesBehind(script, measurements, rules);

  for (const step of script.draws) {
    const precision = errorOf(step, Math.max(ours.tolerances.precision, reference.tolerances.precision));
    compareVertices(step, ours.vertices.get(step)!, reference.vertices.get(step)!).forEach(
      ({ gap, text }, isVarying) => {
        const filtering = isVarying === 1 && step.program.uses.vertexTextures ? FILTER_ERROR : 0;
        const limits: [RuleName, number][] = [
          ['vertex-precision', precision],
          ['texture-filtering', precision + filtering],
          ['tolerance', precision + filtering + (isVarying * tolerance) / 255],
        ];
        const rule = limits.find(([, limit]) => gap <= limit)?.[0];
        if (rule === undefined) disagreements.push({ side: 'ours', draw: step.draw, fault: 'vertices', text });
        else if (gap > 0) rules.add(rule);
      },
    );
    const cells = step.target.size[0] * step.target.size[1];
    for (let sample = 0; sample < step.target.samples; sample++) {
      const coverageMaps = measurements.map(({ vertices, fragments, tolerances }, side): CoverageMap => {
        const [coverageMap, all] = [markDraw(step, vertices.get(step)!, tolerances, sample), fragments.get(step)!];
        const starts = all.starts.subarray(sample * cells, (sample + 1) * cells + 1);
        for (const finding of matchFragments(coverageMap, step.program.readings, { ...all, starts })) {
          findings[side].push({ draw: step.draw, ...finding });
        }
        return coverageMap;
      });
      naming.draw(step, coverageMaps, sample);
    }
  }
  const text = compareTexels(script, [ours.texels, reference.texels], rules);
  if (text !== undefined) disagreements.push({ side: 'ours', draw: null, fault: 'upload', text });

  const own = await checkSide(script, ours, ours, { tolerance: 0, rules: new Set() });
  const theirs = await checkSide(script, reference, ours, { tolerance, rules });
  const violations = [
    ...disagreements,
    ...violationsOf([findings[0].concat(own), findings[1].concat(theirs)], script, frames),
  ];
  return { rules: naming.finish(), violations, driverFault: driverFaultBehind(violations, script, reference) };
}
