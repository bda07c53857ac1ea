// The checker of what the specification allows. It shares no arithmetic with the rasterizer, and trusts neither side.
//
//   1. Both sides replay the scene, and each texture and buffer is read before it is used. Where ours differs, it is handed
//      the reference's, so that every later step starts from equal inputs.
//   2. At each pixel that differs, the checker works out for itself all that the specification allows there.
//   3. A side whose value is not among those is wrong.
import type { Frame } from '../../scene/frame.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import type { Cause, DrawDifference, PassPictures, RuleName, TooWide, Violation } from '../validate/verdict.ts';
import { judgeCounts, judgeQuery } from './judging/counts.ts';
import { findCulprit } from './judging/culprit.ts';
import { judgeFeedback } from './judging/feedback.ts';
import { Findings } from './judging/findings.ts';
import { judgeImage, type Trial } from './judging/images.ts';
import { picturesOf } from './judging/pictures.ts';
import { bytesRead, type Result, resultAtEnd, resultOfRead, resultsOfTexels } from './judging/results.ts';
import { judgeMipmap, judgeUpload } from './judging/textures.ts';
import { Inputs } from './measure/inputs.ts';
import { areEqual, measure, type Measurement, type Plan } from './measure/measure.ts';
import { forEachRead, valuesRead } from './outcome/reads.ts';
import { readScript } from './script/read.ts';
import type { ReadStep, Script, Step } from './script/steps.ts';
import { Budget, type MeasuredSide, type Side } from './side.ts';
import { Unjudged } from './tolerances.ts';

export type { Side } from './side.ts';

export interface Judgement {
  /** The rules that the differences fall under, in the order of the pipeline. */
  rules: RuleName[];
  /** The first of each kind in each draw. Those of `both` sides blame nobody. */
  violations: Violation[];
  /** The known faults of the reference's driver, if they account for every violation. */
  driverFault?: string;
  drawDifferences: DrawDifference[];
  tooWide: TooWide[];
  /** The first draw that differs in a way that is allowed. */
  cause?: Cause;
  warnings: string[];
  /** Of the images that differ. */
  pictures(): PassPictures[];
}

export interface CheckOptions {
  /** In levels of 255. */
  tolerance?: number;
  /** Whether to judge what is equal too. */
  audit?: boolean;
  /** Two frames whose differences have been allowed. A pixel at which both sides have the same again is not judged. */
  judged?: Frame[];
}

/** Both sides' measurements, and how ours was made. */
async function measureBoth(script: Script, [ours, reference]: Side[]): Promise<[Measurement[], Plan]> {
  if (!script.steps.some(({ kind }) => kind === 'texels' || kind === 'bytes')) {
    return [[ours, reference].map(({ frame }) => ({ frame, made: new Map(), handed: new Map() })), {}];
  }
  const [plain, theirs] = await Promise.all([measure(script, ours.replay), measure(script, reference.replay)]);
  if (!Buffer.from(theirs.frame.color).equals(reference.frame.color)) {
    throw new Unjudged('the reference draws another picture when its textures are read');
  }
  // If reading hides a fault of ours, so might handing over. The picture that it first drew is then judged as it is.
  const isRepeatable = Buffer.from(plain.frame.color).equals(ours.frame.color);
  // Depths that are tested against must stay those that the side's own fragments have.
  const differing = [...theirs.made].filter(
    ([step, words]) =>
      isRepeatable && !areEqual(plain.made.get(step)!, words) && !(step.kind === 'texels' && step.isTestedAgainst),
  );
  const plan = { handOver: new Map(differing) };
  const own =
    differing.length === 0
      ? { ...plain, frame: ours.frame }
      : await measure(script, ours.replay, { ...plan, isWhole: true });
  return [[own, { ...theirs, frame: reference.frame }], plan];
}

/** Whether a read differs in more than the pixels that it asks for. */
function differsBeside(step: ReadStep, sides: MeasuredSide[]): boolean {
  const [our, their] = sides.map((side) => valuesRead(step, bytesRead(step, side)));
  forEachRead(step, (_, at) => our.set(their.subarray(at, at + 4), at));
  return our.some((element, at) => !Object.is(element, their[at]));
}

/** Throws unless everything that the scene reads differently is something that the checker follows. */
function checkScope({ steps }: Script, sides: MeasuredSide[]): void {
  const [ours, theirs] = sides.map(({ measurement }) => measurement);
  const reads = steps.filter((step) => step.kind === 'read');
  const others = new Map(theirs.frame.observations.map(({ call, value }) => [call, value]));
  const unfollowed = [
    ...ours.frame.observations
      .filter(
        ({ call, value }) => value instanceof Uint8Array && !Buffer.from(value).equals(others.get(call) as Uint8Array),
      )
      .map(({ call }) => call),
    ...steps.flatMap((step) =>
      step.kind === 'bytes' && step.draws.length === 0 && !areEqual(ours.made.get(step)!, theirs.made.get(step)!)
        ? [step.index - 1]
        : [],
    ),
  ].find((call) => !reads.some((step) => step.index === call && !differsBeside(step, sides)));
  if (unfollowed !== undefined)
    throw new Unjudged(`what call ${unfollowed} reads differs, and is not the colour of a pixel as RGBA`);
}

const isSameAt = (frame: Frame, other: Frame, pixel: number): boolean =>
  frame.width === other.width &&
  [0, 1, 2, 3].every((channel) => frame.color[4 * pixel + channel] === other.color[4 * pixel + channel]);

/** Judges what is not a drawn image, and returns those that are. */
function judgeStep(step: Step, trial: Trial): Result[] {
  const [ours, theirs] = trial.sides.map(({ measurement }) => measurement.made);
  if (step.kind === 'read') return [resultOfRead(step)];
  if (step.kind === 'query') judgeQuery(step, trial);
  if (step.kind === 'bytes' && step.draws.length > 0) judgeFeedback(step, trial);
  if (step.kind !== 'texels' || (!trial.audit && areEqual(ours.get(step)!, theirs.get(step)!))) return [];
  if (step.origin === 'drawing') return resultsOfTexels(step);
  if (step.origin === 'upload') judgeUpload(step, trial);
  else judgeMipmap(step, step.origin, trial);
  return [];
}

/**
 * For frames of one size whose calls raised the same errors. Rejects with `Unjudged` for a scene that it cannot
 * follow, and with whatever a side's `replay` rejects with.
 */
export async function check(
  recording: Recording,
  given: Side[],
  { tolerance = 0, audit = false, judged }: CheckOptions = {},
): Promise<Judgement> {
  const script = readScript(recording, given[0].frame);
  const [[measurements, plan], budget, findings] = [await measureBoth(script, given), new Budget(), new Findings()];
  const sides = measurements.map((measurement, at): MeasuredSide => {
    return {
      ...given[at],
      name: at === 0 ? 'ours' : 'reference',
      measurement,
      inputs: new Inputs(measurement, recording.webgl2),
      budget,
    };
  });
  const trial: Trial = { script, sides, findings, tolerance: tolerance / 255, audit };
  const differing: Result[] = [];
  const judgeAll = (results: Result[]): void =>
    void differing.push(...results.filter((result) => judgeImage(result, trial)));
  const isBlamed = ({ side, driverFault }: Findings['breaches'][number]): boolean =>
    side !== 'both' && driverFault === undefined;
  try {
    for (const step of script.steps) judgeAll(judgeStep(step, trial));
    const frames = given.map(({ frame }) => frame);
    judgeAll([
      {
        ...resultAtEnd(script, frames),
        ...(judged && { isJudged: (pixel) => frames.every((frame, side) => isSameAt(frame, judged[side], pixel)) }),
      },
    ]);
    judgeCounts(trial);
    checkScope(script, sides);
  } catch (error) {
    // A side that has been found wrong stays so.
    if (!(error instanceof Unjudged && findings.breaches.some(isBlamed))) throw error;
    findings.warnings.push(`the rest of the scene was not judged: ${error.message}`);
  }

  const blamed = findings.breaches.filter(isBlamed);
  const first = blamed.find(({ side }) => side === 'ours') ?? blamed.at(0);
  budget.spent = 0;
  if (first !== undefined && !audit) await findCulprit(first, trial, first.side === 'ours' ? plan : {});
  const driverFaults = new Set(findings.breaches.flatMap(({ driverFault }) => driverFault ?? []));
  const ordered = new Set([...(first === undefined ? [] : [first]), ...findings.breaches]);
  return {
    rules: findings.rules,
    violations: [...ordered].map(({ side, draw, fault, pixel, text }) => ({
      side,
      draw,
      fault,
      ...(pixel && { pixel }),
      text,
    })),
    driverFault: first === undefined && driverFaults.size > 0 ? [...driverFaults].join('; ') : undefined,
    drawDifferences: findings.differences,
    tooWide: findings.tooWide,
    cause: findings.cause,
    warnings: findings.warnings,
    pictures: () =>
      differing.map((result) => {
        const [ours, reference] = picturesOf(
          result,
          sides.map((side) => result.valuesOn(side)),
        );
        return { image: result.name, ours, reference };
      }),
  };
}
