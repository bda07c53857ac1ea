// The checker of what the specification allows. It shares no code with the rasterizer, and trusts neither side.
//
// A scene that differs is allowed only if every link of this chain holds:
//   1. the two sides' vertex shaders agree, within the precision of floating point;
//   2. on each side, the fragments are among those that its vertices permit, with values inside their bounds;
//   3. on each side, the buffers and counts follow from its fragments and from one and the same fragment shader.
import type { Frame } from '../../scene/frame.ts';
import type { Recording } from '../../scene/recording.ts';
import type { RuleName, Violation } from '../verdict.ts';
import { markDraw } from './samples/assemble.ts';
import { TO_EITHER_NEIGHBOUR, TO_NEAREST } from './outcome/blend.ts';
import type { Sheet } from './samples/candidates.ts';
import type { Replay } from './measure/derive.ts';
import { measureFragments, type Fragments } from './measure/fragments.ts';
import { Unjudged, type Latitude } from './latitude.ts';
import { matchFragments } from './samples/match.ts';
import { checkOutcome, forEachRead, type Breach, type Evidence, type Leniency } from './outcome/outcome.ts';
import { differsAt, rulesBehind } from './rules-behind.ts';
import { FIRST_VARYING } from './instruments/shaders.ts';
import { NO_NUDGE, shade, type Nudge } from './measure/shading.ts';
import { readScript, type DrawStep, type Script } from './script/steps.ts';
import { compareVertices, measureVertices, verticesOf, type VertexTable } from './measure/vertices.ts';

export interface Side {
  frame: Frame;
  replay: Replay;
  latitude: Latitude;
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
}

/** GLSL ES 3.00 leaves the precision of these functions open, and 3.10 bounds the error of sin and cos by this. */
const TRIGONOMETRY_ERROR = 2 ** -11;

/**
 * The specification sets no precision for filtering. These take 8 bits of a texel and of each colour for granted, and
 * let the scale factor be off by the square root of 2, which is within what section 3.8.10.1 allows.
 */
const SCALES = [Math.SQRT1_2, 1, 0, Math.SQRT2];
const FILTER_ERROR = 1 / 255;

/** No filter is prescribed for generating mipmaps, so their texels may be rounded otherwise once more. */
function filterNudges({ recording }: Script): Nudge[] {
  const error = FILTER_ERROR * (recording.calls.some(({ call }) => call === 'generateMipmap') ? 2 : 1);
  return [-1, 1].flatMap((s) =>
    [-1, 1].flatMap((t) =>
      [-error, error].flatMap((color) => SCALES.map((scale): Nudge => [s / 256, t / 256, color, scale])),
    ),
  );
}

/** Where a driver is known to break the specification, its frame says nothing about ours. */
const DRIVER_FAULTS = [
  {
    driver: 'SwiftShader',
    shows: ({ columns }: VertexTable): boolean =>
      columns[3].some((w, cell) => w === 0 && columns.slice(0, 3).some((column) => column[cell] !== 0)),
    text: 'SwiftShader interpolates wrongly across a primitive that has a vertex at w = 0',
  },
];

const errorOf = ({ program }: DrawStep, precision: number): number =>
  program.uses.trigonometry ? TRIGONOMETRY_ERROR : precision;

async function measure(script: Script, side: Side): Promise<Measurement> {
  const vertices = await measureVertices(script, side.replay);
  const isZero = (step: DrawStep, varying: number): boolean =>
    vertices.get(step)!.columns[FIRST_VARYING + varying].every((value) => value === 0);
  return { ...side, vertices, fragments: await measureFragments(script, side.replay, isZero) };
}

/**
 * Holds a side's outcome to our fragment shader, with no more leniency than it takes, and returns the rule that it
 * took. Our own side gets only a change in the level of detail, since a quad is not rebuilt to the last bit.
 */
async function checkSide(
  script: Script,
  side: Measurement,
  ours: Measurement,
  tolerance: number,
): Promise<{ breaches: Breach[]; rule?: RuleName }> {
  const { precision, rules } = side.latitude;
  const evidence: Evidence = { ...side, shaded: await shade(script, ours.replay, side.fragments, () => [NO_NUDGE]) };
  const round = rules === undefined ? TO_EITHER_NEIGHBOUR : TO_NEAREST;
  const leniency: Leniency = { round, shaderError: () => 0, tolerance: 0 };
  let breaches = checkOutcome(script, evidence, leniency);
  if (breaches.length === 0) return { breaches };

  leniency.shaderError = (step) => (side === ours ? precision : errorOf(step, precision));
  breaches = checkOutcome(script, evidence, leniency);
  if (breaches.length === 0) return { breaches, rule: 'shader-precision' };

  if (script.draws.some(({ program }) => program.uses.textures)) {
    const nudges = side === ours ? SCALES.map((scale): Nudge => [0, 0, 0, scale]) : filterNudges(script);
    const nudged = await shade(script, ours.replay, side.fragments, ({ program }) =>
      program.uses.textures ? nudges : [],
    );
    for (const [step, runs] of nudged) evidence.shaded.get(step)!.push(...runs);
    breaches = checkOutcome(script, evidence, leniency);
    if (breaches.length === 0) return { breaches, rule: 'texture-filtering' };
  }
  if (tolerance === 0) return { breaches };
  return { breaches: checkOutcome(script, evidence, { ...leniency, tolerance }), rule: 'tolerance' };
}

/** Throws unless everything that differs between the frames is something that the checker follows. */
function checkScope(script: Script, [ours, reference]: Frame[]): void {
  const judged = new Set(script.draws.map(({ draw }) => draw));
  ours.draws.forEach(({ samples }, draw) => {
    const other = reference.draws[draw].samples;
    if (judged.has(draw) || samples === null || other === null || samples === other) return;
    throw new Unjudged(`the counts of draw ${draw} differ, and it leaves nothing in the drawing buffer`);
  });
  const theirs = new Map(reference.observations.map(({ call, value }) => [call, value]));
  for (const { call, method, value } of ours.observations) {
    const [other, step] = [theirs.get(call), script.steps.find((step) => 'index' in step && step.index === call)];
    let isExplained = value === other || other === undefined || step?.kind === 'query';
    if (value instanceof Uint8Array && other instanceof Uint8Array) {
      const rest = Uint8Array.from(value);
      if (step?.kind === 'read') forEachRead(step, script, (_, at) => rest.set(other.subarray(at, at + 4), at));
      isExplained = rest.every((byte, at) => byte === other[at]);
    }
    if (!isExplained)
      throw new Unjudged(`what call ${call} (${method}) gives differs outside the drawing buffer's pixels`);
  }
}

/** Keeps the first breach of each kind in each draw. It is of both sides if they share it, at a pixel that is equal. */
function violationsOf([ours, reference]: Breach[][], frames: Frame[]): Violation[] {
  const placeOf = ({ draw, fault, pixel }: Breach): string => `${draw} ${fault} ${pixel}`;
  const [our, their] = [ours, reference].map((breaches) => new Set(breaches.map(placeOf)));
  const firsts = new Map<string, Violation>();
  for (const [at, breach] of [...ours, ...reference].entries()) {
    const [place, pixel] = [placeOf(breach), breach.pixel];
    const isEqual = pixel !== undefined && !differsAt(frames, pixel[1] * frames[0].width + pixel[0]);
    const side = isEqual && our.has(place) && their.has(place) ? 'both' : at < ours.length ? 'ours' : 'reference';
    const key = `${side} ${breach.draw} ${breach.fault}`;
    if (!firsts.has(key)) firsts.set(key, { side, ...breach });
  }
  return [...firsts.values()];
}

function driverFaultBehind(
  violations: Violation[],
  { draws }: Script,
  { frame, vertices }: Measurement,
): string | undefined {
  const causes = violations.filter(({ side }) => side !== 'both');
  const isBehind = ({ driver, shows }: (typeof DRIVER_FAULTS)[number], { side, draw }: Violation): boolean =>
    side === 'reference' &&
    frame.driver.includes(driver) &&
    draws.some((step) => step.draw === draw && shows(vertices.get(step)!));
  return DRIVER_FAULTS.find((fault) => causes.length > 0 && causes.every((cause) => isBehind(fault, cause)))?.text;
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
  const breaches: Breach[][] = [[], []];
  const naming = rulesBehind(script, measurements, rules);

  for (const step of script.draws) {
    const precision = errorOf(step, Math.max(ours.latitude.precision, reference.latitude.precision));
    compareVertices(step, ours.vertices.get(step)!, reference.vertices.get(step)!).forEach(
      ({ gap, text }, isVarying) => {
        const filtering = isVarying === 1 && step.program.uses.vertexTextures ? 2 * FILTER_ERROR : 0;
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
    const sheets = measurements.map(({ vertices, fragments, latitude }, side): Sheet => {
      const sheet = markDraw(step, verticesOf(step, vertices.get(step)!), latitude, script.size);
      for (const finding of matchFragments(sheet, step.program.readings, fragments.get(step)!)) {
        breaches[side].push({ draw: step.draw, ...finding });
      }
      return sheet;
    });
    naming.draw(step, sheets);
  }

  const own = await checkSide(script, ours, ours, 0);
  const theirs = await checkSide(script, reference, ours, tolerance);
  if (theirs.rule !== undefined) rules.add(theirs.rule);
  const both = [breaches[0].concat(own.breaches), breaches[1].concat(theirs.breaches)];
  const violations = [...disagreements, ...violationsOf(both, frames)];
  return { rules: naming.finish(), violations, driverFault: driverFaultBehind(violations, script, reference) };
}
